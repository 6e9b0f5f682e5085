// Package cl is the raw OpenCL 1.2 binding: only the calls in use, under the
// specification's names, for 64-bit hosts.
package cl

import (
	"runtime"
	"unsafe"

	"vkperf/gpu/native"
)

// A Handle is any OpenCL object. Null stands for none, and for a callback.
type Handle uintptr

const Null Handle = 0

// Constants, named as in the specification without CL_.
const (
	TRUE = 1

	DEVICE_NOT_FOUND                          = -1
	DEVICE_NOT_AVAILABLE                      = -2
	COMPILER_NOT_AVAILABLE                    = -3
	MEM_OBJECT_ALLOCATION_FAILURE             = -4
	OUT_OF_RESOURCES                          = -5
	OUT_OF_HOST_MEMORY                        = -6
	PROFILING_INFO_NOT_AVAILABLE              = -7
	BUILD_PROGRAM_FAILURE                     = -11
	MAP_FAILURE                               = -12
	EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST = -14
	INVALID_VALUE                             = -30
	INVALID_QUEUE_PROPERTIES                  = -35
	INVALID_COMMAND_QUEUE                     = -36
	INVALID_MEM_OBJECT                        = -38
	INVALID_BINARY                            = -42
	INVALID_BUILD_OPTIONS                     = -43
	INVALID_KERNEL_NAME                       = -46
	INVALID_ARG_VALUE                         = -50
	INVALID_ARG_SIZE                          = -51
	INVALID_KERNEL_ARGS                       = -52
	INVALID_WORK_GROUP_SIZE                   = -54
	INVALID_WORK_ITEM_SIZE                    = -55
	INVALID_BUFFER_SIZE                       = -61
	PLATFORM_NOT_FOUND_KHR                    = -1001

	DEVICE_SVM_FINE_GRAIN_BUFFER = 2

	DEVICE_TYPE_CPU = 2
	DEVICE_TYPE_ALL = 0xFFFFFFFF

	PLATFORM_NAME                     = 0x0902
	DEVICE_TYPE                       = 0x1000
	DEVICE_MAX_WORK_GROUP_SIZE        = 0x1004
	DEVICE_MAX_MEM_ALLOC_SIZE         = 0x1010
	DEVICE_MAX_PARAMETER_SIZE         = 0x1017
	DEVICE_GLOBAL_MEM_SIZE            = 0x101F
	DEVICE_LOCAL_MEM_SIZE             = 0x1023
	DEVICE_PROFILING_TIMER_RESOLUTION = 0x1025
	DEVICE_QUEUE_PROPERTIES           = 0x102A
	DEVICE_NAME                       = 0x102B
	DEVICE_VENDOR                     = 0x102C
	DRIVER_VERSION                    = 0x102D
	DEVICE_VERSION                    = 0x102F
	DEVICE_EXTENSIONS                 = 0x1030
	DEVICE_HOST_UNIFIED_MEMORY        = 0x1035
	DEVICE_SVM_CAPABILITIES           = 0x1053
	DEVICE_WARP_SIZE_NV               = 0x4003
	DEVICE_PCI_BUS_INFO_KHR           = 0x410F

	QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE = 1
	QUEUE_PROFILING_ENABLE              = 2

	MEM_READ_WRITE            = 1
	MEM_ALLOC_HOST_PTR        = 16
	MEM_USE_HOST_PTR          = 8
	MEM_SVM_FINE_GRAIN_BUFFER = 1 << 10
	MAP_READ                  = 1
	MAP_WRITE                 = 2

	BUFFER_CREATE_TYPE_REGION      = 0x1220
	KERNEL_LOCAL_MEM_SIZE          = 0x11B2
	PROGRAM_BUILD_LOG              = 0x1183
	KERNEL_NUM_ARGS                = 0x1191
	EVENT_COMMAND_EXECUTION_STATUS = 0x11D3
	COMPLETE                       = 0
	PROFILING_COMMAND_START        = 0x1282
	PROFILING_COMMAND_END          = 0x1283
)

var meanings = map[int32]string{
	DEVICE_NOT_FOUND:                          "CL_DEVICE_NOT_FOUND",
	DEVICE_NOT_AVAILABLE:                      "CL_DEVICE_NOT_AVAILABLE",
	COMPILER_NOT_AVAILABLE:                    "CL_COMPILER_NOT_AVAILABLE",
	MEM_OBJECT_ALLOCATION_FAILURE:             "CL_MEM_OBJECT_ALLOCATION_FAILURE",
	OUT_OF_RESOURCES:                          "CL_OUT_OF_RESOURCES",
	OUT_OF_HOST_MEMORY:                        "CL_OUT_OF_HOST_MEMORY",
	PROFILING_INFO_NOT_AVAILABLE:              "CL_PROFILING_INFO_NOT_AVAILABLE",
	BUILD_PROGRAM_FAILURE:                     "CL_BUILD_PROGRAM_FAILURE",
	MAP_FAILURE:                               "CL_MAP_FAILURE",
	EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST: "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
	INVALID_VALUE:                             "CL_INVALID_VALUE",
	INVALID_QUEUE_PROPERTIES:                  "CL_INVALID_QUEUE_PROPERTIES",
	INVALID_COMMAND_QUEUE:                     "CL_INVALID_COMMAND_QUEUE",
	INVALID_MEM_OBJECT:                        "CL_INVALID_MEM_OBJECT",
	INVALID_BINARY:                            "CL_INVALID_BINARY",
	INVALID_BUILD_OPTIONS:                     "CL_INVALID_BUILD_OPTIONS",
	INVALID_KERNEL_NAME:                       "CL_INVALID_KERNEL_NAME",
	INVALID_ARG_VALUE:                         "CL_INVALID_ARG_VALUE",
	INVALID_ARG_SIZE:                          "CL_INVALID_ARG_SIZE",
	INVALID_KERNEL_ARGS:                       "CL_INVALID_KERNEL_ARGS",
	INVALID_WORK_GROUP_SIZE:                   "CL_INVALID_WORK_GROUP_SIZE",
	INVALID_WORK_ITEM_SIZE:                    "CL_INVALID_WORK_ITEM_SIZE",
	INVALID_BUFFER_SIZE:                       "CL_INVALID_BUFFER_SIZE",
	PLATFORM_NOT_FOUND_KHR:                    "CL_PLATFORM_NOT_FOUND_KHR",
}

