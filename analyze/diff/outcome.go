package diff

import (
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

func (d *Result) findFailures() {
	for _, failure := range d.New.Failures {
		state := NewFailure
		if d.Old.Facts.Voids(d.New.across(failure.Case)) {
			state = StillFailing
		}
		d.Failures = append(d.Failures, FailureChange{failure, state})
	}
	slices.SortStableFunc(d.Failures, func(a, b FailureChange) int { return analyze.FalseFirst(a.State != NewFailure, b.State != NewFailure) })
	measured := map[string][]*analyze.Series{"": d.New.Series} // by workload
	for _, s := range d.New.Series {
		measured[s.Workload] = append(measured[s.Workload], s)
	}
	for _, failure := range d.Old.Failures {
		now := d.Old.across(failure.Case)
		if !d.New.Facts.Voids(now) && slices.ContainsFunc(measured[now.Workload], func(s *analyze.Series) bool { return analyze.InScope(now, s.Case) }) {
			d.Failures = append(d.Failures, FailureChange{failure, Fixed})
		}
	}
}

// A Cause is one kind of finding that fails a comparison, and how often it was found.
type Cause struct {
	Kind  CauseKind
	Count int
}

// A CauseKind names a reason to fail.
type CauseKind string

// The reasons to fail.
const (
	NewFailures   CauseKind = "new-failures"
	LostDevices   CauseKind = "lost-devices"
	LostWorkloads CauseKind = "lost-workloads"
	LostVariants  CauseKind = "lost-cases" // each a variant, or some of its sizes
	Unverified    CauseKind = "unverified" // each a variant that is no longer verified
	CutShort      CauseKind = "cut-short"  // runs of either side that never finished
	SlowerTimes   CauseKind = "slower"
	UnsureTimes   CauseKind = "unsure" // only under Options.Strict
)

func (d *Result) conclude() {
	add := func(kind CauseKind, count int) {
		if count > 0 {
			d.Causes = append(d.Causes, Cause{kind, count})
		}
	}
	failures := lists.Filter(d.Failures, func(f FailureChange) bool { return f.State == NewFailure })
	add(NewFailures, len(failures))
	if !d.Options.AllowMissing {
		lost := func(kind LossKind) int {
			return len(lists.Filter(d.Lost, func(l Loss) bool { return l.Kind == kind }))
		}
		add(LostDevices, lost(LostDevice))
		add(LostWorkloads, lost(LostWorkload))
		add(LostVariants, lost(LostCases))
		add(Unverified, lost(LostVerification))
	}
	add(CutShort, len(lists.Filter(slices.Concat(d.Old.Pooled, d.New.Pooled), func(run *analyze.Run) bool { return run.Incomplete })))
	_, slower := d.Count(stats.Slower)
	add(SlowerTimes, slower)
	if d.Options.Strict {
		_, unsure := d.Count(stats.Unsettled)
		add(UnsureTimes, unsure)
	}
	switch {
	case len(d.Changes) == 0 && len(failures) == 0:
		d.Outcome = NothingCompared
	case len(d.Causes) > 0:
		d.Outcome = Failed
	case d.missesTheGPU(), d.lostEveryGPUCase():
		d.Outcome = NothingCompared // the baselines alone must not pass a build that was meant to check a GPU
	case d.Unjudged() > 0:
		d.Outcome = Undecided
	default:
		d.Outcome = Passed
	}
}

// lostEveryGPUCase reports whether something on a GPU is lost, and no GPU case is left to compare.
func (d *Result) lostEveryGPUCase() bool {
	return slices.ContainsFunc(d.Lost, func(l Loss) bool { return l.Backend != sample.BackendCPU }) &&
		!slices.ContainsFunc(d.Changes, func(c Change) bool { return isGPUCase(c.New) })
}
