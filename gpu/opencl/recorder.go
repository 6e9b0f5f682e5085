package opencl

import (
	"cmp"
	"slices"

	"vkperf/gpu"
	"vkperf/gpu/native"
	"vkperf/gpu/opencl/cl"
)

// A recorder turns steps into prepared calls. OpenCL 1.2 has no command
// buffer, so Submit makes them all again.
type recorder struct {
	*commands
	device                *device
	err                   error // the first
	properties            uint64
	outOfOrder, unclipped bool
	enclosed              bool // the plan must begin and end on the main queue
	overlapping           bool

	main     *tail
	unjoined []*tail // an Overlap's other queues, which the main one has yet to wait for
	starting []int   // marks that wait for the next command
}

// A tail is the end of what a plan has put on one queue.
type tail struct {
	queue cl.Handle
	last  *native.Call // the newest command
	done  *cl.Handle   // its event, if it has one
}

func (d *device) Record(plan gpu.Plan) (_ gpu.Commands, err error) {
	c := &commands{release: d.cl.ReleaseEvent.With(word(0))}
	c.profile = d.cl.GetEventProfilingInfo.With(word(0), word(0), word(8), native.Ptr(&c.tick), word(0))
	defer c.CloseIf(&err)
	r := &recorder{commands: c, device: d, outOfOrder: plan.OutOfOrder, unclipped: plan.Unclipped}
	if plan.Marks() > 0 && d.info.TimerResolutionNs > 0 { // rusticl refuses to profile without a timer
		r.properties |= cl.QUEUE_PROFILING_ENABLE
	}
	if plan.OutOfOrder {
		if !d.info.Overlaps {
			return nil, gpu.Unsupported("the device has no out-of-order queue")
		}
		r.properties |= cl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE
	}
	r.main = r.tail(0)
	for _, b := range remappedIn(plan) {
		c.remapped = append(c.remapped, region{b, 0, b.host.Size()}.mapping(r.main.queue, cl.MAP_READ|cl.MAP_WRITE, false))
	}
	if len(c.remapped) > 0 {
		r.barrier(r.main)
	}
	r.enclosed = len(c.remapped) > 0 || plan.FollowsOthers()
	r.steps(r.main, plan.Steps)
	r.end(plan.Wait)
	return c, r.err
}

func (r *recorder) fail(err error) { r.err = cmp.Or(r.err, err) }

func (r *recorder) tail(number int) *tail {
	queue, err := r.device.queue(queueKey{r.properties, number})
	r.fail(err)
	return &tail{queue: queue}
}

// busy lists the queues that may still be at work.
func (r *recorder) busy() []*tail { return slices.Concat(r.unjoined, []*tail{r.main}) }

func (r *recorder) steps(on *tail, steps []gpu.Step) {
	for _, step := range steps {
		if mark, ok := step.(gpu.Mark); !ok || mark.Begins || r.outOfOrder {
			r.join()
		}
		switch s := step.(type) {
		case gpu.Dispatch:
			r.dispatch(on, s)
		case gpu.Fill:
			object, offset := r.place(regionOf(s.Dst))
			r.command(on, enqueue(r.device.cl.EnqueueFillBuffer, on.queue, handle(object), native.Ptr(&s.Value), word(4), word(offset), word(s.Dst.Size())))
		case gpu.Copy:
			r.copy(on, s)
		case gpu.Barrier:
			r.barrier(on)
		case gpu.Overlap:
			r.overlap(s.Parts)
		case gpu.Mark:
			r.mark(s)
		}
	}
}

func (r *recorder) dispatch(on *tail, s gpu.Dispatch) {
	call, err := r.launch(on.queue, s)
	if err != nil {
		r.fail(err)
		return
	}
	r.command(on, call)
}

func (r *recorder) barrier(on *tail) {
	if r.outOfOrder {
		r.calls.Add(enqueue(r.device.cl.EnqueueBarrierWithWaitList, on.queue))
	}
}

func (r *recorder) command(on *tail, call *native.Call) {
	r.calls.Add(call)
	on.last, on.done = call, nil
	for _, mark := range r.starting {
		r.marks[mark].events = append(r.marks[mark].events, r.event(on))
	}
	r.starting = nil
}

// event gives a queue's newest command an event.
func (r *recorder) event(on *tail) *cl.Handle {
	if on.last == nil { // recording has failed
		return nil
	}
	if on.done == nil {
		on.done = new(cl.Handle)
		on.last.Set(-1, native.Ptr(on.done))
		r.events = append(r.events, on.done)
	}
	return on.done
}

// mark times a span from the start of its first command to the end of its last.
// On an out-of-order queue an event would make its command run alone, so there
// the span lies between two marker kernels.
func (r *recorder) mark(m gpu.Mark) {
	r.calls.Stamp()
	r.marks = append(r.marks, instant{edge: cl.PROFILING_COMMAND_START})
	this := len(r.marks) - 1
	switch {
	case r.properties&cl.QUEUE_PROFILING_ENABLE == 0:
	case r.outOfOrder:
		marker, err := r.device.markerKernel()
		if err != nil {
			r.fail(err)
			return
		}
		r.barrier(r.main)
		r.dispatch(r.main, gpu.Dispatch{Kernel: marker, Groups: [3]uint32{1, 1, 1}})
		r.marks[this].events = []*cl.Handle{r.event(r.main)}
		if m.Begins {
			r.marks[this].edge = cl.PROFILING_COMMAND_END
			r.barrier(r.main)
		}
	case m.Begins:
		r.starting = append(r.starting, this)
	case len(r.starting) > 0: // a span with no command has no time
		r.starting = r.starting[:len(r.starting)-1]
	default:
		r.marks[this].edge = cl.PROFILING_COMMAND_END
		for _, on := range r.busy() {
			if on.last != nil {
				r.marks[this].events = append(r.marks[this].events, r.event(on))
			}
		}
	}
}

func (r *recorder) end(way gpu.Wait) {
	api := r.device.cl
	if r.enclosed {
		r.join()
		r.barrier(r.main)
	}
	for _, on := range r.busy() {
		if way != gpu.WaitFence && way != gpu.WaitPoll {
			r.waits = append(r.waits, &wait{call: api.Finish.With(handle(on.queue))})
			continue
		}
		// A map's own event will not do: NVIDIA ends that before the kernels ahead of it.
		if on.last == nil || r.outOfOrder || len(r.remapped) > 0 {
			on.last, on.done = enqueue(api.EnqueueMarkerWithWaitList, on.queue), nil
			r.last.Add(on.last)
		}
		r.last.Add(api.Flush.With(handle(on.queue)))
		w := &wait{call: api.WaitForEvents.With(word(1), native.Ptr(r.event(on)))}
		if way == gpu.WaitPoll {
			w.polled = r.event(on)
			w.call = api.GetEventInfo.With(word(0), word(cl.EVENT_COMMAND_EXECUTION_STATUS), word(4), native.Ptr(&w.state), word(0))
		}
		r.waits = append(r.waits, w)
	}
}
