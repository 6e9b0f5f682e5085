package cuda

import (
	"cmp"
	"errors"
	"slices"

	"vkperf/gpu"
	"vkperf/gpu/cuda/cu"
	"vkperf/gpu/native"
)

// A recorder turns steps into prepared calls.
type recorder struct {
	*commands
	device    *device
	err       error // the first
	graph     bool
	enqueued  bool // the main stream has work of this plan
	firstMark cu.Handle
}

func (d *device) Record(plan gpu.Plan) (_ gpu.Commands, err error) {
	if plan.OutOfOrder {
		return nil, gpu.Unsupported("a %s stream is always in order", d.api)
	}
	c := &commands{}
	defer c.CloseIf(&err)
	r := &recorder{commands: c, device: d, graph: plan.Graph}
	r.steps(d.stream, plan.Steps)
	c.stampsNs = c.calls.StampsNs
	if plan.Graph && r.err == nil {
		r.replaceWithGraph()
	}
	if len(c.hostReads) > 0 && !d.sharesManaged { // the host would fault while any other submit runs
		plan.Wait = gpu.WaitIdle
	}
	switch plan.Wait {
	case gpu.WaitFence:
		c.wait = d.cu.EventSynchronize.With(handle(r.event(d.stream, cu.EVENT_DISABLE_TIMING)))
	case gpu.WaitPoll:
		c.wait = d.cu.EventQuery.With(handle(r.event(d.stream, cu.EVENT_DISABLE_TIMING)))
	default:
		c.wait = d.cu.StreamSynchronize.With(handle(d.stream))
	}
	return c, r.err
}

func (r *recorder) fail(err error) { r.err = cmp.Or(r.err, err) }

func (r *recorder) steps(stream cu.Handle, steps []gpu.Step) {
	d := r.device
	for _, step := range steps {
		switch s := step.(type) {
		case gpu.Dispatch:
			calls, err := d.launch(stream, s)
			r.fail(err)
			for _, call := range calls {
				r.calls.Add(call)
			}
		case gpu.Fill:
			r.calls.Add(d.cu.MemsetD32Async.With(pointer(addressOf(s.Dst)), native.Word(s.Value), word(s.Dst.Size()/4), handle(stream)))
		case gpu.Copy:
			r.copy(stream, s)
		case gpu.Overlap:
			r.overlap(s.Parts)
		case gpu.Mark:
			r.calls.Stamp()
			r.marksMs = append(r.marksMs, nil)
			if !r.graph {
				r.timestamp(len(r.marksMs) - 1)
			}
		}
		r.enqueued = true
	}
}

func (r *recorder) copy(stream cu.Handle, s gpu.Copy) {
	_, fromPageable := s.Src.(gpu.HostBuffer)
	_, toPageable := s.Dst.(gpu.HostBuffer)
	switch dst, src := hostBytes(s.Dst), hostBytes(s.Src); {
	case dst != nil && src != nil:
		r.hostReads = append(r.hostReads, gpu.HostCopy{Dst: dst, Src: src})
	case r.graph && (fromPageable || toPageable):
		r.fail(gpu.Unsupported("a graph cannot copy pageable memory"))
	default:
		r.calls.Add(r.device.copy(stream, s.Dst, s.Src))
	}
}

// overlap deals the parts out to streams. The last goes on the main stream, so
// that the others have usually ended when that comes to wait for them.
func (r *recorder) overlap(parts []gpu.Part) {
	d := r.device
	streams := []cu.Handle{d.stream}
	for i := range min(len(parts), gpu.OverlapQueues) - 1 {
		if i == len(d.sideStreams) {
			stream, err := d.newStream()
			r.fail(err)
			d.sideStreams = append(d.sideStreams, stream)
		}
		streams = append(streams, d.sideStreams[i])
	}
	if r.enqueued || r.graph { // a stream joins a capture by waiting for it
		start := r.event(d.stream, cu.EVENT_DISABLE_TIMING)
		for _, stream := range streams[1:] {
			r.await(stream, start)
		}
	}
	for i, part := range parts {
		r.steps(streams[(len(parts)-1-i)%len(streams)], slices.Concat(part.Upload, part.Work, part.Download))
	}
	for _, stream := range streams[1:] {
		r.await(d.stream, r.event(stream, cu.EVENT_DISABLE_TIMING))
	}
}

// event appends the recording of a new event.
func (r *recorder) event(stream cu.Handle, flags uint32) (event cu.Handle) {
	api := r.device.cu
	if err := api.EventCreate(&event, flags); err != nil {
		r.fail(err)
		return 0
	}
	r.Add(func() error { return api.EventDestroy(event) })
	r.calls.Add(api.EventRecord.With(handle(event), handle(stream)))
	return event
}

func (r *recorder) await(stream, event cu.Handle) {
	r.calls.Add(r.device.cu.StreamWaitEvent.With(handle(stream), handle(event), word(0)))
}

// timestamp appends an event that gives a mark its time.
func (r *recorder) timestamp(mark int) {
	event := r.event(r.device.stream, 0)
	r.marksMs[mark] = new(float32)
	if mark == 0 {
		r.firstMark = event
		return
	}
	r.readMarks.Add(r.device.cu.EventElapsedTime.With(native.Ptr(r.marksMs[mark]), handle(r.firstMark), handle(event)))
}

// replaceWithGraph captures the calls so far, and puts one launch in their place.
// Events inside a graph have no times, so only the whole is timed, from outside.
func (r *recorder) replaceWithGraph() {
	executable, err := r.device.capture(&r.Cleanup, r.calls)
	r.fail(err)
	r.calls = native.Sequence{}
	if len(r.marksMs) > 0 {
		r.timestamp(0)
	}
	r.calls.Add(r.device.cu.GraphLaunch.With(handle(executable), handle(r.device.stream)))
	if len(r.marksMs) > 0 {
		r.timestamp(len(r.marksMs) - 1)
	}
}

// capture makes an executable graph of calls, which lives as long as owner.
func (d *device) capture(owner *gpu.Cleanup, calls native.Sequence) (executable cu.Handle, err error) {
	if err := d.cu.StreamBeginCapture(d.stream, cu.STREAM_CAPTURE_MODE_THREAD_LOCAL); err != nil {
		return 0, err
	}
	var graph cu.Handle
	err = errors.Join(calls.Run(), d.cu.StreamEndCapture(d.stream, &graph))
	if graph != 0 {
		owner.Add(func() error { return d.cu.GraphDestroy(graph) })
	}
	if err == nil {
		err = d.cu.GraphInstantiateWithFlags(&executable, graph, 0)
	}
	if err != nil {
		return 0, gpu.Unsupported("the plan cannot be made a graph: %v", err)
	}
	owner.Add(func() error { return d.cu.GraphExecDestroy(executable) })
	return executable, nil
}
