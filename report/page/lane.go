package page

import (
	"fmt"
	"html/template"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"vkperf/analyze/stats"
)

// A mark is one shape in a lane: a chart with one row of a table to each thing
// compared. Lanes need no script, and stay readable with any number of rows.
type mark struct {
	Class        string
	Left, Width  float64 // in percent of the lane
	Label, Title string
}

// The shapes of marks.
const (
	dot     = "dot"  // the device's own shape
	ring    = "ring" // a second figure of the same device
	notch   = "tick"
	limit   = "limit" // a deadline or a threshold
	whisker = "whisker"
	box     = "box"
	bar     = "bar"
	part    = "part" // one of a stack
)

// lane gathers the marks that have a place on their scale.
func lane(marks ...mark) cell {
	return cell{Marks: slices.DeleteFunc(marks, func(m mark) bool { return m.Class == "" })}
}

func (s scale) point(shape string, value float64) mark {
	if !s.holds(value) {
		return mark{}
	}
	return mark{Class: shape, Left: s.percent(value)}
}

func (s scale) span(shape string, from, to float64) mark {
	if math.IsNaN(from) || math.IsNaN(to) {
		return mark{}
	}
	return mark{Class: shape, Left: s.percent(from), Width: tidy(s.percent(to) - s.percent(from))}
}

func (s scale) interval(e stats.Estimate) mark { return s.span(whisker, e.Lo, e.Hi) }

// in gives a mark another colour than its row's.
func (m mark) in(k key) mark {
	if m.Class != "" {
		m.Class += " key-" + string(k)
	}
	return m
}

// named writes a name on a mark that is wide enough for it.
func (m mark) named(name string) mark {
	if float64(utf8.RuneCountInString(name)+1)*charPercent*1.2 <= m.Width {
		m.Label = name
	}
	return m
}

// A zone is a stretch of a scale with a colour behind it.
type zone struct {
	from, to float64
	tone     tone
}

// laneTable returns a table whose second column draws on the scale.
func laneTable(name string, s scale, title, hint string, zones []zone, figures ...column) *table {
	t := newTable(append([]column{{Title: name}, {Title: title, Hint: hint, Ticks: s.ticks}}, figures...)...)
	var layers []string
	for _, mark := range s.ticks {
		layers = append(layers, fmt.Sprintf("linear-gradient(var(--rule) 0 0) %g%% 0/1px 100%% no-repeat", mark.Percent))
	}
	for _, z := range zones {
		layers = append(layers, fmt.Sprintf("linear-gradient(90deg,#0000 %g%%,var(--%s-wash) 0 %g%%,#0000 0)", s.percent(z.from), z.tone, s.percent(z.to)))
	}
	t.Backdrop = template.CSS("--backdrop:" + strings.Join(layers, ","))
	return t
}
