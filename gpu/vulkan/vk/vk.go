// Package vk is the raw Vulkan binding: only the calls in use, under the
// specification's names, for 64-bit hosts. Fields that nothing reads are padding.
package vk

import (
	"cmp"
	"runtime"
	"unsafe"

	"vkperf/gpu/native"
)

// A Handle is any Vulkan object. Null stands for none, and for the allocator.
type Handle uintptr

const Null Handle = 0

type Bool32 uint32

// Loader holds the calls that need no instance.
type Loader struct {
	GetInstanceProcAddr                  func(instance Handle, name string) uintptr
	EnumerateInstanceVersion             func(version *uint32) error
	EnumerateInstanceExtensionProperties func(layer *byte, count *uint32, properties *ExtensionProperties) error
	CreateInstance                       func(info *InstanceCreateInfo, allocator Handle, instance *Handle) error
}

// Instance holds the calls on an instance and its physical devices.
type Instance struct {
	DestroyInstance                        func(instance, allocator Handle)
	EnumeratePhysicalDevices               func(instance Handle, count *uint32, devices *Handle) error
	EnumerateDeviceExtensionProperties     func(physical Handle, layer *byte, count *uint32, properties *ExtensionProperties) error
	GetPhysicalDeviceProperties            func(physical Handle, properties *PhysicalDeviceProperties)
	GetPhysicalDeviceProperties2           func(physical Handle, properties *PhysicalDeviceProperties2)
	GetPhysicalDeviceFeatures2             func(physical Handle, features *Features)
	GetPhysicalDeviceMemoryProperties2     func(physical Handle, properties *PhysicalDeviceMemoryProperties2)
	GetPhysicalDeviceQueueFamilyProperties func(physical Handle, count *uint32, properties *QueueFamilyProperties)
	GetPhysicalDeviceFormatProperties2     func(physical Handle, format uint32, properties *FormatProperties2)
	GetPhysicalDeviceImageFormatProperties func(physical Handle, format, imageType, tiling, usage, flags uint32, properties *ImageFormatProperties) error
	CreateDevice                           func(physical Handle, info *DeviceCreateInfo, allocator Handle, device *Handle) error
	GetDeviceProcAddr                      func(device Handle, name string) uintptr

	CreateDebugUtilsMessengerEXT  func(instance Handle, info *DebugUtilsMessengerCreateInfoEXT, allocator Handle, messenger *Handle) error `optional:"true"`
	DestroyDebugUtilsMessengerEXT func(instance, messenger, allocator Handle)                                                              `optional:"true"`
	CmdBeginDebugUtilsLabelEXT    native.Func                                                                                              `args:"2,void" optional:"true"`
	CmdEndDebugUtilsLabelEXT      native.Func                                                                                              `args:"1,void" optional:"true"`
}

