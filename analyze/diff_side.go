package analyze

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"vkperf/collect/sample"
)

// A Side is the old or the new samples of a Diff. Its Result has a single run,
// whose rounds are those of all the runs in Pooled.
type Side struct {
	*Result
	Pooled []*Run

	name     string
	pickedOn bool              // an option picked a back end or a device
	partners map[Target]Target // the other side's device for each of this side's
	warnings []Warning
}

// pooledRun is the run of every case on either side, so that cases can be looked up across.
const pooledRun = "pooled"

func newSide(name string, set sample.Set, picks []string, options Options) (*Side, error) {
	side := &Side{name: name, partners: map[Target]Target{}}
	for _, text := range picks {
		var err error
		if set, err = side.pick(set, text); err != nil {
			return nil, err
		}
	}
	// The runs' own doubts are found before pooling hides which run is which.
	apart := overview(set)
	side.Pooled = apart.Runs
	for _, w := range slices.Concat(apart.Warnings, apart.unlikeRuns()) {
		w.Problem = name + ": " + w.Problem
		side.warnings = append(side.warnings, w)
	}
	side.Result = Analyze(pool(set, apart.Runs), options)
	return side, nil
}

// overview is Measure of one sample a series: all but the statistics, at next to no cost.
func overview(set sample.Set) *Result {
	set.Series = slices.Clone(set.Series)
	for i, s := range set.Series {
		set.Series[i].Points = s.Points[:min(len(s.Points), 1)]
	}
	return Measure(set)
}

// pick keeps the run, back end or device that text names. A GPU keeps its CPU baselines.
func (s *Side) pick(set sample.Set, text string) (sample.Set, error) {
	all := overview(set)
	runs, targets := map[string]bool{}, map[Target]bool{}
	for _, run := range all.Runs {
		if run.ID == text || (run.Label == text && text != "") {
			runs[run.ID] = true
		}
	}
	if len(runs) > 0 {
		return subset(set, func(c sample.Case) bool { return c.Run == "" || runs[c.Run] }), nil
	}
	for _, matches := range []func(*Device) bool{
		func(d *Device) bool { return strings.EqualFold(d.Backend, text) },
		func(d *Device) bool { return strings.EqualFold(d.Device, text) },
		func(d *Device) bool {
			return text != "" && strings.Contains(strings.ToLower(d.Device), strings.ToLower(text))
		},
	} {
		picked := slices.DeleteFunc(slices.Clone(all.Devices), func(d *Device) bool { return !matches(d) })
		for _, d := range picked {
			targets[d.Target], targets[Target{d.Run, d.Backend, ""}] = true, true
		}
		if len(picked) > 0 {
			s.pickedOn = true
			return subset(set, func(c sample.Case) bool {
				return c.Backend == "" || c.Backend == sample.BackendCPU || targets[TargetOf(c)]
			}), nil
		}
	}
	return set, fmt.Errorf("--%s %q is no run, label, back end or device of that side, which has %s", s.name, text, all.choices())
}

func (r *Result) choices() string {
	var choices []string
	for _, run := range r.Runs {
		choices = append(choices, "run "+run.ID)
	}
	for _, d := range r.Devices {
		if !slices.Contains(choices, d.name()) {
			choices = append(choices, d.name())
		}
	}
	return strings.Join(choices, "; ")
}

func (d *Device) name() string { return strings.TrimSpace(d.Backend + " " + d.Device) }

func subset(set sample.Set, wanted func(sample.Case) bool) sample.Set {
	set.Series = slices.DeleteFunc(slices.Clone(set.Series), func(s sample.Series) bool { return !wanted(s.Case) })
	set.Facts = slices.DeleteFunc(slices.Clone(set.Facts), func(f sample.Fact) bool { return !wanted(f.Case) })
	return set
}

// pool makes one run of several, by numbering their rounds on from each other's.
func pool(set sample.Set, runs []*Run) sample.Set {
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
func roundNumbers(set sample.Set, runs []*Run) map[string]map[int32]int32 {
	if len(runs) < 2 {
		return nil
	}
	numbers := map[string]map[int32]int32{}
	for _, run := range runs {
		numbers[run.ID] = map[int32]int32{}
	}
	for _, s := range set.Series {
		for round := range runsOf(s.Points, roundOf) {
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
func (r *Result) unlikeRuns() []Warning {
	var warnings []Warning
	for _, name := range []string{sample.FactDriver, sample.FactKernelHash} {
		values := map[sample.Case]string{}
		for _, fact := range r.Facts.where(func(f *scopedFact) bool { return f.Name == name }) {
			scope := fact.Case
			scope.Run = ""
			if earlier, ok := values[scope]; ok && earlier != fact.Value && len(r.Runs) > 1 {
				warnings = addWarnings(warnings, Warning{WarnInput, "runs that differ in " + name + " are pooled", "pick one run with --old or --new"})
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
		!slices.ContainsFunc(s.Devices, func(d *Device) bool { return d.Backend != sample.BackendCPU })
}

func (s *Side) device(t Target) *Device {
	return s.Devices[slices.IndexFunc(s.Devices, func(d *Device) bool { return d.Target == t })]
}

// across gives a case of this side as the other side names it.
func (s *Side) across(c sample.Case) sample.Case {
	if partner, ok := s.partners[TargetOf(c)]; ok {
		c.Backend, c.Device = partner.Backend, partner.Device
	}
	return c
}

// whyNot says why the side has no figure for a case, where it knows.
func (s *Side) whyNot(c sample.Case) string {
	if s.Facts.Voids(c) {
		return "failed"
	}
	if reason := s.Facts.Value(c, sample.FactSkipped); reason != "" {
		return "skipped: " + reason
	}
	return ""
}

// tickNs is the step of a clock, for one execution of the series; 0 where it is not known.
func (s *Side) tickNs(series *Series, clock Clock) float64 {
	name := sample.FactHostResolution
	if clock == DeviceClock {
		name = sample.FactTimerResolution
	}
	if tick := s.Facts.positive(series.Case, name); tick > 0 {
		return tick / float64(max(series.points[0].Reps, 1))
	}
	return 0
}
