package verdict

import (
	"slices"
	"testing"

	"vkperf/analyze"
	"vkperf/analyze/analyzetest"
	"vkperf/collect/sample"
)

// frameLab holds a kernel of 32,400 units a frame on a discrete GPU. Back to back, its plain round trip takes 700 µs,
// its best 130 µs, and the resident kernel 17 µs; one core takes 324 µs and 16 take 20 µs.
func frameLab() *analyzetest.Lab {
	lab := analyzetest.NewLab(1)
	lab.RoundNoise = 0.005
	lab.Fact(sample.Case{Workload: "k"}, sample.FactUnitsPerFrame, "32400")
	lab.Fact(lab.GPU("", ""), sample.FactType, sample.TypeDiscrete)
	lab.Fact(lab.CPU("", ""), sample.FactCores, "64")
	lab.Fact(sample.Case{Run: lab.Run, Variant: sample.AllCores}, sample.FactCores, "16")
	resident, trip := lab.GPU("k", sample.Resident), lab.GPU("k", sample.Roundtrip)
	lab.Line(resident, 42000, 0.1, 1024, 8192, 32400)
	lab.Line(withParams(resident, "wait=poll"), 13760, 0.1, 1024, 8192, 32400)
	lab.Line(trip, 52000, 20, 1024, 8192, 32400)
	lab.Line(withParams(trip, "memory=mapped wait=poll"), 11000, 3.673, 1024, 32400)
	lab.Line(withParams(trip, "chunks=4 memory=pinned"), 11000, 3.673, 8192)
	lab.Line(lab.CPU("k", sample.OneCore), 0, 10, 1024, 8192, 32400)
	lab.Line(lab.CPU("k", sample.AllCores), 3800, 0.5, 1024, 8192, 32400)
	lab.Fact(withSize(withParams(trip, "memory=mapped wait=poll"), 32400), sample.FactCPUTime, "130000")
	lab.Fact(withSize(trip, 32400), sample.FactCPUTime, "400000")
	return lab
}

// addPaced adds paced cases at 30 fps. A time of 0 leaves its case out.
func addPaced(lab *analyzetest.Lab, residentNs, roundtripNs, oneCoreNs, allCoresNs float64) {
	for i, c := range []sample.Case{
		withParams(lab.GPU("k", sample.Resident), "fps=30 wait=poll"), withParams(lab.GPU("k", sample.Roundtrip), "fps=30 memory=mapped wait=poll"),
		withParams(lab.CPU("k", sample.OneCore), "fps=30"), withParams(lab.CPU("k", sample.AllCores), "fps=30"),
	} {
		if ns := []float64{residentNs, roundtripNs, oneCoreNs, allCoresNs}[i]; ns > 0 {
			lab.Line(c, ns, 0, 32400)
		}
	}
}

func TestDecisionsUseTheBestWayAtEachSize(t *testing.T) {
	r := Analyze(frameLab().Set, Options{})
	k, mapped := r.Headlines[0], analyze.Way{Wait: "poll", Memory: "mapped"}
	d := k.WithTransfers
	if len(r.Kernels) != 1 || len(k.Decisions) != 4 || k.Params != "" || d.Way != mapped || k.Cores != 16 || len(r.Warnings) > 0 {
		t.Fatalf("%d kernels, %d cores, %+v, %v", len(r.Kernels), k.Cores, d, r.Warnings)
	}
	checkNear(t, "R", d.Ratio.Value, 324.0/130, 0.02)
	checkNear(t, "R in the plain way", d.PlainRatio.Value, 324.0/700, 0.02)
	checkNear(t, "CPU time", d.HostCPUNs, 130000, exact)
	checkNear(t, "CPU time in the plain way", d.PlainHostCPUNs, 400000, exact)
	checkNear(t, "the budget's round trip", r.Budgets[0].AllRoundtrip.Ns, 130000, 0.02)
	var best []string
	for _, route := range k.Routes() {
		if route.Best && route.Variant == sample.Roundtrip {
			best = append(best, route.Way.Memory)
		}
	}
	if !slices.Equal(best, []string{"mapped", "pinned", "mapped"}) || len(k.Routes()) != 12 || len(k.Choices) != 6 {
		t.Errorf("best routes %v of %d, and %d choices", best, len(k.Routes()), len(k.Choices))
	}
	checkAdvice(t, "back to back", k, GPUIfResident, GPUIfResident)
	checkNear(t, "from", k.Recommendation.FromSize, k.Decision(sample.Resident, sample.AllCores).BreakEven.Value, 0)
}

