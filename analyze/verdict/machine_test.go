package verdict

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"vkperf/analyze"
	"vkperf/analyze/analyzetest"
	"vkperf/collect/sample"
)

// A bench adds runs of kernels with 1,000 units a frame to a lab.
type bench struct {
	*analyzetest.Lab
	gpu, cpu string
}

func newBench() *bench {
	b := &bench{Lab: analyzetest.NewLab(1), gpu: "G", cpu: "C"}
	b.Fact(sample.Case{}, sample.FactUnitsPerFrame, "1000", sample.FactGroup, "codec")
	return b
}

// add times a workload at 1,000 units, in ns a unit. A time of 0 leaves its rows out.
func (b *bench) add(run, workload, params string, gpuNs, cpuNs float64) {
	if gpuNs > 0 {
		b.Line(sample.Case{Run: run, Backend: "vulkan", Device: b.gpu, Workload: workload, Params: params, Variant: sample.Roundtrip}, 0, gpuNs, 1000)
	}
	if cpuNs > 0 {
		b.Line(sample.Case{Run: run, Backend: sample.BackendCPU, Device: b.cpu, Workload: workload, Variant: sample.OneCore}, 0, cpuNs, 1000)
	}
}

func TestEveryMachineHasItsOwnVerdicts(t *testing.T) {
	for name, other := range map[string][2]string{"another GPU": {"G2", "C"}, "another CPU": {"G", "C2"}} {
		b := newBench()
		b.add("r1", "a", "", 20, 10)
		b.add("r1", "b", "", 0, 7)
		b.gpu, b.cpu = other[0], other[1]
		b.add("r2", "a", "", 1, 10)
		r := Analyze(b.Set, Options{})
		if len(r.Machines) != 2 || len(r.Headlines) != 2 || len(r.Budgets) != 2 {
			t.Fatalf("%s: %d machines, %d headlines, %d budgets", name, len(r.Machines), len(r.Headlines), len(r.Budgets))
		}
		checkAdvice(t, name, r.Machines[0].Headlines[0], UseCPU, UseCPU)
		checkAdvice(t, name, r.Machines[1].Headlines[0], UseGPU, UseGPU)
		checkNear(t, "the first budget", r.Budgets[0].Best.Ns, 17000, exact)
		checkNear(t, "the second", r.Budgets[1].Best.Ns, 1000, exact)
		if got := r.Budgets[1].LeftOut; !slices.Equal(got, []LeftOut{{"b", OnOtherMachine}}) {
			t.Errorf("%s: left out %v", name, got)
		}
	}
}

func TestWhichLaterRunsReplaceAKernel(t *testing.T) {
	for name, c := range map[string]struct {
		params, hash string
		want         string
	}{
		"the same again":            {"wg=64", "h1", "r2"},
		"other values are rivals":   {"wg=128", "h1", "r1"},
		"unless the source changed": {"wg=128", "h2", "r2"},
		"or its params did":         {"tile=4 wg=64", "h1", "r2"},
	} {
		b := newBench()
		b.add("r1", "a", "wg=64", 1, 10)
		b.add("r2", "a", c.params, 20, 10)
		b.Fact(sample.Case{Run: "r1"}, sample.FactKernelHash, "h1", sample.FactStarted, "2027-01-02T09:00:00+02:00")
		b.Fact(sample.Case{Run: "r2"}, sample.FactKernelHash, c.hash, sample.FactStarted, "2027-01-02T08:00:00Z")
		if r := Analyze(b.Set, Options{}); len(r.Headlines) != 1 || r.Headlines[0].Run != c.want {
			t.Errorf("%s: %d headlines, the first from %s", name, len(r.Headlines), r.Headlines[0].Run)
		}
	}
	b := newBench()
	b.add("z", "a", "", 1, 10)
	b.add("a", "a", "", 20, 10)
	if run := Analyze(b.Set, Options{}).Headlines[0].Run; run != "a" {
		t.Errorf("with no times, run %s decides, and not the last in the input", run)
	}
	b.Fact(sample.Case{Run: "later", Backend: "vulkan", Device: "G", Workload: "a"}, sample.FactSkipped, "it needs too much shared memory")
	if r := Analyze(b.Set, Options{}); len(r.Headlines) > 0 {
		t.Errorf("a later skip leaves the verdict of %s", r.Headlines[0].Run)
	}
}

