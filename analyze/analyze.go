package analyze

import (
	"slices"

	"vkperf/collect/sample"
)

// Measure computes the figures of the samples. It leaves set as it is, and keeps a reference to its points.
func Measure(set sample.Set) *Result {
	r := &Result{Facts: NewFacts(set.Facts)}
	all := gatherSeries(set.Series)
	cases := make([]sample.Case, len(all))
	for i, s := range all {
		cases[i] = s.Case
	}
	cases = slices.Compact(cases)

	r.Runs, r.Devices = r.Facts.inventory(cases)
	r.Failures, r.Skips = r.Facts.failures(), r.Facts.skips()
	var m measurer
	for ofCase := range Consecutive(all, caseOf) {
		if !r.Facts.Voids(ofCase[0].Case) {
			r.Series = append(r.Series, m.measureCase(ofCase, r.Facts)...)
		}
	}
	r.Curves = curvesOf(r.Series)
	for _, curve := range r.Curves {
		curve.doubtGrowth(r.Facts)
	}
	r.Bandwidths = bandwidthsOf(r.Curves, r.Facts)
	r.Trees = treesOf(r.Series)
	r.Floors = floorsOf(r.Curves)

	for _, problem := range set.Warnings {
		r.Warnings = append(r.Warnings, Warning{Kind: WarnInput, Problem: problem})
	}
	r.Warnings = slices.Concat(r.Warnings, r.Facts.problems(cases), r.runWarnings(), r.deviceWarnings())
	return r
}

func caseOf(s *Series) sample.Case { return s.Case }