func TestOwnParamsAreNotTakenForWays(t *testing.T) {
	for name, c := range map[string]struct {
		resident, roundtrip []string
		own                 string
		kernels             int
	}{
		"a way has a plain row beside it": {[]string{""}, []string{"", "chunks=4"}, "", 1},
		"on every row":                    {[]string{"chunks=2", "chunks=4"}, []string{"chunks=2", "chunks=4"}, "", 2},
		"a frame rate on every row":       {[]string{"fps=30", "fps=60"}, []string{"fps=30", "fps=60"}, "", 2},
		"known values on every row":       {[]string{"wait=idle", "wait=poll"}, nil, "", 2},
		"other values":                    {[]string{"", "wait=3"}, nil, "", 2},
		"memory on a resident row":        {[]string{"", "memory=pinned"}, nil, "", 2},
		"named by the fact":               {[]string{"", "wait=poll"}, nil, "wait", 2},
		"own and ways together":           {[]string{"chunks=2", "chunks=2 wait=poll"}, []string{"chunks=2", "chunks=2 memory=pinned"}, "chunks", 1},
	} {
		lab := analyzetest.NewLab(1)
		for _, params := range c.resident {
			lab.Line(withParams(lab.GPU("k", sample.Resident), params), 0, 1, 1000)
		}
		for _, params := range c.roundtrip {
			lab.Line(withParams(lab.GPU("k", sample.Roundtrip), params), 0, 2, 1000)
		}
		lab.Fact(sample.Case{Workload: "k"}, sample.FactOwnParams, c.own)
		if r := Analyze(lab.Set, Options{}); len(r.Kernels) != c.kernels || len(r.Paced) > 0 || r.Kernels[0].Params != c.resident[0] {
			t.Errorf("%s: %d kernels, the first with %q", name, len(r.Kernels), r.Kernels[0].Params)
		}
	}
}

func TestPacedTimesDecide(t *testing.T) {
	for name, c := range map[string]struct {
		resident, roundtrip, oneCore, allCores float64
		options                                Options
		advice, backToBack                     Advice
		basis                                  Basis
	}{
		"waking the cores costs more":  {77e3, 150e3, 600e3, 215e3, Options{}, UseGPU, GPUIfResident, AtFrameRate},
		"the GPU's clock drops":        {400e3, 500e3, 600e3, 215e3, Options{}, UseCPU, GPUIfResident, AtFrameRate},
		"both agree":                   {77e3, 300e3, 600e3, 215e3, Options{FPS: 29.97}, GPUIfResident, "", AtFrameRate},
		"one core is slower anyway":    {77e3, 150e3, 0, 215e3, Options{}, UseGPU, GPUIfResident, AtFrameRate},
		"all cores were not paced":     {77e3, 150e3, 600e3, 0, Options{}, GPUIfResident, "", BackToBack},
		"the round trip was not paced": {77e3, 0, 600e3, 215e3, Options{}, GPUIfResident, "", BackToBack},
		"another rate":                 {77e3, 150e3, 600e3, 215e3, Options{FPS: 60}, GPUIfResident, "", BackToBack},
		"another batch":                {77e3, 150e3, 600e3, 215e3, Options{Batch: 8192}, UseCPU, "", BackToBack},
		"a given rate":                 {77e3, 150e3, 600e3, 215e3, Options{Baselines: map[string]float64{"k": 1e9}}, GPUIfResident, "", BackToBack},
	} {
		lab := frameLab()
		addPaced(lab, c.resident, c.roundtrip, c.oneCore, c.allCores)
		k := onlyKernel(t, lab, c.options)
		checkAdvice(t, name, k, c.advice, c.advice)
		if rec := k.Recommendation; rec.Basis != c.basis || rec.BackToBack != c.backToBack || rec.HardlyMatters != (c.basis == AtFrameRate) {
			t.Errorf("%s: %+v", name, rec)
		}
		if analyze.HasWarning(k.Warnings, analyze.WarnNotPaced) != (c.options.FPS == 60) {
			t.Errorf("%s: %v", name, k.Warnings)
		}
		if c.options.Batch == 0 {
			checkNear(t, name+": the rate stays back to back", k.Headline.TimeNs.Value, 17000, 0.02)
		}
	}
}

