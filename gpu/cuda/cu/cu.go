// Package cu is the raw binding of two APIs that mirror each other call for
// call: CUDA's driver API with NVRTC, and HIP's module API with hiprtc. A field's
// tags give its name in each, where that is not the prefix and the field's name.
package cu

import (
	"regexp"
	"unsafe"

	"vkperf/gpu/native"
)

// A Handle is a context, stream, event, graph, module, function or program.
type Handle uintptr

// A Pointer is an address on the device.
type Pointer uintptr

// Constants that are the same in both APIs.
const (
	ERROR_INVALID_VALUE  = 1
	ERROR_OUT_OF_MEMORY  = 2
	ERROR_NO_DEVICE      = 100
	ERROR_INVALID_DEVICE = 101
	ERROR_NOT_READY      = 600

	STREAM_NON_BLOCKING    = 1
	EVENT_DISABLE_TIMING   = 2
	MEM_ATTACH_GLOBAL      = 1
	MEMHOSTALLOC_DEVICEMAP = 2

	STREAM_CAPTURE_MODE_THREAD_LOCAL             = 1
	FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK         = 0
	FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8
	FUNC_ATTRIBUTE_SHARED_SIZE_BYTES             = 1
)

// Runtime holds the driver's calls.
type Runtime struct {
	Init                    func(flags uint32) error
	DriverGetVersion        func(version *int32) error
	DeviceGetCount          func(count *int32) error `hip:"hipGetDeviceCount"`
	DeviceGet               func(device *int32, ordinal int32) error
	DeviceGetName           func(name *byte, size, device int32) error
	DeviceGetPCIBusId       func(address *byte, size, device int32) error
	DeviceGetAttribute      func(value *int32, attribute, device int32) error
	GetDeviceProperties     func(properties unsafe.Pointer, device int32) error `optional:"true"` // HIP only
	DeviceTotalMem          func(bytes *uintptr, device int32) error            `cu:"cuDeviceTotalMem_v2"`
	DevicePrimaryCtxRetain  func(context *Handle, device int32) error
	DevicePrimaryCtxRelease func(device int32) error `cu:"cuDevicePrimaryCtxRelease_v2"`
	CtxSetCurrent           func(context Handle) error
	MemGetInfo              func(free, total *uintptr) error `cu:"cuMemGetInfo_v2"`

	MemAlloc        func(pointer *Pointer, bytes uintptr) error               `cu:"cuMemAlloc_v2" hip:"hipMalloc"`
	MemAllocManaged func(pointer *Pointer, bytes uintptr, flags uint32) error `hip:"hipMallocManaged"`
	MemHostAlloc    func(pointer *Pointer, bytes uintptr, flags uint32) error `hip:"hipHostMalloc"`
	MemFree         func(pointer Pointer) error                               `cu:"cuMemFree_v2" hip:"hipFree"`
	MemFreeHost     func(pointer Pointer) error                               `hip:"hipHostFree"`

	ModuleLoadData    func(module *Handle, image *byte) error
	ModuleUnload      func(module Handle) error
	ModuleGetFunction func(function *Handle, module Handle, name string) error
	ModuleGetGlobal   func(pointer *Pointer, bytes *uintptr, module Handle, name string) error `cu:"cuModuleGetGlobal_v2"`
	FuncSetAttribute  func(function Handle, attribute, value int32) error
	FuncGetAttribute  func(value *int32, attribute int32, function Handle) error
	FuncGetParamInfo  func(function Handle, index uintptr, offset, size *uintptr) error `optional:"true"`

	StreamCreate  func(stream *Handle, flags uint32) error `hip:"hipStreamCreateWithFlags"`
	StreamDestroy func(stream Handle) error                `cu:"cuStreamDestroy_v2"`
	EventCreate   func(event *Handle, flags uint32) error  `hip:"hipEventCreateWithFlags"`
	EventDestroy  func(event Handle) error                 `cu:"cuEventDestroy_v2"`

	StreamBeginCapture        func(stream Handle, mode int32) error                      `cu:"cuStreamBeginCapture_v2" optional:"true"`
	StreamEndCapture          func(stream Handle, graph *Handle) error                   `optional:"true"`
	GraphInstantiateWithFlags func(executable *Handle, graph Handle, flags uint64) error `optional:"true"`
	GraphDestroy              func(graph Handle) error                                   `optional:"true"`
	GraphExecDestroy          func(executable Handle) error                              `optional:"true"`
	GraphLaunch               native.Func                                                `args:"2" optional:"true"`

	LaunchKernel      native.Func `args:"11" hip:"hipModuleLaunchKernel"`
	MemsetD32Async    native.Func `args:"4"`
	MemcpyHtoDAsync   native.Func `args:"4" cu:"cuMemcpyHtoDAsync_v2"`
	MemcpyDtoHAsync   native.Func `args:"4" cu:"cuMemcpyDtoHAsync_v2"`
	MemcpyDtoDAsync   native.Func `args:"4" cu:"cuMemcpyDtoDAsync_v2"`
	StreamSynchronize native.Func `args:"1"`
	StreamWaitEvent   native.Func `args:"3"`
	EventRecord       native.Func `args:"2"`
	EventSynchronize  native.Func `args:"1"`
	EventQuery        native.Func `args:"1"`
	EventElapsedTime  native.Func `args:"3"`
}

// Compiler holds the calls of NVRTC or hiprtc.
type Compiler struct {
	CreateProgram     func(program *Handle, source, name string, headers int32, contents, names **byte) error
	AddNameExpression func(program Handle, expression string) error
	GetLoweredName    func(program Handle, expression string, name **byte) error
	CompileProgram    func(program Handle, count int32, options **byte) error
	GetProgramLogSize func(program Handle, size *uintptr) error
	GetProgramLog     func(program Handle, log *byte) error
	GetCodeSize       func(program Handle, size *uintptr) error `nvrtc:"nvrtcGetCUBINSize"`
	GetCode           func(program Handle, code *byte) error    `nvrtc:"nvrtcGetCUBIN"`
	DestroyProgram    func(program *Handle) error
}

// The APIs' ways to name a status, which differ.
type (
	cudaErrors struct {
		GetErrorName func(status int32, name **byte) error
	}
	hipErrors struct {
		GetErrorName func(status int32) string
	}
	compilerErrors struct {
		GetErrorString func(status int32) string
	}
)

var amdArchitecture = regexp.MustCompile(`(?s).*(gfx[0-9a-f]+(:[a-z]+[+-])*)\x00`)

// AMDArchitecture returns a name such as gfx90a:xnack-, or "". The structure that
// holds it changes from one ROCm to the next, so it is found there by its looks.
func (r *Runtime) AMDArchitecture(device int32) string {
	properties := make([]byte, 8<<10)
	if r.GetDeviceProperties == nil || r.GetDeviceProperties(unsafe.Pointer(&properties[0]), device) != nil {
		return ""
	}
	if match := amdArchitecture.FindSubmatch(properties); match != nil {
		return string(match[1])
	}
	return ""
}