func TestACPUFileAndAGPUFileGiveARatio(t *testing.T) {
	b := newBench()
	b.add("gpu.csv", "a", "", 2, 0)
	b.add("cpu.csv", "a", "", 0, 10)
	b.add("cpu.csv", "b", "", 0, 5)
	r := Analyze(b.Set, Options{})
	k := r.Headlines[0]
	checkNear(t, "R", k.Headline.Ratio.Value, 5, exact)
	checkNear(t, "the budget", r.Budgets[0].Best.Ns, 7000, exact)
	if k.CPURun != "cpu.csv" || !analyze.HasWarning(k.Warnings, analyze.WarnRuns) || len(r.Warnings) > 0 {
		t.Errorf("from %q, with %v and %v", k.CPURun, k.Warnings, r.Warnings)
	}
	// The GPU's run names another CPU, so the ratio stands and no budget adds the two.
	b.Fact(sample.Case{Run: "gpu.csv", Backend: sample.BackendCPU, Device: "C2"}, sample.FactCores, "4")
	r = Analyze(b.Set, Options{})
	if budget := r.Budgets[0]; !r.Headlines[0].Headline.Ratio.Known() || !math.IsNaN(budget.AllCPU.Ns) || len(budget.LeftOut) != 1 {
		t.Errorf("got %+v", budget)
	}
}

func TestCPURowsOfAnyKind(t *testing.T) {
	type row struct {
		params, variant string
		ns              float64
		size            uint64
	}
	for name, c := range map[string]struct {
		rows   []row
		advice Advice
		unused int
	}{
		"a variant of its own":             {[]row{{"", "OpenMP", 1, 1000}}, UseCPU, 0},
		"named like the GPU's":             {[]row{{"", sample.Resident, 1, 1000}}, UseCPU, 0},
		"a sweep of threads":               {[]row{{"threads=2", "All Cores", 5, 1000}, {"threads=8", "All Cores", 1, 1000}}, UseCPU, 1},
		"another value of a GPU param":     {[]row{{"tile=64", sample.AllCores, 1, 1000}}, Unsure, 0},
		"faster, and only at a small size": {[]row{{"", sample.AllCores, 5, 1000}, {"simd=on", sample.AllCores, 1, 100}}, Unsure, 1},
		"slower, and only at a small size": {[]row{{"", sample.AllCores, 5, 1000}, {"simd=off", sample.AllCores, 9, 100}}, UseGPU, 1},
	} {
		lab := analyzetest.NewLab(1)
		lab.Line(withParams(lab.GPU("k", "round_trip"), "threads=256 tile=8"), 0, 2, 1000)
		lab.Line(lab.CPU("k", sample.OneCore), 0, 10, 1000)
		for _, row := range c.rows {
			lab.Line(withParams(lab.CPU("k", row.variant), row.params), 0, row.ns, row.size)
		}
		r := Analyze(lab.Set, Options{})
		if rec := r.Kernels[0].Recommendation; rec.Advice != c.advice || len(r.Warnings) != c.unused {
			t.Errorf("%s: %s with %v, and %v", name, rec.Advice, rec.Doubts, r.Warnings)
		}
	}
}

func TestRowsThatNoDecisionUsesAreNamed(t *testing.T) {
	lab := contestLab(2, 5, 2)
	lab.Line(lab.GPU("k", "end-to-end"), 0, 50, 1000)
	lab.Line(lab.CPU("k2", sample.AllCores), 0, 1, 1000)
	if got := fmt.Sprint(Analyze(lab.Set, Options{}).Warnings); !strings.Contains(got, "vulkan k end-to-end") || !strings.Contains(got, "cpu k2 all-cores") {
		t.Errorf("got %s", got)
	}
}

