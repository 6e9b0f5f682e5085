package terminal

import (
	"math"
	"slices"
	"strings"

	"vkperf/report/view"
)

const chartWidth = 66

// chartOf draws a column of stacks in characters, under its axis.
func chartOf(t *view.Table, i int) *column {
	at := func(percent float64) int { return min(int(math.Round(percent/100*chartWidth)), chartWidth-1) }
	axis := slices.Repeat([]rune{' '}, chartWidth)
	for _, tick := range t.Columns[i].Chart.Ticks {
		label := []rune(tick.Label)
		copy(axis[max(min(at(tick.Percent), chartWidth-len(label)), 0):], label)
	}
	c := &column{title: string(axis), width: chartWidth}
	for _, row := range t.Rows {
		line := slices.Repeat([]rune{'·'}, chartWidth)
		for _, m := range row.Cells[i].Marks {
			from := at(m.Left)
			if m.IsLimit() {
				line[from] = '┃'
			} else {
				copy(line[from:], bar(m, max(int(math.Round((m.Left+m.Width)/100*chartWidth))-from, 1)))
			}
		}
		c.cells = append(c.cells, []string{string(line)})
	}
	return c
}

// bar is width characters long. Its end shows where two bars meet.
func bar(m view.Mark, width int) []rune {
	drawn := slices.Repeat([]rune{'█'}, width)
	if width > 1 {
		drawn[width-1] = '▌'
	}
	for _, choice := range []string{strings.TrimSpace(m.Label + " " + m.Aside), m.Label} {
		if text := []rune(oneLine(choice)); len(text) < width && widthOf(string(text)) == len(text) {
			copy(drawn[(width-1-len(text))/2:], text)
			break
		}
	}
	return drawn
}
