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
	device  *device
	handle  cl.Handle
	size    uint64
	managed bool
}

// pinned is a buffer that stays mapped. Drivers see that reads and writes name
// its pointer, and move the data directly.
type pinned struct {
	gpu.HostBuffer
	owner *buffer
}

func (p *pinned) Close() error { return p.owner.Close() }

func (d *device) NewBuffer(bytes uint64, memory gpu.Memory) (_ gpu.Buffer, err error) {
	flags := uint64(cl.MEM_READ_WRITE)
	if memory != gpu.OnDevice {
		flags |= cl.MEM_ALLOC_HOST_PTR
	}
	b := &buffer{device: d, size: bytes, managed: memory == gpu.Managed}
	defer b.CloseIf(&err)
	b.handle, err = d.cl.CreateBuffer(d.context, flags, uintptr(bytes), nil)
	switch native.StatusOf(err) {
	case 0:
	case cl.MEM_OBJECT_ALLOCATION_FAILURE, cl.OUT_OF_HOST_MEMORY, cl.INVALID_BUFFER_SIZE:
		return nil, gpu.OutOfMemory(bytes)
	default:
		return nil, err
	}
	b.Add(func() error { return d.cl.ReleaseMemObject(b.handle) })
	if memory != gpu.Pinned {
		return b, nil
	}
	m := b.mapping(d.queues[0], cl.MAP_READ|cl.MAP_WRITE)
	data, err := m.begin()
	if err != nil {
		return nil, err
	}
	b.Add(m.end)
	return &pinned{data, b}, nil
}

func (b *buffer) Size() uint64 { return b.size }

func (b *buffer) Write(fill gpu.Visit) error {
	return b.device.staging.Write(b.size, fill, b.moveNow(b.device.cl.EnqueueWriteBuffer))
}

func (b *buffer) Read(look gpu.Visit) error {
	return b.device.staging.Read(b.size, look, b.moveNow(b.device.cl.EnqueueReadBuffer))
}

func (b *buffer) moveNow(f native.Func) gpu.Move {
	return func(offset uint64, piece []byte) error {
		queue := b.device.queues[0]
		return cmp.Or(b.transfer(f, queue, offset, piece).Do(), b.device.cl.Finish.With(handle(queue)).Do())
	}
}

func (b *buffer) transfer(f native.Func, queue cl.Handle, offset uint64, host []byte) *native.Call {
	return enqueue(f, queue, handle(b.handle), word(0), word(offset), native.Word(len(host)), native.Ptr(unsafe.SliceData(host)))
}

// A mapping shows a whole buffer to the host, from begin to end. Both block.
type mapping struct {
	size                 uint64
	status               int32
	mapIt, unmap, finish *native.Call
}

func (b *buffer) mapping(queue cl.Handle, access uint64) *mapping {
	api := b.device.cl
	m := &mapping{size: b.size, unmap: enqueue(api.EnqueueUnmapMemObject, queue, handle(b.handle), word(0)), finish: api.Finish.With(handle(queue))}
	m.mapIt = api.EnqueueMapBuffer.With(handle(queue), handle(b.handle), word(cl.TRUE), word(access), word(0), word(b.size),
		word(0), word(0), word(0), native.Ptr(&m.status))
	return m
}

func (m *mapping) begin() ([]byte, error) {
	data := m.mapIt.Bytes(m.size)
	m.unmap.Set(2, native.Ptr(unsafe.SliceData(data)))
	return data, m.mapIt.Check(m.status)
}

func (m *mapping) end() error {
	if err := m.unmap.Do(); err != nil {
		return err
	}
	return m.finish.Do()
}

// hostBytes returns the memory of a buffer that is on the host.
func hostBytes(b gpu.Buffer) []byte {
	if p, ok := b.(*pinned); ok {
		return p.HostBuffer
	}
	return b.(gpu.HostBuffer)
}
