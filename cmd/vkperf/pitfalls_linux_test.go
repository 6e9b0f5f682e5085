package main

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"vkperf/collect/sample"
)

func TestWorkThatIsNeverDoneGetsNoTime(t *testing.T) {
	t.Parallel()
	p := vkperf(t, "collect vp9-mc upload --backend vulkan --sizes 64 --quick -o run.csv", append(faultyVulkan(t), "FAULT=idle")...)
	file := p.ends(exitBad).says("64 of 64 blocks", "never written", "(phase ").read("run.csv")
	file.has(sample.FactVerified, sample.VerifiedFailed)
	for _, s := range file.Series {
		if s.Backend == "vulkan" && s.Workload != "upload" {
			t.Errorf("%v has samples", s.Case)
		}
	}
	if len(file.sizes(sample.Resident)) != 1 {
		t.Error("the other workload did not go on")
	}
}

func TestNoDispatchMeetsTheWatchdog(t *testing.T) {
	t.Parallel()
	// 4096 blocks are 128 workgroups, and would take 600 ms.
	env := append(faultyVulkan(t), "FAULT=hardware,slow", "FAULT_US=4700")
	const line = "collect vp9-mc --backend vulkan --verify-only -o run.csv --sizes "
	file := vkperf(t, line+"32,4096", env...).ends(exitDone).says("skipped vp9-mc resident, size 4096", "--max-dispatch").read("run.csv")
	for _, fact := range file.facts(sample.FactVerified) {
		if fact.Backend == "vulkan" && fact.Size != 32 {
			t.Errorf("%v was run", fact.Case)
		}
	}
	file.has(sample.FactSkipped, "watchdog")
	if skips := vkperf(t, line+"4096 --max-dispatch 5s --cores 1", env...).ends(exitDone).read("run.csv").facts(sample.FactSkipped); len(skips) > 0 {
		t.Errorf("with the cap raised: %v", skips)
	}
}

// Lavapipe, called discrete, takes the paths that need staging buffers.
func TestTheDiscretePathsAreValid(t *testing.T) {
	t.Parallel()
	env := append(faultyVulkan(t), "FAULT=discrete", "VKPERF_VALIDATE=1")
	verify := func(what, cases string) {
		vkperf(t, "collect --backend vulkan --verify-only --param inflight=1,2 "+what, env...).ends(exitDone).says(cases + " cases verified")
	}
	verify("vp9-mc upload download managed fill-copy --sizes 4K --param method=kernel,api --param memory=pageable,pinned", "25")
	// Transfers that end on a slot's edge, just past it, and after the ring has come round.
	verify("upload download --sizes 1M,1048592,4M,9437200", "16")
	verify("vp9-mc --sizes 40001", "7")
}

func TestWithoutATimerThereIsHostTimeOnly(t *testing.T) {
	t.Parallel()
	p := vkperf(t, "collect vp9-mc --backend vulkan --sizes 8 --quick -o run.csv", append(faultyVulkan(t), "FAULT=timerless")...)
	for _, s := range p.ends(exitDone).read("run.csv").Series {
		if slices.ContainsFunc(s.Points, func(p sample.Point) bool { return !math.IsNaN(p.DeviceNs) }) {
			t.Errorf("%v %s has device times", s.Case, s.Name)
		}
	}
	vkperf(t, "analyze "+p.path("run.csv")).ends(exitDone).says("no timer")
}

func TestCheckPassesOnlyAHealthyGPU(t *testing.T) {
	t.Parallel()
	env := faultyVulkan(t)
	check := func(fault string) *process {
		return vkperf(t, "check --backend vulkan", append(env, "FAULT="+fault, "FAULT_US=40")...)
	}
	check("").ends(exitBad).says("is not a GPU", "FAILED")
	check("hardware,slow").ends(exitBad).says("stalled", "FAILED") // at a little under 1 GiB/s
	check("hardware,idle").ends(exitBad).says("never written", "FAILED")
	vkperf(t, "check --device llvmpipe", "VK_ICD_FILENAMES="+lavapipe(t)).ends(exitDone).says("fill-copy", "managed", "GB/s", "PASSED")
}

