package verdict

import (
	"math"
	"slices"
	"testing"

	"vkperf/analyze"
	"vkperf/analyze/analyzetest"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// judgeFiles analyzes some of the invented files that once had a wrong answer.
func judgeFiles(t *testing.T, options Options, names ...string) *Result {
	t.Helper()
	var paths []string
	for _, name := range names {
		paths = append(paths, "../testdata/verdicts/"+name+".csv.gz")
	}
	return Analyze(analyzetest.Read(t, paths...), options)
}

func headline(r *Result, workload string) *Kernel {
	for _, k := range r.Headlines {
		if k.Workload == workload {
			return k
		}
	}
	return nil
}

func checkAdvice(t *testing.T, name string, k *Kernel, advice, leans Advice, kinds ...DoubtKind) {
	t.Helper()
	var got []DoubtKind
	for _, d := range k.Recommendation.Doubts {
		got = append(got, d.Kind)
	}
	if rec := k.Recommendation; rec.Advice != advice || rec.Leans != leans || !slices.Equal(lists.Distinct(got), kinds) {
		t.Errorf("%s: got %s, leaning to %s, with %v; want %s, %s, %v", name, rec.Advice, rec.Leans, rec.Doubts, advice, leans, kinds)
	}
}

func TestTheLaterRunDecides(t *testing.T) {
	for _, names := range [][]string{{"runs-old", "runs-new"}, {"runs-new", "runs-old"}} {
		r := judgeFiles(t, Options{}, names...)
		k := headline(r, "mc")
		checkAdvice(t, "mc", k, UseCPU, UseCPU)
		if k.Run != "a2-new" || !slices.Equal(k.Replaces, []string{"a2-old"}) || len(r.Headlines) != 2 || r.Budgets[0].Items[1].Kernel != k {
			t.Errorf("%v: run %s, which replaces %v", names, k.Run, k.Replaces)
		}
	}
	r := judgeFiles(t, Options{}, "runs-old", "runs-failed")
	if b := r.Budgets[0]; headline(r, "mc") != nil || len(b.Items) != 1 || !slices.Equal(b.LeftOut, []LeftOut{{"mc", ItFailed}}) {
		t.Errorf("after a failure: %d headlines, and the budget %+v", len(r.Headlines), b)
	}
	for _, k := range r.Kernels {
		if k.Run == "a2-old" {
			checkAdvice(t, "the old "+k.Workload, k, Unsure, UseGPU, DoubtReplaced)
		}
	}
}

func TestABudgetHoldsEveryMember(t *testing.T) {
	for name, margin := range map[string]float64{"budget-cpu-only": 0.84, "budget-other-api": 0.77} {
		r := judgeFiles(t, Options{}, name)
		b := r.Budgets[0]
		if len(r.Budgets) != 1 || len(b.Items) != 3 || len(r.Warnings) > 0 || slices.ContainsFunc(b.placements(), func(p *Placement) bool { return !p.Misses() }) {
			t.Errorf("%s: %d budgets, the first %+v; %v", name, len(r.Budgets), b, r.Warnings)
		}
		checkNear(t, name, b.Best.Margin, margin, 0.01)
	}
	if b := judgeFiles(t, Options{}, "three-stages").Budgets[0]; !b.Best.Misses() || b.AllGPU.Misses() {
		t.Errorf("three stages, each paying for its transfers: %+v", b)
	}
}

func TestNoFigureIsQuotedOutsideItsSizes(t *testing.T) {
	k := headline(judgeFiles(t, Options{}, "frame-not-measured"), "mc")
	checkAdvice(t, "frame-not-measured", k, Unsure, UseGPU, DoubtOutsideSizes)
	if rec := k.Recommendation; !rec.Extrapolated || rec.Size != 4096 || rec.Ratio.Value > 0.5 {
		t.Errorf("got %+v", rec)
	}
	k = headline(judgeFiles(t, Options{}, "roundtrip-short"), "mc")
	checkAdvice(t, "roundtrip-short", k, Unsure, GPUIfResident, DoubtOutsideSizes)
	if rec := k.Recommendation; rec.Size != 32400 || !math.IsNaN(rec.RoundtripRatio) || k.WithTransfers.Size != 1024 {
		t.Errorf("got %+v", rec)
	}
}

func TestTheFastestCPURowCounts(t *testing.T) {
	for name, cores := range map[string]int{"variant-spelling": 0, "cpu-params": 8} {
		k := headline(judgeFiles(t, Options{}, name), "mc")
		checkAdvice(t, name, k, UseCPU, UseCPU)
		if k.Recommendation.Against != sample.AllCores || k.Cores != cores {
			t.Errorf("%s: against %s, of %d cores", name, k.Recommendation.Against, k.Cores)
		}
	}
}

func TestTheBestParamsHaveTheStrongestRecommendation(t *testing.T) {
	k := headline(judgeFiles(t, Options{}, "best-params"), "mc")
	checkAdvice(t, k.Params, k, UseGPU, UseGPU)
}

func TestMarginsThatWouldMislead(t *testing.T) {
	d := headline(judgeFiles(t, Options{Batch: 1 << 20}, "batch-outlasts-frame"), "mc").Headline
	if !d.Margin.LongBatch || !analyze.HasWarning(d.Warnings, analyze.WarnLongBatch) {
		t.Errorf("a batch that outlasts the frame: %+v", d)
	}
	r := judgeFiles(t, Options{FPS: 80}, "heats-up")
	checkNear(t, "the margin once it is hot", r.Headlines[0].Headline.Margin.Value, 0.96, 0.005)
	checkNear(t, "its budget", r.Budgets[0].AllGPU.Margin, 0.96, 0.005)
	checkNear(t, "with time to spare", r.With(Options{FPS: 40}).Headlines[0].Headline.Margin.Value, 2.18, 0.005)
}

func TestASlowCompileIsRepaid(t *testing.T) {
	k := judgeFiles(t, Options{}, "slow-compile").Headlines[0]
	checkAdvice(t, "slow-compile", k, UseGPU, UseGPU)
	checkNear(t, "batches", k.Recommendation.RepayBatches, 1000, 0.01)
	if !k.Recommendation.SlowToRepay {
		t.Error("1,000 batches are not few")
	}
}
