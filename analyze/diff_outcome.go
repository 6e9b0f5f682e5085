package analyze

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"vkperf/collect/sample"
)

func (d *Diff) findFailures() {
	for _, failure := range d.New.Failures {
		state := NewFailure
		if d.Old.Facts.Voids(d.New.across(failure.Case)) {
			state = StillFailing
		}
		d.Failures = append(d.Failures, DiffFailure{failure, state})
	}
	slices.SortStableFunc(d.Failures, func(a, b DiffFailure) int { return falseFirst(a.State != NewFailure, b.State != NewFailure) })
	for _, failure := range d.Old.Failures {
		now := d.Old.across(failure.Case)
		if !d.New.Facts.Voids(now) && slices.ContainsFunc(d.New.Series, func(s *Series) bool { return inScope(now, s.Case) }) {
			d.Failures = append(d.Failures, DiffFailure{failure, Fixed})
		}
	}
}

// inScope reports whether a fact about scope holds for c.
func inScope(scope, c sample.Case) bool {
	s := shapeOf(scope)
	return s.project(scope) == s.project(c) && sample.ParseParams(scope.Params).SubsetOf(sample.ParseParams(c.Params))
}

// findLosses lists what the old side measured and the new did not try. Like
// their changes, the CPU's losses count only where the old side has no GPU.
func (d *Diff) findLosses() {
	measured := slices.DeleteFunc(slices.Clone(d.Old.Series), func(s *Series) bool { return !d.Old.compares(s.Backend) })
	if slices.ContainsFunc(measured, isGPUCase) {
		measured = slices.DeleteFunc(measured, func(s *Series) bool { return s.Backend == sample.BackendCPU })
	}
	// Sections alone do not stand for a workload whose whole was measured before.
	type level struct {
		sample.Case
		whole bool
	}
	tried, compared := map[level]bool{}, map[level]bool{}
	note := func(in map[level]bool, workload sample.Case, s *Series) {
		in[level{workload, false}], in[level{workload, s.Name == ""}] = true, true
	}
	for _, s := range d.New.Series {
		note(tried, workloadOf(s), s)
	}
	for _, c := range d.Changes {
		note(compared, workloadOf(c.New), c.New)
	}
	for ofDevice := range runsOf(measured, func(s *Series) Target { return TargetOf(s.Case) }) {
		device := d.Old.device(TargetOf(ofDevice[0].Case))
		if _, paired := d.Old.partners[device.Target]; !paired {
			d.Lost = append(d.Lost, Loss{Device: device, Reason: d.New.insteadOf(device)})
			continue
		}
		for ofWorkload := range runsOf(ofDevice, workloadOf) {
			first := ofWorkload[max(slices.IndexFunc(ofWorkload, func(s *Series) bool { return s.Name == "" }), 0)]
			wanted := level{d.Old.across(workloadOf(first)), first.Name == ""}
			switch now := d.Old.across(first.Case); {
			case compared[wanted], d.New.Facts.Voids(now):
			case tried[wanted]:
				d.gpuUncompared = d.gpuUncompared || isGPUCase(first)
				problem := fmt.Sprintf("%s on %s has no case in common, so it was not compared", first.Workload, device.name())
				d.Warnings = append(d.Warnings, Warning{WarnInput, problem, "collect both sides with the same sizes and params"})
			default:
				d.Lost = append(d.Lost, Loss{device, first.Workload, d.New.whyNot(now)})
			}
		}
	}
}

// workloadOf gives the case that stands for a series' workload on its device.
func workloadOf(s *Series) sample.Case {
	c := TargetOf(s.Case).Case()
	c.Workload = s.Workload
	return c
}

func (d *Diff) conclude() {
	var causes []string
	add := func(n int, one, many string) {
		if n == 1 {
			causes = append(causes, "1 "+one)
		} else if n > 1 {
			causes = append(causes, fmt.Sprintf("%d %s", n, many))
		}
	}
	failures := slices.DeleteFunc(slices.Clone(d.Failures), func(f DiffFailure) bool { return f.State != NewFailure })
	add(len(failures), "new failure", "new failures")
	if !d.Options.AllowMissing {
		devices := slices.DeleteFunc(slices.Clone(d.Lost), func(l Loss) bool { return l.Workload != "" })
		add(len(devices), "device is lost", "devices are lost")
		add(len(d.Lost)-len(devices), "workload is lost", "workloads are lost")
	}
	_, slower := d.Count(Slower)
	add(slower, "time is slower", "times are slower")
	_, unsure := d.Count(Unsettled)
	if d.Options.Strict {
		add(unsure, "time is unsure", "times are unsure")
	}
	because := strings.Join(causes, ", ")

	switch {
	case len(d.Changes) == 0 && len(failures) == 0:
		d.Outcome, d.Summary = NothingCompared, "Nothing could be compared: "+cmp.Or(because, "the two sides have no measured case in common")+"."
	case len(causes) > 0:
		d.Outcome, d.Summary = Failed, "Failed: "+because+"."
	case d.gpuUncompared && !slices.ContainsFunc(d.Changes, func(c Change) bool { return isGPUCase(c.New) }):
		// The baselines alone must not pass a build that was meant to check a GPU.
		d.Outcome, d.Summary = NothingCompared, "Nothing could be compared on the GPU: the two sides have no case in common there."
	default:
		d.Outcome, d.Summary = Passed, "Passed: "+d.passedBecause(unsure)+"."
	}
}

func (d *Diff) passedBecause(unsure int) string {
	subject := "nothing"
	if slices.ContainsFunc(d.Changes, func(c Change) bool { return !c.Gates }) {
		subject = "no GPU case"
	}
	reason := fmt.Sprintf("%s is shown to be more than %.4g%% slower", subject, 100*d.Options.Threshold)
	if unsure == 1 {
		return reason + ", and 1 time is unsure"
	} else if unsure > 1 {
		return fmt.Sprintf("%s, and %d times are unsure", reason, unsure)
	}
	return reason
}
