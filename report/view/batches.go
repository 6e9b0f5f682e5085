package view

import (
	"cmp"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

func (r report) batches() Section {
	s := Section{ID: "batch", Tab: "Batch size", Title: "From what batch size does the GPU win?"}
	// The kernels that have a verdict come first, side by side.
	swept := lists.Filter(distinct(slices.Concat(r.Headlines, r.best)), func(k *verdict.Kernel) bool { return slices.ContainsFunc(kernelCurves(k), isSwept) })
	charts := withPlots(Block{Guide: "Back to back, in the best way at each size. Lower is faster. A GPU's line is flat while its fixed cost dominates, and the break-even is where it passes below the CPU's for good. " +
		"Vertical lines mark the break-even that the verdict rests on, and the batch at which it was decided. Shaded bands are 95% intervals."}, swept, r.batchPlot)
	for _, same := range lists.GroupBy(charts.allPlots(), func(p *Plot) string { return p.Caption[0].Text }) {
		shareTimeAxis(same)
	}

	others := r.otherCurves()
	lone := lists.Filter(others, func(c *analyze.Curve) bool { return !isSwept(c) })
	for _, k := range r.best {
		if !slices.ContainsFunc(kernelCurves(k), isSwept) {
			lone = append(lone, kernelCurves(k)...)
		}
	}
	s.Blocks = slices.Concat([]Block{charts}, r.breakEvens(), []Block{r.otherPlots(lists.Filter(others, isSwept)), r.loneSizes(lone)})
	return s
}

func kernelCurves(k *verdict.Kernel) []*analyze.Curve { return slices.Concat(k.GPU, k.CPU) }

func isSwept(c *analyze.Curve) bool { return len(c.Series) > 1 }

var variantDashes = map[string]Dash{sample.Resident: Solid, sample.Roundtrip: Dashed, sample.OneCore: Solid, sample.AllCores: Dashed}

func (r report) batchPlot(k *verdict.Kernel) *Plot {
	p := r.againstSize(r.kernelHeading(k), batchTime, lists.Map(kernelCurves(k), func(c *analyze.Curve) trace {
		return trace{Curve{Name: variantName(c.Variant), Style: r.style(c.Case), Dash: cmp.Or(variantDashes[c.Variant], Dotted)}, c}
	}))
	if !slices.Contains(r.Headlines, k) {
		p.detail = Page
	}
	d := k.Deciding
	if d.BreakEven.Kind == verdict.BreakEvenMeasured {
		p.Guides = append(p.Guides, Guide{d.BreakEven.Value, "break-even " + formatBatch(d.BreakEven.Value)})
		p.Caption = append(p.Caption, quiet("the break-even that decides is "+handling(d)+", against "+cpuPhrase(k, d.Baseline)))
	}
	if size := float64(k.Size); size >= p.X.Lo && size <= p.X.Hi {
		p.Guides = append(p.Guides, Guide{size, "decided at " + sizeNamesOf(r.Facts, k.Case, k.Unit).brief(k.Size)})
	}
	level := func(name string, style Style, at func(size float64) float64) {
		from, to := p.X.At(0.001), p.X.At(0.999)
		p.Curves = append(p.Curves, Curve{Name: name, Style: style, Dash: Dotted, Bare: true, Points: []Point{{X: from, Y: at(from)}, {X: to, Y: at(to)}}})
	}
	if k.Floor != nil {
		level("Dispatch floor, "+formatTime(k.Floor.NoopNs.Value), r.style(k.Case), func(float64) float64 { return k.Floor.NoopNs.Value })
	}
	if d.Baseline == verdict.BaselineGiven {
		level(variantName(d.Baseline), CPUStyle, func(size float64) float64 { return d.CPUTimeNs.Value * size / float64(d.Size) })
	}
	return p
}

func (r report) breakEvens() []Block {
	even := NewTable(figures("Kernel"), prose("Against"), figures("Resident"), figures("With transfers"))
	costs := NewTable(figures("Kernel"), figures("Fixed cost"), figures("Cost of a unit"), figures("Overhead equals work at"), figures("Overhead is a tenth at"))
	even.Kind, costs.Kind = Dense, Dense
	for _, k := range r.best {
		for _, baseline := range baselinesOf(k) {
			resident, roundtrip := variants(k, baseline)
			cells := lists.Map([]*verdict.Decision{resident, roundtrip}, func(d *verdict.Decision) Cell {
				if d == nil || d.BreakEven.Kind == verdict.BreakEvenUnknown {
					return Cell{}
				}
				return breakEven(d.BreakEven, sizeNamesOf(r.Facts, k.Case, k.Unit))
			})
			if !cells[0].isEmpty() || !cells[1].isEmpty() {
				even.add("", r.kernelHeading(k), words(cpuPhrase(k, baseline)), cells[0], cells[1])
			}
		}
		if a := k.Headline.Amortise; stats.IsFinite(a.Half) {
			costs.add("", r.kernelHeading(k), figure(a.FixedNs, formatTime), figure(a.UnitNs, formatTime), figure(a.Half, formatBatch), figure(a.Tenth, formatBatch))
		}
	}
	tables := []Block{{Title: "Every break-even", Table: even.foldedAfterMany()}, {Title: "The batch that amortises the GPU's fixed cost", Table: costs.foldedAfterMany()}}
	return r.foldedOnPage("Every break-even, and the batch that amortises the GPU's fixed cost", tables...)
}

// otherCurves returns what no other section shows, such as a workload that only the CPU ran.
func (r report) otherCurves() []*analyze.Curve {
	shown, judged := map[*analyze.Curve]bool{}, map[*analyze.Series]bool{}
	for _, b := range r.Bandwidths {
		shown[b.Curve] = true
	}
	for _, a := range r.Arithmetic {
		shown[a.Curve] = true
	}
	for _, f := range r.Floors {
		shown[f.Chain], shown[f.BarrierChain] = true, true
	}
	for _, k := range r.Kernels {
		for _, c := range slices.Concat(k.Ways, k.CPU) {
			judged[c.Largest()] = true
		}
	}
	return lists.Filter(r.Curves, func(c *analyze.Curve) bool {
		isFloor := c.Workload == analyze.Dispatch && (c.Variant == sample.Empty || c.Variant == sample.Noop)
		return !shown[c] && !judged[c.Largest()] && !isFloor && c.Variant != sample.Mixed
	})
}

func (r report) otherPlots(curves []*analyze.Curve) Block {
	return r.overlays(Block{Title: "Measured, but in no verdict", Guide: "Lower is faster."}, batchTime, curves,
		func(c *analyze.Curve) string { return join(" ", c.Params, c.Variant) })
}

// loneSizes shows the curves of one point, which would make a poor chart.
func (r report) loneSizes(curves []*analyze.Curve) Block {
	values := []float64{0}
	for _, c := range curves {
		values = append(values, c.Largest().Host.Value, c.Largest().Host.Hi)
	}
	axis := horizontal.linear(brief(formatTime), values...)
	t := NewTable(figures("Case"), axis.column("Time for one batch", "shorter is faster"), figures("Time"), figures("Batch"), figures("Rate"))
	t.Kind = Dense
	for _, c := range distinct(curves) {
		series := c.Largest()
		name := r.caseHeading(c.Case, variantName(c.Variant)).checked(series.Verified)
		t.add(r.style(c.Case), name, marks(axis.span(bar, 0, series.Host.Value)), estimate(series.Host.Estimate, formatTime, series.HostWarnings()...),
			sizeCell(series.Size, series.Unit), figure(series.Rate.Value, rateOf(series.Unit)))
	}
	return Block{Title: "Measured at one size", Lead: "One size cannot show where the GPU overtakes the CPU. Collect with --sizes to see that.", Table: t.foldedAfterMany()}
}
