package page

import (
	"maps"
	"slices"

	"vkperf/analyze"
	"vkperf/collect/sample"
	"vkperf/report"
)

// A measure is the figure of a series that a plot against size shows.
type measure struct {
	title  string
	of     func(*analyze.Series) analyze.Estimate
	format func(float64) string
}

var batchTime = measure{"Time for one batch", func(s *analyze.Series) analyze.Estimate { return s.Host.Estimate }, report.FormatTime}

// A trace is a measured curve, and how to draw it.
type trace struct {
	curve
	source *analyze.Curve
}

// againstSize plots a measure on log axes, with a row of numbers for each size.
func againstSize(caption cell, m measure, traces []trace) *plot {
	unit := traces[0].source.Largest().Unit
	p := &plot{Caption: caption.Lines, XTitle: "Size in " + plural(unit) + " (log scale)", YTitle: m.title + " (log scale)"}
	p.Table = &table{Class: "sortable", Columns: []column{{Title: capital(plural(unit))}}}
	rows := map[uint64][]cell{}
	for i, t := range traces {
		for _, s := range t.source.Series {
			e, size := m.of(s), report.FormatSize(s.Size, unit)
			t.points = append(t.points, point{float64(s.Size), e.Value, e.Lo, e.Hi, t.Name + "\n" + size + ": " + report.FormatEstimate(e, m.format)})
			if rows[s.Size] == nil {
				rows[s.Size] = make([]cell, len(traces))
			}
			rows[s.Size][i] = estimate(e, m.format, s.Warnings...)
		}
		p.Curves, p.Table.Columns = append(p.Curves, t.curve), append(p.Table.Columns, column{Title: t.Name})
	}
	for _, size := range slices.Sorted(maps.Keys(rows)) {
		name := report.FormatCount(size)
		if unit == "byte" {
			name = report.FormatSize(size, unit)
		}
		p.Table.add("", append([]cell{words(name).sortedBy(float64(size))}, rows[size]...)...)
	}
	xs, ys := p.values()
	p.x, p.y = sizeScale(unit, xs...), logScale(brief(m.format), ys...)
	return p
}

// overlay plots curves of several devices, each in its colour, with a dash for
// each of its curves. Where that would be too many, it plots each kind apart.
func (l layout) overlay(title string, m measure, curves []*analyze.Curve, kind func(*analyze.Curve) string) []*plot {
	const mostCurves = 6
	groups := analyze.GroupBy(curves, kind)
	if len(curves) <= mostCurves && len(groups) <= len(dashes) && len(groups) > 0 {
		groups = [][]*analyze.Curve{curves}
	}
	var plots []*plot
	for _, group := range groups {
		caption, oneKind := lines(line{Text: title, Strong: true}), len(analyze.GroupBy(group, kind)) == 1
		if oneKind {
			caption.Lines[0].Aside = kind(group[0])
		}
		var traces []trace
		drawn := map[key]int{}
		for _, c := range group {
			k, name := l.key(c.Case), l.name(c.Case)
			if !oneKind {
				name = join(", ", name, kind(c))
			}
			traces = append(traces, trace{curve{Name: name, Key: k, Dash: dashes[drawn[k]%len(dashes)]}, c})
			drawn[k]++
		}
		plots = append(plots, againstSize(caption, m, traces))
	}
	return plots
}

func (l layout) batches() section {
	s := section{ID: "batch", Tab: "Batch size", Title: "From what batch size does the GPU win?",
		Lead: "Lower is faster. A GPU's line is flat while its fixed cost dominates, and the break-even is where it passes below the CPU's for good. Shaded bands are 95% intervals."}
	for _, kernels := range l.bestKernels() {
		var plots []*plot
		for _, k := range kernels {
			plots = append(plots, l.batchPlot(k))
		}
		s.Blocks = append(s.Blocks, block{Title: kernels[0].Workload}.withPlots(plots))
	}
	// Where each workload has one chart, they share a row.
	if !slices.ContainsFunc(s.Blocks, func(b block) bool { return len(b.Plots) > 1 }) {
		var plots []*plot
		for _, b := range s.Blocks {
			plots = append(plots, b.Plots...)
		}
		s.Blocks = []block{block{}.withPlots(plots)}
	}
	s.Blocks = append(s.Blocks, l.breakEvens(), l.otherCurves())
	return s
}