// Device holds the calls on a device and what it made.
type Device struct {
	DestroyDevice  func(device, allocator Handle)
	GetDeviceQueue func(device Handle, family, index uint32, queue *Handle)

	CreateBuffer                func(device Handle, info *BufferCreateInfo, allocator Handle, buffer *Handle) error
	DestroyBuffer               func(device, buffer, allocator Handle)
	GetBufferMemoryRequirements func(device, buffer Handle, requirements *MemoryRequirements)
	AllocateMemory              func(device Handle, info *MemoryAllocateInfo, allocator Handle, memory *Handle) error
	FreeMemory                  func(device, memory, allocator Handle)
	BindBufferMemory            func(device, buffer, memory Handle, offset uint64) error
	MapMemory                   func(device, memory Handle, offset, size uint64, flags uint32, data **byte) error
	GetBufferDeviceAddress      func(device Handle, info *BufferDeviceAddressInfo) uint64 `optional:"true"`

	CreateImage                func(device Handle, info *ImageCreateInfo, allocator Handle, image *Handle) error
	DestroyImage               func(device, image, allocator Handle)
	GetImageMemoryRequirements func(device, image Handle, requirements *MemoryRequirements)
	GetImageSubresourceLayout  func(device, image Handle, subresource *ImageSubresource, layout *SubresourceLayout)
	BindImageMemory            func(device, image, memory Handle, offset uint64) error
	CreateImageView            func(device Handle, info *ImageViewCreateInfo, allocator Handle, view *Handle) error
	DestroyImageView           func(device, view, allocator Handle)
	CreateBufferView           func(device Handle, info *BufferViewCreateInfo, allocator Handle, view *Handle) error
	DestroyBufferView          func(device, view, allocator Handle)
	CreateSampler              func(device Handle, info *SamplerCreateInfo, allocator Handle, sampler *Handle) error
	DestroySampler             func(device, sampler, allocator Handle)

	CreateShaderModule         func(device Handle, info *ShaderModuleCreateInfo, allocator Handle, module *Handle) error
	DestroyShaderModule        func(device, module, allocator Handle)
	CreateDescriptorSetLayout  func(device Handle, info *DescriptorSetLayoutCreateInfo, allocator Handle, layout *Handle) error
	DestroyDescriptorSetLayout func(device, layout, allocator Handle)
	CreatePipelineLayout       func(device Handle, info *PipelineLayoutCreateInfo, allocator Handle, layout *Handle) error
	DestroyPipelineLayout      func(device, layout, allocator Handle)
	CreateComputePipelines     func(device, cache Handle, count uint32, infos *ComputePipelineCreateInfo, allocator Handle, pipelines *Handle) error
	DestroyPipeline            func(device, pipeline, allocator Handle)

	CreateDescriptorPool   func(device Handle, info *DescriptorPoolCreateInfo, allocator Handle, pool *Handle) error
	DestroyDescriptorPool  func(device, pool, allocator Handle)
	AllocateDescriptorSets func(device Handle, info *DescriptorSetAllocateInfo, sets *Handle) error
	UpdateDescriptorSets   func(device Handle, writeCount uint32, writes *WriteDescriptorSet, copyCount uint32, copies unsafe.Pointer)

	CreateCommandPool      func(device Handle, info *CommandPoolCreateInfo, allocator Handle, pool *Handle) error
	DestroyCommandPool     func(device, pool, allocator Handle)
	AllocateCommandBuffers func(device Handle, info *CommandBufferAllocateInfo, commands *Handle) error
	FreeCommandBuffers     func(device, pool Handle, count uint32, commands *Handle)
	BeginCommandBuffer     native.Func `args:"2"`
	EndCommandBuffer       native.Func `args:"1"`

	CreateQueryPool  func(device Handle, info *QueryPoolCreateInfo, allocator Handle, pool *Handle) error
	DestroyQueryPool func(device, pool, allocator Handle)
	CreateFence      func(device Handle, info *FenceCreateInfo, allocator Handle, fence *Handle) error
	DestroyFence     func(device, fence, allocator Handle)
	CreateSemaphore  func(device Handle, info *SemaphoreCreateInfo, allocator Handle, semaphore *Handle) error
	DestroySemaphore func(device, semaphore, allocator Handle)

	// Recording is timed as host:record, so these too are prepared calls.
	CmdBindPipeline       native.Func `args:"3,void"`
	CmdBindDescriptorSets native.Func `args:"8,void"`
	CmdPushConstants      native.Func `args:"6,void"`
	CmdDispatch           native.Func `args:"4,void"`
	CmdFillBuffer         native.Func `args:"5,void"`
	CmdCopyBuffer         native.Func `args:"5,void"`
	CmdCopyBufferToImage  native.Func `args:"6,void"`
	CmdCopyImageToBuffer  native.Func `args:"6,void"`
	CmdPipelineBarrier    native.Func `args:"10,void"`
	CmdResetQueryPool     native.Func `args:"4,void"`
	CmdWriteTimestamp     native.Func `args:"4,void"`

	FlushMappedMemoryRanges      native.Func `args:"3"`
	InvalidateMappedMemoryRanges native.Func `args:"3"`
	QueueSubmit                  native.Func `args:"4"`
	QueueWaitIdle                native.Func `args:"1"`
	WaitForFences                native.Func `args:"5"`
	GetFenceStatus               native.Func `args:"2"`
	ResetFences                  native.Func `args:"3"`
	GetQueryPoolResults          native.Func `args:"8"`
	ResetQueryPool               native.Func `args:"4,void" optional:"true"`
}

// Load opens the system's Vulkan loader.
func Load() (*Loader, error) {
	names := map[string][]string{
		"darwin":  {"libvulkan.1.dylib", "/usr/local/lib/libvulkan.1.dylib", "/opt/homebrew/lib/libvulkan.1.dylib", "libMoltenVK.dylib"},
		"windows": {"vulkan-1.dll"},
		"linux":   {"libvulkan.so.1"},
	}
	library, err := native.Open(names[runtime.GOOS]...)
	if err != nil {
		return nil, err
	}
	return bind[Loader](library.Lookup)
}

// Instance finds the calls of an instance.
func (l *Loader) Instance(instance Handle) (*Instance, error) {
	return bind[Instance](func(name string) uintptr { return l.GetInstanceProcAddr(instance, name) })
}

// Device finds the driver's own entry points, which skip the loader's dispatch.
// Before Vulkan 1.2, some have an extension's name.
func (i *Instance) Device(device Handle) (*Device, error) {
	return bind[Device](func(name string) uintptr {
		return cmp.Or(i.GetDeviceProcAddr(device, name), i.GetDeviceProcAddr(device, name+"KHR"), i.GetDeviceProcAddr(device, name+"EXT"))
	})
}

func bind[Table any](lookup func(string) uintptr) (*Table, error) {
	table := new(Table)
	return table, native.Bind(native.Binder{Prefix: "vk", Lookup: lookup, Explain: func(status int32) string { return meanings[status] }}, table)
}
