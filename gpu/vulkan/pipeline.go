package vulkan

import (
	"fmt"
	"unsafe"

	"vkperf/gpu"
	"vkperf/gpu/native"
	"vkperf/gpu/spirv"
	"vkperf/gpu/vulkan/vk"
)

type kernel struct {
	gpu.Cleanup
	setLayout, layout, pipeline vk.Handle
}

func (d *device) NewKernel(source gpu.Source) (_ gpu.Kernel, err error) {
	module, err := d.checked(source)
	if err != nil {
		return nil, err
	}
	k := &kernel{}
	defer k.CloseIf(&err)
	if err := d.layOut(k, source); err != nil {
		return nil, err
	}
	stage := vk.PipelineShaderStageCreateInfo{
		SType: vk.STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, Stage: vk.SHADER_STAGE_COMPUTE_BIT,
		PName: native.CString(source.Entry), PSpecializationInfo: specialisation(source.Constants),
	}
	if stage.Module, err = create(d, &k.Cleanup, d.vk.CreateShaderModule, d.vk.DestroyShaderModule, &vk.ShaderModuleCreateInfo{
		SType: vk.STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, CodeSize: uintptr(len(source.Code)), PCode: &module.Words[0],
	}); err != nil {
		return nil, err
	}
	if source.Ballots {
		stage.Flags = vk.PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT
		if d.sizeControl.MinSubgroupSize != d.sizeControl.MaxSubgroupSize {
			link(&stage.PNext, &vk.PipelineShaderStageRequiredSubgroupSizeCreateInfo{RequiredSubgroupSize: d.info.BallotWidth},
				vk.STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO)
		}
	}
	if err := d.vk.CreateComputePipelines(d.handle, vk.Null, 1, &vk.ComputePipelineCreateInfo{
		SType: vk.STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, Stage: stage, Layout: k.layout,
	}, vk.Null, &k.pipeline); err != nil {
		return nil, fmt.Errorf("%s: %w", source.Name, err)
	}
	k.AddFunc(func() { d.vk.DestroyPipeline(d.handle, k.pipeline, vk.Null) })
	return k, takeFindings()
}

// checked parses a source's SPIR-V, and holds it against the source and the device.
func (d *device) checked(source gpu.Source) (*spirv.Module, error) {
	module, err := source.SPIRV()
	if err != nil {
		return nil, err
	}
	if err := source.Fits(d.info.Limits); err != nil {
		return nil, err
	}
	for axis, size := range source.Group {
		if limit := d.limits.MaxComputeWorkGroupSize[axis]; size > limit {
			return nil, gpu.Unsupported("%s has workgroups of %d along axis %d; the device's limit is %d", source.Name, size, axis, limit)
		}
	}
	return module.Module, d.canRun(module.Module)
}

func (d *device) layOut(k *kernel, source gpu.Source) (err error) {
	bindings := make([]vk.DescriptorSetLayoutBinding, source.Buffers)
	for i := range bindings {
		bindings[i] = vk.DescriptorSetLayoutBinding{
			Binding: uint32(i), DescriptorType: vk.DESCRIPTOR_TYPE_STORAGE_BUFFER, DescriptorCount: 1, StageFlags: vk.SHADER_STAGE_COMPUTE_BIT,
		}
	}
	if k.setLayout, err = create(d, &k.Cleanup, d.vk.CreateDescriptorSetLayout, d.vk.DestroyDescriptorSetLayout, &vk.DescriptorSetLayoutCreateInfo{
		SType: vk.STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, BindingCount: uint32(len(bindings)), PBindings: unsafe.SliceData(bindings),
	}); err != nil {
		return err
	}
	k.layout, err = create(d, &k.Cleanup, d.vk.CreatePipelineLayout, d.vk.DestroyPipelineLayout, &vk.PipelineLayoutCreateInfo{
		SType: vk.STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, SetLayoutCount: 1, PSetLayouts: &k.setLayout,
		PushConstantRangeCount: uint32(min(source.PushWords, 1)),
		PPushConstantRanges:    &vk.PushConstantRange{StageFlags: vk.SHADER_STAGE_COMPUTE_BIT, Size: 4 * uint32(source.PushWords)},
	})
	return err
}

func specialisation(constants []gpu.Constant) *vk.SpecializationInfo {
	if len(constants) == 0 {
		return nil
	}
	entries, values := make([]vk.SpecializationMapEntry, len(constants)), make([]uint32, len(constants))
	for i, c := range constants {
		entries[i], values[i] = vk.SpecializationMapEntry{ConstantID: c.ID, Offset: 4 * uint32(i), Size: 4}, uint32(c.Value)
	}
	return &vk.SpecializationInfo{
		MapEntryCount: uint32(len(entries)), PMapEntries: &entries[0], DataSize: 4 * uintptr(len(values)), PData: unsafe.Pointer(&values[0]),
	}
}

// bind makes a descriptor set of buffers, which lives as long as owner.
func (d *device) bind(owner *gpu.Cleanup, k *kernel, buffers []gpu.Buffer) (set vk.Handle, err error) {
	pool, err := create(d, owner, d.vk.CreateDescriptorPool, d.vk.DestroyDescriptorPool, &vk.DescriptorPoolCreateInfo{
		SType: vk.STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, MaxSets: 1, PoolSizeCount: 1,
		PPoolSizes: &vk.DescriptorPoolSize{Type: vk.DESCRIPTOR_TYPE_STORAGE_BUFFER, DescriptorCount: uint32(len(buffers))},
	})
	if err != nil {
		return vk.Null, err
	}
	if err := d.vk.AllocateDescriptorSets(d.handle, &vk.DescriptorSetAllocateInfo{
		SType: vk.STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, DescriptorPool: pool, DescriptorSetCount: 1, PSetLayouts: &k.setLayout,
	}, &set); err != nil {
		return vk.Null, err
	}
	writes := make([]vk.WriteDescriptorSet, len(buffers))
	for i, b := range buffers {
		writes[i] = vk.WriteDescriptorSet{
			SType: vk.STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, DstSet: set, DstBinding: uint32(i), DescriptorCount: 1,
			DescriptorType: vk.DESCRIPTOR_TYPE_STORAGE_BUFFER,
			PBufferInfo:    &vk.DescriptorBufferInfo{Buffer: b.(*buffer).handle, Range: vk.WHOLE_SIZE},
		}
	}
	d.vk.UpdateDescriptorSets(d.handle, uint32(len(writes)), &writes[0], 0, nil)
	return set, nil
}