func TestASkippedOrFlatDecidingSizeIsUnsure(t *testing.T) {
	line := func(gpuUnitNs float64, sizes ...uint64) *analyzetest.Lab {
		lab := analyzetest.NewLab(1)
		lab.Line(lab.GPU("k", sample.Resident), 5e4, gpuUnitNs, sizes...)
		lab.Line(lab.CPU("k", sample.OneCore), 0, 100, sizes...)
		return lab
	}
	lab := line(1, 1000, 4000)
	checkAdvice(t, "between sizes", onlyKernel(t, lab, Options{Batch: 2000}), GPUIfResident, GPUIfResident)
	checkAdvice(t, "a few percent beyond", onlyKernel(t, lab, Options{Batch: 4100}), GPUIfResident, GPUIfResident)
	checkAdvice(t, "further", onlyKernel(t, lab, Options{Batch: 4400}), Unsure, GPUIfResident, DoubtOutsideSizes)
	for _, c := range []sample.Case{lab.GPU("k", sample.Resident), lab.GPU("k", sample.Roundtrip), lab.CPU("k", sample.AllCores), lab.GPU("k", "")} {
		skipped := line(1, 1000, 4000)
		skipped.Fact(withSize(c, 2000), sample.FactSkipped, "too slow")
		checkAdvice(t, "skipped "+c.Variant, onlyKernel(t, skipped, Options{Batch: 2000}), Unsure, GPUIfResident, DoubtSkipped)
	}
	checkAdvice(t, "flat", onlyKernel(t, line(0, 1<<10, 1<<26), Options{}), Unsure, GPUIfResident, DoubtFlat)
}

// Whatever sizes each variant has, a ratio is quoted only where both were measured, and a firm verdict only at the deciding size.
func TestFirmVerdictsRestOnMeasuredSizes(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		lab := analyzetest.NewLab(1)
		truth := map[string]float64{}
		batch := rapid.Uint64Range(1, 1<<14).Draw(rt, "batch")
		for _, c := range []sample.Case{lab.GPU("k", sample.Resident), lab.GPU("k", sample.Roundtrip), lab.CPU("k", sample.OneCore), lab.CPU("k", sample.AllCores)} {
			first := rapid.IntRange(0, 7).Draw(rt, "first")
			fixedNs, unitNs := rapid.Float64Range(1, 1e4).Draw(rt, "fixed"), rapid.Float64Range(0.1, 20).Draw(rt, "unit")
			lab.Line(c, fixedNs, unitNs, analyzetest.Sizes(1<<(2*first), 1<<(2*rapid.IntRange(first, 7).Draw(rt, "last")))...)
			truth[c.Variant] = fixedNs + unitNs*float64(batch)
		}
		k := onlyKernel(t, lab, Options{Batch: batch})
		for _, d := range k.Decisions {
			if d.Ratio.Known() && (!k.Curve(d.Variant).Covers(d.Size) || !k.Curve(d.Baseline).Covers(d.Size)) {
				rt.Fatalf("%+v is quoted outside its sizes", d)
			}
		}
		rec := k.Recommendation
		if rec.Advice != Unsure && (rec.Extrapolated || !analyze.NearSize(rec.Size, batch)) {
			rt.Fatalf("%+v is firm", rec)
		}
		const slack = 1.1 // for sizes a few percent outside
		if rec.Advice == UseGPU && truth[sample.Roundtrip] > slack*truth[sample.AllCores] ||
			rec.Advice == UseCPU && slack*truth[sample.Resident] < min(truth[sample.OneCore], truth[sample.AllCores]) {
			rt.Fatalf("%s, where the truth is %v", rec.Advice, truth)
		}
	})
}

