package vulkan

import (
	"math"

	"vkperf/gpu"
	"vkperf/gpu/native"
	"vkperf/gpu/vulkan/vk"
)

// commands are command buffers, recorded once, and the prepared calls that run them.
type commands struct {
	gpu.Cleanup
	device      *device
	submissions []*submission
	finish      native.Sequence

	queries vk.Handle // one timestamp a Mark
	ticks   []uint64
	hostNs  []float64
}

// prepareQueries gives the plan a pool of its own, so that no result is ever overwritten unread.
func (c *commands) prepareQueries(marks int) (err error) {
	d := c.device
	c.queries, err = create(d, &c.Cleanup, d.vk.CreateQueryPool, d.vk.DestroyQueryPool, &vk.QueryPoolCreateInfo{
		SType: vk.STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, QueryType: vk.QUERY_TYPE_TIMESTAMP, QueryCount: uint32(marks),
	})
	if err != nil {
		return err
	}
	c.ticks = make([]uint64, marks)
	c.finish.Add(d.vk.GetQueryPoolResults.With(handle(d.handle), handle(c.queries), word(0), native.Word(marks),
		native.Word(8*marks), native.Ptr(&c.ticks[0]), word(8), word(vk.QUERY_RESULT_64_BIT|vk.QUERY_RESULT_WAIT_BIT)))
	if d.features.has["hostQueryReset"] {
		reset := d.vk.ResetQueryPool.With(handle(d.handle), handle(c.queries), word(0), native.Word(marks))
		c.finish.Add(reset)
		return reset.Do()
	}
	return nil
}

// Submit returns at once from a plan that fits the ring, and otherwise once its last submission has begun.
func (c *commands) Submit() error {
	for i, s := range c.submissions {
		if i >= ringSlots {
			previous := c.submissions[i-ringSlots]
			if err := previous.end(); err != nil {
				return err
			}
			if err := previous.reset.Do(); err != nil {
				return err
			}
		}
		if err := s.begin(); err != nil {
			return err
		}
	}
	return nil
}

func (c *commands) Wait() error {
	for _, s := range c.submissions[max(len(c.submissions)-ringSlots, 0):] {
		if err := s.end(); err != nil {
			return err
		}
	}
	return nil
}

func (c *commands) Finish(deviceNs, hostNs []float64) error {
	copy(hostNs, c.hostNs)
	if err := c.finish.Run(); err != nil {
		return err
	}
	for i := range deviceNs {
		deviceNs[i] = math.NaN()
		if whole := i == 0 || i == len(deviceNs)-1; c.ticks != nil && (whole || !c.device.info.TimesOnlyWholes) {
			deviceNs[i] = c.device.timer.elapsedNs(c.ticks[0], c.ticks[i])
		}
	}
	if c.device.instance.validating {
		return takeFindings()
	}
	return nil
}
