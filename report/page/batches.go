package page

import (
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/report"
)

func (l layout) batches() section {
	s := section{ID: "batch", Tab: "Batch size", Title: "From what batch size does the GPU win?",
		Lead: "Lower is faster. A GPU's line is flat while its fixed cost dominates, and the break-even is where it passes below the CPU's for good. " +
			"Upright lines mark it without and with transfers, against one core unless the verdict names another baseline. Shaded bands are 95% intervals."}
	var lone []*analyze.Curve
	for _, kernels := range byWorkload(l.bestKernels()) {
		var plots []*plot
		for _, k := range kernels {
			if curves := kernelCurves(k); slices.ContainsFunc(curves, isSwept) {
				plots = append(plots, l.batchPlot(k))
			} else {
				lone = append(lone, curves...)
			}
		}
		s.Blocks = append(s.Blocks, block{}.withPlots(shareTimeAxis(plots)))
	}
	// Where each workload has one chart, they share a row.
	if !slices.ContainsFunc(s.Blocks, func(b block) bool { return len(b.Plots) > 1 }) {
		var plots []*plot
		for _, b := range s.Blocks {
			plots = append(plots, b.Plots...)
		}
		s.Blocks = []block{block{}.withPlots(plots)}
	}
	if len(s.Blocks) == 1 && s.Blocks[0].isEmpty() {
		s.Lead = ""
	}
	others := l.otherCurves()
	lone = append(lone, analyze.Filter(others, func(c *analyze.Curve) bool { return !isSwept(c) })...)
	s.Blocks = append(s.Blocks, l.breakEvens(), l.otherPlots(analyze.Filter(others, isSwept)), l.loneSizes(lone))
	return s
}

func kernelCurves(k *verdict.Kernel) []*analyze.Curve {
	return analyze.Filter([]*analyze.Curve{k.Curve(sample.Resident), k.Curve(sample.Roundtrip), k.Curve(sample.OneCore), k.Curve(sample.AllCores)}, func(c *analyze.Curve) bool { return c != nil })
}

func isSwept(c *analyze.Curve) bool { return len(c.Series) > 1 }

func (l layout) batchPlot(k *verdict.Kernel) *plot {
	var traces []trace
	for i, c := range []*analyze.Curve{k.Curve(sample.Resident), k.Curve(sample.Roundtrip), k.Curve(sample.OneCore), k.Curve(sample.AllCores)} {
		if c != nil {
			traces = append(traces, trace{curve{Name: variantName(c.Variant), Key: l.key(c.Case), Dash: dashes[i%2]}, c})
		}
	}
	p := againstSize(l.kernelHeading(k), batchTime, traces)
	for _, d := range k.Decisions {
		if d.Baseline == k.Headline.Baseline && d.BreakEven.Kind == verdict.BreakEvenMeasured {
			label := "break-even "
			if d != k.Headline {
				label = "transfers "
			}
			p.guides = append(p.guides, guide{d.BreakEven.Value, label + report.FormatBatch(d.BreakEven.Value)})
		}
	}
	level := func(name string, k key, at func(size float64) float64) {
		from, to := p.x.at(0.001), p.x.at(0.999)
		p.Curves = append(p.Curves, curve{Name: name, Key: k, Dash: dotted, Bare: true, points: []point{{x: from, y: at(from)}, {x: to, y: at(to)}}})
	}
	if k.Floor != nil {
		level("Dispatch floor, "+report.FormatTime(k.Floor.NoopNs.Value), l.key(k.Case), func(float64) float64 { return k.Floor.NoopNs.Value })
	}
	if d := k.Headline; d.Baseline == verdict.BaselineGiven {
		level("CPU, given rate", cpuKey, func(size float64) float64 { return d.CPUTimeNs.Value * size / float64(d.Size) })
	}
	return p
}