func TestAWinThatPacedTimesContradictIsUnsure(t *testing.T) {
	for name, ns := range map[string][4]float64{
		"all cores were not paced":     {700e3, 800e3, 600e3, 0},
		"the round trip was not paced": {400e3, 0, 600e3, 215e3},
	} {
		lab := frameLab()
		addPaced(lab, ns[0], ns[1], ns[2], ns[3])
		checkAdvice(t, name, onlyKernel(t, lab, Options{}), Unsure, GPUIfResident, DoubtPartlyPaced)
	}
}

func TestAWinnerThatMissesFramesIsUnsure(t *testing.T) {
	lab := frameLab()
	addPaced(lab, 77e3, 150e3, 600e3, 215e3)
	r := Analyze(lab.Set, Options{})
	checkNear(t, "a paced budget", r.Budgets[0].AllCPU.Ns, 215e3, 0.02)
	trip := len(lab.Series) - 3
	analyzetest.ScaleTimes(lab.Series[trip:trip+1], func(i int, _ sample.Point) float64 { return 1 + 300*float64(i%5/4) })
	k := onlyKernel(t, lab, Options{})
	checkAdvice(t, "a frame in five", k, Unsure, UseGPU, DoubtMissedFrames)
	if p := k.Choices[0].Paced; p.Missed != 7 || p.Samples != 35 || p.Host.Max < 40e6 {
		t.Errorf("got %+v", p)
	}
}

func TestTheCollectedFrameIsTheDefault(t *testing.T) {
	lab := frameLab()
	lab.Fact(sample.Case{Run: lab.Run}, sample.FactFrame, "1280x720", sample.FactFPS, "59.94")
	if o := Analyze(lab.Set, Options{}).Options; o.Frame != (Frame{1280, 720}) || o.FPS != 59.94 {
		t.Errorf("got %+v", o)
	}
	if o := Analyze(lab.Set, Options{FPS: 30}).Options; o.Frame != (Frame{1280, 720}) || o.FPS != 30 {
		t.Errorf("got %+v", o)
	}
}

func TestAHelperPaysForItsData(t *testing.T) {
	for name, c := range map[string]struct {
		deviceType    string
		paidNs        float64 // a unit, where all cores take 10 and the window without data 8
		advice, leans Advice
	}{
		"shared memory":               {sample.TypeIntegrated, 0, UseAsHelper, UseAsHelper},
		"discrete, and nothing moved": {sample.TypeDiscrete, 0, Unsure, UseCPU},
		"of unknown type":             {"", 0, Unsure, UseAsHelper},
		"it pays and wins":            {sample.TypeDiscrete, 9, UseAsHelper, UseAsHelper},
		"it pays and loses":           {sample.TypeDiscrete, 12, UseCPU, UseCPU},
	} {
		lab := contestLab(20, 30, 8)
		lab.Facts[0].Value = c.deviceType
		if c.paidNs > 0 {
			lab.Line(withParams(lab.GPU("k", sample.Mixed), "memory=pageable"), 0, c.paidNs, 1000)
		}
		if rec := onlyKernel(t, lab, Options{}).Recommendation; rec.Advice != c.advice || rec.Leans != c.leans {
			t.Errorf("%s: %s, leaning to %s, with %v", name, rec.Advice, rec.Leans, rec.Doubts)
		}
	}
}
