package vulkan

import (
	"slices"
	"unsafe"

	"vkperf/gpu"
	"vkperf/gpu/abi"
	"vkperf/gpu/vulkan/vk"
)

// A Mapped image has linear tiling, the only one whose texels the host can find.

// checkLinear refuses an image with which a kernel could do less if it were linear.
func (d *device) checkLinear(described gpu.Image) error {
	if described.Shape != abi.Image1D && described.Shape != abi.Image2D {
		return gpu.Unsupported("vkperf maps no %s images on Vulkan", described.Shape)
	}
	var wanted uint64
	if described.Sampled {
		wanted |= vk.FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT
	}
	if described.Storage {
		wanted |= vk.FORMAT_FEATURE_STORAGE_IMAGE_ATOMIC_BIT | vk.FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT | vk.FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT
	}
	if features := d.formatFeatures(described.Format); features.optimal&^features.linear&wanted != 0 {
		return gpu.Unsupported("the device can do less with a linear image in the format %s", described.Format)
	}
	return nil
}

// checkLinearMemory wants memory that is cached as a Mapped buffer's is, since that is where the host's cost of using it is measured.
func (d *device) checkLinearMemory(allowedTypes uint32) error {
	discrete := d.info.Type == gpu.Discrete
	ofImage, ofBuffer := rankMemoryTypes(d.memoryTypes, allowedTypes, gpu.Mapped, discrete), rankMemoryTypes(d.memoryTypes, ^uint32(0), gpu.Mapped, discrete)
	if len(ofImage) == 0 || (d.memoryTypes[ofImage[0]].PropertyFlags^d.memoryTypes[ofBuffer[0]].PropertyFlags)&cached != 0 {
		return gpu.Unsupported("the device keeps no linear image in the host's memory")
	}
	return nil
}

// findRows locates a linear image's texels in its memory.
func (d *device) findRows(b *buffer) {
	var layout vk.SubresourceLayout
	d.vk.GetImageSubresourceLayout(d.handle, b.handle, &vk.ImageSubresource{AspectMask: vk.IMAGE_ASPECT_COLOR_BIT}, &layout)
	memory, height := unsafe.Slice(b.allocation.host, b.allocation.bytes)[layout.Offset:], uint64(b.image.Size[1])
	width := b.size / height
	if height == 1 || layout.RowPitch == width {
		b.mapped = slices.Clip(memory[:b.size])
		return
	}
	for y := range height {
		b.rows = append(b.rows, memory[y*layout.RowPitch:][:width])
	}
}

// Rows implements gpu.Padded.
func (b *buffer) Rows() gpu.Rows { return b.rows }
