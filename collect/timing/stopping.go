package timing

import (
	"math"
	"slices"
	"time"
)

// A Rule says when to stop taking samples.
type Rule interface {
	// Enough is given each sample's time for one execution, and how long they have taken in all.
	Enough(times []float64, spent time.Duration) bool
}

// Exactly takes a fixed number of samples.
type Exactly int

// Enough implements Rule.
func (n Exactly) Enough(times []float64, _ time.Duration) bool { return len(times) >= int(n) }

// UntilSettled ends a warm-up when the last five samples agree with the five
// before them. It lasts at least Least, and at most Budget.
type UntilSettled struct{ Least, Budget time.Duration }

// Enough implements Rule.
func (r UntilSettled) Enough(times []float64, spent time.Duration) bool {
	const group, agreement = 5, 0.03
	n := len(times)
	switch {
	case n == 0 || spent < r.Least:
		return false
	case spent >= r.Budget:
		return true
	case n < 2*group:
		return false
	}
	var before, last [group]float64
	copy(before[:], times[n-2*group:])
	copy(last[:], times[n-group:])
	slices.Sort(before[:])
	slices.Sort(last[:])
	return math.Abs(last[group/2]-before[group/2]) <= agreement*last[group/2]
}

// UntilPrecise samples until the median of at least Wanted samples is known to
// 1%. It gives up at Most samples, or when Budget is spent, but takes Fewest in any case.
type UntilPrecise struct {
	Fewest, Wanted, Most int
	Budget               time.Duration
}

// Enough implements Rule.
func (r UntilPrecise) Enough(times []float64, spent time.Duration) bool {
	const checkEvery, tolerance = 20, 0.01 // a check disturbs the caches, so it is rare
	n := len(times)
	switch {
	case n < r.Fewest:
		return false
	case n >= r.Most || spent >= r.Budget:
		return true
	case n < r.Wanted || n%checkEvery != 0:
		return false
	}
	// The ranks within sqrt(n) of the middle hold the true median about 95% of the time.
	sorted, reach := slices.Sorted(slices.Values(times)), int(math.Sqrt(float64(n)))
	return sorted[n/2+reach]-sorted[n/2-reach] <= 2*tolerance*sorted[n/2]
}

// UntilBeaten stops as soon as the samples show that they cannot beat Ns, and otherwise follows another rule.
type UntilBeaten struct {
	Ns float64
	Or Rule
}

// Enough implements Rule.
func (r UntilBeaten) Enough(times []float64, spent time.Duration) bool {
	const clearlyBehind = 1.3
	return len(times) > 0 && slices.Min(times) > clearlyBehind*r.Ns || r.Or.Enough(times, spent)
}

// Both stops when each of two rules has enough.
type Both [2]Rule

// Enough implements Rule.
func (r Both) Enough(times []float64, spent time.Duration) bool {
	return r[0].Enough(times, spent) && r[1].Enough(times, spent)
}

// Lasting samples for a length of time.
type Lasting time.Duration

// Enough implements Rule.
func (d Lasting) Enough(times []float64, spent time.Duration) bool {
	return len(times) > 0 && spent >= time.Duration(d)
}
