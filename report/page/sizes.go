package page

import (
	"maps"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/report"
)

// A measure is the figure of a series that a plot against size shows.
type measure struct {
	title  string
	of     func(*analyze.Series) stats.Estimate
	format func(float64) string
	levels bool // it levels off, which shows best on a linear axis
}

var batchTime = measure{"Time for one batch", func(s *analyze.Series) stats.Estimate { return s.Host.Estimate }, report.FormatTime, false}

// A trace is a measured curve, and how to draw it.
type trace struct {
	curve
	source *analyze.Curve
}

// againstSize plots a measure on log axes, with a row of numbers for each size.
func againstSize(caption cell, m measure, traces []trace) *plot {
	unit := traces[0].source.Largest().Unit
	p := &plot{Caption: caption.Lines, XTitle: "Size in " + plural(unit) + " (log scale)", YTitle: m.title + " (log scale)"}
	p.Table = &table{Class: "sortable", Columns: []column{{Title: "Size"}}}
	rows := map[uint64][]cell{}
	var ends []float64
	for i, t := range traces {
		for _, s := range t.source.Series {
			e := m.of(s)
			t.points = append(t.points, point{float64(s.Size), e.Value, e.Lo, e.Hi, report.FormatSize(s.Size, unit) + ": " + report.FormatEstimate(e, m.format)})
			if rows[s.Size] == nil {
				rows[s.Size] = make([]cell, len(traces))
			}
			rows[s.Size][i] = estimate(e, m.format, s.HostWarnings()...)
		}
		ends = append(ends, m.of(t.source.Largest()).Value)
		p.Curves, p.Table.Columns = append(p.Curves, t.curve), append(p.Table.Columns, column{Title: t.Name})
	}
	for _, n := range slices.Sorted(maps.Keys(rows)) {
		name := report.FormatCount(n)
		if unit == "byte" {
			name = report.FormatSize(n, unit)
		}
		p.Table.add("", append([]cell{words(name).sortedBy(float64(n))}, rows[n]...)...)
	}
	xs, ys := p.values()
	p.x, p.y = across.sizes(unit, xs...), upright.logarithmic(brief(m.format), ys...)
	// A linear axis would flatten a far slower device's curve into its foot.
	if lo, hi := across.extent(ends); m.levels && hi < 8*lo {
		p.y, p.YTitle = upright.linear(brief(m.format), append(ys, 0)...), m.title
	}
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
				name = report.Join(", ", name, kind(c))
			}
			traces = append(traces, trace{curve{Name: name, Key: k, Dash: dashes[drawn[k]%len(dashes)]}, c})
			drawn[k]++
		}
		plots = append(plots, againstSize(caption, m, traces))
	}
	return plots
}
