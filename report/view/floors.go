package view

import (
	"cmp"
	"fmt"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

var waitNames = map[string]string{analyze.WaitIdle: "Usual wait", "fence": "Fence wait", "poll": "Polling"}

func waitName(f *analyze.Floor) string {
	return join(", ", cmp.Or(waitNames[f.Wait], f.Wait), f.Params)
}

func (r report) floors() Section {
	return Section{ID: "floor", Tab: "Floor", Title: "What does it cost to use the GPU at all?",
		Lead:   "The dispatch floor is the time to submit a kernel that does nothing, and wait for it. Every batch pays it, so work that the CPU finishes sooner can never win.",
		Blocks: []Block{r.floorTable(), r.tails(), r.chains()}}
}

// floorSummary stands on the first screen where there is no verdict.
func (r report) floorSummary() Block {
	b := r.floorTable()
	b.Title = "Dispatch floor"
	return b
}

func (r report) floorTable() Block {
	var values []float64
	for _, f := range r.Floors {
		if f.Noop != nil {
			values = append(values, f.Noop.Host.Min, f.Noop.Host.P99)
		}
	}
	s := horizontal.logarithmic(brief(formatTime), values...)
	t := NewTable(figures("Way of waiting"), s.column("Spread of the floor", "log scale"), figures("Floor"), figures("Tail"),
		figures("Empty submit"), figures("One more dispatch"), figures("Batch to amortise"))
	// Chains that were launched as a graph have no floor of their own, and join the row of their wait.
	for _, same := range lists.GroupBy(r.Floors, func(f *analyze.Floor) sample.Case {
		c := f.Case()
		c.Variant, c.Params = f.Wait, analyze.Without(f.Params, sample.ParamLaunch)
		return c
	}) {
		slices.SortStableFunc(same, func(a, b *analyze.Floor) int { return len(a.Params) - len(b.Params) })
		f := same[0]
		name := r.heading(waitName(f), f.Case())
		var spread, floor, tail, empty Cell
		if f.Noop != nil {
			host, quartiles := f.Noop.Host, f.Noop.Quantiles(analyze.HostClock, 0.25, 0.75)
			spread = marks(s.span(whisker, host.Min, host.P99), s.span(box, quartiles[0], quartiles[1]), s.point(notch, host.Value))
			floor = estimate(f.NoopNs, formatTime, f.Noop.Warnings...)
			floor.Lines[0].Strong = true
		}
		if f.Noop != nil && f.Noop.Samples >= fewestForShape {
			host := f.Noop.Host
			tail = lines(Line{Text: formatTime(host.P99), Aside: "p99"}, Line{Text: formatTime(host.Max), Aside: "slowest"}).sortedBy(host.P99)
		}
		if f.Empty != nil {
			empty = figure(f.EmptyNs.Value, formatTime)
			if stats.IsFinite(f.DeltaNs) {
				empty = empty.with(quiet("difference " + formatTime(f.DeltaNs)))
			}
			empty.Lines[0].warnings = f.Empty.Warnings
		}
		t.add(r.style(f.Case()), name, spread, floor, tail, empty, oneMore(same), amortise(f.Amortise(r.Options.UnitCostNs)))
	}
	return Block{Table: t.foldedAfterMany(), After: r.lowestFloors(), Guide: "The vertical stroke is the median, the box holds the middle half of the samples, and the line runs from the fastest to the 99th percentile (p99)."}
}

// oneMore gives the cost of a further dispatch for a floor, and then for the same launched as a graph.
func oneMore(floors []*analyze.Floor) Cell {
	var c Cell
	for i, f := range floors {
		asides := [2]string{"no barrier", "with a barrier"}
		if i > 0 {
			asides = [2]string{"graph, no barrier", "graph, barrier"}
		}
		for j, ns := range []float64{f.PerDispatchNs, f.PerDispatchBarrierNs} {
			if stats.IsFinite(ns) {
				c = c.with(Line{Text: formatTime(ns), Aside: asides[j]})
			}
		}
	}
	return c.sortedBy(stats.OrElse(floors[0].PerDispatchNs, floors[0].PerDispatchBarrierNs))
}

// withFloorPlots makes one plot for each device, from its floors for each way of waiting.
func (r report) withFloorPlots(b Block, draw func(floors []*analyze.Floor) *Plot) Block {
	b = withPlots(b.onPage(), lists.GroupBy(r.Floors, func(f *analyze.Floor) sample.Case { c := f.Case(); c.Params = f.Params; return c }), draw)
	shareTimeAxis(b.allPlots())
	return b
}

// fewestForShape is the fewest samples whose distribution is worth a chart.
const fewestForShape = 10

var percentiles = []float64{0, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99, 0.999, 1}

func percentileName(place float64) string {
	switch q := percentiles[int(place)]; q {
	case 0:
		return "min"
	case 1:
		return "max"
	default:
		return fmt.Sprintf("%.4g", 100*q)
	}
}

func (r report) tails() Block {
	b := Block{Title: "The floor's tail", Guide: "A flat line is a steady floor. A rise at the right is the occasional slow submit that a deadline must allow for."}
	return r.withFloorPlots(b, func(floors []*analyze.Floor) *Plot {
		p := &Plot{Caption: []Line{r.device(floors[0].Case())}, XTitle: "Percentile of the samples", YTitle: "Dispatch floor"}
		p.Table = &Table{Kind: Grid, Columns: []Column{figures("Percentile")}}
		var places []float64
		for i := range percentiles {
			places = append(places, float64(i))
			p.Table.add("", words(percentileName(float64(i))))
		}
		for _, f := range floors {
			if f.Noop == nil || f.Noop.Samples < fewestForShape {
				continue
			}
			c := Curve{Name: waitName(f), Style: r.style(f.Case()), Dash: dashes[len(p.Curves)%len(dashes)]}
			for i, ns := range f.Noop.Quantiles(analyze.HostClock, percentiles...) {
				c.Points = append(c.Points, Point{X: places[i], Y: ns, Tip: fmt.Sprintf("percentile %s: %s", percentileName(places[i]), formatTime(ns))})
				p.Table.Rows[i].Cells = append(p.Table.Rows[i].Cells, words(formatTime(ns)))
			}
			p.Curves, p.Table.Columns = append(p.Curves, c), append(p.Table.Columns, Column{Title: c.Name})
		}
		p.X = Axis{Lo: -0.3, Hi: float64(len(places)) - 0.7}.withTicks(percentileName, append([]float64{0, 9, 3, 5, 7}, places...))
		return p
	})
}

func (r report) chains() Block {
	b := Block{Title: "Many dispatches in one submit",
		Guide: "While a line stays flat, further dispatches ride on the floor almost free. A barrier makes each wait for the one before it."}
	return r.withFloorPlots(b, func(floors []*analyze.Floor) *Plot {
		var traces []trace
		for i, c := range []*analyze.Curve{floors[0].Chain, floors[0].BarrierChain} {
			if c != nil && isSwept(c) {
				traces = append(traces, trace{Curve{Name: []string{"No barriers", "With barriers"}[i], Style: r.style(c.Case), Dash: dashes[i]}, c})
			}
		}
		if len(traces) == 0 {
			return nil
		}
		caption := r.device(floors[0].Case())
		caption.Aside = waitName(floors[0])
		p := r.againstSize(lines(caption), batchTime, traces)
		p.XTitle, p.YTitle = "Dispatches in one submit", "Time for the submit"
		return p
	})
}

func amortise(a analyze.Amortise) Cell {
	if !stats.IsFinite(a.Half) {
		return words(unknown)
	}
	return lines(Line{Text: formatBatch(a.Half), Aside: "overhead equals work"}, Line{Text: formatBatch(a.Tenth), Aside: "overhead is a tenth"}).sortedBy(a.Half)
}

// lowestFloors names the way of waiting that beats the usual one by more than any known noise, on the first few devices that have one.
func (r report) lowestFloors() string {
	const most = 6
	var sentences []string
	for _, floors := range lists.GroupBy(r.Floors, func(f *analyze.Floor) analyze.Target { return f.Target }) {
		usual := floors[0]
		i := slices.IndexFunc(floors, func(f *analyze.Floor) bool { return f.Lowest })
		if i > 0 && usual.Wait == analyze.WaitIdle && floors[i].Beats(usual) && len(sentences) < most {
			sentences = append(sentences, fmt.Sprintf("Lowest on %s: %s with wait=%s, against %s with wait=idle.",
				r.device(usual.Case()).Short, formatTime(floors[i].NoopNs.Value), join(" ", floors[i].Wait, floors[i].Params), formatTime(usual.NoopNs.Value)))
		}
	}
	return join(" ", sentences...)
}
