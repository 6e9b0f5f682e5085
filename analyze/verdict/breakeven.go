package verdict

import (
	"math"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample/lists"
)

// A BreakEven is the smallest size from which the GPU stays at least as fast as the CPU.
type BreakEven struct {
	// The figure is unknown for BreakEvenUnknown and BreakEvenNever. A "never"
	// has a lower bound where, within the noise, the curves could yet cross.
	stats.Estimate
	Kind           BreakEvenKind
	WonFrom, WonTo uint64 // measured sizes at which a GPU that loses at the largest won; else 0
}

// A BreakEvenKind says how a break-even was found.
type BreakEvenKind string

// The kinds of break-even.
const (
	BreakEvenUnknown      BreakEvenKind = "unknown"      // under two sizes in common
	BreakEvenAlways       BreakEvenKind = "always"       // the GPU wins from the smallest size
	BreakEvenMeasured     BreakEvenKind = "measured"     // the curves cross between measured sizes
	BreakEvenNever        BreakEvenKind = "never"        // a unit costs the GPU no less than the CPU
	BreakEvenExtrapolated BreakEvenKind = "extrapolated" // the curves would cross beyond the largest size
)

// A timePair is the GPU's time and the CPU's, at one size.
type timePair struct{ size, gpuNs, cpuNs float64 }

func (d timePair) won() bool    { return d.gpuNs <= d.cpuNs }
func (d timePair) gap() float64 { return d.gpuNs - d.cpuNs }

// crossLogLog returns the size between a loss and a win at which the times are equal.
func crossLogLog(lost, won timePair) float64 {
	behind, ahead := math.Log(lost.gpuNs/lost.cpuNs), math.Log(won.cpuNs/won.gpuNs)
	return lost.size * math.Pow(won.size/lost.size, behind/(behind+ahead))
}

// crossStraight returns the size at which straight lines through two pairs meet.
func crossStraight(a, b timePair) float64 {
	return b.size + b.gap()*(b.size-a.size)/(a.gap()-b.gap())
}

// breakEvenOf holds a GPU's curve against the CPU at the sizes that both measured.
// Where those are too few, the CPU's times are interpolated.
func breakEvenOf(gpu *analyze.Curve, cpu baseline) BreakEven {
	var measured, best, worst []timePair // as measured, and at the two ends of each ratio's interval
	bounded := true
	common := lists.Filter(gpu.Series, func(s *analyze.Series) bool { return cpu.curve == nil || cpu.curve.Has(s.Size) })
	if len(common) < 2 {
		common = lists.Filter(gpu.Series, func(s *analyze.Series) bool { return cpu.covers(s.Size) })
	}
	for _, s := range common {
		size, cpuNs := float64(s.Size), cpu.timeAt(s.Size)
		slowdown := s.Host.Over(cpuNs)
		measured = append(measured, timePair{size, s.Host.Value, cpuNs.Value})
		best = append(best, timePair{size, slowdown.Lo * cpuNs.Value, cpuNs.Value})
		worst = append(worst, timePair{size, slowdown.Hi * cpuNs.Value, cpuNs.Value})
		bounded = bounded && slowdown.HasInterval()
	}
	b := BreakEven{Estimate: stats.Unknown, Kind: BreakEvenUnknown}
	if len(measured) < 2 || cpu.name == "" {
		return b
	}
	before := len(measured) - 2
	size, kind := lastCrossing(measured, measured[before], crossLogLog)
	b.Kind = kind
	if kind != BreakEvenNever {
		b.Value = size
	}
	if kind == BreakEvenNever || kind == BreakEvenExtrapolated {
		if won := lists.Filter(measured, timePair.won); len(won) > 0 {
			b.WonFrom, b.WonTo = uint64(won[0].size), uint64(won[len(won)-1].size)
		}
	}
	if !bounded {
		return b
	}
	// Between sizes the curves may be straight on either scale, so the bounds allow
	// for both. A gap closes soonest when it was wide before and is narrow now.
	lo, hi := size, size
	for _, cross := range []func(a, b timePair) float64{crossLogLog, crossStraight} {
		soonest, _ := lastCrossing(best, worst[before], cross)
		latest, _ := lastCrossing(worst, best[before], cross)
		lo, hi = min(lo, soonest), max(hi, latest)
	}
	if !math.IsInf(lo, 1) {
		b.Lo, b.Hi = lo, hi
	}
	return b
}

// lastCrossing returns the size from which the GPU stays ahead, or +Inf. Where
// it loses at the largest size, the gap is followed from the pair before.
func lastCrossing(pairs []timePair, before timePair, cross func(lost, won timePair) float64) (float64, BreakEvenKind) {
	for i, d := range slices.Backward(pairs) {
		switch {
		case d.won():
		case i+1 < len(pairs):
			return cross(d, pairs[i+1]), BreakEvenMeasured
		case d.gap() >= before.gap()*(1-1e-9): // equal costs stay equal through rounding
			return math.Inf(1), BreakEvenNever
		default:
			return crossStraight(before, d), BreakEvenExtrapolated
		}
	}
	return pairs[0].size, BreakEvenAlways
}

// smallestBatch returns the least size at which a curve reaches a rate, or NaN,
// and whether that is the smallest size measured.
func smallestBatch(c *analyze.Curve, rate float64) (size float64, orLess bool) {
	var before timePair
	for i, s := range c.Series {
		d := timePair{float64(s.Size), s.Host.Value, float64(s.Size) * 1e9 / rate}
		switch {
		case d.won() && i == 0:
			return d.size, s.Size > 1
		case d.won():
			return math.Ceil(crossLogLog(before, d)), false
		}
		before = d
	}
	return nan, false
}
