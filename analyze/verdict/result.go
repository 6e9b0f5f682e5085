// Package verdict holds GPU times against CPU times and a frame's deadline: ratios,
// break-even sizes, margins, recommendations and budgets. Its answers are data, which
// package view words. docs/method.md gives the formulas.
package verdict

import (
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

	Paced     []*Paced    // every paced case, at whatever size and rate
	Kernels   []*Kernel   // every run, device, workload and own params
	Machines  []*Machine  // the earliest first
	Pipelines []*Pipeline // every run, device, pipeline and size

	// Those of every machine in turn. Params that change the CPU's work get a headline each.
	Headlines []*Kernel
	Sweeps    []*Sweep
	Budgets   []*Budget

	Tunings []*Tuning // one for each search

	// Warnings are those of the measurements, and those about options and rows that went unused.
	Warnings []analyze.Warning

	runOrder map[string]int                  // 0 for the earliest
	startups map[sample.Case][]*analyze.Tree // by kernel: the cases that timed work on the host alone
	evidence map[*analyze.Series]bool
}

// Analyze measures the samples and judges them.
func Analyze(set sample.Set, options Options) *Result { return Judge(analyze.Measure(set), options) }

// Judge answers the options' question. It goes through no samples but the paced ones, so it is cheap.
func Judge(measured *analyze.Result, options Options) *Result {
	r := &Result{
		Result: measured, Options: options.withDefaults(measured), Paced: pacedOf(measured.Series),
		runOrder: map[string]int{}, startups: map[sample.Case][]*analyze.Tree{},
	}
	for i, run := range r.Runs {
		r.runOrder[run.ID] = i
	}
	for _, tree := range r.Trees {
		if len(tree.HostWork) > 0 {
			kernel := kernelOf(tree.HostWork[0])
			r.startups[kernel] = append(r.startups[kernel], tree)
		}
	}
	rows := r.indexRows()
	r.Kernels = r.kernels(rows)
	r.Machines = r.machines(rows)
	groups := r.groups(rows)
	for _, m := range r.Machines {
		r.markReplaced(m, rows)
		sweeps, headlines := rank(m.current())
		m.Headlines = headlines
		m.Budgets = r.budgets(m, rows, groups)
		r.Sweeps, r.Headlines, r.Budgets = append(r.Sweeps, sweeps...), append(r.Headlines, m.Headlines...), append(r.Budgets, m.Budgets...)
	}
	r.Tunings = r.tunings()
	r.evidence = evidenceOf(r.Headlines)
	unreadable := r.placePipelines()
	r.Warnings = slices.Concat(measured.Warnings, unreadable, r.optionWarnings(), r.unusedWarnings(rows))
	return r
}

// With answers another question about the same measurements.
func (r *Result) With(options Options) *Result { return Judge(r.Result, options) }

// Decides reports whether a headline's recommendation rests on the series, so that its host warnings touch a verdict.
func (r *Result) Decides(s *analyze.Series) bool { return r.evidence[s] }

func evidenceOf(headlines []*Kernel) map[*analyze.Series]bool {
	evidence := map[*analyze.Series]bool{}
	for _, k := range headlines {
		for _, c := range slices.Concat(k.GPU, k.CPU) {
			for _, s := range c.Around(k.Size) {
				evidence[s] = true
			}
			evidence[c.Largest()] = evidence[c.Largest()] || len(flatWarnings(c)) > 0
		}
		for _, c := range k.Choices {
			if c.Paced != nil {
				evidence[c.Paced.Series] = true
			}
		}
	}
	return evidence
}
