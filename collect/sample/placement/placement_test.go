package placement

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// drawModel invents a graph that branches and joins, with stages that are held to one side, and whole times.
func drawModel(t *rapid.T, fewest, most int) Model {
	m := Model{StepNs: map[Step]float64{}, Routes: Routes{}}
	ns := func(most int) float64 { return float64(rapid.IntRange(0, most).Draw(t, "ns")) }
	m.SubmitNs, m.WakeNs = ns(300), ns(600)
	count := rapid.IntRange(fewest, most).Draw(t, "stages")
	end := rapid.SampledFrom([]Node{CPUEnd, CPUEnd, GPUEnd})
	addFlow := func(from Node) {
		f := Flow{Name: fmt.Sprint("flow", len(m.Flows)), Bytes: 1 + uint64(ns(1000)), From: from}
		if first := max(int(from)+1, 0); first < count {
			for _, reader := range rapid.SliceOfNDistinct(rapid.IntRange(first, count-1), 1, min(3, count-first), rapid.ID).Draw(t, "readers") {
				f.To = append(f.To, Node(reader))
			}
		}
		if f.To == nil || from >= 0 && ns(4) == 0 {
			f.To = append(f.To, end.Draw(t, "output"))
		}
		m.StepNs[Step{Upload, len(m.Flows)}], m.StepNs[Step{Download, len(m.Flows)}] = ns(500), ns(500)
		m.Flows = append(m.Flows, f)
	}
	for range rapid.IntRange(0, 3).Draw(t, "inputs") {
		addFlow(end.Draw(t, "input"))
	}
	for i := range count {
		m.Stages = append(m.Stages, fmt.Sprint("stage", i))
		for _, side := range rapid.SampledFrom([][]Side{{CPU, GPU}, {CPU, GPU}, {CPU, GPU}, {CPU}, {GPU}}).Draw(t, "sides") {
			m.StepNs[Run(i, side)] = ns(1000)
		}
		for range rapid.IntRange(1, 2).Draw(t, "outputs") {
			addFlow(Node(i))
		}
	}
	return m
}

func TestBestAndRunnerUpAreThoseOfTryingAll(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawModel(t, 1, 12)
		var times []float64
		for _, p := range m.Choices().All() {
			times = append(times, m.Predict(p))
		}
		slices.Sort(times)
		ranked := m.Best()
		if len(ranked) != min(2, len(times)) || len(ranked) == 2 && ranked[0] == ranked[1] {
			t.Fatalf("%d placements gave %v", len(times), ranked)
		}
		for i, p := range ranked {
			if m.Predict(p) != times[i] {
				t.Fatalf("number %d is %s with %g, and trying all gives %g", i+1, p, m.Predict(p), times[i])
			}
		}
	})
}

func thirtyStages() Model {
	return rapid.Custom(func(t *rapid.T) Model { return drawModel(t, 30, 30) }).Example(1)
}

func TestNoMoveImprovesThirtyStages(t *testing.T) {
	m := thirtyStages()
	best := m.Best()[0]
	for i := range m.Stages {
		for j := range m.Stages {
			if other := best.Moved(i).Moved(j); min(m.Predict(other), m.Predict(best.Moved(i))) < m.Predict(best) {
				t.Fatalf("moving stages %d and %d improves %s", i, j, best)
			}
		}
	}
}

func BenchmarkThirtyStages(b *testing.B) {
	m := thirtyStages()
	for b.Loop() {
		m.Best()
	}
}

// probe times a placement step by step, on a machine that follows a model.
func probe(m Model, p Placement, route string) Probe {
	probe := Probe{On: p, Routes: m.ParseMemory(p, route), Ns: map[string]float64{}}
	for _, s := range m.Steps(p) {
		probe.Ns[m.Name(s)] = m.StepNs[s]
		if s.Kind != OnCPU {
			probe.Ns[m.Name(s)] += m.SubmitNs
			probe.Ns[FirstSubmit], probe.Ns[NextSubmit] = m.SubmitNs+m.WakeNs, m.SubmitNs
		}
	}
	return probe
}

func TestProbesPredictEveryPlacement(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		truth := drawModel(t, 1, 8)
		var probes []Probe
		for _, p := range truth.Probes(truth.Choices()) {
			probes = append(probes, probe(truth, p, Pinned))
		}
		if !slices.ContainsFunc(probes, func(p Probe) bool { _, submits := p.Ns[NextSubmit]; return submits }) {
			truth.SubmitNs, truth.WakeNs = 0, 0
		}
		stages, flows := truth.Facts()
		g, err := ParseGraph(stages, flows)
		if err != nil || !reflect.DeepEqual(g, truth.Graph) {
			t.Fatalf("%q and %q read back as %v, %v", stages, flows, g, err)
		}
		fitted := Fit(g, probes)
		for _, p := range truth.Choices().All() {
			if math.Abs(fitted.Predict(p)-truth.Predict(p)) > 1e-6 {
				t.Fatalf("%s takes %g, and is predicted at %g", p, truth.Predict(p), fitted.Predict(p))
			}
		}
	})
}

func TestHandoverPaysForWhatItAddsToItsStages(t *testing.T) {
	g, err := ParseGraph("a b", "in:100:cpu>a mid:100:a>b out:100:b>cpu")
	if err != nil {
		t.Fatal(err)
	}
	submit := func(ns map[string]float64) map[string]float64 {
		ns[FirstSubmit], ns[NextSubmit] = 30, 10
		return ns
	}
	m := Fit(g, []Probe{
		{"cc", nil, map[string]float64{"cpu:a": 500, "cpu:b": 200}},
		{"gc", g.ParseMemory("gc", Pinned), submit(map[string]float64{"upload:in": 60, "gpu:a": 30, "download:mid": 110, "cpu:b": 240})},
		// Mapped memory costs the kernel less than the copy did, and the cores far more.
		{"gc", g.ParseMemory("gc", "pinned/mapped"), submit(map[string]float64{"upload:in": 60, "gpu:a": 90, "cpu:b": 900})},
		{"gc", g.ParseMemory("gc", "mapped/pinned"), submit(map[string]float64{"gpu:a": 65, "download:mid": 110, "cpu:b": 240})},
	})
	if memory := g.Memory("gc", m.Routes); memory != "mapped/pinned" {
		t.Errorf("the routes are %s", memory)
	}
	if want := 30.0 + 35 + 20 + (100 + 40) + 200; m.Predict("gc") != want {
		t.Errorf("predicted %g, want %g: %v", m.Predict("gc"), want, m.Timeline("gc"))
	}
	if !math.IsInf(m.Predict("cg"), 1) {
		t.Errorf("a stage that never ran on the GPU is predicted there")
	}
}

func TestGraphThatRunsBackwardsIsRefused(t *testing.T) {
	for _, flows := range []string{"x:1:b>a", "x:1:a>c", "x:big:a>b", "x", "x:1:a>"} {
		if _, err := ParseGraph("a b", flows); err == nil {
			t.Errorf("%q was read", flows)
		}
	}
}
