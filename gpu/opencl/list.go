// Package opencl is the back end for OpenCL 1.2 and up.
package opencl

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"vkperf/gpu"
	"vkperf/gpu/native"
	"vkperf/gpu/opencl/cl"
)

// Driver is OpenCL's way to its devices.
var Driver = gpu.Driver{API: gpu.OpenCL, List: list, Open: open}

const (
	installLoader = "install the OpenCL loader (Debian and Ubuntu: ocl-icd-libopencl1)"
	installDriver = "install the GPU's OpenCL driver, or pocl-opencl-icd for a software one; " +
		"a driver is found through its file in /etc/OpenCL/vendors, or through OCL_ICD_FILENAMES"
)

// rusticl is the name of Mesa's platform.
const rusticl = "rusticl"

// found is a device that can be measured.
type found struct {
	cl           *cl.API
	platform, id cl.Handle
	info         gpu.Info
	platformName string
	sharing      sharing
}

func list() (infos []gpu.Info, err error) {
	devices, err := find()
	for _, d := range devices {
		infos = append(infos, d.info)
	}
	return infos, err
}

// find returns at least one device, or why there is none.
func find() ([]found, error) {
	api, err := cl.Load()
	if err != nil {
		return nil, gpu.NoDevice(err, !errors.Is(err, native.ErrNotInstalled), installLoader)
	}
	platforms, err := enumerate(api.GetPlatformIDs)
	if err != nil {
		vendors, _ := filepath.Glob("/etc/OpenCL/vendors/*.icd") // the pattern is well formed
		return nil, gpu.NoDevice(err, len(vendors) > 0 || os.Getenv("OCL_ICD_FILENAMES") != "", installDriver)
	}
	var devices []found
	var whyNot error
	var names []string
	for _, platform := range platforms {
		platformName := queryOf(api.GetPlatformInfo, platform).text(cl.PLATFORM_NAME)
		names = append(names, platformName)
		ids, err := enumerate(func(capacity uint32, ids *cl.Handle, count *uint32) error {
			return api.GetDeviceIDs(platform, cl.DEVICE_TYPE_ALL, capacity, ids, count)
		})
		if err != nil && native.StatusOf(err) != cl.DEVICE_NOT_FOUND {
			whyNot = err
		}
		for _, id := range ids {
			device := found{cl: api, platform: platform, platformName: platformName, id: id}
			device.info, err = describe(api, id)
			if err != nil {
				whyNot = err
				continue
			}
			judgeTimer(&device.info, platformName)
			device.info.Ordinal, device.sharing = len(devices), bestSharing(api, id)
			devices = append(devices, device)
		}
	}
	switch {
	case len(devices) > 0:
		return devices, nil
	case whyNot != nil && native.StatusOf(whyNot) == 0: // a device that is too old
		return nil, whyNot
	}
	advice := installDriver
	if slices.Contains(names, rusticl) {
		advice = "name the GPU's driver in RUSTICL_ENABLE, such as v3d, iris or radeonsi"
	}
	return nil, gpu.NoDevice(cmp.Or(whyNot, fmt.Errorf("no device on the platforms %q", names)), len(names) > 0, advice)
}

// judgeTimer notes what is known to be wrong with a platform's times.
func judgeTimer(info *gpu.Info, platform string) {
	info.TimersStall = platform == rusticl
	if strings.HasPrefix(info.Name, "Apple ") && platform == "Apple" {
		info.TimerResolutionNs, info.TimerNote = 0, "OpenCL on Apple silicon gives times that are not in nanoseconds, so it has no device times"
	}
}

// enumerate makes OpenCL's two calls: one for the count, one for the items.
func enumerate[T any](call func(capacity uint32, items *T, count *uint32) error) ([]T, error) {
	var count uint32
	if err := call(0, nil, &count); err != nil || count == 0 {
		return nil, err
	}
	items := make([]T, count)
	if err := call(count, &items[0], nil); err != nil {
		return nil, err
	}
	return items, nil
}

// A query asks one object for its properties, and keeps the first error.
type query struct {
	get func(name uint32, size uintptr, value unsafe.Pointer, needed *uintptr) error
	err error
}

// queryOf binds one of the clGet...Info calls to its object.
func queryOf(get func(object cl.Handle, name uint32, size uintptr, value unsafe.Pointer, needed *uintptr) error, object cl.Handle) *query {
	return &query{get: func(name uint32, size uintptr, value unsafe.Pointer, needed *uintptr) error {
		return get(object, name, size, value, needed)
	}}
}

