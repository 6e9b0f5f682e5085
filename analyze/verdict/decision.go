package verdict

import (
	"fmt"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
)

// A baseline is the CPU's side of a decision: a measured curve, a given rate, or neither.
type baseline struct {
	name  string
	curve *analyze.Curve
	rate  float64 // where there is no curve; NaN for neither
}

func (b baseline) Has(size uint64) bool {
	if b.curve != nil {
		return b.curve.Has(size)
	}
	return b.rate > 0
}

func (b baseline) TimeAt(size uint64) stats.Estimate {
	if b.curve != nil {
		return b.curve.TimeAt(size)
	}
	return stats.Exactly(float64(size) * 1e9 / b.rate)
}

func (b baseline) RateAt(size uint64) stats.Estimate { return b.TimeAt(size).Per(float64(size) * 1e9) }

// BandOf returns the band of a ratio, or "" where that is unknown.
func BandOf(ratio float64) Band {
	for _, b := range Bands {
		if ratio >= b.From {
			return b.Band
		}
	}
	return ""
}

// decide holds one of the kernel's GPU curves against one baseline, as near to the wanted size as was measured.
func (r *Result) decide(k *Kernel, gpu *analyze.Curve, cpu baseline, wanted uint64, from SizeSource) *Decision {
	size := gpu.Nearest(wanted)
	d := &Decision{Case: gpu.Case, Baseline: cpu.name, SizeFrom: from, Warnings: slices.Clone(k.Warnings)}
	d.Size = size
	if size != wanted {
		d.SizeFrom = SizeFromNearest
		d.warnOutside("the GPU", wanted, size)
	}
	d.TimeNs, d.CPUTimeNs = gpu.TimeAt(size), cpu.TimeAt(size)
	d.Rate, d.CPURate = gpu.RateAt(size), cpu.RateAt(size)
	d.Ratio = d.CPUTimeNs.Over(d.TimeNs)
	d.Band = BandOf(d.Ratio.Value)
	d.Certain = d.Ratio.HasInterval() && BandOf(d.Ratio.Lo) == BandOf(d.Ratio.Hi)
	d.BreakEven, d.Amortise = breakEvenOf(gpu, cpu), gpu.Amortise(k.Floor)
	d.Margin, d.CPUMargin = r.margin(k, d.Rate, gpu, size), r.margin(k, d.CPURate, cpu.curve, size)

	d.doubtGap("the deciding size", gpu, size)
	if d.BreakEven.Kind == BreakEvenMeasured {
		d.doubtGap("the break-even", gpu, uint64(d.BreakEven.Value))
	}
	d.restOn(gpu, "")
	if cpu.curve != nil {
		if nearest := cpu.curve.Nearest(size); nearest != size {
			d.warnOutside("the CPU", size, nearest)
		}
		d.restOn(cpu.curve, "on the CPU, ")
	}
	return d
}

func (d *Decision) warnOutside(side string, wanted, used uint64) {
	problem := fmt.Sprintf("size %s is outside those measured on %s, so the nearest, %s, is used", analyze.FormatCount(float64(wanted)), side, analyze.FormatCount(float64(used)))
	d.Warnings = append(d.Warnings, analyze.Warning{Kind: analyze.WarnOutsideSizes, Problem: problem, Remedy: "collect that size with --sizes"})
}

// widestGap is how many times apart two sizes may be for a figure between them to be good.
const widestGap = 8

func (d *Decision) doubtGap(what string, curve *analyze.Curve, size uint64) {
	if around := curve.Around(size); len(around) == 2 && around[1].Size/around[0].Size > widestGap {
		problem := fmt.Sprintf("%s is interpolated between sizes as far apart as %s and %s", what, analyze.FormatCount(float64(around[0].Size)), analyze.FormatCount(float64(around[1].Size)))
		d.Warnings = append(d.Warnings, analyze.Warning{Kind: analyze.WarnSparseSizes, Problem: problem, Remedy: "collect sizes between them with --sizes"})
	}
}

// restOn takes on the doubts about a curve's host times at the deciding size.
func (d *Decision) restOn(curve *analyze.Curve, where string) {
	around := curve.Around(d.Size)
	d.Interpolated = d.Interpolated || len(around) > 1
	warnings := analyze.Filter(curve.Largest().Warnings, func(w analyze.Warning) bool { return w.Kind == analyze.WarnFlat })
	for _, s := range around {
		warnings = append(warnings, s.Warnings...)
	}
	for _, w := range warnings {
		switch w.Kind {
		case analyze.WarnFewRounds:
			d.Warnings = analyze.AddWarnings(d.Warnings, w)
		case analyze.WarnFlat, analyze.WarnDrift, analyze.WarnScatter, analyze.WarnResolution:
			d.Warnings = analyze.AddWarnings(d.Warnings, analyze.Warning{Kind: w.Kind, Problem: where + w.Problem, Remedy: w.Remedy})
		}
	}
}

// margin holds a rate against the frame's deadline. The curve is nil for a given rate.
func (r *Result) margin(k *Kernel, rate stats.Estimate, curve *analyze.Curve, size uint64) Margin {
	needed := k.UnitsPerFrame * r.Options.FPS
	m := Margin{Estimate: rate.Times(1 / needed), P99: nan, FrameNs: k.UnitsPerFrame * 1e9 / rate.Value, MinBatch: nan}
	if curve == nil {
		return m
	}
	m.P99 = m.Value / curve.TailAt(size)
	m.MinBatch, m.OrLess = smallestBatch(curve, needed)
	around := curve.Around(size)
	sustained := func(s *analyze.Series) float64 {
		return stats.OrElse(r.Facts.Positive(s.Case, sample.FactSustained), 0)
	}
	m.SustainedS = min(sustained(around[0]), sustained(around[len(around)-1]))
	return m
}
