package page

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"vkperf/report"
)

// A plot is a chart on two axes, which ECharts draws, with its numbers in a table.
type plot struct {
	Caption        []line
	XTitle, YTitle string
	Curves         []curve
	Table          *table

	x, y   scale
	guides []guide
}

// A dash tells apart the curves of one device.
type dash string

const (
	solid  dash = "solid"
	dashed dash = "dashed"
	dotted dash = "dotted"
	noLine dash = "none"
)

var dashes = []dash{solid, dashed, dotted}

type curve struct {
	Name   string
	Key    key
	Dash   dash
	Bare   bool // no shape at its points
	filled bool
	points []point
}

// A point whose y is unknown leaves a gap in its curve.
type point struct {
	x, y   float64
	lo, hi float64 // its interval; both 0 for none
	tip    string
}

// A guide is a labelled upright line.
type guide struct {
	x     float64
	label string
}

func (p *plot) isEmpty() bool {
	return !slices.ContainsFunc(p.Curves, func(c curve) bool { return slices.ContainsFunc(c.points, p.holds) })
}

func (p *plot) holds(pt point) bool { return p.x.holds(pt.x) && p.y.holds(pt.y) }

// values returns what the axes must span.
func (p *plot) values() (xs, ys []float64) {
	for _, c := range p.Curves {
		for _, pt := range c.points {
			xs, ys = append(xs, pt.x), append(ys, pt.y)
			if pt.hi > 0 {
				ys = append(ys, pt.lo, pt.hi)
			}
		}
	}
	return xs, ys
}

// shareTimeAxis gives plots that stand side by side one upright scale, with room at the top for their guides.
func shareTimeAxis(plots []*plot) []*plot {
	var times []float64
	guides := 0
	for _, p := range plots {
		_, ys := p.values()
		times, guides = append(times, ys...), max(guides, len(p.guides))
	}
	top := upright.logSpan(times).at(1 + guideRow*float64(guides)/2)
	for _, p := range plots {
		p.y = upright.logarithmic(brief(report.FormatTime), append(times, top)...)
	}
	return plots
}

// chart is what charts.js reads. ECharts can label ticks only through code, so they come beside its option.
type chart struct {
	Option map[string]any `json:"option"`
	XTicks []tick         `json:"xTicks"`
	YTicks []tick         `json:"yTicks"`
}

// Chart returns the plot for the template to write as JSON. go-echarts' own
// renderer is not used: it writes names into the page as markup and as code.
func (p *plot) Chart() chart {
	c := charts.NewLine()
	c.SetGlobalOptions(
		charts.WithAnimation(false),
		charts.WithLegendOpts(opts.Legend{Show: opts.Bool(false)}),
		charts.WithGridOpts(opts.Grid{Left: "4", Right: "18", Top: "10", Bottom: "4"}),
		charts.WithXAxisOpts(opts.XAxis{Type: p.x.axisType(), Min: p.x.lo, Max: p.x.hi}),
		charts.WithYAxisOpts(opts.YAxis{Type: p.y.axisType(), Min: p.y.lo, Max: p.y.hi}),
	)
	for i, each := range p.Curves {
		name := "s" + strconv.Itoa(i) // the legend's buttons know it by this
		p.addBand(c, name, each)
		p.addCurve(c, name, each)
	}
	p.addGuides(c)
	c.Validate()
	return chart{c.JSON(), p.x.ticks, p.y.ticks}
}

func (s scale) axisType() string {
	if s.log {
		return "log"
	}
	return "value"
}

func (k key) colour() string { return "var(--colour-" + string(k) + ")" }

func datum(x, y float64, name string) opts.LineData {
	return opts.LineData{Name: name, Value: []float64{tidy(x), tidy(y)}}
}

func (p *plot) addCurve(c *charts.Line, name string, each curve) {
	data := make([]opts.LineData, len(each.points))
	for i, pt := range each.points {
		if p.holds(pt) {
			data[i] = datum(pt.x, pt.y, pt.tip)
		}
	}
	shape := opts.LineChart{Symbol: "--shape-" + string(each.Key), SymbolSize: 7}
	stroke := opts.LineStyle{Type: string(each.Dash), Width: 1.75}
	fill := opts.ItemStyle{Color: each.Key.colour()}
	if each.Dash == noLine {
		shape, stroke, fill.Opacity = opts.LineChart{Symbol: "circle", SymbolSize: 4}, opts.LineStyle{Opacity: opts.Float(0)}, opts.Float(0.6)
	}
	if each.Bare {
		shape.Symbol = "none"
	}
	options := []charts.SeriesOpts{charts.WithLineChartOpts(shape), charts.WithLineStyleOpts(stroke), charts.WithItemStyleOpts(fill)}
	if each.filled {
		options = append(options, wash(each.Key))
	}
	c.AddSeries(name, data, options...)
}

func wash(k key) charts.SeriesOpts {
	return charts.WithAreaStyleOpts(opts.AreaStyle{Color: k.colour(), Opacity: opts.Float(0.2)})
}

// addBand draws the intervals as one closed outline, out along their tops and
// back along their bottoms. Stacking two lines would not work on a log axis.
func (p *plot) addBand(c *charts.Line, name string, each curve) {
	var tops, bottoms []opts.LineData
	for _, pt := range each.points {
		if pt.hi > 0 && p.holds(pt) && p.y.holds(pt.lo) && p.y.holds(pt.hi) {
			tops, bottoms = append(tops, datum(pt.x, pt.hi, "")), append(bottoms, datum(pt.x, pt.lo, ""))
		}
	}
	if len(tops) > 1 {
		slices.Reverse(bottoms)
		c.AddSeries(name, append(tops, bottoms...), wash(each.Key),
			charts.WithLineChartOpts(opts.LineChart{Symbol: "none"}), charts.WithLineStyleOpts(opts.LineStyle{Opacity: opts.Float(0)}))
	}
}

// guideRow is the share of a plot's height that a guide's label takes.
const guideRow = 0.09

// addGuides gives each guide's label a row of its own, on the side with more
// room. The outermost goes highest, so that its label passes above the others.
func (p *plot) addGuides(c *charts.Line) {
	const labelPercent = 42
	middle := 50.0 // left of it, labels go right
	switch {
	case !slices.ContainsFunc(p.guides, func(g guide) bool { return p.x.percent(g.x) < labelPercent }):
		middle = 0 // all fit on the left, where rising curves leave room
	case !slices.ContainsFunc(p.guides, func(g guide) bool { return p.x.percent(g.x) > 100-labelPercent }):
		middle = 100
	}
	offCentre := func(g guide) float64 { return math.Abs(p.x.percent(g.x) - middle) }
	slices.SortStableFunc(p.guides, func(a, b guide) int { return cmp.Compare(offCentre(b), offCentre(a)) })
	for i, g := range p.guides {
		side := "left"
		if p.x.percent(g.x) < middle {
			side = "right"
		}
		top := p.y.at(1 - guideRow*(float64(i)+0.3))
		foot := datum(g.x, p.y.at(0.001), "")
		foot.Symbol = "none"
		c.AddSeries("guide", []opts.LineData{foot, datum(g.x, top, g.label)},
			charts.WithLineChartOpts(opts.LineChart{Symbol: "circle", SymbolSize: 4}),
			charts.WithLineStyleOpts(opts.LineStyle{Width: 1}),
			charts.WithItemStyleOpts(opts.ItemStyle{Color: "var(--ink)"}),
			charts.WithLabelOpts(opts.Label{Show: opts.Bool(true), Position: side}))
	}
}
