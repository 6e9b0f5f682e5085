package stats

import (
	"math"
	"slices"
)

// All of this file works on the logarithms of the rounds' medians, where a
// change is a difference and slower mirrors faster.

// A spread is a standard deviation of those logarithms.
const (
	leastSpread = 0.01 // a few rounds may agree by luck, but processes never agree better than this
	farSpreads  = 5    // a distance of this many spreads is no ordinary noise

	// A large gap between the closest old and new rounds proves a change without Welch's test.
	largeGapFactor = 1.5
	largeGapRounds = 3 // the fewest rounds a side for that, as --quick gives

	usualRounds = 7
	mostRounds  = 1000 // beyond this, more rounds are no remedy
)

// A ChangeTest calls a change only where its whole interval lies beyond the
// threshold, and Welch's test passes after Bonferroni's correction. The first
// alone fires too often among hundreds of series; the second alone calls
// changes too small to matter.
type ChangeTest struct {
	threshold   float64
	comparisons int
	noise       float64 // the 90th percentile of the comparisons' spreads; three rounds are too few to show a comparison's own
}

// NewChangeTest prepares to judge a family of comparisons, each the old and the new rounds' times.
func NewChangeTest(threshold float64, family [][2][]float64) ChangeTest {
	t := ChangeTest{threshold: math.Log1p(threshold), comparisons: len(family)}
	spreads := make([]float64, len(family))
	for i, pair := range family {
		spreads[i] = robustSpread(logRounds(pair[0]), logRounds(pair[1]))
	}
	if len(spreads) > 0 {
		t.noise = SelectQuantile(spreads, 0.9)
	}
	return t
}

// A Direction is what the rounds prove about a change.
type Direction string

// The directions.
const (
	Slower    Direction = "slower"
	Faster    Direction = "faster"
	Unsettled Direction = "unsure"
	Same      Direction = "same"
)

// An Allowance is the range of changes, as logarithms, that something other than the code may have made. It holds 0.
type Allowance struct{ Lo, Hi float64 }

// With widens the allowance to hold a shift.
func (a Allowance) With(shift float64) Allowance {
	return Allowance{min(a.Lo, shift), max(a.Hi, shift)}
}

// A Judgement is the outcome of a ChangeTest.
type Judgement struct {
	Change       Estimate // the new time over the old, less 1
	Verdict      Direction
	RoundsNeeded int // a side, to settle an unsure change; 0 where no number would
	// HostMayExplain says that no number would because of the allowance, and not because the change is near the threshold.
	HostMayExplain bool
	Open           bool // it is unsure, and more rounds may settle it; only a PairedTest says
	StrayRounds    int  // rounds of either side that were far from all others, and are not evidence
}

// Judge compares two sets of rounds' times. It widens the interval by one step of the clock both ways, and by the allowance.
func (t ChangeTest) Judge(before, after []float64, tickNs float64, host Allowance) Judgement {
	oldNs, newNs := Median(before).Value, Median(after).Value
	shift := math.Log(newNs / oldNs)
	c := Judgement{Change: Estimate{newNs/oldNs - 1, nan, nan}, Verdict: Unsettled}
	allOld, allNew := logRounds(before), logRounds(after)
	if len(allOld) < 2 || len(allNew) < 2 {
		c.RoundsNeeded = usualRounds
		return c
	}
	olds, news := withoutStrays(allOld, allNew), withoutStrays(allNew, allOld)
	c.StrayRounds = len(allOld) + len(allNew) - len(olds) - len(news)

	w := newWelch(olds, news)
	largeGap := t.farApart(olds, news)
	lo, hi, ranked := hodgesLehmann(olds, news)
	if !ranked && largeGap {
		// With three rounds, one stray makes Welch's interval useless. So it spans all the differences
		// of an old and a new round, which hold the truth 9 times in 10, and one spread more.
		spread := robustSpread(olds, news)
		lo, hi = news[0]-olds[len(olds)-1]-spread, news[len(news)-1]-olds[0]+spread
	} else if !ranked {
		lo, hi = w.interval()
	}
	// A coarse clock can put every round of one side a whole step above the other's.
	slack := math.Log1p(tickNs / min(oldNs, newNs))
	lo, hi = min(lo, shift)-slack-host.Hi, max(hi, shift)+slack-host.Lo
	c.Change.Lo, c.Change.Hi = math.Expm1(lo), math.Expm1(hi)

	proven := largeGap || w.chance(w.shift) < missRate/float64(t.comparisons)
	switch {
	case proven && lo > t.threshold:
		c.Verdict = Slower
	case proven && hi < -t.threshold:
		c.Verdict = Faster
	case lo >= -t.threshold && hi <= t.threshold:
		c.Verdict = Same
	default:
		needed := func(slack float64) int {
			return t.roundsNeeded(math.Abs(shift), slack, w.spread, min(len(allOld), len(allNew))+1)
		}
		c.RoundsNeeded = needed(slack + max(host.Hi, -host.Lo))
		c.HostMayExplain = c.RoundsNeeded == 0 && needed(slack) > 0
	}
	return c
}

