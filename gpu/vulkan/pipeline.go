package vulkan

import (
	"fmt"
	"slices"
	"unsafe"

	"vkperf/gpu"
	"vkperf/gpu/abi"
	"vkperf/gpu/native"
	"vkperf/gpu/spirv"
	"vkperf/gpu/vulkan/vk"
)

type kernel struct {
	gpu.Cleanup
	source           gpu.Source
	shader           gpu.Shader
	slots            []gpu.Slot
	setLayouts       []vk.Handle
	layout, pipeline vk.Handle
	unclipped        map[string]vk.Handle // pipelines, by the lengths that are fixed in them
}

func (d *device) NewKernel(source gpu.Source) (_ gpu.Kernel, err error) {
	shader, err := source.SPIRV()
	if err != nil {
		return nil, err
	}
	k := &kernel{source: source, shader: shader, slots: source.Layout(gpu.Vulkan), unclipped: map[string]vk.Handle{}}
	defer k.CloseIf(&err)
	for _, step := range []func(*kernel) error{d.checkLimits, d.checkDescriptorLimits, d.layOut} {
		if err := step(k); err != nil {
			return nil, err
		}
	}
	k.pipeline, err = d.newPipeline(k, shader.Words)
	return k, err
}

func (d *device) checkLimits(k *kernel) error {
	source := k.source
	if err := source.Fits(d.info.Limits); err != nil {
		return err
	}
	for axis, size := range source.Group {
		if limit := d.limits.MaxComputeWorkGroupSize[axis]; size > limit {
			return gpu.Unsupported("%s has workgroups of %d along axis %d; the device's limit is %d", source.Name, size, axis, limit)
		}
	}
	if bytes := 4 * source.PushWords; bytes > int(d.limits.MaxPushConstantsSize) {
		return gpu.Unsupported("%s has %d bytes of push constants; the device's limit is %d", source.Name, bytes, d.limits.MaxPushConstantsSize)
	}
	if err := source.FitsShared(k.shader.SharedBytes, d.info.Limits); err != nil {
		return err
	}
	return d.canRun(k.shader.Module)
}

func (d *device) checkDescriptorLimits(k *kernel) error {
	for _, limit := range []struct {
		what  string
		most  uint32
		kinds []abi.Kind
	}{
		{"uniform buffers", d.limits.MaxPerStageDescriptorUniformBuffers, []abi.Kind{abi.Uniform}},
		{"samplers", d.limits.MaxPerStageDescriptorSamplers, []abi.Kind{abi.Sampler, abi.CombinedImage}},
		{"sampled images", d.limits.MaxPerStageDescriptorSampledImages, []abi.Kind{abi.SampledImage, abi.CombinedImage, abi.UniformTexels}},
		{"storage images", d.limits.MaxPerStageDescriptorStorageImages, []abi.Kind{abi.StorageImage, abi.StorageTexels}},
	} {
		count := 0
		for _, slot := range k.slots {
			if slices.Contains(limit.kinds, slot.Kind) {
				count += slot.Count
			}
		}
		if count > int(limit.most) {
			return gpu.Unsupported("%s binds %d %s; the device's limit is %d", k.source.Name, count, limit.what, limit.most)
		}
	}
	for _, slot := range k.slots {
		if slot.Set >= d.limits.MaxBoundDescriptorSets {
			return gpu.Unsupported("%s uses descriptor set %d; the device has %d", k.source.Name, slot.Set, d.limits.MaxBoundDescriptorSets)
		}
	}
	return nil
}

var descriptorTypes = map[abi.Kind]uint32{
	abi.Storage: vk.DESCRIPTOR_TYPE_STORAGE_BUFFER, abi.Uniform: vk.DESCRIPTOR_TYPE_UNIFORM_BUFFER,
	abi.StorageImage: vk.DESCRIPTOR_TYPE_STORAGE_IMAGE, abi.SampledImage: vk.DESCRIPTOR_TYPE_SAMPLED_IMAGE,
	abi.CombinedImage: vk.DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, abi.Sampler: vk.DESCRIPTOR_TYPE_SAMPLER,
	abi.UniformTexels: vk.DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, abi.StorageTexels: vk.DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
}

// layOut makes a layout for every descriptor set up to the highest in use.
func (d *device) layOut(k *kernel) (err error) {
	var sets [][]vk.DescriptorSetLayoutBinding
	for _, slot := range k.slots {
		descriptorType, ok := descriptorTypes[slot.Kind]
		if !ok {
			return fmt.Errorf("%s: %s is a %s, which Vulkan cannot bind", k.source.Name, slot.Name, slot.Kind)
		}
		for len(sets) <= int(slot.Set) {
			sets = append(sets, nil)
		}
		sets[slot.Set] = append(sets[slot.Set], vk.DescriptorSetLayoutBinding{
			Binding: slot.Binding, DescriptorType: descriptorType, DescriptorCount: uint32(slot.Count), StageFlags: vk.SHADER_STAGE_COMPUTE_BIT,
		})
	}
	for _, bindings := range sets {
		layout, err := create(d, &k.Cleanup, d.vk.CreateDescriptorSetLayout, d.vk.DestroyDescriptorSetLayout, &vk.DescriptorSetLayoutCreateInfo{
			SType: vk.STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, BindingCount: uint32(len(bindings)), PBindings: unsafe.SliceData(bindings),
		})
		if err != nil {
			return err
		}
		k.setLayouts = append(k.setLayouts, layout)
	}
	k.layout, err = create(d, &k.Cleanup, d.vk.CreatePipelineLayout, d.vk.DestroyPipelineLayout, &vk.PipelineLayoutCreateInfo{
		SType: vk.STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, SetLayoutCount: uint32(len(sets)), PSetLayouts: unsafe.SliceData(k.setLayouts),
		PushConstantRangeCount: uint32(min(k.source.PushWords, 1)),
		PPushConstantRanges:    &vk.PushConstantRange{StageFlags: vk.SHADER_STAGE_COMPUTE_BIT, Size: 4 * uint32(k.source.PushWords)},
	})
	return err
}

