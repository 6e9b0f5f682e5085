package diff

import (
	"math"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// DefaultPairedThreshold is DefaultThreshold for runs that took turns.
const DefaultPairedThreshold = 0.02

// Halves splits the samples that compare saved into the old runs and the new. It is false for any other samples.
func Halves(set sample.Set) (before, after sample.Set, ok bool) {
	roles := map[string]string{}
	for _, fact := range set.Facts {
		if fact.Name == sample.FactComparedAs {
			roles[fact.Run] = fact.Value
		}
	}
	half := func(role string) sample.Set {
		return analyze.Subset(set, func(c sample.Case) bool { return roles[c.Run] == role })
	}
	before, after = half(sample.ComparedAsOld), half(sample.ComparedAsNew)
	return before, after, len(before.Facts) > 0 && len(after.Facts) > 0 && len(before.Series)+len(after.Series) == len(set.Series)
}

// tookTurns reports whether each run of one side was paired with that of the other, on the same devices.
func (d *Result) tookTurns() bool {
	paired := func(before, after *analyze.Run) bool { return before.PairedWith == after.ID && after.ID != "" }
	return len(d.Old.Pooled) > 0 && slices.EqualFunc(d.Old.Pooled, d.New.Pooled, paired) &&
		!slices.ContainsFunc(d.Pairs, func(p DevicePair) bool { return p.Old.Target != p.New.Target })
}

// judgePaired needs no allowance, since the host's drift has reached both sides alike. For that reason the CPU's baselines gate too.
func (d *Result) judgePaired() {
	d.Changes = lists.Filter(d.Changes, func(c Change) bool { return len(c.ratios()) > 0 })
	test := stats.PairedTest{Threshold: d.Options.Threshold, Comparisons: len(d.Changes)}
	fewest := math.MaxInt
	for i := range d.Changes {
		c := &d.Changes[i]
		ratios := c.ratios()
		c.Gates, c.Judgement = true, test.Judge(ratios, d.tickNs(*c)/min(c.OldNs, c.NewNs))
		fewest = min(fewest, len(ratios))
	}
	d.Warnings = append(d.Warnings, roundsWarnings(fewest, stats.MinPairedRounds, "leave out --rounds, so that compare takes as many as it needs")...)
}

// ratios gives the new time over the old, for each round that both sides have.
func (c Change) ratios() (ratios []float64) {
	news := c.New.TimesByRound(c.Clock)
	for round, before := range c.Old.TimesByRound(c.Clock) {
		if ratio := stats.RoundRatio(before, news[round]); !math.IsNaN(ratio) {
			ratios = append(ratios, ratio)
		}
	}
	return ratios
}

// Open lists the cases of a paired comparison that more rounds may settle, without their runs.
// There are none once a timing is slower, or a case fails, since no round can make that pass.
func (d *Result) Open() (cases []sample.Case) {
	if slices.ContainsFunc(d.Causes, func(c Cause) bool { return c.Kind == SlowerTimes || c.Kind == NewFailures }) {
		return nil
	}
	for _, c := range d.Changes {
		if c.Open {
			open := c.New.Case
			open.Run = ""
			cases = append(cases, open)
		}
	}
	return cases
}

// missesTheGPU reports whether a paired comparison was given a GPU, and the new kernel ran on none.
func (d *Result) missesTheGPU() bool {
	return d.Paired && !slices.ContainsFunc(d.New.Series, isGPUCase) &&
		slices.ContainsFunc(d.New.Devices, func(dev *analyze.Device) bool { return dev.Backend != sample.BackendCPU })
}
