package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// MinPairedRounds is the fewest rounds whose ratios can show a small change.
const MinPairedRounds = 4

const (
	// lookMissRate is how often one look's interval may miss the truth. The rounds are judged after
	// each one, up to 30, and this keeps the chance that any of those intervals misses under missRate.
	lookMissRate = missRate / 10
	// leastPairedSpread is the least standard deviation of the rounds' ratios, since a few may agree by luck.
	leastPairedSpread = 0.001
)

// A PairedTest judges two things that took turns in each round, so that what slowed one slowed the other.
// It may be applied after every round, and the rounds may end on what it says.
type PairedTest struct {
	Threshold   float64 // the least change that counts, as a fraction
	Comparisons int     // how many are judged together
}

// RoundRatio is one round's evidence: the median, over its turns, of the new time divided by the old.
// A turn for which either time is NaN or 0 is left out, and without any the ratio is NaN.
func RoundRatio(before, after []float64) float64 {
	var logs []float64
	for i := range min(len(before), len(after)) {
		if before[i] > 0 && after[i] > 0 {
			logs = append(logs, math.Log(after[i]/before[i]))
		}
	}
	if len(logs) == 0 {
		return nan
	}
	return math.Exp(SelectQuantile(logs, 0.5))
}

// Judge takes at least one round's ratio. tick is one step of the clock, as a fraction of the times.
func (t PairedTest) Judge(ratios []float64, tick float64) Judgement {
	logs := make([]float64, len(ratios))
	for i, ratio := range ratios {
		logs[i] = math.Log(ratio)
	}
	slices.Sort(logs)
	m := trimmedMean(logs)
	if len(logs) < 2 {
		return Judgement{Change: Estimate{math.Expm1(m.shift), nan, nan}, Verdict: Unsettled, RoundsNeeded: MinPairedRounds, Open: true}
	}
	threshold, slack, margin := math.Log1p(t.Threshold), math.Log1p(tick), m.margin(lookMissRate)
	lo, hi := m.shift-margin-slack, m.shift+margin+slack
	j := Judgement{
		Change:  Estimate{math.Expm1(m.shift), math.Expm1(lo), math.Expm1(hi)},
		Verdict: directionOf(lo, hi, threshold, m.chance(m.shift) < lookMissRate/float64(t.Comparisons)),
	}
	if j.Verdict == Unsettled {
		room := math.Abs(math.Abs(m.shift)-threshold) - slack
		j.Open = room > 0 || margin > slack // or else it is the clock that cannot tell
		j.RoundsNeeded = fewestRounds(len(logs)+1, func(n int) bool {
			later := meanEstimate{stdErr: m.stdErr * math.Sqrt(float64(len(logs))/float64(n)), freedom: float64(n - 1)}
			return room > 0 && later.chance(room) < lookMissRate
		})
	}
	return j
}

// trimmedMean leaves out about a fifth of the sorted values at each end, so that a stray round decides nothing.
// Its error is Tukey and McLaughlin's. Under seven values there are none to spare.
func trimmedMean(sorted []float64) meanEstimate {
	n := len(sorted)
	cut := max(n-2, 0) / 5
	kept := sorted[cut : n-cut]
	clamped := make([]float64, n)
	for i, v := range sorted {
		clamped[i] = min(max(v, kept[0]), kept[len(kept)-1])
	}
	count := float64(len(kept))
	variance := max(stat.Variance(clamped, nil)*float64(n-1)/(count-1), leastPairedSpread*leastPairedSpread)
	return meanEstimate{stat.Mean(kept, nil), math.Sqrt(variance / count), count - 1}
}
