package page

import (
	"fmt"
	"math"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/report"
)

// variants returns a kernel's decisions against one baseline. Either may be nil.
func variants(k *verdict.Kernel, baseline string) (resident, roundtrip *verdict.Decision) {
	for _, d := range k.Decisions {
		switch {
		case d.Baseline != baseline:
		case d.Variant == sample.Resident:
			resident = d
		default:
			roundtrip = d
		}
	}
	return resident, roundtrip
}

// pair draws one figure of both variants: a solid shape for resident, a ring for the round trip.
func (s scale) pair(resident, roundtrip *verdict.Decision, of func(*verdict.Decision) stats.Estimate) []mark {
	var marks []mark
	if roundtrip != nil {
		marks = append(marks, s.interval(of(roundtrip)), s.point(ring, of(roundtrip).Value))
	}
	if resident != nil {
		marks = append(marks, s.interval(of(resident)), s.point(dot, of(resident).Value))
	}
	return marks
}

func (l layout) ratios() section {
	kernels := analyze.Filter(l.bestKernels(), func(k *verdict.Kernel) bool { return k.Headline.Ratio.Known() })
	values := []float64{0.04, 2}
	for _, k := range kernels {
		for _, d := range k.Decisions {
			values = append(values, d.Ratio.Value, d.Ratio.Lo, d.Ratio.Hi)
		}
	}
	s := across.logSpan(values)
	s = s.withTicks(brief(report.FormatNumber), append([]float64{1, 0.1, 0.5}, s.powers(10, 1)...))

	var zones []zone
	to := math.Inf(1)
	for _, b := range verdict.Bands {
		zones, to = append(zones, zone{b.From, to, bandTones[b.Band]}), b.From
	}

	t := laneTable("Kernel", s, "R, GPU speed ÷ CPU speed", "log scale", zones, column{Title: "Resident"}, column{Title: "With transfers"},
		column{Title: "Against all cores"}, column{Title: "Recommendation"})
	for _, k := range kernels {
		d := k.Headline
		resident, paid := variants(k, d.Baseline)
		name := l.batchHeading(k, d.Size)
		if d.Baseline != sample.OneCore {
			name = name.with(quiet("against " + report.BaselinePhrase(d.Baseline)))
		}
		t.add(l.key(k.Case), name, lane(s.pair(resident, paid, func(d *verdict.Decision) stats.Estimate { return d.Ratio })...),
			ratio(resident), ratio(paid), againstAllCores(k), advice(k.Recommendation))
	}
	return section{ID: "ratio", Tab: "Speed ratio", Title: "How much faster is the GPU?",
		Lead: "Every device against one core, at the batch that decides. Right of 1 the GPU is faster. A solid shape is the resident GPU, a ring the GPU with transfers, " +
			"and a line through either its interval. A band with a question mark is not certain.",
		Blocks: []block{{Legend: bandLegend(), Table: t}}}
}

func bandLegend() []line {
	var legend []line
	for i, b := range slices.Backward(verdict.Bands[:]) {
		from := fmt.Sprintf("R from %g:", b.From)
		if b.From == 0 {
			from = fmt.Sprintf("R below %g:", verdict.Bands[i-1].From)
		}
		legend = append(legend, line{Badge: string(b.Band), Tone: bandTones[b.Band], Text: from, Aside: b.Meaning})
	}
	return legend
}

func againstAllCores(k *verdict.Kernel) cell {
	var c cell
	for _, d := range k.Decisions {
		if d.Baseline == sample.AllCores && d.Baseline != k.Headline.Baseline {
			if len(c.Lines) == 0 {
				c = c.sortedBy(d.Ratio.Value)
			}
			c = c.with(line{Text: report.FormatNumber(d.Ratio.Value), Aside: handling(d), Warnings: d.Warnings})
		}
	}
	return c
}

var adviceNames = map[verdict.Advice]string{
	verdict.UseGPU: "GPU", verdict.GPUIfResident: "GPU if resident", verdict.UseAsHelper: "GPU as a helper", verdict.UseCPU: "CPU", verdict.Unsure: "Unsure",
}

func advice(r verdict.Recommendation) cell {
	c := words(adviceNames[r.Advice])
	if r.Advice == verdict.Unsure && r.Leans != "" {
		return c.with(quiet("leans to " + adviceNames[r.Leans]))
	}
	return c
}
