package opencl

import (
	"vkperf/gpu"
	"vkperf/gpu/native"
	"vkperf/gpu/opencl/cl"
)

// A buffer is a memory object: a buffer or an image.
type buffer struct {
	gpu.Cleanup
	device *device
	allocation
	image      *gpu.Image // nil for a buffer
	size       uint64
	memory     gpu.Memory
	subBuffers map[region]cl.Handle
}

// A region is some of a buffer's bytes.
type region struct {
	buffer       *buffer
	offset, size uint64
}

// regionOf resolves a window. Its buffer is nil for memory that is not OpenCL's.
func regionOf(of gpu.Buffer) region {
	whole, offset := gpu.Locate(of)
	b, _ := whole.(*buffer)
	return region{b, offset, of.Size()}
}

// object returns a memory object of just the region, whose offset must be aligned.
func (r region) object() (cl.Handle, error) {
	b, api := r.buffer, r.buffer.device.cl
	if r.size == b.size {
		return b.handle, nil
	}
	if object, ok := b.subBuffers[r]; ok {
		return object, nil
	}
	object, err := api.CreateSubBuffer(b.handle, 0, cl.BUFFER_CREATE_TYPE_REGION, &[2]uintptr{uintptr(r.offset), uintptr(r.size)})
	if err == nil {
		b.subBuffers[r] = object
		b.Add(func() error { return api.ReleaseMemObject(object) })
	}
	return object, err
}

// An allocation is a memory object, which may be longer than the buffer that uses it.
type allocation struct {
	handle cl.Handle
	// host is all the memory of a Pinned or Mapped one. A Pinned one stays mapped:
	// drivers see that reads and writes name its pointer, and move the data directly.
	host gpu.HostBuffer
}

func (d *device) NewBuffer(bytes uint64, memory gpu.Memory) (_ gpu.Buffer, err error) {
	b := &buffer{device: d, size: bytes, memory: memory, subBuffers: map[region]cl.Handle{}}
	defer b.CloseIf(&err)
	allocate := func(owner *gpu.Cleanup, bytes uint64) (allocation, error) { return d.allocate(owner, bytes, memory) }
	if memory == gpu.Pinned || memory == gpu.Mapped && d.sharing != hostPointer { // others are cheap, or may be copied whole
		b.allocation, err = d.spares.Lend(&d.Cleanup, &b.Cleanup, memory, bytes, allocate)
	} else {
		b.allocation, err = allocate(&b.Cleanup, bytes)
	}
	return b, blameMemory(err, bytes)
}

// allocate returns memory that lives as long as owner.
func (d *device) allocate(owner *gpu.Cleanup, bytes uint64, memory gpu.Memory) (_ allocation, err error) {
	b := &buffer{device: d, size: bytes, memory: memory}
	switch memory {
	case gpu.OnDevice:
		b.handle, err = d.cl.CreateBuffer(d.context, cl.MEM_READ_WRITE, uintptr(bytes), nil)
	case gpu.Mapped:
		b.handle, b.host, err = d.createShared(owner, bytes)
	default:
		b.handle, err = d.cl.CreateBuffer(d.context, cl.MEM_READ_WRITE|cl.MEM_ALLOC_HOST_PTR, uintptr(bytes), nil)
	}
	if err != nil {
		return allocation{}, err
	}
	owner.Add(func() error { return d.cl.ReleaseMemObject(b.handle) })
	if memory == gpu.Pinned || b.remaps() {
		err = b.keepMapped(owner)
	}
	return b.allocation, err
}

// blameMemory turns the ways in which drivers refuse an allocation into an UnsupportedError.
func blameMemory(err error, bytes uint64) error {
	switch native.StatusOf(err) {
	case cl.MEM_OBJECT_ALLOCATION_FAILURE, cl.OUT_OF_HOST_MEMORY, cl.INVALID_BUFFER_SIZE:
		return gpu.OutOfMemory(bytes)
	}
	return err
}

func (b *buffer) Size() uint64               { return b.size }
func (b *buffer) Write(fill gpu.Visit) error { return b.WritePart(0, b.size, fill) }
func (b *buffer) Read(look gpu.Visit) error  { return b.ReadPart(0, b.size, look) }

func (b *buffer) WritePart(offset, size uint64, fill gpu.Visit) error {
	if b.host != nil {
		return b.host[offset:][:size].Write(fill)
	}
	return b.device.staging.Write(gpu.Window(b, offset, size), fill)
}

func (b *buffer) ReadPart(offset, size uint64, look gpu.Visit) error {
	if b.host != nil {
		return b.host[offset:][:size].Read(look)
	}
	return b.device.staging.Read(gpu.Window(b, offset, size), look)
}
