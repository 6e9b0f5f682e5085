package vulkan

import (
	"math"
	"slices"

	"vkperf/gpu"
	"vkperf/gpu/native"
	"vkperf/gpu/vulkan/vk"
)

// A batch is one command buffer, with the semaphores that order it against those on other queues.
type batch struct {
	queue        *queue
	buffer       vk.Handle
	wait, signal vk.Handle // either may be null
}

// A submission is as much of a plan as the host hands over and waits for in one
// go. A plan is one submission, unless its pageable copies fill a staging slot.
type submission struct {
	batches            []*batch // the last ends after all the others
	uploads, downloads []gpu.HostCopy
	computes           bool

	// The host's cache must be flushed before, and invalidated after, where memory is not coherent.
	flushed, invalidated []vk.MappedMemoryRange

	submit, invalidate native.Sequence
	wait, reset        *native.Call // reset is nil without a fence
}

func (s *submission) begin() error {
	for _, upload := range s.uploads {
		upload.Do()
	}
	return s.submit.Run()
}

func (s *submission) end() error {
	if err := s.wait.Until(vk.NOT_READY); err != nil {
		return err
	}
	if err := s.invalidate.Run(); err != nil {
		return err
	}
	for _, download := range s.downloads {
		download.Do()
	}
	return nil
}

// waitsOf keeps a plan to one blocking wait, however many submissions it has: that
// of its kernels, or else its last. The others are short copies, and are polled.
func waitsOf(submissions []*submission, planned gpu.Wait) []gpu.Wait {
	waits, last := slices.Repeat([]gpu.Wait{gpu.WaitPoll}, len(submissions)), len(submissions)-1
	switch computing := slices.IndexFunc(submissions, func(s *submission) bool { return s.computes }); {
	case computing < 0 || computing == last:
		waits[last] = planned
	case planned != gpu.WaitPoll: // waiting for an idle queue would include the submissions after it
		waits[computing] = gpu.WaitFence
	}
	return waits
}

// prepareSubmissions gives every submission its calls. Those that share a staging slot share a fence.
func (c *commands) prepareSubmissions(planned gpu.Wait) error {
	d := c.device
	fences := make([]vk.Handle, ringSlots)
	for i, wait := range waitsOf(c.submissions, planned) {
		s := c.submissions[i]
		if wait != gpu.WaitFence && wait != gpu.WaitPoll {
			d.prepareSubmit(s, vk.Null)
			s.wait = d.vk.QueueWaitIdle.With(handle(s.batches[len(s.batches)-1].queue.handle))
			continue
		}
		fence := &fences[i%ringSlots]
		if *fence == vk.Null {
			made, err := d.borrowFence(&c.Cleanup)
			if err != nil {
				return err
			}
			*fence = made
		}
		d.prepareSubmit(s, *fence)
		s.wait = d.vk.GetFenceStatus.With(handle(d.handle), handle(*fence))
		if wait == gpu.WaitFence {
			s.wait = d.vk.WaitForFences.With(handle(d.handle), word(1), native.Ptr(fence), word(1), word(math.MaxUint64))
		}
		s.reset = d.vk.ResetFences.With(handle(d.handle), word(1), native.Ptr(fence))
		if i >= len(c.submissions)-ringSlots {
			c.finish.Add(s.reset)
		}
	}
	return nil
}

// borrowFence lends a fence that is not signalled. NVIDIA takes half a millisecond to make one.
func (d *device) borrowFence(borrower *gpu.Cleanup) (vk.Handle, error) {
	fence, err := d.spareFences.Lend(&d.Cleanup, borrower, struct{}{}, 0, func(owner *gpu.Cleanup, _ uint64) (vk.Handle, error) {
		return create(d, owner, d.vk.CreateFence, d.vk.DestroyFence, &vk.FenceCreateInfo{SType: vk.STRUCTURE_TYPE_FENCE_CREATE_INFO})
	})
	if err != nil {
		return vk.Null, err
	}
	return fence, d.vk.ResetFences.With(handle(d.handle), word(1), native.Ptr(&fence)).Do()
}

// prepareSubmit makes one vkQueueSubmit of each run of batches on one queue.
func (d *device) prepareSubmit(s *submission, fence vk.Handle) {
	if len(s.flushed) > 0 {
		s.submit.Add(d.vk.FlushMappedMemoryRanges.With(handle(d.handle), native.Word(len(s.flushed)), native.Ptr(&s.flushed[0])))
	}
	if len(s.invalidated) > 0 {
		s.invalidate.Add(d.vk.InvalidateMappedMemoryRanges.With(handle(d.handle), native.Word(len(s.invalidated)), native.Ptr(&s.invalidated[0])))
	}
	var run []vk.SubmitInfo
	for i, b := range s.batches {
		run = append(run, b.submitInfo())
		last := i == len(s.batches)-1
		if !last && s.batches[i+1].queue == b.queue {
			continue
		}
		call := d.vk.QueueSubmit.With(handle(b.queue.handle), native.Word(len(run)), native.Ptr(&run[0]), handle(vk.Null))
		if last {
			call.Set(-1, handle(fence))
		}
		s.submit.Add(call)
		run = nil
	}
}

func (b *batch) submitInfo() vk.SubmitInfo {
	info := vk.SubmitInfo{SType: vk.STRUCTURE_TYPE_SUBMIT_INFO, CommandBufferCount: 1, PCommandBuffers: &b.buffer}
	if b.wait != vk.Null {
		info.WaitSemaphoreCount, info.PWaitSemaphores, info.PWaitDstStageMask = 1, &b.wait, new(uint32(vk.PIPELINE_STAGE_ALL_COMMANDS_BIT))
	}
	if b.signal != vk.Null {
		info.SignalSemaphoreCount, info.PSignalSemaphores = 1, &b.signal
	}
	return info
}
