package analyze

import (
	"math"
	"math/bits"
	"slices"
)

// MinRounds is the fewest rounds that give an interval: the least and the
// greatest of five hold the true median only 94% of the time.
const MinRounds = 6

// missRate is the most often that an interval may miss the truth.
const missRate = 0.05

var (
	nan     = math.NaN()
	unknown = Estimate{nan, nan, nan}
)

// Known reports whether there is a figure.
func (e Estimate) Known() bool { return !math.IsNaN(e.Value) }

// HasInterval reports whether the figure has bounds.
func (e Estimate) HasInterval() bool { return !math.IsNaN(e.Lo) && !math.IsNaN(e.Hi) }

func exactly(value float64) Estimate { return Estimate{value, value, value} }

// times scales the estimate by a positive factor.
func (e Estimate) times(factor float64) Estimate {
	return Estimate{e.Value * factor, e.Lo * factor, e.Hi * factor}
}

func (e Estimate) plus(offset float64) Estimate {
	return Estimate{e.Value + offset, e.Lo + offset, e.Hi + offset}
}

// per returns amount / e, such as a rate from a time. It is unknown unless e is positive.
func (e Estimate) per(amount float64) Estimate {
	if !(e.Value > 0) {
		return unknown
	}
	return Estimate{amount / e.Value, amount / e.Hi, amount / e.Lo}
}

// over returns e / other. The distances to their bounds add in quadrature on a
// log scale, which holds its coverage when one side is far noisier than the
// other, as a rank interval does not.
func (e Estimate) over(other Estimate) Estimate {
	ratio := e.Value / other.Value
	down := math.Hypot(math.Log(e.Value/e.Lo), math.Log(other.Hi/other.Value))
	up := math.Hypot(math.Log(e.Hi/e.Value), math.Log(other.Value/other.Lo))
	return Estimate{ratio, ratio * math.Exp(-down), ratio * math.Exp(up)}
}

// medianOfRounds returns the median and its interval, which assumes nothing
// about the distribution: the kth least to the kth greatest value.
func medianOfRounds(values []float64) Estimate {
	if len(values) == 0 {
		return unknown
	}
	sorted := slices.Sorted(slices.Values(values))
	e := Estimate{quantile(sorted, 0.5), nan, nan}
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
		if tail += math.Exp(logTerm); 2*tail > missRate {
			return k
		}
		logTerm += math.Log(float64(n-k) / float64(k+1))
	}
}

// quantile interpolates between the two nearest of the sorted values.
func quantile(sorted []float64, q float64) float64 {
	at := q * float64(len(sorted)-1)
	below := int(at)
	if below == len(sorted)-1 {
		return sorted[below]
	}
	return sorted[below] + (at-float64(below))*(sorted[below+1]-sorted[below])
}

// selectQuantile is quantile for values in any order, which it rearranges. It
// takes linear time, where sorting would be most of the cost of an analysis.
func selectQuantile(values []float64, q float64) float64 {
	below := int(q * float64(len(values)-1))
	selectNth(values, below)
	if above := values[below+1:]; len(above) > 0 {
		least := slices.Index(above, slices.Min(above))
		above[0], above[least] = above[least], above[0]
	}
	return quantile(values, q)
}

// selectNth puts the value of rank n in its place, with none greater before it
// and none less after it. After too many poor pivots it sorts what is left.
func selectNth(values []float64, n int) {
	for tries := 2 * bits.Len(uint(len(values))); len(values) > 12 && tries > 0; tries-- {
		a, b, c := values[0], values[len(values)/2], values[len(values)-1]
		pivot := max(min(a, b), min(max(a, b), c))
		i, j := 0, len(values)-1
		for i <= j {
			for values[i] < pivot {
				i++
			}
			for values[j] > pivot {
				j--
			}
			if i <= j {
				values[i], values[j] = values[j], values[i]
				i, j = i+1, j-1
			}
		}
		switch {
		case n <= j:
			values = values[:j+1]
		case n >= i:
			values, n = values[i:], n-i
		default:
			return
		}
	}
	slices.Sort(values)
}
