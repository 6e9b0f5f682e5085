package vk

import "unsafe"

type BaseOutStructure struct {
	SType uint32
	PNext *BaseOutStructure
}

type PhysicalDeviceFeatures2 struct {
	SType    uint32
	PNext    unsafe.Pointer
	Features PhysicalDeviceFeatures
}

type PhysicalDeviceFeatures struct {
	RobustBufferAccess Bool32
	_                  [38]uint32
	ShaderFloat64      Bool32
	ShaderInt64        Bool32
	ShaderInt16        Bool32
	_                  [13]uint32
}

type PhysicalDevice16BitStorageFeatures struct {
	SType                              uint32
	PNext                              unsafe.Pointer
	StorageBuffer16BitAccess           Bool32
	UniformAndStorageBuffer16BitAccess Bool32
	StoragePushConstant16              Bool32
	StorageInputOutput16               Bool32
}

type PhysicalDevice8BitStorageFeatures struct {
	SType                             uint32
	PNext                             unsafe.Pointer
	StorageBuffer8BitAccess           Bool32
	UniformAndStorageBuffer8BitAccess Bool32
	StoragePushConstant8              Bool32
}

type PhysicalDeviceVariablePointersFeatures struct {
	SType                         uint32
	PNext                         unsafe.Pointer
	VariablePointersStorageBuffer Bool32
	VariablePointers              Bool32
}

type PhysicalDeviceShaderFloat16Int8Features struct {
	SType         uint32
	PNext         unsafe.Pointer
	ShaderFloat16 Bool32
	ShaderInt8    Bool32
}

type PhysicalDeviceShaderAtomicInt64Features struct {
	SType                    uint32
	PNext                    unsafe.Pointer
	ShaderBufferInt64Atomics Bool32
	ShaderSharedInt64Atomics Bool32
}

type PhysicalDeviceShaderAtomicFloatFeaturesEXT struct {
	SType                        uint32
	PNext                        unsafe.Pointer
	ShaderBufferFloat32Atomics   Bool32
	ShaderBufferFloat32AtomicAdd Bool32
	ShaderBufferFloat64Atomics   Bool32
	ShaderBufferFloat64AtomicAdd Bool32
	ShaderSharedFloat32Atomics   Bool32
	ShaderSharedFloat32AtomicAdd Bool32
	ShaderSharedFloat64Atomics   Bool32
	ShaderSharedFloat64AtomicAdd Bool32
	ShaderImageFloat32Atomics    Bool32
	ShaderImageFloat32AtomicAdd  Bool32
	SparseImageFloat32Atomics    Bool32
	SparseImageFloat32AtomicAdd  Bool32
}

type PhysicalDeviceScalarBlockLayoutFeatures struct {
	SType             uint32
	PNext             unsafe.Pointer
	ScalarBlockLayout Bool32
}

type PhysicalDeviceHostQueryResetFeatures struct {
	SType          uint32
	PNext          unsafe.Pointer
	HostQueryReset Bool32
}

type PhysicalDeviceShaderSubgroupExtendedTypesFeatures struct {
	SType                       uint32
	PNext                       unsafe.Pointer
	ShaderSubgroupExtendedTypes Bool32
}

type PhysicalDeviceVulkanMemoryModelFeatures struct {
	SType                                         uint32
	PNext                                         unsafe.Pointer
	VulkanMemoryModel                             Bool32
	VulkanMemoryModelDeviceScope                  Bool32
	VulkanMemoryModelAvailabilityVisibilityChains Bool32
}

type PhysicalDeviceSubgroupSizeControlFeatures struct {
	SType                uint32
	PNext                unsafe.Pointer
	SubgroupSizeControl  Bool32
	ComputeFullSubgroups Bool32
}

type PhysicalDeviceShaderIntegerDotProductFeatures struct {
	SType                   uint32
	PNext                   unsafe.Pointer
	ShaderIntegerDotProduct Bool32
}

type PhysicalDeviceMaintenance4Features struct {
	SType        uint32
	PNext        unsafe.Pointer
	Maintenance4 Bool32
}
