package view

import (
	"fmt"
	"math"
	"slices"

	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// variants returns a kernel's decisions against one baseline. Either may be nil.
func variants(k *verdict.Kernel, baseline string) (resident, roundtrip *verdict.Decision) {
	return k.Decision(sample.Resident, baseline), k.Decision(sample.Roundtrip, baseline)
}

// pair draws one figure of both variants: a solid shape for resident, a ring for the round trip.
func (s Axis) pair(resident, roundtrip *verdict.Decision, of func(*verdict.Decision) stats.Estimate) []Mark {
	var drawn []Mark
	if roundtrip != nil {
		drawn = append(drawn, s.interval(of(roundtrip)), s.point(ring, of(roundtrip).Value))
	}
	if resident != nil {
		drawn = append(drawn, s.interval(of(resident)), s.point(dot, of(resident).Value))
	}
	return drawn
}

func (r report) ratios() Section {
	kernels := lists.Filter(r.best, func(k *verdict.Kernel) bool { return k.Headline.Ratio.Known() })
	values := []float64{0.04, 2}
	for _, k := range kernels {
		for _, d := range k.Decisions {
			values = append(values, d.Ratio.Value, d.Ratio.Lo, d.Ratio.Hi)
		}
	}
	s := horizontal.logSpan(values)
	s = s.withTicks(brief(formatNumber), append([]float64{1, 0.1, 0.5}, s.powers(10, 1)...))

	var zones []Zone
	to := math.Inf(1)
	for _, b := range verdict.Bands {
		zones, to = append(zones, s.zone(b.From, to, bandTones[b.Band])), b.From
	}

	t := NewTable(figures("Kernel"), s.column("R, GPU speed ÷ CPU speed", "log scale", zones...), figures("Resident"), figures("With transfers"),
		figures("Against all cores"), prose("Verdict"))
	for _, k := range kernels {
		d := k.Headline
		resident, paid := variants(k, d.Baseline)
		name := r.batchHeading(k, d.Size)
		if d.Baseline != sample.OneCore {
			name = name.with(quiet("against " + baselinePhrase(d.Baseline)))
		}
		t.add(r.style(k.Case), name, marks(s.pair(resident, paid, func(d *verdict.Decision) stats.Estimate { return d.Ratio })...),
			ratio(resident), ratio(paid).with(r.otherSize(k, paid)), r.againstOther(k), words(shortAdvice(k.Recommendation)))
	}
	return Section{ID: "ratio", Tab: "Speed ratio", Title: "How much faster is the GPU?",
		Lead: "Every device against one core, at the batch that decides, back to back.",
		Guide: "Right of 1 the GPU is faster. A solid shape is the resident GPU, a ring the GPU with transfers, " +
			"and a line through either its interval.",
		Blocks: []Block{{Legend: bandLegend(), Table: t.foldedAfterMany()}}}
}

var bandMeanings = map[verdict.Band]string{
	verdict.Green: "the GPU beats one core", verdict.Yellow: "it may pay beside the cores",
	verdict.Orange: "it seldom pays, even beside the cores", verdict.Red: "the work does not suit this GPU",
}

func bandLegend() []Line {
	var legend []Line
	for i, b := range slices.Backward(verdict.Bands[:]) {
		from := fmt.Sprintf("R from %g:", b.From)
		if b.From == 0 {
			from = fmt.Sprintf("R below %g:", verdict.Bands[i-1].From)
		}
		legend = append(legend, Line{Badge: string(b.Band), Tone: bandTones[b.Band], Text: from, Aside: bandMeanings[b.Band]})
	}
	return legend
}

// againstOther gives R against the baseline that the verdict rests on, or against all cores where that is the band's own.
func (r report) againstOther(k *verdict.Kernel) Cell {
	baseline := k.Recommendation.Against
	if baseline == k.Headline.Baseline {
		baseline = sample.AllCores
	}
	var c Cell
	for _, d := range k.Decisions {
		if d.Baseline == baseline && baseline != k.Headline.Baseline {
			if c.isEmpty() {
				c = c.sortedBy(d.Ratio.Value)
			}
			c = c.with(Line{Text: formatNumber(d.Ratio.Value), Aside: handling(d), warnings: d.Warnings}, r.otherSize(k, d))
		}
	}
	if baseline != sample.AllCores {
		return c.with(quiet(baselinePhrase(baseline)))
	}
	return c
}
