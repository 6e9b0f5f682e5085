package page

import (
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/report"
)

func (l layout) mixed() section {
	kernels := l.bestKernels()
	return section{ID: "mixed", Tab: "Together", Title: "Do the CPU and GPU gain by working together?",
		Lead: "One thread feeds the GPU while the other cores run the CPU's version. The GPU may add to the total, or take memory bandwidth from the cores. " +
			"Right of the upright line it helps; left of it, the cores do better alone.",
		Blocks: []block{l.mixedGains(kernels), l.mixedBeside(kernels)}}
}

func (l layout) mixedGains(kernels []*verdict.Kernel) block {
	kernels = analyze.Filter(kernels, func(k *verdict.Kernel) bool { return k.Mixed != nil })
	values := []float64{-0.1, 0.1}
	for _, k := range kernels {
		values = append(values, k.Mixed.Gain.Value, k.Mixed.Gain.Lo, k.Mixed.Gain.Hi)
	}
	s := across.linear(brief(report.FormatChange), values...)
	t := laneTable("Kernel", s, "Gain over all cores alone", "", nil,
		column{Title: "Gain"}, column{Title: "Together"}, column{Title: "All cores alone"}, column{Title: "GPU alone"}, column{Title: "GPU's share"})
	for _, k := range kernels {
		m, rate := k.Mixed, rateOf(k.Unit)
		gain := m.Gain.Value
		fewRounds := analyze.Filter(k.Headline.Warnings, func(w analyze.Warning) bool { return w.Kind == analyze.WarnFewRounds && !m.Gain.HasInterval() })
		t.add(l.key(k.Case), l.batchHeading(k, m.Size),
			lane(s.span(box, min(0, gain), max(0, gain)), s.interval(m.Gain), s.point(limit, 0), s.point(dot, gain)),
			estimate(m.Gain, report.FormatChange, slices.Concat(k.Warnings, fewRounds)...), figure(m.Rate.Value, rate), figure(m.AllCoresRate.Value, rate),
			figure(m.GPUAloneRate.Value, rate), figure(m.GPUShare, report.FormatShare))
	}
	return block{Table: t}
}

func (l layout) mixedBeside(kernels []*verdict.Kernel) block {
	t := newTable(column{Title: "On the GPU"}, column{Title: "Its rate"}, column{Title: "Its rate alone"},
		column{Title: "On the cores", Prose: true}, column{Title: "Their rate"}, column{Title: "Their rate alone"})
	for _, k := range kernels {
		for _, m := range k.Beside {
			t.add("", l.kernelHeading(k), estimate(m.GPURate, rateOf(k.Unit), k.Warnings...), estimate(m.GPUAloneRate, rateOf(k.Unit)),
				words(m.With), estimate(m.CPURate, rateOf(m.CPUUnit)), estimate(m.AllCoresRate, rateOf(m.CPUUnit)))
		}
	}
	return block{Title: "Beside another workload", Lead: "Two workloads' units do not add, so each rate stands beside its rate alone.", Table: t}
}
