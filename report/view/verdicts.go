package view

import (
	"cmp"
	"slices"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
)

// verdicts gives the frame budgets, and then one verdict a kernel.
func (r report) verdicts() []Block {
	budgets := each(analyze.Filter(r.Budgets, r.leads), r.budget)
	return append(budgets, Block{Verdicts: each(r.Headlines, r.verdict)})
}

var adviceTones = map[verdict.Advice]Tone{verdict.Unsure: yellow}

func (r report) verdict(k *verdict.Kernel) Verdict {
	advice, evidence := leadSentence(k)
	return Verdict{
		Kernel: k.Workload, Params: k.Params, Device: r.device(k.Case),
		Label: strings.ToUpper(string(k.Recommendation.Advice)), Tone: cmp.Or(adviceTones[k.Recommendation.Advice], plain),
		Advice: advice, Evidence: evidence, Remarks: distinct(append(remarks(k), r.otherDevices(k))),
		Times: r.times(k), Figures: kernelFigures(k), Audit: r.audit(k),
	}
}

// otherDevices says how a kernel fares on the machine's other devices and APIs, and where their verdict differs.
func (r report) otherDevices(k *verdict.Kernel) string {
	var clauses []string
	for _, rival := range k.Rivals {
		i := slices.IndexFunc(rival.Decisions, func(d *verdict.Decision) bool { return d.Variant == k.Deciding.Variant })
		if rival == k || i < 0 {
			continue
		}
		name := apiName(rival.Backend)
		if rival.Device != k.Device || rival.Backend == k.Backend {
			name = r.name(rival.Case)
		}
		clause := name + " takes " + formatTimes(k.Deciding.Rate.Value/rival.Decisions[i].Rate.Value) + " as long"
		if rival.Recommendation.Advice != k.Recommendation.Advice {
			clause += " (its verdict: " + adviceNames[rival.Recommendation.Advice] + ")"
		}
		clauses = append(clauses, clause)
	}
	if clauses == nil {
		return ""
	}
	return sentence(listSome(clauses))
}

// times is a verdict's small chart.
func (r report) times(k *verdict.Kernel) *Table {
	d := k.Deciding
	axis := horizontal.linear(brief(formatTime), 0, 2*d.TimeNs.Value, 2*d.CPUTimeNs.Value)
	axis.Ticks = nil
	t := &Table{Kind: Grid, Columns: []Column{figures(formatSize(d.Size, k.Unit)), axis.column("", ""), figures("Time")}}
	add := func(style Style, variant string, ns float64) {
		shape := bar
		if ns > axis.Hi {
			shape = cutBar
		}
		t.add(style, lines(Line{Text: variantName(variant), Strong: variant == d.Variant || variant == d.Baseline}), marks(axis.span(shape, 0, ns)), figure(ns, formatTime))
	}
	for _, each := range k.Decisions {
		if each.Baseline == d.Baseline {
			add(r.style(k.Case), each.Variant, each.TimeNs.Value)
		}
	}
	for _, each := range k.Decisions {
		if each.Variant == d.Variant && each.Ratio.Known() {
			add(CPUStyle, each.Baseline, each.CPUTimeNs.Value)
		}
	}
	return t
}

// kernelFigures has a column for each GPU variant, and rows for each baseline.
func kernelFigures(k *verdict.Kernel) *Table {
	t := &Table{Kind: Grid, Columns: []Column{{}, figures("Resident"), figures("With transfers")}}
	row := func(name Cell, baseline string, cellOf func(*verdict.Decision) Cell) {
		cells := []Cell{name, {}, {}}
		resident, roundtrip := variants(k, baseline)
		for i, d := range []*verdict.Decision{resident, roundtrip} {
			if d != nil {
				cells[1+i] = cellOf(d)
			} else if len(t.Rows) == 0 {
				cells[1+i] = words("not measured")
			}
		}
		t.add("", cells...)
	}
	for _, baseline := range distinct(each(k.Decisions, func(d *verdict.Decision) string { return d.Baseline })) {
		row(words("R against "+baselinePhrase(baseline)), baseline, func(d *verdict.Decision) Cell {
			if baseline != k.Headline.Baseline {
				return estimate(d.Ratio, formatNumber, d.Warnings...)
			}
			return ratio(d)
		})
		name := words("break-even")
		name.Depth = 1
		row(name, baseline, func(d *verdict.Decision) Cell { return breakEven(d.BreakEven, k.Unit) })
	}
	if !k.Headline.Ratio.Known() {
		row(words("Rate"), k.Headline.Baseline, func(d *verdict.Decision) Cell { return estimate(d.Rate, rateOf(k.Unit), d.Warnings...) })
	}
	if k.Headline.Margin.Known() {
		row(words("Frame margin"), k.Headline.Baseline, func(d *verdict.Decision) Cell { return lines(margin(d.Margin), quiet(load(d.Margin))) })
	}
	return t
}

// audit says what a verdict rests on.
func (r report) audit(k *verdict.Kernel) []Term {
	d := k.Headline
	baseline := join(" on ", k.BaselineName, k.CPUDevice)
	switch d.Baseline {
	case verdict.BaselineGiven:
		baseline = "given as " + formatRate(d.CPURate.Value, k.Unit)
	case "":
		baseline = "none"
	}
	if d.CPUMargin.Known() {
		baseline = join(", ", baseline, "frame margin "+formatTimes(d.CPUMargin.Value)+" on "+baselinePhrase(d.Baseline))
	}
	source := string(d.SizeFrom)
	if d.SizeFrom == verdict.SizeFromFrame {
		source += " of " + r.framing()
	}
	if d.Interpolated {
		source += ", interpolated"
	}
	verified := "no"
	if k.Verified {
		verified = "up to " + formatSize(k.VerifiedUnits, k.Unit)
	}
	terms := []Term{{"Batch", formatSize(d.Size, k.Unit) + " (" + source + ")"}, {"Baseline", cmp.Or(baseline, "the CPU")}}
	if i := slices.IndexFunc(r.Sweeps, func(s *verdict.Sweep) bool { return s.Kernels[0] == k }); i >= 0 {
		terms = append(terms, Term{"Params", paramsName(k.Params) + ", the best of " + formatCount(uint64(len(r.Sweeps[i].Kernels)))})
	}
	if m := k.Mixed; m != nil && m.Gain.Known() {
		terms = append(terms, Term{"GPU and cores at once", formatEstimate(m.Gain, formatChange) + " against all cores alone"})
	}
	return append(terms, Term{"Verified", verified}, Term{"Run", join(", ", k.Run, when(k.Started))})
}

// glossary explains the words of the verdicts.
func (r report) glossary() Block {
	b := Block{Terms: []Term{
		{"Resident", "The data is already on the GPU and stays there. With transfers, it is sent there and read back."},
		{"R", "The GPU's speed divided by the CPU's. Against one core, or a given baseline, it has a band: " + bandRanges() + ". A question mark means that the band is not certain. Ranges are 95% intervals."},
		{"Break-even", "The batch from which the GPU stays at least as fast as the CPU."},
	}}
	if slices.ContainsFunc(r.Headlines, hasFrames) {
		b.Terms = append(b.Terms, Term{"Frame margin", "How many times the kernel fits in a frame's time, if it runs alone. " +
			"A short burst of samples may hide what heat would do; collect --sustain holds the load."})
	}
	return b
}
