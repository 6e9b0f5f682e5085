package view

import (
	"slices"

	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample/lists"
)

// A placement is one way to run all of a frame's kernels.
type placement struct {
	name  string
	where string // what its name says of every member
	total verdict.Placement
	item  func(verdict.BudgetItem) (ns float64, onGPU bool)
}

const onTheCPU, onTheGPU = " on the CPU", " on the GPU"

func placementsOf(b *verdict.Budget) []placement {
	return []placement{
		{"Best placement", "", b.Best, func(i verdict.BudgetItem) (float64, bool) { return i.BestNs, i.OnGPU }},
		{"All on the CPU", onTheCPU, b.AllCPU, func(i verdict.BudgetItem) (float64, bool) { return i.CPUNs, false }},
		{"All on the GPU, with transfers", onTheGPU, b.AllRoundtrip, func(i verdict.BudgetItem) (float64, bool) { return i.RoundtripNs, i.Kernel != nil }},
		{"All on the GPU, resident", onTheGPU, b.AllGPU, func(i verdict.BudgetItem) (float64, bool) { return i.GPUNs, i.Kernel != nil }},
	}
}

// isShared reports whether a budget says more than one kernel's margin does.
func isShared(b *verdict.Budget) bool { return len(b.Items)+len(b.LeftOut) > 1 }

// leads reports whether a budget belongs in the answer: whether a verdict of its machine names its device.
func leads(m *verdict.Machine, b *verdict.Budget) bool {
	return isShared(b) && slices.ContainsFunc(m.Headlines, func(k *verdict.Kernel) bool {
		return hasFrames(k) && k.Backend == b.Backend && k.Device == b.Device && k.Group == b.Group
	})
}

// budget stacks a group's kernels against the deadline, in each placement.
func (r report) budget(b *verdict.Budget) Block {
	placements := lists.Filter(placementsOf(b), func(p placement) bool { return stats.IsFinite(p.total.Ns) })
	axis := horizontal.linear(brief(formatTime), append(lists.Map(placements, func(p placement) float64 { return p.total.Ns }), 0, b.DeadlineNs)...)
	t := NewTable(figures("Placement"), axis.column("Time for one frame", "the line is the deadline"), figures("Total"), figures("Margin"), prose("Its parts"))
	t.Kind = Dense
	for i, p := range placements {
		stack, parts, from := []Mark{axis.point(limit, b.DeadlineNs)}, []string{}, 0.0
		for _, item := range b.Items {
			ns, onGPU := p.item(item)
			style, where := CPUStyle, onTheCPU
			if onGPU {
				style, where = r.style(item.Case), onTheGPU
			}
			m := axis.span(part, from, from+ns).in(style).named(item.Workload)
			m.Title = item.Workload + " " + formatTime(ns) + where
			if p.where == where {
				where = "" // the placement's name says it
			}
			stack, parts, from = append(stack, m), append(parts, item.Workload+" "+formatTime(ns)+where), from+ns
		}
		name := Line{Text: p.name}
		if i == 0 {
			name.Strong, name.warnings = true, b.Warnings
		}
		t.add("", lines(name), marks(stack...), figure(p.total.Ns, formatTime),
			lines(marginLine(p.total.Margin, p.total.Misses())).sortedBy(p.total.Margin), words(join(", ", parts...)))
	}
	return Block{Title: join(" of ", "Frame budget", b.Group) + " on " + longName(b.Backend, b.Device, b.Software), Table: t,
		Lead: r.assumptions(b), Alerts: leftOutAlerts(b)}
}

// assumptions says what a budget takes for granted, and how its members differ from the usual.
func (r report) assumptions(b *verdict.Budget) string {
	sentences := []string{"The deadline is " + r.deadline() + ". The kernels run one after another, and each pays for its own transfers; a chain that keeps its data on the GPU would pay less, which a pipeline file can measure."}
	if b.Basis == verdict.AtFrameRate {
		sentences = append(sentences, "The times are from running once a frame.")
	}
	if b.Late {
		sentences = append(sentences, "The times are those of the later samples, which miss a deadline that the medians meet.")
	}
	for _, kind := range []struct {
		label string
		fits  func(verdict.BudgetItem) bool
	}{
		{"With no GPU version", func(i verdict.BudgetItem) bool { return i.Kernel == nil }},
		{"Measured through another API", func(i verdict.BudgetItem) bool { return i.Kernel != nil && i.Backend != b.Backend }},
		{"Unverified", func(i verdict.BudgetItem) bool { return i.Kernel != nil && !i.Kernel.Verified }},
	} {
		if items := lists.Filter(b.Items, kind.fits); len(items) > 0 {
			sentences = append(sentences, kind.label+": "+join(", ", lists.Map(items, func(i verdict.BudgetItem) string { return i.Workload })...)+".")
		}
	}
	return join(" ", sentences...)
}

func leftOutAlerts(b *verdict.Budget) []Alert {
	if len(b.LeftOut) == 0 {
		return nil
	}
	names := lists.Map(b.LeftOut, func(out verdict.LeftOut) string { return out.Workload + ", which " + string(out.Why) })
	return []Alert{{Tone: yellow, Title: "Left out: " + join("; ", names...) + ".", Text: "The whole frame takes longer than this shows."}}
}
