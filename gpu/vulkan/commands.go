package vulkan

import (
	"math"

	"vkperf/gpu"
	"vkperf/gpu/native"
	"vkperf/gpu/vulkan/vk"
)

// commands are a command buffer, recorded once, and the prepared calls that run it.
type commands struct {
	gpu.Cleanup
	device *device
	buffer vk.Handle

	uploads, downloads []gpu.HostCopy
	submit, wait       *native.Call
	finish             native.Sequence

	queries vk.Handle // one timestamp a Mark
	ticks   []uint64
	hostNs  []float64
}

func (c *commands) prepare(wait gpu.Wait, marks int) (err error) {
	d := c.device
	if err := d.vk.AllocateCommandBuffers(d.handle, &vk.CommandBufferAllocateInfo{
		SType: vk.STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, CommandPool: d.pool, CommandBufferCount: 1,
	}, &c.buffer); err != nil {
		return err
	}
	c.AddFunc(func() { d.vk.FreeCommandBuffers(d.handle, d.pool, 1, &c.buffer) })

	var fence vk.Handle
	if wait == gpu.WaitFence || wait == gpu.WaitPoll {
		if fence, err = create(d, &c.Cleanup, d.vk.CreateFence, d.vk.DestroyFence, &vk.FenceCreateInfo{SType: vk.STRUCTURE_TYPE_FENCE_CREATE_INFO}); err != nil {
			return err
		}
		c.finish.Add(d.vk.ResetFences.With(handle(d.handle), word(1), native.Ptr(&fence)))
	}
	c.submit = d.vk.QueueSubmit.With(handle(d.queue), word(1),
		native.Ptr(&vk.SubmitInfo{SType: vk.STRUCTURE_TYPE_SUBMIT_INFO, CommandBufferCount: 1, PCommandBuffers: &c.buffer}), handle(fence))
	switch wait {
	case gpu.WaitFence:
		c.wait = d.vk.WaitForFences.With(handle(d.handle), word(1), native.Ptr(&fence), word(1), word(math.MaxUint64))
	case gpu.WaitPoll:
		c.wait = d.vk.GetFenceStatus.With(handle(d.handle), handle(fence))
	default:
		c.wait = d.vk.QueueWaitIdle.With(handle(d.queue))
	}
	if marks > 0 && d.timer.validBits > 0 {
		return c.prepareQueries(marks)
	}
	return nil
}

// prepareQueries gives the plan a pool of its own, so that no result is ever overwritten unread.
func (c *commands) prepareQueries(marks int) (err error) {
	d := c.device
	if c.queries, err = create(d, &c.Cleanup, d.vk.CreateQueryPool, d.vk.DestroyQueryPool, &vk.QueryPoolCreateInfo{
		SType: vk.STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, QueryType: vk.QUERY_TYPE_TIMESTAMP, QueryCount: uint32(marks),
	}); err != nil {
		return err
	}
	c.ticks = make([]uint64, marks)
	c.finish.Add(d.vk.GetQueryPoolResults.With(handle(d.handle), handle(c.queries), word(0), native.Word(marks),
		native.Word(8*marks), native.Ptr(&c.ticks[0]), word(8), word(vk.QUERY_RESULT_64_BIT|vk.QUERY_RESULT_WAIT_BIT)))
	if d.features.hostReset.HostQueryReset != 0 {
		reset := d.vk.ResetQueryPool.With(handle(d.handle), handle(c.queries), word(0), native.Word(marks))
		c.finish.Add(reset)
		return reset.Do()
	}
	return nil
}

func (c *commands) Submit() error {
	for _, upload := range c.uploads {
		copy(upload.Dst, upload.Src)
	}
	return c.submit.Do()
}

func (c *commands) Wait() error {
	if err := c.wait.Until(vk.NOT_READY); err != nil {
		return err
	}
	for _, download := range c.downloads {
		copy(download.Dst, download.Src)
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
		if c.ticks != nil {
			deviceNs[i] = c.device.timer.elapsedNs(c.ticks[0], c.ticks[i])
		}
	}
	if c.device.instance.validating {
		return takeFindings()
	}
	return nil
}
