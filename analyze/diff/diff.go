// Package diff holds two sets of samples against each other. docs/diff.md gives its rules.
package diff

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

var nan = math.NaN()

// DefaultThreshold is the least change that counts, where none is given.
const DefaultThreshold = 0.05

// Options say what to compare, and what fails the comparison.
type Options struct {
	verdict.Options          // the question that both sides answer
	Threshold       float64  // a fraction; 0 counts every change that the rounds prove, and a negative one is the default
	Old, New        []string // each picks a run, a back end or a device on its side
	Strict          bool     // an unsure change fails
	AllowMissing    bool     // nothing that is lost does
}

// A Result is what changed between two sets of samples.
type Result struct {
	Options  Options
	Old, New *Side
	Pairs    []DevicePair
	Paired   bool // the two sides took turns in each round, as compare has them do

	Failures         []FailureChange // new ones first
	Lost             []Loss
	Moves            []Move // the gravest first
	Placements       []PlacementMove
	Changes          []Change // slower, faster, unsure and then same; in each, those that gate and then the largest first
	OnlyOld, OnlyNew []Unpaired
	Facts            []FactChange
	Warnings         []analyze.Warning
	Allowance        Allowance
	Conditions       Conditions

	Outcome Outcome
	Causes  []Cause // why it did not pass
}

// An Outcome is what a build should make of a Result.
type Outcome string

// The outcomes.
const (
	Passed          Outcome = "passed"
	Failed          Outcome = "failed"
	NothingCompared Outcome = "nothing-compared"
	Undecided       Outcome = "undecided" // nothing failed, but some of what gates could not have
)

// A DevicePair is an old device and the new one that it is held against.
type DevicePair struct{ Old, New *analyze.Device }

// A Change is one series' time, old against new, by one clock.
type Change struct {
	Old, New     *analyze.Series // their ways differ where the best of one side is held against the best of the other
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

// An Unpaired is a series that only one side has.
type Unpaired struct {
	*analyze.Series
	Reason string // why the other side lacks it, where that side says
}

// Compare holds the later samples against the earlier. Each side's runs are
// pooled. It fails only where an option picks nothing.
func Compare(earlier, later sample.Set, options Options) (*Result, error) {
	d := &Result{Options: options}
	var errOld, errNew error
	var both sync.WaitGroup
	both.Go(func() { d.Old, errOld = newSide("old", earlier, options.Old) })
	both.Go(func() { d.New, errNew = newSide("new", later, options.New) })
	both.Wait()
	if err := cmp.Or(errOld, errNew); err != nil {
		return nil, err
	}
	d.Old.Result = d.Old.With(options.Options)
	d.Options.Options = d.Old.Options // so that both sides answer for one frame and rate
	d.New.Result = d.New.With(d.Options.Options)
	d.Warnings = slices.Concat(d.Old.warnings, d.New.warnings)
	d.pairDevices()
	d.Paired = d.tookTurns()
	switch {
	case options.Threshold >= 0:
	case d.Paired:
		d.Options.Threshold = DefaultPairedThreshold
	default:
		d.Options.Threshold = DefaultThreshold
	}
	d.pairSeries()
	d.pairWinners()
	d.judgeChanges()
	d.findFailures()
	d.Lost = d.losses()
	d.findMoves()
	d.Placements = d.placementMoves()
	d.findFactChanges()
	d.Conditions = d.conditions()
	d.conclude()
	return d, nil
}

// Unjudged counts the changes that gate and have one round on a side. With no interval, they cannot be called slower.
func (d *Result) Unjudged() int {
	return len(lists.Filter(d.Changes, func(c Change) bool { return c.Gates && !c.Change.HasInterval() }))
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
