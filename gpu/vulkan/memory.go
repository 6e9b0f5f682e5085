package vulkan

import (
	"cmp"
	"slices"
	"unsafe"

	"vkperf/gpu"
	"vkperf/gpu/native"
	"vkperf/gpu/vulkan/vk"
)

const (
	local    = vk.MEMORY_PROPERTY_DEVICE_LOCAL_BIT
	mappable = vk.MEMORY_PROPERTY_HOST_VISIBLE_BIT | vk.MEMORY_PROPERTY_HOST_COHERENT_BIT
	cached   = vk.MEMORY_PROPERTY_HOST_CACHED_BIT
)

type buffer struct {
	gpu.Cleanup
	device *device
	handle vk.Handle
	size   uint64
	mapped gpu.HostBuffer // nil where the host writes through a staging buffer
	// readable is false where mapped memory is uncached and a cached staging
	// buffer can be had: a copy on the device is then far quicker than the host's reads.
	readable bool
}

// rankMemoryTypes lists the types that suit a purpose, best first.
func rankMemoryTypes(types []vk.MemoryType, allowed uint32, memory gpu.Memory, discrete bool) []uint32 {
	var need uint32
	var wishes []uint32 // each outranks all those after it
	var avoid uint32
	switch {
	case memory != gpu.OnDevice:
		need, wishes, avoid = mappable, []uint32{cached}, local
	case discrete: // never host memory, and not the small window that the host can see
		need, avoid = local, vk.MEMORY_PROPERTY_HOST_VISIBLE_BIT
	default: // one memory for both: mapping it saves a copy
		wishes = []uint32{local, mappable, cached}
	}
	score := func(index uint32) (points int) {
		flags := types[index].PropertyFlags
		for _, wish := range wishes {
			points *= 2
			if flags&wish == wish {
				points++
			}
		}
		points *= 2
		if flags&avoid == 0 {
			points++
		}
		return points
	}
	var ranked []uint32
	for i, t := range types {
		ordinary := t.PropertyFlags&^(local|mappable|cached) == 0 // not protected, lazy or for debugging
		if allowed>>i&1 == 1 && t.PropertyFlags&need == need && ordinary {
			ranked = append(ranked, uint32(i))
		}
	}
	slices.SortStableFunc(ranked, func(a, b uint32) int { return cmp.Compare(score(b), score(a)) })
	return ranked
}

func (d *device) NewBuffer(bytes uint64, memory gpu.Memory) (gpu.Buffer, error) {
	return d.newBuffer(bytes, memory)
}

func (d *device) newBuffer(bytes uint64, memory gpu.Memory) (_ *buffer, err error) {
	b := &buffer{device: d, size: bytes}
	defer b.CloseIf(&err)
	if b.handle, err = create(d, &b.Cleanup, d.vk.CreateBuffer, d.vk.DestroyBuffer, &vk.BufferCreateInfo{
		SType: vk.STRUCTURE_TYPE_BUFFER_CREATE_INFO, Size: bytes,
		Usage: vk.BUFFER_USAGE_STORAGE_BUFFER_BIT | vk.BUFFER_USAGE_TRANSFER_SRC_BIT | vk.BUFFER_USAGE_TRANSFER_DST_BIT,
	}); err != nil {
		return nil, err
	}
	var needs vk.MemoryRequirements
	d.vk.GetBufferMemoryRequirements(d.handle, b.handle, &needs)
	discrete := d.info.Type == gpu.Discrete
	for _, index := range rankMemoryTypes(d.memoryTypes, needs.MemoryTypeBits, memory, discrete) {
		allocation, err := create(d, &b.Cleanup, d.vk.AllocateMemory, d.vk.FreeMemory,
			&vk.MemoryAllocateInfo{SType: vk.STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, AllocationSize: needs.Size, MemoryTypeIndex: index})
		if status := native.StatusOf(err); status == vk.ERROR_OUT_OF_DEVICE_MEMORY || status == vk.ERROR_OUT_OF_HOST_MEMORY {
			if discrete { // the next type may lie across the bus, and would give a wrong figure
				break
			}
			continue
		}
		if err == nil {
			err = d.vk.BindBufferMemory(d.handle, b.handle, allocation, 0)
		}
		if flags := d.memoryTypes[index].PropertyFlags; err == nil && flags&mappable == mappable && (memory != gpu.OnDevice || !discrete) {
			err = b.mapMemory(allocation, flags)
		}
		return b, err
	}
	return nil, gpu.OutOfMemory(bytes)
}

func (b *buffer) mapMemory(allocation vk.Handle, flags uint32) error {
	d := b.device
	var data *byte
	if err := d.vk.MapMemory(d.handle, allocation, 0, vk.WHOLE_SIZE, 0, &data); err != nil {
		return err
	}
	b.mapped = unsafe.Slice(data, b.size)
	b.readable = flags&cached != 0 ||
		!slices.ContainsFunc(d.memoryTypes, func(t vk.MemoryType) bool { return t.PropertyFlags&(mappable|cached) == mappable|cached })
	return nil
}

func (b *buffer) Size() uint64 { return b.size }

func (b *buffer) Write(fill gpu.Visit) error {
	if b.mapped != nil {
		return b.mapped.Write(fill)
	}
	d := b.device
	return d.staging.Write(b.size, fill, func(offset uint64, piece []byte) error {
		return d.copyNow(b, d.staging.Pinned.(*buffer), vk.BufferCopy{DstOffset: offset, Size: uint64(len(piece))})
	})
}

func (b *buffer) Read(look gpu.Visit) error {
	d := b.device
	if !b.readable {
		return d.staging.Read(b.size, look, func(offset uint64, piece []byte) error {
			return d.copyNow(d.staging.Pinned.(*buffer), b, vk.BufferCopy{SrcOffset: offset, Size: uint64(len(piece))})
		})
	}
	// An empty copy's barrier makes the device's writes visible to the host.
	if err := d.copyNow(nil, nil, vk.BufferCopy{}); err != nil {
		return err
	}
	return b.mapped.Read(look)
}

// copyNow copies a region, and waits until the host may read the result.
func (d *device) copyNow(dst, src *buffer, region vk.BufferCopy) error {
	c, err := d.build(gpu.WaitPoll, 0, func(r *recorder) error {
		if region.Size > 0 {
			r.copyRegion(dst, src, region)
		}
		r.hostReads = true
		return nil
	})
	if err != nil {
		return err
	}
	return gpu.RunAndClose(c)
}
