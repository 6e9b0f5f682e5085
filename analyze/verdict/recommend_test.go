package verdict

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"vkperf/analyze"
	"vkperf/analyze/analyzetest"
	"vkperf/collect/sample"
)

// contestLab times 1,000 units. One core takes 40 ns a unit and all cores 10.
func contestLab(residentNs, roundtripNs, mixedNs float64) *analyzetest.Lab {
	lab := analyzetest.NewLab(1)
	lab.RoundNoise = 0.02
	lab.Fact(lab.GPU("", ""), sample.FactType, sample.TypeIntegrated)
	lab.Line(lab.GPU("k", sample.Resident), 0, residentNs, 1000)
	lab.Line(lab.GPU("k", sample.Roundtrip), 0, roundtripNs, 1000)
	lab.Line(lab.GPU("k", sample.Mixed), 0, mixedNs, 1000)
	lab.Line(lab.CPU("k", sample.OneCore), 0, 40, 1000)
	lab.Line(lab.CPU("k", sample.AllCores), 0, 10, 1000)
	return lab
}

func TestRecommendations(t *testing.T) {
	for _, c := range []struct {
		residentNs, roundtripNs, mixedNs float64
		facts                            []string
		advice, leans                    Advice
		says                             string
	}{
		{2, 5, 2, nil, UseGPU, UseGPU, ""},
		{2, 20, 2, nil, GPUIfResident, GPUIfResident, ""},
		{20, 30, 8, nil, UseAsHelper, UseAsHelper, ""},
		{20, 30, 12, nil, UseCPU, UseCPU, ""},
		{2, 9.7, 2, nil, Unsure, UseGPU, "{noise roundtrip"},
		{20, 30, 10.1, nil, Unsure, UseCPU, "{noise mixed"},
		{2, 5, 2, []string{sample.FactTimedBy, sample.TimedByDevice}, Unsure, UseGPU, "device-clock"},
		{2, 5, 2, []string{sample.FactBaselineKind, sample.BaselineReference}, Unsure, UseGPU, "reference"},
		{20, 30, 12, []string{sample.FactUnitsPerFrame, "1000", sample.FactCPUTime, "25000"}, UseCPU, UseCPU, "slower-gpu-meets"},
		{20, 30, 12, []string{sample.FactUnitsPerFrame, "1000", sample.FactCPUTime, "60000"}, UseCPU, UseCPU, "slower-gpu-meets"},
		{20, 30, 12, []string{sample.FactUnitsPerFrame, "2000000"}, Unsure, UseCPU, "gpu-misses"},
		{2, 5, 2, []string{sample.FactUnitsPerFrame, "100000000"}, Unsure, UseGPU, "neither-meets"},
	} {
		lab := contestLab(c.residentNs, c.roundtripNs, c.mixedNs)
		lab.Fact(sample.Case{}, c.facts...)
		if rec := onlyKernel(t, lab, Options{}).Recommendation; rec.Advice != c.advice || rec.Leans != c.leans || !strings.Contains(fmt.Sprint(rec.Doubts, rec.Deadline.Kind), c.says) {
			t.Errorf("%+v: got %+v", c, rec)
		}
	}
}

func TestAnUnverifiedKernelIsUnsure(t *testing.T) {
	lab := contestLab(2, 5, 2)
	lab.Facts = nil
	if k := onlyKernel(t, lab, Options{}); k.Recommendation.Advice != Unsure || k.VerifiedUnits != 0 || !analyze.HasWarning(k.Headline.Warnings, analyze.WarnUnverified) {
		t.Errorf("got %+v", k)
	}
}

func TestMixedWindows(t *testing.T) {
	lab := contestLab(20, 30, 8)
	lab.RoundNoise = 0
	mixed := lab.GPU("k", sample.Mixed)
	lab.Time(mixed, 1000, sample.SideGPU, 32000)
	lab.Time(mixed, 1000, sample.SideCPU, 32000.0/3)
	lab.Time(withParams(mixed, "with=other"), 1000, sample.SideGPU, 25000)
	lab.Time(withParams(mixed, "with=other"), 1000, sample.SideCPU, 4000)
	lab.Line(withParams(lab.CPU("other", sample.AllCores), "order=random"), 0, 2, 1000)
	lab.Fact(sample.Case{Workload: "other"}, sample.FactUnit, "key")
	k := onlyKernel(t, lab, Options{})
	checkNear(t, "gain", k.Mixed.Gain.Value, 0.25, 0.15)
	checkNear(t, "the GPU's share", k.Mixed.GPUShare, 0.25, exact)
	beside := k.Beside[0]
	if beside.With != "other" || beside.CPUUnit != "key" || beside.Rate.Known() || beside.Gain.Known() {
		t.Errorf("got %+v", beside)
	}
	checkNear(t, "the GPU beside it", beside.GPURate.Value, 4e7, exact)
	checkNear(t, "the cores", beside.CPURate.Value, 2.5e8, exact)
	checkNear(t, "the cores alone", beside.AllCoresRate.Value, 5e8, exact)
}

