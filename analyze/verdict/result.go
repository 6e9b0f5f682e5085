// Package verdict holds GPU times against CPU times and a frame's deadline: ratios,
// break-even sizes, margins, recommendations and budgets. Its answers are data, which
// package view words. docs/method.md gives the formulas.
package verdict

import (
	"maps"
	"math"
	"slices"

	"vkperf/analyze"
	"vkperf/collect/sample"
)

var nan = math.NaN()

// A Result is the answer to one question about the measurements. Treat it as
// read-only: its parts point at each other, and the measurements are shared.
type Result struct {
	*analyze.Result
	Options Options // with the defaults filled in

	Kernels   []*Kernel // every run, device, workload and params
	Headlines []*Kernel // each workload on its best device and params; params that change the CPU's work get a row each
	Sweeps    []*Sweep
	Budgets   []*Budget

	// Warnings are those of the measurements, and those about the options.
	Warnings []analyze.Warning
}

// Analyze measures the samples and judges them.
func Analyze(set sample.Set, options Options) *Result { return Judge(analyze.Measure(set), options) }

// Judge answers the options' question. It does not go through the samples, so it is cheap.
func Judge(measured *analyze.Result, options Options) *Result {
	r := &Result{Result: measured, Options: options.withDefaults()}
	r.Kernels = r.kernels()
	r.Sweeps, r.Headlines = rank(r.Kernels)
	r.Budgets = r.budgets()
	r.Warnings = slices.Concat(measured.Warnings, r.optionWarnings())
	return r
}

// With answers another question about the same measurements.
func (r *Result) With(options Options) *Result { return Judge(r.Result, options) }

// optionWarnings finds the options that changed nothing.
func (r *Result) optionWarnings() []analyze.Warning {
	var warnings []analyze.Warning
	for _, workload := range slices.Sorted(maps.Keys(r.Options.Baselines)) {
		if !slices.ContainsFunc(r.Kernels, func(k *Kernel) bool { return k.Workload == workload }) {
			warnings = append(warnings, analyze.Warning{Kind: analyze.WarnOption, Problem: "--baseline names " + workload + ", which is no kernel measured here", Remedy: "check its spelling"})
		}
	}
	if r.Options.UnitCostNs > 0 && !slices.ContainsFunc(r.Floors, func(f *analyze.Floor) bool { return f.Noop != nil }) {
		warnings = append(warnings, analyze.Warning{Kind: analyze.WarnOption, Problem: "--unit-cost needs a dispatch floor, and there is none", Remedy: "collect the dispatch workload too"})
	}
	return warnings
}
