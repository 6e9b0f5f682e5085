package view

import (
	"fmt"
	"strings"

	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

var bandTones = map[verdict.Band]Tone{verdict.Green: green, verdict.Yellow: yellow, verdict.Orange: orange, verdict.Red: red}

// bandRanges gives "GREEN from 1, ... and RED below".
func bandRanges() string {
	ranges := lists.Map(verdict.Bands[:], func(b verdict.BandRange) string { return fmt.Sprintf("%s from %g", b.Band, b.From) })
	last := len(ranges) - 1
	return strings.Join(ranges[:last], ", ") + ", and " + string(verdict.Bands[last].Band) + " below"
}

// ratio shows R after its band. A band that is not certain has a question mark.
func ratio(d *verdict.Decision) Cell {
	if d == nil || !d.Ratio.Known() {
		return words(unknown)
	}
	c := estimate(d.Ratio, formatNumber, d.Warnings...)
	c.Lines[0].Badge, c.Lines[0].Tone = string(d.Band), bandTones[d.Band]
	if !d.Certain {
		c.Lines[0].Badge += "?"
	}
	return c
}

// handling says whether a decision pays for its transfers.
func handling(d *verdict.Decision) string {
	if d.Variant == sample.Roundtrip {
		return "with transfers"
	}
	return "resident"
}

// breakEven shows a break-even, and below it its interval or how it was found.
func breakEven(b verdict.BreakEven, sizes sizeNames) Cell {
	switch b.Kind {
	case verdict.BreakEvenMeasured, verdict.BreakEvenExtrapolated:
		how := ""
		if b.Kind == verdict.BreakEvenExtrapolated {
			how = "extrapolated"
		}
		return lines(Line{Text: sizes.computed(b.Value)}, quiet(join(", ", formatInterval(b.Estimate, formatBatch), how))).sortedBy(b.Value)
	case verdict.BreakEvenAlways:
		doubt := ""
		if b.Hi > b.Value && stats.IsFinite(b.Hi) {
			doubt = "for certain from " + formatBatch(b.Hi)
		}
		return lines(Line{Text: "always"}, quiet(join(", ", "from "+sizes.name(uint64(b.Value)), doubt))).sortedBy(b.Value)
	case verdict.BreakEvenNever:
		c := words("never")
		if stats.IsFinite(b.Lo) {
			c = lines(Line{Text: "probably never"}, quiet("noise could hide one from "+formatBatch(b.Lo)))
		}
		if b.WonTo != 0 {
			return c.with(quiet("it won only " + sizeRange(sizes, b.WonFrom, b.WonTo)))
		}
		return c
	}
	return lines(Line{Text: "unknown"}, quiet("needs two sizes"))
}

func sizeRange(sizes sizeNames, from, to uint64) string {
	if from == to {
		return "at " + sizes.brief(from)
	}
	return "from " + sizes.brief(from) + " to " + sizes.brief(to)
}

func margin(m verdict.Margin) Line { return marginLine(m.Value, m.Misses()) }

func marginLine(value float64, misses bool) Line {
	if misses {
		return Line{Badge: "MISSES", Tone: red, Text: formatTimes(value)}
	}
	return Line{Text: formatTimes(value)}
}

// marginCaveat is empty for a margin that means what it says.
func marginCaveat(m verdict.Margin) string {
	switch {
	case m.Late:
		return "from the later, slower samples"
	case m.LongBatch:
		return "but one batch takes longer than a frame"
	}
	return ""
}

// unpaid is a clause about a mixed run in which the GPU moved no data, or is empty.
func unpaid(m *verdict.Mixed) string {
	if m.Paid {
		return ""
	}
	return " and moving no data"
}

func load(m verdict.Margin) string {
	if m.SustainedS > 0 {
		return "sustained for " + brief(formatNumber)(m.SustainedS) + " s"
	}
	return "in a short burst"
}