func TestADiffSeesTheFallBackToSoftware(t *testing.T) {
	t.Parallel()
	const line = "collect vp9-mc --backend vulkan --sizes 1 --quick --rounds 1 -o run.csv"
	env := faultyVulkan(t)
	healthy, broken := vkperf(t, line, append(env, "FAULT=hardware")...).ends(exitDone), vkperf(t, line, append(env, "FAULT=")...).ends(exitDone)
	vkperf(t, "diff "+healthy.path("run.csv")+" "+broken.path("run.csv")).ends(exitBad).says("lost")
}

func TestTwoDevicesOfOneNameStayApart(t *testing.T) {
	t.Parallel()
	manifest, err := os.ReadFile(lavapipe(t))
	second := filepath.Join(t.TempDir(), "second.json")
	if err != nil || os.WriteFile(second, manifest, 0o600) != nil {
		t.Fatal(err)
	}
	env := "VK_ICD_FILENAMES=" + lavapipe(t) + ":" + second
	vkperf(t, "devices --format json", env).ends(exitDone).says(`) #2"`)
	names := map[string]bool{}
	for _, s := range vkperf(t, "collect fill --backend vulkan --sizes 4K --quick --rounds 1 -o -", env).ends(exitDone).read("-").Series {
		names[s.Device] = true
	}
	if len(names) != 2 {
		t.Errorf("devices %v", names)
	}
}

func TestABrokenDriverLeavesTheOthers(t *testing.T) {
	t.Parallel()
	manifest := filepath.Join(t.TempDir(), "broken.json")
	if err := os.WriteFile(manifest, []byte(`{"file_format_version": "1.0.0", "ICD": {"library_path": "/no/such.so", "api_version": "1.3.0"}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	env := "VK_ICD_FILENAMES=" + manifest
	vkperf(t, "devices", env).ends(exitDone).says("mesa-vulkan-drivers", "VK_LOADER_DEBUG")
	vkperf(t, "collect fill --sizes 4K --verify-only", env).ends(exitDone).says("measuring opencl")
	vkperf(t, "collect fill --backend vulkan -o run.csv", env).ends(exitUnable).says("mesa-vulkan-drivers")
}

func TestWithNoGPULibraryAtAll(t *testing.T) {
	t.Parallel()
	hidden := t.TempDir()
	for _, name := range []string{"libvulkan.so.1", "libOpenCL.so.1", "libOpenCL.so", "libcuda.so.1", "libamdhip64.so", "libamdhip64.so.5"} {
		if err := os.WriteFile(filepath.Join(hidden, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	env := "LD_LIBRARY_PATH=" + hidden
	samples, err := filepath.Abs("../../analyze/testdata/pi5-published.csv")
	if err != nil {
		t.Fatal(err)
	}
	vkperf(t, "devices", env).ends(exitDone).says("libvulkan1", "ocl-icd-libopencl1", "NVIDIA's", "libamdhip64-dev")
	vkperf(t, "run", env).ends(exitUnable).says("no GPU to measure", "libvulkan1")
	vkperf(t, "check", env).ends(exitBad).says("FAILED")
	vkperf(t, "analyze "+samples, env).ends(exitDone).says("RED")
	vkperf(t, "report "+samples, env).ends(exitDone).says("wrote report.html")

	// The dynamic loader names every library that it looks for.
	for _, line := range []string{"--help", "analyze " + samples} {
		p := vkperf(t, line, "LD_DEBUG=libs").ends(exitDone).says("find library=libc.so")
		if driver := regexp.MustCompile(`(?i)library=lib(vulkan|opencl|cuda|amdhip|nv)`).Find(p.stderr.Bytes()); driver != nil {
			t.Errorf("%s looked for %s", line, driver)
		}
	}
}

func TestASmallBoardSkipsLargeSizes(t *testing.T) {
	t.Parallel()
	proc := t.TempDir() // gopsutil reads HOST_PROC in place of /proc
	if err := os.WriteFile(filepath.Join(proc, "meminfo"), []byte("MemTotal: 2097152 kB\nMemFree: 1048576 kB\nMemAvailable: 1048576 kB\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	p := vkperf(t, "collect copy --backend vulkan --sizes 1M,512M --verify-only", "HOST_PROC="+proc, "VK_ICD_FILENAMES="+lavapipe(t))
	p.ends(exitDone).says("it needs 1024 MiB of the host's memory, and 683 MiB can be spared", "1 case verified, 1 skipped")
}
