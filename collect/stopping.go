package collect

import (
	"math"
	"slices"
	"time"
)

// A rule says when a phase has enough samples. It sees times per execution.
type rule interface {
	enough(times []float64, spent time.Duration) bool
}

// exactly takes a fixed number of samples.
type exactly int

func (n exactly) enough(times []float64, _ time.Duration) bool { return len(times) >= int(n) }

// untilSettled ends a warm-up when two spells in a row agree, though not before
// least has passed, or else when the budget has.
type untilSettled struct{ least, budget time.Duration }

func (r untilSettled) enough(times []float64, spent time.Duration) bool {
	const spell, agreement = 5, 0.03
	n := len(times)
	switch {
	case n == 0 || spent < r.least:
		return false
	case spent >= r.budget:
		return true
	case n < 2*spell:
		return false
	}
	var before, last [spell]float64
	copy(before[:], times[n-2*spell:])
	copy(last[:], times[n-spell:])
	slices.Sort(before[:])
	slices.Sort(last[:])
	return math.Abs(last[spell/2]-before[spell/2]) <= agreement*last[spell/2]
}

// untilTight samples until the median is known to 1%, from at least wanted
// samples; or to most; or, once it has fewest, until the budget is spent.
type untilTight struct {
	fewest, wanted, most int
	budget               time.Duration
}

func (r untilTight) enough(times []float64, spent time.Duration) bool {
	const checkEvery, tolerance = 20, 0.01 // a check disturbs the caches, so it is rare
	n := len(times)
	switch {
	case n < r.fewest:
		return false
	case n >= r.most || spent >= r.budget:
		return true
	case n < r.wanted || n%checkEvery != 0:
		return false
	}
	// The ranks within sqrt(n) of the middle hold the true median about 95% of the time.
	sorted, reach := slices.Sorted(slices.Values(times)), int(math.Sqrt(float64(n)))
	return sorted[n/2+reach]-sorted[n/2-reach] <= 2*tolerance*sorted[n/2]
}

// lasting samples for a time.
type lasting time.Duration

func (d lasting) enough(times []float64, spent time.Duration) bool {
	return len(times) > 0 && spent >= time.Duration(d)
}
