package page

import (
	"html/template"
	"math"
	"slices"
	"strconv"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/report"
)

// A table's first column names its rows.
type table struct {
	Class    string
	Cards    bool         // on a phone, each row becomes a card
	Backdrop template.CSS // drawn behind each lane
	Columns  []column
	Rows     []row
	Notes    []note // set by finish
}

type column struct {
	Title, Hint string
	Prose       bool   // it wraps; otherwise it holds figures
	Ticks       []tick // where it holds a chart, the axis of its lanes
}

type row struct {
	Key   key // the colour and shape of its marks
	Cells []cell
}

type cell struct {
	Lines []line
	Marks []mark
	Sort  string // the figure by which it sorts, if it has one
	Depth int    // in a tree
}

// A line is one line of a cell or a caption.
type line struct {
	Label         string // what the figure is, in a column of its own
	Nested        bool   // the label belongs to the line above
	Key           key    // shown before the text
	Badge         string
	Tone          tone // of the badge
	Text          string
	Aside         string // in small print, after the text
	Strong, Quiet bool
	Warnings      []analyze.Warning
	Notes         []note // the warnings' footnotes; set by finish
}

type note struct {
	ID   string
	Mark string // a letter, since a raised number after a figure reads as a power
	Text string
}

// newTable returns a table whose rows stand alone, so that the reader may sort them.
func newTable(columns ...column) *table {
	return &table{Class: "cards sortable", Cards: true, Columns: columns}
}

func (t *table) add(k key, cells ...cell) { t.Rows = append(t.Rows, row{k, cells}) }

func lines(all ...line) cell {
	return cell{Lines: slices.DeleteFunc(all, func(l line) bool { return l.Text == "" && l.Badge == "" })}
}

func words(text string) cell { return lines(line{Text: text}) }

func quiet(text string) line { return line{Text: text, Quiet: true} }

func figure(value float64, format func(float64) string) cell {
	return words(format(value)).sortedBy(value)
}

// ifKnown leaves a cell blank where a dash in most rows would be clutter.
func ifKnown(value float64, format func(float64) string) cell {
	if !report.IsKnown(value) {
		return cell{}
	}
	return figure(value, format)
}

func size(n uint64, unit string) cell { return words(report.FormatSize(n, unit)).sortedBy(float64(n)) }

// estimate shows a figure with its footnotes, and its interval below.
func estimate(e stats.Estimate, format func(float64) string, warnings ...analyze.Warning) cell {
	if !e.Known() {
		return words(report.Unknown)
	}
	return lines(line{Text: format(e.Value), Warnings: warnings}, quiet(report.FormatInterval(e, format))).sortedBy(e.Value)
}

func (c cell) sortedBy(value float64) cell {
	if !math.IsNaN(value) {
		c.Sort = strconv.FormatFloat(max(min(value, math.MaxFloat32), -math.MaxFloat32), 'g', 5, 64)
	}
	return c
}

// with adds lines below the cell's own.
func (c cell) with(more ...line) cell {
	c.Lines = slices.Concat(c.Lines, lines(more...).Lines)
	return c
}

func (c cell) isEmpty() bool {
	return len(c.Marks) == 0 && !slices.ContainsFunc(c.Lines, func(l line) bool { return l.Text != report.Unknown })
}

// finish drops the columns that say nothing, and gives each distinct warning a
// footnote. A table without rows becomes nil.
func (t *table) finish(id string) *table {
	if t == nil || len(t.Rows) == 0 {
		return nil
	}
	for i := len(t.Columns) - 1; i > 0; i-- {
		if !slices.ContainsFunc(t.Rows, func(r row) bool { return !r.Cells[i].isEmpty() }) {
			t.Columns = slices.Delete(t.Columns, i, i+1)
			for r := range t.Rows {
				t.Rows[r].Cells = slices.Delete(t.Rows[r].Cells, i, i+1)
			}
		}
	}
	for _, r := range t.Rows {
		for _, c := range r.Cells {
			for i := range c.Lines {
				c.Lines[i].Notes = t.footnotes(id, c.Lines[i].Warnings)
			}
		}
	}
	return t
}

// footnotes returns the warnings' footnotes, in the table's order.
func (t *table) footnotes(id string, warnings []analyze.Warning) []note {
	var texts []string
	for _, warning := range warnings {
		text := capital(sentence(warning.String()))
		if texts = append(texts, text); !slices.ContainsFunc(t.Notes, func(n note) bool { return n.Text == text }) {
			mark := letters(len(t.Notes))
			t.Notes = append(t.Notes, note{id + "-note-" + mark, mark, text})
		}
	}
	return analyze.Filter(t.Notes, func(n note) bool { return slices.Contains(texts, n.Text) })
}

// letters counts from 0 as a list does in CSS: a to z, then aa.
func letters(n int) string {
	if n < 26 {
		return string(rune('a' + n))
	}
	return letters(n/26-1) + letters(n%26)
}
