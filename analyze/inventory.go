package analyze

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"vkperf/analyze/stats"
	"vkperf/collect/sample"
)

// inventory lists the runs and devices that the cases or the facts name.
func (f *Facts) inventory(cases []sample.Case) (runs []*Run, devices []*Device) {
	var targets []sample.Case
	for _, c := range cases {
		targets = append(targets, TargetOf(c).Case())
	}
	for scope := range f.byScope {
		if scope.Run != "" {
			targets = append(targets, sample.Case{Run: scope.Run})
		}
		if scope.Run != "" && scope.Backend != "" && scope.Device != "" {
			targets = append(targets, TargetOf(scope).Case())
		}
	}
	slices.SortFunc(targets, CompareCases)
	for ofRun := range Consecutive(slices.Compact(targets), func(c sample.Case) string { return c.Run }) {
		runs = append(runs, f.run(ofRun[0].Run))
		for _, c := range ofRun {
			if c.Backend != "" {
				devices = append(devices, f.device(TargetOf(c)))
			}
		}
	}
	return runs, devices
}

// sortRuns puts the earliest first. Where their times do not tell, that is the first in the input.
func sortRuns(runs []*Run, set sample.Set) {
	position, started := map[string]int{}, map[string]time.Time{}
	for i, s := range slices.Backward(set.Series) {
		position[s.Run] = i
	}
	for _, run := range runs {
		if _, sampled := position[run.ID]; !sampled {
			position[run.ID] = len(set.Series)
		}
		for _, layout := range []string{time.RFC3339, time.DateTime, time.DateOnly} {
			if at, err := time.Parse(layout, run.Started); err == nil {
				started[run.ID] = at
			}
		}
	}
	slices.SortStableFunc(runs, func(a, b *Run) int {
		return cmp.Or(started[a.ID].Compare(started[b.ID]), position[a.ID]-position[b.ID])
	})
}

func (f *Facts) run(id string) *Run {
	value := func(name string) string { return f.Value(sample.Case{Run: id}, name) }
	r := &Run{
		ID: id, Label: value(sample.FactLabel), Command: value(sample.FactCommand), Version: value(sample.FactVersion),
		OS: value(sample.FactOS), Seed: value(sample.FactSeed), Started: value(sample.FactStarted), Finished: value(sample.FactFinished),
	}
	r.Incomplete = r.Started != "" && r.Finished == "" || value(sample.FactStopped) != ""
	return r
}

func (f *Facts) device(t Target) *Device {
	c := t.Case()
	d := &Device{Target: t, Type: f.Value(c, sample.FactType), Driver: f.Value(c, sample.FactDriver), Software: f.isSoftware(c)}
	var rounds []int32
	for named := range Consecutive(f.matching(c, ""), factName) {
		if shapeOf(named[0].Case)&(hasBackend|hasDevice) != 0 && named[0].Round == 0 {
			d.Facts = append(d.Facts, NamedValue{named[0].Name, named[0].Value})
		}
		for _, fact := range named {
			if fact.Round != 0 && slices.Contains(readingFacts, fact.Name) {
				rounds = append(rounds, fact.Round)
			}
		}
	}
	slices.Sort(rounds)
	for _, round := range slices.Compact(rounds) {
		number := func(name string) float64 { return ParseNumber(f.InRound(c, name, round)) }
		d.Readings = append(d.Readings, Reading{
			Round: round, TemperatureC: number(sample.FactTemperature), ClockMHz: number(sample.FactClock),
			MemoryClockMHz: number(sample.FactMemoryClock), Throttled: f.InRound(c, sample.FactThrottled, round),
		})
	}
	return d
}

var readingFacts = []string{sample.FactTemperature, sample.FactClock, sample.FactMemoryClock, sample.FactThrottled}

func (f *Facts) isSoftware(c sample.Case) bool {
	return c.Backend != sample.BackendCPU && strings.EqualFold(f.Value(TargetOf(c).Case(), sample.FactType), sample.TypeSoftware)
}

