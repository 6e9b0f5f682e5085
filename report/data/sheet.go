package data

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"

	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// A sheet is a CSV file in the making.
type sheet struct {
	columns []column
	rows    [][]string // each as long as columns
}

type column struct {
	title  string
	figure bool // a negative number in it stays a number
}

func textColumn(title string) column   { return column{title: title} }
func figureColumn(title string) column { return column{title: title, figure: true} }

func newSheet(columns ...column) *sheet { return &sheet{columns: columns} }

func (s *sheet) add(cells ...string) { s.rows = append(s.rows, cells) }

// addByTitle adds a row that is empty in the columns that cells does not name.
func (s *sheet) addByTitle(cells map[string]string) {
	s.add(lists.Map(s.columns, func(c column) string { return cells[c.title] })...)
}

// write guards every cell that a spreadsheet would take for a formula.
func (s *sheet) write(w io.Writer) error {
	records := slices.Insert(s.rows, 0, lists.Map(s.columns, func(c column) string { return c.title }))
	for _, record := range records {
		for i, cell := range record {
			if n, err := strconv.ParseFloat(cell, 64); !s.columns[i].figure || err != nil || !stats.IsFinite(n) {
				record[i] = sample.GuardCell(sample.Printable(cell))
			}
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

// exact gives every digit of a figure, or "" where it is unknown.
func exact(value float64) string {
	if !stats.IsFinite(value) {
		return ""
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}
