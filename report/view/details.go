package view

import (
	"cmp"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

func baselinesOf(k *verdict.Kernel) []string {
	return distinct(lists.Map(k.Decisions, func(d *verdict.Decision) string { return d.Baseline }))
}

// kernelFigures has a column for each GPU variant in its best way, and rows for each baseline.
func (r report) kernelFigures(k *verdict.Kernel) *Table {
	t := &Table{Kind: Grid, Columns: []Column{figures("Back to back"), figures("Resident"), figures("With transfers")}}
	row := func(name Cell, baseline string, cellOf func(*verdict.Decision) Cell) {
		cells := []Cell{name, {}, {}}
		for i, variant := range []string{sample.Resident, sample.Roundtrip} {
			if d := k.Decision(variant, baseline); d != nil {
				cells[1+i] = cellOf(d)
			} else if len(t.Rows) == 0 {
				cells[1+i] = words("not measured")
			}
		}
		t.add("", cells...)
	}
	for _, baseline := range baselinesOf(k) {
		row(words("R against "+cpuPhrase(k, baseline)), baseline, func(d *verdict.Decision) Cell {
			if baseline != k.Headline.Baseline {
				return estimate(d.Ratio, formatNumber, d.Warnings...).with(r.otherSize(k, d))
			}
			return ratio(d).with(r.otherSize(k, d))
		})
		name := words("break-even")
		name.Depth = 1
		row(name, baseline, func(d *verdict.Decision) Cell { return breakEven(d.BreakEven, sizeNamesOf(r.Facts, k.Case, k.Unit)) })
	}
	if !k.Headline.Ratio.Known() {
		row(words("Rate"), k.Headline.Baseline, func(d *verdict.Decision) Cell {
			return estimate(d.Rate, rateOf(k.Unit), d.Warnings...).with(r.otherSize(k, d))
		})
	}
	if k.Headline.Margin.Known() {
		row(words("Frame margin"), k.Headline.Baseline, func(d *verdict.Decision) Cell {
			return lines(margin(d.Margin), quiet(join("; ", load(d.Margin), marginCaveat(d.Margin)))).with(r.otherSize(k, d))
		})
	}
	return t
}

// otherSize says where a decision's figures are from, if that is not the kernel's deciding size.
func (r report) otherSize(k *verdict.Kernel, d *verdict.Decision) Line {
	if d == nil || d.Size == k.Size {
		return Line{}
	}
	return quiet("at " + sizeNamesOf(r.Facts, k.Case, k.Unit).name(d.Size))
}

var clockNames = map[analyze.Clock]string{analyze.HostClock: "the host's", analyze.DeviceClock: "the device's, which leaves out submitting and waiting"}

// audit says what a verdict rests on.
func (r report) audit(j judged) []Term {
	k, d := j.Kernel, j.Headline
	baseline := join(" on ", k.BaselineName, k.CPUDevice)
	switch d.Baseline {
	case verdict.BaselineGiven:
		baseline = "given as " + formatRate(d.CPURate.Value, k.Unit)
	case "":
		baseline = "none"
	}
	if k.Cores == 0 && k.Curve(sample.AllCores) != nil {
		baseline = join(", ", baseline, "number of cores not recorded")
	}
	if d.CPUMargin.Known() {
		baseline = join(", ", baseline, "frame margin "+formatTimes(d.CPUMargin.Value)+" on "+cpuPhrase(k, d.Baseline))
	}
	source := string(k.SizeFrom)
	if k.SizeFrom == verdict.SizeFromFrame {
		source += " of " + r.framing()
	}
	if d.Interpolated {
		source += ", interpolated"
	}
	if !analyze.NearSize(d.Size, k.Size) {
		source += "; the figures are from " + j.sizes.name(d.Size)
	}
	terms := []Term{{"Batch", j.sizes.name(k.Size) + " (" + source + ")"}, {"Baseline", cmp.Or(baseline, "the CPU")}}
	if i := slices.IndexFunc(r.Sweeps, func(s *verdict.Sweep) bool { return s.Kernels[0] == k }); i >= 0 && k.Tuning == nil {
		terms = append(terms, Term{"Params", paramsName(k.Params) + ", the best of " + formatCount(uint64(len(r.Sweeps[i].Kernels)))})
	}
	if limit := limitOf(k.Roofline); limit != "" {
		terms = append(terms, Term{"Limited by", limit})
	}
	if m := k.Mixed; m != nil && m.Gain.Known() {
		terms = append(terms, Term{"Together", formatEstimate(m.Gain, formatChange) + " against all cores, with the GPU working beside them" + unpaid(m)})
	}
	return append(terms, Term{"Clock", clockNames[k.Clock]}, Term{"Verified", r.verification(j)}, Term{"Run", join(", ", k.Run, when(k.Started))})
}

func (r report) verification(j judged) string {
	if !j.Verified {
		return "no"
	}
	text := "up to " + j.sizes.name(j.VerifiedUnits)
	if reference := r.Facts.Value(j.Case, sample.FactReference); reference != "" {
		return text + ", checked against " + reference
	}
	return text
}

// glossary explains the words that the verdicts use.
func (r report) glossary() Block {
	terms := []Term{
		{"Resident", "The data is already on the GPU and stays there. With transfers, it is sent there and read back."},
		{"R", "The GPU's speed divided by the CPU's. Against one core, or a given baseline, it has a band: " + bandRanges() + ". " +
			"A question mark means that the band is not certain. Ranges are 95% intervals."},
		{"Break-even", "The batch from which the GPU stays at least as fast as the CPU."},
	}
	if slices.ContainsFunc(r.Headlines, hasFrames) {
		terms = append(terms, Term{"Frame margin", "How many times the kernel fits in a frame's time, if it runs alone. " +
			"A short burst of samples may hide what heat would do; collect --sustain holds the load."})
	}
	if slices.ContainsFunc(r.Headlines, func(k *verdict.Kernel) bool { return k.Recommendation.Basis == verdict.AtFrameRate }) {
		terms = append(terms, Term{"Back to back", "In a tight loop. A time at a frame rate is from one execution a frame, asleep between, as a real program runs."})
	}
	if slices.ContainsFunc(r.Headlines, hasWays) {
		terms = append(terms, Term{"Ways of running", "Plain is ordinary memory and the usual blocking wait. The driver copies pinned memory directly. " +
			"The kernel reads and writes mapped memory itself, with no copy. To poll is to spin until the GPU is done, which keeps a core busy."})
	}
	return Block{Terms: terms}
}
