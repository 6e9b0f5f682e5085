package page

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"vkperf/report/view"
)

// chart is what charts.js reads. ECharts can label ticks only through code, so they come beside its option.
type chart struct {
	Option map[string]any `json:"option"`
	XTicks []view.Tick    `json:"xTicks"`
	YTicks []view.Tick    `json:"yTicks"`
}

// chartOf returns a plot for the template to write as JSON. go-echarts' own
// renderer is not used: it writes names into the page as markup and as code.
func chartOf(p *view.Plot) chart {
	c := charts.NewLine()
	c.SetGlobalOptions(
		charts.WithAnimation(false),
		charts.WithLegendOpts(opts.Legend{Show: opts.Bool(false)}),
		charts.WithGridOpts(opts.Grid{Left: "4", Right: "18", Top: "10", Bottom: "4"}),
		charts.WithXAxisOpts(opts.XAxis{Type: axisType(p.X), Min: p.X.Lo, Max: p.X.Hi}),
		charts.WithYAxisOpts(opts.YAxis{Type: axisType(p.Y), Min: p.Y.Lo, Max: p.Y.Hi}),
	)
	for i, curve := range p.Curves {
		name := "s" + strconv.Itoa(i) // the legend's buttons know it by this
		addBand(c, p, name, curve)
		addCurve(c, p, name, curve)
	}
	addGuides(c, p)
	c.Validate()
	return chart{c.JSON(), p.X.Ticks, p.Y.Ticks}
}

func axisType(a view.Axis) string {
	if a.Log {
		return "log"
	}
	return "value"
}

func colour(s view.Style) string { return "var(--colour-" + string(s) + ")" }

func datum(x, y float64, name string) opts.LineData {
	return opts.LineData{Name: name, Value: []float64{view.Tidy(x), view.Tidy(y)}}
}

func addCurve(c *charts.Line, p *view.Plot, name string, curve view.Curve) {
	points := make([]opts.LineData, len(curve.Points))
	for i, pt := range curve.Points {
		if p.Holds(pt) {
			points[i] = datum(pt.X, pt.Y, pt.Tip)
		}
	}
	shape := opts.LineChart{Symbol: "--shape-" + string(curve.Style), SymbolSize: 7}
	stroke := opts.LineStyle{Type: string(curve.Dash), Width: 1.75, Color: colour(curve.Style)}
	fill := opts.ItemStyle{Color: colour(curve.Style)}
	switch {
	case curve.Bare:
		shape.Symbol = "none"
	case curve.Dash == view.NoLine:
		shape, stroke.Opacity, fill.Opacity = opts.LineChart{Symbol: "circle", SymbolSize: 4}, opts.Float(0), opts.Float(0.6)
	case curve.Style == view.CPUStyle: // filled with the paper's colour, since the pointer would pass through a hole
		shape, fill = opts.LineChart{Symbol: "rect", SymbolSize: 6}, opts.ItemStyle{Color: "var(--paper)", BorderColor: colour(curve.Style), BorderWidth: 1.5}
	}
	options := []charts.SeriesOpts{charts.WithLineChartOpts(shape), charts.WithLineStyleOpts(stroke), charts.WithItemStyleOpts(fill)}
	if curve.Filled {
		options = append(options, wash(curve.Style))
	}
	c.AddSeries(name, points, options...)
}

func wash(s view.Style) charts.SeriesOpts {
	return charts.WithAreaStyleOpts(opts.AreaStyle{Color: colour(s), Opacity: opts.Float(0.2)})
}

// addBand draws the intervals as one closed outline, out along their tops and
// back along their bottoms. Stacking two lines would not work on a log axis.
func addBand(c *charts.Line, p *view.Plot, name string, curve view.Curve) {
	var tops, bottoms []opts.LineData
	for _, pt := range curve.Points {
		if pt.Hi > 0 && p.Holds(pt) && p.Y.Holds(pt.Lo) && p.Y.Holds(pt.Hi) {
			tops, bottoms = append(tops, datum(pt.X, pt.Hi, "")), append(bottoms, datum(pt.X, pt.Lo, ""))
		}
	}
	if len(tops) > 1 {
		slices.Reverse(bottoms)
		c.AddSeries(name, append(tops, bottoms...), wash(curve.Style),
			charts.WithLineChartOpts(opts.LineChart{Symbol: "none"}), charts.WithLineStyleOpts(opts.LineStyle{Opacity: opts.Float(0)}))
	}
}

// addGuides gives each guide's label a row of its own, on the side with more
// room. The outermost goes highest, so that its label passes above the others.
func addGuides(c *charts.Line, p *view.Plot) {
	const labelPercent = 50
	middle := 50.0 // left of it, labels go right
	switch {
	case !slices.ContainsFunc(p.Guides, func(g view.Guide) bool { return p.X.Percent(g.X) < labelPercent }):
		middle = 0 // all fit on the left, where rising curves leave room
	case !slices.ContainsFunc(p.Guides, func(g view.Guide) bool { return p.X.Percent(g.X) > 100-labelPercent }):
		middle = 100
	}
	offCentre := func(g view.Guide) float64 { return math.Abs(p.X.Percent(g.X) - middle) }
	for i, g := range slices.SortedStableFunc(slices.Values(p.Guides), func(a, b view.Guide) int { return cmp.Compare(offCentre(b), offCentre(a)) }) {
		side := "left"
		if p.X.Percent(g.X) < middle {
			side = "right"
		}
		top := p.Y.At(1 - view.GuideRow*(float64(i)+0.3))
		foot := datum(g.X, p.Y.At(0.001), "")
		foot.Symbol = "none"
		c.AddSeries("guide", []opts.LineData{foot, datum(g.X, top, g.Label)},
			charts.WithLineChartOpts(opts.LineChart{Symbol: "circle", SymbolSize: 4}),
			charts.WithLineStyleOpts(opts.LineStyle{Width: 1, Color: "var(--ink)"}),
			charts.WithItemStyleOpts(opts.ItemStyle{Color: "var(--ink)"}),
			charts.WithLabelOpts(opts.Label{Show: opts.Bool(true), Position: side}))
	}
}
