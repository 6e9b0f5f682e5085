// Package stats holds estimates, intervals and tests, on plain numbers.
// A figure that is unknown is NaN, never 0.
package stats

import (
	"math"
	"slices"
)

// MinRounds is the fewest rounds that give an interval: the least and the
// greatest of five hold the true median only 94% of the time.
const MinRounds = 6

// missRate is the most often that an interval may miss the truth.
const missRate = 0.05

var nan = math.NaN()

// An Estimate is a figure with an interval of at least 95%. Lo and Hi are NaN
// where there were too few rounds, and Hi is +Inf where there is no upper bound.
type Estimate struct{ Value, Lo, Hi float64 }

// Unknown is the estimate of a figure that was not measured.
var Unknown = Estimate{nan, nan, nan}

// Known reports whether there is a figure.
func (e Estimate) Known() bool { return !math.IsNaN(e.Value) }

// HasInterval reports whether the figure has bounds.
func (e Estimate) HasInterval() bool { return !math.IsNaN(e.Lo) && !math.IsNaN(e.Hi) }

// IsFinite reports whether a figure is known and has a bound.
func IsFinite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }

// Exactly returns an estimate with no uncertainty.
func Exactly(value float64) Estimate { return Estimate{value, value, value} }

// Times scales the estimate by a positive factor.
func (e Estimate) Times(factor float64) Estimate {
	return Estimate{e.Value * factor, e.Lo * factor, e.Hi * factor}
}

// Plus adds a constant.
func (e Estimate) Plus(offset float64) Estimate {
	return Estimate{e.Value + offset, e.Lo + offset, e.Hi + offset}
}

// Per returns amount / e, such as a rate from a time. It is unknown unless e is positive.
func (e Estimate) Per(amount float64) Estimate {
	if !(e.Value > 0) {
		return Unknown
	}
	return Estimate{amount / e.Value, amount / e.Hi, amount / e.Lo}
}

// Over returns e / other. The distances to their bounds add in quadrature on a
// log scale, which holds its coverage when one side is far noisier than the
// other, as a rank interval does not.
func (e Estimate) Over(other Estimate) Estimate {
	ratio := e.Value / other.Value
	down := math.Hypot(math.Log(e.Value/e.Lo), math.Log(other.Hi/other.Value))
	up := math.Hypot(math.Log(e.Hi/e.Value), math.Log(other.Value/other.Lo))
	return Estimate{ratio, ratio * math.Exp(-down), ratio * math.Exp(up)}
}

// Median returns the median and its interval, which assumes nothing
// about the distribution: the kth least to the kth greatest value.
func Median(values []float64) Estimate {
	if len(values) == 0 {
		return Unknown
	}
	sorted := slices.Sorted(slices.Values(values))
	e := Estimate{Quantile(sorted, 0.5), nan, nan}
	if k := boundRank(len(sorted)); k > 0 {
		e.Lo, e.Hi = sorted[k-1], sorted[len(sorted)-k]
	}
	return e
}

// boundRank returns the greatest k for which the kth least and kth greatest of
// n values hold their true median often enough, or 0. The count of values
// below that median is binomial; its terms are kept as logarithms, since 2^-n underflows.
func boundRank(n int) int {
	logTerm, tail := -float64(n)*math.Ln2, 0.0
	for k := 0; ; k++ {
		tail += math.Exp(logTerm)
		if 2*tail > missRate {
			return k
		}
		logTerm += math.Log(float64(n-k) / float64(k+1))
	}
}

// OrElse returns value where it is known, and otherwise fallback.
func OrElse(value, fallback float64) float64 {
	if math.IsNaN(value) {
		return fallback
	}
	return value
}

// Apart reports whether the two intervals do not overlap.
func (e Estimate) Apart(other Estimate) bool { return e.Hi < other.Lo || other.Hi < e.Lo }
