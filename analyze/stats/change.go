package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

const (
	leastSpread = 0.01 // a few rounds may agree by luck, but processes never agree better than this
	farSpreads  = 5    // a distance of this many spreads is no ordinary noise
	usualRounds = 7
)

// A ChangeTest judges the rounds of two separate runs, by Welch's test with Bonferroni's correction.
type ChangeTest struct {
	Threshold   float64 // the least change that counts, as a fraction
	Comparisons int     // how many are judged together
}

// An Allowance is the range of changes, as logarithms, that something other than the code may have made. It holds 0.
type Allowance struct{ Lo, Hi float64 }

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

	m, spread := welch(olds, news)
	// A coarse clock can put every round of one side a whole step above the other's.
	slack, margin := math.Log1p(tickNs/min(oldNs, newNs)), m.margin(missRate)
	lo, hi := min(m.shift-margin, shift)-slack-host.Hi, max(m.shift+margin, shift)+slack-host.Lo
	c.Change.Lo, c.Change.Hi = math.Expm1(lo), math.Expm1(hi)
	c.Verdict = directionOf(lo, hi, math.Log1p(t.Threshold), t.proves(m, m.shift))
	if c.Verdict == Unsettled {
		needed := func(slack float64) int {
			return t.roundsNeeded(math.Abs(shift), slack, spread, min(len(allOld), len(allNew))+1)
		}
		c.RoundsNeeded = needed(slack + max(host.Hi, -host.Lo))
		c.HostMayExplain = c.RoundsNeeded == 0 && needed(slack) > 0
	}
	return c
}

func (t ChangeTest) proves(m meanEstimate, shift float64) bool {
	return m.chance(shift) < missRate/float64(t.Comparisons)
}

// roundsNeeded gives the rounds a side, from least up, that would settle a
// change of this size if it and the spread stayed as they are; or 0.
func (t ChangeTest) roundsNeeded(size, slack, spread float64, least int) int {
	threshold := math.Log1p(t.Threshold)
	room := math.Abs(size-threshold) - slack
	return fewestRounds(least, func(n int) bool {
		m := meanEstimate{stdErr: spread * math.Sqrt(2/float64(n)), freedom: float64(2*n - 2)}
		return room > 0 && m.chance(room) < missRate && (size < threshold || t.proves(m, size))
	})
}

// welch gives the difference of two means whose variances may differ, and the spread within both.
func welch(olds, news []float64) (difference meanEstimate, spread float64) {
	oldMean, oldVariance := stat.MeanVariance(olds, nil)
	newMean, newVariance := stat.MeanVariance(news, nil)
	oldVariance, newVariance = max(oldVariance, leastSpread*leastSpread), max(newVariance, leastSpread*leastSpread)
	m, n := float64(len(olds)), float64(len(news))
	a, b := oldVariance/m, newVariance/n
	return meanEstimate{newMean - oldMean, math.Sqrt(a + b), (a + b) * (a + b) / (a*a/(m-1) + b*b/(n-1))}, math.Sqrt((oldVariance + newVariance) / 2)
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