func (f *scopedFact) isFailure() bool {
	return f.Name == sample.FactError || f.Name == sample.FactVerified && f.is(sample.VerifiedFailed)
}

// Cores returns how many cores an all-cores or mixed case had, or 0 where that is not known.
// A fact about the variant comes before the device's own count.
func (f *Facts) Cores(c sample.Case) int {
	facts := f.matching(c, sample.FactCores)
	if len(facts) == 0 {
		return 0
	}
	i := max(slices.IndexFunc(facts, func(fact *scopedFact) bool { return fact.Variant != "" }), 0)
	return int(min(stats.OrElse(ParseNumber(facts[i].Value), 0), math.MaxInt32))
}

// Voids reports whether the case gave an error or a wrong result in any round.
func (f *Facts) Voids(c sample.Case) bool {
	if len(f.matching(c, sample.FactError)) > 0 {
		return true
	}
	checks := f.matching(c, sample.FactVerified)
	return slices.ContainsFunc(checks, func(failed *scopedFact) bool {
		return failed.isFailure() && !slices.ContainsFunc(checks, func(ok *scopedFact) bool {
			return ok.is(sample.VerifiedOK) && ok.narrowerThan(failed) && ok.Round == failed.Round
		})
	})
}

// failures has one entry for each case, however many rounds failed.
func (f *Facts) failures() []Failure {
	var failures []Failure
	for facts := range Consecutive(f.where((*scopedFact).isFailure), factCase) {
		failure := Failure{Case: facts[0].Case, Reason: cmp.Or(facts[0].Value, "an error, with no reason given")}
		if slices.ContainsFunc(facts, func(fact *scopedFact) bool { return fact.Name == sample.FactVerified }) {
			failure.Wrong, failure.Reason = true, cmp.Or(f.Value(failure.Case, sample.FactMismatch), "the output was wrong")
		}
		failures = append(failures, failure)
	}
	return failures
}

func (f *Facts) skips() []Skip {
	var skips []Skip
	for facts := range Consecutive(f.where(func(fact *scopedFact) bool { return fact.Name == sample.FactSkipped }), factCase) {
		skips = append(skips, Skip{facts[0].Case, facts[0].Value})
	}
	return skips
}

func factCase(f *scopedFact) sample.Case { return f.Case }

func (r *Result) runWarnings() []Warning {
	var warnings []Warning
	for _, run := range r.Runs {
		if !run.Incomplete {
			continue
		}
		problem := fmt.Sprintf("run %s is incomplete: it started and never finished", run.ID)
		if why := r.Facts.Value(sample.Case{Run: run.ID}, sample.FactStopped); why != "" {
			problem += " (" + why + ")"
		}
		warnings = append(warnings, Warning{WarnIncomplete, problem, "collect it again to get every case and round"})
	}
	return warnings
}

func (r *Result) deviceWarnings() []Warning {
	var warnings []Warning
	for _, d := range r.Devices {
		name := d.Name()
		if d.Backend != sample.BackendCPU && r.Facts.Number(d.Case(), sample.FactTimerResolution) == 0 {
			warnings = AddWarnings(warnings, Warning{WarnNoTimer, name + " has no timer, so it has host times only", "use another API or driver for device times"})
		}
		throttled := Filter(d.Readings, func(r Reading) bool { return r.Throttled != "" })
		if len(throttled) > 0 {
			problem := fmt.Sprintf("%s was throttled in %d of %d rounds (%s)", name, len(throttled), len(d.Readings), throttled[0].Throttled)
			warnings = AddWarnings(warnings, Warning{WarnThrottled, problem, "check its cooling and power, unless it will run like this in use"})
		}
	}
	return warnings
}

// Name gives the back end and the device, for a warning.
func (d *Device) Name() string { return strings.TrimSpace(d.Backend + " " + d.Device) }