// API holds the calls.
type API struct {
	GetPlatformIDs  func(capacity uint32, platforms *Handle, count *uint32) error
	GetPlatformInfo func(platform Handle, name uint32, size uintptr, value unsafe.Pointer, needed *uintptr) error
	GetDeviceIDs    func(platform Handle, deviceType uint64, capacity uint32, devices *Handle, count *uint32) error
	GetDeviceInfo   func(device Handle, name uint32, size uintptr, value unsafe.Pointer, needed *uintptr) error

	CreateContext       func(properties *uintptr, count uint32, devices *Handle, callback, data Handle) (Handle, error)
	ReleaseContext      func(context Handle) error
	CreateCommandQueue  func(context, device Handle, properties uint64) (Handle, error)
	ReleaseCommandQueue func(queue Handle) error
	CreateBuffer        func(context Handle, flags uint64, size uintptr, host unsafe.Pointer) (Handle, error)
	CreateSubBuffer     func(buffer Handle, flags uint64, kind uint32, region *[2]uintptr) (Handle, error)
	ReleaseMemObject    func(memory Handle) error

	SVMAlloc func(context Handle, flags uint64, size uintptr, alignment uint32) unsafe.Pointer `optional:"true"`
	SVMFree  func(context Handle, memory unsafe.Pointer)                                       `optional:"true"`

	GetExtensionFunctionAddressForPlatform func(platform Handle, name string) uintptr

	CreateProgramWithSource func(context Handle, count uint32, sources **byte, lengths *uintptr) (Handle, error)
	BuildProgram            func(program Handle, count uint32, devices *Handle, options string, callback, data Handle) error
	GetProgramBuildInfo     func(program, device Handle, name uint32, size uintptr, value unsafe.Pointer, needed *uintptr) error
	ReleaseProgram          func(program Handle) error
	CreateKernel            func(program Handle, name string) (Handle, error)
	GetKernelInfo           func(kernel Handle, name uint32, size uintptr, value unsafe.Pointer, needed *uintptr) error
	GetKernelWorkGroupInfo  func(kernel, device Handle, name uint32, size uintptr, value unsafe.Pointer, needed *uintptr) error
	SetKernelArg            func(kernel Handle, index uint32, size uintptr, value unsafe.Pointer) error
	ReleaseKernel           func(kernel Handle) error

	EnqueueNDRangeKernel       native.Func `args:"9"`
	EnqueueFillBuffer          native.Func `args:"9"`
	EnqueueCopyBuffer          native.Func `args:"9"`
	EnqueueReadBuffer          native.Func `args:"9"`
	EnqueueWriteBuffer         native.Func `args:"9"`
	EnqueueMapBuffer           native.Func `args:"10"`
	EnqueueUnmapMemObject      native.Func `args:"6"`
	EnqueueBarrierWithWaitList native.Func `args:"4"`
	EnqueueMarkerWithWaitList  native.Func `args:"4"`
	Flush                      native.Func `args:"1"`
	Finish                     native.Func `args:"1"`
	WaitForEvents              native.Func `args:"2"`
	GetEventInfo               native.Func `args:"5"`
	GetEventProfilingInfo      native.Func `args:"5"`
	ReleaseEvent               native.Func `args:"1"`
}

// Load opens the system's OpenCL loader.
func Load() (*API, error) {
	names := map[string][]string{
		"darwin":  {"/System/Library/Frameworks/OpenCL.framework/OpenCL"},
		"windows": {"OpenCL.dll"},
		"linux":   {"libOpenCL.so.1", "libOpenCL.so"},
	}
	library, err := native.Open(names[runtime.GOOS]...)
	if err != nil {
		return nil, err
	}
	api := new(API)
	return api, native.Bind(binder(library.Lookup), api)
}

func binder(lookup func(string) uintptr) native.Binder {
	return native.Binder{Prefix: "cl", Lookup: lookup, Explain: func(status int32) string { return meanings[status] }}
}

// NVCreateBuffer is NVIDIA's extension cl_nv_create_buffer, which Khronos's headers lack.
type NVCreateBuffer struct {
	CreateBufferNV func(context Handle, flags, nvFlags uint64, size uintptr, host unsafe.Pointer) (Handle, error)
}

// CreateInHostMemory makes a buffer that kernels reach across the bus.
func (e *NVCreateBuffer) CreateInHostMemory(context Handle, size uintptr) (Handle, error) {
	const locationHost = 1 // CL_MEM_LOCATION_HOST_NV
	return e.CreateBufferNV(context, MEM_READ_WRITE, locationHost, size, nil)
}

// NVCreateBuffer finds the extension's call on a platform that has it.
func (api *API) NVCreateBuffer(platform Handle) (*NVCreateBuffer, error) {
	extension := new(NVCreateBuffer)
	return extension, native.Bind(binder(func(name string) uintptr { return api.GetExtensionFunctionAddressForPlatform(platform, name) }), extension)
}
