package opencl

import (
	"cmp"
	"fmt"
	"math"

	"vkperf/gpu"
	"vkperf/gpu/native"
	"vkperf/gpu/opencl/cl"
)

type commands struct {
	gpu.Cleanup
	calls        native.Sequence
	last         native.Sequence // follows the mapping of remapped
	waits        []*wait         // one for each queue that may still be busy at the end
	managedReads []managedRead
	remapped     []*mapping // Mapped buffers that the plan takes from the host and gives back

	events           []*cl.Handle // each Submit fills them, and Finish releases them
	marks            []instant
	profile, release *native.Call
	tick             uint64 // profile's answer
}

// An instant is the first start or the last end of some commands, one on each
// queue that is in use. It is unknown without any.
type instant struct {
	events []*cl.Handle
	edge   uint64
}

type managedRead struct {
	from *mapping
	to   []byte
}

// A wait is a blocking call, or else a question about an event that is asked until it has ended.
type wait struct {
	call   *native.Call
	polled *cl.Handle
	state  int32 // the answer
}

func (w *wait) do() error {
	if w.polled == nil {
		return w.call.Do()
	}
	w.call.Set(0, handle(*w.polled))
	for {
		if err := w.call.Do(); err != nil {
			return err
		}
		if w.state <= cl.COMPLETE { // a negative state is the command's error
			return w.call.Check(w.state)
		}
	}
}

func (c *commands) Submit() error {
	for _, m := range c.remapped {
		if err := m.unmap.Do(); err != nil {
			return err
		}
	}
	if err := c.calls.Run(); err != nil {
		return err
	}
	for _, m := range c.remapped {
		if err := m.again(); err != nil {
			return err
		}
	}
	return c.last.Run()
}

func (c *commands) Wait() error {
	for _, w := range c.waits {
		if err := w.do(); err != nil {
			return blameKernel(err)
		}
	}
	for _, read := range c.managedReads {
		data, err := read.from.begin()
		if err != nil {
			return err
		}
		gpu.HostCopy{Dst: read.to, Src: data}.Do()
		if err := read.from.end(); err != nil {
			return err
		}
	}
	return nil
}

// blameKernel explains a wait that failed. A kernel's fault has no status of its own: NVIDIA's driver calls the queue invalid.
func blameKernel(err error) error {
	if status := native.StatusOf(err); status == cl.MEM_OBJECT_ALLOCATION_FAILURE || status == cl.OUT_OF_HOST_MEMORY {
		return err
	}
	return fmt.Errorf("%w: the kernel was stopped, probably because it went outside a buffer or an image: check its indexes and coordinates against the size", err)
}

func (c *commands) Finish(deviceNs, hostNs []float64) error {
	copy(hostNs, c.calls.StampsNs)
	var origin uint64 // ticks may be too large for a float's precision
	for i, mark := range c.marks {
		deviceNs[i] = math.NaN()
		for n, event := range mark.events {
			c.profile.Set(0, handle(*event))
			c.profile.Set(1, word(mark.edge))
			if err := c.profile.Do(); err != nil {
				return err
			}
			origin = cmp.Or(origin, c.tick)
			ns := float64(int64(c.tick - origin))
			if n == 0 || (ns < deviceNs[i]) == (mark.edge == cl.PROFILING_COMMAND_START) {
				deviceNs[i] = ns
			}
		}
	}
	for _, event := range c.events {
		c.release.Set(0, handle(*event))
		if err := c.release.Do(); err != nil {
			return err
		}
	}
	return nil
}