// queryOn is queryOf for a call that also takes the device.
func (f found) queryOn(get func(object, device cl.Handle, name uint32, size uintptr, value unsafe.Pointer, needed *uintptr) error, object cl.Handle) *query {
	return &query{get: func(name uint32, size uintptr, value unsafe.Pointer, needed *uintptr) error {
		return get(object, f.id, name, size, value, needed)
	}}
}

func value[T any](q *query, name uint32) (v T) {
	q.err = cmp.Or(q.err, q.get(name, unsafe.Sizeof(v), unsafe.Pointer(&v), nil))
	return v
}

func (q *query) text(name uint32) string {
	var size uintptr
	q.err = cmp.Or(q.err, q.get(name, 0, nil, &size))
	text := make([]byte, size+1)
	q.err = cmp.Or(q.err, q.get(name, size+1, unsafe.Pointer(&text[0]), nil))
	return native.GoString(text)
}

func describe(api *cl.API, id cl.Handle) (gpu.Info, error) {
	q := queryOf(api.GetDeviceInfo, id)
	memory := value[uint64](q, cl.DEVICE_GLOBAL_MEM_SIZE)
	info := gpu.Info{
		API: gpu.OpenCL, Name: q.text(cl.DEVICE_NAME), Vendor: q.text(cl.DEVICE_VENDOR), Driver: q.text(cl.DRIVER_VERSION),
		TimerResolutionNs: float64(value[uintptr](q, cl.DEVICE_PROFILING_TIMER_RESOLUTION)),
		Overlaps:          value[uint64](q, cl.DEVICE_QUEUE_PROPERTIES)&cl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0,
		Limits: gpu.Limits{
			MemoryBytes: memory, FreeBytes: memory, MaxBufferBytes: value[uint64](q, cl.DEVICE_MAX_MEM_ALLOC_SIZE),
			MaxGroupSize: uint32(value[uintptr](q, cl.DEVICE_MAX_WORK_GROUP_SIZE)),
			// OpenCL states no limit on groups. These keep NVIDIA's, and global sizes within 32 bits.
			MaxGroups:   [3]uint32{1<<22 - 1, 65535, 65535},
			SharedBytes: uint32(value[uint64](q, cl.DEVICE_LOCAL_MEM_SIZE)),
			MaxBuffers:  uint32(value[uintptr](q, cl.DEVICE_MAX_PARAMETER_SIZE)-4*gpu.MaxPushWords) / 8,
		},
	}
	switch {
	case value[uint64](q, cl.DEVICE_TYPE)&cl.DEVICE_TYPE_CPU != 0, strings.Contains(info.Name, "llvmpipe"):
		info.Type = gpu.Software
	case value[uint32](q, cl.DEVICE_HOST_UNIFIED_MEMORY) != 0, gpu.IsAMDAPU(info.Name):
		info.Type = gpu.Integrated
	default:
		info.Type = gpu.Discrete
	}
	extensions := q.text(cl.DEVICE_EXTENSIONS)
	info.Float16, info.Float64 = strings.Contains(extensions, "cl_khr_fp16"), strings.Contains(extensions, "cl_khr_fp64")
	if strings.Contains(extensions, "cl_nv_compiler_options") { // its compiler takes PTX, which has the ballot and fp16
		info.Float16 = true
		info.SubgroupSize = value[uint32](q, cl.DEVICE_WARP_SIZE_NV)
		info.BallotWidth, info.GroupsMayWait = info.SubgroupSize, true
	}
	if strings.Contains(extensions, "cl_khr_pci_bus_info") {
		pci := value[[4]uint32](q, cl.DEVICE_PCI_BUS_INFO_KHR)
		info.PCIAddress = gpu.PCIAddress(pci[0], pci[1], pci[2], pci[3])
	}
	var major, minor int
	if _, err := fmt.Sscanf(q.text(cl.DEVICE_VERSION), "OpenCL %d.%d", &major, &minor); err != nil || q.err != nil {
		return info, cmp.Or(q.err, fmt.Errorf("%s gives no OpenCL version", info.Name))
	}
	info.APIVersion = fmt.Sprintf("%d.%d", major, minor)
	if major == 1 && minor < 2 {
		return info, fmt.Errorf("%s speaks OpenCL %s, and 1.2 is needed: update its driver", info.Name, info.APIVersion)
	}
	return info, nil
}
