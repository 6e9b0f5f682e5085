package view

import (
	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample/lists"
)

func (r report) frame() Section {
	var others []*verdict.Budget
	for _, m := range r.Machines {
		others = append(others, lists.Filter(m.Budgets, func(b *verdict.Budget) bool { return isShared(b) && !leads(m, b) })...)
	}
	return Section{ID: "frame", Tab: "Frame", Title: "Does it fit in a frame?",
		Lead:   "The deadline is " + r.deadline() + ". A margin is that deadline divided by the time that a frame's work takes.",
		Blocks: append([]Block{r.pacedCases(), r.margins()}, blocksOf(r, others, 2, "more budget", r.budget)...)}
}

func (r report) margins() Block {
	kernels := lists.Filter(r.best, func(k *verdict.Kernel) bool { return k.Headline.Margin.Known() })
	values := []float64{0.5, 2}
	for _, k := range kernels {
		for _, d := range k.Decisions {
			values = append(values, d.Margin.Value, d.Margin.Lo, d.Margin.Hi)
		}
		values = append(values, k.Headline.CPUMargin.Value)
	}
	axis := horizontal.logarithmic(brief(formatTimes), values...)
	t := NewTable(figures("Kernel"), axis.column("Margin", "log scale", axis.zone(axis.Lo, 1, red)),
		figures("Resident"), figures("With transfers"), figures("CPU"), figures("Smallest batch that meets the deadline"))
	for _, k := range kernels {
		resident, roundtrip := variants(k, k.Headline.Baseline)
		onCPU := k.Headline.CPUMargin
		chart := append(axis.pair(resident, roundtrip, func(d *verdict.Decision) stats.Estimate { return d.Margin.Estimate }),
			axis.point(limit, 1), axis.point(dot, onCPU.Value).in(CPUStyle))
		t.add(r.style(k.Case), r.kernelHeading(k), marks(chart...), marginCell(resident), marginCell(roundtrip),
			lines(margin(onCPU), quiet(cpuPhrase(k, k.Headline.Baseline))).sortedBy(onCPU.Value), smallestBatch(resident, roundtrip))
	}
	return Block{Title: "Each kernel's margin back to back, if it ran alone", Table: t.foldedAfterMany(), Lead: "The p99 margin holds for all but the slowest 1% of samples.",
		Guide: "Further right is safer, and the red zone misses the deadline. A solid shape is the resident GPU, a ring the GPU with transfers, and a hollow square the CPU."}
}

func marginCell(d *verdict.Decision) Cell {
	if d == nil {
		return words(unknown)
	}
	first := margin(d.Margin)
	first.warnings = d.Warnings
	if d.Margin.P99 < d.Margin.Value { // they are equal where there is one sample, and so no tail
		first.Aside = "p99 " + formatTimes(d.Margin.P99)
	}
	return lines(first, quiet(join("; ", formatInterval(d.Margin.Estimate, formatNumber), marginCaveat(d.Margin)))).sortedBy(d.Margin.Value)
}

func smallestBatch(decisions ...*verdict.Decision) Cell {
	var c Cell
	for _, d := range distinct(decisions) {
		text := formatBatch(d.Margin.MinBatch)
		switch {
		case !stats.IsFinite(d.Margin.MinBatch):
			text = "none"
		case d.Margin.OrLess:
			text += " or less"
		}
		c = c.with(Line{Text: text, Aside: handling(d)}).sortedBy(d.Margin.MinBatch)
	}
	return c
}
