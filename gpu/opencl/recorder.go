package opencl

import (
	"vkperf/gpu"
	"vkperf/gpu/native"
	"vkperf/gpu/opencl/cl"
)

// A recorder turns steps into prepared calls. OpenCL 1.2 has no command
// buffer, so Submit makes them all again.
type recorder struct {
	*commands
	device     *device
	queue      cl.Handle
	outOfOrder bool

	last     *native.Call // the newest command
	lastDone *cl.Handle   // its event, if it has one
	starting []int        // marks that wait for the next command
}

func (d *device) Record(plan gpu.Plan) (_ gpu.Commands, err error) {
	var properties uint64
	if plan.Marks() > 0 {
		properties |= cl.QUEUE_PROFILING_ENABLE
	}
	if plan.OutOfOrder {
		if !d.info.Overlaps {
			return nil, gpu.Unsupported("the device has no out-of-order queue")
		}
		properties |= cl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE
	}
	c := &commands{release: d.cl.ReleaseEvent.With(word(0))}
	c.profile = d.cl.GetEventProfilingInfo.With(word(0), word(0), word(8), native.Ptr(&c.tick), word(0))
	defer c.CloseIf(&err)
	r := &recorder{commands: c, device: d, outOfOrder: plan.OutOfOrder}
	if r.queue, err = d.queue(properties); err != nil {
		return nil, err
	}
	for _, step := range plan.Steps {
		if err := r.step(step); err != nil {
			return nil, err
		}
	}
	r.end(plan.Wait)
	return c, nil
}

func (r *recorder) step(step gpu.Step) error {
	switch s := step.(type) {
	case gpu.Dispatch:
		return r.dispatch(s)
	case gpu.Fill:
		r.command(enqueue(r.device.cl.EnqueueFillBuffer, r.queue, handle(s.Dst.(*buffer).handle), native.Ptr(&s.Value), word(4), word(0), word(s.Dst.Size())))
	case gpu.Copy:
		r.copy(s)
	case gpu.Barrier:
		r.barrier()
	case gpu.Mark:
		return r.mark(s)
	}
	return nil
}

func (r *recorder) dispatch(s gpu.Dispatch) error {
	call, err := r.device.launch(&r.Cleanup, r.queue, s)
	if err == nil {
		r.command(call)
	}
	return err
}

func (r *recorder) copy(s gpu.Copy) {
	api := r.device.cl
	dst, _ := s.Dst.(*buffer)
	src, _ := s.Src.(*buffer)
	switch {
	case src == nil:
		r.command(dst.transfer(api.EnqueueWriteBuffer, r.queue, 0, hostBytes(s.Src)))
	case dst == nil && src.managed:
		r.mappedReads = append(r.mappedReads, mappedRead{src.mapping(r.queue, cl.MAP_READ), hostBytes(s.Dst)})
	case dst == nil:
		r.command(src.transfer(api.EnqueueReadBuffer, r.queue, 0, hostBytes(s.Dst)))
	default:
		r.command(enqueue(api.EnqueueCopyBuffer, r.queue, handle(src.handle), handle(dst.handle), word(0), word(0), word(src.size)))
	}
}

func (r *recorder) barrier() {
	if r.outOfOrder {
		r.calls.Add(enqueue(r.device.cl.EnqueueBarrierWithWaitList, r.queue))
	}
}

func (r *recorder) command(call *native.Call) {
	r.calls.Add(call)
	r.last, r.lastDone = call, nil
	for _, mark := range r.starting {
		r.marks[mark] = instant{r.event(), cl.PROFILING_COMMAND_START}
	}
	r.starting = nil
}

// event gives the newest command an event.
func (r *recorder) event() *cl.Handle {
	if r.lastDone == nil {
		r.lastDone = new(cl.Handle)
		r.last.Set(-1, native.Ptr(r.lastDone))
		r.events = append(r.events, r.lastDone)
	}
	return r.lastDone
}

// mark times a span from the start of its first command to the end of its last.
// On an out-of-order queue an event would make its command run alone, so there
// the span lies between two marker kernels.
func (r *recorder) mark(m gpu.Mark) error {
	r.calls.Stamp()
	r.marks = append(r.marks, instant{})
	this := len(r.marks) - 1
	switch {
	case r.outOfOrder:
		marker, err := r.device.markerKernel()
		if err != nil {
			return err
		}
		r.barrier()
		if err := r.dispatch(gpu.Dispatch{Kernel: marker, Groups: [3]uint32{1, 1, 1}}); err != nil {
			return err
		}
		r.marks[this] = instant{r.event(), cl.PROFILING_COMMAND_START}
		if m.Begins {
			r.marks[this].edge = cl.PROFILING_COMMAND_END
			r.barrier()
		}
	case m.Begins:
		r.starting = append(r.starting, this)
	case len(r.starting) > 0: // a span with no command has no time
		r.starting = r.starting[:len(r.starting)-1]
	default:
		r.marks[this] = instant{r.event(), cl.PROFILING_COMMAND_END}
	}
	return nil
}

func (r *recorder) end(wait gpu.Wait) {
	api := r.device.cl
	if wait != gpu.WaitFence && wait != gpu.WaitPoll {
		r.wait = api.Finish.With(handle(r.queue))
		return
	}
	if r.last == nil || r.outOfOrder {
		r.command(enqueue(api.EnqueueMarkerWithWaitList, r.queue))
	}
	done := r.event()
	r.calls.Add(api.Flush.With(handle(r.queue)))
	if wait == gpu.WaitFence {
		r.wait = api.WaitForEvents.With(word(1), native.Ptr(done))
		return
	}
	r.polled = done
	r.wait = api.GetEventInfo.With(word(0), word(cl.EVENT_COMMAND_EXECUTION_STATUS), word(4), native.Ptr(&r.state), word(0))
}
