package page

import (
	"vkperf/analyze/verdict"
	"vkperf/report"
)

func (l layout) sweeps() section {
	s := section{ID: "sweep", Tab: "Parameters", Title: "Which parameters are fastest?",
		Lead: "Each bar is the rate at the batch that decides, so longer is better. The line at its end is the interval."}
	var blocks []block
	for _, sweep := range l.Sweeps {
		blocks = append(blocks, l.sweep(sweep))
	}
	s.Blocks = foldAfter(3, "more sweep", blocks)
	return s
}

func (l layout) sweep(sweep *verdict.Sweep) block {
	best := sweep.Kernels[0]
	values := []float64{0}
	for _, k := range sweep.Kernels {
		values = append(values, k.Headline.Rate.Value, k.Headline.Rate.Hi)
	}
	s := across.linear(brief(rateOf("")), values...)
	t := laneTable("Parameters", s, "Rate, in "+plural(best.Unit), "", nil, column{Title: "Rate"}, column{Title: "Batch"}, column{Title: "Time"}, column{Title: "R"})
	for _, k := range sweep.Kernels {
		d, name := k.Headline, line{Text: paramsName(k.Params)}
		if k.Best {
			name.Badge, name.Tone = "BEST", plain
		}
		t.add(l.key(k.Case), lines(name), lane(s.span(box, 0, d.Rate.Value), s.interval(d.Rate), s.point(notch, d.Rate.Value)),
			estimate(d.Rate, rateOf(k.Unit), d.Warnings...), size(d.Size, k.Unit), estimate(d.TimeNs, report.FormatTime), ratio(d))
	}
	lead := "The best is " + paramsName(best.Params) + ", by more than the noise."
	if !sweep.Clear {
		lead = "The best is " + paramsName(best.Params) + ", but the rounds do not prove its lead over the next."
	}
	return block{Title: sweep.Workload + " on " + l.name(best.Case), Lead: lead, Table: t}
}
