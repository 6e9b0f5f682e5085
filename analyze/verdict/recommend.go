package verdict

import (
	"cmp"
	"math"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

const (
	fewBatches = 10   // compiling that so few repay is not worth a word
	tinyPart   = 0.02 // of a frame
)

// recommend answers from the paced times where they decide, and otherwise from those back to back.
func (r *Result) recommend(k *Kernel, skips []analyze.Skip) Recommendation {
	times := r.timesOf(k, BackToBack, k.Size)
	rec := r.recommendFrom(k, times, skips)
	switch paced := r.timesOf(k, AtFrameRate, k.Size); {
	case paced.restsOnPacing():
		backToBack := rec.Leans
		times, rec = paced, r.recommendFrom(k, paced, skips)
		if backToBack != rec.Leans {
			rec.BackToBack = backToBack
		}
		rec.HardlyMatters = times.gpu[0].measured && max(times.gpu[0].ns.Value, times.cpu[0].ns.Value) < tinyPart*r.Options.DeadlineNs()
	case paced.ruleOut(rec.Leans):
		rec.Advice, rec.Doubts = Unsure, append(rec.Doubts, Doubt{Kind: DoubtPartlyPaced})
	}
	rec.FromSize, rec.RepayBatches = nan, nan
	if gpu, won := times.leader(); won {
		rec.FromSize = k.fromSize(rec)
		if !rec.Extrapolated {
			rec.RepayBatches = math.Ceil(r.startupNs(k) / (times.cpu[0].ns.Value - gpu.ns.Value))
			rec.SlowToRepay = rec.RepayBatches > fewBatches
		}
	}
	rec.Headroom, rec.Deadline = r.headroom(k, times), r.deadline(k, times)
	return rec
}

var adviceOf = map[string]Advice{sample.Roundtrip: UseGPU, sample.Resident: GPUIfResident}

// recommendFrom takes the first that beats the fastest CPU variant: the round trip, the resident kernel, the mixed run.
func (r *Result) recommendFrom(k *Kernel, times variantTimes, skips []analyze.Skip) Recommendation {
	gpu, won := times.leader()
	rec := k.evidence(times, gpu)
	rec.Advice, rec.Doubts = Unsure, k.standingDoubts()
	if rec.Against == "" {
		rec.Doubts = slices.Insert(rec.Doubts, 0, Doubt{Kind: DoubtNoBaseline})
		return rec
	}
	rec.Leans = UseCPU
	rec.Doubts = append(rec.Doubts, r.contestDoubts(k, times, skips)...)
	// A paced frame that the CPU meets leaves it idle, so it has no use for a helper.
	wantsHelp := times.basis == BackToBack || times.cpu[0].ns.Value > r.Options.DeadlineNs()
	switch {
	case won:
		rec.Leans = adviceOf[gpu.variant]
	case k.Mixed != nil && wantsHelp:
		helps, doubts := r.judgeHelper(k)
		rec.Doubts = append(rec.Doubts, doubts...)
		if helps {
			rec.Leans = UseAsHelper
		}
	}
	rec.Doubts = lists.Distinct(rec.Doubts)
	if len(rec.Doubts) == 0 {
		rec.Advice = rec.Leans
	}
	return rec
}

// evidence fills in the figures that may be quoted: none is from outside the measured sizes.
func (k *Kernel) evidence(times variantTimes, gpu variantTime) Recommendation {
	cpu := times.cpu[0]
	rec := Recommendation{Basis: times.basis, Variant: gpu.variant, Way: gpu.way, Against: cpu.variant, RoundtripRatio: nan, PlainRatio: nan, MixedRatio: nan}
	if times.basis == AtFrameRate {
		rec.Size, rec.Ratio, rec.TimeNs, rec.CPUTimeNs = times.size, times.ratio(gpu), gpu.ns, cpu.ns
		rec.RestsOn = gpu.curve.Closest(times.size).Case
		if gpu.paced != nil {
			rec.RestsOn = gpu.paced.Case
		}
		if trip := times.onGPU(sample.Roundtrip); trip.measured {
			rec.RoundtripRatio = times.ratio(trip).Value
		}
		for _, c := range k.Choices {
			if c.Variant == gpu.variant && c.Way.Plain() && c.Paced != nil && !gpu.way.Plain() {
				rec.PlainRatio = cpu.ns.Value / c.Paced.Host.Value
			}
		}
		return rec
	}
	d := k.Decision(gpu.variant, cpu.variant)
	rec.Size, rec.Way, rec.Ratio, rec.TimeNs, rec.CPUTimeNs = d.Size, d.Way, d.Ratio, d.TimeNs, d.CPUTimeNs
	rec.RestsOn = gpu.curve.Closest(d.Size).Case
	rec.Extrapolated = !gpu.measured || !cpu.measured
	if trip := k.Decision(sample.Roundtrip, cpu.variant); trip != nil && analyze.NearSize(trip.Size, d.Size) {
		rec.RoundtripRatio = trip.Ratio.Value
	}
	if !d.Way.Plain() {
		rec.PlainRatio = d.PlainRatio.Value
	}
	if k.Mixed != nil && k.baselinesCover(k.Mixed.Size) {
		rec.MixedRatio = least(k.mixedRatios())
	}
	return rec
}

func (k *Kernel) baselinesCover(size uint64) bool {
	return !slices.ContainsFunc(k.baselines, func(b baseline) bool { return !b.covers(size) && b.name != sample.OneCore }) &&
		slices.ContainsFunc(k.baselines, func(b baseline) bool { return b.covers(size) })
}

// mixedRatios holds the mixed run against each CPU variant.
func (k *Kernel) mixedRatios() []stats.Estimate {
	var ratios []stats.Estimate
	for _, cpu := range k.baselines {
		ratios = append(ratios, k.Mixed.Rate.Over(cpu.rateAt(k.Mixed.Size)))
	}
	return ratios
}

func least(ratios []stats.Estimate) float64 {
	return slices.MinFunc(ratios, func(a, b stats.Estimate) int { return cmp.Compare(a.Value, b.Value) }).Value
}

// judgeHelper reports whether the GPU and the cores together beat the CPU alone. A window in
// which the GPU moved no data can prove a loss, but a win only where the memory is shared.
func (r *Result) judgeHelper(k *Kernel) (helps bool, doubts []Doubt) {
	ratios := k.mixedRatios()
	helps = least(ratios) >= 1
	switch {
	case k.Mixed.Paid:
		doubts = intervalDoubts(sample.Mixed, ratios)
	case helps:
		return r.deviceType(k) != sample.TypeDiscrete, []Doubt{{Kind: DoubtUnpaid}}
	}
	if helps && k.Mixed.Size/2 > k.Size {
		doubts = append(doubts, Doubt{Kind: DoubtMixedSize})
	}
	if helps && !k.baselinesCover(k.Mixed.Size) {
		doubts = append(doubts, Doubt{DoubtOutsideSizes, sample.Mixed})
	}
	return helps, doubts
}

// fromSize is the greatest of the winner's break-evens, where it lies at or below the deciding size.
func (k *Kernel) fromSize(rec Recommendation) float64 {
	from := nan
	for _, cpu := range k.baselines {
		b := k.Decision(rec.Variant, cpu.name).BreakEven
		size := b.Value
		if b.WonFrom != 0 && b.WonFrom <= k.Size && k.Size <= b.WonTo {
			size = float64(b.WonFrom)
		}
		switch {
		case size <= float64(k.Size) || size <= float64(rec.Size):
			from = max(stats.OrElse(from, 0), size)
		case b.Kind != BreakEvenUnknown || cpu.name == rec.Against:
			return nan
		}
	}
	return from
}

// startupNs is what a process pays once: compiling, and the first execution's excess over a later one. It is NaN where neither was timed.
func (r *Result) startupNs(k *Kernel) float64 {
	compileNs, firstUseNs := nan, nan
	for _, tree := range r.startups[k.Case] {
		for _, s := range tree.HostWork {
			switch {
			case s.Name == sample.HostCompile && s.Host.Known():
				compileNs = max(stats.OrElse(compileNs, 0), s.Host.Value)
			case s.Name == sample.FirstExecute && s.Host.Known() && tree.Whole != nil:
				firstUseNs = max(stats.OrElse(firstUseNs, 0), s.Host.Value-tree.Whole.Host.Value)
			}
		}
	}
	return stats.OrElse(compileNs+firstUseNs, stats.OrElse(compileNs, firstUseNs))
}
