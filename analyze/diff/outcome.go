package diff

import (
	"fmt"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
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
	for _, failure := range d.Old.Failures {
		now := d.Old.across(failure.Case)
		if !d.New.Facts.Voids(now) && slices.ContainsFunc(d.New.Series, func(s *analyze.Series) bool { return analyze.InScope(now, s.Case) }) {
			d.Failures = append(d.Failures, FailureChange{failure, Fixed})
		}
	}
}

// findLosses lists what the old side measured and the new did not try. Like
// their changes, the CPU's losses count only where the old side has no GPU.
func (d *Result) findLosses() {
	measured := slices.DeleteFunc(slices.Clone(d.Old.Series), func(s *analyze.Series) bool { return !d.Old.compares(s.Backend) })
	if slices.ContainsFunc(measured, isGPUCase) {
		measured = slices.DeleteFunc(measured, func(s *analyze.Series) bool { return s.Backend == sample.BackendCPU })
	}
	// Sections alone do not stand for a workload whose whole was measured before.
	type level struct {
		sample.Case
		whole bool
	}
	tried, compared := map[level]bool{}, map[level]bool{}
	note := func(in map[level]bool, workload sample.Case, s *analyze.Series) {
		in[level{workload, false}], in[level{workload, s.Name == ""}] = true, true
	}
	for _, s := range d.New.Series {
		note(tried, workloadOf(s), s)
	}
	for _, c := range d.Changes {
		note(compared, workloadOf(c.New), c.New)
	}
	for ofDevice := range analyze.Consecutive(measured, func(s *analyze.Series) analyze.Target { return analyze.TargetOf(s.Case) }) {
		device := d.Old.device(analyze.TargetOf(ofDevice[0].Case))
		if _, paired := d.Old.partners[device.Target]; !paired {
			d.Lost = append(d.Lost, Loss{Device: device, Reason: d.New.insteadOf(device)})
			continue
		}
		for ofWorkload := range analyze.Consecutive(ofDevice, workloadOf) {
			first := ofWorkload[max(slices.IndexFunc(ofWorkload, func(s *analyze.Series) bool { return s.Name == "" }), 0)]
			wanted := level{d.Old.across(workloadOf(first)), first.Name == ""}
			switch now := d.Old.across(first.Case); {
			case compared[wanted], d.New.Facts.Voids(now):
			case tried[wanted]:
				d.gpuUncompared = d.gpuUncompared || isGPUCase(first)
				problem := fmt.Sprintf("%s on %s has no case in common, so it was not compared", first.Workload, device.Name())
				d.Warnings = append(d.Warnings, analyze.Warning{Kind: analyze.WarnInput, Problem: problem, Remedy: "collect both sides with the same sizes and params"})
			default:
				d.Lost = append(d.Lost, Loss{device, first.Workload, d.New.whyNot(now)})
			}
		}
	}
}

// workloadOf gives the case that stands for a series' workload on its device.
func workloadOf(s *analyze.Series) sample.Case {
	c := analyze.TargetOf(s.Case).Case()
	c.Workload = s.Workload
	return c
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
	SlowerTimes   CauseKind = "slower"
	UnsureTimes   CauseKind = "unsure" // only under Options.Strict
)

func (d *Result) conclude() {
	add := func(kind CauseKind, count int) {
		if count > 0 {
			d.Causes = append(d.Causes, Cause{kind, count})
		}
	}
	failures := analyze.Filter(d.Failures, func(f FailureChange) bool { return f.State == NewFailure })
	add(NewFailures, len(failures))
	if !d.Options.AllowMissing {
		devices := analyze.Filter(d.Lost, func(l Loss) bool { return l.Workload == "" })
		add(LostDevices, len(devices))
		add(LostWorkloads, len(d.Lost)-len(devices))
	}
	_, slower := d.Count(stats.Slower)
	add(SlowerTimes, slower)
	if _, unsure := d.Count(stats.Unsettled); d.Options.Strict {
		add(UnsureTimes, unsure)
	}
	switch {
	case len(d.Changes) == 0 && len(failures) == 0:
		d.Outcome = NothingCompared
	case len(d.Causes) > 0:
		d.Outcome = Failed
	case d.gpuUncompared && !slices.ContainsFunc(d.Changes, func(c Change) bool { return isGPUCase(c.New) }):
		d.Outcome = NothingCompared // the baselines alone must not pass a build that was meant to check a GPU
	default:
		d.Outcome = Passed
	}
}
