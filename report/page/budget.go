package page

import (
	"fmt"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	"vkperf/report"
)

// A placement is one way to run all of a frame's kernels.
type placement struct {
	name, hint string
	total      func(*verdict.Budget) verdict.Placement
	item       func(verdict.BudgetItem) (ns float64, onGPU bool)
}

var placements = []placement{
	{"All on the CPU", "one core or all, whichever is faster",
		func(b *verdict.Budget) verdict.Placement { return b.AllCPU },
		func(i verdict.BudgetItem) (float64, bool) { return i.CPUNs, false }},
	{"All on the GPU, resident", "no kernel pays for transfers",
		func(b *verdict.Budget) verdict.Placement { return b.AllGPU },
		func(i verdict.BudgetItem) (float64, bool) { return i.GPUNs, true }},
	{"All on the GPU, with transfers", "every kernel pays for its own",
		func(b *verdict.Budget) verdict.Placement { return b.AllRoundtrip },
		func(i verdict.BudgetItem) (float64, bool) { return i.RoundtripNs, true }},
	{"Best placement", "each where it is faster, transfers paid",
		func(b *verdict.Budget) verdict.Placement { return b.Best },
		func(i verdict.BudgetItem) (float64, bool) { return i.BestNs, i.OnGPU }},
}

// stack draws a placement's kernels end to end, against the deadline.
func (l layout) stack(b *verdict.Budget, p placement, s scale, named bool) cell {
	var marks []mark
	var from float64
	for _, item := range b.Items {
		ns, onGPU := p.item(item)
		m := s.span(part, from, from+ns).in(cpuKey)
		if onGPU {
			m = s.span(part, from, from+ns).in(l.key(item.Kernel.Case))
		}
		if m.Title = item.Kernel.Workload + ": " + report.FormatTime(ns); named {
			m = m.named(item.Kernel.Workload)
		}
		marks, from = append(marks, m), from+ns
	}
	return lane(append(marks, s.point(limit, b.DeadlineNs))...)
}

// budgetTimes returns what a scale for the budgets must span.
func budgetTimes(budgets []*verdict.Budget) []float64 {
	all := []float64{0}
	for _, b := range budgets {
		all = append(all, b.DeadlineNs)
		for _, p := range placements {
			all = append(all, p.total(b).Ns)
		}
	}
	return all
}

func budgetName(b *verdict.Budget) string {
	if len(b.Items) == 1 {
		return b.Items[0].Kernel.Workload + " alone"
	}
	return report.Join(": ", b.Group, counted(len(b.Items), "kernel"))
}

// isHeadline reports whether a verdict on the first screen names the budget's device.
func (l layout) isHeadline(b *verdict.Budget) bool {
	return slices.ContainsFunc(l.Headlines, func(k *verdict.Kernel) bool {
		return hasFrames(k) && k.Backend == b.Backend && k.Device == b.Device && k.Group == b.Group
	})
}

func (l layout) budgetSummary() block {
	budgets := analyze.Filter(l.Budgets, l.isHeadline)
	t := &table{Class: "cards budgets", Cards: true, Columns: []column{{Title: "Work in a frame"}}}
	for _, p := range placements {
		t.Columns = append(t.Columns, column{Title: p.name, Hint: p.hint})
	}
	var s scale
	s.lo, s.hi = s.extent(budgetTimes(budgets))
	for _, b := range budgets {
		cells := []cell{l.heading(budgetName(b), b.Items[0].Kernel.Case).checked(
			!slices.ContainsFunc(b.Items, func(item verdict.BudgetItem) bool { return !item.Kernel.Verified }))}
		cells[0].Lines[0].Warnings = b.Warnings
		for _, p := range placements {
			c := words(report.Unknown)
			if total := p.total(b); report.IsKnown(total.Ns) {
				first := margin(total.Margin, "margin"+between+report.FormatTime(total.Ns))
				first.Strong = true
				c = l.stack(b, p, s, false).with(first)
			}
			cells = append(cells, c)
		}
		t.add("", cells...)
	}
	return block{Title: "Frame budget: " + l.deadline(), Table: t}
}

func (l layout) deadline() string {
	return fmt.Sprintf("%s for %s at %s fps", report.FormatTime(l.Options.DeadlineNs()), frameName(l.Options.Frame), formatFPS(l.Options.FPS))
}

