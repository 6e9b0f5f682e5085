// Package cu is the raw binding of two APIs that mirror each other call for
// call: CUDA's driver API with NVRTC, and HIP's module API with hiprtc. A field's
// tags give its name in each, where that is not the prefix and the field's name.
package cu

import (
	"os"
	"path/filepath"
	"runtime"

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

	STREAM_CAPTURE_MODE_THREAD_LOCAL = 1
	FUNC_ATTRIBUTE_SHARED_SIZE_BYTES = 1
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
	DeviceTotalMem          func(bytes *uintptr, device int32) error `cu:"cuDeviceTotalMem_v2"`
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

// Attributes are one API's numbers for DeviceGetAttribute.
type Attributes struct {
	MaxThreadsPerBlock, MaxGridDimX, MaxGridDimY, MaxGridDimZ, MaxSharedMemoryPerBlock int32
	WarpSize, Integrated, L2CacheSize                                                  int32
	ComputeCapabilityMajor, ComputeCapabilityMinor                                     int32
}

// A Dialect is what differs between the two APIs.
type Dialect struct {
	Attributes
	prefix, compilerPrefix string
	home, defaultHome      string              // the toolkit's environment variable, and its usual folder
	libraries, compilers   map[string][]string // by operating system
}

var CUDA = &Dialect{
	Attributes: Attributes{
		MaxThreadsPerBlock: 1, MaxGridDimX: 5, MaxGridDimY: 6, MaxGridDimZ: 7, MaxSharedMemoryPerBlock: 8,
		WarpSize: 10, Integrated: 18, L2CacheSize: 38, ComputeCapabilityMajor: 75, ComputeCapabilityMinor: 76,
	},
	prefix: "cu", compilerPrefix: "nvrtc", home: "CUDA_PATH", defaultHome: "/usr/local/cuda",
	libraries: map[string][]string{"linux": {"libcuda.so.1"}, "windows": {"nvcuda.dll"}},
	compilers: map[string][]string{
		"linux":   {"libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2"},
		"windows": {"nvrtc64_130_0.dll", "nvrtc64_120_0.dll", "nvrtc64_112_0.dll"},
	},
}

var HIP = &Dialect{
	Attributes: Attributes{
		MaxThreadsPerBlock: 56, MaxGridDimX: 29, MaxGridDimY: 30, MaxGridDimZ: 31, MaxSharedMemoryPerBlock: 74,
		WarpSize: 87, Integrated: 16, L2CacheSize: 19, ComputeCapabilityMajor: 23, ComputeCapabilityMinor: 61,
	},
	prefix: "hip", compilerPrefix: "hiprtc", home: "ROCM_PATH", defaultHome: "/opt/rocm",
	libraries: map[string][]string{"linux": {"libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"}},
	// Before ROCm 5.3, hiprtc is part of the runtime.
	compilers: map[string][]string{"linux": {"libhiprtc.so", "libhiprtc.so.7", "libhiprtc.so.6", "libhiprtc.so.5", "libamdhip64.so.5"}},
}

// open looks on the system's path, and then in the toolkit's folder.
func (d *Dialect) open(bySystem map[string][]string) (*native.Library, error) {
	names := bySystem[runtime.GOOS]
	for _, name := range bySystem[runtime.GOOS] {
		for _, home := range []string{os.Getenv(d.home), d.defaultHome} {
			if home != "" {
				names = append(names, filepath.Join(home, "lib64", name), filepath.Join(home, "lib", name))
			}
		}
	}
	return native.Open(names...)
}

// LoadRuntime opens the driver's library.
func (d *Dialect) LoadRuntime() (*Runtime, error) {
	library, err := d.open(d.libraries)
	if err != nil {
		return nil, err
	}
	binder := native.Binder{Prefix: d.prefix, Lookup: library.Lookup}
	if d == HIP {
		var errs hipErrors
		err = native.Bind(binder, &errs)
		binder.Explain = errs.GetErrorName
	} else {
		var errs cudaErrors
		err = native.Bind(binder, &errs)
		binder.Explain = func(status int32) string {
			var name *byte
			if errs.GetErrorName(status, &name) != nil {
				return ""
			}
			return native.GoStringAt(name)
		}
	}
	if err != nil {
		return nil, err
	}
	table := new(Runtime)
	return table, native.Bind(binder, table)
}

// LoadCompiler opens the run-time compiler's library.
func (d *Dialect) LoadCompiler() (*Compiler, error) {
	library, err := d.open(d.compilers)
	if err != nil {
		return nil, err
	}
	binder := native.Binder{Prefix: d.compilerPrefix, Lookup: library.Lookup}
	var errs compilerErrors
	if err := native.Bind(binder, &errs); err != nil {
		return nil, err
	}
	binder.Explain = errs.GetErrorString
	table := new(Compiler)
	return table, native.Bind(binder, table)
}
