package report

import (
	"math"
	"strings"
	"testing"

	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"

	"pgregory.net/rapid"
)

func TestOneTableThreeWays(t *testing.T) {
	table := NewTable(TextColumn("name"), FigureColumn("change"), TextColumn("unused"))
	table.Add("=a|<b>", "-0.5")
	table.Add("日本", "-x", Unknown)
	table = table.Compact()

	for got, want := range map[string]string{
		table.Markdown():    "| name | change |\n| --- | ---: |\n| =a\\|&lt;b&gt; | -0.5 |\n| 日本 | -x |\n",
		table.Terminal(" "): " name    change\n =a|<b>    -0.5\n 日本        -x\n",
	} {
		if got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestWrappingFitsAndLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.RuneFrom([]rune("abms 日µ")), 0, 400, -1).Draw(t, "text")
		width := rapid.IntRange(narrowestColumn, TerminalWidth).Draw(t, "width")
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

func TestFormats(t *testing.T) {
	nan := math.NaN()
	for _, c := range [][2]string{
		{FormatRate(1413000, "block"), "1.41 Mblock/s"},
		{FormatRate(999700, ""), "1.00 M/s"},
		{FormatRate(math.Inf(1), ""), Unknown},
		{FormatBandwidth(2988e9), "2,988 GB/s"},
		{FormatSize(256<<20, "byte"), "256 MiB"},
		{FormatSize(1025, "byte"), "1,025 B"},
		{FormatSize(2, "query"), "2 queries"},
		{FormatCount(1<<62 + 1), "4,611,686,018,427,387,905"},
		{FormatEstimate(stats.Estimate{Value: 1000, Lo: 900, Hi: 1100}, FormatTime), "1.00 µs (900 ns to 1.10 µs)"},
		{FormatEstimate(stats.Estimate{Value: 20, Lo: 10, Hi: math.Inf(1)}, FormatBatch), "20 (10 or more)"},
		{FormatEstimate(stats.Estimate{Value: -0.195, Lo: nan, Hi: nan}, FormatChange), "-19.5%"},
		{FormatBreakEven(verdict.BreakEven{Kind: verdict.BreakEvenNever, Estimate: stats.Estimate{Lo: nan}, WonFrom: 4, WonTo: 64}), "never; it won from 4 to 64"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
