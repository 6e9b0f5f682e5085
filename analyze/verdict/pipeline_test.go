package verdict

import (
	"math"
	"slices"
	"strings"
	"testing"

	"vkperf/analyze"
	"vkperf/analyze/analyzetest"
	"vkperf/collect/sample"
	"vkperf/collect/sample/placement"
)

// The file has every placement of docs/examples/preview, through OpenCL on an H100.
func TestProbesOfAnH100PredictEveryPlacement(t *testing.T) {
	r := Analyze(analyzetest.Read(t, "../testdata/pipeline-every.csv.gz"), Options{})
	if len(r.Pipelines) != 1 || len(r.Kernels)+len(r.Budgets)+len(r.Warnings) > 0 {
		t.Fatalf("%d pipelines, %d kernels, %d budgets, and %v", len(r.Pipelines), len(r.Kernels), len(r.Budgets), r.Warnings)
	}
	p := r.Pipelines[0]
	if len(p.Placements) != 8 || p.Basis != AtFrameRate || p.Model.Best()[0] != p.Chosen.On {
		t.Fatalf("of %d placements, %s is the fastest %s, and the model ranks %v", len(p.Placements), p.Chosen.On, p.Basis, p.Model.Best())
	}
	for _, placed := range p.Placements {
		for _, ratio := range []float64{placed.PredictedNs / placed.Ns(), placed.PredictedBackToBackNs / placed.BackToBack.Host.Value} {
			if !(math.Abs(ratio-1) <= 0.15) {
				t.Errorf("%s is predicted at %.2f of its time", placed.On, ratio)
			}
		}
	}
}

// threeStages is a chain in which no stage repays its own transfers, and the three together do.
func threeStages(lab *analyzetest.Lab) {
	whole := lab.GPU("chain", "")
	lab.Fact(sample.Case{Run: lab.Run, Workload: "chain"}, sample.FactKind, sample.KindPipeline, sample.FactUnitsPerFrame, "1000",
		sample.FactStages, "a b c", sample.FactFlows, "in:8:cpu>a ab:8:a>b bc:8:b>c out:8:c>cpu")
	graph, _ := placement.ParseGraph("a b c", "in:8:cpu>a ab:8:a>b bc:8:b>c out:8:c>cpu")
	stepNs := map[placement.Kind]float64{placement.OnCPU: 13e6, placement.OnGPU: 2e6, placement.Upload: 7e6, placement.Download: 7e6}
	for _, on := range []placement.Placement{"ccc", "ggg", "gcg", "cgc"} {
		c, total := analyzetest.WithParams(whole, "memory=pinned on="+string(on)), 0.0
		c.Variant = sample.Steps
		for _, step := range graph.Steps(on) {
			lab.Time(c, 1000, graph.Name(step), stepNs[step.Kind])
			total += stepNs[step.Kind]
		}
		c.Variant = sample.Pipeline
		if on == "ccc" || on == "ggg" {
			lab.Line(c, total, 0, 1000)
		}
	}
}

func TestChainThatOnlyFitsOnTheGPUAsAWhole(t *testing.T) {
	lab := analyzetest.NewLab(1)
	threeStages(lab)
	p := Analyze(lab.Set, Options{}).Pipelines[0]
	if p.Chosen.On != "ggg" || !p.Certain || !p.Leads || p.AllCPU.Ns() != 39e6 || math.Abs(p.Margin.Value-1e9/30/20e6) > 1e-9 {
		t.Errorf("%s takes %g, with a margin of %g, against %g", p.Chosen.On, p.Chosen.Ns(), p.Margin.Value, p.AllCPU.Ns())
	}
	// The middle stage would bring two more transfers with it.
	if want := []StageMove{{Ns: 11e6}, {Ns: 25e6}, {Ns: 11e6}}; !slices.Equal(p.Moves, want) {
		t.Errorf("moving each stage costs %v, want %v", p.Moves, want)
	}
	if other := Analyze(lab.Set, Options{Frame: Frame{3840, 2160}}).Pipelines[0]; other.Margin.Known() || !analyze.HasWarning(other.Warnings, analyze.WarnOutsideSizes) {
		t.Errorf("a frame that was not measured has the margin %g, and %v", other.Margin.Value, other.Warnings)
	}
}

// A 44x44 frame has 0.93 of the chain's units, and collect measures 1.
func TestPipelineRoundsAFramesUnitsUp(t *testing.T) {
	lab := analyzetest.NewLab(1)
	threeStages(lab)
	for i := range lab.Series {
		lab.Series[i].Size = 1
	}
	if p := Analyze(lab.Set, Options{Frame: Frame{44, 44}}).Pipelines[0]; !p.Margin.Known() {
		t.Error("the frame that was measured has no margin")
	}
}

func TestLaterRunThatFailedLeavesAPipelineNoAnswer(t *testing.T) {
	lab := analyzetest.NewLab(1)
	threeStages(lab)
	lab.Run = "r2"
	lab.Fact(sample.Case{Run: "r2", Workload: "chain"}, sample.FactKind, sample.KindPipeline, sample.FactStages, "a b c")
	lab.Fact(lab.GPU("chain/b", sample.Resident), sample.FactError, "it crashed")
	if r := Analyze(lab.Set, Options{}); len(r.Pipelines) != 1 || r.Pipelines[0].Leads {
		t.Errorf("the earlier run's placement stands")
	}
}

func TestPipelineWithSpoiltFactsIsNamed(t *testing.T) {
	for name, value := range map[string]string{sample.FactStages: "a b", sample.FactFlows: "ab:8:b>a"} {
		lab := analyzetest.NewLab(1)
		threeStages(lab)
		lab.Facts[slices.IndexFunc(lab.Facts, func(f sample.Fact) bool { return f.Name == name })].Value = value
		if r := Analyze(lab.Set, Options{}); len(r.Pipelines) > 0 || len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0].Problem, "chain is left out") {
			t.Errorf("%s %q gives %d pipelines, and %v", name, value, len(r.Pipelines), r.Warnings)
		}
	}
}
