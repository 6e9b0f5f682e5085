package vulkan

import (
	"slices"
	"strings"
	"unsafe"

	"vkperf/gpu"
	"vkperf/gpu/spirv"
	"vkperf/gpu/vulkan/vk"
)

// features are what a device offers compute shaders. All are enabled when it is opened, since any shader may come.
type features struct {
	chain      *vk.Features
	extensions []string        // to enable
	has        map[string]bool // by the specification's name of a feature or an extension
}

// plainExtensions have no structure of features. Each is given with the version that took it in, or 0.
var plainExtensions = map[string]uint32{
	"VK_KHR_shader_float_controls":      vk.API_VERSION_1_2,
	"VK_KHR_spirv_1_4":                  vk.API_VERSION_1_2,
	"VK_KHR_shader_non_semantic_info":   vk.API_VERSION_1_3,
	"VK_KHR_format_feature_flags2":      vk.API_VERSION_1_3,
	"VK_EXT_shader_subgroup_ballot":     0,
	"VK_EXT_shader_subgroup_vote":       0,
	"VK_NV_shader_subgroup_partitioned": 0,
	"VK_GOOGLE_decorate_string":         0,
	"VK_GOOGLE_hlsl_functionality1":     0,
	"VK_GOOGLE_user_type":               0,
	"VK_AMD_gcn_shader":                 0,
	"VK_AMD_shader_ballot":              0,
	"VK_AMD_shader_trinary_minmax":      0,
	"VK_KHR_portability_subset":         0, // must be enabled where it exists
}

func (in *instance) queryFeatures(p *physical) features {
	f := features{has: map[string]bool{}}
	take := func(extension string, core uint32) bool {
		f.has[extension] = p.has(extension, core)
		if f.has[extension] && !p.has("", core) {
			f.extensions = append(f.extensions, extension)
		}
		return f.has[extension]
	}
	for extension, core := range plainExtensions {
		take(extension, core)
	}
	answers := make([]vk.Features, len(vk.FeatureStructures))
	f.chain = &answers[0]
	for i, s := range vk.FeatureStructures {
		answers[i].SType = s.SType
		if i > 0 && take(s.Extension, s.Core) {
			answers[i].PNext, f.chain.PNext = f.chain.PNext, unsafe.Pointer(&answers[i])
		}
	}
	in.GetPhysicalDeviceFeatures2(p.handle, f.chain)
	for i, s := range vk.FeatureStructures {
		for place, offered := range answers[i].Flags {
			if name, wanted := s.Members[place]; wanted {
				f.has[name] = offered != 0
			} else {
				answers[i].Flags[place] = 0
			}
		}
	}
	return f
}

// capabilityBufferAddresses is a number in the SPIR-V specification.
const capabilityBufferAddresses = 5347

// everywhere are the capabilities that every device has: shaders, matrices, 1D images,
// texel buffers, the extended formats, image queries, derivatives and device groups.
var everywhere = []uint32{0, 1, 43, 44, 46, 47, 49, 50, 51, 4437}

