package vulkan

import (
	"unsafe"

	"vkperf/gpu"
	"vkperf/gpu/spirv"
	"vkperf/gpu/vulkan/vk"
)

// features are the compute features that a device has. All are enabled when it
// is opened, since any shader may come. Robust buffer access is not: it costs time.
type features struct {
	all        vk.PhysicalDeviceFeatures2 // the head of the chain
	extensions []string

	storage16     vk.PhysicalDevice16BitStorageFeatures
	storage8      vk.PhysicalDevice8BitStorageFeatures
	pointers      vk.PhysicalDeviceVariablePointersFeatures
	float16Int8   vk.PhysicalDeviceShaderFloat16Int8Features
	atomic64      vk.PhysicalDeviceShaderAtomicInt64Features
	atomicFloat   vk.PhysicalDeviceShaderAtomicFloatFeaturesEXT
	scalarLayout  vk.PhysicalDeviceScalarBlockLayoutFeatures
	hostReset     vk.PhysicalDeviceHostQueryResetFeatures
	subgroupTypes vk.PhysicalDeviceShaderSubgroupExtendedTypesFeatures
	memoryModel   vk.PhysicalDeviceVulkanMemoryModelFeatures
	sizeControl   vk.PhysicalDeviceSubgroupSizeControlFeatures
	dotProduct    vk.PhysicalDeviceShaderIntegerDotProductFeatures
	maintenance4  vk.PhysicalDeviceMaintenance4Features
}

func (in *instance) queryFeatures(p *physical) *features {
	f := &features{all: vk.PhysicalDeviceFeatures2{SType: vk.STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2}}
	for _, feature := range []struct {
		extension string
		core      uint32 // the version that took it in
		structure unsafe.Pointer
		sType     uint32
	}{
		{"", vk.API_VERSION_1_1, unsafe.Pointer(&f.storage16), vk.STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES},
		{"", vk.API_VERSION_1_1, unsafe.Pointer(&f.pointers), vk.STRUCTURE_TYPE_PHYSICAL_DEVICE_VARIABLE_POINTERS_FEATURES},
		{"VK_KHR_8bit_storage", vk.API_VERSION_1_2, unsafe.Pointer(&f.storage8), vk.STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES},
		{"VK_KHR_shader_float16_int8", vk.API_VERSION_1_2, unsafe.Pointer(&f.float16Int8), vk.STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES},
		{"VK_KHR_shader_atomic_int64", vk.API_VERSION_1_2, unsafe.Pointer(&f.atomic64), vk.STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES},
		{"VK_EXT_scalar_block_layout", vk.API_VERSION_1_2, unsafe.Pointer(&f.scalarLayout), vk.STRUCTURE_TYPE_PHYSICAL_DEVICE_SCALAR_BLOCK_LAYOUT_FEATURES},
		{"VK_EXT_host_query_reset", vk.API_VERSION_1_2, unsafe.Pointer(&f.hostReset), vk.STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_QUERY_RESET_FEATURES},
		{"VK_KHR_shader_subgroup_extended_types", vk.API_VERSION_1_2, unsafe.Pointer(&f.subgroupTypes), vk.STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES},
		{"VK_KHR_vulkan_memory_model", vk.API_VERSION_1_2, unsafe.Pointer(&f.memoryModel), vk.STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES},
		{"VK_EXT_subgroup_size_control", vk.API_VERSION_1_3, unsafe.Pointer(&f.sizeControl), vk.STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES},
		{"VK_KHR_shader_integer_dot_product", vk.API_VERSION_1_3, unsafe.Pointer(&f.dotProduct), vk.STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_FEATURES},
		{"VK_KHR_maintenance4", vk.API_VERSION_1_3, unsafe.Pointer(&f.maintenance4), vk.STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_FEATURES},
		{"VK_EXT_shader_atomic_float", 0, unsafe.Pointer(&f.atomicFloat), vk.STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT},
		{extension: "VK_KHR_shader_float_controls", core: vk.API_VERSION_1_2},
		{extension: "VK_KHR_shader_non_semantic_info", core: vk.API_VERSION_1_3},
		{extension: "VK_KHR_portability_subset"}, // must be enabled where it exists
	} {
		if !p.has(feature.extension, feature.core) {
			continue
		}
		if !p.has("", feature.core) {
			f.extensions = append(f.extensions, feature.extension)
		}
		if feature.structure != nil {
			link(&f.all.PNext, (*vk.BaseOutStructure)(feature.structure), feature.sType)
		}
	}
	in.GetPhysicalDeviceFeatures2(p.handle, &f.all)
	has := f.all.Features
	f.all.Features = vk.PhysicalDeviceFeatures{ShaderFloat64: has.ShaderFloat64, ShaderInt64: has.ShaderInt64, ShaderInt16: has.ShaderInt16}
	return f
}

