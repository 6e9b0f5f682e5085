package opencl

import (
	"vkperf/gpu"
	"vkperf/gpu/native"
)

// overlap deals the parts out to queues, the last to the main one.
func (r *recorder) overlap(parts []gpu.Part) {
	queues := []*tail{r.main}
	// Unclipped sub-buffers run into each other, and such may not be used at once.
	for !r.unclipped && len(queues) < min(len(parts), gpu.OverlapQueues) {
		queues = append(queues, r.tail(len(queues)))
	}
	r.barrier(r.main)
	if r.main.last != nil || r.enclosed {
		for _, other := range queues[1:] {
			r.await(other, r.main)
		}
	}
	r.overlapping = true
	starting := r.starting // a span begins on whichever queue starts first
	for i, part := range parts {
		on := queues[(len(parts)-1-i)%len(queues)]
		if i < len(queues) {
			r.starting = starting
		}
		for _, steps := range [][]gpu.Step{part.Upload, part.Work, part.Download} {
			r.steps(on, steps)
			r.barrier(on)
		}
		r.calls.Add(r.device.cl.Flush.With(handle(on.queue)))
	}
	r.overlapping, r.unjoined = false, queues[1:]
}

// join makes the main queue wait for an Overlap's other queues. A plan that ends
// with its Overlap is spared that: the host waits for each queue.
func (r *recorder) join() {
	for _, other := range r.unjoined {
		r.await(r.main, other)
	}
	r.unjoined = nil
}

// await holds up a queue until all that is on another has ended.
func (r *recorder) await(waiting, other *tail) {
	api := r.device.cl
	if other.last == nil || r.outOfOrder {
		r.command(other, enqueue(api.EnqueueMarkerWithWaitList, other.queue))
	}
	r.calls.Add(api.Flush.With(handle(other.queue)))
	// A barrier could take the event itself, but on PoCL it would then pass the barriers before it.
	r.command(waiting, api.EnqueueMarkerWithWaitList.With(handle(waiting.queue), word(1), native.Ptr(r.event(other)), word(0)))
	r.barrier(waiting)
}
