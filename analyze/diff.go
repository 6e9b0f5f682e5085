package analyze

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"vkperf/collect/sample"
)

// DefaultThreshold is the least change that counts, where none is given.
const DefaultThreshold = 0.05

// DiffOptions say what to compare, and what fails the comparison.
type DiffOptions struct {
	Options               // the question that both sides answer
	Threshold    float64  // a fraction; 0 counts every change that the rounds prove
	Old, New     []string // each picks a run, a back end or a device on its side
	Strict       bool     // an unsure change fails
	AllowMissing bool     // a lost GPU or workload does not
}

// A Diff is what changed between two sets of samples.
type Diff struct {
	Options  DiffOptions
	Old, New *Side
	Pairs    []DevicePair

	Failures         []DiffFailure // new ones first
	Lost             []Loss
	Moves            []Move   // the gravest first
	Changes          []Change // slower, faster, unsure and then same; in each, those that gate and then the largest first
	OnlyOld, OnlyNew []Unpaired
	Facts            []FactChange
	Warnings         []Warning

	Outcome Outcome
	Summary string // one sentence: the outcome and its causes

	gpuUncompared bool // both sides measured a workload on a GPU, with no case in common
}

// An Outcome is what a build should make of a Diff.
type Outcome string

// The outcomes.
const (
	Passed          Outcome = "passed"
	Failed          Outcome = "failed"
	NothingCompared Outcome = "nothing-compared"
)

// A DevicePair is an old device and the new one that it is held against.
type DevicePair struct{ Old, New *Device }

// A Change is one series' time, old against new, by one clock.
type Change struct {
	Old, New     *Series // their Histogram, Quantiles and Timing give the distributions
	Clock        Clock
	OldNs, NewNs float64
	Change       Estimate // NewNs / OldNs - 1
	Verdict      ChangeVerdict
	Gates        bool // its verdict can fail the comparison
	RoundsNeeded int  // a side, to settle an unsure change; 0 where no number would
	// HostMayExplain says that no number would because the host's own speed moved, and not because the change is near the threshold.
	HostMayExplain bool
	OddRounds      int // rounds of either side that were far from all others, and are not evidence
}

// A ChangeVerdict says what the rounds prove about a change.
type ChangeVerdict string

// The verdicts on a change.
const (
	Slower    ChangeVerdict = "slower"
	Faster    ChangeVerdict = "faster"
	Unsettled ChangeVerdict = "unsure"
	Same      ChangeVerdict = "same"
)

// ChangeVerdicts lists the verdicts in the order in which changes are shown.
var ChangeVerdicts = [...]ChangeVerdict{Slower, Faster, Unsettled, Same}

// A DiffFailure is a case that fails on either side.
type DiffFailure struct {
	Failure // the new side's, unless it is fixed
	State   FailureState
}

// A FailureState says on which sides a case fails.
type FailureState string

// The states of a failure.
const (
	NewFailure   FailureState = "new"
	StillFailing FailureState = "still"
	Fixed        FailureState = "fixed"
)

// A Loss is a device, or a workload on one, that only the old side measured.
type Loss struct {
	*Device
	Workload string // empty for the whole device
	Reason   string // what the new side has in its place, or says of it; may be empty
}

// An Unpaired is a series that only one side has.
type Unpaired struct {
	*Series
	Reason string // why the other side lacks it, where that side says
}

// Compare holds the later samples against the earlier. Each side's runs are
// pooled. It fails only where an option picks nothing.
func Compare(earlier, later sample.Set, options DiffOptions) (*Diff, error) {
	options.Options = options.withDefaults()
	d := &Diff{Options: options}
	var err error
	if d.Old, err = newSide("old", earlier, options.Old, options.Options); err != nil {
		return nil, err
	}
	if d.New, err = newSide("new", later, options.New, options.Options); err != nil {
		return nil, err
	}
	d.Warnings = slices.Concat(d.Old.warnings, d.New.warnings)
	d.pairDevices()
	d.pairSeries()
	d.judgeChanges()
	d.findFailures()
	d.findLosses()
	d.findMoves()
	d.findFactChanges()
	d.conclude()
	return d, nil
}

// Count returns how many changes have the verdict, and how many of those gate.
func (d *Diff) Count(verdict ChangeVerdict) (all, gating int) {
	for _, c := range d.Changes {
		if c.Verdict == verdict {
			all++
			if c.Gates {
				gating++
			}
		}
	}
	return all, gating
}

// isGPUCase leaves out mixed windows, whose time follows the CPU baseline's too.
func isGPUCase(s *Series) bool {
	return s.Backend != sample.BackendCPU && s.Name == "" && s.Variant != sample.Mixed
}

// mayGate leaves out the device's clock where the host takes part in a transfer.
// That clock sees a part of the work which differs from API to API, and from
// process to process; the host's sees all of it.
func (d *Diff) mayGate(c Change) bool {
	return isGPUCase(c.New) && (c.Clock == HostClock || !d.transfers(c))
}

func (d *Diff) transfers(c Change) bool {
	return sample.Transfers(c.New.Variant, d.New.Facts.Value(c.New.Case, sample.FactPath))
}

// judgeChanges gives each change its verdict. Those that gate are corrected
// for their own number, so that sections cannot dilute the test of the wholes.
func (d *Diff) judgeChanges() {
	var all, onGPU [][2]Timing
	for _, c := range d.Changes {
		if all = append(all, c.timings()); d.mayGate(c) {
			onGPU = append(onGPU, c.timings())
		}
	}
	gpuTest, otherTest := newChangeTest(d.Options.Threshold, onGPU), newChangeTest(d.Options.Threshold, all)
	waits, host := newWaitNoise(d.Changes), newHostDrift(d.Changes, otherTest)
	fewest := math.MaxInt
	for i := range d.Changes {
		c, test := &d.Changes[i], otherTest
		if d.mayGate(*c) {
			test = gpuTest
		}
		c.Gates = len(onGPU) == 0 || d.mayGate(*c)
		before, after := all[i][0], all[i][1]
		slackNs := max(d.Old.tickNs(c.Old, c.Clock), d.New.tickNs(c.New, c.Clock), waits.slackNs(c))
		test.judge(c, before, after, slackNs, host.explains(c, d.transfers(*c)))
		if c.Gates {
			fewest = min(fewest, len(before.Rounds), len(after.Rounds))
		}
	}
	slices.SortStableFunc(d.Changes, func(a, b Change) int {
		return cmp.Or(slices.Index(ChangeVerdicts[:], a.Verdict)-slices.Index(ChangeVerdicts[:], b.Verdict),
			falseFirst(!a.Gates, !b.Gates), cmp.Compare(b.magnitude(), a.magnitude()))
	})
	if warning := host.warning(d.Options.Threshold); warning.Kind != "" && len(onGPU) > 0 {
		d.Warnings = append(d.Warnings, warning)
	}
	const remedy = "collect 7 rounds a side, each in a fresh process"
	switch {
	case fewest == 1:
		d.Warnings = append(d.Warnings, Warning{WarnFewRounds, "a series with one round has no interval, and cannot be called slower", remedy})
	case fewest < MinRounds:
		d.Warnings = append(d.Warnings, Warning{WarnFewRounds, fmt.Sprintf("with as few as %d rounds, small changes cannot be called", fewest), remedy})
	}
}

func (c Change) magnitude() float64 { return math.Abs(math.Log1p(c.Change.Value)) }

func (c Change) timings() [2]Timing { return [2]Timing{c.Old.Timing(c.Clock), c.New.Timing(c.Clock)} }
