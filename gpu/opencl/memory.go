package opencl

import (
	"cmp"
	"unsafe"

	"vkperf/gpu"
	"vkperf/gpu/native"
	"vkperf/gpu/opencl/cl"
)

type buffer struct {
	gpu.Cleanup
	device     *device
	handle     cl.Handle
	size       uint64
	memory     gpu.Memory
	subBuffers map[region]cl.Handle

	// host is the memory of a Pinned or Mapped buffer. A Pinned one stays mapped:
	// drivers see that reads and writes name its pointer, and move the data directly.
	host gpu.HostBuffer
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

func (d *device) NewBuffer(bytes uint64, memory gpu.Memory) (_ gpu.Buffer, err error) {
	b := &buffer{device: d, size: bytes, memory: memory, subBuffers: map[region]cl.Handle{}}
	defer b.CloseIf(&err)
	switch memory {
	case gpu.OnDevice:
		b.handle, err = d.cl.CreateBuffer(d.context, cl.MEM_READ_WRITE, uintptr(bytes), nil)
	case gpu.Mapped:
		b.handle, b.host, err = d.createShared(&b.Cleanup, bytes)
	default:
		b.handle, err = d.cl.CreateBuffer(d.context, cl.MEM_READ_WRITE|cl.MEM_ALLOC_HOST_PTR, uintptr(bytes), nil)
	}
	if err != nil {
		return nil, blameMemory(err, bytes)
	}
	b.Add(func() error { return d.cl.ReleaseMemObject(b.handle) })
	if memory == gpu.Pinned || b.remaps() {
		m := region{b, 0, bytes}.mapping(d.plainQueue, cl.MAP_READ|cl.MAP_WRITE, true)
		b.host, err = m.begin()
		if err != nil {
			return nil, blameMemory(err, bytes)
		}
		b.Add(m.end)
	}
	return b, nil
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
	return b.device.staging.Write(size, fill, b.moveNow(b.device.cl.EnqueueWriteBuffer, offset))
}

func (b *buffer) ReadPart(offset, size uint64, look gpu.Visit) error {
	if b.host != nil {
		return b.host[offset:][:size].Read(look)
	}
	return b.device.staging.Read(size, look, b.moveNow(b.device.cl.EnqueueReadBuffer, offset))
}

func (b *buffer) moveNow(f native.Func, start uint64) gpu.Move {
	return func(offset uint64, piece gpu.Buffer) error {
		queue := b.device.plainQueue
		return cmp.Or(transfer(f, queue, b.handle, start+offset, pointedTo(piece)).Do(), b.device.cl.Finish.With(handle(queue)).Do())
	}
}

// transfer prepares a read or a write of a buffer.
func transfer(f native.Func, queue, object cl.Handle, offset uint64, host []byte) *native.Call {
	return enqueue(f, queue, handle(object), word(0), word(offset), native.Word(len(host)), native.Ptr(unsafe.SliceData(host)))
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