func TestAPIsOfAMachineAreCompared(t *testing.T) {
	lab := analyzetest.NewLab(1)
	lab.Machine()
	r := Analyze(lab.Set, Options{})
	k := headline(r, "filter")
	others := k.Comparisons()
	if len(r.Machines) != 1 || k.Backend != "cuda" || len(others) != 2 || others[0].Differs || !others[1].Differs || others[1].Speed.Value > 0.3 {
		t.Errorf("%s, and %+v", k.Backend, others)
	}
	if !r.Decides(k.GPU[0].Closest(32400)) || r.Decides(k.GPU[0].Largest()) {
		t.Error("the verdict rests on the frame's size alone")
	}
	set, err := analyze.Select(lab.Set, []string{"Vulkan"}, []string{"simulated"})
	if r := Analyze(set, Options{}); err != nil || len(r.Kernels) != 2 || r.Headlines[0].Backend != "vulkan" || !r.Headlines[0].Headline.Ratio.Known() {
		t.Errorf("one back end: %d kernels, %v", len(r.Kernels), err)
	}
	if _, err := analyze.Select(lab.Set, []string{"vulkan"}, []string{"A100"}); err == nil || !strings.Contains(err.Error(), "vulkan Simulated GPU") {
		t.Errorf("a device that is not there: %v", err)
	}
}

// Rows of any kinds, in any runs, are judged without a panic, and in the same way each time.
func TestAnyRowsCanBeJudged(t *testing.T) {
	oneOf := func(t *rapid.T, values ...string) string { return rapid.SampledFrom(values).Draw(t, "column") }
	rapid.Check(t, func(rt *rapid.T) {
		lab := analyzetest.NewLab(1)
		lab.Rounds, lab.Samples = rapid.SampledFrom([]int{1, 7}).Draw(rt, "rounds"), 1
		for range rapid.IntRange(1, 40).Draw(rt, "rows") {
			c := sample.Case{
				Run: oneOf(rt, "r1", "r1", "r2"), Backend: oneOf(rt, "vulkan", "cpu", "cuda"), Device: oneOf(rt, "", "", "D"), Workload: oneOf(rt, "a", "a", "b"),
				Params:  oneOf(rt, "", "", "fps=30", "wait=poll", "memory=pinned", "n=1", "with=b"),
				Variant: oneOf(rt, sample.Resident, sample.Roundtrip, sample.OneCore, sample.AllCores, sample.Mixed, "other"),
			}
			size := rapid.SampledFrom([]uint64{1000, 10, 4000}).Draw(rt, "size")
			if name := oneOf(rt, "", "", "", "", sample.FactError, sample.FactSkipped, sample.FactGroup); name != "" {
				lab.Fact(withSize(c, size), name, "why")
				continue
			}
			lab.Line(c, rapid.SampledFrom([]float64{1e3, 0, 1e8}).Draw(rt, "fixed"), rapid.SampledFrom([]float64{1, 0, 9}).Draw(rt, "unit"), size)
		}
		lab.Fact(sample.Case{}, sample.FactUnitsPerFrame, oneOf(rt, "1000", "0"))
		options := Options{Baselines: map[string]float64{oneOf(rt, "c", "a"): 1e6}, Batch: rapid.SampledFrom([]uint64{0, 10}).Draw(rt, "batch")}
		outline := func() (text string) {
			r := Analyze(lab.Set, options)
			for _, k := range r.Kernels {
				text += fmt.Sprintln(k.Case, k.Recommendation, len(k.Routes()), len(k.Comparisons()), k.Deciding.Case)
			}
			for _, b := range r.Budgets {
				text += fmt.Sprintln(b.Best, b.LeftOut)
			}
			return text + fmt.Sprint(r.Warnings)
		}
		if first, second := outline(), outline(); first != second {
			rt.Fatalf("%s\nand then\n%s", first, second)
		}
	})
}
