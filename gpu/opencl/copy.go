package opencl

import (
	"errors"
	"unsafe"

	"vkperf/gpu"
	"vkperf/gpu/native"
	"vkperf/gpu/opencl/cl"
)

func (r *recorder) copy(on *tail, s gpu.Copy) {
	from := regionOf(s.Src)
	if to := pointedTo(s.Dst); to != nil && from.buffer.memory == gpu.Managed {
		r.managedReads = append(r.managedReads, managedRead{from.mapping(on.queue, cl.MAP_READ, true), to})
		return
	}
	for _, call := range r.copyCalls(on.queue, s) {
		r.command(on, call)
	}
}

func (r *recorder) copyCalls(queue cl.Handle, s gpu.Copy) []*native.Call {
	api, dst, src := r.device.cl, regionOf(s.Dst), regionOf(s.Src)
	if from := pointedTo(s.Src); from != nil {
		return r.transfer(queue, dst, from, api.EnqueueWriteBuffer, api.EnqueueWriteImage)
	}
	if to := pointedTo(s.Dst); to != nil {
		return r.transfer(queue, src, to, api.EnqueueReadBuffer, api.EnqueueReadImage)
	}
	from, fromOffset := r.place(src)
	to, toOffset := r.place(dst)
	switch {
	case dst.buffer.image != nil && src.buffer.image != nil:
		r.fail(errors.New("a copy from an image to an image"))
		return nil
	case dst.buffer.image != nil:
		return dst.eachBox(func(origin, size native.Arg, skip uint64) *native.Call {
			return enqueue(api.EnqueueCopyBufferToImage, queue, handle(from), handle(to), word(fromOffset+skip), origin, size)
		})
	case src.buffer.image != nil:
		// rusticl takes the buffer's offset for texels, and writes past the end. PoCL crashes on a sub-buffer.
		needsStart := r.device.platformName == rusticl
		if needsStart {
			to, toOffset = r.subBuffer(dst)
		}
		return src.eachBox(func(origin, size native.Arg, skip uint64) *native.Call {
			if needsStart && toOffset+skip > 0 {
				r.fail(gpu.Unsupported("rusticl copies an image only to the start of a buffer"))
			}
			return enqueue(api.EnqueueCopyImageToBuffer, queue, handle(from), handle(to), origin, size, word(toOffset+skip))
		})
	}
	return []*native.Call{enqueue(api.EnqueueCopyBuffer, queue, handle(from), handle(to), word(fromOffset), word(toOffset), word(src.size))}
}

// transfer prepares a read or a write of a region, with the call for a buffer or that for an image.
func (r *recorder) transfer(queue cl.Handle, part region, host []byte, ofBuffer, ofImage native.Func) []*native.Call {
	object, offset := r.place(part)
	if part.buffer.image != nil {
		return part.eachBox(func(origin, size native.Arg, skip uint64) *native.Call {
			return enqueue(ofImage, queue, handle(object), word(0), origin, size, word(0), word(0), native.Ptr(&host[skip]))
		})
	}
	return []*native.Call{enqueue(ofBuffer, queue, handle(object), word(0), word(offset), word(part.size), native.Ptr(unsafe.SliceData(host)))}
}

// place gives the memory object and the offset by which a command names a region.
// Queues may work at once on different sub-buffers, but not on a buffer and its sub-buffer.
func (r *recorder) place(part region) (cl.Handle, uint64) {
	if r.overlapping {
		return r.subBuffer(part)
	}
	return part.buffer.handle, part.offset
}

// subBuffer names a region by a sub-buffer of its own where it can have one.
func (r *recorder) subBuffer(part region) (cl.Handle, uint64) {
	if part.offset%gpu.WindowAlign != 0 || part.buffer.image != nil {
		return part.buffer.handle, part.offset
	}
	object, err := part.object()
	r.fail(err)
	return object, 0
}

// pointedTo returns the memory of a buffer that copies name by its address: a
// HostBuffer or a Pinned one. It is nil for others.
func pointedTo(of gpu.Buffer) []byte {
	if host, ok := of.(gpu.HostBuffer); ok {
		return host
	}
	if r := regionOf(of); r.buffer.memory == gpu.Pinned {
		return r.buffer.host[r.offset:][:r.size]
	}
	return nil
}
