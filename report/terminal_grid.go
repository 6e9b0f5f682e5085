package report

import (
	"slices"
	"strings"
)

// A grid is figures by row and column, each in order of first use. A column's
// name may have a second line, after "\n".
type grid struct {
	rows, columns []string
	cells         map[[2]string]string
}

func (g *grid) column(name string) {
	if !slices.Contains(g.columns, name) {
		g.columns = append(g.columns, name)
	}
}

func (g *grid) set(row, column, cell string) {
	if g.cells == nil {
		g.cells = map[[2]string]string{}
	}
	if len(g.rows) == 0 || g.rows[len(g.rows)-1] != row {
		g.rows = append(g.rows, row)
	}
	g.column(column)
	g.cells[[2]string{row, column}] = cell
}

// grid writes as many tables as the columns need to keep within the terminal.
func (t *terminal) grid(g grid, corner Column) {
	widest := func(cells []string) int { return slices.Max(each(cells, cellWidths.StringWidth)) }
	room := TerminalWidth - len(indent) - min(widest(append([]string{corner.Title}, g.rows...)), TerminalWidth/3)
	var part [][]string // each a column: its two lines of name, then its cells
	left := room
	flush := func() {
		table := NewTable(corner)
		for _, column := range part {
			table.Columns = append(table.Columns, FigureColumn(column[0]))
		}
		for i, row := range append([]string{""}, g.rows...) {
			if cells := each(part, func(column []string) string { return column[1+i] }); strings.Join(cells, "") != "" {
				table.Add(append([]string{row}, cells...)...)
			}
		}
		t.table(table)
		part, left = nil, room
	}
	for _, name := range g.columns {
		title, subtitle, _ := strings.Cut(name, "\n")
		cells := each(g.rows, func(row string) string { return g.cells[[2]string{row, name}] })
		if strings.Join(cells, "") == "" {
			continue
		}
		column := append([]string{title, subtitle}, cells...)
		width := len(columnGap) + widest(column)
		if width > left {
			flush()
		}
		part, left = append(part, column), left-width
	}
	flush()
}
