package terminal

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"vkperf/report/view"
)

const (
	columnGap       = "  "
	narrowestColumn = 12 // words are not wrapped tighter than this
)

// A column is one of a table's, as text.
type column struct {
	title   string
	cells   [][]string // the lines of each row's cell
	words   bool       // its cells may be wrapped
	right   bool       // it holds bare figures, which align right
	stacked bool       // a cell's lines stand below each other, and not side by side
	width   int
}

// Table returns a table in aligned columns, each line after margin.
func Table(t *view.Table, margin string) string {
	var columns []*column
	for i, c := range t.Columns {
		if c.Chart == nil {
			columns = append(columns, columnOf(t, i))
		} else if c.Chart.Essential {
			columns = append(columns, chartOf(t, i))
		}
	}
	fit(columns, Width-len(margin)-len(columnGap)*(len(columns)-1))

	var out strings.Builder
	writeRow := func(linesOf func(*column) []string) {
		cells, height := make([][]string, len(columns)), 0
		for i, c := range columns {
			for _, line := range linesOf(c) {
				cells[i] = append(cells[i], wrap(line, c.width)...)
			}
			height = max(height, len(cells[i]))
		}
		for line := range height {
			padded := make([]string, len(columns))
			for i, c := range columns {
				if line < len(cells[i]) {
					padded[i] = cells[i][line]
				}
				padded[i] = c.pad(padded[i])
			}
			out.WriteString(strings.TrimRight(margin+strings.Join(padded, columnGap), " ") + "\n")
		}
	}
	if slices.ContainsFunc(columns, func(c *column) bool { return c.title != "" }) {
		writeRow(func(c *column) []string { return []string{c.title} })
	}
	for row := range t.Rows {
		writeRow(func(c *column) []string { return c.lines(row, c.stacked) })
	}
	if t.Omitted != "" {
		out.WriteString(Paragraph(margin, t.Omitted))
	}
	return out.String()
}

func columnOf(t *view.Table, i int) *column {
	c := &column{title: oneLine(t.Columns[i].Title), words: i == 0 || t.Columns[i].Prose}
	c.right = !c.words && !slices.ContainsFunc(t.Rows, func(row view.Row) bool {
		lines := row.Cells[i].Lines
		return len(lines) > 1 || len(lines) == 1 && lines[0].Badge+lines[0].Aside != ""
	})
	for _, row := range t.Rows {
		cell := row.Cells[i]
		texts := lineTexts(cell.Lines)
		if len(texts) > 0 && c.right { // the numbers of its warnings go first, so that the figures line up
			texts[0] = strings.TrimSpace(noteNumbers(cell.Lines[0].Notes) + " " + oneLine(cell.Lines[0].Text))
		} else if len(texts) > 0 {
			texts[0] = strings.Repeat(indent, cell.Depth) + texts[0]
		}
		c.cells = append(c.cells, texts)
	}
	c.width = max(c.cellWidth(false), widthOf(c.title))
	return c
}

func (c *column) lines(row int, stacked bool) []string {
	if stacked || len(c.cells[row]) < 2 {
		return c.cells[row]
	}
	text := c.cells[row][0]
	for _, next := range c.cells[row][1:] {
		if !strings.HasPrefix(next, "(") {
			text += ","
		}
		text += " " + next
	}
	return []string{text}
}

// cellWidth is that of the widest cell, or of the title's longest word.
func (c *column) cellWidth(stacked bool) (widest int) {
	for word := range strings.FieldsSeq(c.title) {
		widest = max(widest, widthOf(word))
	}
	for row := range c.cells {
		for _, line := range c.lines(row, stacked) {
			widest = max(widest, widthOf(line))
		}
	}
	return min(widest, Width)
}

func (c *column) pad(text string) string {
	padding := strings.Repeat(" ", max(c.width-widthOf(text), 0))
	if c.right {
		return padding + text
	}
	return text + padding
}

// fit narrows the columns until they fit the room. It wraps titles, then stacks
// the lines of cells, then wraps words, and only then figures.
func fit(columns []*column, room int) {
	excess := -room
	for _, c := range columns {
		excess += c.width
	}
	for _, stacked := range []bool{false, true} {
		least := map[*column]int{}
		for _, c := range columns {
			least[c] = min(c.cellWidth(stacked), c.width)
		}
		for _, c := range slices.SortedStableFunc(slices.Values(columns), func(a, b *column) int { return (b.width - least[b]) - (a.width - least[a]) }) {
			if excess > 0 && least[c] < c.width {
				excess, c.width, c.stacked = excess-(c.width-least[c]), least[c], stacked
			}
		}
	}
	for _, figuresToo := range []bool{false, true} {
		for ; excess > 0; excess-- {
			var widest *column
			for _, c := range columns {
				if (c.words || figuresToo) && c.width > narrowestColumn && (widest == nil || c.width > widest.width) {
					widest = c
				}
			}
			if widest == nil {
				break
			}
			widest.width--
		}
	}
}

func lineTexts(lines []view.Line) []string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = lineText(l)
		if l.Quiet && i > 0 {
			texts[i] = "(" + texts[i] + ")"
		}
	}
	return texts
}

func lineText(l view.Line) string {
	parts := []string{l.Badge, cmp.Or(l.Short, l.Text), l.Aside, noteNumbers(l.Notes)}
	return oneLine(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " "))
}

// noteNumbers gives "[1,3]", or "" where no warning has a number.
func noteNumbers(notes []view.Note) string {
	var numbers []int
	for _, n := range notes {
		if n.Number > 0 {
			numbers = append(numbers, n.Number)
		}
	}
	slices.Sort(numbers)
	var texts []string
	for _, number := range slices.Compact(numbers) {
		texts = append(texts, strconv.Itoa(number))
	}
	if texts == nil {
		return ""
	}
	return "[" + strings.Join(texts, ",") + "]"
}
