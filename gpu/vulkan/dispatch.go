package vulkan

import (
	"cmp"
	"fmt"
	"slices"

	"vkperf/gpu"
	"vkperf/gpu/abi"
	"vkperf/gpu/native"
	"vkperf/gpu/spirv"
	"vkperf/gpu/vulkan/vk"
)

// boundState is what the last dispatch left bound in the open command buffer.
type boundState struct {
	gpu.Dispatch
	pipeline vk.Handle
}

func (r *recorder) dispatch(s gpu.Dispatch) {
	calls, k := r.device.vk, s.Kernel.(*kernel)
	r.ensureBatch()
	r.fail(r.device.holdShared(&r.Cleanup, k, s.Groups))
	fresh := s.Kernel != r.bound.Kernel
	if fresh || !slices.Equal(s.Buffers, r.bound.Buffers) {
		if err := r.bind(k, s.Bindings(k.slots)); err != nil {
			r.fail(fmt.Errorf("%s: %w", k.source.Name, err))
		}
	}
	if len(s.Push) > 0 && (fresh || !slices.Equal(s.Push, r.bound.Push)) {
		r.emit(calls.CmdPushConstants, handle(k.layout), word(vk.SHADER_STAGE_COMPUTE_BIT), word(0), native.Word(4*len(s.Push)), native.Ptr(&s.Push[0]))
	}
	if slices.Contains(k.shader.Capabilities, capabilityBufferAddresses) {
		for _, b := range r.device.addressed {
			r.touch(region{b, 0, b.size}, true)
		}
	}
	r.bound.Dispatch = s
	r.submission().computes = true
	r.emit(calls.CmdDispatch, native.Word(s.Groups[0]), native.Word(s.Groups[1]), native.Word(s.Groups[2]))
}

// bind records the binding of a kernel's pipeline and descriptor sets.
func (r *recorder) bind(k *kernel, bindings []gpu.Binding) (err error) {
	d, compute := r.device, word(vk.PIPELINE_BIND_POINT_COMPUTE)
	unclipped := vk.Null
	if r.unclipped {
		unclipped, err = d.unclippedPipeline(k, bindings, r.clamped, r.guardsTexels && k.shader.ReadsTexels())
		if err != nil {
			return err
		}
	}
	if pipeline := cmp.Or(unclipped, k.pipeline); pipeline != r.bound.pipeline {
		r.emit(d.vk.CmdBindPipeline, compute, handle(pipeline))
		r.bound.pipeline = pipeline
	}
	if len(bindings) == 0 {
		return nil
	}
	sets, err := d.allocateSets(&r.Cleanup, k)
	if err != nil {
		return err
	}
	for _, b := range bindings {
		for element := range b.Count {
			write, err := r.describe(k, b, element, unclipped != vk.Null)
			if err != nil {
				return fmt.Errorf("%s: %w", cmp.Or(b.Name, fmt.Sprint("binding ", b.Binding)), err)
			}
			write.SType, write.DescriptorType, write.DescriptorCount = vk.STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, descriptorTypes[b.Kind], 1
			write.DstSet, write.DstBinding, write.DstArrayElement = sets[b.Set], b.Binding, uint32(element)
			d.vk.UpdateDescriptorSets(d.handle, 1, &write, 0, nil)
		}
	}
	r.emit(d.vk.CmdBindDescriptorSets, compute, handle(k.layout), word(0), native.Word(len(sets)), native.Ptr(&sets[0]), word(0), word(0))
	return nil
}

// allocateSets makes a kernel's descriptor sets, which live as long as owner.
func (d *device) allocateSets(owner *gpu.Cleanup, k *kernel) ([]vk.Handle, error) {
	var sizes []vk.DescriptorPoolSize
	for _, slot := range k.slots {
		sizes = append(sizes, vk.DescriptorPoolSize{Type: descriptorTypes[slot.Kind], DescriptorCount: uint32(slot.Count)})
	}
	sets := make([]vk.Handle, len(k.setLayouts))
	pool, err := create(d, owner, d.vk.CreateDescriptorPool, d.vk.DestroyDescriptorPool, &vk.DescriptorPoolCreateInfo{
		SType: vk.STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, MaxSets: uint32(len(sets)), PoolSizeCount: uint32(len(sizes)), PPoolSizes: &sizes[0],
	})
	if err != nil {
		return nil, err
	}
	return sets, d.vk.AllocateDescriptorSets(d.handle, &vk.DescriptorSetAllocateInfo{
		SType: vk.STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, DescriptorPool: pool, DescriptorSetCount: uint32(len(sets)), PSetLayouts: &k.setLayouts[0],
	}, &sets[0])
}

