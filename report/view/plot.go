package view

import "slices"

// A Plot is a chart on two axes, with its numbers in a table.
type Plot struct {
	Caption        []Line
	XTitle, YTitle string
	X, Y           Axis
	Curves         []Curve
	Guides         []Guide
	Table          *Table

	detail Detail // the least at which it is shown
}

// A Dash tells apart the curves of one device.
type Dash string

// The kinds of line.
const (
	Solid  Dash = "solid"
	Dashed Dash = "dashed"
	Dotted Dash = "dotted"
	NoLine Dash = "none"
)

var dashes = []Dash{Solid, Dashed, Dotted}

// A Curve is one line of a plot.
type Curve struct {
	Name   string
	Style  Style
	Dash   Dash
	Bare   bool // no shape at its points
	Filled bool
	Points []Point
}

// A Point that lies off its plot's axes leaves a gap in its curve.
type Point struct {
	X, Y   float64
	Lo, Hi float64 // its interval; both 0 for none
	Tip    string
}

// A Guide is a labelled vertical line.
type Guide struct {
	X     float64
	Label string
}

// GuideRow is the share of a plot's height that a guide's label takes. Axes leave room for them at the top.
const GuideRow = 0.09

// Holds reports whether a point has a place on both axes.
func (p *Plot) Holds(pt Point) bool { return p.X.Holds(pt.X) && p.Y.Holds(pt.Y) }

func (p *Plot) isEmpty() bool {
	return !slices.ContainsFunc(p.Curves, func(c Curve) bool { return slices.ContainsFunc(c.Points, p.Holds) })
}

// values returns what the axes must span.
func (p *Plot) values() (xs, ys []float64) {
	for _, c := range p.Curves {
		for _, pt := range c.Points {
			xs, ys = append(xs, pt.X), append(ys, pt.Y)
			if pt.Hi > 0 {
				ys = append(ys, pt.Lo, pt.Hi)
			}
		}
	}
	return xs, ys
}

// shareTimeAxis gives plots that stand side by side one vertical axis, with room at the top for their guides.
func shareTimeAxis(plots []*Plot) {
	var times []float64
	guides := 0
	for _, p := range plots {
		_, ys := p.values()
		times, guides = append(times, ys...), max(guides, len(p.Guides))
	}
	top := vertical.logSpan(times).At(1 + GuideRow*float64(guides)/2)
	shared := vertical.logarithmic(brief(formatTime), append(times, top)...)
	for _, p := range plots {
		p.Y = shared
	}
}
