package verdict

import (
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// standingDoubts are those that hold whoever wins.
func (k *Kernel) standingDoubts() []Doubt {
	var doubts []Doubt
	add := func(kind DoubtKind, holds bool) {
		if holds {
			doubts = append(doubts, Doubt{Kind: kind})
		}
	}
	add(DoubtFailures, k.failed)
	add(DoubtSoftware, k.Software)
	add(DoubtUnverified, !k.Verified)
	add(DoubtReference, k.ReferenceBaseline)
	add(DoubtAbovePeak, k.abovePeak)
	return doubts
}

// contestDoubts are about the times that decide: the CPU's, and each GPU variant's up to the first that wins.
func (r *Result) contestDoubts(k *Kernel, times variantTimes, skips []analyze.Skip) []Doubt {
	leader, won := times.leader()
	var doubts []Doubt
	for _, variant := range []string{sample.Roundtrip, sample.Resident} {
		gpu := times.onGPU(variant)
		doubts = append(doubts, r.sizeDoubts(k, variant, gpu, skips)...)
		if gpu.ns.Known() {
			doubts = append(doubts, times.closeCallDoubts(gpu)...)
		}
		if won && variant == leader.variant {
			break
		}
	}
	for i, cpu := range times.cpu {
		if i == 0 || won && cpu.variant != sample.OneCore { // one core that is not the fastest changes nothing
			doubts = append(doubts, r.sizeDoubts(k, cpu.variant, cpu, skips)...)
		}
	}
	if won && k.Curve(sample.AllCores) == nil {
		doubts = append(doubts, r.sizeDoubts(k, sample.AllCores, variantTime{}, skips)...)
	}
	cpu := times.cpu[0]
	if cpu.curve != nil && conflict(analyze.Without(cpu.curve.Closest(k.Size).OwnParams, coreParams...), k.Params) {
		doubts = append(doubts, Doubt{DoubtOtherParams, cpu.variant})
	}
	if !won {
		return append(doubts, winnerDoubts(cpu, leader, times.size)...)
	}
	if k.Clock == analyze.DeviceClock {
		doubts = append(doubts, Doubt{Kind: DoubtDeviceClock})
	}
	return append(doubts, winnerDoubts(leader, cpu, times.size)...)
}

// sizeDoubts says why a variant's times do not speak for the deciding size. c has no curve where the variant has no times.
func (r *Result) sizeDoubts(k *Kernel, variant string, c variantTime, skips []analyze.Skip) []Doubt {
	skipped := slices.ContainsFunc(skips, func(s analyze.Skip) bool {
		return s.Size != 0 && analyze.NearSize(s.Size, k.Size) && r.concerns(s.Case, k) &&
			(s.Variant == "" && c.curve != nil && allows(s.Backend, c.curve.Backend) || variantOf(s.Case) == variant)
	})
	switch {
	case len(flatWarnings(c.curve)) > 0 || len(flatWarnings(k.Plain(variant))) > 0:
		return []Doubt{{DoubtFlat, variant}}
	case c.paced != nil || c.curve != nil && analyze.NearSize(c.curve.Closest(k.Size).Size, k.Size):
		return nil
	case skipped:
		return []Doubt{{DoubtSkipped, variant}}
	case c.curve != nil && !c.curve.Covers(k.Size):
		return []Doubt{{DoubtOutsideSizes, variant}}
	}
	return nil
}

// closeCallDoubts holds a GPU variant against every CPU variant.
func (times variantTimes) closeCallDoubts(gpu variantTime) []Doubt {
	var ratios []stats.Estimate
	for _, cpu := range times.cpu {
		ratios = append(ratios, cpu.ns.Over(gpu.ns))
	}
	return intervalDoubts(gpu.variant, ratios)
}

// intervalDoubts says why the intervals of a variant's ratios leave the outcome open, if
// they do. A win must be clear of every CPU variant, and a loss clear of one.
func intervalDoubts(variant string, ratios []stats.Estimate) []Doubt {
	clearLoss := slices.ContainsFunc(ratios, func(r stats.Estimate) bool { return r.Hi < 1 })
	clearWin := len(lists.Filter(ratios, func(r stats.Estimate) bool { return r.Lo >= 1 })) == len(ratios)
	switch {
	case clearLoss || clearWin:
		return nil
	case slices.ContainsFunc(ratios, func(r stats.Estimate) bool { return !r.HasInterval() }):
		return []Doubt{{Kind: DoubtFewRounds}}
	}
	return []Doubt{{DoubtNoise, variant}}
}

// mostMissed is the share of frames that a winner may miss, for the sake of a stray one.
const mostMissed = 0.02

// winnerDoubts says where the winner's median hides that it does worse than the loser.
func winnerDoubts(winner, loser variantTime, size uint64) []Doubt {
	if p := winner.paced; p != nil {
		if float64(p.Missed) > max(1, mostMissed*float64(p.Samples)) && loser.paced != nil && loser.paced.Missed == 0 {
			return []Doubt{{DoubtMissedFrames, winner.variant}}
		}
		return nil
	}
	drifts := winner.curve != nil && analyze.HasWarning(winner.curve.Closest(size).Warnings, analyze.WarnDrift)
	if drifts && winner.ns.Value*lateSlowdown(winner.curve, size) > loser.ns.Value*lateSlowdown(loser.curve, size) {
		return []Doubt{{DoubtSlowsDown, winner.variant}}
	}
	return nil
}
