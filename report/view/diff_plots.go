package view

import (
	"cmp"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/diff"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// bySize draws the change against size. Every workload gets a chart before any gets a second.
func (c comparison) bySize() Section {
	if c.detail != Page {
		return Section{}
	}
	wholes := lists.Filter(c.Changes, func(change diff.Change) bool { return change.New.Name == "" })
	curves := lists.Filter(lists.GroupBy(wholes, func(change diff.Change) sample.Case { return analyze.WithoutSize(change.New) }),
		func(curve []diff.Change) bool {
			return slices.ContainsFunc(curve, func(change diff.Change) bool { return change.New.Size != curve[0].New.Size }) &&
				slices.ContainsFunc(curve, func(change diff.Change) bool { return change.Gates })
		})
	earlier, turn := map[string]int{}, map[*analyze.Series]int{}
	for _, curve := range curves {
		turn[curve[0].New] = earlier[curve[0].New.Workload]
		earlier[curve[0].New.Workload]++
	}
	slices.SortStableFunc(curves, func(a, b []diff.Change) int { return turn[a[0].New] - turn[b[0].New] })
	return Section{ID: "sizes", Tab: "By size", Title: "The change against size", Lead: clocksExplained,
		Guide:  "Above the dotted line, " + c.newName + " is slower than " + c.oldName + ". Shaded bands are intervals of at least 95%.",
		Blocks: []Block{withPlots(Block{}, curves, c.changeBySize)}}
}

func (c comparison) changeBySize(changes []diff.Change) *Plot {
	changes = slices.SortedFunc(slices.Values(changes), func(a, b diff.Change) int { return cmp.Compare(a.New.Size, b.New.Size) })
	first := changes[0].New
	p := &Plot{Caption: c.caseHeading(first.Case, first.Variant).Lines, XTitle: "Size in " + plural(first.Unit), YTitle: "Change in time",
		Table: NewTable(figures("Size"), figures("Host clock"), figures("Device clock")), Y: c.changeAxis(vertical, changes)}
	curves := []Curve{{Name: "Host clock", Style: c.style(first.Case), Dash: Solid}, {Name: "Device clock", Style: CPUStyle, Dash: Dashed}}
	for _, ofSize := range lists.GroupBy(changes, func(change diff.Change) uint64 { return change.New.Size }) {
		size := ofSize[0].New.Size
		cells := []Cell{sizeCell(size, first.Unit), {}, {}}
		for _, change := range ofSize {
			i, e := slices.Index([]analyze.Clock{analyze.HostClock, analyze.DeviceClock}, change.Clock), change.Change
			point := Point{X: float64(size), Y: 1 + e.Value, Tip: formatSize(size, first.Unit) + ": " + formatEstimate(e, formatChange)}
			if e.HasInterval() {
				point.Lo, point.Hi = max(1+e.Lo, p.Y.At(0.002)), min(1+e.Hi, p.Y.At(0.998))
			}
			curves[i].Points, cells[1+i] = append(curves[i].Points, point), estimate(e, formatChange)
		}
		p.Table.add("", cells...)
	}
	p.Curves = lists.Filter(curves, func(curve Curve) bool {
		return slices.ContainsFunc(curve.Points, func(pt Point) bool { return p.Y.Holds(pt.Y) })
	})
	sizes, _ := p.values()
	p.X = horizontal.sizes(first.Unit, sizes...)
	p.Curves = append(p.Curves, Curve{Name: "No change", Style: CPUStyle, Dash: Dotted, Bare: true, Points: []Point{{X: p.X.At(0.001), Y: 1}, {X: p.X.At(0.999), Y: 1}}})
	return p
}

const distributionGuide = "Each runs from its 1st percentile to its 99th. Two peaks that stand apart show a shift, but samples cannot prove one: " +
	"the verdict rests on the rounds, whose medians are under Numbers."

func (c comparison) distributions() Section {
	if c.detail != Page {
		return Section{}
	}
	const most = 18
	others := lists.Filter(c.Changes, func(change diff.Change) bool { return change.Gates && !c.fails(change) })
	return Section{ID: "distributions", Tab: "Distributions", Title: "Samples of both, overlaid", Guide: "The largest changes that did not fail. " + distributionGuide,
		Blocks: []Block{withPlots(Block{}, others[:min(len(others), most)], c.distribution)}}
}

func (c comparison) distribution(change diff.Change) *Plot {
	const bins = 32
	p := &Plot{Caption: c.changeHeading(change).with(changeLine(change)).Lines, XTitle: "Time for one execution", YTitle: "Share of the samples"}
	both := []struct {
		outline Curve
		series  *analyze.Series
		ns      float64
	}{
		{Curve{Name: c.oldName, Style: CPUStyle, Dash: Dashed, Bare: true, Filled: true}, change.Old, change.OldNs},
		{Curve{Name: c.newName, Style: c.style(change.New.Case), Dash: Solid, Bare: true, Filled: true}, change.New, change.NewNs},
	}
	ends := []float64{change.OldNs * 0.98, change.NewNs * 1.02}
	for _, one := range both {
		ends = append(append(ends, one.ns), one.series.Quantiles(change.Clock, 0.01, 0.99)...)
	}
	p.X = horizontal.linear(brief(formatTime), ends...)
	edges := make([]float64, bins+1)
	for i := range edges {
		edges[i] = p.X.At(0.002 + 0.996*float64(i)/bins) // just inside the axis, which clips what touches it
	}
	p.Table = &Table{Kind: Grid, Columns: []Column{figures("Of"), figures("Samples"), prose("Medians of the rounds")}}
	var tallest float64
	for _, one := range both {
		for i, share := range one.series.Histogram(change.Clock, edges) {
			one.outline.Points, tallest = append(one.outline.Points, Point{X: edges[i], Y: share}, Point{X: edges[i+1], Y: share}), max(tallest, share)
		}
		p.Curves, p.Guides = append(p.Curves, one.outline), append(p.Guides, Guide{one.ns, shorten(one.outline.Name, 10) + " " + formatTime(one.ns)})
		timing := one.series.Timing(change.Clock)
		medians := lists.Map(timing.Rounds, func(round analyze.RoundTime) string { return formatTime(round.Ns) })
		p.Table.AddText(one.outline.Name, formatCount(uint64(timing.Samples)), join(", ", medians...))
	}
	p.Y = vertical.linear(brief(formatShare), 0, tallest/(1-2*GuideRow))
	p.Y.Ticks = slices.DeleteFunc(p.Y.Ticks, func(t Tick) bool { return t.Value > 1 }) // the room above is for the guides
	return p
}
