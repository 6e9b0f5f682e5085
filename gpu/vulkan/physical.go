package vulkan

import (
	"cmp"
	"fmt"
	"strings"

	"vkperf/gpu"
	"vkperf/gpu/native"
	"vkperf/gpu/vulkan/vk"
)

// physical is what a device says of itself before it is opened.
type physical struct {
	handle             vk.Handle
	info               gpu.Info
	version            uint32 // that both it and the instance speak
	vendorID, driverID uint32
	extensions         map[string]bool
	features           features

	limits        vk.PhysicalDeviceLimits
	subgroup      vk.PhysicalDeviceSubgroupProperties
	sizeControl   vk.PhysicalDeviceSubgroupSizeControlProperties
	floatControls vk.PhysicalDeviceFloatControlsProperties
	memoryTypes   []vk.MemoryType
	family        uint32
	copyQueueIDs  []queueID
	timer         timer
}

// has reports whether an extension is there, or is part of the core since version.
func (p *physical) has(extension string, version uint32) bool {
	return p.extensions[extension] || version != 0 && p.version >= version
}

func (in *instance) describe(handle vk.Handle) (*physical, error) {
	var base vk.PhysicalDeviceProperties
	in.GetPhysicalDeviceProperties(handle, &base)
	name := native.GoString(base.DeviceName[:])
	if base.ApiVersion < vk.API_VERSION_1_1 {
		return nil, fmt.Errorf("%s speaks Vulkan %s, and 1.1 is needed: update its driver", name, versionText(base.ApiVersion))
	}
	offered, err := extensions(func(count *uint32, out *vk.ExtensionProperties) error {
		return in.EnumerateDeviceExtensionProperties(handle, nil, count, out)
	})
	if err != nil {
		return nil, err
	}
	p := &physical{handle: handle, vendorID: base.VendorID, version: min(base.ApiVersion, in.version), limits: base.Limits, extensions: offered}
	families, err := enumerate(func(count *uint32, out *vk.QueueFamilyProperties) error {
		in.GetPhysicalDeviceQueueFamilyProperties(handle, count, out)
		return nil
	})
	family := chooseFamily(families)
	if err != nil || family < 0 {
		return nil, cmp.Or(err, fmt.Errorf("%s has no compute queue", name))
	}
	p.family, p.timer = uint32(family), timer{validBits: families[family].TimestampValidBits, periodNs: base.Limits.TimestampPeriod}
	p.copyQueueIDs = chooseCopyQueues(families, p.family)
	p.features = in.queryFeatures(p)

	p.info = gpu.Info{
		API: gpu.Vulkan, Name: name, Vendor: vendorName(base.VendorID), APIVersion: versionText(base.ApiVersion),
		Type: deviceType(base.DeviceType), TimerResolutionNs: p.timer.resolutionNs(), Overlaps: true,
		Limits: gpu.Limits{
			MaxGroupSize: base.Limits.MaxComputeWorkGroupInvocations, MaxGroups: base.Limits.MaxComputeWorkGroupCount,
			SharedBytes: base.Limits.MaxComputeSharedMemorySize, MaxBuffers: base.Limits.MaxPerStageDescriptorStorageBuffers,
			Float16: p.features.has["shaderFloat16"], Float64: p.features.has["shaderFloat64"],
			GroupsMayWait: base.VendorID == nvidia,
		},
	}
	in.describeExtended(p, base.DriverVersion)
	in.describeMemory(p)
	return p, nil
}

