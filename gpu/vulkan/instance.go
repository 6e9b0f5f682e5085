// Package vulkan is the back end for Vulkan 1.1 and up.
package vulkan

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"unsafe"

	"vkperf/gpu"
	"vkperf/gpu/native"
	"vkperf/gpu/vulkan/vk"
)

// Driver is Vulkan's way to its devices.
var Driver = gpu.Driver{API: gpu.Vulkan, List: list, Open: open}

const (
	installLoader = "install the Vulkan loader (Debian and Ubuntu: libvulkan1; macOS: vulkan-loader and molten-vk)"
	installDriver = "install the GPU's Vulkan driver (Debian, Ubuntu and Raspberry Pi OS: mesa-vulkan-drivers, which has a software one too); " +
		"if one is installed, VK_LOADER_DEBUG=error says why it does not load"
)

// noDriver looks for drivers' manifests where the loader does on Linux.
func noDriver(err error) error {
	installed := os.Getenv("VK_DRIVER_FILES")+os.Getenv("VK_ICD_FILENAMES") != ""
	for _, root := range []string{"/etc", "/usr/share", "/usr/local/share"} {
		manifests, _ := filepath.Glob(root + "/vulkan/icd.d/*.json") // the pattern is well formed
		installed = installed || len(manifests) > 0
	}
	return gpu.NoDevice(err, installed, installDriver)
}

type instance struct {
	*vk.Instance
	gpu.Cleanup
	handle     vk.Handle
	version    uint32
	labels     bool
	validating bool
}

func list() (infos []gpu.Info, err error) {
	in, err := newInstance()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, in.Close()) }()
	physicals, err := in.physicalDevices()
	for _, p := range physicals {
		infos = append(infos, p.info)
	}
	return infos, err
}

func newInstance() (_ *instance, err error) {
	loader, err := vk.Load()
	if err != nil {
		return nil, gpu.NoDevice(err, !errors.Is(err, native.ErrNotInstalled), installLoader)
	}
	in := &instance{validating: os.Getenv(ValidateVariable) != ""}
	defer in.CloseIf(&err)
	if err := loader.EnumerateInstanceVersion(&in.version); err != nil {
		return nil, err
	}
	in.version = min(in.version, vk.API_VERSION_1_3)
	offered, err := extensions(func(count *uint32, out *vk.ExtensionProperties) error {
		return loader.EnumerateInstanceExtensionProperties(nil, count, out)
	})
	if err != nil {
		return nil, err
	}

	info := vk.InstanceCreateInfo{
		SType: vk.STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
		PApplicationInfo: &vk.ApplicationInfo{
			SType: vk.STRUCTURE_TYPE_APPLICATION_INFO, PApplicationName: native.CString("vkperf"), ApiVersion: in.version,
		},
	}
	var enabled []string
	if name := "VK_KHR_portability_enumeration"; offered[name] { // or MoltenVK stays hidden
		enabled, info.Flags = append(enabled, name), vk.INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR
	}
	if name := "VK_EXT_debug_utils"; offered[name] || in.validating {
		enabled, in.labels = append(enabled, name), true
	}
	if in.validating {
		enabled = append(enabled, askForValidation(&info))
	}
	info.EnabledExtensionCount, info.PpEnabledExtensionNames = uint32(len(enabled)), native.CStrings(enabled)

	switch err := loader.CreateInstance(&info, vk.Null, &in.handle); {
	case native.StatusOf(err) == vk.ERROR_LAYER_NOT_PRESENT:
		return nil, fmt.Errorf("%w: install vulkan-validationlayers, or unset %s", err, ValidateVariable)
	case err != nil:
		return nil, noDriver(err)
	}
	in.Instance, err = loader.Instance(in.handle)
	if err != nil {
		return nil, err
	}
	in.AddFunc(func() { in.DestroyInstance(in.handle, vk.Null) })
	if in.validating {
		return in, in.listenToValidation()
	}
	return in, nil
}

// physicalDevices returns the devices that can be measured, of which there is at least one.
func (in *instance) physicalDevices() ([]*physical, error) {
	handles, err := enumerate(func(count *uint32, out *vk.Handle) error {
		return in.EnumeratePhysicalDevices(in.handle, count, out)
	})
	if err != nil {
		return nil, noDriver(err)
	}
	var usable []*physical
	var whyNot error
	for _, handle := range handles {
		p, err := in.describe(handle)
		if err != nil {
			whyNot = err
			continue
		}
		p.info.Ordinal, usable = len(usable), append(usable, p)
	}
	if len(handles) == 0 {
		return nil, noDriver(errors.New("no device"))
	}
	if len(usable) == 0 {
		return nil, whyNot
	}
	return usable, nil
}

// enumerate makes Vulkan's two calls: one for the count, one for the items.
func enumerate[T any](call func(count *uint32, items *T) error) ([]T, error) {
	var count uint32
	if err := call(&count, nil); err != nil || count == 0 {
		return nil, err
	}
	items := make([]T, count)
	err := call(&count, unsafe.SliceData(items))
	return items[:count], err
}

func extensions(call func(count *uint32, items *vk.ExtensionProperties) error) (map[string]bool, error) {
	properties, err := enumerate(call)
	names := map[string]bool{}
	for _, p := range properties {
		names[native.GoString(p.ExtensionName[:])] = true
	}
	return names, err
}

// link puts a structure at the head of a pNext chain.
func link[T any](head *unsafe.Pointer, structure *T, sType uint32) {
	base := (*vk.BaseOutStructure)(unsafe.Pointer(structure))
	base.SType, base.PNext = sType, (*vk.BaseOutStructure)(*head)
	*head = unsafe.Pointer(structure)
}
