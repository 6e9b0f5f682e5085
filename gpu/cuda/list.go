// Package cuda is the back end for both CUDA and HIP.
package cuda

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"vkperf/gpu"
	"vkperf/gpu/cuda/cu"
	"vkperf/gpu/native"
)

// A backend is one of the two APIs.
type backend struct {
	*cu.Dialect
	api                                      gpu.API
	vendor, kernelModule                     string
	installRuntime, installCompiler, whyNone string
	compiler                                 func() (*cu.Compiler, error) // loads it once
}

// CUDA and HIP are the two APIs' ways to their devices.
var (
	CUDA = backend{
		Dialect: cu.CUDA, api: gpu.CUDA, vendor: "NVIDIA", kernelModule: "nvidia",
		installRuntime:  "install NVIDIA's driver, if this machine has an NVIDIA GPU",
		installCompiler: "install NVRTC from the CUDA toolkit, or set CUDA_PATH to the toolkit's folder",
		whyNone:         "check that nvidia-smi lists it, and CUDA_VISIBLE_DEVICES",
	}.driver()
	HIP = backend{
		Dialect: cu.HIP, api: gpu.HIP, vendor: "AMD", kernelModule: "amdgpu",
		installRuntime:  "install ROCm's HIP runtime (Debian and Ubuntu: libamdhip64-dev), if this machine has an AMD GPU",
		installCompiler: "install hiprtc from ROCm, or set ROCM_PATH to ROCm's folder",
		whyNone:         "check that rocminfo lists it, that you may open /dev/kfd (the render group), and HIP_VISIBLE_DEVICES",
	}.driver()
)

func (b backend) driver() gpu.Driver {
	b.compiler = sync.OnceValues(b.loadCompiler)
	return gpu.Driver{API: b.api, List: b.list, Open: b.open, Compile: b.compile}
}

// start loads the runtime, and counts its devices, of which there is at least one.
func (b backend) start() (*cu.Runtime, int, error) {
	api, err := b.LoadRuntime()
	if err != nil {
		return nil, 0, gpu.NoDevice(err, !errors.Is(err, native.ErrNotInstalled), b.installRuntime)
	}
	var count int32
	err = api.Init(0)
	if err == nil {
		err = api.DeviceGetCount(&count)
	}
	switch status := native.StatusOf(err); {
	case status == cu.ERROR_NO_DEVICE, status == cu.ERROR_INVALID_DEVICE, err == nil && count == 0:
		return nil, 0, fmt.Errorf("the runtime is installed, but finds no %s GPU: %s", b.vendor, b.whyNone)
	case err != nil:
		return nil, 0, gpu.NoDevice(err, native.StatusOf(err) == cu.ERROR_OUT_OF_MEMORY, fmt.Sprintf("if there is an %s GPU, %s", b.vendor, b.whyNone))
	}
	return api, int(count), nil
}

func (b backend) list() ([]gpu.Info, error) {
	api, count, err := b.start()
	if err != nil {
		return nil, err
	}
	if _, err := b.compiler(); err != nil {
		return nil, err
	}
	var infos []gpu.Info
	for ordinal := range count {
		d := &device{backend: b, cu: api}
		if err := d.describe(ordinal); err != nil {
			return nil, err
		}
		infos = append(infos, d.info)
	}
	return infos, nil
}

func (b backend) loadCompiler() (*cu.Compiler, error) {
	compiler, err := b.LoadCompiler()
	if err != nil {
		return nil, gpu.NoDevice(err, !errors.Is(err, native.ErrNotInstalled), b.installCompiler)
	}
	return compiler, nil
}

func (d *device) describe(ordinal int) error {
	if err := d.cu.DeviceGet(&d.id, int32(ordinal)); err != nil {
		return err
	}
	var (
		name, address [256]byte
		version       int32
		memory        uintptr
	)
	err := cmp.Or(
		d.cu.DeviceGetName(&name[0], int32(len(name)), d.id),
		d.cu.DeviceGetPCIBusId(&address[0], int32(len(address)), d.id),
		d.cu.DriverGetVersion(&version),
		d.cu.DeviceTotalMem(&memory, d.id))
	attribute := func(which int32) uint32 {
		var value int32
		err = cmp.Or(err, d.cu.DeviceGetAttribute(&value, which, d.id))
		return uint32(value)
	}
	d.info = gpu.Info{
		API: d.api, Ordinal: ordinal, Name: native.GoString(name[:]), Vendor: d.vendor, Type: gpu.Discrete,
		PCIAddress:        strings.ToLower(native.GoString(address[:])),
		Graphs:            d.cu.GraphInstantiateWithFlags != nil,
		TimerResolutionNs: 500, // as documented for events
		Limits: gpu.Limits{
			MemoryBytes: uint64(memory), FreeBytes: uint64(memory), MaxBufferBytes: uint64(memory),
			MaxGroupSize: attribute(d.MaxThreadsPerBlock),
			MaxGroups:    [3]uint32{attribute(d.MaxGridDimX), attribute(d.MaxGridDimY), attribute(d.MaxGridDimZ)},
			SharedBytes:  attribute(d.MaxSharedMemoryPerBlock),
			MaxBuffers:   (4096 - 4*gpu.MaxPushWords) / 8, // arguments may take 4 KiB
			Float16:      true, Float64: true,
			CacheBytes: uint64(attribute(d.L2CacheSize)), SubgroupSize: attribute(d.WarpSize),
		},
	}
	d.sharesManaged = attribute(d.ConcurrentManagedAccess) != 0
	if attribute(d.Integrated) != 0 {
		d.info.Type = gpu.Integrated
	}
	if d.api == gpu.CUDA {
		d.info.APIVersion = fmt.Sprintf("%d.%d", version/1000, version%1000/10)
		d.info.BallotWidth, d.info.GroupsMayWait = d.info.SubgroupSize, true
		d.optInShared = attribute(d.MaxSharedMemoryPerBlockOptin)
		d.info.Architecture = fmt.Sprintf("sm_%d%d", attribute(d.ComputeCapabilityMajor), attribute(d.ComputeCapabilityMinor))
	} else {
		d.info.APIVersion = fmt.Sprintf("%d.%d", version/10_000_000, version/100_000%100)
		// Left to find the architecture itself, hiprtc 5.7 to 6.2 needs a library that only the development package has.
		d.info.Architecture = d.cu.AMDArchitecture(d.id)
		if gpu.IsAMDAPU(d.info.Architecture) {
			d.info.Type = gpu.Integrated
		}
	}
	// The API knows only its own version, which many releases of the driver share. Linux knows the release.
	release, _ := os.ReadFile("/sys/module/" + d.kernelModule + "/version")
	d.info.Driver = cmp.Or(native.GoString(release), strings.ToUpper(string(d.api))+" "+d.info.APIVersion)
	return err
}
