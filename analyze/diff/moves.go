package diff

import (
	"cmp"
	"math"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
)

// A Move is a decision that differs between the sides. It is shown, and never gates.
type Move struct {
	Old, New *verdict.Decision
	Kind     MoveKind
	Worse    bool // for the GPU
	Certain  bool // the two intervals do not overlap
}

// A MoveKind says which figure of a decision moved.
type MoveKind string

// The kinds of move.
const (
	BandMoved      MoveKind = "band"
	MarginMoved    MoveKind = "margin" // across 1
	BreakEvenMoved MoveKind = "break-even"
)

var moveKinds = []MoveKind{BandMoved, MarginMoved, BreakEvenMoved}

// roughMove is the least factor by which a break-even with no interval has moved.
const roughMove = 1.5

func (d *Result) findMoves() {
	type key struct {
		sample.Case
		baseline string
	}
	keyOf := func(c sample.Case, baseline string) key { c.Size = 0; return key{c, baseline} }
	news := map[key]*verdict.Decision{}
	for _, kernel := range d.New.Kernels {
		for _, decision := range kernel.Decisions {
			news[keyOf(decision.Case, decision.Baseline)] = decision
		}
	}
	marginSeen := map[key]bool{} // a margin is the same against every baseline
	for _, kernel := range d.Old.Kernels {
		if _, paired := d.Old.partners[analyze.TargetOf(kernel.Case)]; !paired {
			continue
		}
		for _, before := range kernel.Decisions {
			after := news[keyOf(d.Old.across(before.Case), before.Baseline)]
			if after == nil {
				continue
			}
			// At another deciding size, a band or a margin answers another question.
			if before.Size == after.Size {
				d.moveBand(before, after)
				if k := keyOf(before.Case, ""); !marginSeen[k] {
					marginSeen[k] = true
					d.moveMargin(before, after)
				}
			}
			d.moveBreakEven(before, after)
		}
	}
	slices.SortStableFunc(d.Moves, func(a, b Move) int {
		return cmp.Or(slices.Index(moveKinds, a.Kind)-slices.Index(moveKinds, b.Kind), analyze.FalseFirst(!a.Certain, !b.Certain), analyze.FalseFirst(!a.Worse, !b.Worse))
	})
}

func (d *Result) moveBand(before, after *verdict.Decision) {
	if before.Band != "" && after.Band != "" && before.Band != after.Band {
		d.Moves = append(d.Moves, Move{before, after, BandMoved, after.Ratio.Value < before.Ratio.Value, before.Ratio.Apart(after.Ratio)})
	}
}

func (d *Result) moveMargin(before, after *verdict.Decision) {
	a, b := before.Margin.Estimate, after.Margin.Estimate
	if a.Known() && b.Known() && (a.Value < 1) != (b.Value < 1) {
		d.Moves = append(d.Moves, Move{before, after, MarginMoved, b.Value < 1, a.Apart(b)})
	}
}

// moveBreakEven reports only moves beyond the noise, since a break-even never repeats exactly.
func (d *Result) moveBreakEven(before, after *verdict.Decision) {
	a, b := before.BreakEven, after.BreakEven
	size := func(e verdict.BreakEven) float64 {
		if e.Kind == verdict.BreakEvenNever {
			return math.Inf(1)
		}
		return e.Value
	}
	factor := max(size(a)/size(b), size(b)/size(a)) // NaN where one is unknown, or both are never
	certain, least := a.Apart(b.Estimate), 1+d.Options.Threshold
	switch {
	case a.Kind == verdict.BreakEvenAlways && b.Kind == verdict.BreakEvenAlways:
		return // only the smallest size measured differs
	case a.Kind == verdict.BreakEvenNever || b.Kind == verdict.BreakEvenNever:
		certain = before.Ratio.Apart(after.Ratio)
	case !a.HasInterval() || !b.HasInterval():
		least = max(least, roughMove)
	case !certain:
		return
	}
	if factor > least {
		d.Moves = append(d.Moves, Move{before, after, BreakEvenMoved, size(b) > size(a), certain})
	}
}
