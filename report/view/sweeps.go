package view

import (
	"vkperf/analyze/verdict"
)

func (r report) sweeps() Section {
	return Section{ID: "sweep", Tab: "Parameters", Title: "Which parameters are fastest?", Lead: "Each rate is at the batch that decides.",
		Guide: "Longer is better, and the line at a bar's end is its interval.", Blocks: blocksOf(r, r.Sweeps, 3, "more sweep", r.sweep)}
}

func (r report) sweep(sweep *verdict.Sweep) Block {
	best := sweep.Kernels[0]
	values := []float64{0}
	for _, k := range sweep.Kernels {
		values = append(values, k.Headline.Rate.Value, k.Headline.Rate.Hi)
	}
	s := horizontal.linear(brief(rateOf("")), values...)
	t := NewTable(figures("Parameters"), s.column("Rate, in "+plural(best.Unit), ""), figures("Rate"), figures("Batch"), figures("Time"), figures("R"))
	for _, k := range sweep.Kernels {
		d, name := k.Headline, Line{Text: paramsName(k.Params)}
		if k.Best {
			name.Badge, name.Tone = "BEST", plain
		}
		t.add(r.style(k.Case), lines(name), marks(s.span(box, 0, d.Rate.Value), s.interval(d.Rate), s.point(notch, d.Rate.Value)),
			estimate(d.Rate, rateOf(k.Unit), d.Warnings...), sizeNamesOf(r.Facts, k.Case, k.Unit).cell(d.Size), estimate(d.TimeNs, formatTime), ratio(d))
	}
	lead := "The best is " + paramsName(best.Params) + ", by more than the noise."
	if !sweep.Clear {
		lead = "The best is " + paramsName(best.Params) + ", but the rounds do not prove its lead over the next."
	}
	return Block{Title: sweep.Workload + " on " + r.name(best.Case), Lead: lead, Table: t.folded()}
}