// capabilityNeeds gives the features or extensions of which a capability needs one.
var capabilityNeeds = map[uint32]string{
	9: "shaderFloat16", 10: "shaderFloat64", 11: "shaderInt64", 22: "shaderInt16", 39: "shaderInt8",
	12: "shaderBufferInt64Atomics shaderSharedInt64Atomics shaderImageInt64Atomics", 5016: "shaderImageInt64Atomics",
	25: "shaderImageGatherExtended", 42: "shaderResourceMinLod",
	28: "shaderUniformBufferArrayDynamicIndexing", 29: "shaderSampledImageArrayDynamicIndexing",
	30: "shaderStorageBufferArrayDynamicIndexing", 31: "shaderStorageImageArrayDynamicIndexing",

	spirv.CapabilityReadWithoutFormat:  "shaderStorageImageReadWithoutFormat VK_KHR_format_feature_flags2",
	spirv.CapabilityWriteWithoutFormat: "shaderStorageImageWriteWithoutFormat VK_KHR_format_feature_flags2",
	capabilityBufferAddresses:          "bufferDeviceAddress",

	4212: "shaderFloat8", 4213: "shaderFloat8CooperativeMatrix",
	4423: "VK_EXT_shader_subgroup_ballot", 4431: "VK_EXT_shader_subgroup_vote", 5297: "VK_NV_shader_subgroup_partitioned",
	4428: "workgroupMemoryExplicitLayout", 4429: "workgroupMemoryExplicitLayout8BitAccess", 4430: "workgroupMemoryExplicitLayout16BitAccess",
	4433: "storageBuffer16BitAccess", 4434: "uniformAndStorageBuffer16BitAccess", 4435: "storagePushConstant16",
	4441: "variablePointersStorageBuffer", 4442: "variablePointers",
	4448: "storageBuffer8BitAccess", 4449: "uniformAndStorageBuffer8BitAccess", 4450: "storagePushConstant8",
	5055: "shaderSubgroupClock shaderDeviceClock", 5087: "shaderQuadControl", 5373: "shaderSMBuiltins",
	5116: "shaderBFloat16Type", 5117: "shaderBFloat16DotProduct", 5118: "shaderBFloat16CooperativeMatrix",
	5288: "computeDerivativeGroupQuads", 5350: "computeDerivativeGroupLinear",
	5301: "VK_EXT_descriptor_indexing", 5302: "runtimeDescriptorArray",
	5304: "shaderUniformTexelBufferArrayDynamicIndexing", 5305: "shaderStorageTexelBufferArrayDynamicIndexing",
	5306: "shaderUniformBufferArrayNonUniformIndexing", 5307: "shaderSampledImageArrayNonUniformIndexing",
	5308: "shaderStorageBufferArrayNonUniformIndexing", 5309: "shaderStorageImageArrayNonUniformIndexing",
	5311: "shaderUniformTexelBufferArrayNonUniformIndexing", 5312: "shaderStorageTexelBufferArrayNonUniformIndexing",
	5345: "vulkanMemoryModel", 5346: "vulkanMemoryModelDeviceScope",
	5394: "cooperativeVector", 5435: "cooperativeVectorTraining", 6022: "cooperativeMatrix",
	5430: "cooperativeMatrixReductions", 5431: "cooperativeMatrixConversions", 5432: "cooperativeMatrixPerElementOperations",
	5433: "cooperativeMatrixTensorAddressing", 5434: "cooperativeMatrixBlockLoads", 5439: "cooperativeMatrixTensorAddressing",
	5612: "shaderBufferFloat32AtomicMinMax shaderSharedFloat32AtomicMinMax shaderImageFloat32AtomicMinMax",
	5613: "shaderBufferFloat64AtomicMinMax shaderSharedFloat64AtomicMinMax",
	5616: "shaderBufferFloat16AtomicMinMax shaderSharedFloat16AtomicMinMax",
	6033: "shaderBufferFloat32AtomicAdd shaderSharedFloat32AtomicAdd shaderImageFloat32AtomicAdd",
	6034: "shaderBufferFloat64AtomicAdd shaderSharedFloat64AtomicAdd",
	6095: "shaderBufferFloat16AtomicAdd shaderSharedFloat16AtomicAdd",
	6016: "shaderIntegerDotProduct", 6017: "shaderIntegerDotProduct", 6018: "shaderIntegerDotProduct", 6019: "shaderIntegerDotProduct",
	5629: "shaderExpectAssume", 6024: "shaderReplicatedComposites", 6026: "shaderSubgroupRotate", 6029: "shaderFloatControls2",
}

// extensionNeeds is for the SPIR-V extensions that come with no capability.
var extensionNeeds = map[string]string{
	"SPV_KHR_subgroup_uniform_control_flow": "shaderSubgroupUniformControlFlow",
	"SPV_KHR_maximal_reconvergence":         "shaderMaximalReconvergence",
	"SPV_KHR_relaxed_extended_instruction":  "shaderRelaxedExtendedInstruction",
	"SPV_AMD_gcn_shader":                    "VK_AMD_gcn_shader",
	"SPV_AMD_shader_ballot":                 "VK_AMD_shader_ballot",
	"SPV_AMD_shader_trinary_minmax":         "VK_AMD_shader_trinary_minmax",
}