// roundsNeeded gives the rounds a side, from least up, that would settle a
// change of this size if it and the spread stayed as they are; or 0.
func (t ChangeTest) roundsNeeded(size, slack, spread float64, least int) int {
	room := math.Abs(size-t.threshold) - slack
	settles := func(n int) bool {
		w := welch{stdErr: spread * math.Sqrt(2/float64(n)), freedom: float64(2*n - 2)}
		return w.chance(room) < missRate && (size < t.threshold || w.chance(size) < missRate/float64(t.comparisons))
	}
	if room <= 0 || least > mostRounds || !settles(mostRounds) {
		return 0
	}
	for most := mostRounds; least < most; {
		if middle := (least + most) / 2; settles(middle) {
			most = middle
		} else {
			least = middle + 1
		}
	}
	return least
}

// logRounds returns the sorted logarithms of the rounds' medians. A round below
// the clock's resolution reads 0, and counts as very short.
func logRounds(times []float64) []float64 {
	logs, least := make([]float64, len(times)), Median(times).Value/100
	for i, ns := range times {
		logs[i] = math.Log(max(ns, least))
	}
	slices.Sort(logs)
	return logs
}

// robustSpread estimates the standard deviation within both sides, unmoved by a few stray rounds.
func robustSpread(a, b []float64) float64 {
	var deviations []float64
	for _, side := range [][]float64{a, b} {
		for _, v := range side {
			deviations = append(deviations, math.Abs(v-Quantile(side, 0.5)))
		}
	}
	const perMedianDeviation = 1.4826 // for a normal distribution
	return max(perMedianDeviation*SelectQuantile(deviations, 0.5), leastSpread)
}

// withoutStrays leaves out up to a third of the sorted rounds, where they are far
// from both sides. A round that looks like the other side stays: it is evidence
// that both come from one distribution with two levels.
func withoutStrays(rounds, other []float64) []float64 {
	own, theirs := Quantile(rounds, 0.5), Quantile(other, 0.5)
	far := farSpreads * robustSpread(rounds, other)
	lo, hi := min(own, theirs)-far, max(own, theirs)+far
	kept := slices.DeleteFunc(slices.Clone(rounds), func(v float64) bool { return v < lo || v > hi })
	if len(rounds)-len(kept) > (len(rounds)-1)/3 {
		return rounds
	}
	return kept
}

// farApart reports whether a large gap lies between the sorted old and new rounds.
func (t ChangeTest) farApart(olds, news []float64) bool {
	gap := max(news[0]-olds[len(olds)-1], olds[0]-news[len(news)-1])
	return min(len(olds), len(news)) >= largeGapRounds && gap >= math.Log(largeGapFactor) &&
		gap >= farSpreads*max(robustSpread(olds, news), t.noise)
}
