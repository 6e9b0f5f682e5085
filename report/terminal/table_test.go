package terminal

import (
	"strings"
	"testing"

	"vkperf/report/view"

	"pgregory.net/rapid"
)

func TestWideLettersKeepColumnsStraight(t *testing.T) {
	table := view.NewTable(view.Column{Title: "name"}, view.Column{Title: "change"}, view.Column{Title: "unused"})
	table.AddText("=a|<b>", "-0.5", "")
	table.AddText("日本", "-x", "-")
	table.DropEmptyColumns()
	if got := Table(table, " "); got != " name    change\n =a|<b>    -0.5\n 日本        -x\n" {
		t.Errorf("got\n%s", got)
	}
}

func TestWrappingFitsAndLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.RuneFrom([]rune("abms 日µ")), 0, 400, -1).Draw(t, "text")
		width := rapid.IntRange(narrowestColumn, Width).Draw(t, "width")
		lines := wrap(text, width)
		for _, line := range lines {
			if cellWidths.StringWidth(line) > width {
				t.Fatalf("too wide: %q", line)
			}
		}
		if strings.ReplaceAll(strings.Join(lines, ""), " ", "") != strings.ReplaceAll(text, " ", "") {
			t.Fatalf("got %q", lines)
		}
	})
}
