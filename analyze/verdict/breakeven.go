package verdict

import (
	"math"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
)

// A duel is the GPU's time and its rival's, at one size.
type duel struct{ size, gpuNs, rivalNs float64 }

func (d duel) won() bool    { return d.gpuNs <= d.rivalNs }
func (d duel) gap() float64 { return d.gpuNs - d.rivalNs }

// crossLogLog returns the size between a loss and a win at which the times are equal.
func crossLogLog(lost, won duel) float64 {
	behind, ahead := math.Log(lost.gpuNs/lost.rivalNs), math.Log(won.rivalNs/won.gpuNs)
	return lost.size * math.Pow(won.size/lost.size, behind/(behind+ahead))
}

// crossStraight returns the size at which straight lines through two duels meet.
func crossStraight(a, b duel) float64 {
	return b.size + b.gap()*(b.size-a.size)/(a.gap()-b.gap())
}

// breakEvenOf holds a GPU's curve against the CPU at the sizes that both measured.
func breakEvenOf(gpu *analyze.Curve, cpu baseline) BreakEven {
	var measured, best, worst []duel // as measured, and at the two ends of each ratio's interval
	bounded := true
	for _, s := range gpu.Series {
		if !cpu.Has(s.Size) {
			continue
		}
		size, cpuNs := float64(s.Size), cpu.TimeAt(s.Size)
		slowdown := s.Host.Over(cpuNs)
		measured = append(measured, duel{size, s.Host.Value, cpuNs.Value})
		best = append(best, duel{size, slowdown.Lo * cpuNs.Value, cpuNs.Value})
		worst = append(worst, duel{size, slowdown.Hi * cpuNs.Value, cpuNs.Value})
		bounded = bounded && slowdown.HasInterval()
	}
	b := BreakEven{Estimate: stats.Unknown, Kind: BreakEvenUnknown}
	if len(measured) < 2 {
		return b
	}
	before := len(measured) - 2
	size, kind := lastCrossing(measured, measured[before], crossLogLog)
	b.Kind = kind
	if kind != BreakEvenNever {
		b.Value = size
	}
	if kind == BreakEvenNever || kind == BreakEvenExtrapolated {
		if won := analyze.Filter(measured, duel.won); len(won) > 0 {
			b.WonFrom, b.WonTo = uint64(won[0].size), uint64(won[len(won)-1].size)
		}
	}
	if !bounded {
		return b
	}
	// Between sizes the curves may be straight on either scale, so the bounds allow
	// for both. A gap closes soonest when it was wide before and is narrow now.
	lo, hi := size, size
	for _, cross := range []func(a, b duel) float64{crossLogLog, crossStraight} {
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
// it loses at the largest size, the gap is followed from the duel before.
func lastCrossing(duels []duel, before duel, cross func(lost, won duel) float64) (float64, BreakEvenKind) {
	for i, d := range slices.Backward(duels) {
		switch {
		case d.won():
		case i+1 < len(duels):
			return cross(d, duels[i+1]), BreakEvenMeasured
		case d.gap() >= before.gap()*(1-1e-9): // equal costs stay equal through rounding
			return math.Inf(1), BreakEvenNever
		default:
			return crossStraight(before, d), BreakEvenExtrapolated
		}
	}
	return duels[0].size, BreakEvenAlways
}

// smallestBatch returns the least size at which a curve reaches a rate, or NaN,
// and whether that is the smallest size measured.
func smallestBatch(c *analyze.Curve, rate float64) (size float64, orLess bool) {
	var before duel
	for i, s := range c.Series {
		d := duel{float64(s.Size), s.Host.Value, float64(s.Size) * 1e9 / rate}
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
