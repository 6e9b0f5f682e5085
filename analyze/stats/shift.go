package stats

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/stat/distuv"
)

// The tests work on the logarithms of times, where a change is a difference and slower mirrors faster.
// A spread is a standard deviation of such logarithms.

// A Direction is what the rounds prove about a change.
type Direction string

// The directions.
const (
	Slower    Direction = "slower"
	Faster    Direction = "faster"
	Unsettled Direction = "unsure"
	Same      Direction = "same"
)

// A Judgement is the outcome of a ChangeTest or a PairedTest.
type Judgement struct {
	Change       Estimate // the new time over the old, less 1
	Verdict      Direction
	RoundsNeeded int  // a side, to settle an unsure change; 0 where no number would
	Open         bool // it is unsure, and more rounds may yet settle it; only a PairedTest says
	// HostMayExplain says that no number would because of the allowance, and not because the change is near the threshold.
	HostMayExplain bool
	StrayRounds    int // rounds of either side that were far from all others, and are not evidence
}

// A meanEstimate is a mean, or a difference of means, whose error follows Student's t.
type meanEstimate struct{ shift, stdErr, freedom float64 }

func (m meanEstimate) noise() distuv.StudentsT {
	return distuv.StudentsT{Sigma: m.stdErr, Nu: m.freedom}
}

// chance is how often noise alone gives a shift so large, either way.
func (m meanEstimate) chance(shift float64) float64 { return 2 * m.noise().Survival(math.Abs(shift)) }

// margin is half the width of the interval that misses the truth so often.
func (m meanEstimate) margin(misses float64) float64 { return m.noise().Quantile(1 - misses/2) }

// directionOf calls a change only where its whole interval lies beyond the threshold, and it is proven to be no chance.
// The first alone fires too often among hundreds of series; the second alone calls changes too small to matter.
func directionOf(lo, hi, threshold float64, proven bool) Direction {
	switch {
	case proven && lo > threshold:
		return Slower
	case proven && hi < -threshold:
		return Faster
	case lo >= -threshold && hi <= threshold:
		return Same
	}
	return Unsettled
}

// fewestRounds is the least number, from least up, that settles a change. It is 0 where so many would be needed that they are no remedy.
func fewestRounds(least int, settles func(rounds int) bool) int {
	const most = 1000
	if least > most || !settles(most) {
		return 0
	}
	return least + sort.Search(most-least, func(i int) bool { return settles(least + i) })
}
