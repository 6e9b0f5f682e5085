package page

import (
	"cmp"
	"fmt"
	"slices"

	"vkperf/analyze"
	"vkperf/collect/sample"
	"vkperf/report"
)

var waitNames = map[string]string{analyze.WaitIdle: "Usual wait", "fence": "Fence wait", "poll": "Polling"}

func waitName(f *analyze.Floor) string {
	return report.Join(", ", cmp.Or(waitNames[f.Wait], f.Wait), f.Params)
}

func (l layout) floors() section {
	return section{ID: "floor", Tab: "Dispatch floor", Title: "What does it cost to use the GPU at all?",
		Lead:   "The dispatch floor is the time to submit a kernel that does nothing, and wait for it. Every batch pays it, so work that the CPU finishes sooner can never win.",
		Blocks: []block{l.floorTable(), l.tails(), l.chains()}}
}

// floorSummary stands on the first screen where there is no verdict.
func (l layout) floorSummary() block {
	b := l.floorTable()
	b.Title = "Dispatch floor"
	return b
}

func (l layout) floorTable() block {
	var values []float64
	for _, f := range l.Floors {
		if f.Noop != nil {
			values = append(values, f.Noop.Host.Min, f.Noop.Host.P99)
		}
	}
	s := across.logarithmic(brief(report.FormatTime), values...)
	t := laneTable("Way of waiting", s, "Spread of the floor", "log scale", nil, column{Title: "Floor"}, column{Title: "Tail"},
		column{Title: "Empty submit"}, column{Title: "One more dispatch"}, column{Title: "Batch to amortise"})
	for _, f := range l.Floors {
		name := l.heading(waitName(f), f.Case())
		if f.Lowest && slices.ContainsFunc(l.Floors, func(other *analyze.Floor) bool { return other.Target == f.Target && other != f }) {
			name.Lines[0].Aside = "lowest on this device"
		}
		var spread, floor, tail, empty cell
		if f.Noop != nil {
			host, quartiles := f.Noop.Host, f.Noop.Quantiles(analyze.HostClock, 0.25, 0.75)
			spread = lane(s.span(whisker, host.Min, host.P99), s.span(box, quartiles[0], quartiles[1]), s.point(notch, host.Value))
			floor = estimate(f.NoopNs, report.FormatTime, f.Noop.Warnings...)
			floor.Lines[0].Strong = true
		}
		if f.Noop != nil && f.Noop.Samples >= fewestForShape {
			host := f.Noop.Host
			tail = lines(line{Text: report.FormatTime(host.P99), Aside: "p99"}, line{Text: report.FormatTime(host.Max), Aside: "slowest"}).sortedBy(host.P99)
		}
		if f.Empty != nil {
			empty = figure(f.EmptyNs.Value, report.FormatTime)
			if report.IsKnown(f.DeltaNs) {
				empty = empty.with(quiet("difference " + report.FormatTime(f.DeltaNs)))
			}
			empty.Lines[0].Warnings = f.Empty.Warnings
		}
		t.add(l.key(f.Case()), name, spread, floor, tail, empty, oneMore(f), amortise(f.Amortise(l.Options.UnitCostNs)))
	}
	return block{Table: t, Lead: "The upright stroke is the median, the box holds the middle half of the samples, and the line runs from the fastest to the 99th percentile (p99). " +
		"The kernels in this report use the usual wait."}
}

func oneMore(f *analyze.Floor) cell {
	var c cell
	if report.IsKnown(f.PerDispatchNs) {
		c = lines(line{Text: report.FormatTime(f.PerDispatchNs), Aside: "no barrier"})
	}
	if report.IsKnown(f.PerDispatchBarrierNs) {
		c = c.with(line{Text: report.FormatTime(f.PerDispatchBarrierNs), Aside: "with a barrier"}).sortedBy(f.PerDispatchBarrierNs)
	}
	return c.sortedBy(f.PerDispatchNs)
}

// floorPlots makes one plot for each device, with a curve for each way of waiting.
func (l layout) floorPlots(draw func(floors []*analyze.Floor) *plot) []*plot {
	var plots []*plot
	for _, floors := range analyze.GroupBy(l.Floors, func(f *analyze.Floor) sample.Case { c := f.Case(); c.Params = f.Params; return c }) {
		if p := draw(floors); len(p.Curves) > 0 {
			plots = append(plots, p)
		}
	}
	return shareTimeAxis(plots)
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

func (l layout) tails() block {
	plots := l.floorPlots(func(floors []*analyze.Floor) *plot {
		p := &plot{Caption: []line{l.device(floors[0].Case())}, XTitle: "Percentile of the samples", YTitle: "Dispatch floor (log scale)"}
		p.Table = &table{Columns: []column{{Title: "Percentile"}}}
		var places []float64
		for i := range percentiles {
			places = append(places, float64(i))
			p.Table.add("", words(percentileName(float64(i))))
		}
		for _, f := range floors {
			if f.Noop == nil || f.Noop.Samples < fewestForShape {
				continue
			}
			c := curve{Name: waitName(f), Key: l.key(f.Case()), Dash: dashes[len(p.Curves)%len(dashes)]}
			for i, ns := range f.Noop.Quantiles(analyze.HostClock, percentiles...) {
				c.points = append(c.points, point{x: places[i], y: ns, tip: fmt.Sprintf("percentile %s: %s", percentileName(places[i]), report.FormatTime(ns))})
				p.Table.Rows[i].Cells = append(p.Table.Rows[i].Cells, words(report.FormatTime(ns)))
			}
			p.Curves, p.Table.Columns = append(p.Curves, c), append(p.Table.Columns, column{Title: c.Name})
		}
		p.x = scale{lo: -0.3, hi: float64(len(places)) - 0.7}.withTicks(percentileName, append([]float64{0, 9, 3, 5, 7}, places...))
		return p
	})
	return block{Title: "The floor's tail", Lead: "A flat line is a steady floor. A rise at the right is the occasional slow submit that a deadline must allow for."}.withPlots(plots)
}

func (l layout) chains() block {
	plots := l.floorPlots(func(floors []*analyze.Floor) *plot {
		var traces []trace
		for i, c := range []*analyze.Curve{floors[0].Chain, floors[0].BarrierChain} {
			if c != nil && isSwept(c) {
				traces = append(traces, trace{curve{Name: []string{"No barriers", "With barriers"}[i], Key: l.key(c.Case), Dash: dashes[i]}, c})
			}
		}
		if len(traces) == 0 {
			return &plot{}
		}
		caption := l.device(floors[0].Case())
		caption.Aside = waitName(floors[0])
		p := againstSize(lines(caption), batchTime, traces)
		p.XTitle, p.YTitle = "Dispatches in one submit (log scale)", "Time for the submit (log scale)"
		return p
	})
	return block{Title: "Many dispatches in one submit",
		Lead: "While a line stays flat, further dispatches ride on the floor almost free. A barrier makes each wait for the one before it."}.withPlots(plots)
}
