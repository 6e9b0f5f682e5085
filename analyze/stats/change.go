package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// All of this file works on the logarithms of the rounds' medians, where a
// change is a difference and slower mirrors faster.

const (
	leastSpread  = 0.01 // a few rounds may agree by luck, but processes never agree better than this
	oddSpreads   = 5    // a round this many spreads from both sides is a process that went astray
	grossRounds  = 3    // the fewest a side for a gross change, as --quick gives
	grossFactor  = 1.5  // between the nearest two rounds of the two sides
	usualRounds  = 7
	mostRounds   = 1000 // beyond this, more rounds are no remedy
	rankedRounds = 200  // a side; beyond this, Welch's interval is as good as the pairwise one
)

// A ChangeTest calls a change only where its whole interval lies beyond the
// threshold, and Welch's test passes after Bonferroni's correction. The first
// alone fires too often among hundreds of series; the second alone calls
// changes too small to matter.
type ChangeTest struct {
	threshold   float64
	comparisons int
	noise       float64 // the spread of the noisier comparisons, which three rounds of one cannot show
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
	OddRounds      int // rounds of either side that were far from all others, and are not evidence
}

// Judge compares two sets of rounds' times. It widens the interval by slackNs both ways, and by the allowance.
func (t ChangeTest) Judge(before, after []float64, slackNs float64, host Allowance) Judgement {
	oldNs, newNs := Median(before).Value, Median(after).Value
	shift := math.Log(newNs / oldNs)
	c := Judgement{Change: Estimate{newNs/oldNs - 1, nan, nan}, Verdict: Unsettled}
	allOld, allNew := logRounds(before), logRounds(after)
	if len(allOld) < 2 || len(allNew) < 2 {
		c.RoundsNeeded = usualRounds
		return c
	}
	olds, news := withoutOdd(allOld, allNew), withoutOdd(allNew, allOld)
	c.OddRounds = len(allOld) + len(allNew) - len(olds) - len(news)

	w := newWelch(olds, news)
	gross := t.farApart(olds, news)
	lo, hi, ranked := hodgesLehmann(olds, news)
	if !ranked && gross {
		// One stray round of three widens Welch's interval past what every round shows.
		// The extreme pairs alone hold the truth only 9 times in 10.
		spread := robustSpread(olds, news)
		lo, hi = news[0]-olds[len(olds)-1]-spread, news[len(news)-1]-olds[0]+spread
	} else if !ranked {
		lo, hi = w.interval()
	}
	// A coarse clock, or a wait that has wandered, can put every round of one side so much above the other's.
	slack := math.Log1p(slackNs / min(oldNs, newNs))
	lo, hi = min(lo, shift)-slack-host.Hi, max(hi, shift)+slack-host.Lo
	c.Change.Lo, c.Change.Hi = math.Expm1(lo), math.Expm1(hi)

	proven := gross || w.chance(w.shift) < missRate/float64(t.comparisons)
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

// withoutOdd leaves out up to a third of the sorted rounds, where they are far
// from both sides. A round that looks like the other side stays: it is evidence
// that both come from one distribution with two levels.
func withoutOdd(rounds, other []float64) []float64 {
	own, theirs := Quantile(rounds, 0.5), Quantile(other, 0.5)
	far := oddSpreads * robustSpread(rounds, other)
	lo, hi := min(own, theirs)-far, max(own, theirs)+far
	kept := slices.DeleteFunc(slices.Clone(rounds), func(v float64) bool { return v < lo || v > hi })
	if len(rounds)-len(kept) > (len(rounds)-1)/3 {
		return rounds
	}
	return kept
}

// farApart reports whether a gross gap lies between two sorted sides.
func (t ChangeTest) farApart(olds, news []float64) bool {
	gap := max(news[0]-olds[len(olds)-1], olds[0]-news[len(news)-1])
	return min(len(olds), len(news)) >= grossRounds && gap >= math.Log(grossFactor) &&
		gap >= oddSpreads*max(robustSpread(olds, news), t.noise)
}

// A welch is the difference of two means whose variances may differ.
type welch struct{ shift, stdErr, freedom, spread float64 }

func newWelch(olds, news []float64) welch {
	oldMean, oldVariance := stat.MeanVariance(olds, nil)
	newMean, newVariance := stat.MeanVariance(news, nil)
	oldVariance, newVariance = max(oldVariance, leastSpread*leastSpread), max(newVariance, leastSpread*leastSpread)
	m, n := float64(len(olds)), float64(len(news))
	a, b := oldVariance/m, newVariance/n
	return welch{
		shift: newMean - oldMean, stdErr: math.Sqrt(a + b), freedom: (a + b) * (a + b) / (a*a/(m-1) + b*b/(n-1)),
		spread: math.Sqrt((oldVariance + newVariance) / 2),
	}
}

func (w welch) noise() distuv.StudentsT { return distuv.StudentsT{Sigma: w.stdErr, Nu: w.freedom} }

// chance is how often noise alone gives a shift so large, either way.
func (w welch) chance(shift float64) float64 { return 2 * w.noise().Survival(math.Abs(shift)) }

func (w welch) interval() (lo, hi float64) {
	margin := w.noise().Quantile(1 - missRate/2)
	return w.shift - margin, w.shift + margin
}

// hodgesLehmann gives the interval of the shift from the differences of all
// pairs of rounds. There is none with too few rounds, or too many to pair.
func hodgesLehmann(olds, news []float64) (lo, hi float64, ok bool) {
	if len(olds)*len(news) > rankedRounds*rankedRounds {
		return nan, nan, false
	}
	k := pairRank(len(olds), len(news))
	if k == 0 {
		return nan, nan, false
	}
	differences := make([]float64, 0, len(olds)*len(news))
	for _, before := range olds {
		for _, after := range news {
			differences = append(differences, after-before)
		}
	}
	slices.Sort(differences)
	return differences[k-1], differences[len(differences)-k], true
}

// pairRank returns the greatest k for which the kth least and kth greatest of
// the m*n differences hold the true shift often enough, or 0.
func pairRank(m, n int) int {
	const exactUpTo = 400 // pairs; beyond, Mann and Whitney's U is as good as normal
	if m*n > exactUpTo {
		deviation := math.Sqrt(float64(m*n*(m+n+1)) / 12)
		return max(int(float64(m*n)/2+distuv.UnitNormal.Quantile(missRate/2)*deviation+0.5), 0)
	}
	// ways[u] counts the orders of the rounds that give U = u: the coefficients of a Gaussian binomial.
	ways, total := make([]float64, m*n+1), 1.0
	ways[0] = 1
	for i := 1; i <= m; i++ {
		for u := m * n; u >= n+i; u-- {
			ways[u] -= ways[u-n-i]
		}
		for u := i; u <= m*n; u++ {
			ways[u] += ways[u-i]
		}
		total *= float64(n+i) / float64(i)
	}
	tail := 0.0
	return slices.IndexFunc(ways, func(count float64) bool { tail += count; return 2*tail > missRate*total })
}
