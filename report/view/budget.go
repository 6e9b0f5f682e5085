package view

import (
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
)

// A placement is one way to run all of a frame's kernels.
type placement struct {
	name  string
	total verdict.Placement
	item  func(verdict.BudgetItem) (ns float64, onGPU bool)
}

func placementsOf(b *verdict.Budget) []placement {
	return []placement{
		{"Best placement", b.Best, func(i verdict.BudgetItem) (float64, bool) { return i.BestNs, i.OnGPU }},
		{"All on the CPU", b.AllCPU, func(i verdict.BudgetItem) (float64, bool) { return i.CPUNs, false }},
		{"All on the GPU, with transfers", b.AllRoundtrip, func(i verdict.BudgetItem) (float64, bool) { return i.RoundtripNs, i.Kernel != nil }},
		{"All on the GPU, resident", b.AllGPU, func(i verdict.BudgetItem) (float64, bool) { return i.GPUNs, i.Kernel != nil }},
	}
}

// isShared reports whether a budget says more than one kernel's margin does.
func isShared(b *verdict.Budget) bool { return len(b.Items)+len(b.LeftOut) > 1 }

// leads reports whether a budget belongs in the answer: whether a verdict there names its device.
func (r report) leads(b *verdict.Budget) bool {
	return isShared(b) && slices.ContainsFunc(r.Headlines, func(k *verdict.Kernel) bool {
		return hasFrames(k) && k.Backend == b.Backend && k.Device == b.Device && k.Group == b.Group
	})
}

// budget stacks a group's kernels against the deadline, in each placement.
func (r report) budget(b *verdict.Budget) Block {
	placements := analyze.Filter(placementsOf(b), func(p placement) bool { return isKnown(p.total.Ns) })
	axis := horizontal.linear(brief(formatTime), append(each(placements, func(p placement) float64 { return p.total.Ns }), 0, b.DeadlineNs)...)
	t := NewTable(figures("Placement"), axis.column("Time for one frame", "the line is the deadline"), figures("Total"), figures("Margin"), prose("Its parts"))
	t.Kind = Dense
	for i, p := range placements {
		stack, parts, from := []Mark{axis.point(limit, b.DeadlineNs)}, []string{}, 0.0
		for _, item := range b.Items {
			ns, onGPU := p.item(item)
			style, where := CPUStyle, " on the CPU"
			if onGPU {
				style, where = r.style(item.Case), " on the GPU"
			}
			m := axis.span(part, from, from+ns).in(style).named(item.Workload)
			m.Title = item.Workload + " " + formatTime(ns) + where
			if i > 0 {
				where = "" // the placement's name says it
			}
			stack, parts, from = append(stack, m), append(parts, item.Workload+" "+formatTime(ns)+where), from+ns
		}
		t.add("", lines(Line{Text: p.name, Strong: i == 0}), marks(stack...), lines(Line{Text: formatTime(p.total.Ns), warnings: b.Warnings}).sortedBy(p.total.Ns),
			lines(marginLine(p.total.Margin, p.total.Misses())).sortedBy(p.total.Margin), words(join(", ", parts...)))
	}
	return Block{Title: join(" of ", "Frame budget", b.Group) + " on " + longName(b.Backend, b.Device, b.Software), Table: t,
		Lead: "The deadline is " + r.deadline() + ". The kernels run one after another, and each pays for its own transfers."}
}

func (r report) frame() Section {
	others := analyze.Filter(r.Budgets, func(b *verdict.Budget) bool { return isShared(b) && !r.leads(b) })
	return Section{ID: "frame", Tab: "Frame", Title: "Does it fit in a frame?",
		Lead:   "The deadline is " + r.deadline() + ". A margin is that deadline divided by the time that a frame's work takes.",
		Blocks: append([]Block{r.margins()}, blocksOf(r, others, 2, "more budget", r.budget)...)}
}

func (r report) margins() Block {
	kernels := analyze.Filter(r.best, func(k *verdict.Kernel) bool { return k.Headline.Margin.Known() })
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
			lines(margin(onCPU), quiet(baselinePhrase(k.Headline.Baseline))).sortedBy(onCPU.Value), smallestBatch(resident, roundtrip))
	}
	return Block{Title: "Each kernel, if it ran alone", Table: t.foldedAfterMany(), Lead: "The p99 margin holds for all but the slowest 1% of samples.",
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
	return lines(first, quiet(formatInterval(d.Margin.Estimate, formatNumber))).sortedBy(d.Margin.Value)
}

func smallestBatch(decisions ...*verdict.Decision) Cell {
	var c Cell
	for _, d := range distinct(decisions) {
		text := formatBatch(d.Margin.MinBatch)
		switch {
		case !isKnown(d.Margin.MinBatch):
			text = "none"
		case d.Margin.OrLess:
			text += " or less"
		}
		c = c.with(Line{Text: text, Aside: handling(d)}).sortedBy(d.Margin.MinBatch)
	}
	return c
}
