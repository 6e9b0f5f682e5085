package analyze

import (
	"slices"

	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// Measure computes the figures of the samples. It leaves set as it is, and keeps a reference to its points.
func Measure(set sample.Set) *Result {
	all := gatherSeries(set.Series)
	cases := slices.Compact(lists.Map(all, caseOf))
	r := overview(set, cases)
	r.Failures, r.Skips = r.Facts.failures(), r.Facts.skips()
	tried := lists.Filter(r.Unmeasured(), func(c sample.Case) bool { return c.Variant != "" && c.Size != 0 })
	r.ways = findWays(slices.Concat(cases, tried), r.Facts)
	var m measurer
	for ofCase := range lists.Consecutive(all, caseOf) {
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
	alone := lists.Filter(r.Series, func(s *Series) bool { return s.Placement == "" })
	r.Curves = curvesOf(alone)
	for _, curve := range r.Curves {
		curve.doubtGrowth(r.Facts)
	}
	r.Bandwidths = bandwidthsOf(r.Curves, r.Facts)
	r.Arithmetic = arithmeticOf(r.Curves, r.Facts)
	r.Trees = treesOf(alone)
	r.Floors = floorsOf(r.Curves)
	r.Searches = r.Facts.searches()
	return r
}

// Overview gives only a Result's facts, runs, devices and warnings, and so looks at no sample.
func Overview(set sample.Set) *Result {
	var cases []sample.Case
	for _, s := range set.Series {
		if len(s.Points) > 0 {
			cases = append(cases, s.Case)
		}
	}
	slices.SortFunc(cases, CompareCases)
	return overview(set, slices.Compact(cases))
}

// overview takes the set's cases in order, each once.
func overview(set sample.Set, cases []sample.Case) *Result {
	r := &Result{Facts: NewFacts(set.Facts)}
	r.Runs, r.Devices = r.Facts.inventory(cases)
	sortRuns(r.Runs, set)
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
