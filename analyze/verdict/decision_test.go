package verdict

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"vkperf/analyze"
	"vkperf/analyze/analyzetest"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
)

func TestBreakEvenKinds(t *testing.T) {
	sizes := []uint64{100, 1000, 10000}
	for name, c := range map[string]struct {
		gpuNs []float64 // the CPU takes 10 ns a unit
		want  BreakEven
	}{
		"one size":          {[]float64{1}, BreakEven{Kind: BreakEvenUnknown, Estimate: stats.Unknown}},
		"wins or ties":      {[]float64{1000, 2000, 3000}, BreakEven{Kind: BreakEvenAlways, Estimate: stats.Exactly(100)}},
		"crosses":           {[]float64{20000, 20000, 20000}, BreakEven{Kind: BreakEvenMeasured, Estimate: stats.Exactly(2000)}},
		"the last crossing": {[]float64{500, 50000, 50000}, BreakEven{Kind: BreakEvenMeasured, Estimate: stats.Exactly(5000)}},
		"closing":           {[]float64{200200, 202000, 220000}, BreakEven{Kind: BreakEvenExtrapolated, Estimate: stats.Exactly(200000 / (10 - 2))}},
		"parallel":          {[]float64{1500, 10500, 100500}, BreakEven{Kind: BreakEvenNever, Estimate: stats.Unknown}},
		"won for a while":   {[]float64{500, 5000, 500000}, BreakEven{Kind: BreakEvenNever, Estimate: stats.Unknown, WonFrom: 100, WonTo: 1000}},
	} {
		lab := analyzetest.NewLab(1)
		for i, ns := range c.gpuNs {
			lab.Line(lab.GPU("k", sample.Resident), ns, 0, sizes[i])
		}
		lab.Line(lab.CPU("k", sample.OneCore), 0, 10, sizes...)
		for _, options := range []Options{{}, {Baselines: map[string]float64{"k": 1e8}}} {
			k := onlyKernel(t, lab, options)
			if analyze.HasWarning(k.Warnings, analyze.WarnSparseSizes) != (c.want.Kind == BreakEvenMeasured) {
				t.Errorf("%s, with sizes ten times apart: %v", name, k.Warnings)
			}
			got := k.Headline.BreakEven
			checkNear(t, name, got.Value, c.want.Value, exact)
			if got.Kind != c.want.Kind || got.WonFrom != c.want.WonFrom || got.WonTo != c.want.WonTo {
				t.Errorf("%s: got %+v", name, got)
			}
		}
	}
}

func TestEveryFigureLiesInItsInterval(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		lab := analyzetest.NewLab(rapid.Uint64().Draw(rt, "seed"))
		lab.RoundNoise = rapid.Float64Range(0, 0.5).Draw(rt, "noise")
		for _, c := range []sample.Case{lab.GPU("k", sample.Resident), lab.GPU("k", sample.Roundtrip), lab.CPU("k", sample.OneCore), lab.CPU("k", sample.AllCores)} {
			sizes := analyzetest.Sizes(1<<(2*rapid.IntRange(0, 4).Draw(rt, "first")), 1<<rapid.IntRange(8, 20).Draw(rt, "last"))
			lab.Line(c, rapid.Float64Range(1, 1e5).Draw(rt, "fixed"), rapid.Float64Range(0, 20).Draw(rt, "unit"), sizes...)
		}
		lab.Fact(sample.Case{}, sample.FactUnitsPerFrame, "32400")
		for _, d := range onlyKernel(t, lab, Options{Batch: rapid.Uint64Range(0, 1<<22).Draw(rt, "batch")}).Decisions {
			for _, e := range []stats.Estimate{d.TimeNs, d.Rate, d.CPURate, d.Ratio, d.Margin.Estimate, d.BreakEven.Estimate} {
				if e.Known() && (!holds(e, e.Value) || e.Lo <= 0 || math.IsInf(e.Value, 0)) {
					rt.Fatalf("%+v in %+v", e, d)
				}
			}
		}
	})
}

