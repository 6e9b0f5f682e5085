package vulkan

import (
	"cmp"
	"fmt"
	"strings"

	"vkperf/gpu"
	"vkperf/gpu/abi"
	"vkperf/gpu/native"
	"vkperf/gpu/vulkan/vk"
)

// An image stays in the general layout, which serves copies and both ways of binding it.
type image struct {
	gpu.Image
	view vk.Handle
}

// described is nil for a VkBuffer.
func (b *buffer) described() *gpu.Image {
	if b.image == nil {
		return nil
	}
	return &b.image.Image
}

// shapes gives the types of the image and of its view, and the axis that counts layers, if any.
var shapes = map[abi.Shape]struct {
	imageType, viewType uint32
	layerAxis           int
}{
	abi.Image1D:      {vk.IMAGE_TYPE_1D, vk.IMAGE_VIEW_TYPE_1D, 0},
	abi.Image2D:      {vk.IMAGE_TYPE_2D, vk.IMAGE_VIEW_TYPE_2D, 0},
	abi.Image3D:      {vk.IMAGE_TYPE_3D, vk.IMAGE_VIEW_TYPE_3D, 0},
	abi.Image1DArray: {vk.IMAGE_TYPE_1D, vk.IMAGE_VIEW_TYPE_1D_ARRAY, 1},
	abi.Image2DArray: {vk.IMAGE_TYPE_2D, vk.IMAGE_VIEW_TYPE_2D_ARRAY, 2},
	abi.ImageCube:    {vk.IMAGE_TYPE_2D, vk.IMAGE_VIEW_TYPE_CUBE, 2},
}

// formatOf returns the VkFormat, or 0.
func formatOf(format gpu.Format) uint32 {
	texel := format.Texel()
	if texel.Packed {
		return vk.Formats[map[gpu.Encoding]string{
			gpu.Unorm: "A2B10G10R10_UNORM_PACK32", gpu.Uint: "A2B10G10R10_UINT_PACK32", gpu.Sfloat: "B10G11R11_UFLOAT_PACK32",
		}[texel.Encoding]]
	}
	var name string
	for _, channel := range strings.ToUpper(texel.Channels) {
		name += fmt.Sprintf("%c%d", channel, 8*texel.Bytes/len(texel.Channels))
	}
	return vk.Formats[name+[...]string{gpu.Unorm: "_UNORM", gpu.Snorm: "_SNORM", gpu.Uint: "_UINT", gpu.Sint: "_SINT", gpu.Sfloat: "_SFLOAT"}[texel.Encoding]]
}

// formatFeatures say what the device can do with a format, in images of both tilings and in texel buffers.
type formatFeatures struct{ optimal, linear, buffer uint64 }

func (d *device) formatFeatures(format gpu.Format) formatFeatures {
	all := vk.FormatProperties2{SType: vk.STRUCTURE_TYPE_FORMAT_PROPERTIES_2}
	var wide vk.FormatProperties3
	if d.features.has["VK_KHR_format_feature_flags2"] {
		link(&all.PNext, &wide, vk.STRUCTURE_TYPE_FORMAT_PROPERTIES_3)
	}
	d.instance.GetPhysicalDeviceFormatProperties2(d.physical.handle, formatOf(format), &all)
	return formatFeatures{
		optimal: uint64(all.FormatProperties.OptimalTilingFeatures) | wide.OptimalTilingFeatures,
		linear:  uint64(all.FormatProperties.LinearTilingFeatures) | wide.LinearTilingFeatures,
		buffer:  uint64(all.FormatProperties.BufferFeatures) | wide.BufferFeatures,
	}
}

// inLayers divides a box into what Vulkan counts in texels and what it counts in layers.
func inLayers(shape abi.Shape, box gpu.Box) (vk.Offset3D, vk.Extent3D, vk.ImageSubresourceLayers) {
	layers := vk.ImageSubresourceLayers{AspectMask: vk.IMAGE_ASPECT_COLOR_BIT, LayerCount: 1}
	if axis := shapes[shape].layerAxis; axis > 0 {
		layers.BaseArrayLayer, layers.LayerCount = box.Origin[axis], box.Size[axis]
		box.Origin[axis], box.Size[axis] = 0, 1
	}
	return vk.Offset3D{X: int32(box.Origin[0]), Y: int32(box.Origin[1]), Z: int32(box.Origin[2])},
		vk.Extent3D{Width: box.Size[0], Height: box.Size[1], Depth: box.Size[2]}, layers
}

// imageCopies describes a copy between a region of an image and packed texels at bufferOffset.
func imageCopies(part region, bufferOffset uint64) (copies []vk.BufferImageCopy) {
	image := part.buffer.image
	for _, box := range image.Boxes(part.offset, part.size) {
		c := vk.BufferImageCopy{BufferOffset: bufferOffset + box.Skip}
		c.ImageOffset, c.ImageExtent, c.ImageSubresource = inLayers(image.Shape, box)
		copies = append(copies, c)
	}
	return copies
}

