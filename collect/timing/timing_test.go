package timing

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

// samplesTaken feeds a rule invented times, in microseconds.
func samplesTaken(r Rule, timeOf func(i int) float64) int {
	var times []float64
	var spent time.Duration
	for !r.Enough(times, spent) {
		times = append(times, 1000*timeOf(len(times)))
		spent += time.Duration(times[len(times)-1])
	}
	return len(times)
}

func TestStoppingRules(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	steady := func(int) float64 { return 10 }
	noisy := func(int) float64 { return 10 + 10*random.Float64() }
	slow := func(int) float64 { return 1e6 }
	ramp := func(i int) float64 { return math.Max(10, 100*math.Pow(0.95, float64(i))) } // level from 45 on
	tight := UntilPrecise{Fewest: 3, Wanted: 20, Most: 100, Budget: time.Second}
	for _, c := range []struct {
		name        string
		rule        Rule
		times       func(int) float64
		least, most int
	}{
		{"no warm-up", Exactly(0), steady, 0, 0},
		{"a warm-up of steady times", UntilSettled{Budget: time.Second}, steady, 10, 10},
		{"a warm-up during a ramp", UntilSettled{Budget: time.Second}, ramp, 45, 55},
		{"a warm-up with a least time", UntilSettled{Least: time.Millisecond, Budget: time.Second}, steady, 100, 100},
		{"a warm-up of a slow kernel", UntilSettled{Budget: time.Second}, slow, 1, 1},
		{"steady samples", tight, steady, 20, 20},
		{"noisy samples", tight, noisy, 100, 100},
		{"slow samples", tight, slow, 3, 3},
		{"a sustained run", Lasting(time.Second), steady, 100_000, 100_000},
	} {
		if n := samplesTaken(c.rule, c.times); n < c.least || n > c.most {
			t.Errorf("%s: took %d, want %d to %d", c.name, n, c.least, c.most)
		}
	}
}

// climb approaches a size as admission does, and returns the longest execution that it would make.
func climb(cost func(size uint64) time.Duration, size uint64) (longest time.Duration, reached bool) {
	for l := Growth(nil); l.Largest().Size < size; {
		next := l.Next(size, 1)
		if l.Worst(next) > 400*time.Millisecond {
			return longest, false
		}
		longest, l = max(longest, cost(next)), l.With(next, cost(next))
	}
	return longest, true
}

func TestTheProbeStopsShortOfAWatchdog(t *testing.T) {
	for name, cost := range map[string]func(uint64) time.Duration{
		"linear":    func(n uint64) time.Duration { return 50*time.Microsecond + time.Duration(700*n) },
		"n log n":   func(n uint64) time.Duration { return time.Duration(30 * float64(n) * math.Log2(float64(n)+1)) },
		"quadratic": func(n uint64) time.Duration { return 50*time.Microsecond + time.Duration(float64(n)*float64(n)/100) },
	} {
		for size := uint64(1); size < 1<<30; size += size/7 + 1 {
			longest, reached := climb(cost, size)
			if longest > 450*time.Millisecond || !reached && cost(size) < 300*time.Millisecond {
				t.Errorf("%s, size %d, which takes %v: ran for %v, reached %v", name, size, cost(size), longest, reached)
			}
		}
	}
}
