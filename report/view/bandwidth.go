package view

import (
	"slices"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

var byteRate = measure{"Bandwidth", func(s *analyze.Series) stats.Estimate { return s.BytesPerSecond }, formatBandwidth, true}

func (r report) bandwidth() Section {
	byPath := slices.SortedStableFunc(slices.Values(r.Bandwidths), func(a, b *analyze.Bandwidth) int { return strings.Compare(a.Path, b.Path) })
	curves := lists.Filter(lists.Map(byPath, func(b *analyze.Bandwidth) *analyze.Curve { return b.Curve }), isSwept)
	charts := Block{Title: "Against size", detail: Page,
		Guide: "Higher is faster. Small buffers are held back by the dispatch floor, and a peak is usually a cache. Where a line levels off, memory or the bus is the limit."}
	return Section{ID: "bandwidth", Tab: "Bandwidth", Title: "How fast does data move?",
		Lead: "Bytes read plus bytes written, in GB/s of 10⁹ bytes by the host's clock; “without the wait” is by the device's. " +
			"The figures come from the largest buffer, since a small one may sit in a cache.",
		Blocks: []Block{r.bandwidthTable(sample.PathDevice, r.Bandwidths), r.bandwidthTable(sample.PathHost, r.Bandwidths),
			r.overlays(charts, byteRate, curves, func(c *analyze.Curve) string { return c.Params }), r.bandwidthShares()}}
}

// bandwidthSummary stands on the first screen where there is no verdict.
func (r report) bandwidthSummary() Block {
	b := r.bandwidthTable(sample.PathDevice, lists.Filter(r.Bandwidths, func(b *analyze.Bandwidth) bool { return b.Peak }))
	b.Title = "Best bandwidth within the device"
	return b
}

func (r report) bandwidthTable(path string, all []*analyze.Bandwidth) Block {
	onPath := lists.Filter(all, func(b *analyze.Bandwidth) bool { return (b.Path == sample.PathHost) == (path == sample.PathHost) })
	values := []float64{0}
	for _, b := range onPath {
		values = append(values, b.Largest.BytesPerSecond.Value)
	}
	s := horizontal.linear(brief(func(rate float64) string { return formatNumber(rate / 1e9) }), values...)
	t := NewTable(figures("Workload"), s.column("GB/s", "longer is faster"), figures("Bandwidth"), figures("Without the wait"), figures("Buffer"))
	t.Kind = Dense
	for _, b := range slices.Concat(lists.GroupBy(onPath, func(b *analyze.Bandwidth) string { return b.Workload })...) {
		rate := b.Largest.BytesPerSecond
		name := r.caseHeading(b.Case, "").checked(b.Largest.Verified)
		t.add(r.style(b.Case), name, marks(s.span(bar, 0, rate.Value)), estimate(rate, formatBandwidth, b.Largest.HostWarnings()...),
			figure(b.OnDevice, formatBandwidth), sizeCell(b.Largest.Size, b.Largest.Unit))
	}
	if path == sample.PathHost {
		return Block{Title: "Between host and device", Table: t.foldedAfterMany()}
	}
	return Block{Title: "Within the device", Table: t.foldedAfterMany()}
}

func (r report) bandwidthShares() Block {
	kernels := lists.Filter(r.best, func(k *verdict.Kernel) bool { return stats.IsFinite(k.BandwidthShare) })
	values := []float64{0, 1}
	for _, k := range kernels {
		values = append(values, k.BandwidthShare)
	}
	s := horizontal.linear(brief(formatShare), values...)
	t := NewTable(figures("Kernel"), s.column("Share of the device's best bandwidth", ""), figures("Share"), figures("It moves"), figures("Batch"))
	t.Kind = Dense
	for _, k := range kernels {
		t.add(r.style(k.Case), r.kernelHeading(k), marks(s.span(bar, 0, k.BandwidthShare)), figure(k.BandwidthShare, formatShare),
			figure(k.BytesPerSecond, formatBandwidth), sizeNamesOf(r.Facts, k.Case, k.Unit).cell(k.Headline.Size))
	}
	return Block{Title: "What the kernels use", Table: t.foldedAfterMany(),
		Lead: "Near 100%, memory is the limit, and only moving fewer bytes will help. A small share means too small a batch, or a kernel bound by its arithmetic."}
}
