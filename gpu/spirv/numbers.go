package spirv

// Numbers from the SPIR-V specification.
const (
	opSourceContinued           = 2
	opSource                    = 3
	opName                      = 5
	opMemberName                = 6
	opExtension                 = 10
	opExtInst                   = 12
	opEntryPoint                = 15
	opExecutionMode             = 16
	opCapability                = 17
	opTypeBool                  = 20
	opTypeInt                   = 21
	opTypeFloat                 = 22
	opTypeVector                = 23
	opTypeMatrix                = 24
	opTypeImage                 = 25
	opTypeSampler               = 26
	opTypeSampledImage          = 27
	opTypeArray                 = 28
	opTypeRuntimeArray          = 29
	opTypeStruct                = 30
	opTypePointer               = 32
	opTypeForwardPointer        = 39
	opTypeTensor                = 4163
	opTypeAccelerationStructure = 5341
	opConstantTrue              = 41
	opConstantFalse             = 42
	opConstant                  = 43
	opConstantComposite         = 44
	opSpecConstantTrue          = 48
	opSpecConstantFalse         = 49
	opSpecConstant              = 50
	opSpecConstantComposite     = 51
	opSpecConstantOp            = 52
	opFunction                  = 54
	opFunctionEnd               = 56
	opFunctionCall              = 57
	opVariable                  = 59
	opImageTexelPointer         = 60
	opLoad                      = 61
	opStore                     = 62
	opCopyMemory                = 63
	opCopyMemorySized           = 64
	opAccessChain               = 65
	opArrayLength               = 68
	opDecorate                  = 71
	opMemberDecorate            = 72
	opCompositeExtract          = 81
	opCompositeConstruct        = 80
	opImageFetch                = 95
	opImageRead                 = 98
	opImageQuerySizeLod         = 103
	opImageQuerySize            = 104
	opBitcast                   = 124
	opIAdd                      = 128
	opISub                      = 130
	opAll                       = 155
	opSelect                    = 169
	opULessThan                 = 176
	opAtomicLoad                = 227
	opAtomicXor                 = 242
	opExecutionModeID           = 331
	firstExtensionOp            = 4096

	languageHLSL  = 5
	languageSlang = 11

	modelGLCompute       = 5
	modeLocalSize        = 17
	modeLocalSizeID      = 38
	builtInWorkgroupSize = 25

	decorationSpecID        = 1
	decorationBlock         = 2
	decorationBufferBlock   = 3
	decorationRowMajor      = 4
	decorationArrayStride   = 6
	decorationMatrixStride  = 7
	decorationBuiltIn       = 11
	decorationNonWritable   = 24
	decorationNonReadable   = 25
	decorationBinding       = 33
	decorationDescriptorSet = 34
	decorationOffset        = 35

	classUniform       = 2
	classWorkgroup     = 4
	classPushConstant  = 9
	classStorageBuffer = 12

	dimCube        = 3
	dimBuffer      = 5
	sampledStorage = 2 // an image that is used without a sampler
)

// opsOfIDs take pointers, and no literal numbers: OpFunctionCall, OpImageTexelPointer,
// the other two access chains, OpCopyObject, OpSelect, OpPhi and OpReturnValue.
var opsOfIDs = []uint32{opFunctionCall, opImageTexelPointer, 66, 67, 83, opSelect, 245, 254}

// formats has GLSL's names, by the number of the Image Format.
var formats = []string{
	"", "rgba32f", "rgba16f", "r32f", "rgba8", "rgba8_snorm", "rg32f", "rg16f", "r11f_g11f_b10f", "r16f", "rgba16", "rgb10_a2", "rg16", "rg8",
	"r16", "r8", "rgba16_snorm", "rg16_snorm", "rg8_snorm", "r16_snorm", "r8_snorm", "rgba32i", "rgba16i", "rgba8i", "r32i", "rg32i", "rg16i",
	"rg8i", "r16i", "r8i", "rgba32ui", "rgba16ui", "rgba8ui", "r32ui", "rgb10_a2ui", "rg32ui", "rg16ui", "rg8ui", "r16ui", "r8ui", "r64ui", "r64i",
}
