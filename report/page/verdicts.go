package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"vkperf/analyze"
	"vkperf/collect/sample"
	"vkperf/report"
)

func (l layout) verdicts() block {
	t := newTable(column{Title: "Kernel", Hint: "on its best device"}, column{Title: "Recommendation", Prose: true},
		column{Title: "Speed ratio R", Hint: "GPU ÷ CPU"}, column{Title: "Break-even", Hint: "batch from which the GPU wins"},
		column{Title: "Frame margin", Hint: "if it ran alone"})
	t.Class += " verdicts"
	for _, k := range l.Headlines {
		name := l.heading(k.Workload, k.Case)
		name.Lines = slices.Insert(name.Lines, 1, lines(quiet(k.Params)).Lines...)
		t.add(l.key(k.Case), name, recommendation(k), ratioSummary(k), breakEvenSummary(k), marginSummary(k))
	}
	return block{Title: "Verdicts", Table: t, Download: l.summaryLink(),
		After: "R above 1 means that the GPU is faster. Resident: the data is already on the GPU. With transfers: it is sent there and read back. " +
			"A margin of 2× fits a frame's work twice into its time. Ranges are 95% intervals."}
}

// recommendation sets the advice that opens the sentence apart from its evidence.
func recommendation(k *analyze.Kernel) cell {
	advice, evidence, _ := strings.Cut(k.Recommendation.Reason, ": ")
	return lines(line{Text: advice, Strong: true}, line{Text: capital(evidence)}, quiet(audit(k)))
}

// audit says what a verdict rests on.
func audit(k *analyze.Kernel) string {
	d := k.Headline
	baseline := join(" on ", k.BaselineName, k.CPUDevice)
	switch d.Baseline {
	case analyze.BaselineGiven:
		baseline = "given as " + report.FormatRate(d.CPURate.Value, k.Unit)
	case "":
		baseline = "none"
	}
	source := string(d.SizeFrom)
	if d.Interpolated {
		source += ", interpolated"
	}
	verified := "Unverified"
	if k.Verified {
		verified = "Verified on " + report.FormatSize(k.VerifiedUnits, k.Unit)
	}
	return join(between, "Baseline: "+cmp.Or(baseline, "the CPU"), fmt.Sprintf("Batch: %s (%s)", report.FormatCount(d.Size), source), verified, when(k.Started))
}

var bandTones = map[analyze.Band]tone{analyze.Green: green, analyze.Yellow: yellow, analyze.Orange: orange, analyze.Red: red}

// ratio shows R after its band. A band that is not certain has a question mark.
func ratio(d *analyze.Decision) cell {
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
func handling(d *analyze.Decision) string {
	if d.Variant == sample.Roundtrip {
		return "with transfers"
	}
	return "resident"
}

func ratioSummary(k *analyze.Kernel) cell {
	d := k.Headline
	if !d.Ratio.Known() {
		return lines(line{Text: "no baseline", Warnings: d.Warnings})
	}
	c := ratio(d)
	c.Lines[0].Strong = true
	c = c.with(quiet(handling(d) + ", against " + analyze.BaselinePhrase(d.Baseline)))
	switch k.WithTransfers {
	case nil:
		return c.with(quiet("transfers not measured"))
	case d:
		return c
	}
	paid := ratio(k.WithTransfers)
	paid.Lines[0].Aside = handling(k.WithTransfers)
	return c.with(paid.Lines...)
}

// breakEven shows a break-even, and below it its interval or how it was found.
func breakEven(b analyze.BreakEven, unit string) cell {
	switch b.Kind {
	case analyze.BreakEvenMeasured, analyze.BreakEvenExtrapolated:
		c := estimate(b.Estimate, report.FormatBatch)
		c.Lines[0].Text += " " + plural(unit)
		if b.Kind == analyze.BreakEvenExtrapolated {
			return c.with(quiet(string(b.Kind)))
		}
		return c
	case analyze.BreakEvenAlways:
		return lines(line{Text: "always"}, quiet("from "+report.FormatSize(uint64(b.Value), unit))).sortedBy(b.Value)
	}
	verdict, detail, _ := strings.Cut(report.FormatBreakEven(b), "; ")
	return lines(line{Text: verdict}, quiet(detail))
}

func breakEvenSummary(k *analyze.Kernel) cell {
	c := breakEven(k.Headline.BreakEven, k.Unit)
	if k.Headline.BreakEven.Kind == analyze.BreakEvenUnknown && k.Headline.Ratio.Known() {
		return c.with(quiet("needs two batch sizes"))
	}
	c.Lines[0].Strong, c.Lines[0].Aside = true, handling(k.Headline)
	if k.WithTransfers == nil || k.WithTransfers == k.Headline {
		return c
	}
	paid := breakEven(k.WithTransfers.BreakEven, k.Unit)
	paid.Lines[0].Aside = handling(k.WithTransfers)
	return c.with(paid.Lines...)
}

// margin flags a margin that misses the deadline.
func margin(value float64, aside string) line {
	l := line{Text: times(value), Aside: aside}
	if value < 1 {
		l.Badge, l.Tone = "MISSES", red
	}
	return l
}

func load(m analyze.Margin) string {
	if m.SustainedS > 0 {
		return "sustained for " + brief(report.FormatNumber)(m.SustainedS) + " s"
	}
	return "from a burst"
}

func marginSummary(k *analyze.Kernel) cell {
	d := k.Headline
	if !d.Margin.Known() {
		return words(report.Unknown)
	}
	c := lines(margin(d.Margin.Value, handling(d))).sortedBy(d.Margin.Value)
	c.Lines[0].Strong = true
	if paid := k.WithTransfers; paid != nil && paid != d {
		c = c.with(margin(paid.Margin.Value, handling(paid)))
	}
	if d.CPUMargin.Known() {
		c = c.with(margin(d.CPUMargin.Value, analyze.BaselinePhrase(d.Baseline)))
	}
	return c.with(quiet(load(d.Margin)))
}
