package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"vkperf/collect/sample"
	"vkperf/gpu/testenv"
)

const briefly = " --rounds 1 --iters 3 --warmup 0 -o run.csv"

// unusedKernel is for a kernel file of which only the baseline is run.
const unusedKernel = `opencl = "unused.cl"
workgroup = 1
grid = "n"`

// kernelIn copies a folder of testdata/kernels, and gives it a kernel file if that is not empty.
func kernelIn(t *testing.T, name, kernelFile string) string {
	testenv.Tool(t, "cc")
	folder := filepath.Join(t.TempDir(), name)
	err := os.CopyFS(folder, os.DirFS(filepath.Join("testdata/kernels", name)))
	if err == nil && kernelFile != "" {
		err = os.WriteFile(filepath.Join(folder, "kernel.toml"), []byte(kernelFile), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

// fails checks that a back end's cases at some params and size fail for a reason, and have no time.
func (w written) fails(backend, params string, size uint64, reason ...string) {
	w.t.Helper()
	meant := func(c sample.Case) bool { return c.Backend == backend && c.Params == params && c.Size == size }
	found := slices.DeleteFunc(w.facts(sample.FactMismatch), func(f sample.Fact) bool { return !meant(f.Case) })
	if len(found) == 0 || slices.ContainsFunc(w.Series, func(s sample.Series) bool { return meant(s.Case) }) {
		w.t.Errorf("%s %s at %d has a time, or did not fail", backend, params, size)
	}
	for _, fact := range found {
		for _, part := range reason {
			if !strings.Contains(fact.Value, part) {
				w.t.Errorf("%s %s: %q lacks %q", backend, params, fact.Value, part)
			}
		}
	}
}

// passes checks that a back end's cases at some params are all verified.
func (w written) passes(backend, params string) {
	w.t.Helper()
	found := slices.DeleteFunc(w.facts(sample.FactVerified), func(f sample.Fact) bool { return f.Backend != backend || f.Params != params })
	if len(found) == 0 || slices.ContainsFunc(found, func(f sample.Fact) bool { return f.Value != sample.VerifiedOK }) {
		w.t.Errorf("%s %s is not verified: %v", backend, params, w.facts(sample.FactMismatch))
	}
}

func TestWrongKernelsAreNeverVerified(t *testing.T) {
	for _, c := range []struct {
		folder, failing string
		reason          []string
	}{
		{"writes-past-end", "vulkan opencl", []string{"o: the kernel wrote outside its 4000 bytes, up to 4 bytes past its end"}},
		{"reads-past-end", "vulkan opencl", []string{"a: the kernel's answer depends on bytes outside this buffer, past its end"}},
		{"kernel-changes-input", "opencl", []string{"a: the kernel changed", "inplace"}},
		{"baseline-changes-input", "cpu", []string{"a: the baseline changed", "inplace"}},
		{"stale-scratch", "opencl", []string{"s: the kernel's answer depends on what its last execution left"}},
		{"zeros-in-tolerance", "vulkan opencl cpu", []string{"o: its tolerance proves nothing"}},
	} {
		t.Run(c.folder, func(t *testing.T) {
			t.Parallel()
			backends := strings.Fields(c.failing)
			run := vkperf(t, "collect "+kernelIn(t, c.folder, "")+" --sizes 1000 --backend "+strings.Join(backends, ",")+briefly).ends(exitBad).read("run.csv")
			for _, backend := range backends {
				run.fails(backend, "", 1000, c.reason...)
			}
			if !slices.Contains(backends, "cpu") {
				run.passes("cpu", "")
			}
		})
	}
}

func TestPaddingIsNotCompared(t *testing.T) {
	t.Parallel()
	vkperf(t, "collect "+kernelIn(t, "odd-bytes", "")+" --backend opencl"+briefly).ends(exitDone).read("run.csv").passes("opencl", "")
}

func TestTooMuchSharedMemoryIsSkipped(t *testing.T) {
	t.Parallel()
	run := vkperf(t, "collect "+kernelIn(t, "too-much-shared", "")+" --sizes 1000 --backend vulkan,opencl"+briefly).ends(exitDone).read("run.csv")
	for _, backend := range []string{"vulkan", "opencl"} {
		run.passes(backend, "T=256")
		if !slices.ContainsFunc(run.facts(sample.FactSkipped), func(f sample.Fact) bool {
			return f.Backend == backend && f.Params == "T=1048576" && strings.Contains(f.Value, "shared memory; the device's limit is")
		}) {
			t.Errorf("%s: %v", backend, run.facts(sample.FactSkipped))
		}
	}
}

// The shader takes its size from length(), so FAULT=0 shows that guards leave that true.
func TestEveryKindOfStrayIsNamed(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "glslangValidator")
	collect := func(faults string) written {
		return vkperf(t, "collect "+kernelIn(t, "strays", "")+" --backend vulkan,opencl --param FAULT="+faults+briefly, "VKPERF_VALIDATE=1").ends(exitBad).read("run.csv")
	}
	run, rest := collect("0,1,2,3,4,5"), collect("6,7,8,9,10,11") // all at once would be searched
	run.Series, run.Facts = append(run.Series, rest.Series...), append(run.Facts, rest.Facts...)
	const reads = "answer depends on bytes outside this buffer"
	for _, backend := range []string{"vulkan", "opencl", "cpu"} {
		before, justBefore := "before its start", "up to 4 bytes before its start"
		if backend == "vulkan" {
			before, justBefore = "below zero", "below zero"
		}
		run.passes(backend, "FAULT=0")
		for fault, reason := range [][]string{
			{"o: ", "wrote outside", justBefore},
			{"a: ", reads, before},
			{"o: ", "up to 12 bytes past its end"},
			{"o: ", "up to 4000000 bytes past its end"},
			{"o: ", "up to 4 bytes past its end"},
			{"a: ", reads},
			{"a: ", reads},
			{"a: ", reads},
			{"a: ", "wrote outside"},
			{"o: ", reads},
			{"a: ", "inplace"},
		} {
			run.fails(backend, fmt.Sprint("FAULT=", fault+1), 256, reason...)
		}
	}
}

func TestAnAnswerMustNotRestOnAnEarlierExecution(t *testing.T) {
	const stale = "s: the baseline's answer depends on what its last execution left"
	for _, c := range []struct {
		name, baseline, fill string
		size                 uint64
		reason               string
	}{
		{"a maximum that the second input changes", "stale", "random", 5, stale},
		{"one that every random input reaches", "stale", "random", 4000, stale},
		{"an input that has no seed", "stale", "ramp()", 100, stale},
		{"a remembered answer", "remembers", "random", 5, "must not remember its answer"},
		{"one to an input that has no seed", "remembers", "ramp()", 100, "must not remember its answer"},
		{"an answer that the last unit does not change", "right", "ramp()", 300, ""},
		{"a kernel that tidies up, and counts its calls", "tidy", "ramp()", 100, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			folder := kernelIn(t, "state", fmt.Sprintf(`sizes = [%d]
`+unusedKernel+`
buffer = [
  { name = "a", role = "in", bytes = "n", fill = %q },
  { name = "o", role = "out", type = "u32", bytes = 4 },
  { name = "s", role = "scratch", type = "u32", bytes = 12 },
]
cpu = { sources = "k.c", reference = "right", baseline = %q, serial = true }`, c.size, c.fill, c.baseline))
			p := vkperf(t, "collect "+folder+" --backend cpu"+briefly)
			if c.reason == "" {
				p.ends(exitDone).read("run.csv").passes("cpu", "")
				return
			}
			p.ends(exitBad).read("run.csv").fails("cpu", "", c.size, c.reason)
		})
	}
}

func TestAVariedInputMustNotMakeARingOfAList(t *testing.T) {
	t.Parallel()
	folder := kernelIn(t, "state", `sizes = [100]
`+unusedKernel+`
buffer = [
  { name = "a", role = "in", bytes = "4 * n", fill = "chain()" },
  { name = "o", role = "out", type = "u32", bytes = 4 },
  { name = "s", role = "scratch", bytes = 4 },
]
cpu = { sources = "k.c", reference = "length", serial = true }`)
	vkperf(t, "collect "+folder+" --backend cpu --timeout 10s"+briefly).ends(exitDone).read("run.csv").passes("cpu", "")
}

func TestAnInputMustNotChangeDuringTheSamples(t *testing.T) {
	t.Parallel()
	folder := kernelIn(t, "state", `sizes = [100]
`+unusedKernel+`
buffer = [
  { name = "a", role = "in", bytes = "n" },
  { name = "o", role = "out", type = "u32", bytes = 4 },
  { name = "s", role = "scratch", bytes = 4 },
]
cpu = { sources = "k.c", reference = "right", baseline = "clears_late", serial = true }`)
	run := vkperf(t, "collect "+folder+" --backend cpu --rounds 1 --iters 60 -o run.csv").ends(exitBad).read("run.csv")
	run.fails("cpu", "", 100, "a: the baseline changed", "inplace")
}

func TestAResultMustNotStartFromItsOutput(t *testing.T) {
	t.Parallel()
	collect := func(reference, baseline string, exit int) written {
		folder := kernelIn(t, "state", fmt.Sprintf(`sizes = [100]
`+unusedKernel+`
buffer = [
  { name = "a", role = "in", bytes = "n" },
  { name = "o", role = "out", type = "u32", bytes = 8 },
  { name = "s", role = "scratch", bytes = 4 },
]
cpu = { sources = "k.c", reference = %q, baseline = %q, serial = true }`, reference, baseline))
		return vkperf(t, "collect "+folder+" --backend cpu"+briefly).ends(exit).read("run.csv")
	}
	collect("high", "raises", exitBad).fails("cpu", "", 100, `o: the baseline's answer depends on what this "out" buffer held`, "inplace")
	collect("one_bit", "one_bit", exitDone).passes("cpu", "")
}

func TestAToleranceMustNotPassAnUnchangedInput(t *testing.T) {
	t.Parallel()
	collect := func(baseline string, tolerance float64, exit int) written {
		folder := kernelIn(t, "state", fmt.Sprintf(`sizes = [100]
`+unusedKernel+`
buffer = [
  { name = "a", role = "inplace", type = "f32", bytes = "4 * n", tolerance = { relative = %g } },
  { name = "o", role = "scratch", bytes = 4 },
  { name = "s", role = "scratch", bytes = 4 },
]
cpu = { sources = "k.c", reference = "nudge", baseline = %q, serial = true }`, tolerance, baseline))
		return vkperf(t, "collect "+folder+" --backend cpu"+briefly).ends(exit).read("run.csv")
	}
	collect("idle", 0.01, exitBad).fails("cpu", "", 100, "a: its tolerance proves nothing")
	collect("nudge", 0.0001, exitDone).passes("cpu", "")
}

func TestABaselinesOwnThreadsGetTheCoresOfTheirCase(t *testing.T) {
	if runtime.NumCPU() < 2 {
		testenv.Missing(t, "a second core")
	}
	const all = "2 threads, many cores, 20000 units"
	for _, c := range []struct {
		baseline, reference string
		serial              bool
		oneCore             string // what it logs there; empty if it has no threads
		variants            int
	}{
		{"openmp", "plain", false, "1 threads, one core, 20000 units", 2},
		{"openmp", "plain", true, "1 threads, one core, 20000 units", 2},
		{"pthreads", "plain", false, "2 threads, one core, 20000 units", 2},
		{"plain", "quiet_openmp", false, "", 2},
		{"plain", "quiet_openmp", true, "", 1},
	} {
		folder := kernelIn(t, "threads", fmt.Sprintf(`sizes = [20000]
`+unusedKernel+`
buffer = [{ name = "a", role = "in", bytes = "4 * n" }, { name = "o", role = "out", bytes = "4 * n" }]
cpu = { sources = "k.c", flags = "-fopenmp", baseline = %q, reference = %q, serial = %v }`, c.baseline, c.reference, c.serial))
		log := filepath.Join(folder, "log")
		run := vkperf(t, "collect "+folder+" --backend cpu"+briefly, "LOG="+log).ends(exitDone).read("run.csv")
		threads := run.facts(sample.FactOwnThreads)
		if len(run.Series) != c.variants || len(run.facts(sample.FactSkipped)) > 0 || (len(threads) == 2) != (c.oneCore != "") || len(threads) == 1 {
			t.Errorf("%+v: %d series, and %v", c, len(run.Series), threads)
		}
		if c.oneCore == "" {
			continue
		}
		text, err := os.ReadFile(log)
		calls := slices.DeleteFunc(strings.Split(string(text), "\n"), func(line string) bool { return !strings.HasSuffix(line, " 20000 units") })
		// It is watched, then timed on one core, and then on all.
		if err != nil || !slices.Equal(slices.Compact(calls), []string{all, c.oneCore, all}) || !strings.HasSuffix(string(text), all+"\n") {
			t.Errorf("%+v: %v\n%s", c, err, text)
		}
	}
}

func TestImpossibleDeviceTimesAreCounted(t *testing.T) {
	t.Parallel()
	const line = "collect vp9-mc --backend vulkan --sizes 8" + briefly
	env := faultyVulkan(t)
	if healthy := vkperf(t, line, append(env, "FAULT=")...).ends(exitDone).read("run.csv").facts(sample.FactDropped); len(healthy) > 0 {
		t.Errorf("a healthy timer: %v", healthy)
	}
	p := vkperf(t, line, append(env, "FAULT=backwards")...).ends(exitDone)
	p.read("run.csv").has(sample.FactDropped, "")
	vkperf(t, "analyze "+p.path("run.csv")).ends(exitDone).says("dropped")
}

func TestIntegersWithinAToleranceAreVerifiedWithTheirShare(t *testing.T) {
	t.Parallel()
	run := vkperf(t, "collect "+kernelIn(t, "off-by-one", "")+" --sizes 1000 --backend opencl"+briefly).ends(exitDone).read("run.csv")
	run.passes("opencl", "")
	if len(run.facts(sample.FactDiffering)) == 0 {
		t.Error("the share of values that differ is not recorded")
	}
}

func TestAnAtomicAppendIsVerifiedInAnyOrder(t *testing.T) {
	t.Parallel()
	ordered, err := os.ReadFile("testdata/kernels/any-order/kernel.toml")
	if err != nil {
		t.Fatal(err)
	}
	text := strings.Replace(string(ordered), "[cpu]", "any_order = { header = 1 }\n[cpu]", 1)
	run := vkperf(t, "collect "+kernelIn(t, "any-order", text)+" --sizes 100000 --backend vulkan,opencl"+briefly).ends(exitDone).read("run.csv")
	run.passes("vulkan", "")
	run.passes("opencl", "")
}
