package cuda

import (
	"math"

	"vkperf/gpu"
	"vkperf/gpu/cuda/cu"
	"vkperf/gpu/native"
)

// commands are prepared calls on the device's streams, which are in order and so need no barriers.
type commands struct {
	gpu.Cleanup
	calls     native.Sequence
	wait      *native.Call
	hostReads []gpu.HostCopy // of managed memory

	stampsNs  []float64
	readMarks native.Sequence
	marksMs   []*float32 // since the first; nil for a mark inside a graph
}

func (c *commands) Submit() error { return c.calls.Run() }

func (c *commands) Wait() error {
	if err := c.wait.Until(cu.ERROR_NOT_READY); err != nil {
		return err
	}
	for _, read := range c.hostReads {
		read.Do()
	}
	return nil
}

func (c *commands) Finish(deviceNs, hostNs []float64) error {
	copy(hostNs, c.stampsNs)
	err := c.readMarks.Run()
	for i, ms := range c.marksMs {
		deviceNs[i] = math.NaN()
		if ms != nil {
			deviceNs[i] = float64(*ms) * 1e6
		}
	}
	return err
}
