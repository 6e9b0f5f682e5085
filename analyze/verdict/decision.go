package verdict

import (
	"fmt"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// A Decision holds one GPU variant, run in its best way and back to back, against one CPU baseline.
type Decision struct {
	sample.Case         // Variant is resident or roundtrip, Params are the kernel's own, and Size is where the figures are from
	Baseline     string // a CPU variant such as sample.OneCore, or BaselineGiven, or empty for none
	SizeFrom     SizeSource
	Interpolated bool // Size lies between measured ones
	Way          analyze.Way

	// The CPU's figures, and so the ratio, are unknown where the two sides have no range of sizes in common.
	TimeNs, CPUTimeNs stats.Estimate // for one batch of Size
	Rate, CPURate     stats.Estimate
	Ratio             stats.Estimate // Rate / CPURate
	Band              Band           // empty where there is no ratio
	Certain           bool           // the ratio's whole interval lies in its band
	HostCPUNs         float64        // the CPU time that driving the GPU takes, for one batch

	// The same for the plain way; unknown where that was not measured around Size.
	PlainTimeNs, PlainRatio stats.Estimate
	PlainHostCPUNs          float64

	BreakEven         BreakEven
	Amortise          analyze.Amortise
	Margin, CPUMargin Margin
	Warnings          []analyze.Warning // with those of the series that it rests on
}

// A SizeSource says why a size is the deciding one.
type SizeSource string

// The sources of a deciding size, as they read in a sentence.
const (
	SizeFromBatch   SizeSource = "--batch"
	SizeFromFrame   SizeSource = "one frame"
	SizeFromLargest SizeSource = "largest measured"
	SizeFromNearest SizeSource = "nearest measured" // the one wanted lies outside those measured
)

// decide holds one of the kernel's GPU curves against one baseline, as near to the wanted size as both were measured.
func (r *Result) decide(k *Kernel, gpu *analyze.Curve, cpu baseline) *Decision {
	d := &Decision{Case: gpu.Case, Baseline: cpu.name, SizeFrom: k.SizeFrom, Warnings: slices.Clone(k.Warnings)}
	d.Size = gpu.Nearest(k.Size)
	if !cpu.covers(d.Size) && gpu.Covers(cpu.curve.Nearest(d.Size)) {
		d.Size = cpu.curve.Nearest(d.Size)
	}
	if d.Size != k.Size {
		d.SizeFrom = SizeFromNearest
	}
	d.Way, d.TimeNs, d.HostCPUNs = gpu.Closest(d.Size).Way, gpu.TimeAt(d.Size), hostCPUAt(gpu, d.Size)
	d.CPUTimeNs, d.PlainTimeNs, d.PlainHostCPUNs = stats.Unknown, stats.Unknown, nan
	if cpu.covers(d.Size) {
		d.CPUTimeNs = cpu.timeAt(d.Size)
	}
	if plain := k.Plain(gpu.Variant); plain != nil && plain.Covers(d.Size) {
		d.PlainTimeNs, d.PlainHostCPUNs = plain.TimeAt(d.Size), hostCPUAt(plain, d.Size)
	}
	d.Rate, d.CPURate = d.TimeNs.Per(float64(d.Size)*1e9), d.CPUTimeNs.Per(float64(d.Size)*1e9)
	d.Ratio, d.PlainRatio = d.CPUTimeNs.Over(d.TimeNs), d.CPUTimeNs.Over(d.PlainTimeNs)
	d.Band = BandOf(d.Ratio.Value)
	d.Certain = d.Ratio.HasInterval() && BandOf(d.Ratio.Lo) == BandOf(d.Ratio.Hi)
	d.BreakEven, d.Amortise = breakEvenOf(gpu, cpu), gpu.Amortise(r.FloorOf(analyze.TargetOf(k.Case), d.Way.Wait))
	d.Margin, d.CPUMargin = r.margin(k, d.Rate, gpu, d.Size), r.margin(k, cpu.rateAt(d.Size), cpu.curve, d.Size)

	d.Warnings = append(d.Warnings, outsideWarnings("the GPU", gpu, k.Size)...)
	d.warnSparse("the deciding size", gpu, d.Size)
	if d.BreakEven.Kind == BreakEvenMeasured {
		d.warnSparse("the break-even", gpu, uint64(d.BreakEven.Value))
	}
	if d.Margin.LongBatch {
		problem := fmt.Sprintf("one batch of %s takes longer than a frame, so the margin holds only if frames can wait for each other", analyze.FormatSize(d.Size))
		d.Warnings = append(d.Warnings, analyze.Warning{Kind: analyze.WarnLongBatch, Problem: problem, Remedy: "decide at one frame's size"})
	}
	d.restOn(gpu, "")
	if cpu.curve != nil {
		d.Warnings = append(d.Warnings, outsideWarnings("the CPU", cpu.curve, k.Size)...)
		d.restOn(cpu.curve, "on the CPU, ")
	}
	return d
}

// hostCPUAt scales the CPU time of the closest size to a batch of size.
func hostCPUAt(c *analyze.Curve, size uint64) float64 {
	s := c.Closest(size)
	return s.CPUTimeNs * c.TimeAt(size).Value / s.Host.Value
}

func outsideWarnings(where string, curve *analyze.Curve, wanted uint64) []analyze.Warning {
	if curve.Covers(wanted) {
		return nil
	}
	problem := fmt.Sprintf("size %s is outside those measured on %s, of which the nearest is %s", analyze.FormatSize(wanted), where, analyze.FormatSize(curve.Nearest(wanted)))
	return []analyze.Warning{{Kind: analyze.WarnOutsideSizes, Problem: problem, Remedy: "collect that size with --sizes"}}
}

// widestGap is how many times apart two sizes may be for a figure between them to be good.
const widestGap = 8

func (d *Decision) warnSparse(what string, curve *analyze.Curve, size uint64) {
	if around := curve.Around(size); len(around) == 2 && around[1].Size/around[0].Size > widestGap {
		problem := fmt.Sprintf("%s is interpolated between sizes as far apart as %s and %s", what, analyze.FormatSize(around[0].Size), analyze.FormatSize(around[1].Size))
		d.Warnings = append(d.Warnings, analyze.Warning{Kind: analyze.WarnSparseSizes, Problem: problem, Remedy: "collect sizes between them with --sizes"})
	}
}

// restOn takes on the warnings about a curve's host times at the decision's size.
func (d *Decision) restOn(curve *analyze.Curve, where string) {
	around := curve.Around(d.Size)
	d.Interpolated = d.Interpolated || len(around) > 1
	warnings := flatWarnings(curve)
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

// flatWarnings finds the warnings that time does not grow with size. A nil curve has none.
func flatWarnings(curve *analyze.Curve) []analyze.Warning {
	if curve == nil {
		return nil
	}
	return lists.Filter(curve.Largest().Warnings, func(w analyze.Warning) bool { return w.Kind == analyze.WarnFlat })
}
