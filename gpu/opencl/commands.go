package opencl

import (
	"math"

	"vkperf/gpu"
	"vkperf/gpu/native"
	"vkperf/gpu/opencl/cl"
)

type commands struct {
	gpu.Cleanup
	calls       native.Sequence
	wait        *native.Call
	mappedReads []mappedRead

	polled *cl.Handle // the event that wait asks about, when polling
	state  int32      // wait's answer

	events           []*cl.Handle // each Submit fills them, and Finish releases them
	marks            []instant
	profile, release *native.Call
	tick             uint64 // profile's answer
}

// An instant is the start or the end of a command. It is unknown without an event.
type instant struct {
	event *cl.Handle
	edge  uint64
}

type mappedRead struct {
	from *mapping
	to   []byte
}

func (c *commands) Submit() error { return c.calls.Run() }

func (c *commands) Wait() error {
	if err := c.await(); err != nil {
		return err
	}
	for _, read := range c.mappedReads {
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

func (c *commands) await() error {
	if c.polled == nil {
		return c.wait.Do()
	}
	c.wait.Set(0, handle(*c.polled))
	for {
		if err := c.wait.Do(); err != nil {
			return err
		}
		if c.state <= cl.COMPLETE { // a negative state is the command's error
			return c.wait.Check(c.state)
		}
	}
}

func (c *commands) Finish(deviceNs, hostNs []float64) error {
	copy(hostNs, c.calls.StampsNs)
	var origin uint64 // ticks may be too large for a float's precision
	for i, mark := range c.marks {
		deviceNs[i] = math.NaN()
		if mark.event == nil {
			continue
		}
		c.profile.Set(0, handle(*mark.event))
		c.profile.Set(1, word(mark.edge))
		if err := c.profile.Do(); err != nil {
			return err
		}
		if origin == 0 {
			origin = c.tick
		}
		deviceNs[i] = float64(int64(c.tick - origin))
	}
	for _, event := range c.events {
		c.release.Set(0, handle(*event))
		if err := c.release.Do(); err != nil {
			return err
		}
	}
	return nil
}
