package analyze

import (
	"fmt"
	"slices"

	"vkperf/collect/sample"
)

// A baseline is the CPU's side of a decision: a measured curve, a given rate, or neither.
type baseline struct {
	name  string
	curve *Curve
	rate  float64 // where there is no curve; NaN for neither
}

func (b baseline) has(size uint64) bool {
	if b.curve != nil {
		return b.curve.has(size)
	}
	return b.rate > 0
}

func (b baseline) timeAt(size uint64) Estimate {
	if b.curve != nil {
		return b.curve.timeAt(size)
	}
	return exactly(float64(size) * 1e9 / b.rate)
}

func (b baseline) rateAt(size uint64) Estimate { return b.timeAt(size).per(float64(size) * 1e9) }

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
func (r *Result) decide(k *Kernel, gpu *Curve, cpu baseline, wanted uint64, from SizeSource) *Decision {
	size := gpu.nearest(wanted)
	d := &Decision{Case: gpu.Case, Baseline: cpu.name, SizeFrom: from, Warnings: slices.Clone(k.Warnings)}
	d.Size = size
	if size != wanted {
		d.SizeFrom = SizeFromNearest
		d.warnOutside("the GPU", wanted, size)
	}
	d.TimeNs, d.CPUTimeNs = gpu.timeAt(size), cpu.timeAt(size)
	d.Rate, d.CPURate = gpu.rateAt(size), cpu.rateAt(size)
	d.Ratio = d.CPUTimeNs.over(d.TimeNs)
	d.Band = BandOf(d.Ratio.Value)
	d.Certain = d.Ratio.HasInterval() && BandOf(d.Ratio.Lo) == BandOf(d.Ratio.Hi)
	d.BreakEven, d.Amortise = breakEvenOf(gpu, cpu), gpu.amortise(k.Floor)
	d.Margin, d.CPUMargin = r.margin(k, d.Rate, gpu, size), r.margin(k, d.CPURate, cpu.curve, size)

	d.doubtGap("the deciding size", gpu, size)
	if d.BreakEven.Kind == BreakEvenMeasured {
		d.doubtGap("the break-even", gpu, uint64(d.BreakEven.Value))
	}
	d.restOn(gpu, "")
	if cpu.curve != nil {
		if nearest := cpu.curve.nearest(size); nearest != size {
			d.warnOutside("the CPU", size, nearest)
		}
		d.restOn(cpu.curve, "on the CPU, ")
	}
	return d
}

func (d *Decision) warnOutside(side string, wanted, used uint64) {
	problem := fmt.Sprintf("size %s is outside those measured on %s, so the nearest, %s, is used", FormatCount(float64(wanted)), side, FormatCount(float64(used)))
	d.Warnings = append(d.Warnings, Warning{WarnOutsideSizes, problem, "collect that size with --sizes"})
}

// widestGap is how many times apart two sizes may be for a figure between them to be good.
const widestGap = 8

func (d *Decision) doubtGap(what string, curve *Curve, size uint64) {
	if around := curve.Around(size); len(around) == 2 && around[1].Size/around[0].Size > widestGap {
		problem := fmt.Sprintf("%s is interpolated between sizes as far apart as %s and %s", what, FormatCount(float64(around[0].Size)), FormatCount(float64(around[1].Size)))
		d.Warnings = append(d.Warnings, Warning{WarnSparseSizes, problem, "collect sizes between them with --sizes"})
	}
}

// restOn takes on the doubts about a curve's host times at the deciding size.
func (d *Decision) restOn(curve *Curve, where string) {
	around := curve.Around(d.Size)
	d.Interpolated = d.Interpolated || len(around) > 1
	warnings := Filter(curve.Largest().Warnings, func(w Warning) bool { return w.Kind == WarnFlat })
	for _, s := range around {
		warnings = append(warnings, s.Warnings...)
	}
	for _, w := range warnings {
		switch w.Kind {
		case WarnFewRounds:
			d.Warnings = addWarnings(d.Warnings, w)
		case WarnFlat, WarnDrift, WarnTwoHumps, WarnResolution:
			d.Warnings = addWarnings(d.Warnings, Warning{w.Kind, where + w.Problem, w.Remedy})
		}
	}
}

// margin holds a rate against the frame's deadline. The curve is nil for a given rate.
func (r *Result) margin(k *Kernel, rate Estimate, curve *Curve, size uint64) Margin {
	needed := k.UnitsPerFrame * r.Options.FPS
	m := Margin{Estimate: rate.times(1 / needed), P99: nan, FrameNs: k.UnitsPerFrame * 1e9 / rate.Value, MinBatch: nan}
	if curve == nil {
		return m
	}
	m.P99 = m.Value / curve.tailAt(size)
	m.MinBatch, m.OrLess = curve.smallestBatch(needed)
	around := curve.Around(size)
	sustained := func(s *Series) float64 { return orElse(r.Facts.positive(s.Case, sample.FactSustained), 0) }
	m.SustainedS = min(sustained(around[0]), sustained(around[len(around)-1]))
	return m
}