// frame stacks only groups of several kernels: the margin of one says it all.
func (l layout) frame() section {
	var first, rest []block
	for _, b := range l.Budgets {
		switch {
		case len(b.Items) < 2:
		case l.isHeadline(b):
			first = append(first, l.stackedBudget(b))
		default:
			rest = append(rest, l.stackedBudget(b))
		}
	}
	return section{ID: "frame", Tab: "Frame", Title: "Does it fit in a frame?",
		Lead:   "The deadline is " + l.deadline() + ". A margin is that deadline divided by the time that a frame's work takes.",
		Blocks: append(foldAfter(len(first), "more budget", append(first, rest...)), l.margins())}
}

func (l layout) stackedBudget(b *verdict.Budget) block {
	s := across.linear(brief(report.FormatTime), budgetTimes([]*verdict.Budget{b})...)
	t := laneTable("Placement", s, "Time for one frame", "", nil, column{Title: "Total"}, column{Title: "Margin"}, column{Title: "Its parts, in order", Prose: true})
	for _, p := range placements {
		total := p.total(b)
		if !report.IsKnown(total.Ns) {
			continue
		}
		var parts []string
		for _, item := range b.Items {
			ns, onGPU := p.item(item)
			parts = append(parts, fmt.Sprintf("%s %s on the %s", item.Kernel.Workload, report.FormatTime(ns), map[bool]string{false: "CPU", true: "GPU"}[onGPU]))
		}
		t.add("", lines(line{Text: p.name, Strong: true, Warnings: b.Warnings}, quiet(p.hint)), l.stack(b, p, s, true), figure(total.Ns, report.FormatTime),
			lines(margin(total.Margin, "")).sortedBy(total.Margin), lines(quiet(report.Join("\n", parts...))))
	}
	return block{Title: budgetName(b) + ", on " + l.name(b.Items[0].Kernel.Case), Table: t,
		Lead: "Kernels share a frame, so their times add up. A bar that passes the upright line misses the deadline."}
}

func (l layout) margins() block {
	kernels := analyze.Filter(l.bestKernels(), func(k *verdict.Kernel) bool { return k.Headline.Margin.Known() })
	values := []float64{0.5, 2}
	for _, k := range kernels {
		for _, d := range k.Decisions {
			values = append(values, d.Margin.Value, d.Margin.Lo, d.Margin.Hi)
		}
		values = append(values, k.Headline.CPUMargin.Value)
	}
	s := across.logarithmic(brief(times), values...)
	t := laneTable("Kernel", s, "Margin", "log scale", []zone{{s.lo, 1, red}},
		column{Title: "Resident"}, column{Title: "With transfers"}, column{Title: "CPU"}, column{Title: "Smallest batch", Hint: "that meets the deadline"})
	for _, k := range kernels {
		resident, paid := variants(k, k.Headline.Baseline)
		marks := []mark{s.point(limit, 1), s.point(dot, k.Headline.CPUMargin.Value).in(cpuKey)}
		marks = append(marks, s.pair(resident, paid, func(d *verdict.Decision) stats.Estimate { return d.Margin.Estimate })...)
		cpu := lines(margin(k.Headline.CPUMargin.Value, ""), quiet(report.BaselinePhrase(k.Headline.Baseline))).sortedBy(k.Headline.CPUMargin.Value)
		t.add(l.key(k.Case), l.kernelHeading(k), lane(marks...), marginCell(resident), marginCell(paid), cpu, smallestBatch(k))
	}
	return block{Title: "Each kernel, if it ran alone", Table: t,
		Lead: "Further right is safer, and the red zone misses the deadline. A solid shape is the resident GPU, a ring the GPU with transfers, and a hollow square the CPU. " +
			"The p99 margin holds for all but the slowest 1% of samples."}
}

func marginCell(d *verdict.Decision) cell {
	if d == nil {
		return words(report.Unknown)
	}
	first := margin(d.Margin.Value, "")
	first.Warnings = d.Warnings
	if d.Margin.P99 < d.Margin.Value { // they are equal where there is one sample, and so no tail
		first.Aside = "p99 " + times(d.Margin.P99)
	}
	return lines(first, quiet(report.FormatInterval(d.Margin.Estimate, report.FormatNumber))).sortedBy(d.Margin.Value)
}

func smallestBatch(k *verdict.Kernel) cell {
	describe := func(d *verdict.Decision) line {
		text := report.FormatBatch(d.Margin.MinBatch)
		switch {
		case !report.IsKnown(d.Margin.MinBatch):
			text = "none"
		case d.Margin.OrLess:
			text += " or less"
		}
		return line{Text: text, Aside: handling(d)}
	}
	c := lines(describe(k.Headline)).sortedBy(k.Headline.Margin.MinBatch)
	if paid := k.WithTransfers; paid != nil && paid != k.Headline {
		return c.with(describe(paid))
	}
	return c
}
