package view

import (
	"maps"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample/lists"
)

// A measure is the figure of a series that a plot against size shows.
type measure struct {
	title  string
	of     func(*analyze.Series) stats.Estimate
	format func(float64) string
	levels bool // it levels off, which shows best on a linear axis
}

var batchTime = measure{"Time for one batch", func(s *analyze.Series) stats.Estimate { return s.Host.Estimate }, formatTime, false}

// A trace is a measured curve, and how to draw it.
type trace struct {
	Curve
	source *analyze.Curve
}

// againstSize plots a measure on log axes, with a row of numbers for each size.
func (r report) againstSize(caption Cell, m measure, traces []trace) *Plot {
	largest := traces[0].source.Largest()
	unit, sizes := largest.Unit, sizeNamesOf(r.Facts, largest.Case, largest.Unit)
	p := &Plot{Caption: caption.Lines, XTitle: "Size in " + plural(unit), YTitle: m.title}
	p.Table = NewTable(figures("Size"))
	rows := map[uint64][]Cell{}
	var ends []float64
	for i, t := range traces {
		for _, s := range t.source.Series {
			e := m.of(s)
			t.Points = append(t.Points, Point{float64(s.Size), e.Value, stats.OrElse(e.Lo, 0), stats.OrElse(e.Hi, 0), sizes.name(s.Size) + ": " + join(", ", formatEstimate(e, m.format), wayUnlessPlain(s.Way))})
			if rows[s.Size] == nil {
				rows[s.Size] = make([]Cell, len(traces))
			}
			rows[s.Size][i] = estimate(e, m.format, s.HostWarnings()...)
		}
		ends = append(ends, m.of(t.source.Largest()).Value)
		p.Curves, p.Table.Columns = append(p.Curves, t.Curve), append(p.Table.Columns, Column{Title: t.Name})
	}
	for _, n := range slices.Sorted(maps.Keys(rows)) {
		name := formatCount(n)
		if unit == "byte" || sizes.pictures[n] != "" {
			name = sizes.name(n)
		}
		p.Table.add("", append([]Cell{words(name).sortedBy(float64(n))}, rows[n]...)...)
	}
	xs, ys := p.values()
	p.X, p.Y = sizes.axis(xs), vertical.logarithmic(brief(m.format), ys...)
	// A linear axis would flatten a far slower device's curve into its foot.
	if lo, hi := horizontal.extent(ends); m.levels && hi < 8*lo {
		p.Y = vertical.linear(brief(m.format), append(ys, 0)...)
	}
	return p
}

// overlays plots each workload's curves, each in its device's colour and with a
// dash for its kind. Where that would be too many, it plots each kind apart.
func (r report) overlays(b Block, m measure, curves []*analyze.Curve, kind func(*analyze.Curve) string) Block {
	const mostMixed = 6
	var groups [][]*analyze.Curve
	for _, ofWorkload := range lists.GroupBy(curves, func(c *analyze.Curve) string { return c.Workload }) {
		kinds := lists.GroupBy(ofWorkload, kind)
		if len(ofWorkload) <= mostMixed && len(kinds) <= len(dashes) {
			kinds = [][]*analyze.Curve{ofWorkload}
		}
		for _, same := range kinds {
			groups = slices.AppendSeq(groups, slices.Chunk(same, styles))
		}
	}
	return withPlots(b, groups, func(group []*analyze.Curve) *Plot {
		caption, oneKind := lines(Line{Text: group[0].Workload, Strong: true}), len(lists.GroupBy(group, kind)) == 1
		if oneKind {
			caption.Lines[0].Aside = kind(group[0])
		}
		drawn := map[Style]int{}
		return r.againstSize(caption, m, lists.Map(group, func(c *analyze.Curve) trace {
			style, name := r.style(c.Case), r.name(c.Case)
			if !oneKind {
				name = join(", ", name, kind(c))
			}
			dash := dashes[drawn[style]%len(dashes)]
			drawn[style]++
			return trace{Curve{Name: name, Style: style, Dash: dash}, c}
		}))
	})
}
