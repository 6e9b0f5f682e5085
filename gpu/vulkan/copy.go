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
			slot, err := r.device.newBuffer(slotBytes, gpu.Pinned)
			if err != nil {
				r.fail(err)
				return
			}
			r.Add(slot.Close)
			r.ring = append(r.ring, slot)
		}
		bytes := min(size-offset, slotBytes-r.staged)
		move(region{r.ring[place], r.staged, bytes}, offset)
		offset += bytes
		r.staged = (r.staged + bytes + slotAlign - 1) / slotAlign * slotAlign
	}
}
