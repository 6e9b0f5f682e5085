package analyze

import (
	"maps"
	"slices"

	"vkperf/collect/sample"
)

// Analyze answers the options' question from the samples. It leaves set as it
// is, and keeps a reference to its points.
func Analyze(set sample.Set, options Options) *Result {
	return Measure(set).With(options)
}

// Measure fills in only what was measured: the part of a Result that no option changes.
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
	for ofCase := range runsOf(all, caseOf) {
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

	for _, problem := range set.Warnings {
		r.inputWarnings = append(r.inputWarnings, Warning{Kind: WarnInput, Problem: problem})
	}
	r.inputWarnings = slices.Concat(r.inputWarnings, r.Facts.problems(cases), r.runWarnings(), r.deviceWarnings())
	r.Warnings = r.inputWarnings
	return r
}

// With answers another question from the same samples. It does not go through
// them again, so it is cheap.
func (r *Result) With(options Options) *Result {
	next := *r
	next.Options = options.withDefaults()
	next.Floors = next.floors()
	next.Kernels = next.kernels()
	next.Sweeps, next.Headlines = rank(next.Kernels)
	next.Budgets = next.budgets()
	next.Warnings = slices.Concat(r.inputWarnings, next.optionWarnings())
	return &next
}

// optionWarnings finds the options that changed nothing.
func (r *Result) optionWarnings() []Warning {
	var warnings []Warning
	for _, workload := range slices.Sorted(maps.Keys(r.Options.Baselines)) {
		if !slices.ContainsFunc(r.Kernels, func(k *Kernel) bool { return k.Workload == workload }) {
			warnings = append(warnings, Warning{WarnOption, "--baseline names " + workload + ", which is no kernel measured here", "check its spelling"})
		}
	}
	if r.Options.UnitCostNs > 0 && !slices.ContainsFunc(r.Floors, func(f *Floor) bool { return f.Noop != nil }) {
		warnings = append(warnings, Warning{WarnOption, "--unit-cost needs a dispatch floor, and there is none", "collect the dispatch workload too"})
	}
	return warnings
}

func caseOf(s *Series) sample.Case { return s.Case }
