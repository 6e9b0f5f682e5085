// Package diff holds two sets of samples against each other. docs/diff.md gives its rules.
package diff

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
)

var nan = math.NaN()

// DefaultThreshold is the least change that counts, where none is given.
const DefaultThreshold = 0.05

// Options say what to compare, and what fails the comparison.
type Options struct {
	verdict.Options          // the question that both sides answer
	Threshold       float64  // a fraction; 0 counts every change that the rounds prove
	Old, New        []string // each picks a run, a back end or a device on its side
	Strict          bool     // an unsure change fails
	AllowMissing    bool     // a lost GPU or workload does not
}

// A Result is what changed between two sets of samples.
type Result struct {
	Options  Options
	Old, New *Side
	Pairs    []DevicePair

	Failures         []FailureChange // new ones first
	Lost             []Loss
	Moves            []Move   // the gravest first
	Changes          []Change // slower, faster, unsure and then same; in each, those that gate and then the largest first
	OnlyOld, OnlyNew []Unpaired
	Facts            []FactChange
	Warnings         []analyze.Warning

	Outcome Outcome
	Causes  []Cause // why it did not pass

	gpuUncompared bool // both sides measured a workload on a GPU, with no case in common
}

// An Outcome is what a build should make of a Result.
type Outcome string

// The outcomes.
const (
	Passed          Outcome = "passed"
	Failed          Outcome = "failed"
	NothingCompared Outcome = "nothing-compared"
)

// A DevicePair is an old device and the new one that it is held against.
type DevicePair struct{ Old, New *analyze.Device }

// A Change is one series' time, old against new, by one clock.
type Change struct {
	Old, New     *analyze.Series // their Histogram, Quantiles and Timing give the distributions
	Clock        analyze.Clock
	OldNs, NewNs float64
	stats.Judgement
	Gates bool // its verdict can fail the comparison
}

// Directions lists the verdicts in the order in which changes are shown.
var Directions = [...]stats.Direction{stats.Slower, stats.Faster, stats.Unsettled, stats.Same}

// A FailureChange is a case that fails on either side.
type FailureChange struct {
	analyze.Failure // the new side's, unless it is fixed
	State           FailureState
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
	*analyze.Device
	Workload string // empty for the whole device
	Reason   string // what the new side has in its place, or says of it; may be empty
}

// An Unpaired is a series that only one side has.
type Unpaired struct {
	*analyze.Series
	Reason string // why the other side lacks it, where that side says
}

// Compare holds the later samples against the earlier. Each side's runs are
// pooled. It fails only where an option picks nothing.
func Compare(earlier, later sample.Set, options Options) (*Result, error) {
	d := &Result{Options: options}
	var err error
	if d.Old, err = newSide("old", earlier, options.Old, options.Options); err != nil {
		return nil, err
	}
	if d.New, err = newSide("new", later, options.New, options.Options); err != nil {
		return nil, err
	}
	d.Options.Options = d.New.Options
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
func (d *Result) Count(direction stats.Direction) (all, gating int) {
	for _, c := range d.Changes {
		if c.Verdict == direction {
			all++
			if c.Gates {
				gating++
			}
		}
	}
	return all, gating
}

// isGPUCase leaves out mixed windows, whose time follows the CPU baseline's too.
func isGPUCase(s *analyze.Series) bool {
	return s.Backend != sample.BackendCPU && s.Name == "" && s.Variant != sample.Mixed
}

// mayGate leaves out the device's clock where the host takes part in a transfer.
// That clock sees a part of the work which differs from API to API, and from
// process to process; the host's sees all of it.
func (d *Result) mayGate(c Change) bool {
	return isGPUCase(c.New) && (c.Clock == analyze.HostClock || !d.transfers(c))
}

func (d *Result) transfers(c Change) bool {
	return sample.Transfers(c.New.Variant, d.New.Facts.Value(c.New.Case, sample.FactPath))
}

// judgeChanges gives each change its verdict. Those that gate are corrected
// for their own number, so that sections cannot dilute the test of the wholes.
func (d *Result) judgeChanges() {
	var all, onGPU [][2][]float64
	for _, c := range d.Changes {
		if all = append(all, c.timings()); d.mayGate(c) {
			onGPU = append(onGPU, c.timings())
		}
	}
	gpuTest, otherTest := stats.NewChangeTest(d.Options.Threshold, onGPU), stats.NewChangeTest(d.Options.Threshold, all)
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
		c.Judgement = test.Judge(before, after, slackNs, host.explains(c, d.transfers(*c)))
		if c.Gates {
			fewest = min(fewest, len(before), len(after))
		}
	}
	slices.SortStableFunc(d.Changes, func(a, b Change) int {
		return cmp.Or(slices.Index(Directions[:], a.Verdict)-slices.Index(Directions[:], b.Verdict),
			analyze.FalseFirst(!a.Gates, !b.Gates), cmp.Compare(b.magnitude(), a.magnitude()))
	})
	if warning := host.warning(d.Options.Threshold); warning.Kind != "" && len(onGPU) > 0 {
		d.Warnings = append(d.Warnings, warning)
	}
	const remedy = "collect 7 rounds a side, each in a fresh process"
	switch {
	case fewest == 1:
		d.Warnings = append(d.Warnings, analyze.Warning{Kind: analyze.WarnFewRounds, Problem: "a series with one round has no interval, and cannot be called slower", Remedy: remedy})
	case fewest < stats.MinRounds:
		d.Warnings = append(d.Warnings, analyze.Warning{Kind: analyze.WarnFewRounds, Problem: fmt.Sprintf("with as few as %d rounds, small changes cannot be called", fewest), Remedy: remedy})
	}
}

func (c Change) magnitude() float64 { return math.Abs(math.Log1p(c.Change.Value)) }

func (c Change) timings() [2][]float64 {
	return [2][]float64{c.Old.Timing(c.Clock).Medians(), c.New.Timing(c.Clock).Medians()}
}