func TestTheBestParamsAndDevice(t *testing.T) {
	lab := analyzetest.NewLab(1)
	for params, ns := range map[string]float64{"group=64 order=random": 3, "group=256 order=random": 2, "group=64 order=sorted": 1} {
		c := withParams(lab.GPU("k", sample.Resident), params)
		lab.Line(c, 0, ns, 1000)
		c.Device = "A faster software device"
		lab.Line(c, 0, ns/2, 1000)
		lab.Fact(analyze.TargetOf(c).Case(), sample.FactType, sample.TypeSoftware)
	}
	lab.Time(withParams(lab.GPU("k", sample.Resident), "group=1 order=random"), 1000, "", 1) // fastest, and unverified
	lab.Line(withParams(lab.CPU("k", sample.OneCore), "order=random"), 0, 10, 1000)
	lab.Line(withParams(lab.CPU("k", sample.OneCore), "order=sorted"), 0, 5, 1000)
	r := Analyze(lab.Set, Options{})
	var got []string
	for _, k := range r.Headlines {
		got = append(got, k.Device+" "+k.Params)
	}
	if want := "Simulated GPU group=256 order=random, Simulated GPU group=64 order=sorted"; strings.Join(got, ", ") != want {
		t.Errorf("headlines: %q", got)
	}
	if sweep := r.Sweeps[1]; len(r.Sweeps) != 2 || len(sweep.Kernels) != 3 || sweep.Kernels[0] != r.Headlines[0] || !sweep.Clear {
		t.Errorf("sweeps: %+v", r.Sweeps)
	}
}

func TestABudgetSpansRunsAndPaysForTransfers(t *testing.T) {
	lab := analyzetest.NewLab(1)
	lab.Fact(sample.Case{}, sample.FactUnitsPerFrame, "1000", sample.FactGroup, "codec")
	lab.Fact(sample.Case{Workload: "elsewhere"}, sample.FactGroup, "other")
	add := func(run, started, workload string, residentNs, roundtripNs, cpuNs float64) {
		lab.Run = run
		lab.Fact(sample.Case{Run: run}, sample.FactStarted, started)
		lab.Line(lab.GPU(workload, sample.Resident), 0, residentNs, 1000)
		lab.Line(lab.GPU(workload, sample.Roundtrip), 0, roundtripNs, 1000)
		lab.Line(lab.CPU(workload, sample.OneCore), 0, 3*cpuNs, 1000)
		lab.Line(lab.CPU(workload, sample.AllCores), 0, cpuNs, 1000)
	}
	add("r9", "2027-01-01", "a", 99, 99, 99) // measured again later
	add("r1", "2027-01-02", "a", 1, 4, 10)
	add("r2", "2027-01-03", "b", 2, 30, 20)
	add("r2", "2027-01-03", "elsewhere", 5, 5, 5)
	lab.Fact(lab.GPU("broken", ""), sample.FactError, "device lost")
	budgets := Analyze(lab.Set, Options{}).Budgets
	b := budgets[0]
	if len(budgets) != 2 || len(b.Items) != 2 || !b.Items[0].OnGPU || b.Items[1].OnGPU || !slices.Equal(b.LeftOut, []LeftOut{{"broken", ItFailed}}) {
		t.Fatalf("got %+v", b)
	}
	checkNear(t, "all on the CPU", b.AllCPU.Ns, 30000, exact)
	checkNear(t, "all on the GPU", b.AllGPU.Ns, 3000, exact)
	checkNear(t, "with transfers", b.AllRoundtrip.Ns, 34000, exact)
	checkNear(t, "best", b.Best.Ns, 24000, exact)
}