// NewImage implements gpu.ImageDevice.
func (d *device) NewImage(described gpu.Image, memory gpu.Memory) (_ gpu.Buffer, err error) {
	info, err := d.imageInfo(described, memory)
	if err != nil {
		return nil, err
	}
	b := &buffer{device: d, image: &image{Image: described}, size: described.Bytes(), memory: memory}
	defer b.CloseIf(&err)
	b.handle, err = create(d, &b.Cleanup, d.vk.CreateImage, d.vk.DestroyImage, &info)
	if outOfMemory(err) {
		return nil, gpu.OutOfMemory(b.size)
	} else if err != nil {
		return nil, err
	}
	var needs vk.MemoryRequirements
	d.vk.GetImageMemoryRequirements(d.handle, b.handle, &needs)
	if memory == gpu.Mapped {
		if err := d.checkLinearMemory(needs.MemoryTypeBits); err != nil {
			return nil, err
		}
	}
	b.allocation, err = d.allocate(b, needs)
	if err != nil {
		return nil, err
	}
	if err := d.vk.BindImageMemory(d.handle, b.handle, b.allocation.handle, 0); err != nil {
		return nil, err
	}
	if memory == gpu.Mapped {
		d.findRows(b)
	}
	whole := vk.ImageSubresourceRange{AspectMask: vk.IMAGE_ASPECT_COLOR_BIT, LevelCount: 1, LayerCount: info.ArrayLayers}
	b.image.view, err = create(d, &b.Cleanup, d.vk.CreateImageView, d.vk.DestroyImageView, &vk.ImageViewCreateInfo{
		SType: vk.STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, Image: b.handle, ViewType: shapes[described.Shape].viewType, Format: info.Format, SubresourceRange: whole,
	})
	if err != nil {
		return nil, err
	}
	return b, d.runNow(func(r *recorder) {
		stages := native.Word(deviceScope.stages)
		r.emit(d.vk.CmdPipelineBarrier, stages, stages, word(0), word(0), word(0), word(0), word(0), word(1), native.Ptr(&vk.ImageMemoryBarrier{
			SType: vk.STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, DstAccessMask: deviceScope.reads | deviceScope.writes, NewLayout: vk.IMAGE_LAYOUT_GENERAL,
			SrcQueueFamilyIndex: vk.QUEUE_FAMILY_IGNORED, DstQueueFamilyIndex: vk.QUEUE_FAMILY_IGNORED, Image: b.handle, SubresourceRange: whole,
		}))
	})
}

// imageInfo returns an UnsupportedError for an image that the device cannot make.
func (d *device) imageInfo(described gpu.Image, memory gpu.Memory) (vk.ImageCreateInfo, error) {
	_, extent, layers := inLayers(described.Shape, gpu.Box{Size: described.Size})
	info := vk.ImageCreateInfo{
		SType: vk.STRUCTURE_TYPE_IMAGE_CREATE_INFO, ImageType: shapes[described.Shape].imageType, Format: formatOf(described.Format),
		Extent: extent, MipLevels: 1, ArrayLayers: layers.LayerCount, Samples: vk.SAMPLE_COUNT_1_BIT, Tiling: vk.IMAGE_TILING_OPTIMAL,
		Usage: vk.IMAGE_USAGE_TRANSFER_SRC_BIT | vk.IMAGE_USAGE_TRANSFER_DST_BIT,
	}
	var use string
	if described.Storage {
		info.Usage, use = info.Usage|vk.IMAGE_USAGE_STORAGE_BIT, "storage"
	}
	if described.Sampled || !described.Storage {
		info.Usage, use = info.Usage|vk.IMAGE_USAGE_SAMPLED_BIT, cmp.Or(use, "sampled")
	}
	if described.Shape == abi.ImageCube {
		info.Flags = vk.IMAGE_CREATE_CUBE_COMPATIBLE_BIT
		if extent.Width != extent.Height || layers.LayerCount != 6 {
			return info, fmt.Errorf("a %s: a cube has six square faces", described)
		}
	}
	if info.Format == 0 || described.Bytes() == 0 {
		return info, fmt.Errorf("there is no such thing as a %s", described)
	}
	if memory == gpu.Mapped {
		info.Tiling, use = vk.IMAGE_TILING_LINEAR, "linear "+use
		if err := d.checkLinear(described); err != nil {
			return info, err
		}
	}
	var most vk.ImageFormatProperties
	err := d.instance.GetPhysicalDeviceImageFormatProperties(d.physical.handle, info.Format, info.ImageType, info.Tiling, info.Usage, info.Flags, &most)
	switch limit := most.MaxExtent; {
	case native.StatusOf(err) == vk.ERROR_FORMAT_NOT_SUPPORTED:
		return info, gpu.Unsupported("the device has no %s %s images in the format %s", described.Shape, use, described.Format)
	case err == nil && (extent.Width > limit.Width || extent.Height > limit.Height || extent.Depth > limit.Depth || info.ArrayLayers > most.MaxArrayLayers):
		return info, gpu.Unsupported("a %s; the device's limit is %dx%dx%d, in %d layers", described, limit.Width, limit.Height, limit.Depth, most.MaxArrayLayers)
	}
	return info, err
}

// newSampler makes a sampler that lives as long as owner. Integer images need a border of their own type.
func (d *device) newSampler(owner *gpu.Cleanup, sampler gpu.Sampler, integers bool) (vk.Handle, error) {
	edge := [...]uint32{
		gpu.ClampToEdge: vk.SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, gpu.ClampToBorder: vk.SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
		gpu.Repeat: vk.SAMPLER_ADDRESS_MODE_REPEAT, gpu.MirroredRepeat: vk.SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
	}[sampler.Edge]
	info := vk.SamplerCreateInfo{SType: vk.STRUCTURE_TYPE_SAMPLER_CREATE_INFO, AddressModeU: edge, AddressModeV: edge, AddressModeW: edge}
	if sampler.Linear {
		info.MagFilter, info.MinFilter = vk.FILTER_LINEAR, vk.FILTER_LINEAR
	}
	if sampler.Unnormalized {
		info.UnnormalizedCoordinates = 1
	}
	if integers {
		info.BorderColor = vk.BORDER_COLOR_INT_TRANSPARENT_BLACK
	}
	return create(d, owner, d.vk.CreateSampler, d.vk.DestroySampler, &info)
}