// describe gives the contents of one descriptor, having checked what a driver would get wrong in silence.
func (r *recorder) describe(k *kernel, b gpu.Binding, element int, unclipped bool) (write vk.WriteDescriptorSet, err error) {
	d := r.device
	if b.Kind == abi.Sampler {
		sampler, err := d.newSampler(&r.Cleanup, b.Samplers[element], false)
		return vk.WriteDescriptorSet{PImageInfo: &vk.DescriptorImageInfo{Sampler: sampler}}, err
	}
	part := regionOf(b.Buffers[element])
	if err := b.Takes(part.buffer.described()); err != nil {
		return write, err
	}
	switch {
	case b.Kind.IsImage():
		write.PImageInfo, err = d.describeImage(&r.Cleanup, k, part.buffer.image, b, element)
	case b.Kind.IsTexels():
		write.PTexelBufferView = new(vk.Handle)
		*write.PTexelBufferView, err = d.newTexelView(&r.Cleanup, k, part, b.Slot)
	case b.Kind == abi.Uniform && part.size > uint64(d.limits.MaxUniformBufferRange):
		return write, gpu.Unsupported("a uniform buffer of %d bytes; the device's limit is %d", part.size, d.limits.MaxUniformBufferRange)
	default:
		if unclipped && b.Kind == abi.Storage {
			part.size = min(part.buffer.size-part.offset, uint64(d.limits.MaxStorageBufferRange))
		}
		write.PBufferInfo = &vk.DescriptorBufferInfo{Buffer: part.buffer.handle, Offset: part.offset, Range: part.size}
	}
	r.touch(part, b.Kind == abi.Storage || b.Kind == abi.StorageTexels || b.Kind == abi.StorageImage)
	return write, err
}

// declaration returns what the shader says of a slot, which is nothing where it does not use it.
func (k *kernel) declaration(slot gpu.Slot) abi.Argument {
	for _, a := range k.shader.Arguments {
		if a.Kind == slot.Kind && a.Set == slot.Set && a.Binding == slot.Binding {
			return a
		}
	}
	return abi.Argument{}
}

func (d *device) describeImage(owner *gpu.Cleanup, k *kernel, image *image, b gpu.Binding, element int) (_ *vk.DescriptorImageInfo, err error) {
	if declared := k.declaration(b.Slot); declared.Shape != "" && declared.Shape != image.Shape {
		return nil, fmt.Errorf("the shader declares a %s, and a %s is bound", declared.Declared, image)
	}
	abilities := d.formatFeatures(image.Format).optimal // a linear image has all that count here
	if err := d.checkFormat(k, b.Slot, image.Format, abilities); err != nil {
		return nil, err
	}
	info := &vk.DescriptorImageInfo{ImageView: image.view, ImageLayout: vk.IMAGE_LAYOUT_GENERAL}
	if b.Kind != abi.CombinedImage {
		return info, nil
	}
	sampler := b.Samplers[element]
	if sampler.Linear && abilities&vk.FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT == 0 {
		return nil, gpu.Unsupported("the device cannot filter images in the format %s", image.Format)
	}
	info.Sampler, err = d.newSampler(owner, sampler, image.Format.Texel().Integers())
	return info, err
}

func (d *device) newTexelView(owner *gpu.Cleanup, k *kernel, part region, slot gpu.Slot) (vk.Handle, error) {
	abilities := d.formatFeatures(slot.Format).buffer
	needed := uint64(vk.FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT)
	if slot.Kind == abi.StorageTexels {
		needed = vk.FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT
	}
	if abilities&needed == 0 {
		return vk.Null, gpu.Unsupported("the device has no %s in the format %s", slot.Kind, slot.Format)
	}
	if err := d.checkFormat(k, slot, slot.Format, abilities); err != nil {
		return vk.Null, err
	}
	texel := uint64(slot.Format.Texel().Bytes)
	if part.size/texel > uint64(d.limits.MaxTexelBufferElements) {
		return vk.Null, gpu.Unsupported("a texel buffer of %d texels; the device's limit is %d", part.size/texel, d.limits.MaxTexelBufferElements)
	}
	return create(d, owner, d.vk.CreateBufferView, d.vk.DestroyBufferView, &vk.BufferViewCreateInfo{
		SType: vk.STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO, Buffer: part.buffer.handle, Format: formatOf(slot.Format), Offset: part.offset, Range: part.size / texel * texel,
	})
}

// checkFormat holds the format of an image or a texel buffer against the shader's declaration of it.
func (d *device) checkFormat(k *kernel, slot gpu.Slot, format gpu.Format, abilities uint64) error {
	declared := k.declaration(slot)
	unformatted := declared.Format == "" && (declared.Kind == abi.StorageImage || declared.Kind == abi.StorageTexels)
	lacks := func(capability uint32, feature string, ability uint64) bool {
		return slices.Contains(k.shader.Capabilities, capability) && !d.features.has[feature] && abilities&ability == 0
	}
	switch {
	case declared.Format != "" && declared.Format != string(format):
		return fmt.Errorf("the shader declares the format %s, and %s is bound", declared.Format, format)
	case declared.Type != nil && (declared.Type.Class == abi.Float) == format.Texel().Integers():
		return fmt.Errorf("the shader takes its texels as %s, which the format %s does not give", declared.Type, format)
	case unformatted && declared.Reads && lacks(spirv.CapabilityReadWithoutFormat, "shaderStorageImageReadWithoutFormat", vk.FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT):
		return gpu.Unsupported("the device reads %s only where the shader declares the format", format)
	case unformatted && declared.Writes && lacks(spirv.CapabilityWriteWithoutFormat, "shaderStorageImageWriteWithoutFormat", vk.FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT):
		return gpu.Unsupported("the device writes %s only where the shader declares the format", format)
	}
	return nil
}
