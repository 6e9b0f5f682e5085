package cuda

import (
	"vkperf/gpu"
	"vkperf/gpu/cuda/cu"
	"vkperf/gpu/native"
)

// commands are prepared calls on the device's stream, which is in order and so needs no barriers.
type commands struct {
	gpu.Cleanup
	device       *device
	calls        native.Sequence
	wait         *native.Call
	managedReads []gpu.HostCopy

	firstMark cu.Handle
	readMarks native.Sequence
	marksMs   []*float32
}

func (d *device) Record(plan gpu.Plan) (_ gpu.Commands, err error) {
	if plan.OutOfOrder {
		return nil, gpu.Unsupported("a %s stream is always in order", d.api)
	}
	c := &commands{device: d}
	defer c.CloseIf(&err)
	for _, step := range plan.Steps {
		switch s := step.(type) {
		case gpu.Dispatch:
			c.calls.Add(d.launch(s))
		case gpu.Fill:
			c.calls.Add(d.cu.MemsetD32Async.With(pointer(s.Dst.(*buffer).address), native.Word(s.Value), word(s.Dst.Size()/4), handle(d.stream)))
		case gpu.Copy:
			c.copy(s)
		case gpu.Mark:
			if err := c.mark(); err != nil {
				return nil, err
			}
		}
	}
	if plan.Wait != gpu.WaitFence && plan.Wait != gpu.WaitPoll {
		c.wait = d.cu.StreamSynchronize.With(handle(d.stream))
		return c, nil
	}
	done, err := c.event(cu.EVENT_DISABLE_TIMING)
	if c.wait = d.cu.EventSynchronize.With(handle(done)); plan.Wait == gpu.WaitPoll {
		c.wait = d.cu.EventQuery.With(handle(done))
	}
	return c, err
}

func (c *commands) copy(s gpu.Copy) {
	switch dst, src := hostBytes(s.Dst), hostBytes(s.Src); {
	case dst != nil && src != nil:
		c.managedReads = append(c.managedReads, gpu.HostCopy{Dst: dst, Src: src})
	case src != nil:
		c.calls.Add(s.Dst.(*buffer).upload(0, src))
	case dst != nil:
		c.calls.Add(s.Src.(*buffer).download(0, dst))
	default:
		c.calls.Add(c.device.cu.MemcpyDtoDAsync.With(pointer(s.Dst.(*buffer).address), pointer(s.Src.(*buffer).address), word(s.Src.Size()), handle(c.device.stream)))
	}
}

// event appends the recording of a new event.
func (c *commands) event(flags uint32) (event cu.Handle, err error) {
	api := c.device.cu
	if err := api.EventCreate(&event, flags); err != nil {
		return 0, err
	}
	c.Add(func() error { return api.EventDestroy(event) })
	c.calls.Add(api.EventRecord.With(handle(event), handle(c.device.stream)))
	return event, nil
}

func (c *commands) mark() error {
	c.calls.Stamp()
	event, err := c.event(0)
	ms := new(float32)
	if c.marksMs = append(c.marksMs, ms); c.firstMark == 0 {
		c.firstMark = event
	} else {
		c.readMarks.Add(c.device.cu.EventElapsedTime.With(native.Ptr(ms), handle(c.firstMark), handle(event)))
	}
	return err
}

func (c *commands) Submit() error { return c.calls.Run() }

func (c *commands) Wait() error {
	if err := c.wait.Until(cu.ERROR_NOT_READY); err != nil {
		return err
	}
	for _, read := range c.managedReads {
		read.Do()
	}
	return nil
}

func (c *commands) Finish(deviceNs, hostNs []float64) error {
	copy(hostNs, c.calls.StampsNs)
	err := c.readMarks.Run()
	for i, ms := range c.marksMs {
		deviceNs[i] = float64(*ms) * 1e6
	}
	return err
}
