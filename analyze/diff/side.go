package diff

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// A Side is the old or the new samples of a Result. Its Result has a single run,
// whose rounds are those of all the runs in Pooled.
type Side struct {
	*verdict.Result
	Pooled []*analyze.Run

	name     string
	pickedOn bool                              // an option picked a back end or a device
	partners map[analyze.Target]analyze.Target // the other side's device for each of this side's
	warnings []analyze.Warning
}

// pooledRun is the run of every case on either side, so that cases can be looked up across.
const pooledRun = "pooled"

// newSide measures the samples, and leaves them to be judged.
func newSide(name string, set sample.Set, picks []string) (*Side, error) {
	side := &Side{name: name, partners: map[analyze.Target]analyze.Target{}}
	for _, text := range picks {
		picked, onDevice, err := pick(set, text)
		if err != nil {
			return nil, fmt.Errorf("--%s %w", name, err)
		}
		set, side.pickedOn = picked, side.pickedOn || onDevice
	}
	// The runs' own doubts are found before pooling hides which run is which.
	apart := analyze.Overview(set)
	side.Pooled = apart.Runs
	for _, w := range slices.Concat(apart.Warnings, unlikeRuns(apart)) {
		w.Problem = name + ": " + w.Problem
		side.warnings = append(side.warnings, w)
	}
	side.Result = &verdict.Result{Result: analyze.Measure(pool(set, apart.Runs))}
	return side, nil
}

// pick keeps the run, back end or device that text names, and reports whether it was no run. A GPU keeps its CPU baselines.
func pick(set sample.Set, text string) (picked sample.Set, onDevice bool, err error) {
	all := analyze.Overview(set)
	runs := map[string]bool{}
	var choices []string
	for _, run := range all.Runs {
		choices = append(choices, "run "+run.ID)
		if run.ID == text || (run.Label == text && text != "") {
			runs[run.ID] = true
		}
	}
	if len(runs) > 0 {
		return analyze.Subset(set, func(c sample.Case) bool { return c.Run == "" || runs[c.Run] }), false, nil
	}
	for _, match := range []func([]*analyze.Device, string) []*analyze.Device{analyze.MatchBackend, analyze.MatchDevices} {
		if devices := match(all.Devices, text); len(devices) > 0 {
			return all.Keep(set, devices), true, nil
		}
	}
	choices = append(choices, analyze.DeviceNames(all.Devices)...)
	return set, false, fmt.Errorf("%q is no run, label, back end or device of that side, which has %s", text, strings.Join(choices, "; "))
}

// pool makes one run of several, by numbering their rounds on from each other's.
func pool(set sample.Set, runs []*analyze.Run) sample.Set {
	pooled := sample.Set{Series: slices.Clone(set.Series), Facts: slices.Clone(set.Facts)}
	numbers := roundNumbers(set, runs)
	for i := range pooled.Series {
		s := &pooled.Series[i]
		if ofRun := numbers[s.Run]; ofRun != nil {
			s.Points = slices.Clone(s.Points)
			for j, p := range s.Points {
				s.Points[j].Round = ofRun[p.Round]
			}
		}
		s.Run = pooledRun
	}
	for i := range pooled.Facts {
		fact := &pooled.Facts[i]
		if round, ok := numbers[fact.Run][fact.Round]; ok && fact.Round != 0 {
			fact.Round = round
		}
		fact.Run = pooledRun
	}
	return pooled
}

// roundNumbers gives each round of each run its number in the pool. A single run keeps its own.
func roundNumbers(set sample.Set, runs []*analyze.Run) map[string]map[int32]int32 {
	if len(runs) < 2 {
		return nil
	}
	numbers := map[string]map[int32]int32{}
	for _, run := range runs {
		numbers[run.ID] = map[int32]int32{}
	}
	for _, s := range set.Series {
		for round := range lists.Consecutive(s.Points, func(p sample.Point) int32 { return p.Round }) {
			numbers[s.Run][round[0].Round] = 0
		}
	}
	next := int32(1)
	for _, run := range runs {
		for _, round := range slices.Sorted(maps.Keys(numbers[run.ID])) {
			numbers[run.ID][round], next = next, next+1
		}
	}
	return numbers
}

// unlikeRuns warns where runs that will be pooled measured different things.
func unlikeRuns(r *analyze.Result) []analyze.Warning {
	var warnings []analyze.Warning
	for _, name := range []string{sample.FactDriver, sample.FactKernelHash} {
		values := map[sample.Case]string{}
		for _, fact := range r.Facts.Named(name) {
			scope := fact.Case
			scope.Run = ""
			if earlier, ok := values[scope]; ok && earlier != fact.Value && len(r.Runs) > 1 {
				warnings = analyze.AddWarnings(warnings, analyze.Warning{Kind: analyze.WarnInput, Problem: "runs that differ in " + name + " are pooled", Remedy: "pick one run with --old or --new"})
			}
			values[scope] = fact.Value
		}
	}
	return warnings
}

// compares reports whether the back end's series are compared. Beside a GPU
// that was picked, the CPU's serve only as its baselines.
func (s *Side) compares(backend string) bool {
	return backend != sample.BackendCPU || !s.pickedOn ||
		!slices.ContainsFunc(s.Devices, func(d *analyze.Device) bool { return d.Backend != sample.BackendCPU })
}

func (s *Side) device(t analyze.Target) *analyze.Device {
	return s.Devices[slices.IndexFunc(s.Devices, func(d *analyze.Device) bool { return d.Target == t })]
}

// across gives a case of this side as the other side names it.
func (s *Side) across(c sample.Case) sample.Case {
	if partner, ok := s.partners[analyze.TargetOf(c)]; ok {
		c.Backend, c.Device = partner.Backend, partner.Device
	}
	return c
}

const (
	itFailed     = "failed"
	itWasSkipped = "skipped: "
)

// whyNot says why the side has no figure for a case, where it knows.
func (s *Side) whyNot(c sample.Case) string {
	if s.Facts.Voids(c) {
		return itFailed
	}
	if reason := s.Facts.Value(c, sample.FactSkipped); reason != "" {
		return itWasSkipped + reason
	}
	return ""
}

// tickNs is the step of a clock, for one execution of the series; 0 where it is not known.
func (s *Side) tickNs(series *analyze.Series, clock analyze.Clock) float64 {
	name := sample.FactHostResolution
	if clock == analyze.DeviceClock {
		name = sample.FactTimerResolution
	}
	if tick := s.Facts.Positive(series.Case, name); tick > 0 {
		return tick / float64(series.Reps())
	}
	return 0
}
