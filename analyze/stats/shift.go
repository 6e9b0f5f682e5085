package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// mostRanked is the rounds a side beyond which Welch's interval is as good as the pairwise one, and far cheaper.
const mostRanked = 200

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
	if len(olds)*len(news) > mostRanked*mostRanked {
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
