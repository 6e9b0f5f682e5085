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

// ImageFormat is cl_image_format.
type ImageFormat struct {
	ChannelOrder, ChannelDataType uint32
}

// ImageDesc is cl_image_desc.
type ImageDesc struct {
	Type                            uint32
	Width, Height, Depth, ArraySize uintptr
	_                               [3]uintptr
	Buffer                          Handle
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

	GetSupportedImageFormats func(context Handle, flags uint64, imageType, capacity uint32, formats *ImageFormat, count *uint32) error
	CreateImage              func(context Handle, flags uint64, format *ImageFormat, description *ImageDesc, host unsafe.Pointer) (Handle, error)
	CreateSampler            func(context Handle, normalized, addressing, filter uint32) (Handle, error)
	ReleaseSampler           func(sampler Handle) error

	SVMAlloc func(context Handle, flags uint64, size uintptr, alignment uint32) unsafe.Pointer `optional:"true"`
	SVMFree  func(context Handle, memory unsafe.Pointer)                                       `optional:"true"`

	GetExtensionFunctionAddressForPlatform func(platform Handle, name string) uintptr

	CreateProgramWithSource func(context Handle, count uint32, sources **byte, lengths *uintptr) (Handle, error)
	BuildProgram            func(program Handle, count uint32, devices *Handle, options string, callback, data Handle) error
	GetProgramBuildInfo     func(program, device Handle, name uint32, size uintptr, value unsafe.Pointer, needed *uintptr) error
	ReleaseProgram          func(program Handle) error
	CreateKernel            func(program Handle, name string) (Handle, error)
	GetKernelInfo           func(kernel Handle, name uint32, size uintptr, value unsafe.Pointer, needed *uintptr) error
	GetKernelArgInfo        func(kernel Handle, index, name uint32, size uintptr, value unsafe.Pointer, needed *uintptr) error
	GetKernelWorkGroupInfo  func(kernel, device Handle, name uint32, size uintptr, value unsafe.Pointer, needed *uintptr) error
	SetKernelArg            func(kernel Handle, index uint32, size uintptr, value unsafe.Pointer) error
	ReleaseKernel           func(kernel Handle) error

	EnqueueNDRangeKernel       native.Func `args:"9"`
	EnqueueFillBuffer          native.Func `args:"9"`
	EnqueueCopyBuffer          native.Func `args:"9"`
	EnqueueReadBuffer          native.Func `args:"9"`
	EnqueueWriteBuffer         native.Func `args:"9"`
	EnqueueReadImage           native.Func `args:"11"`
	EnqueueWriteImage          native.Func `args:"11"`
	EnqueueCopyImageToBuffer   native.Func `args:"9"`
	EnqueueCopyBufferToImage   native.Func `args:"9"`
	EnqueueMapBuffer           native.Func `args:"10"`
	EnqueueMapImage            native.Func `args:"12"`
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