func TestDecidingSize(t *testing.T) {
	for name, c := range map[string]struct {
		perFrame     string
		options      Options
		size         uint64
		from         SizeSource
		interpolated bool
	}{
		"no frames":      {"", Options{}, 16384, SizeFromLargest, false},
		"one frame":      {"4096", Options{}, 4096, SizeFromFrame, false},
		"a larger frame": {"4096", Options{Frame: Frame{3840, 2160}}, 16384, SizeFromFrame, false},
		"a batch":        {"4096", Options{Batch: 2048}, 2048, SizeFromBatch, true},
		"below all":      {"10", Options{}, 1024, SizeFromNearest, false},
	} {
		lab := analyzetest.NewLab(1)
		for _, size := range analyzetest.Sizes(1024, 65536) {
			lab.Line(lab.GPU("k", sample.Resident), 100*math.Sqrt(float64(size)), 0, size)
		}
		lab.Line(lab.CPU("k", sample.OneCore), 0, 10, 1024, 4096, 16384)
		lab.Fact(sample.Case{}, sample.FactUnitsPerFrame, c.perFrame)
		d := onlyKernel(t, lab, c.options).Headline
		if d.Size != c.size || d.SizeFrom != c.from || d.Interpolated != c.interpolated || analyze.HasWarning(d.Warnings, analyze.WarnOutsideSizes) != (c.from == SizeFromNearest) {
			t.Errorf("%s: got %+v", name, d)
		}
		checkNear(t, name, d.Ratio.Value, math.Sqrt(float64(c.size))/10, exact)
	}
}

func TestBands(t *testing.T) {
	for ratio, want := range map[float64]Band{1: Green, 0.999: Yellow, 0.5: Yellow, 0.499: Orange, 0.1: Orange, 0.099: Red, nan: ""} {
		if got := BandOf(ratio); got != want {
			t.Errorf("%v is %q", ratio, got)
		}
	}
	for cpuNs, certain := range map[float64]bool{0.51: false, 0.7: true} {
		lab := analyzetest.NewLab(1)
		lab.RoundNoise = 0.05
		lab.Line(lab.GPU("k", sample.Resident), 0, 1, 1000)
		lab.Line(lab.CPU("k", sample.OneCore), 0, cpuNs, 1000)
		if d := onlyKernel(t, lab, Options{}).Headline; d.Certain != certain {
			t.Errorf("%+v is certain: %v", d.Ratio, d.Certain)
		}
	}
}

func TestAKernelPairsWithTheFastestCPURowOfItsRunAndTask(t *testing.T) {
	lab := analyzetest.NewLab(1)
	lab.Line(withParams(lab.GPU("k", sample.Resident), "layout=slab order=few"), 0, 1, 1000)
	for params, ns := range map[string]float64{"": 6, "order=few": 4, "order=sorted": 1, "order=few simd=avx2": 3} {
		lab.Line(withParams(lab.CPU("k", sample.OneCore), params), 0, ns, 1000)
	}
	lab.Run = "r2"
	lab.Line(lab.GPU("k", sample.Resident), 0, 1, 1000)
	lab.Fact(sample.Case{}, sample.FactUnitsPerFrame, "1000")
	r := Analyze(lab.Set, Options{Baselines: map[string]float64{"typo": 1}})
	checkNear(t, "R", r.Kernels[0].Headline.Ratio.Value, 3, exact)
	if alone := r.Kernels[1].Headline; alone.Ratio.Known() || alone.Baseline != "" || alone.Band != "" || !alone.Margin.Known() {
		t.Errorf("with no CPU in its run: %+v", alone)
	}
	if !analyze.HasWarning(r.Warnings, analyze.WarnOption) {
		t.Errorf("warnings: %v", r.Warnings)
	}
}

func TestMarginsAndBatchToAmortise(t *testing.T) {
	lab := analyzetest.NewLab(1)
	gpu := lab.GPU("k", sample.Resident)
	lab.Line(gpu, 50000, 500, 1, 64, 128, 32400)
	lab.Series[3].Points[0].HostNs *= 2
	lab.Series[3].Points[5].HostNs *= 2
	lab.Fact(sample.Case{}, sample.FactUnitsPerFrame, "32400")
	lab.Fact(withSize(gpu, 32400), sample.FactSustained, "8")
	r := Analyze(lab.Set, Options{})
	d := r.Kernels[0].Headline
	checkNear(t, "margin", d.Margin.Value, 1e9/30/16250000, exact)
	checkNear(t, "margin at p99", d.Margin.P99, d.Margin.Value/2, exact)
	checkNear(t, "smallest batch", d.Margin.MinBatch, 50000/(1e9/972000-500), 0.05)
	checkNear(t, "sustained", d.Margin.SustainedS, 8, 0)
	checkNear(t, "overhead equals work", d.Amortise.Half, 100, exact)
	checkNear(t, "overhead is a tenth", d.Amortise.Tenth, 900, exact)

	faster := r.With(Options{FPS: 120}).Kernels[0].Headline.Margin
	checkNear(t, "margin at 120 fps", faster.Value, d.Margin.Value/4, exact)
	checkNear(t, "smallest batch at 120 fps", faster.MinBatch, nan, 0)
	if r.Kernels[0].Headline != d {
		t.Error("With changed the first result")
	}
}