func (in *instance) describeExtended(p *physical, driverVersion uint32) {
	var (
		maintenance vk.PhysicalDeviceMaintenance3Properties
		driver      vk.PhysicalDeviceDriverProperties
		pci         vk.PhysicalDevicePCIBusInfoPropertiesEXT
	)
	all := vk.PhysicalDeviceProperties2{SType: vk.STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2}
	link(&all.PNext, &p.subgroup, vk.STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES)
	link(&all.PNext, &maintenance, vk.STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES)
	if p.has("VK_KHR_driver_properties", vk.API_VERSION_1_2) {
		link(&all.PNext, &driver, vk.STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES)
	}
	if p.features.has["subgroupSizeControl"] {
		link(&all.PNext, &p.sizeControl, vk.STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES)
	}
	if p.has("VK_KHR_shader_float_controls", vk.API_VERSION_1_2) {
		link(&all.PNext, &p.floatControls, vk.STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES)
	}
	if p.extensions["VK_EXT_pci_bus_info"] {
		link(&all.PNext, &pci, vk.STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT)
	}
	in.GetPhysicalDeviceProperties2(p.handle, &all)

	if p.subgroup.SupportedStages&vk.SHADER_STAGE_COMPUTE_BIT == 0 {
		p.subgroup.SupportedOperations = 0
	}
	p.info.SubgroupSize, p.info.BallotWidth = p.subgroup.SubgroupSize, p.ballotWidth()
	p.info.MaxBufferBytes = min(uint64(p.limits.MaxStorageBufferRange), maintenance.MaxMemoryAllocationSize)
	p.info.Driver = cmp.Or(native.GoString(driver.DriverInfo[:]), versionText(driverVersion))
	p.driverID = driver.DriverID
	if p.driverID == vk.DRIVER_ID_MOLTENVK {
		p.info.TimesOnlyWholes, p.info.TimerNote = true, "MoltenVK may put off timestamps to the end of a run of dispatches, so sections have no device times"
	}
	if in.validating {
		p.info.Driver += " with validation, which slows it"
	}
	if pci.SType != 0 {
		p.info.PCIAddress = gpu.PCIAddress(pci.PciDomain, pci.PciBus, pci.PciDevice, pci.PciFunction)
	}
}

// ballotWidth trusts a width only where the pipeline can insist on it: without
// size control a driver may launch narrower or partly filled subgroups.
func (p *physical) ballotWidth() uint32 {
	const widest, widestInSoftware = 32, 16 // lavapipe can be made to report 32, and still runs 16
	control := p.sizeControl
	width := min(control.MaxSubgroupSize, widest)
	if p.vendorID == intel { // a thread has 4 KiB of registers, which 32 lanes of a sort's keys would fill
		width = min(width, max(control.MinSubgroupSize, 16))
	}
	fixed := control.MinSubgroupSize == control.MaxSubgroupSize
	switch {
	case p.subgroup.SupportedOperations&vk.SUBGROUP_FEATURE_BALLOT_BIT == 0,
		!p.features.has["computeFullSubgroups"],
		width < control.MinSubgroupSize,
		!fixed && control.RequiredSubgroupSizeStages&vk.SHADER_STAGE_COMPUTE_BIT == 0,
		p.info.Type == gpu.Software && width > widestInSoftware:
		return 0
	}
	return width
}

func (in *instance) describeMemory(p *physical) {
	var budget vk.PhysicalDeviceMemoryBudgetPropertiesEXT
	all := vk.PhysicalDeviceMemoryProperties2{SType: vk.STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2}
	if p.extensions["VK_EXT_memory_budget"] {
		link(&all.PNext, &budget, vk.STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT)
	}
	in.GetPhysicalDeviceMemoryProperties2(p.handle, &all)
	memory := all.MemoryProperties
	p.memoryTypes = memory.MemoryTypes[:memory.MemoryTypeCount]
	for i, heap := range memory.MemoryHeaps[:memory.MemoryHeapCount] {
		if heap.Flags&vk.MEMORY_HEAP_DEVICE_LOCAL_BIT != 0 || p.info.Type != gpu.Discrete {
			p.info.MemoryBytes = max(p.info.MemoryBytes, heap.Size)
			p.info.FreeBytes = max(p.info.FreeBytes, cmp.Or(budget.HeapBudget[i], heap.Size))
		}
	}
}

func deviceType(vulkanType uint32) gpu.Type {
	switch vulkanType {
	case vk.PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
		return gpu.Discrete
	case vk.PHYSICAL_DEVICE_TYPE_CPU:
		return gpu.Software
	}
	return gpu.Integrated
}

const nvidia, intel = 0x10de, 0x8086

func vendorName(id uint32) string {
	names := map[uint32]string{
		0x1002: "AMD", 0x1010: "Imagination", 0x106b: "Apple", nvidia: "NVIDIA", 0x13b5: "Arm",
		0x14e4: "Broadcom", 0x5143: "Qualcomm", intel: "Intel", 0x10005: "Mesa",
	}
	return cmp.Or(names[id], fmt.Sprintf("vendor %#x", id))
}

func versionText(version uint32) string {
	return strings.TrimSuffix(fmt.Sprintf("%d.%d.%d", version>>22, version>>12&0x3ff, version&0xfff), ".0")
}
