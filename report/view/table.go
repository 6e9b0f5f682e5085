package view

import (
	"math"
	"slices"
	"strconv"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample/lists"
)

// A Table is rows of cells. Its first column names the rows.
type Table struct {
	Kind    TableKind
	Columns []Column
	Rows    []Row
	Shown   int    // where not 0, the rows after so many are folded
	More    string // counts the rows that are folded
	Omitted string // a sentence about rows that it does not hold
	Notes   []Note // the footnotes of its cells

	foldsAfter int // rows; 0 for a table that is always whole
}

// A TableKind says how a table's rows relate.
type TableKind string

// The kinds of table.
const (
	List     TableKind = "list"     // rows that stand alone, and may be sorted
	Dense    TableKind = "dense"    // a list of many short rows
	Tree     TableKind = "tree"     // rows that are parts of those above them
	Grid     TableKind = "grid"     // a few rows in a fixed order
	TimeLine TableKind = "timeline" // a few rows that are mostly one axis of time
)

// A Column holds figures, prose or a chart.
type Column struct {
	Title, Hint string
	Prose       bool
	Chart       *ColumnChart // nil unless its cells hold marks
}

// A Row has a cell for each column.
type Row struct {
	Style Style // of its marks
	Cells []Cell
}

// A Cell holds lines of text, or marks in a chart's column.
type Cell struct {
	Lines []Line
	Marks []Mark
	Sort  string // the figure by which it sorts, if it has one
	Heat  int    // in a heat map, the strength of its colour in percent
	Depth int    // in a tree
}

// A Line is one line of a cell or a caption.
type Line struct {
	Style  Style // of the device that it names
	Badge  string
	Tone   Tone // of the badge
	Text   string
	Short  string // Text for a narrow table, where there is a shorter one
	Aside  string // in small print, after the text
	Strong bool
	Quiet  bool // small print about the line above, such as its interval
	Notes  []Note

	warnings []analyze.Warning // become Notes
}

// A Note is a warning as a footnote.
type Note struct {
	ID     string
	Mark   string // a letter, since a raised number after a figure reads as a power
	Text   string
	Number int // of the Warning in the document that covers it; 0 for none
}

// NewTable returns a list with no rows.
func NewTable(columns ...Column) *Table { return &Table{Kind: List, Columns: columns} }

// AddText appends a row of plain text.
func (t *Table) AddText(texts ...string) { t.add("", lists.Map(texts, words)...) }

func (t *Table) add(style Style, cells ...Cell) { t.Rows = append(t.Rows, Row{style, cells}) }

// DropEmptyColumns removes the columns, after the first, in which no cell says anything.
func (t *Table) DropEmptyColumns() {
	for i := len(t.Columns) - 1; i > 0; i-- {
		if !slices.ContainsFunc(t.Rows, func(r Row) bool { return !r.Cells[i].isEmpty() }) {
			t.Columns = slices.Delete(t.Columns, i, i+1)
			for r := range t.Rows {
				t.Rows[r].Cells = slices.Delete(t.Rows[r].Cells, i, i+1)
			}
		}
	}
}

func figures(title string) Column { return Column{Title: title} }

func prose(title string) Column { return Column{Title: title, Prose: true} }

func lines(all ...Line) Cell {
	return Cell{Lines: slices.DeleteFunc(all, func(l Line) bool { return l.Text == "" && l.Badge == "" })}
}

func words(text string) Cell { return lines(Line{Text: text}) }

func quiet(text string) Line { return Line{Text: text, Quiet: true} }

func figure(value float64, format func(float64) string) Cell {
	return words(format(value)).sortedBy(value)
}

// ifKnown leaves a cell blank where a dash in most rows would be clutter.
func ifKnown(value float64, format func(float64) string) Cell {
	if !stats.IsFinite(value) {
		return Cell{}
	}
	return figure(value, format)
}

func sizeCell(n uint64, unit string) Cell { return words(formatSize(n, unit)).sortedBy(float64(n)) }

// estimate shows a figure with its footnotes, and its interval below.
func estimate(e stats.Estimate, format func(float64) string, warnings ...analyze.Warning) Cell {
	if !e.Known() {
		return words(unknown)
	}
	return lines(Line{Text: format(e.Value), warnings: warnings}, quiet(formatInterval(e, format))).sortedBy(e.Value)
}

func (c Cell) sortedBy(value float64) Cell {
	if !math.IsNaN(value) {
		c.Sort = strconv.FormatFloat(max(min(value, math.MaxFloat32), -math.MaxFloat32), 'g', 5, 64)
	}
	return c
}

// with adds lines below the cell's own.
func (c Cell) with(more ...Line) Cell {
	c.Lines = slices.Concat(c.Lines, lines(more...).Lines)
	return c
}

func (c Cell) isEmpty() bool {
	return len(c.Marks) == 0 && !slices.ContainsFunc(c.Lines, func(l Line) bool { return l.Text != unknown })
}

// folded returns the table with all but its first few rows folded.
func (t *Table) folded() *Table {
	t.foldsAfter = 12
	return t
}

// foldedAfterMany returns the table with its rows folded only where many devices make it long.
func (t *Table) foldedAfterMany() *Table {
	t.foldsAfter = 40
	return t
}
