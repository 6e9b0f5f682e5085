package vulkan

import (
	"math"
	"slices"

	"vkperf/gpu"
	"vkperf/gpu/native"
	"vkperf/gpu/vulkan/vk"
)

// Ordinary host memory reaches a discrete GPU through a ring of small pinned
// slots, as it does inside CUDA's and OpenCL's drivers. The host copies through
// one slot while the device copies through another.
const (
	slotBytes = 1 << 20
	ringSlots = 4
	slotAlign = 256 // of the transfers that share a slot
)

// A leg is one submit of a plan: as much of it as one slot can stage. Most plans are one leg.
type leg struct {
	buffer             vk.Handle
	uploads, downloads []gpu.HostCopy
	computes           bool

	submit, wait, reset *native.Call // reset is nil without a fence
}

func (l *leg) begin() error {
	for _, upload := range l.uploads {
		upload.Do()
	}
	return l.submit.Do()
}

func (l *leg) end() error {
	if err := l.wait.Until(vk.NOT_READY); err != nil {
		return err
	}
	for _, download := range l.downloads {
		download.Do()
	}
	return nil
}

// waitsOf keeps a plan to one blocking wait, however many legs it has: that of its
// kernels, or else its last. The other legs are short copies, and are polled.
func waitsOf(legs []*leg, planned gpu.Wait) []gpu.Wait {
	waits, last := slices.Repeat([]gpu.Wait{gpu.WaitPoll}, len(legs)), len(legs)-1
	switch computing := slices.IndexFunc(legs, func(l *leg) bool { return l.computes }); {
	case computing < 0 || computing == last:
		waits[last] = planned
	case planned != gpu.WaitPoll: // an idle queue would also need the legs after it
		waits[computing] = gpu.WaitFence
	}
	return waits
}

// prepareLegs gives every leg its calls. Those that share a slot share a fence.
func (c *commands) prepareLegs(planned gpu.Wait) (err error) {
	d := c.device
	fences := make([]vk.Handle, ringSlots)
	for i, wait := range waitsOf(c.legs, planned) {
		l, fence := c.legs[i], vk.Null
		if wait == gpu.WaitFence || wait == gpu.WaitPoll {
			shared := &fences[i%ringSlots]
			if *shared == vk.Null {
				if *shared, err = create(d, &c.Cleanup, d.vk.CreateFence, d.vk.DestroyFence, &vk.FenceCreateInfo{SType: vk.STRUCTURE_TYPE_FENCE_CREATE_INFO}); err != nil {
					return err
				}
			}
			fence, l.reset = *shared, d.vk.ResetFences.With(handle(d.handle), word(1), native.Ptr(shared))
			if i >= len(c.legs)-ringSlots {
				c.finish.Add(l.reset)
			}
		}
		l.submit = d.vk.QueueSubmit.With(handle(d.queue), word(1),
			native.Ptr(&vk.SubmitInfo{SType: vk.STRUCTURE_TYPE_SUBMIT_INFO, CommandBufferCount: 1, PCommandBuffers: &l.buffer}), handle(fence))
		switch wait {
		case gpu.WaitFence:
			l.wait = d.vk.WaitForFences.With(handle(d.handle), word(1), native.Ptr(&fence), word(1), word(math.MaxUint64))
		case gpu.WaitPoll:
			l.wait = d.vk.GetFenceStatus.With(handle(d.handle), handle(fence))
		default:
			l.wait = d.vk.QueueWaitIdle.With(handle(d.queue))
		}
	}
	return nil
}

// borrowSlot lends a slot until owner closes. Pinned memory is slow to allocate, so the device keeps them.
func (d *device) borrowSlot(owner *gpu.Cleanup) (*buffer, error) {
	if len(d.spareSlots) == 0 {
		slot, err := d.newBuffer(slotBytes, gpu.Pinned)
		if err != nil {
			return nil, err
		}
		d.Add(slot.Close)
		d.spareSlots = append(d.spareSlots, slot)
	}
	slot := d.spareSlots[0]
	d.spareSlots = d.spareSlots[1:]
	owner.AddFunc(func() { d.spareSlots = append(d.spareSlots, slot) })
	return slot, nil
}
