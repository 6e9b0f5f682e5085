package analyze

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// inventory lists the runs and devices that the cases or the facts name.
func (f *Facts) inventory(cases []sample.Case) (runs []*Run, devices []*Device) {
	var targets []sample.Case
	for _, c := range cases {
		targets = append(targets, TargetOf(c).Case())
	}
	for scope := range f.scopes {
		if scope.Run != "" {
			targets = append(targets, sample.Case{Run: scope.Run})
		}
		if scope.Run != "" && scope.Backend != "" && scope.Device != "" {
			targets = append(targets, TargetOf(scope).Case())
		}
	}
	slices.SortFunc(targets, CompareCases)
	for ofRun := range lists.Consecutive(slices.Compact(targets), func(c sample.Case) string { return c.Run }) {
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
		started[run.ID] = parseTime(run.Started)
	}
	slices.SortStableFunc(runs, func(a, b *Run) int {
		return cmp.Or(started[a.ID].Compare(started[b.ID]), position[a.ID]-position[b.ID])
	})
}

// parseTime reads RFC 3339, also as strftime and pandas write it. It gives the zero time for anything else.
func parseTime(text string) time.Time {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", time.DateOnly} {
		if at, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return at
		}
	}
	return time.Time{}
}

func (f *Facts) run(id string) *Run {
	value := func(name string) string { return f.Value(sample.Case{Run: id}, name) }
	r := &Run{
		ID: id, Label: value(sample.FactLabel), Command: value(sample.FactCommand), Version: value(sample.FactVersion),
		OS: value(sample.FactOS), Seed: value(sample.FactSeed), Started: value(sample.FactStarted), Finished: value(sample.FactFinished),
		PairedWith: value(sample.FactPairedWith),
	}
	r.Incomplete = r.Started != "" && r.Finished == "" || value(sample.FactStopped) != ""
	return r
}

func (f *Facts) device(t Target) *Device {
	c := t.Case()
	d := &Device{Target: t, Type: f.Value(c, sample.FactType), Driver: f.Value(c, sample.FactDriver), Software: f.isSoftware(c)}
	var rounds []int32
	var names []string
	for _, s := range f.scopesOf(c, "") {
		if s.Backend != "" || s.Device != "" {
			names = slices.AppendSeq(names, maps.Keys(s.entries))
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if fact := f.matching(c, name)[0].facts[0]; fact.Round == 0 {
			d.Facts = append(d.Facts, NamedValue{name, fact.Value})
		}
	}
	for _, name := range readingFacts {
		for _, fact := range factsOf(f.matching(c, name)) {
			if fact.Round != 0 {
				rounds = append(rounds, fact.Round)
			}
		}
	}
	slices.Sort(rounds)
	for _, round := range slices.Compact(rounds) {
		number := func(name string) float64 { return ParseNumber(f.InRound(c, name, round)) }
		d.Readings = append(d.Readings, Reading{
			Round: round, TemperatureC: number(sample.FactTemperature), ClockMHz: number(sample.FactClock),
			Throttled: f.InRound(c, sample.FactThrottled, round),
		})
	}
	return d
}

var readingFacts = []string{sample.FactTemperature, sample.FactClock, sample.FactMemoryClock, sample.FactThrottled}

func (f *Facts) isSoftware(c sample.Case) bool {
	return c.Backend != sample.BackendCPU && strings.EqualFold(f.Value(TargetOf(c).Case(), sample.FactType), sample.TypeSoftware)
}

// Cores returns how many cores an all-cores or mixed case had, or 0 where that is not known.
// A fact about the variant comes before the device's own count.
func (f *Facts) Cores(c sample.Case) int {
	entries := f.matching(c, sample.FactCores)
	if len(entries) == 0 {
		return 0
	}
	i := max(slices.IndexFunc(entries, func(e *entry) bool { return e.Variant != "" }), 0)
	return parseCount(entries[i].value)
}

// parseCount gives 0 for what is not a number.
func parseCount(text string) int { return int(min(stats.OrElse(ParseNumber(text), 0), math.MaxInt32)) }

func isWrong(check sample.Fact) bool { return strings.EqualFold(check.Value, sample.VerifiedFailed) }

// Voids reports whether the case gave an error or a wrong result in any round.
func (f *Facts) Voids(c sample.Case) bool {
	if len(f.matching(c, sample.FactError)) > 0 {
		return true
	}
	entries := f.matching(c, sample.FactVerified)
	if !slices.ContainsFunc(entries, func(e *entry) bool { return e.wrong }) {
		return false
	}
	checks := factsOf(entries)
	return slices.ContainsFunc(checks, func(failed sample.Fact) bool {
		return isWrong(failed) && !slices.ContainsFunc(checks, func(ok sample.Fact) bool {
			return strings.EqualFold(ok.Value, sample.VerifiedOK) && ok.Round == failed.Round && narrower(ok.Case, failed.Case)
		})
	})
}

// failures has one entry for each case, however many rounds failed.
func (f *Facts) failures() []Failure {
	var failures []Failure
	for _, e := range f.byName[sample.FactVerified] {
		if e.wrong {
			failures = append(failures, Failure{e.Case, true, cmp.Or(f.Value(e.Case, sample.FactMismatch), "the output was wrong")})
		}
	}
	for _, e := range f.byName[sample.FactError] {
		failures = append(failures, Failure{e.Case, false, cmp.Or(e.facts[0].Value, "an error, with no reason given")})
	}
	slices.SortStableFunc(failures, func(a, b Failure) int { return CompareCases(a.Case, b.Case) })
	return slices.CompactFunc(failures, func(a, b Failure) bool { return a.Case == b.Case })
}

func (f *Facts) skips() []Skip {
	var skips []Skip
	for _, e := range f.byName[sample.FactSkipped] {
		skips = append(skips, Skip{e.Case, e.facts[0].Value})
	}
	return skips
}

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
		if note := r.Facts.Value(d.Case(), sample.FactTimerNote); note != "" {
			warnings = AddWarnings(warnings, Warning{WarnNoTimer, name + ": " + note, "use another API or driver for those times"})
		} else if d.Backend != sample.BackendCPU && r.Facts.Number(d.Case(), sample.FactTimerResolution) == 0 {
			warnings = AddWarnings(warnings, Warning{WarnNoTimer, name + " has no timer, so it has host times only", "use another API or driver for device times"})
		}
		throttled := lists.Filter(d.Readings, func(r Reading) bool { return r.Throttled != "" })
		if len(throttled) > 0 {
			problem := fmt.Sprintf("%s was throttled in %d of %d rounds (%s)", name, len(throttled), len(d.Readings), throttled[0].Throttled)
			warnings = AddWarnings(warnings, Warning{WarnThrottled, problem, "check its cooling and power, unless it will run like this in use"})
		}
	}
	return warnings
}

// Name gives the back end and the device, for a warning.
func (d *Device) Name() string { return strings.TrimSpace(d.Backend + " " + d.Device) }
