package cu

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"vkperf/gpu/native"
)

// Attributes are one API's numbers for DeviceGetAttribute.
type Attributes struct {
	MaxThreadsPerBlock, MaxGridDimX, MaxGridDimY, MaxGridDimZ, MaxSharedMemoryPerBlock int32
	WarpSize, Integrated, L2CacheSize                                                  int32
	ConcurrentManagedAccess                                                            int32
	MaxSharedMemoryPerBlockOptin                                                       int32 // CUDA only
	ComputeCapabilityMajor, ComputeCapabilityMinor                                     int32
}

// A Dialect is what differs between the two APIs.
type Dialect struct {
	Attributes
	prefix, compilerPrefix string
	homeVariables          []string // that name the toolkit's folder
	defaultHome            string
	libraries, compilers   map[string][]string // by operating system
}

var CUDA = &Dialect{
	Attributes: Attributes{
		MaxThreadsPerBlock: 1, MaxGridDimX: 5, MaxGridDimY: 6, MaxGridDimZ: 7, MaxSharedMemoryPerBlock: 8,
		WarpSize: 10, Integrated: 18, L2CacheSize: 38, ComputeCapabilityMajor: 75, ComputeCapabilityMinor: 76,
		ConcurrentManagedAccess: 89, MaxSharedMemoryPerBlockOptin: 97,
	},
	prefix: "cu", compilerPrefix: "nvrtc", homeVariables: []string{"CUDA_PATH"}, defaultHome: "/usr/local/cuda",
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
		ConcurrentManagedAccess: 9,
	},
	prefix: "hip", compilerPrefix: "hiprtc", homeVariables: []string{"ROCM_PATH", "HIP_PATH"}, defaultHome: "/opt/rocm",
	libraries: map[string][]string{
		"linux":   {"libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"},
		"windows": {"amdhip64_7.dll", "amdhip64_6.dll", "amdhip64.dll"},
	},
	// Before ROCm 5.3, hiprtc is part of the runtime.
	compilers: map[string][]string{
		"linux":   {"libhiprtc.so", "libhiprtc.so.7", "libhiprtc.so.6", "libhiprtc.so.5", "libamdhip64.so.5"},
		"windows": {"hiprtc[0-9]*.dll"}, // such as hiprtc0602.dll
	},
}

// inToolkit lists the files or folders that match a pattern in each of the toolkit's possible homes.
func (d *Dialect) inToolkit(pattern ...string) (paths []string) {
	homes := []string{d.defaultHome}
	for _, variable := range slices.Backward(d.homeVariables) {
		homes = slices.Insert(homes, 0, os.Getenv(variable))
	}
	for _, home := range homes {
		if home != "" {
			matches, _ := filepath.Glob(filepath.Join(home, filepath.Join(pattern...))) // a bad pattern matches nothing
			paths = append(paths, matches...)
		}
	}
	return paths
}

// candidates are names for the system's path, and then files in the toolkit.
func (d *Dialect) candidates(names []string) []string {
	paths := slices.Clone(names)
	for _, name := range names {
		for _, folder := range []string{"lib64", "lib", "bin", "bin/x64"} {
			paths = append(paths, d.inToolkit(folder, name)...)
		}
	}
	return paths
}

func (d *Dialect) open(bySystem map[string][]string) (*native.Library, error) {
	return native.Open(d.candidates(bySystem[runtime.GOOS])...)
}

// IncludeOptions let a kernel include the toolkit's headers, such as cuda_fp16.h.
func (d *Dialect) IncludeOptions() (options []string) {
	for _, folder := range slices.Concat(d.inToolkit("include"), d.inToolkit("include", "cccl")) {
		options = append(options, "-I"+folder)
	}
	return options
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
