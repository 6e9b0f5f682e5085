package view

import (
	"math"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample/lists"
)

var limitNames = map[verdict.Limit]string{
	verdict.ByFloor: "the dispatch floor", verdict.ByTransfers: "the transfers", verdict.ByMemory: "memory", verdict.ByArithmetic: "arithmetic",
}

// limitOf says what takes the most of a kernel's time, or is empty.
func limitOf(roof *verdict.Roofline) string {
	switch {
	case roof == nil:
		return ""
	case roof.ResidentLimit != "" && roof.ResidentLimit != roof.Limit:
		return limitNames[roof.Limit] + "; without them, " + limitNames[roof.ResidentLimit]
	}
	return limitNames[roof.Limit]
}

func formatOperations(perSecond float64) string { return formatRate(perSecond, "op") }

func (r report) limits() Section {
	kernels := lists.Filter(distinct(slices.Concat(r.Headlines, r.best)), func(k *verdict.Kernel) bool { return k.Roofline != nil })
	rooflines := Block{Title: "Rooflines", detail: Page,
		Guide: "The line is the most that the device can do: memory sets its slope, and arithmetic its flat top. The point is the resident kernel, floor included. " +
			"Far below the line, tuning or a larger batch can help; on it, only doing less work can."}
	return Section{ID: "limits", Tab: "Limits", Title: "What limits it?",
		Blocks: []Block{r.limitTable(kernels), withPlots(rooflines, kernels, r.roofline), r.arithmetic()}}
}

func (r report) limitTable(kernels []*verdict.Kernel) Block {
	t := NewTable(figures("Kernel"), prose("Limited by"), figures("Transfers"), figures("Floor"), figures("Kernel alone"), figures("Of the roof"))
	for _, k := range kernels {
		if roof := k.Roofline; roof.Limit != "" || stats.IsFinite(roof.OfRoof) {
			t.add("", r.batchHeading(k, roof.Size), words(limitOf(roof)), figure(roof.TransfersNs, formatTime), figure(roof.FloorNs, formatTime),
				figure(roof.KernelNs, formatTime), figure(roof.OfRoof, formatShare))
		}
	}
	return Block{Table: t.foldedAfterMany(), Lead: "The parts of one batch's time, back to back and in the best way. " +
		"At 100% of the roof, the kernel alone is as fast as the device's memory or arithmetic allows."}
}

// roofline returns nil where the kernel's operations or either of the device's peaks are unknown.
func (r report) roofline(k *verdict.Kernel) *Plot {
	roof := k.Roofline
	ridge := roof.PeakOpsPerSecond / roof.PeakBytesPerSecond
	if !stats.IsFinite(ridge) || !stats.IsFinite(roof.Intensity) || !stats.IsFinite(roof.OpsPerSecond) {
		return nil
	}
	roofAt := func(intensity float64) float64 {
		return math.Min(roof.PeakOpsPerSecond, intensity*roof.PeakBytesPerSecond)
	}
	point := func(intensity, rate float64) Point {
		return Point{X: intensity, Y: rate, Tip: formatNumber(intensity) + " operations a byte: " + formatOperations(rate)}
	}
	style, from, to := r.style(k.Case), min(ridge, roof.Intensity)/8, max(ridge, roof.Intensity)*8
	p := &Plot{Caption: r.batchHeading(k, roof.Size).Lines, XTitle: "Operations a byte", YTitle: "Rate of " + roof.Type + " operations",
		Curves: []Curve{
			{Name: "The device's roof", Style: CPUStyle, Dash: Solid, Bare: true, Points: []Point{{X: from, Y: roofAt(from)}, {X: ridge, Y: roofAt(ridge)}, {X: to, Y: roofAt(to)}}},
			{Name: "The kernel", Style: style, Dash: Solid, Points: []Point{point(roof.Intensity, roof.OpsPerSecond)}},
		},
		Table: &Table{Kind: Grid, Columns: []Column{figures("Of"), figures("Operations a byte"), figures("Rate")}}}
	p.Table.AddText("The kernel", formatNumber(roof.Intensity), formatOperations(roof.OpsPerSecond))
	p.Table.AddText("The roof above it", formatNumber(roof.Intensity), formatOperations(roofAt(roof.Intensity)))
	p.Table.AddText("The roof's corner", formatNumber(ridge), formatOperations(roof.PeakOpsPerSecond))
	xs, ys := p.values()
	p.X, p.Y = horizontal.logarithmic(brief(formatNumber), xs...), vertical.logarithmic(brief(rateOf("")), ys...)
	return p
}

func (r report) arithmetic() Block {
	axis := horizontal.linear(brief(rateOf("")), append(lists.Map(r.Arithmetic, func(a *analyze.Arithmetic) float64 { return stats.OrElse(a.OpsPerSecond.Value, 0) }), 0)...)
	t := NewTable(figures("Type"), axis.column("Operations a second", "longer is faster"), figures("Peak"), prose("By the clock of"))
	t.Kind = Dense
	for _, a := range r.Arithmetic {
		t.add(r.style(a.Case), r.heading(a.Type, a.Case).checked(a.Best.Verified), marks(axis.span(bar, 0, a.OpsPerSecond.Value)),
			estimate(a.OpsPerSecond, formatOperations, a.Best.Warnings...), words("the "+string(a.Clock)))
	}
	return Block{Title: "Peak arithmetic", Lead: "A multiply-add counts as two operations.", Table: t.foldedAfterMany()}
}
