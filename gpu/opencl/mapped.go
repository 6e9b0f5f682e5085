package opencl

import (
	"errors"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"vkperf/gpu"
	"vkperf/gpu/native"
	"vkperf/gpu/opencl/cl"
)

// A sharing is a way to give kernels host memory.
type sharing int

const (
	// hostPointer lends the driver the host's own pages. It may keep a copy on the
	// device, so each plan unmaps the buffer first and maps it again last.
	hostPointer sharing = iota
	// nvidiaHost is NVIDIA's only memory that kernels use in place. It too is unmapped for each plan.
	nvidiaHost
	// fineGrained is shared virtual memory that needs no mapping.
	fineGrained
)

func bestSharing(api *cl.API, device cl.Handle) sharing {
	q := queryOf(api.GetDeviceInfo, device)
	switch { // before OpenCL 2.0 the first query fails, and gives 0
	case api.SVMAlloc != nil && value[uint64](q, cl.DEVICE_SVM_CAPABILITIES)&cl.DEVICE_SVM_FINE_GRAIN_BUFFER != 0:
		return fineGrained
	case strings.Contains(q.text(cl.DEVICE_EXTENSIONS), "cl_nv_create_buffer"):
		return nvidiaHost
	}
	return hostPointer
}

// createShared makes a Mapped buffer, and returns its memory where that needs no mapping.
func (d *device) createShared(owner *gpu.Cleanup, bytes uint64) (cl.Handle, gpu.HostBuffer, error) {
	switch d.sharing {
	case nvidiaHost:
		extension, err := d.cl.NVCreateBuffer(d.platform)
		if err != nil {
			return cl.Null, nil, err
		}
		object, err := extension.CreateInHostMemory(d.context, uintptr(bytes))
		return object, nil, err
	case fineGrained:
		memory := d.cl.SVMAlloc(d.context, cl.MEM_READ_WRITE|cl.MEM_SVM_FINE_GRAIN_BUFFER, uintptr(bytes), 0)
		if memory == nil {
			return cl.Null, nil, gpu.OutOfMemory(bytes)
		}
		owner.AddFunc(func() { d.cl.SVMFree(d.context, memory) })
		object, err := d.cl.CreateBuffer(d.context, cl.MEM_READ_WRITE|cl.MEM_USE_HOST_PTR, uintptr(bytes), memory)
		return object, unsafe.Slice((*byte)(memory), bytes), err
	}
	object, err := d.cl.CreateBuffer(d.context, cl.MEM_READ_WRITE|cl.MEM_USE_HOST_PTR, uintptr(bytes), newPages(owner, bytes))
	return object, nil, err
}

// newPages returns memory to lend a driver, which uses whole pages in place and copies the rest.
func newPages(owner *gpu.Cleanup, bytes uint64) unsafe.Pointer {
	pages := gpu.NewHostBuffer(bytes + 2*gpu.WindowAlign)
	owner.AddFunc(func() { runtime.KeepAlive(pages) })
	return unsafe.Pointer(&pages[-uintptr(unsafe.Pointer(&pages[0]))%gpu.WindowAlign])
}

// keepMapped shows the host all of a buffer for as long as owner lives.
func (b *buffer) keepMapped(owner *gpu.Cleanup) (err error) {
	m := region{b, 0, b.size}.mapping(b.device.plainQueue, cl.MAP_READ|cl.MAP_WRITE, true)
	b.host, err = m.begin()
	if err != nil {
		return err
	}
	owner.Add(m.end)
	if b.image != nil && uint64(m.rowPitch) != uint64(b.image.Size[0])*uint64(b.image.Format.Texel().Bytes) {
		return gpu.Unsupported("the driver does not map an image in the memory that it was given")
	}
	return nil
}

// remaps says that the buffer is mapped between plans, and must not be while one uses it.
func (b *buffer) remaps() bool {
	return b.memory == gpu.Mapped && (b.image != nil || b.device.sharing != fineGrained)
}

// A mapping is the prepared calls that show a region to the host, and take it back.
type mapping struct {
	region
	status               int32
	rowPitch, slicePitch uintptr // of an image
	mapIt, unmap, finish *native.Call
}

func (r region) mapping(queue cl.Handle, access uint64, blocking bool) *mapping {
	api := r.buffer.device.cl
	m := &mapping{region: r, finish: api.Finish.With(handle(queue))}
	m.unmap = enqueue(api.EnqueueUnmapMemObject, queue, handle(r.buffer.handle), native.Ptr(unsafe.SliceData(r.buffer.host)))
	m.mapIt = api.EnqueueMapBuffer.With(handle(queue), handle(r.buffer.handle), word(0), word(access), word(r.offset), word(r.size),
		word(0), word(0), word(0), native.Ptr(&m.status))
	if image := r.buffer.image; image != nil { // it is always mapped whole
		m.mapIt = api.EnqueueMapImage.With(handle(queue), handle(r.buffer.handle), word(0), word(access), triple([3]uint32{}), triple(image.Size),
			native.Ptr(&m.rowPitch), native.Ptr(&m.slicePitch), word(0), word(0), word(0), native.Ptr(&m.status))
	}
	if blocking {
		m.mapIt.Set(2, word(cl.TRUE))
	}
	return m
}

func (m *mapping) begin() ([]byte, error) {
	data := m.mapIt.Bytes(m.size)
	m.unmap.Set(2, native.Ptr(unsafe.SliceData(data)))
	return data, m.mapIt.Check(m.status)
}

// again maps a Mapped buffer, which must come back where it was.
func (m *mapping) again() error {
	data, err := m.begin()
	if err == nil && &data[0] != &m.buffer.host[0] {
		return errors.New("the driver moved a buffer that is in host memory, when it mapped it again")
	}
	return err
}

// end blocks.
func (m *mapping) end() error {
	if err := m.unmap.Do(); err != nil {
		return err
	}
	return m.finish.Do()
}

// remappedIn lists the buffers that a plan must unmap.
func remappedIn(plan gpu.Plan) []*buffer {
	var remapped []*buffer
	for step := range plan.AllSteps() {
		for _, used := range gpu.BuffersOf(step) {
			if b := regionOf(used).buffer; b != nil && b.remaps() && !slices.Contains(remapped, b) {
				remapped = append(remapped, b)
			}
		}
	}
	return remapped
}
