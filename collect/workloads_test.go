package collect

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"vkperf/collect/sample"
	"vkperf/gpu"
	"vkperf/gpu/testenv"
)

var memoryWorkloads = []string{"fill", "copy", "read", "fill-copy", "upload", "download", "managed"}

// One unit more than a row of workgroups holds, and one vector more than a binding does.
func TestWorkloadsAreRightPastTheDevicesLimits(t *testing.T) {
	testenv.ValidateVulkan(t)
	small := func(d *gpu.Info) { d.MaxGroups[0], d.MaxBufferBytes = 3, 1<<20 }
	verified(t, Config{Settings: running("vp9-mc"), Sizes: []uint64{1, 31, 33, 3*32 + 1, 1001}}, small)
	verified(t, Config{
		Settings: running(memoryWorkloads...), Sizes: []uint64{16, 4112, 1<<20 + 16, 3 << 20},
		Params: map[string][]string{"method": {"kernel", "api"}, "memory": {"pageable", "pinned"}},
	}, small)
	verified(t, Config{Settings: running("sort-u32"), Backends: []string{"vulkan"}, Sizes: []uint64{5000, 40_000}}, small)
}

func TestComputeIsRightInEveryType(t *testing.T) {
	testenv.ValidateVulkan(t)
	config := Config{Settings: running("compute"), Sizes: []uint64{1 << 19, 7 << 19, 1 << 28}, Params: map[string][]string{"type": {"fp32", "fp64", "int32"}}}
	verified(t, config, func(d *gpu.Info) { d.MaxGroups[0] = 3 })
	config.Sizes = config.Sizes[:2]
	config.Backends, config.Params["type"] = []string{"vulkan"}, []string{"fp16"} // PoCL has none
	verified(t, config, nil)
}

func TestVP9FitsARaspberryPi(t *testing.T) {
	testenv.ValidateVulkan(t)
	verified(t, Config{Settings: running("vp9-mc"), Sizes: []uint64{32400}}, raspberryPi5)
}

// sortConfig has the sizes at which sorts break, and seeded ones of every order of magnitude up to most.
func sortConfig(seed uint64, backend string, most uint64) Config {
	random := rand.New(rand.NewPCG(seed, 0))
	sizes := []uint64{1, 255, 257, 1025, 65537}
	for limit := most; limit > 64; limit /= 8 {
		sizes = append(sizes, limit-random.Uint64N(limit/2))
	}
	slices.Sort(sizes)
	config := Config{
		Settings: running("sort-u32", "sort-u64"), Sizes: slices.Compact(sizes),
		Params: map[string][]string{"order": {"few", []string{"random", "sorted", "reverse", "skewed"}[seed%4]}, "layout": {"linear", "slab"}},
	}
	config.Seed = seed
	if backend != "" {
		config.Backends = []string{backend}
	}
	return config
}

// radixOnly drops the sizes that are too small for a radix sort, which alone uses subgroups and chains.
func radixOnly(config Config) Config {
	config.Sizes = slices.DeleteFunc(config.Sizes, func(size uint64) bool { return size <= 1<<14 })
	return config
}

// narrowGuards leaves no room for the far guards, which are slow where there are many cases, or a simulator.
func narrowGuards(d *gpu.Info) { d.MaxBufferBytes = 4 << 20 }

// lavapipe's own width is 8, at which the other tests run.
func TestSortAtOtherSubgroupWidths(t *testing.T) {
	testenv.ValidateVulkan(t)
	for seed, width := range []uint64{4, 16, 32} {
		t.Run(fmt.Sprint(width), func(t *testing.T) {
			t.Setenv("LP_NATIVE_VECTOR_WIDTH", fmt.Sprint(32*width))
			config := radixOnly(sortConfig(uint64(seed+3), "vulkan", 30_000))
			config.Devices = []string{"llvmpipe"}
			if !hasDevice(t, "llvmpipe") {
				testenv.Missing(t, "lavapipe (mesa-vulkan-drivers)")
			}
			if got := factValues(verified(t, config, narrowGuards), sample.FactSubgroupSize); !slices.Equal(got, []string{fmt.Sprint(width)}) {
				t.Errorf("ran with subgroups of %v", got)
			}
		})
	}
}

