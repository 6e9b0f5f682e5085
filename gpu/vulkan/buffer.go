package vulkan

import (
	"errors"
	"slices"
	"unsafe"

	"vkperf/gpu"
	"vkperf/gpu/vulkan/vk"
)

// A buffer is a VkBuffer, or else a VkImage.
type buffer struct {
	gpu.Cleanup
	device     *device
	handle     vk.Handle
	image      *image // nil for a VkBuffer
	size       uint64
	memory     gpu.Memory
	allocation allocation
	mapped     gpu.HostBuffer // nil where the host writes through a staging buffer
	rows       gpu.Rows       // in place of mapped, for an image whose rows are padded
	// readable is false where mapped memory is uncached and a cached staging
	// buffer can be had: a copy on the device is then far quicker than the host's reads.
	readable bool
}

// A region is some of a buffer's bytes.
type region struct {
	buffer       *buffer
	offset, size uint64
}

// regionOf resolves a window. Its buffer is nil for memory that is not Vulkan's.
func regionOf(of gpu.Buffer) region {
	whole, offset := gpu.Locate(of)
	b, _ := whole.(*buffer)
	return region{b, offset, of.Size()}
}

func (r region) part(offset, size uint64) region { return region{r.buffer, r.offset + offset, size} }

func (r region) hostBytes() gpu.HostBuffer { return r.buffer.mapped[r.offset:][:r.size] }

func (d *device) NewBuffer(bytes uint64, memory gpu.Memory) (gpu.Buffer, error) {
	return d.newBuffer(bytes, memory)
}

func (d *device) newBuffer(bytes uint64, memory gpu.Memory) (_ *buffer, err error) {
	b := &buffer{device: d, size: bytes, memory: memory}
	defer b.CloseIf(&err)
	info := vk.BufferCreateInfo{
		SType: vk.STRUCTURE_TYPE_BUFFER_CREATE_INFO, Size: bytes,
		Usage: vk.BUFFER_USAGE_STORAGE_BUFFER_BIT | vk.BUFFER_USAGE_TRANSFER_SRC_BIT | vk.BUFFER_USAGE_TRANSFER_DST_BIT |
			vk.BUFFER_USAGE_UNIFORM_BUFFER_BIT | vk.BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | vk.BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT,
	}
	if d.features.has["bufferDeviceAddress"] {
		info.Usage |= vk.BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT
	}
	if len(d.families) > 1 {
		info.SharingMode, info.QueueFamilyIndexCount, info.PQueueFamilyIndices = vk.SHARING_MODE_CONCURRENT, uint32(len(d.families)), &d.families[0]
	}
	b.handle, err = create(d, &b.Cleanup, d.vk.CreateBuffer, d.vk.DestroyBuffer, &info)
	if outOfMemory(err) {
		return nil, gpu.OutOfMemory(bytes)
	} else if err != nil {
		return nil, err
	}
	var needs vk.MemoryRequirements
	d.vk.GetBufferMemoryRequirements(d.handle, b.handle, &needs)
	b.allocation, err = d.allocate(b, needs)
	if err != nil {
		return nil, err
	}
	if err := d.vk.BindBufferMemory(d.handle, b.handle, b.allocation.handle, 0); err != nil {
		return nil, err
	}
	if b.allocation.host != nil {
		b.mapped = unsafe.Slice(b.allocation.host, bytes)
		b.readable = b.allocation.flags&cached != 0 ||
			!slices.ContainsFunc(d.memoryTypes, func(t vk.MemoryType) bool { return t.PropertyFlags&cached != 0 })
	}
	return b, nil
}

// Address implements gpu.Addressed.
func (b *buffer) Address() (uint64, error) {
	d := b.device
	if b.image != nil {
		return 0, errors.New("an image has no address")
	}
	if !d.features.has["bufferDeviceAddress"] {
		return 0, gpu.Unsupported("the shader needs bufferDeviceAddress, which the device lacks")
	}
	if b.onHost() && !slices.Contains(d.addressed, b) {
		d.addressed = append(d.addressed, b)
		b.AddFunc(func() { d.addressed = slices.DeleteFunc(d.addressed, func(other *buffer) bool { return other == b }) })
	}
	return d.vk.GetBufferDeviceAddress(d.handle, &vk.BufferDeviceAddressInfo{SType: vk.STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, Buffer: b.handle}), nil
}

// onHost says that the host works in the buffer's own memory between submits.
func (b *buffer) onHost() bool { return b.memory == gpu.Pinned || b.memory == gpu.Mapped }

func (b *buffer) Size() uint64               { return b.size }
func (b *buffer) Write(fill gpu.Visit) error { return b.WritePart(0, b.size, fill) }
func (b *buffer) Read(look gpu.Visit) error  { return b.ReadPart(0, b.size, look) }

func (b *buffer) WritePart(offset, size uint64, fill gpu.Visit) error {
	if b.rows != nil {
		b.rows.WritePart(offset, size, fill)
		return nil
	}
	if b.mapped != nil {
		return b.mapped[offset:][:size].Write(fill)
	}
	return b.device.staging.Write(gpu.Window(b, offset, size), fill)
}

func (b *buffer) ReadPart(offset, size uint64, look gpu.Visit) error {
	switch {
	case b.rows != nil:
		b.rows.ReadPart(offset, size, look)
		return nil
	case b.onHost(): // the plans that used it have made their writes visible
	case b.readable:
		if err := b.device.runNow(func(r *recorder) { r.barrier(deviceScope, hostScope) }); err != nil {
			return err
		}
	default:
		return b.device.staging.Read(gpu.Window(b, offset, size), look)
	}
	return b.mapped[offset:][:size].Read(look)
}

// runNow executes what fill records, and waits for it.
func (d *device) runNow(fill func(*recorder)) error {
	c, err := d.build(gpu.Plan{Wait: gpu.WaitPoll}, fill)
	if err != nil {
		return err
	}
	return gpu.RunAndClose(c)
}
