package vulkan

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"vkperf/gpu"
	"vkperf/gpu/spirv"
	"vkperf/gpu/testenv"
	"vkperf/gpu/vulkan/vk"
)

func TestTimer(t *testing.T) {
	for _, c := range []struct {
		name       string
		timer      timer
		begin, end uint64
		want       float64
	}{
		{"wraps", timer{36, 52.0833}, 1<<36 - 10, 5, 781.25},
		{"wraps at 64 bits", timer{64, 1}, math.MaxUint64, 2, 3},
		{"has junk above its valid bits", timer{36, 1}, 7<<40 + 1, 3<<40 + 11, 10},
		{"is missing", timer{0, 1}, 1, 2, math.NaN()},
		{"ends before it begins", timer{64, 1}, 10, 9, math.NaN()},
	} {
		if got := c.timer.elapsedNs(c.begin, c.end); math.IsNaN(got) != math.IsNaN(c.want) || math.Abs(got-c.want) > 0.001 {
			t.Errorf("a timer that %s: got %v ns, want %v", c.name, got, c.want)
		}
	}
}

func TestMemoryTypesSuitTheDevice(t *testing.T) {
	const deviceCoherent = 0x40
	discrete := []uint32{0, local | mappable, local, mappable, mappable | cached, local | deviceCoherent}
	for _, c := range []struct {
		name     string
		flags    []uint32
		allowed  uint32
		memory   gpu.Memory
		discrete bool
		want     []uint32
	}{
		{"a discrete GPU's own", discrete, 0xff, gpu.OnDevice, true, []uint32{2, 1}},
		{"a discrete GPU's staging", discrete, 0xff, gpu.Pinned, true, []uint32{4, 3, 1}},
		{"only what the buffer allows", discrete, 0b1010, gpu.Pinned, true, []uint32{3, 1}},
		{"one type for all", []uint32{local | mappable}, 1, gpu.OnDevice, false, []uint32{0}},
		{"shared memory is mapped, and cached if it can be", []uint32{local, local | mappable, local | mappable | cached, mappable}, 0xf, gpu.OnDevice, false, []uint32{2, 1, 0, 3}},
	} {
		var types []vk.MemoryType
		for _, flags := range c.flags {
			types = append(types, vk.MemoryType{PropertyFlags: flags})
		}
		if got := rankMemoryTypes(types, c.allowed, c.memory, c.discrete); !slices.Equal(got, c.want) {
			t.Errorf("%s: got types %v, want %v", c.name, got, c.want)
		}
	}
}

func TestQueueFamily(t *testing.T) {
	family := func(flags, timerBits uint32) vk.QueueFamilyProperties {
		return vk.QueueFamilyProperties{QueueFlags: flags, TimestampValidBits: timerBits}
	}
	const compute, both, transfer = vk.QUEUE_COMPUTE_BIT, vk.QUEUE_COMPUTE_BIT | vk.QUEUE_GRAPHICS_BIT, 4
	for want, families := range map[int][]vk.QueueFamilyProperties{
		2:  {family(both, 64), family(transfer, 64), family(compute, 64)},
		0:  {family(both, 64), family(compute, 0)},
		-1: {family(transfer, 64)},
	} {
		if got := chooseFamily(families); got != want {
			t.Errorf("chose family %d of %v, want %d", got, families, want)
		}
	}
}

func TestAMissingFeatureIsNamed(t *testing.T) {
	const shader, storage8 = 1, 4448
	p := &physical{version: vk.API_VERSION_1_1, features: features{has: map[string]bool{}}}
	module := &spirv.Module{Version: 0x10300, Capabilities: []uint32{shader, storage8}}
	if err, is := errors.AsType[gpu.UnsupportedError](p.canRun(module)); !is || !strings.Contains(err.Error(), "storageBuffer8BitAccess") {
		t.Errorf("without the feature: %v", err)
	}
	p.features.has["storageBuffer8BitAccess"] = true
	if err := p.canRun(module); err != nil {
		t.Errorf("with it: %v", err)
	}
	module.Version = 0x10500
	if p.canRun(module) == nil {
		t.Error("Vulkan 1.1 took SPIR-V 1.5")
	}
}

// The other tests rely on the layer to object, so it must be seen to.
func TestValidationFindsAMissingBarrier(t *testing.T) {
	if !testenv.CanValidateVulkan() {
		testenv.Missing(t, "vulkan-validationlayers")
	}
	testenv.ValidateVulkan(t)
	device, err := Driver.Open(0)
	if err != nil {
		testenv.Missing(t, err.Error())
	}
	buffer, err := device.NewBuffer(64, gpu.OnDevice)
	if err != nil {
		t.Fatal(err)
	}
	_, err = device.Record(gpu.Plan{Steps: []gpu.Step{gpu.Fill{Dst: buffer}, gpu.Fill{Dst: buffer}}})
	if err == nil || !strings.Contains(err.Error(), "WRITE") {
		t.Errorf("two writes with no barrier: %v", err)
	}
	if err := errors.Join(buffer.Close(), device.Close()); err != nil {
		t.Error(err)
	}
}

func TestBallotsAreNarrowerOnIntel(t *testing.T) {
	for vendor, want := range map[uint32]uint32{intel: 16, 0x1002: 32} {
		p := &physical{
			vendorID: vendor, features: features{has: map[string]bool{"computeFullSubgroups": true}},
			subgroup: vk.PhysicalDeviceSubgroupProperties{SupportedOperations: vk.SUBGROUP_FEATURE_BALLOT_BIT},
			sizeControl: vk.PhysicalDeviceSubgroupSizeControlProperties{
				MinSubgroupSize: 8, MaxSubgroupSize: 32, RequiredSubgroupSizeStages: vk.SHADER_STAGE_COMPUTE_BIT,
			},
		}
		if got := p.ballotWidth(); got != want {
			t.Errorf("vendor %#x: a width of %d, want %d", vendor, got, want)
		}
	}
}

func TestCopyQueues(t *testing.T) {
	const compute, transfer, video = vk.QUEUE_COMPUTE_BIT, vk.QUEUE_TRANSFER_BIT, 0x20
	for name, c := range map[string]struct {
		families []vk.QueueFamilyProperties
		want     []queueID
	}{
		"one queue":      {[]vk.QueueFamilyProperties{{QueueFlags: compute, QueueCount: 1}}, nil},
		"no copy engine": {[]vk.QueueFamilyProperties{{QueueFlags: compute, QueueCount: 4}}, []queueID{{0, 1}, {0, 2}}},
		"one copy engine, and a video decoder": {
			[]vk.QueueFamilyProperties{{QueueFlags: compute, QueueCount: 2}, {QueueFlags: transfer | video, QueueCount: 3}, {QueueFlags: transfer, QueueCount: 1}},
			[]queueID{{2, 0}, {0, 1}},
		},
	} {
		if got := chooseCopyQueues(c.families, 0); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestEveryFormatAndNeedHasItsName(t *testing.T) {
	for _, format := range gpu.Formats() {
		if formatOf(format) == 0 {
			t.Errorf("%s has no VkFormat", format)
		}
	}
	known := slices.Collect(maps.Keys(plainExtensions))
	for _, s := range vk.FeatureStructures {
		known = slices.AppendSeq(append(known, s.Extension), maps.Values(s.Members))
	}
	for _, names := range slices.AppendSeq(slices.Collect(maps.Values(capabilityNeeds)), maps.Values(extensionNeeds)) {
		for name := range strings.FieldsSeq(names) {
			if !slices.Contains(known, name) {
				t.Errorf("%s is needed, and never enabled", name)
			}
		}
	}
}
