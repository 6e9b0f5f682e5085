package timing

import (
	"math"
	"time"

	"vkperf/kernels"
)

// Growth is how one series' time grows: the sizes that have run, ascending, with
// their times. It predicts the next size's, so that no dispatch goes in blind.
type Growth []SizeTime

// A SizeTime is the time of one execution at a size.
type SizeTime struct {
	Size uint64
	Time time.Duration
}

// largestStep is the most that a size may exceed the largest one that has run, as a factor.
const largestStep = 4

// Largest is the zero value when nothing has run.
func (g Growth) Largest() SizeTime {
	if len(g) == 0 {
		return SizeTime{}
	}
	return g[len(g)-1]
}

// With adds a size, if it is the largest so far.
func (g Growth) With(size uint64, took time.Duration) Growth {
	if size <= g.Largest().Size {
		return g
	}
	return append(g, SizeTime{size, took})
}

// Next is the next size to try on the way up to size.
func (g Growth) Next(size, granule uint64) uint64 {
	if len(g) == 0 {
		return granule
	}
	if largest := g.Largest().Size; largest < kernels.CeilDiv(size, largestStep) {
		return largest * largestStep
	}
	return size
}

// Linear predicts in proportion to the largest size's time. That overstates a fixed cost.
func (g Growth) Linear(size uint64) time.Duration { return g.predict(size, 1) }

// Worst is like Linear, but follows any faster growth in the last step, up to the square.
func (g Growth) Worst(size uint64) time.Duration {
	n := len(g)
	if n < 2 || g[n-1].Size < 2*g[n-2].Size {
		return g.Linear(size)
	}
	exponent := math.Log(float64(g[n-1].Time+1)/float64(g[n-2].Time+1)) / math.Log(float64(g[n-1].Size)/float64(g[n-2].Size))
	return g.predict(size, min(max(exponent, 1), 2))
}

func (g Growth) predict(size uint64, exponent float64) time.Duration {
	largest := g.Largest()
	if largest.Size == 0 {
		return 0
	}
	return time.Duration(min(float64(largest.Time)*math.Pow(float64(size)/float64(largest.Size), exponent), math.MaxInt64/2))
}
