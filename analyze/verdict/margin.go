package verdict

import (
	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
)

// A Margin is how many times over a kernel meets the frame's deadline, if it runs
// alone and back to back. Its figures are unknown for a workload without frames.
type Margin struct {
	stats.Estimate
	P99        float64 // from the p99 time
	FrameNs    float64 // the time for one frame's units
	MinBatch   float64 // the smallest batch that meets the deadline; NaN where none does
	OrLess     bool    // MinBatch is only the smallest that was measured
	SustainedS float64 // seconds for which each round held the load; 0 for a burst
	Late       bool    // it is that of the later samples, which miss the deadline though the median meets it
	LongBatch  bool    // the rate is enough, but one batch takes longer than a frame
}

// Misses reports whether the deadline is known to be missed.
func (m Margin) Misses() bool { return m.Value < 1 }

// margin holds a rate against the frame's deadline. The curve is nil for a given rate.
func (r *Result) margin(k *Kernel, rate stats.Estimate, curve *analyze.Curve, size uint64) Margin {
	needed := k.UnitsPerFrame * r.Options.FPS
	m := Margin{Estimate: rate.Times(1 / needed), P99: nan, FrameNs: k.UnitsPerFrame * 1e9 / rate.Value, MinBatch: nan}
	if curve == nil {
		return m
	}
	m.P99 = m.Value / curve.TailAt(size)
	if slowdown := lateSlowdown(curve, size); m.Value >= 1 && m.Value < slowdown {
		m.Estimate, m.FrameNs, m.Late = m.Times(1/slowdown), m.FrameNs*slowdown, true
	} else {
		m.MinBatch, m.OrLess = smallestBatch(curve, needed)
	}
	m.LongBatch = m.Value >= 1 && curve.TimeAt(curve.Nearest(size)).Value > r.Options.DeadlineNs()
	around := curve.Around(size)
	sustained := func(s *analyze.Series) float64 {
		return stats.OrElse(r.Facts.Positive(s.Case, sample.FactSustained), 0)
	}
	m.SustainedS = min(sustained(around[0]), sustained(around[len(around)-1]))
	return m
}

// lateSlowdown is how many times slower than the median the later samples around size are, and at least 1.
func lateSlowdown(curve *analyze.Curve, size uint64) float64 {
	slowdown := 1.0
	if curve != nil {
		for _, s := range curve.Around(size) {
			slowdown = max(slowdown, s.LateNs/s.Host.Value)
		}
	}
	return slowdown
}