func TestFlatTimeWarnsOnlyWhereTheFloorCannotHideTheWork(t *testing.T) {
	for largest, want := range map[uint64]bool{1 << 16: false, 1 << 26: true} {
		lab := analyzetest.NewLab(1)
		lab.Line(lab.GPU("k", sample.Resident), 50000, 0, analyzetest.Sizes(1<<10, largest)...)
		if d := onlyKernel(t, lab, Options{Batch: 1 << 12}).Headline; analyze.HasWarning(d.Warnings, analyze.WarnFlat) != want {
			t.Errorf("flat up to %d: %v", largest, d.Warnings)
		}
	}
}

func TestAFailureInOneRoundVoidsItsCase(t *testing.T) {
	lab := analyzetest.NewLab(1)
	gpu := lab.GPU("k", sample.Resident)
	lab.Line(gpu, 100, 1, 1000, 2000, 4000)
	lab.Line(lab.CPU("k", sample.OneCore), 0, 10, 1000, 2000, 4000)
	lab.Section(gpu, 4000, "pass", 10)
	lab.Facts = append(lab.Facts,
		sample.Fact{Case: withSize(gpu, 4000), Round: 5, Name: sample.FactVerified, Value: sample.VerifiedFailed},
		sample.Fact{Case: withSize(gpu, 4000), Round: 5, Name: sample.FactMismatch, Value: "element 3999 is 7, want 8"},
		sample.Fact{Case: withSize(gpu, 2000), Round: 2, Name: sample.FactError, Value: "device lost"},
		sample.Fact{Case: withSize(gpu, 2000), Round: 3, Name: sample.FactError, Value: "device lost"})
	lab.Fact(withSize(gpu, 8000), sample.FactSkipped, "too slow")
	r := Analyze(lab.Set, Options{})
	want := []analyze.Failure{{Case: withSize(gpu, 2000), Wrong: false, Reason: "device lost"}, {Case: withSize(gpu, 4000), Wrong: true, Reason: "element 3999 is 7, want 8"}}
	if !slices.Equal(r.Failures, want) || !slices.Equal(r.Skips, []analyze.Skip{{Case: withSize(gpu, 8000), Reason: "too slow"}}) {
		t.Errorf("failures %v, skips %v", r.Failures, r.Skips)
	}
	if len(r.Series) != 4 || len(r.Trees) != 0 || len(r.Warnings) != 0 {
		t.Errorf("%d series, %d trees, warnings %v", len(r.Series), len(r.Trees), r.Warnings)
	}
	if rec := r.Kernels[0].Recommendation; rec.Advice != Unsure || !doubts(r.Kernels[0], DoubtFailures) {
		t.Errorf("got %+v", rec)
	}
}

func BenchmarkAnotherFrameSize(b *testing.B) {
	lab := analyzetest.NewLab(1)
	lab.Machine()
	r := Analyze(lab.Set, Options{})
	for b.Loop() {
		r.With(Options{Frame: Frame{3840, 2160}})
	}
}
func TestBandwidthComesFromTheLargestSize(t *testing.T) {
	lab := analyzetest.NewLab(1)
	for _, workload := range []string{"copy", "small", "upload"} {
		lab.Fact(sample.Case{Workload: workload}, sample.FactKind, sample.KindBandwidth, sample.FactBytesPerUnit, "2")
	}
	lab.Fact(sample.Case{Workload: "upload"}, sample.FactPath, sample.PathHost)
	lab.Line(lab.GPU("copy", sample.Resident), 0, 0.001, 1<<20)
	lab.Line(lab.GPU("copy", sample.Resident), 0, 0.01, 1<<30)
	lab.Line(lab.GPU("small", sample.Resident), 0, 0.001, 1<<20)
	lab.Line(lab.GPU("upload", sample.Resident), 0, 0.002, 1<<30)
	lab.Line(lab.GPU("k", sample.Resident), 0, 2, 1000)
	lab.Fact(sample.Case{Workload: "k"}, sample.FactBytesPerUnit, "100")
	r := Analyze(lab.Set, Options{})
	large, small := r.Bandwidths[0], r.Bandwidths[1]
	checkNear(t, "copy", large.Largest.BytesPerSecond.Value, 200e9, exact)
	checkNear(t, "the kernel's share", r.Kernels[0].BandwidthShare, 0.25, exact)
	if !large.Peak || small.Peak || len(large.Largest.Warnings) > 0 || !analyze.HasWarning(small.Largest.Warnings, analyze.WarnCache) {
		t.Errorf("got %+v and %+v", large, small)
	}
}
