package cuda

import (
	"unsafe"

	"vkperf/gpu"
	"vkperf/gpu/cuda/cu"
	"vkperf/gpu/native"
)

type buffer struct {
	device  *device
	address cu.Pointer
	size    uint64
	memory  gpu.Memory
}

func (d *device) NewBuffer(bytes uint64, memory gpu.Memory) (_ gpu.Buffer, err error) {
	b := &buffer{device: d, size: bytes, memory: memory}
	switch memory {
	case gpu.Managed:
		// The driver grants more than is free, and the GPU can then hang.
		var free, total uintptr
		if err := d.cu.MemGetInfo(&free, &total); err != nil {
			return nil, err
		}
		if bytes > uint64(free)/2 {
			return nil, gpu.OutOfMemory(bytes)
		}
		err = d.cu.MemAllocManaged(&b.address, uintptr(bytes), cu.MEM_ATTACH_GLOBAL)
	case gpu.Pinned:
		err = d.cu.MemHostAlloc(&b.address, uintptr(bytes), 0)
	default:
		err = d.cu.MemAlloc(&b.address, uintptr(bytes))
	}
	if native.StatusOf(err) == cu.ERROR_OUT_OF_MEMORY {
		return nil, gpu.OutOfMemory(bytes)
	}
	return b, err
}

func (b *buffer) Size() uint64 { return b.size }

func (b *buffer) Write(fill gpu.Visit) error {
	if host := hostBytes(b); host != nil {
		return host.Write(fill)
	}
	return b.device.staging.Write(b.size, fill, func(offset uint64, piece []byte) error { return b.device.now(b.upload(offset, piece)) })
}

func (b *buffer) Read(look gpu.Visit) error {
	if host := hostBytes(b); host != nil {
		return host.Read(look)
	}
	return b.device.staging.Read(b.size, look, func(offset uint64, piece []byte) error { return b.device.now(b.download(offset, piece)) })
}

func (b *buffer) Close() error {
	if b.memory == gpu.Pinned {
		return b.device.cu.MemFreeHost(b.address)
	}
	return b.device.cu.MemFree(b.address)
}

func (b *buffer) upload(offset uint64, src []byte) *native.Call {
	return b.device.cu.MemcpyHtoDAsync.With(pointer(b.address+cu.Pointer(offset)), native.Ptr(unsafe.SliceData(src)), native.Word(len(src)), handle(b.device.stream))
}

func (b *buffer) download(offset uint64, dst []byte) *native.Call {
	return b.device.cu.MemcpyDtoHAsync.With(native.Ptr(unsafe.SliceData(dst)), pointer(b.address+cu.Pointer(offset)), native.Word(len(dst)), handle(b.device.stream))
}

// hostBytes returns a buffer's memory where the host can address it, or nil.
func hostBytes(of gpu.Buffer) gpu.HostBuffer {
	b, ours := of.(*buffer)
	switch {
	case !ours:
		return of.(gpu.HostBuffer)
	case b.memory == gpu.OnDevice:
		return nil
	}
	return native.BytesAt(uintptr(b.address), b.size)
}