// A need is what a SPIR-V capability asks of a device, in words.
type need struct {
	name string
	met  bool
}

// needOf returns the zero value for a capability that vkperf does not know.
func (p *physical) needOf(capability uint32) need {
	if names, ok := capabilityNeeds[capability]; ok {
		choices := strings.Fields(names)
		return need{choices[0], slices.ContainsFunc(choices, func(name string) bool { return p.features.has[name] })}
	}
	if slices.Contains(everywhere, capability) {
		return need{met: true}
	}
	subgroup := func(name string, bit uint32) need {
		return need{"subgroup " + name + " operations", p.subgroup.SupportedOperations&bit != 0}
	}
	floats := func(name string, f16, f32, f64 vk.Bool32) need { return need{name, f16|f32|f64 != 0} }
	c := p.floatControls
	return map[uint32]need{
		61:   subgroup("basic", vk.SUBGROUP_FEATURE_BASIC_BIT),
		62:   subgroup("vote", vk.SUBGROUP_FEATURE_VOTE_BIT),
		63:   subgroup("arithmetic", vk.SUBGROUP_FEATURE_ARITHMETIC_BIT),
		64:   subgroup("ballot", vk.SUBGROUP_FEATURE_BALLOT_BIT),
		65:   subgroup("shuffle", vk.SUBGROUP_FEATURE_SHUFFLE_BIT),
		66:   subgroup("relative shuffle", vk.SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT),
		67:   subgroup("clustered", vk.SUBGROUP_FEATURE_CLUSTERED_BIT),
		68:   subgroup("quad", vk.SUBGROUP_FEATURE_QUAD_BIT),
		4464: floats("denormal numbers to be kept", c.ShaderDenormPreserveFloat16, c.ShaderDenormPreserveFloat32, c.ShaderDenormPreserveFloat64),
		4465: floats("denormal numbers to be flushed", c.ShaderDenormFlushToZeroFloat16, c.ShaderDenormFlushToZeroFloat32, c.ShaderDenormFlushToZeroFloat64),
		4466: floats("signed zeros, infinities and NaNs to be kept",
			c.ShaderSignedZeroInfNanPreserveFloat16, c.ShaderSignedZeroInfNanPreserveFloat32, c.ShaderSignedZeroInfNanPreserveFloat64),
		4467: floats("a choice of rounding to even", c.ShaderRoundingModeRTEFloat16, c.ShaderRoundingModeRTEFloat32, c.ShaderRoundingModeRTEFloat64),
		4468: floats("a choice of rounding to zero", c.ShaderRoundingModeRTZFloat16, c.ShaderRoundingModeRTZFloat32, c.ShaderRoundingModeRTZFloat64),
	}[capability]
}

// canRun names all that a module needs and the device lacks.
func (p *physical) canRun(module *spirv.Module) error {
	newest := uint32(0x10300)
	switch {
	case p.version >= vk.API_VERSION_1_3:
		newest = 0x10600
	case p.version >= vk.API_VERSION_1_2:
		newest = 0x10500
	case p.features.has["VK_KHR_spirv_1_4"]:
		newest = 0x10400
	}
	if module.Version > newest {
		return gpu.Unsupported("the shader is SPIR-V 1.%d, and the device takes up to 1.%d: compile it with --target-env vulkan1.1",
			module.Version>>8&0xff, newest>>8&0xff)
	}
	var lacking []string
	for _, capability := range module.Capabilities {
		switch n := p.needOf(capability); {
		case n == need{}:
			return gpu.Unsupported("the shader needs SPIR-V capability %d, which vkperf does not enable; its extensions are %s", capability, module.Extensions)
		case !n.met:
			lacking = append(lacking, n.name)
		}
	}
	for _, extension := range module.Extensions {
		if name, ok := extensionNeeds[extension]; ok && !p.features.has[name] {
			lacking = append(lacking, name)
		}
	}
	if len(lacking) > 0 {
		slices.Sort(lacking)
		return gpu.Unsupported("the shader needs %s, which the device lacks", strings.Join(slices.Compact(lacking), " and "))
	}
	return nil
}
