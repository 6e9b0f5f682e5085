package diff

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

func isGPUCase(s *analyze.Series) bool { return s.Backend != sample.BackendCPU && isMainCase(s) }

// isMainCase leaves out sections, and mixed windows, whose time follows the CPU baseline's too. Of a pipeline it keeps the time of one frame.
func isMainCase(s *analyze.Series) bool {
	return s.Name == "" && analyze.StandardVariant(s.Variant) != sample.Mixed && (s.Placement == "" || s.Variant == sample.Pipeline)
}

// mayGate leaves out the device's clock on a transfer, where it sees a part of the work that differs
// from process to process, and on a paced case, where it follows the GPU's idle clock.
// Two different ways gate only at the deciding size, since scouting is briefer at the others, and may miss the best.
// So do two searches' winners, which were chosen for that size.
// Of a pipeline, only the time that its verdict rests on gates.
func (d *Result) mayGate(c Change) bool {
	if c.New.Placement != "" {
		return slices.ContainsFunc(d.New.Pipelines, func(p *verdict.Pipeline) bool { return p.Chosen.Deciding == c.New })
	}
	return isGPUCase(c.New) && (c.Clock == analyze.HostClock || !d.transfers(c) && c.New.FPS == 0) &&
		(c.Old.Way == c.New.Way && c.Old.OwnParams == c.New.OwnParams || d.Old.decidesAt(c.Old))
}

// decidesAt reports whether a series has the measured size that is closest to its workload's deciding one.
func (s *Side) decidesAt(series *analyze.Series) bool {
	return slices.ContainsFunc(s.Kernels, func(k *verdict.Kernel) bool {
		curve := k.Curve(analyze.StandardVariant(series.Variant))
		return k.Workload == series.Workload && curve != nil && curve.Closest(k.Size).Size == series.Size
	})
}

func (d *Result) transfers(c Change) bool {
	return sample.Transfers(analyze.StandardVariant(c.New.Variant), d.New.Facts.Value(c.New.Case, sample.FactPath))
}

// judgeChanges gives each change its verdict, and puts them in order.
func (d *Result) judgeChanges() {
	if d.Paired {
		d.judgePaired()
	} else {
		d.judgeSeparate()
	}
	slices.SortStableFunc(d.Changes, func(a, b Change) int {
		return cmp.Or(slices.Index(Directions[:], a.Verdict)-slices.Index(Directions[:], b.Verdict),
			analyze.FalseFirst(!a.Gates, !b.Gates), cmp.Compare(b.magnitude(), a.magnitude()))
	})
}

// tickNs is the step of the coarser of a change's two clocks.
func (d *Result) tickNs(c Change) float64 {
	return max(d.Old.tickNs(c.Old, c.Clock), d.New.tickNs(c.New, c.Clock))
}

// judgeSeparate corrects the changes that gate for their own number, so that sections cannot dilute the test of the wholes.
func (d *Result) judgeSeparate() {
	onGPU := len(lists.Filter(d.Changes, d.mayGate))
	if onGPU > 0 {
		d.Allowance = allowanceOf(d.Changes)
	}
	fewest := math.MaxInt
	for i := range d.Changes {
		c, test := &d.Changes[i], stats.ChangeTest{Threshold: d.Options.Threshold, Comparisons: len(d.Changes)}
		if d.mayGate(*c) {
			test.Comparisons = onGPU
		}
		c.Gates = d.mayGate(*c) || onGPU == 0
		before, after := c.timings()[0], c.timings()[1]
		tickNs := d.tickNs(*c)
		c.Judgement = test.Judge(before, after, tickNs, stats.Allowance{})
		if allowed := d.allowed(*c); c.Verdict != stats.Same && allowed != (stats.Allowance{}) { // an allowance only ever excuses a change
			c.Judgement = test.Judge(before, after, tickNs, allowed)
		}
		if c.Gates {
			fewest = min(fewest, len(before), len(after))
		}
	}
	d.Warnings = slices.Concat(d.Warnings, d.Allowance.warnings(d.Options.Threshold), roundsWarnings(fewest, stats.MinRounds, "collect 7 rounds a side, each in a fresh process"))
}

func roundsWarnings(fewest, enough int, remedy string) []analyze.Warning {
	problem := fmt.Sprintf("with as few as %d rounds, small changes cannot be called", fewest)
	switch {
	case fewest >= enough:
		return nil
	case fewest == 1:
		problem = "a series with one round has no interval, and cannot be called slower"
	}
	return []analyze.Warning{{Kind: analyze.WarnFewRounds, Problem: problem, Remedy: remedy}}
}

func (c Change) magnitude() float64 { return math.Abs(math.Log1p(c.Change.Value)) }

// timings gives the old and the new rounds' medians.
func (c Change) timings() [2][]float64 {
	return [2][]float64{c.Old.Timing(c.Clock).Medians(), c.New.Timing(c.Clock).Medians()}
}
