package vk

import "unsafe"

type BaseOutStructure struct {
	SType uint32
	PNext *BaseOutStructure
}

// Features has room for VkPhysicalDeviceFeatures2 and for any structure that
// extends it: after the header they hold nothing but booleans.
type Features struct {
	SType uint32
	PNext unsafe.Pointer
	Flags [55]Bool32
}

// A FeatureStructure says what the flags of one such structure mean.
type FeatureStructure struct {
	Name      string // after VkPhysicalDevice
	SType     uint32
	Extension string         // that brought it
	Core      uint32         // the version that took it in, or 0
	Members   map[int]string // by place; those that are left out are never enabled
}

// FeatureStructures has all that a compute shader may need. It leaves out robust
// access, which costs time, and what serves only graphics or debugging.
var FeatureStructures = []FeatureStructure{
	{"Features2", 1000059000, "", API_VERSION_1_1, map[int]string{
		28: "shaderImageGatherExtended", 29: "shaderStorageImageExtendedFormats", 31: "shaderStorageImageReadWithoutFormat",
		32: "shaderStorageImageWriteWithoutFormat", 33: "shaderUniformBufferArrayDynamicIndexing",
		34: "shaderSampledImageArrayDynamicIndexing", 35: "shaderStorageBufferArrayDynamicIndexing",
		36: "shaderStorageImageArrayDynamicIndexing", 39: "shaderFloat64", 40: "shaderInt64", 41: "shaderInt16", 43: "shaderResourceMinLod",
	}},
	{"16BitStorageFeatures", 1000083000, "", API_VERSION_1_1, map[int]string{
		0: "storageBuffer16BitAccess", 1: "uniformAndStorageBuffer16BitAccess", 2: "storagePushConstant16",
	}},
	{"VariablePointersFeatures", 1000120000, "", API_VERSION_1_1, map[int]string{
		0: "variablePointersStorageBuffer", 1: "variablePointers",
	}},
	{"8BitStorageFeatures", 1000177000, "VK_KHR_8bit_storage", API_VERSION_1_2, map[int]string{
		0: "storageBuffer8BitAccess", 1: "uniformAndStorageBuffer8BitAccess", 2: "storagePushConstant8",
	}},
	{"ShaderFloat16Int8Features", 1000082000, "VK_KHR_shader_float16_int8", API_VERSION_1_2, map[int]string{0: "shaderFloat16", 1: "shaderInt8"}},
	{"ShaderAtomicInt64Features", 1000180000, "VK_KHR_shader_atomic_int64", API_VERSION_1_2, map[int]string{
		0: "shaderBufferInt64Atomics", 1: "shaderSharedInt64Atomics",
	}},
	{"ScalarBlockLayoutFeatures", 1000221000, "VK_EXT_scalar_block_layout", API_VERSION_1_2, map[int]string{0: "scalarBlockLayout"}},
	{"UniformBufferStandardLayoutFeatures", 1000253000, "VK_KHR_uniform_buffer_standard_layout", API_VERSION_1_2, map[int]string{0: "uniformBufferStandardLayout"}},
	{"HostQueryResetFeatures", 1000261000, "VK_EXT_host_query_reset", API_VERSION_1_2, map[int]string{0: "hostQueryReset"}},
	{"ShaderSubgroupExtendedTypesFeatures", 1000175000, "VK_KHR_shader_subgroup_extended_types", API_VERSION_1_2, map[int]string{0: "shaderSubgroupExtendedTypes"}},
	{"VulkanMemoryModelFeatures", 1000211000, "VK_KHR_vulkan_memory_model", API_VERSION_1_2, map[int]string{
		0: "vulkanMemoryModel", 1: "vulkanMemoryModelDeviceScope", 2: "vulkanMemoryModelAvailabilityVisibilityChains",
	}},
	{"BufferDeviceAddressFeatures", 1000257000, "VK_KHR_buffer_device_address", API_VERSION_1_2, map[int]string{0: "bufferDeviceAddress"}},
	{"DescriptorIndexingFeatures", 1000161001, "VK_EXT_descriptor_indexing", API_VERSION_1_2, map[int]string{
		1: "shaderUniformTexelBufferArrayDynamicIndexing", 2: "shaderStorageTexelBufferArrayDynamicIndexing",
		3: "shaderUniformBufferArrayNonUniformIndexing", 4: "shaderSampledImageArrayNonUniformIndexing",
		5: "shaderStorageBufferArrayNonUniformIndexing", 6: "shaderStorageImageArrayNonUniformIndexing",
		8: "shaderUniformTexelBufferArrayNonUniformIndexing", 9: "shaderStorageTexelBufferArrayNonUniformIndexing",
		19: "runtimeDescriptorArray",
	}},
	{"SubgroupSizeControlFeatures", 1000225002, "VK_EXT_subgroup_size_control", API_VERSION_1_3, map[int]string{
		0: "subgroupSizeControl", 1: "computeFullSubgroups",
	}},
	{"ShaderIntegerDotProductFeatures", 1000280000, "VK_KHR_shader_integer_dot_product", API_VERSION_1_3, map[int]string{0: "shaderIntegerDotProduct"}},
	{"Maintenance4Features", 1000413000, "VK_KHR_maintenance4", API_VERSION_1_3, map[int]string{0: "maintenance4"}},
	{"ZeroInitializeWorkgroupMemoryFeatures", 1000325000, "VK_KHR_zero_initialize_workgroup_memory", API_VERSION_1_3, map[int]string{0: "shaderZeroInitializeWorkgroupMemory"}},
	{"ShaderAtomicFloatFeaturesEXT", 1000260000, "VK_EXT_shader_atomic_float", 0, map[int]string{
		0: "shaderBufferFloat32Atomics", 1: "shaderBufferFloat32AtomicAdd", 2: "shaderBufferFloat64Atomics",
		3: "shaderBufferFloat64AtomicAdd", 4: "shaderSharedFloat32Atomics", 5: "shaderSharedFloat32AtomicAdd",
		6: "shaderSharedFloat64Atomics", 7: "shaderSharedFloat64AtomicAdd", 8: "shaderImageFloat32Atomics",
		9: "shaderImageFloat32AtomicAdd",
	}},
	{"ShaderAtomicFloat2FeaturesEXT", 1000273000, "VK_EXT_shader_atomic_float2", 0, map[int]string{
		0: "shaderBufferFloat16Atomics", 1: "shaderBufferFloat16AtomicAdd", 2: "shaderBufferFloat16AtomicMinMax",
		3: "shaderBufferFloat32AtomicMinMax", 4: "shaderBufferFloat64AtomicMinMax", 5: "shaderSharedFloat16Atomics",
		6: "shaderSharedFloat16AtomicAdd", 7: "shaderSharedFloat16AtomicMinMax", 8: "shaderSharedFloat32AtomicMinMax",
		9: "shaderSharedFloat64AtomicMinMax", 10: "shaderImageFloat32AtomicMinMax",
	}},
	{"ShaderImageAtomicInt64FeaturesEXT", 1000234000, "VK_EXT_shader_image_atomic_int64", 0, map[int]string{0: "shaderImageInt64Atomics"}},
	{"WorkgroupMemoryExplicitLayoutFeaturesKHR", 1000336000, "VK_KHR_workgroup_memory_explicit_layout", 0, map[int]string{
		0: "workgroupMemoryExplicitLayout", 1: "workgroupMemoryExplicitLayoutScalarBlockLayout",
		2: "workgroupMemoryExplicitLayout8BitAccess", 3: "workgroupMemoryExplicitLayout16BitAccess",
	}},
	{"ShaderClockFeaturesKHR", 1000181000, "VK_KHR_shader_clock", 0, map[int]string{
		0: "shaderSubgroupClock", 1: "shaderDeviceClock",
	}},
	{"ShaderSubgroupUniformControlFlowFeaturesKHR", 1000323000, "VK_KHR_shader_subgroup_uniform_control_flow", 0, map[int]string{0: "shaderSubgroupUniformControlFlow"}},
	{"ShaderSMBuiltinsFeaturesNV", 1000154000, "VK_NV_shader_sm_builtins", 0, map[int]string{0: "shaderSMBuiltins"}},
	{"ShaderSubgroupRotateFeaturesKHR", 1000416000, "VK_KHR_shader_subgroup_rotate", 0, map[int]string{
		0: "shaderSubgroupRotate", 1: "shaderSubgroupRotateClustered",
	}},
	{"ShaderExpectAssumeFeaturesKHR", 1000544000, "VK_KHR_shader_expect_assume", 0, map[int]string{0: "shaderExpectAssume"}},
	{"ShaderFloatControls2FeaturesKHR", 1000528000, "VK_KHR_shader_float_controls2", 0, map[int]string{0: "shaderFloatControls2"}},
	{"ShaderMaximalReconvergenceFeaturesKHR", 1000434000, "VK_KHR_shader_maximal_reconvergence", 0, map[int]string{0: "shaderMaximalReconvergence"}},
	{"ShaderQuadControlFeaturesKHR", 1000235000, "VK_KHR_shader_quad_control", 0, map[int]string{0: "shaderQuadControl"}},
	{"ShaderReplicatedCompositesFeaturesEXT", 1000564000, "VK_EXT_shader_replicated_composites", 0, map[int]string{0: "shaderReplicatedComposites"}},
	{"ShaderRelaxedExtendedInstructionFeaturesKHR", 1000558000, "VK_KHR_shader_relaxed_extended_instruction", 0, map[int]string{0: "shaderRelaxedExtendedInstruction"}},
	{"ComputeShaderDerivativesFeaturesKHR", 1000201000, "VK_KHR_compute_shader_derivatives", 0, map[int]string{
		0: "computeDerivativeGroupQuads", 1: "computeDerivativeGroupLinear",
	}},
	{"ShaderBfloat16FeaturesKHR", 1000141000, "VK_KHR_shader_bfloat16", 0, map[int]string{
		0: "shaderBFloat16Type", 1: "shaderBFloat16DotProduct", 2: "shaderBFloat16CooperativeMatrix",
	}},
	{"ShaderFloat8FeaturesEXT", 1000567000, "VK_EXT_shader_float8", 0, map[int]string{
		0: "shaderFloat8", 1: "shaderFloat8CooperativeMatrix",
	}},
	{"CooperativeMatrixFeaturesKHR", 1000506000, "VK_KHR_cooperative_matrix", 0, map[int]string{0: "cooperativeMatrix"}},
	{"CooperativeMatrix2FeaturesNV", 1000593000, "VK_NV_cooperative_matrix2", 0, map[int]string{
		0: "cooperativeMatrixWorkgroupScope", 1: "cooperativeMatrixFlexibleDimensions", 2: "cooperativeMatrixReductions",
		3: "cooperativeMatrixConversions", 4: "cooperativeMatrixPerElementOperations", 5: "cooperativeMatrixTensorAddressing",
		6: "cooperativeMatrixBlockLoads",
	}},
	{"CooperativeVectorFeaturesNV", 1000491000, "VK_NV_cooperative_vector", 0, map[int]string{
		0: "cooperativeVector", 1: "cooperativeVectorTraining",
	}},
}