// A need is the feature behind a SPIR-V capability.
type need struct {
	feature string
	met     bool
}

// needs is keyed by the capabilities' numbers in the SPIR-V specification.
func (p *physical) needs() map[uint32]need {
	f := p.features
	flag := func(name string, value vk.Bool32) need { return need{name, value != 0} }
	subgroup := func(name string, bit uint32) need {
		return need{"subgroup " + name + " operations", p.subgroup.SupportedOperations&bit != 0}
	}
	dot := flag("shaderIntegerDotProduct", f.dotProduct.ShaderIntegerDotProduct)
	return map[uint32]need{
		0: {"Matrix", true}, 1: {"Shader", true},
		9:    flag("shaderFloat16", f.float16Int8.ShaderFloat16),
		10:   flag("shaderFloat64", f.all.Features.ShaderFloat64),
		11:   flag("shaderInt64", f.all.Features.ShaderInt64),
		12:   flag("shaderBufferInt64Atomics", f.atomic64.ShaderBufferInt64Atomics),
		22:   flag("shaderInt16", f.all.Features.ShaderInt16),
		39:   flag("shaderInt8", f.float16Int8.ShaderInt8),
		61:   subgroup("basic", vk.SUBGROUP_FEATURE_BASIC_BIT),
		62:   subgroup("vote", vk.SUBGROUP_FEATURE_VOTE_BIT),
		63:   subgroup("arithmetic", vk.SUBGROUP_FEATURE_ARITHMETIC_BIT),
		64:   subgroup("ballot", vk.SUBGROUP_FEATURE_BALLOT_BIT),
		65:   subgroup("shuffle", vk.SUBGROUP_FEATURE_SHUFFLE_BIT),
		66:   subgroup("relative shuffle", vk.SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT),
		67:   subgroup("clustered", vk.SUBGROUP_FEATURE_CLUSTERED_BIT),
		68:   subgroup("quad", vk.SUBGROUP_FEATURE_QUAD_BIT),
		4433: flag("storageBuffer16BitAccess", f.storage16.StorageBuffer16BitAccess),
		4434: flag("uniformAndStorageBuffer16BitAccess", f.storage16.UniformAndStorageBuffer16BitAccess),
		4435: flag("storagePushConstant16", f.storage16.StoragePushConstant16),
		4441: flag("variablePointersStorageBuffer", f.pointers.VariablePointersStorageBuffer),
		4442: flag("variablePointers", f.pointers.VariablePointers),
		4448: flag("storageBuffer8BitAccess", f.storage8.StorageBuffer8BitAccess),
		4449: flag("uniformAndStorageBuffer8BitAccess", f.storage8.UniformAndStorageBuffer8BitAccess),
		4450: flag("storagePushConstant8", f.storage8.StoragePushConstant8),
		5345: flag("vulkanMemoryModel", f.memoryModel.VulkanMemoryModel),
		5346: flag("vulkanMemoryModelDeviceScope", f.memoryModel.VulkanMemoryModelDeviceScope),
		6016: dot, 6017: dot, 6018: dot, 6019: dot,
		6033: flag("shaderBufferFloat32AtomicAdd", f.atomicFloat.ShaderBufferFloat32AtomicAdd),
		6034: flag("shaderBufferFloat64AtomicAdd", f.atomicFloat.ShaderBufferFloat64AtomicAdd),
	}
}

// canRun names what a module needs and the device lacks.
func (p *physical) canRun(module *spirv.Module) error {
	newest := uint32(0x10300)
	switch {
	case p.version >= vk.API_VERSION_1_3:
		newest = 0x10600
	case p.version >= vk.API_VERSION_1_2:
		newest = 0x10500
	}
	if module.Version > newest {
		return gpu.Unsupported("the shader is SPIR-V 1.%d, and the device takes up to 1.%d: compile it with --target-env vulkan1.1",
			module.Version>>8&0xff, newest>>8&0xff)
	}
	needs := p.needs()
	for _, capability := range module.Capabilities {
		switch n, known := needs[capability]; {
		case !known:
			return gpu.Unsupported("the shader needs SPIR-V capability %d, which vkperf does not enable", capability)
		case !n.met:
			return gpu.Unsupported("the shader needs %s, which the device lacks", n.feature)
		}
	}
	return nil
}
