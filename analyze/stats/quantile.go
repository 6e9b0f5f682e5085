package stats

import (
	"math/bits"
	"slices"
)

// Quantile interpolates between the two nearest of the sorted values.
func Quantile(sorted []float64, q float64) float64 {
	at := q * float64(len(sorted)-1)
	below := int(at)
	if below == len(sorted)-1 {
		return sorted[below]
	}
	return sorted[below] + (at-float64(below))*(sorted[below+1]-sorted[below])
}

// SelectQuantile is Quantile for values in any order, which it rearranges. It
// takes linear time, where sorting would be most of the cost of an analysis.
func SelectQuantile(values []float64, q float64) float64 {
	below := int(q * float64(len(values)-1))
	selectNth(values, below)
	if above := values[below+1:]; len(above) > 0 {
		least := slices.Index(above, slices.Min(above))
		above[0], above[least] = above[least], above[0]
	}
	return Quantile(values, q)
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
