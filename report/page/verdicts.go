package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/report"
)

func (l layout) verdicts() block {
	t := newTable(column{Title: "Kernel", Hint: "on its best device"}, column{Title: "Recommendation", Prose: true},
		column{Title: "Resident", Hint: "the data is already on the GPU"}, column{Title: "With transfers", Hint: "it is sent there and read back"},
		column{Title: "Rests on", Prose: true})
	t.Class += " verdicts"
	for _, k := range l.Headlines {
		name := l.heading(k.Workload, k.Case)
		name.Lines = slices.Insert(name.Lines, 1, lines(quiet(k.Params)).Lines...)
		resident, roundtrip := variants(k, k.Headline.Baseline)
		t.add("", name, recommendation(k), figures(k, resident), figures(k, roundtrip), lines(quiet(audit(k))))
	}
	return block{Title: "Verdicts", Table: t, Download: l.summaryLink(), Legend: bandLegend(),
		After: "R is the GPU's speed divided by the CPU's, and a band with a question mark is not certain. " +
			"Break-even is the batch from which the GPU wins. A margin of 2× fits a frame's work twice into its time, if the kernel runs alone. Ranges are 95% intervals."}
}

// recommendation sets the advice that opens the sentence apart from its evidence.
func recommendation(k *verdict.Kernel) cell {
	advice, evidence, _ := strings.Cut(report.Reason(k), ": ")
	return lines(line{Text: advice, Strong: true}, line{Text: capital(evidence)})
}

// audit says what a verdict rests on.
func audit(k *verdict.Kernel) string {
	d := k.Headline
	baseline := report.Join(" on ", k.BaselineName, k.CPUDevice)
	switch d.Baseline {
	case verdict.BaselineGiven:
		baseline = "given as " + report.FormatRate(d.CPURate.Value, k.Unit)
	case "":
		baseline = "none"
	}
	if d.CPUMargin.Known() {
		baseline = report.Join(", ", baseline, "frame margin "+times(d.CPUMargin.Value)+" on "+report.BaselinePhrase(d.Baseline))
	}
	source := string(d.SizeFrom)
	if d.Interpolated {
		source += ", interpolated"
	}
	verified := "Unverified"
	if k.Verified {
		verified = "Verified on " + report.FormatSize(k.VerifiedUnits, k.Unit)
	}
	return report.Join(between, "Baseline: "+cmp.Or(baseline, "the CPU"), fmt.Sprintf("Batch: %s (%s)", report.FormatCount(d.Size), source), verified, when(k.Started))
}

var bandTones = map[verdict.Band]tone{verdict.Green: green, verdict.Yellow: yellow, verdict.Orange: orange, verdict.Red: red}

// ratio shows R after its band. A band that is not certain has a question mark.
func ratio(d *verdict.Decision) cell {
	if d == nil || !d.Ratio.Known() {
		return words(report.Unknown)
	}
	c := estimate(d.Ratio, report.FormatNumber, d.Warnings...)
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

// inline puts a cell's small print beside its figure, after a label.
func (c cell) inline(label string) line {
	first := c.Lines[0]
	first.Label = label
	for _, rest := range c.Lines[1:] {
		first.Aside = report.Join(", ", first.Aside, rest.Text)
	}
	if first.Aside != "" {
		first.Aside = "(" + first.Aside + ")"
	}
	return first
}

// figures are those of one GPU variant, from its decision against the headline's baseline.
func figures(k *verdict.Kernel, d *verdict.Decision) cell {
	if d == nil {
		return lines(quiet("not measured"))
	}
	var c cell
	if !d.Ratio.Known() {
		c = lines(estimate(d.Rate, rateOf(k.Unit), d.Warnings...).inline("Rate"))
	}
	for _, each := range k.Decisions {
		if each.Variant != d.Variant || !each.Ratio.Known() {
			continue
		}
		r := ratio(each).inline("R vs " + strings.TrimPrefix(report.BaselinePhrase(each.Baseline), "the "))
		if r.Strong = each == d; !r.Strong {
			r.Badge = ""
		}
		if c = c.with(r); each == d || each.BreakEven.Kind != verdict.BreakEvenUnknown {
			even := breakEven(each.BreakEven, k.Unit).inline("break-even")
			even.Nested = true
			c = c.with(even)
		}
	}
	if d.Margin.Known() {
		c = c.with(lines(margin(d.Margin.Value, load(d.Margin))).inline("Frame margin"))
	}
	return c.sortedBy(d.Ratio.Value)
}

// breakEven shows a break-even, and below it its interval or how it was found.
func breakEven(b verdict.BreakEven, unit string) cell {
	switch b.Kind {
	case verdict.BreakEvenMeasured, verdict.BreakEvenExtrapolated:
		c := estimate(b.Estimate, report.FormatBatch)
		c.Lines[0].Text += " " + plural(unit)
		if b.Kind == verdict.BreakEvenExtrapolated {
			return c.with(quiet(string(b.Kind)))
		}
		return c
	case verdict.BreakEvenAlways:
		return lines(line{Text: "always"}, quiet("from "+report.FormatSize(uint64(b.Value), unit))).sortedBy(b.Value)
	case verdict.BreakEvenUnknown:
		return lines(line{Text: "unknown"}, quiet("needs two sizes"))
	}
	verdict, detail, _ := strings.Cut(report.FormatBreakEven(b), "; ")
	return lines(line{Text: verdict}, quiet(detail))
}

// margin flags a margin that misses the deadline.
func margin(value float64, aside string) line {
	l := line{Text: times(value), Aside: aside}
	if value < 1 {
		l.Badge, l.Tone = "MISSES", red
	}
	return l
}

func load(m verdict.Margin) string {
	if m.SustainedS > 0 {
		return "sustained for " + brief(report.FormatNumber)(m.SustainedS) + " s"
	}
	return "burst"
}
