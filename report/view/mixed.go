package view

import (
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample/lists"
)

func (r report) mixed() Section {
	kernels := r.best
	return Section{ID: "mixed", Tab: "Together", Title: "Do the CPU and GPU gain by working together?",
		Lead:   "In a mixed run, one thread feeds the GPU while the other cores run the CPU's version. The GPU may add to the total, or take memory bandwidth from the cores.",
		Guide:  "Right of the vertical line it helps; left of it, the cores do better alone.",
		Blocks: []Block{r.mixedGains(kernels), r.mixedBeside(kernels)}}
}

func (r report) mixedGains(kernels []*verdict.Kernel) Block {
	kernels = lists.Filter(kernels, func(k *verdict.Kernel) bool { return k.Mixed != nil })
	values := []float64{-0.1, 0.1}
	for _, k := range kernels {
		values = append(values, k.Mixed.Gain.Value, k.Mixed.Gain.Lo, k.Mixed.Gain.Hi)
	}
	s := horizontal.linear(brief(formatChange), values...)
	t := NewTable(figures("Kernel"), s.column("Gain over all cores alone", ""),
		figures("Gain"), figures("Together"), figures("All cores alone"), figures("GPU alone"), figures("GPU's share"))
	for _, k := range kernels {
		m, rate := k.Mixed, rateOf(k.Unit)
		gain := m.Gain.Value
		fewRounds := lists.Filter(k.Headline.Warnings, func(w analyze.Warning) bool { return w.Kind == analyze.WarnFewRounds && !m.Gain.HasInterval() })
		name := r.batchHeading(k, m.Size)
		if !m.Paid {
			name = name.with(quiet("the GPU moved no data"))
		} else if !m.Way.Plain() {
			name = name.with(quiet(wayName(m.Way)))
		}
		t.add(r.style(k.Case), name,
			marks(s.span(box, min(0, gain), max(0, gain)), s.interval(m.Gain), s.point(limit, 0), s.point(dot, gain)),
			estimate(m.Gain, formatChange, slices.Concat(k.Warnings, fewRounds)...), figure(m.Rate.Value, rate), figure(m.AllCoresRate.Value, rate),
			figure(m.GPUAloneRate.Value, rate), figure(m.GPUShare, formatShare))
	}
	return Block{Table: t.foldedAfterMany()}
}

func (r report) mixedBeside(kernels []*verdict.Kernel) Block {
	t := NewTable(figures("On the GPU"), figures("Its rate"), figures("Its rate alone"),
		prose("On the cores"), figures("Their rate"), figures("Their rate alone"))
	for _, k := range kernels {
		for _, m := range k.Beside {
			t.add("", r.kernelHeading(k), estimate(m.GPURate, rateOf(k.Unit), k.Warnings...), estimate(m.GPUAloneRate, rateOf(k.Unit)),
				words(m.With), estimate(m.CPURate, rateOf(m.CPUUnit)), estimate(m.AllCoresRate, rateOf(m.CPUUnit)))
		}
	}
	return Block{Title: "Beside another workload", Lead: "Two workloads' units do not add, so each rate stands beside its rate alone.", Table: t.foldedAfterMany()}
}
