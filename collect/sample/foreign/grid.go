package foreign

import (
	"iter"
	"slices"
	"strings"

	"vkperf/collect/sample"
)

// maxTitleRows may stand above a header.
const maxTitleRows = 100

// A grid is the rows of cells below a header.
type grid struct {
	text       string
	delimiter  rune
	header     []string
	headerLine int
	units      []string // the row below the header, if it holds those
	numbers    *sample.Numbers
}

type numberedRow struct {
	line  int
	cells []string
}

func newGrid(text string, delimiter rune, header numberedRow) *grid {
	return &grid{text: text, delimiter: delimiter, header: header.cells, headerLine: header.line, numbers: sample.NewNumbers(delimiter)}
}

// rows leaves out a repeated header.
func (g *grid) rows() iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		for line, row := range sample.Rows(g.text, g.delimiter) {
			if line > g.headerLine && !slices.Equal(row, g.header) && !yield(line, row) {
				return
			}
		}
	}
}

// cell gives the first cell of a row that is under such a heading and not empty.
func (g *grid) cell(row []string, heading string) string {
	for i, cell := range row[:min(len(row), len(g.header))] {
		if cell != "" && g.header[i] == heading {
			return cell
		}
	}
	return ""
}

// measure reads a time into *into, and leaves that alone if the cell holds none.
func (f *File) measure(g *grid, heading, cell string, line int, into *float64) error {
	if isMissing(cell) {
		return nil
	}
	if err := g.numbers.Measure(cell, line, into); err != nil {
		return f.errorAt(line, "%s %s %w", heading, sample.Quote(cell), err)
	}
	return nil
}

func (f *File) settle(g *grid) error {
	if line, err := g.numbers.Settle(); err != nil {
		return f.errorAt(line, "%w", err)
	}
	return nil
}

func isMissing(cell string) bool {
	return slices.Contains([]string{"", "-", "--", "\u2013", "\u2014", "na", "n/a", "#n/a", "nan", "-nan", "null", "none"}, strings.ToLower(cell))
}

// A knownHeader is the headings with which a tool's CSV begins.
type knownHeader []string

// find returns nil if text has no such header.
func (h knownHeader) find(text string) *grid {
	if !strings.Contains(text[:min(len(text), openingBytes)], h[len(h)-1]) {
		return nil
	}
	for _, delimiter := range sample.Delimiters {
		for line, row := range sample.Rows(text[:min(len(text), openingBytes)], delimiter) {
			if len(row) >= len(h) && slices.Equal(row[:len(h)], h) {
				return newGrid(text, delimiter, numberedRow{line, row})
			}
		}
	}
	return nil
}

func (h knownHeader) isIn(opening string) bool { return h.find(opening) != nil }