func hasDevice(t *testing.T, name string) bool {
	return slices.ContainsFunc(Discover(t.Context(), []string{"vulkan"}, DefaultTimeout).Devices, func(d gpu.Info) bool { return strings.Contains(d.Name, name) })
}

// On a machine with a GPU these run there, through every API, and reach the sizes of its radix sort.
func TestSortOnEveryDevice(t *testing.T) {
	testenv.ValidateVulkan(t)
	most, withBallots := uint64(30_000), "vulkan" // PoCL has none to take away
	if slices.ContainsFunc(Discover(t.Context(), nil, DefaultTimeout).Devices, func(d gpu.Info) bool { return d.Type == gpu.Discrete }) {
		most, withBallots = 5_000_000, ""
	}
	asItIs := sortConfig(0, "", most)
	asItIs.Params["order"] = append(asItIs.Params["order"], "reverse") // the other tests have it only for the radix sort
	for _, c := range []struct {
		name, algorithm string
		config          Config
		reshape         func(*gpu.Info)
	}{
		{"as it is", "radix", asItIs, nil},
		{"within a Raspberry Pi 5's limits", "counted", sortConfig(1, "", most), raspberryPi5},
		{"within those limits and without ballots", "counted", radixOnly(sortConfig(2, withBallots, most)), func(d *gpu.Info) { raspberryPi5(d); d.BallotWidth = 0 }},
	} {
		t.Run(c.name, func(t *testing.T) {
			usedAlgorithm(t, verified(t, c.config, c.reshape), c.algorithm)
		})
	}
}

// PoCL gives each workgroup a thread until it ends, so one may wait on another there too.
func TestChainedSort(t *testing.T) {
	usedAlgorithm(t, verified(t, radixOnly(sortConfig(7, "opencl", 200_000)), func(d *gpu.Info) { d.GroupsMayWait = true }), "chained")
}

func usedAlgorithm(t *testing.T, set sample.Set, kind string) {
	if algorithms := factValues(set, "algorithm"); !strings.Contains(strings.Join(algorithms, " "), kind) {
		t.Errorf("no sort was %s: %q", kind, algorithms)
	}
}

var simulateRadix = flag.Bool("simulate-radix", false, "put the radix sort through Oclgrind too, which takes minutes")

// Oclgrind simulates a device, enforces the limits that it is given, and prints every race and stray access.
func TestKernelsHaveNoRacesAndFitSixteenKiB(t *testing.T) {
	libraries, err := filepath.Glob("/usr/lib*/oclgrind/liboclgrind-rt-icd.so")
	if err != nil || len(libraries) == 0 {
		testenv.Missing(t, "oclgrind")
	}
	vendors := t.TempDir()
	log := filepath.Join(vendors, "findings")
	if err := os.WriteFile(filepath.Join(vendors, "oclgrind.icd"), []byte(libraries[0]), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{
		"OCL_ICD_VENDORS": vendors, "OCLGRIND_DATA_RACES": "1", "OCLGRIND_UNIFORM_WRITES": "1", "OCLGRIND_LOG": log,
		"OCLGRIND_BUILD_OPTIONS": "-cl-opt-disable", "OCLGRIND_LOCAL_MEM_SIZE": "16384", "OCLGRIND_MAX_WGSIZE": "256",
	} {
		t.Setenv(name, value)
	}
	runs := map[uint64][]string{48: {"vp9-mc", "read", "copy"}, 1025: {"sort-u32"}}
	if *simulateRadix {
		runs[16385] = []string{"sort-u32", "sort-u64"}
	}
	for size, workloads := range runs {
		config := Config{Settings: running(workloads...), Backends: []string{"opencl"}, Sizes: []uint64{size}}
		config.MaxDispatch = 10 * time.Minute
		set := verified(t, config, narrowGuards)
		if shared := factValues(set, sample.FactSharedBytes); !slices.Equal(shared, []string{"16384"}) {
			t.Fatalf("ran with %v bytes of shared memory", shared)
		}
		if findings, err := os.ReadFile(log); err != nil || len(findings) > 0 {
			t.Errorf("%v: %v %.2000s", workloads, err, findings)
		}
	}
}
