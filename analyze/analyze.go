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
	sortRuns(r.Runs, set)
	r.Failures, r.Skips = r.Facts.failures(), r.Facts.skips()
	tried := Filter(r.Unmeasured(), func(c sample.Case) bool { return c.Variant != "" && c.Size != 0 })
	r.ways = findWays(slices.Concat(cases, tried), r.Facts)
	var m measurer
	for ofCase := range Consecutive(all, caseOf) {
		if !r.Facts.Voids(ofCase[0].Case) {
			r.Series = append(r.Series, m.measureCase(ofCase, r.Facts)...)
		}
	}
	for _, s := range r.Series {
		s.OwnParams, s.Way, s.FPS = r.ways.split(s.Case)
		if r.Facts.IsPipeline(s.Case) {
			s.Placement = sample.ParseParams(s.Params)[sample.ParamOn]
		}
	}
	alone := Filter(r.Series, func(s *Series) bool { return s.Placement == "" })
	r.Curves = curvesOf(alone)
	for _, curve := range r.Curves {
		curve.doubtGrowth(r.Facts)
	}
	r.Bandwidths = bandwidthsOf(r.Curves, r.Facts)
	r.Arithmetic = arithmeticOf(r.Curves, r.Facts)
	r.Trees = treesOf(alone)
	r.Floors = floorsOf(r.Curves)
	r.Searches = r.Facts.searches()

	for _, problem := range set.Warnings {
		r.Warnings = append(r.Warnings, Warning{Kind: WarnInput, Problem: problem})
	}
	r.Warnings = slices.Concat(r.Warnings, r.Facts.problems(cases), r.runWarnings(), r.deviceWarnings())
	return r
}

// Unmeasured lists the cases of the failures and the skips. Their empty fields mean any.
func (r *Result) Unmeasured() []sample.Case {
	var scopes []sample.Case
	for _, f := range r.Failures {
		scopes = append(scopes, f.Case)
	}
	for _, s := range r.Skips {
		scopes = append(scopes, s.Case)
	}
	return scopes
}

func caseOf(s *Series) sample.Case { return s.Case }
