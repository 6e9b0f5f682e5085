package page

import (
	"slices"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/report"
)

var byteRate = measure{"Bandwidth", func(s *analyze.Series) stats.Estimate { return s.BytesPerSecond }, report.FormatBandwidth, true}

func (l layout) bandwidth() section {
	var plots []*plot
	for _, same := range l.bandwidthsByWorkload() {
		var curves []*analyze.Curve
		for _, b := range same {
			if isSwept(b.Curve) {
				curves = append(curves, b.Curve)
			}
		}
		plots = append(plots, l.overlay(same[0].Workload, byteRate, curves, func(c *analyze.Curve) string { return c.Params })...)
	}
	s := section{ID: "bandwidth", Tab: "Bandwidth", Title: "How fast does data move?",
		Lead: "Bytes read plus bytes written, in GB/s of 10⁹ bytes by the host's clock; “without the wait” is by the device's. " +
			"The figures come from the largest buffer, since a small one may sit in a cache."}
	s.Blocks = []block{l.bandwidthTable(sample.PathDevice, l.Bandwidths), l.bandwidthTable(sample.PathHost, l.Bandwidths),
		block{Title: "Against size", Lead: "Higher is faster. Small buffers are held back by the dispatch floor, and a hump is usually a cache. Where a line levels off, memory or the bus is the limit."}.withPlots(plots),
		l.bandwidthShares()}
	return s
}

// bandwidthsByWorkload puts those within the device first.
func (l layout) bandwidthsByWorkload() [][]*analyze.Bandwidth {
	byPath := analyze.GroupBy(l.Bandwidths, func(b *analyze.Bandwidth) string { return b.Path })
	slices.SortFunc(byPath, func(a, b []*analyze.Bandwidth) int { return strings.Compare(a[0].Path, b[0].Path) })
	return analyze.GroupBy(slices.Concat(byPath...), func(b *analyze.Bandwidth) string { return b.Workload })
}

// bandwidthSummary stands on the first screen where there is no verdict.
func (l layout) bandwidthSummary() block {
	b := l.bandwidthTable(sample.PathDevice, analyze.Filter(l.Bandwidths, func(b *analyze.Bandwidth) bool { return b.Peak }))
	b.Title = "Best bandwidth within the device"
	return b
}

func (l layout) bandwidthTable(path string, all []*analyze.Bandwidth) block {
	onPath := analyze.Filter(all, func(b *analyze.Bandwidth) bool { return (b.Path == sample.PathHost) == (path == sample.PathHost) })
	values := []float64{0}
	for _, b := range onPath {
		values = append(values, b.Largest.BytesPerSecond.Value)
	}
	s := across.linear(brief(func(rate float64) string { return report.FormatNumber(rate / 1e9) }), values...)
	t := laneTable("Workload", s, "GB/s", "longer is faster", nil, column{Title: "Bandwidth"}, column{Title: "Without the wait"}, column{Title: "Buffer"})
	t.Class += " dense"
	for _, b := range slices.Concat(analyze.GroupBy(onPath, func(b *analyze.Bandwidth) string { return b.Workload })...) {
		rate := b.Largest.BytesPerSecond
		name := l.caseHeading(b.Case, "").checked(b.Largest.Verified)
		t.add(l.key(b.Case), name, lane(s.span(bar, 0, rate.Value)), estimate(rate, report.FormatBandwidth, b.Largest.HostWarnings()...),
			figure(b.OnDevice, report.FormatBandwidth), size(b.Largest.Size, b.Largest.Unit))
	}
	if path == sample.PathHost {
		return block{Title: "Between host and device", Table: t}
	}
	return block{Title: "Within the device", Table: t}
}

func (l layout) bandwidthShares() block {
	kernels := analyze.Filter(l.bestKernels(), func(k *verdict.Kernel) bool { return report.IsKnown(k.BandwidthShare) })
	values := []float64{0, 1}
	for _, k := range kernels {
		values = append(values, k.BandwidthShare)
	}
	s := across.linear(brief(report.FormatShare), values...)
	t := laneTable("Kernel", s, "Share of the device's best bandwidth", "", nil, column{Title: "Share"}, column{Title: "It moves"}, column{Title: "Batch"})
	t.Class += " dense"
	for _, k := range kernels {
		t.add(l.key(k.Case), l.kernelHeading(k), lane(s.span(bar, 0, k.BandwidthShare)), figure(k.BandwidthShare, report.FormatShare),
			figure(k.BytesPerSecond, report.FormatBandwidth), size(k.Headline.Size, k.Unit))
	}
	return block{Title: "What the kernels use", Table: t,
		Lead: "Near 100%, memory is the limit, and only moving fewer bytes will help. A small share means too small a batch, or a kernel bound by its arithmetic."}
}