// newPipeline compiles code, which is the kernel's own or has the same interface.
func (d *device) newPipeline(k *kernel, code []uint32) (pipeline vk.Handle, err error) {
	if d.driverID == vk.DRIVER_ID_MOLTENVK { // before 1.4, it cannot size an array by a specialisation constant
		code = k.shader.FixArraySizes(code, k.source.ConstantsByID())
	}
	module, err := create(d, &k.Cleanup, d.vk.CreateShaderModule, d.vk.DestroyShaderModule, &vk.ShaderModuleCreateInfo{
		SType: vk.STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, CodeSize: 4 * uintptr(len(code)), PCode: &code[0],
	})
	if err != nil {
		return vk.Null, err
	}
	stage := vk.PipelineShaderStageCreateInfo{
		SType: vk.STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, Stage: vk.SHADER_STAGE_COMPUTE_BIT,
		Module: module, PName: native.CString(k.source.Entry), PSpecializationInfo: k.specialisation(),
	}
	if k.source.Ballots {
		stage.Flags = vk.PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT
		if d.sizeControl.MinSubgroupSize != d.sizeControl.MaxSubgroupSize {
			link(&stage.PNext, &vk.PipelineShaderStageRequiredSubgroupSizeCreateInfo{RequiredSubgroupSize: d.info.BallotWidth},
				vk.STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO)
		}
	}
	if err := d.vk.CreateComputePipelines(d.handle, vk.Null, 1, &vk.ComputePipelineCreateInfo{
		SType: vk.STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, Stage: stage, Layout: k.layout,
	}, vk.Null, &pipeline); err != nil {
		return vk.Null, fmt.Errorf("%s: %w", k.source.Name, err)
	}
	k.AddFunc(func() { d.vk.DestroyPipeline(d.handle, pipeline, vk.Null) })
	return pipeline, takeFindings()
}

// specialisation sets the constants that the shader has, each with as many of its low bytes as the shader declares.
func (k *kernel) specialisation() *vk.SpecializationInfo {
	var entries []vk.SpecializationMapEntry
	var values []uint64
	for _, c := range k.source.Constants {
		index := slices.IndexFunc(k.shader.Arguments, func(a abi.Argument) bool { return a.Kind == abi.Constant && a.Binding == c.ID })
		if index >= 0 {
			entries = append(entries, vk.SpecializationMapEntry{ConstantID: c.ID, Offset: 8 * uint32(len(values)), Size: uintptr(k.shader.Arguments[index].Type.Bytes)})
			values = append(values, c.Value)
		}
	}
	if len(entries) == 0 {
		return nil
	}
	return &vk.SpecializationInfo{
		MapEntryCount: uint32(len(entries)), PMapEntries: &entries[0], DataSize: 8 * uintptr(len(values)), PData: unsafe.Pointer(&values[0]),
	}
}

// unclippedPipeline returns a pipeline that sees the true lengths of storage buffers
// that are bound past their ends. It is null where the shader does not allow that.
func (d *device) unclippedPipeline(k *kernel, bindings []gpu.Binding, clamped, guardsTexels bool) (vk.Handle, error) {
	sizes := map[spirv.Place]uint64{}
	for _, b := range bindings {
		differs := func(other gpu.Buffer) bool { return other.Size() != b.Buffers[0].Size() }
		if b.Kind == abi.Storage && !slices.ContainsFunc(b.Buffers, differs) {
			sizes[spirv.Place{Set: b.Set, Binding: b.Binding}] = b.Buffers[0].Size()
		}
	}
	code, ok := k.shader.FixLengths(sizes)
	switch {
	case !ok:
		return vk.Null, nil
	case code == nil && !clamped && !guardsTexels:
		return k.pipeline, nil
	case code == nil:
		code, sizes = k.shader.Words, nil // one pipeline serves every size
	}
	key := fmt.Sprint(sizes, clamped, guardsTexels)
	if pipeline, ok := k.unclipped[key]; ok {
		return pipeline, nil
	}
	if clamped {
		code = spirv.ClampIndexes(code)
	}
	if guardsTexels {
		code = spirv.GuardTexels(code)
	}
	pipeline, err := d.newPipeline(k, code)
	if err == nil {
		k.unclipped[key] = pipeline
	}
	return pipeline, err
}
