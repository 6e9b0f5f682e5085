package vulkan

import (
	"cmp"
	"math"
	"slices"

	"vkperf/gpu"
	"vkperf/gpu/native"
	"vkperf/gpu/vulkan/vk"
)

const (
	local    = vk.MEMORY_PROPERTY_DEVICE_LOCAL_BIT
	visible  = vk.MEMORY_PROPERTY_HOST_VISIBLE_BIT
	coherent = vk.MEMORY_PROPERTY_HOST_COHERENT_BIT
	cached   = vk.MEMORY_PROPERTY_HOST_CACHED_BIT
	mappable = visible | coherent
)

// An allocation is device memory of one type.
type allocation struct {
	handle vk.Handle
	bytes  uint64
	flags  uint32
	host   *byte // where it is mapped; nil where the host writes through a staging buffer
}

// A memoryKind is what an allocation must share with another to stand in for it.
type memoryKind struct {
	memory       gpu.Memory
	allowedTypes uint32
	image        bool
}

// rankMemoryTypes lists the types that suit a purpose, best first.
func rankMemoryTypes(types []vk.MemoryType, allowed uint32, memory gpu.Memory, discrete bool) []uint32 {
	var need, avoid uint32
	var wishes []uint32 // each outranks all those after it
	switch {
	case memory == gpu.Pinned || memory == gpu.Mapped:
		// Some Intel and Adreno GPUs have cached memory or coherent memory, never both.
		// Flushing the cache costs far less than reading without one.
		need, wishes, avoid = visible, []uint32{cached, coherent}, local
	case memory == gpu.Managed:
		need, wishes, avoid = mappable, []uint32{cached}, local
	case discrete: // never host memory, and not the small part that the host can see
		need, avoid = local, visible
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

// allocate finds memory for a buffer or an image, which has it until it closes.
func (d *device) allocate(b *buffer, needs vk.MemoryRequirements) (allocation, error) {
	kind := memoryKind{b.memory, needs.MemoryTypeBits, b.image != nil}
	return d.spares.Lend(&d.Cleanup, &b.Cleanup, kind, needs.Size, func(owner *gpu.Cleanup, bytes uint64) (allocation, error) {
		a, err := d.allocateBest(owner, kind, bytes)
		staged := kind.memory == gpu.OnDevice && (kind.image || d.info.Type == gpu.Discrete || a.flags&mappable != mappable)
		if err != nil || staged {
			return a, err
		}
		err = d.vk.MapMemory(d.handle, a.handle, 0, vk.WHOLE_SIZE, 0, &a.host)
		return a, err
	})
}

// allocateBest takes the best type of memory that has room.
func (d *device) allocateBest(owner *gpu.Cleanup, kind memoryKind, bytes uint64) (allocation, error) {
	discrete := d.info.Type == gpu.Discrete
	for _, index := range rankMemoryTypes(d.memoryTypes, kind.allowedTypes, kind.memory, discrete) {
		info := vk.MemoryAllocateInfo{SType: vk.STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, AllocationSize: bytes, MemoryTypeIndex: index}
		if !kind.image && d.features.has["bufferDeviceAddress"] {
			link(&info.PNext, &vk.MemoryAllocateFlagsInfo{Flags: vk.MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT}, vk.STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO)
		}
		object, err := create(d, owner, d.vk.AllocateMemory, d.vk.FreeMemory, &info)
		if err == nil {
			d.hold(owner, bytes)
		}
		if !outOfMemory(err) {
			return allocation{handle: object, bytes: bytes, flags: d.memoryTypes[index].PropertyFlags}, err
		}
		if discrete { // the next type may lie across the bus, and would give a wrong figure
			break
		}
	}
	return allocation{}, gpu.OutOfMemory(bytes)
}

func (d *device) hold(owner *gpu.Cleanup, bytes uint64) {
	d.heldBytes += bytes
	owner.AddFunc(func() { d.heldBytes -= bytes })
}

// holdShared counts what the Raspberry Pi's driver allocates when a dispatch is recorded:
// shared memory for all its workgroups, with a size that must fit 32 bits.
func (d *device) holdShared(owner *gpu.Cleanup, k *kernel, groups [3]uint32) error {
	if d.driverID != vk.DRIVER_ID_MESA_V3DV {
		return nil
	}
	bytes := k.shader.SharedBytes * uint64(groups[0]) * uint64(groups[1]) * uint64(groups[2])
	if bytes > 0 && (bytes > math.MaxUint32 || d.heldBytes+bytes > d.info.FreeBytes/10*8) {
		return gpu.Unsupported("the driver keeps %s's shared memory for every workgroup at once, and has no room for those %d MiB", k.source.Name, bytes>>20)
	}
	d.hold(owner, bytes)
	return nil
}

func outOfMemory(err error) bool {
	status := native.StatusOf(err)
	return status == vk.ERROR_OUT_OF_DEVICE_MEMORY || status == vk.ERROR_OUT_OF_HOST_MEMORY
}

// cacheRange widens bytes of an allocation to the units in which the host's cache is flushed.
func (d *device) cacheRange(a allocation, offset, size uint64) vk.MappedMemoryRange {
	atom := d.limits.NonCoherentAtomSize
	begin, end := offset/atom*atom, min((offset+size+atom-1)/atom*atom, a.bytes)
	return vk.MappedMemoryRange{SType: vk.STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, Memory: a.handle, Offset: begin, Size: end - begin}
}
