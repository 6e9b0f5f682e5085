package verdict

import (
	"slices"
	"testing"

	"vkperf/analyze"
	"vkperf/analyze/analyzetest"
)

func TestRaspberryPi5AsPublished(t *testing.T) {
	r := Analyze(analyzetest.Read(t, "../testdata/pi5-published.csv"), Options{})
	for _, want := range []struct {
		workload            string
		ratio, margin, gain float64
		band                Band
	}{
		{"vp9-mc", 0.067, 1.45, -0.195, Red},
		{"vp9-idct8", 0.918, 7.7, 0.072, Yellow},
		{"vp9-lpf4", 0.407, 10.1, nan, Orange},
	} {
		k := r.Headlines[slices.IndexFunc(r.Headlines, func(k *Kernel) bool { return k.Workload == want.workload })]
		checkNear(t, want.workload+" R", k.Headline.Ratio.Value, want.ratio, 0.005)
		checkNear(t, want.workload+" margin", k.Headline.Margin.Value, want.margin, 0.005)
		if k.Headline.Band != want.band || k.Headline.Certain {
			t.Errorf("%s is %s, certain %v", want.workload, k.Headline.Band, k.Headline.Certain)
		}
		gain := nan
		if k.Mixed != nil {
			gain = k.Mixed.Gain.Value
		}
		checkNear(t, want.workload+" mixed gain", gain, want.gain, 0.005)
		if analyze.HasWarning(k.Warnings, analyze.WarnCoresLose) != (k.Mixed != nil) {
			t.Errorf("%s has the warnings %v", want.workload, k.Warnings)
		}
		// The IDCT's mixed run beats all cores, but not the one core that beats them.
		if rec := k.Recommendation; rec.Advice != Unsure || rec.Leans != UseCPU || rec.Deadline.Kind != SlowerGPUMeets {
			t.Errorf("%s: %+v", want.workload, rec)
		}
	}
	checkNear(t, "all on the GPU", r.Budgets[0].AllGPU.Ns, 30.5e6, 0.002)
	checkNear(t, "the combined margin", r.Budgets[0].AllGPU.Margin, 1.092, 0.002)
	checkNear(t, "no-op less empty", r.Floors[0].DeltaNs, 32940, exact)
}

func TestRealH100Runs(t *testing.T) {
	for _, name := range []string{"h100-a.csv.gz", "h100-b.csv.gz"} {
		r := Analyze(analyzetest.Read(t, "../testdata/"+name), Options{UnitCostNs: 100})
		warnings := r.Warnings
		for _, s := range r.Series {
			warnings = append(warnings, s.Warnings...)
		}
		if len(warnings) > 0 {
			t.Errorf("%s is clean, and has %v", name, warnings)
		}
		idle, poll := r.Floors[1], r.Floors[3]
		if idle.Wait != analyze.WaitIdle || idle.Lowest || poll.Wait != "poll" || !poll.Lowest {
			t.Fatalf("floors: %+v, %+v", idle, poll)
		}
		checkNear(t, "wait-idle", idle.NoopNs.Value, 48300, 0.03)
		checkNear(t, "polling", poll.NoopNs.Value, 16000, 0.03)
		checkNear(t, "one more dispatch", idle.PerDispatchNs, (90000-48300)/255.0, 0.03)
		checkNear(t, "with a barrier", idle.PerDispatchBarrierNs, (424000-48300)/255.0, 0.03)
		checkNear(t, "overhead equals work", poll.Amortise(100).Half, poll.NoopNs.Value/100, exact)
		checkNear(t, "overhead is a tenth", poll.Amortise(100).Tenth, 9*poll.NoopNs.Value/100, exact)
		checkNear(t, "copy", r.Bandwidths[0].Largest.BytesPerSecond.Value, 2850e9, 0.01)
		if len(r.Kernels) != 0 {
			t.Error("a memory workload got a recommendation")
		}
	}
}

// The file is two runs as the first release wrote them. The figures are those that it gave.
func TestARealFormat1FileOpensWholeAndKeepsItsVerdicts(t *testing.T) {
	r := Analyze(analyzetest.Read(t, "../testdata/h100-format1.csv.gz"), Options{})
	samples := 0
	for _, s := range r.Series {
		samples += s.Samples
	}
	if len(r.Series) != 932 || samples != 82312 || len(r.Kernels) != 4 || len(r.Warnings) > 0 {
		t.Fatalf("%d series, %d samples, %d kernels, and the warnings %v", len(r.Series), samples, len(r.Kernels), r.Warnings)
	}
	for i, want := range []struct {
		advice                  Advice
		resident, withTransfers float64
	}{
		{GPUIfResident, 124.626, 8.536},
		{Unsure, 5.668, 0.374}, // that release advised a helper, from a mixed run that moved no data
		{GPUIfResident, 142.83, 8.142},
		{GPUIfResident, 20.057, 0.399},
	} {
		k := r.Kernels[i]
		checkNear(t, k.Workload+" resident", k.Headline.Ratio.Value, want.resident, 0.002)
		checkNear(t, k.Workload+" with transfers", k.WithTransfers.Ratio.Value, want.withTransfers, 0.002)
		if k.Recommendation.Advice != want.advice {
			t.Errorf("%s on %s is %s, want %s", k.Workload, k.Backend, k.Recommendation.Advice, want.advice)
		}
	}
}
