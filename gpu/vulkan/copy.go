package vulkan

import (
	"errors"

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

// copyEngineBytes is the size from which a copy engine's higher rate repays the semaphores.
// On an H200 it moves 54 GB/s, against 50 on the compute queue.
const copyEngineBytes = 8 << 20

// queueFor returns the queue that a step belongs on, or nil where any will do.
func (r *recorder) queueFor(step gpu.Step) *queue {
	d := r.device
	switch s := step.(type) {
	case gpu.Barrier, gpu.Overlap:
		return nil
	case gpu.Copy:
		dst, src := regionOf(s.Dst).buffer, regionOf(s.Src).buffer
		if dst == nil || src == nil || dst.image != nil || src.image != nil || dst.onHost() == src.onHost() {
			break
		}
		if s.Src.Size() < copyEngineBytes {
			return nil
		}
		if len(d.families) > 1 && d.info.Type == gpu.Discrete {
			return d.copyQueues[0]
		}
	}
	return d.queue
}

// copy leaves the host's part of a transfer to the submission. Memory that the
// host cannot reach itself goes through the ring.
func (r *recorder) copy(s gpu.Copy) {
	dst, src := regionOf(s.Dst), regionOf(s.Src)
	from, fromHost := s.Src.(gpu.HostBuffer)
	to, toHost := s.Dst.(gpu.HostBuffer)
	switch {
	case fromHost && dst.buffer.mapped != nil:
		r.upload(dst.hostBytes(), from, dst.size)
	case fromHost:
		r.stage(dst.size, func(slot region, offset uint64) {
			r.upload(slot.hostBytes(), from[offset:], dst.size)
			r.copyRegion(dst.part(offset, slot.size), slot)
		})
	case toHost && src.buffer.readable:
		r.download(to, src.hostBytes(), src.size)
	case toHost:
		r.stage(src.size, func(slot region, offset uint64) {
			r.copyRegion(slot, src.part(offset, slot.size))
			r.download(to[offset:], slot.hostBytes(), src.size)
		})
	default:
		r.copyRegion(dst, src)
	}
}

func (r *recorder) upload(dst, src []byte, of uint64) {
	s := r.submission()
	s.uploads = append(s.uploads, gpu.HostCopy{Dst: dst, Src: src, Of: of})
}

func (r *recorder) download(dst, src []byte, of uint64) {
	r.ensureBatch()
	s := r.submission()
	s.downloads = append(s.downloads, gpu.HostCopy{Dst: dst, Src: src, Of: of})
	r.hostReads = true
}

func (r *recorder) copyRegion(dst, src region) {
	calls, general := r.device.vk, word(vk.IMAGE_LAYOUT_GENERAL)
	from, to := handle(src.buffer.handle), handle(dst.buffer.handle)
	switch {
	case dst.buffer.image != nil && src.buffer.image != nil:
		r.fail(errors.New("a copy from an image to an image"))
	case dst.buffer.image != nil:
		boxes := imageCopies(dst, src.offset)
		r.emit(calls.CmdCopyBufferToImage, from, to, general, native.Word(len(boxes)), native.Ptr(&boxes[0]))
	case src.buffer.image != nil:
		boxes := imageCopies(src, dst.offset)
		r.emit(calls.CmdCopyImageToBuffer, from, general, to, native.Word(len(boxes)), native.Ptr(&boxes[0]))
	default:
		r.emit(calls.CmdCopyBuffer, from, to, word(1), native.Ptr(&vk.BufferCopy{SrcOffset: src.offset, DstOffset: dst.offset, Size: src.size}))
	}
	r.touch(src, false)
	r.touch(dst, true)
}

// stage finds room for size bytes, piece by piece, and begins a submission whenever a slot is full.
func (r *recorder) stage(size uint64, move func(slot region, offset uint64)) {
	for offset := uint64(0); offset < size; {
		if r.staged == slotBytes {
			r.endSubmission()
			r.submissions, r.staged = append(r.submissions, &submission{}), 0
		}
		place := (len(r.submissions) - 1) % ringSlots
		if place == len(r.ring) {
			slot, err := r.device.borrowSlot(&r.Cleanup)
			if err != nil {
				r.fail(err)
				return
			}
			r.ring = append(r.ring, slot)
		}
		bytes := min(size-offset, slotBytes-r.staged)
		move(region{r.ring[place], r.staged, bytes}, offset)
		offset += bytes
		r.staged = (r.staged + bytes + slotAlign - 1) / slotAlign * slotAlign
	}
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
