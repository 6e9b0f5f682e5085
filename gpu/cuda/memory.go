package cuda

import (
	"unsafe"

	"vkperf/gpu"
	"vkperf/gpu/cuda/cu"
	"vkperf/gpu/native"
)

type buffer struct {
	gpu.Cleanup
	device  *device
	address cu.Pointer
	size    uint64
	memory  gpu.Memory
}

func (d *device) NewBuffer(bytes uint64, memory gpu.Memory) (_ gpu.Buffer, err error) {
	b := &buffer{device: d, size: bytes, memory: memory}
	allocate := func(owner *gpu.Cleanup, bytes uint64) (cu.Pointer, error) { return d.allocate(owner, bytes, memory) }
	if memory == gpu.Managed { // its pages stay where their last user left them
		b.address, err = allocate(&b.Cleanup, bytes)
	} else {
		b.address, err = d.spares.Lend(&d.Cleanup, &b.Cleanup, memory, bytes, allocate)
	}
	return b, err
}

// allocate returns memory that lives as long as owner.
func (d *device) allocate(owner *gpu.Cleanup, bytes uint64, memory gpu.Memory) (address cu.Pointer, err error) {
	release := d.cu.MemFree
	switch memory {
	case gpu.Managed:
		// The driver grants more than is free, and the GPU can then hang.
		var free, total uintptr
		if err := d.cu.MemGetInfo(&free, &total); err != nil {
			return 0, err
		}
		if bytes > uint64(free)/2 {
			return 0, gpu.OutOfMemory(bytes)
		}
		err = d.cu.MemAllocManaged(&address, uintptr(bytes), cu.MEM_ATTACH_GLOBAL)
	case gpu.Pinned:
		release, err = d.cu.MemFreeHost, d.cu.MemHostAlloc(&address, uintptr(bytes), 0)
	case gpu.Mapped:
		release, err = d.cu.MemFreeHost, d.cu.MemHostAlloc(&address, uintptr(bytes), cu.MEMHOSTALLOC_DEVICEMAP)
	default:
		err = d.cu.MemAlloc(&address, uintptr(bytes))
	}
	if native.StatusOf(err) == cu.ERROR_OUT_OF_MEMORY {
		return 0, gpu.OutOfMemory(bytes)
	} else if err != nil {
		return 0, err
	}
	owner.Add(func() error { return release(address) })
	return address, nil
}

func (b *buffer) Size() uint64               { return b.size }
func (b *buffer) Write(fill gpu.Visit) error { return b.WritePart(0, b.size, fill) }
func (b *buffer) Read(look gpu.Visit) error  { return b.ReadPart(0, b.size, look) }

func (b *buffer) WritePart(offset, size uint64, fill gpu.Visit) error {
	if host := hostBytes(b); host != nil {
		return host[offset:][:size].Write(fill)
	}
	return b.device.staging.Write(gpu.Window(b, offset, size), fill)
}

func (b *buffer) ReadPart(offset, size uint64, look gpu.Visit) error {
	if host := hostBytes(b); host != nil {
		return host[offset:][:size].Read(look)
	}
	return b.device.staging.Read(gpu.Window(b, offset, size), look)
}

// Address implements gpu.Addressed.
func (b *buffer) Address() (uint64, error) { return uint64(b.address), nil }

// copy prepares a copy of which at least one end is on the device.
func (d *device) copy(stream cu.Handle, dst, src gpu.Buffer) *native.Call {
	size := word(src.Size())
	if from := hostBytes(src); from != nil {
		return d.cu.MemcpyHtoDAsync.With(pointer(addressOf(dst)), native.Ptr(unsafe.SliceData(from)), size, handle(stream))
	}
	if to := hostBytes(dst); to != nil {
		return d.cu.MemcpyDtoHAsync.With(native.Ptr(unsafe.SliceData(to)), pointer(addressOf(src)), size, handle(stream))
	}
	return d.cu.MemcpyDtoDAsync.With(pointer(addressOf(dst)), pointer(addressOf(src)), size, handle(stream))
}

// addressOf is where a buffer or a window begins. Host and device share one address space.
func addressOf(of gpu.Buffer) cu.Pointer {
	whole, offset := gpu.Locate(of)
	return whole.(*buffer).address + cu.Pointer(offset)
}

// hostBytes returns a buffer's memory where the host can address it, or nil.
func hostBytes(of gpu.Buffer) gpu.HostBuffer {
	if host, ok := of.(gpu.HostBuffer); ok {
		return host
	}
	if whole, _ := gpu.Locate(of); whole.(*buffer).memory == gpu.OnDevice {
		return nil
	}
	return native.BytesAt(uintptr(addressOf(of)), of.Size())
}