func (l layout) breakEvens() block {
	t := newTable(column{Title: "Kernel"}, column{Title: "Against", Prose: true}, column{Title: "Resident"}, column{Title: "With transfers"},
		column{Title: "Batch to amortise"}, column{Title: "GPU's costs"})
	for _, k := range l.bestKernels() {
		for _, same := range analyze.GroupBy(k.Decisions, func(d *verdict.Decision) string { return d.Baseline }) {
			d := same[0]
			cells := []cell{l.kernelHeading(k), words(report.BaselinePhrase(d.Baseline)), {}, {}, {}, {}}
			for _, each := range same {
				if each.BreakEven.Kind != verdict.BreakEvenUnknown {
					cells[map[string]int{sample.Resident: 2, sample.Roundtrip: 3}[each.Variant]] = breakEven(each.BreakEven, k.Unit)
				}
			}
			if a := d.Amortise; d == k.Headline && report.IsKnown(a.Half) {
				cells[4], cells[5] = amortise(a), lines(line{Text: report.FormatTime(a.FixedNs), Aside: "fixed"},
					line{Text: report.FormatTime(a.UnitNs), Aside: "for each " + k.Unit}).sortedBy(a.FixedNs)
			}
			if slices.ContainsFunc(cells[2:], func(c cell) bool { return !c.isEmpty() }) {
				t.add("", cells...)
			}
		}
	}
	return block{FoldTitle: "Every break-even, and the batch that amortises the GPU's fixed cost", Folded: []block{{Table: t}}}
}

func amortise(a analyze.Amortise) cell {
	if !report.IsKnown(a.Half) {
		return words(report.Unknown)
	}
	return lines(line{Text: report.FormatBatch(a.Half), Aside: "overhead equals work"},
		line{Text: report.FormatBatch(a.Tenth), Aside: "overhead is a tenth"}).sortedBy(a.Half)
}

// otherCurves returns what no other section shows, such as a workload that only the CPU ran.
func (l layout) otherCurves() []*analyze.Curve {
	shown := map[*analyze.Curve]bool{}
	for _, b := range l.Bandwidths {
		shown[b.Curve] = true
	}
	for _, f := range l.Floors {
		shown[f.Chain], shown[f.BarrierChain] = true, true
	}
	for _, k := range l.Kernels {
		for _, c := range kernelCurves(k) {
			shown[c] = true
		}
	}
	return analyze.Filter(l.Curves, func(c *analyze.Curve) bool {
		isFloor := c.Workload == analyze.Dispatch && (c.Variant == sample.Empty || c.Variant == sample.Noop)
		return !shown[c] && !isFloor && c.Variant != sample.Mixed
	})
}

func (l layout) otherPlots(curves []*analyze.Curve) block {
	var plots []*plot
	for _, same := range analyze.GroupBy(curves, func(c *analyze.Curve) string { return c.Workload }) {
		plots = append(plots, l.overlay(same[0].Workload, batchTime, same, func(c *analyze.Curve) string { return report.Join(" ", c.Params, c.Variant) })...)
	}
	return block{Title: "Measured, but in no verdict", Lead: "Lower is faster. Nothing was measured to set these against."}.withPlots(plots)
}

// loneSizes shows the curves of one point, which would make a poor chart.
func (l layout) loneSizes(curves []*analyze.Curve) block {
	values := []float64{0}
	for _, c := range curves {
		values = append(values, c.Largest().Host.Value, c.Largest().Host.Hi)
	}
	s := across.linear(brief(report.FormatTime), values...)
	t := laneTable("Case", s, "Time for one batch", "shorter is faster", nil, column{Title: "Time"}, column{Title: "Batch"}, column{Title: "Rate"})
	t.Class += " dense"
	for _, c := range distinct(curves) {
		series := c.Largest()
		name := l.caseHeading(c.Case, variantName(c.Variant)).checked(series.Verified)
		t.add(l.key(c.Case), name, lane(s.span(bar, 0, series.Host.Value)), estimate(series.Host.Estimate, report.FormatTime, series.HostWarnings()...),
			size(series.Size, series.Unit), figure(series.Rate.Value, rateOf(series.Unit)))
	}
	return block{Title: "Measured at one size", Lead: "One size cannot show where the GPU overtakes the CPU. Collect with --sizes to see that.", Table: t}
}