func (l layout) batchPlot(k *analyze.Kernel) *plot {
	var traces []trace
	for i, c := range []*analyze.Curve{k.Resident, k.Roundtrip, k.OneCore, k.AllCores} {
		if c != nil {
			traces = append(traces, trace{curve{Name: variantName(c.Variant), Key: l.key(c.Case), Dash: dashes[i%2]}, c})
		}
	}
	p := againstSize(l.heading(workloadName(k.Case), k.Case), batchTime, traces)
	for _, d := range k.Decisions {
		if d.Baseline == k.Headline.Baseline && d.BreakEven.Kind == analyze.BreakEvenMeasured {
			p.guides = append(p.guides, guide{d.BreakEven.Value, "break-even, " + map[string]string{sample.Resident: "resident", sample.Roundtrip: "transfers"}[d.Variant]})
		}
	}
	level := func(name string, k key, at func(size float64) float64) {
		from, to := p.x.at(0.001), p.x.at(0.999)
		p.Curves = append(p.Curves, curve{Name: name, Key: k, Dash: dotted, Bare: true, points: []point{{x: from, y: at(from)}, {x: to, y: at(to)}}})
	}
	if k.Floor != nil {
		level("Dispatch floor, "+report.FormatTime(k.Floor.NoopNs.Value), l.key(k.Case), func(float64) float64 { return k.Floor.NoopNs.Value })
	}
	if d := k.Headline; d.Baseline == analyze.BaselineGiven {
		level("CPU, given rate", cpuKey, func(size float64) float64 { return d.CPUTimeNs.Value * size / float64(d.Size) })
	}
	_, ys := p.values()
	p.y = logScale(brief(report.FormatTime), ys...)
	return p
}

func (l layout) breakEvens() block {
	t := newTable(column{Title: "Kernel"}, column{Title: "Against", Prose: true}, column{Title: "Resident"}, column{Title: "With transfers"},
		column{Title: "Batch to amortise", Hint: "overhead is a half; a tenth"}, column{Title: "GPU's costs", Hint: "fixed; for each unit"})
	for _, k := range slices.Concat(l.bestKernels()...) {
		for _, same := range analyze.GroupBy(k.Decisions, func(d *analyze.Decision) string { return d.Baseline }) {
			d := same[0]
			cells := []cell{l.heading(workloadName(k.Case), k.Case), words(analyze.BaselinePhrase(d.Baseline)), {}, {}, {}, {}}
			for _, each := range same {
				if each.BreakEven.Kind != analyze.BreakEvenUnknown {
					cells[map[string]int{sample.Resident: 2, sample.Roundtrip: 3}[each.Variant]] = breakEven(each.BreakEven, k.Unit)
				}
			}
			if a := d.Amortise; d == k.Headline && isFinite(a.Half) {
				cells[4], cells[5] = amortise(a), words(report.FormatTime(a.FixedNs)+"; "+report.FormatTime(a.UnitNs)).sortedBy(a.FixedNs)
			}
			if slices.ContainsFunc(cells[2:], func(c cell) bool { return !c.isEmpty() }) {
				t.add("", cells...)
			}
		}
	}
	return block{FoldTitle: "Every break-even, and the batch that amortises the GPU's fixed cost", Folded: []block{{Table: t}}}
}

func amortise(a analyze.Amortise) cell {
	if !isFinite(a.Half) {
		return words(report.Unknown)
	}
	return words(report.FormatBatch(a.Half) + "; " + report.FormatBatch(a.Tenth)).sortedBy(a.Half)
}

// otherCurves shows what no other section does, such as a workload that only the CPU ran.
func (l layout) otherCurves() block {
	others := slices.DeleteFunc(slices.Clone(l.Curves), func(c *analyze.Curve) bool {
		return c.Workload == analyze.Dispatch || c.Variant == sample.Mixed ||
			slices.ContainsFunc(l.Bandwidths, func(b *analyze.Bandwidth) bool { return b.Curve == c }) ||
			slices.ContainsFunc(l.Kernels, func(k *analyze.Kernel) bool {
				return slices.Contains([]*analyze.Curve{k.Resident, k.Roundtrip, k.OneCore, k.AllCores}, c)
			})
	})
	var plots []*plot
	for _, same := range analyze.GroupBy(others, func(c *analyze.Curve) string { return c.Workload }) {
		plots = append(plots, l.overlay(same[0].Workload, batchTime, same, func(c *analyze.Curve) string { return join(" ", c.Params, c.Variant) })...)
	}
	return block{Title: "Measured, but in no verdict"}.withPlots(plots)
}
