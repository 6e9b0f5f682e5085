package view

import (
	"math"
	"slices"
	"unicode/utf8"

	"vkperf/analyze/stats"
)

// A ColumnChart is a chart drawn down a table's column, with one thing compared
// in each row. It needs no script, and stays readable with any number of rows.
type ColumnChart struct {
	Ticks []Tick
	Zones []Zone
	// Essential says that no column has the same in figures, so that even text must draw it. It holds only stacks and limits.
	Essential bool
}

// A Zone is a stretch of a ColumnChart with a colour behind it.
type Zone struct {
	From, To float64 // in percent of the column
	Tone     Tone
}

// A Mark is one shape in a ColumnChart.
type Mark struct {
	Shape        Shape
	Style        Style   // empty for that of its row
	Left, Width  float64 // in percent of the column
	Label, Title string  // written on it, and shown on pointing at it
	Aside        string  // follows the label where a printer finds room
}

// A Shape is how a mark looks.
type Shape string

const (
	dot     Shape = "dot"  // the device's own shape
	ring    Shape = "ring" // a second figure of the same device
	notch   Shape = "tick"
	limit   Shape = "limit" // a deadline or a threshold
	whisker Shape = "whisker"
	box     Shape = "box"
	bar     Shape = "bar"
	cutBar  Shape = "cut"  // a bar that runs past the axis
	part    Shape = "part" // one of a stack
)

// marks gathers those that have a place on their axis.
func marks(all ...Mark) Cell {
	return Cell{Marks: slices.DeleteFunc(all, func(m Mark) bool { return m.Shape == "" })}
}

func (a Axis) point(shape Shape, value float64) Mark {
	if !a.Holds(value) {
		return Mark{}
	}
	return Mark{Shape: shape, Left: a.Percent(value)}
}

func (a Axis) span(shape Shape, from, to float64) Mark {
	if math.IsNaN(from) || math.IsNaN(to) {
		return Mark{}
	}
	return Mark{Shape: shape, Left: a.Percent(from), Width: Tidy(a.Percent(to) - a.Percent(from))}
}

func (a Axis) interval(e stats.Estimate) Mark { return a.span(whisker, e.Lo, e.Hi) }

func (a Axis) zone(from, to float64, tone Tone) Zone {
	return Zone{a.Percent(from), a.Percent(to), tone}
}

// IsLimit tells a deadline from the parts of a stack.
func (m Mark) IsLimit() bool { return m.Shape == limit }

// in gives a mark another style than its row's.
func (m Mark) in(style Style) Mark {
	m.Style = style
	return m
}

// named writes a name on a mark that is wide enough for it.
func (m Mark) named(name string) Mark {
	if float64(utf8.RuneCountInString(name)+1)*charPercent*1.2 <= m.Width {
		m.Label = name
	}
	return m
}

// column returns a column whose cells hold marks on the axis.
func (a Axis) column(title, hint string, zones ...Zone) Column {
	return Column{Title: title, Hint: hint, Chart: &ColumnChart{Ticks: a.Ticks, Zones: zones}}
}
