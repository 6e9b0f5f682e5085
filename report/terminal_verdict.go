package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
)

func (t *terminal) framing() string {
	return fmt.Sprintf("%s at %g fps", t.Options.Frame, t.Options.FPS)
}

func (t *terminal) budgets() {
	for _, b := range t.Budgets {
		if len(b.Items)+len(b.Missing) < 2 {
			continue
		}
		t.heading(Join(" of ", "Frame budget", b.Group) + " on " + DeviceName(b.Backend, b.Device, b.Software))
		t.say(fmt.Sprintf("A frame of %s has %s. The kernels run one after another.", t.framing(), FormatTime(b.DeadlineNs)))
		table := NewTable(TextColumn(""), FigureColumn("all on CPU"), FigureColumn("all on GPU"), FigureColumn("with transfers"), FigureColumn("best placement"), TextColumn(""))
		placements := []verdict.Placement{b.AllCPU, b.AllGPU, b.AllRoundtrip, b.Best}
		table.Add(append([]string{"combined margin"}, each(placements, func(p verdict.Placement) string { return FormatNumber(p.Margin) })...)...)
		table.Add(append([]string{"total"}, each(placements, func(p verdict.Placement) string { return FormatTime(p.Ns) })...)...)
		for _, item := range b.Items {
			where := ""
			if item.OnGPU {
				where = "GPU"
			} else if IsKnown(item.BestNs) {
				where = "CPU"
			}
			k := item.Kernel
			table.Add(indent+joinWords(k.Workload, k.Params, unverified(k.Verified)),
				FormatTime(item.CPUNs), FormatTime(item.GPUNs), FormatTime(item.RoundtripNs), FormatTime(item.BestNs), where)
		}
		t.table(table)
		if len(b.Missing) > 0 {
			t.say("Left out, for want of a figure: " + strings.Join(b.Missing, ", ") + ".")
		}
	}
}

func (t *terminal) verdicts() {
	for _, k := range t.Headlines {
		t.heading(joinWords(k.Workload, k.Params) + ": " + strings.ToUpper(string(k.Recommendation.Advice)))
		t.say(Reason(k))
		d := k.Headline
		table := NewTable(TextColumn(""), TextColumn(""))
		table.Add("device", DeviceName(k.Backend, k.Device, k.Software))
		for _, sweep := range t.Sweeps {
			if sweep.Kernels[0] == k {
				table.Add("params", fmt.Sprintf("%s, the best of %d", k.Params, len(sweep.Kernels)))
			}
		}
		table.Add("batch", batchText(k, d))
		if d.Ratio.Known() {
			table.Add("baseline", Join(", ", BaselinePhrase(d.Baseline), k.BaselineName, FormatRate(d.CPURate.Value, k.Unit)))
		}
		if k.Curve(sample.Resident) != nil {
			table.Add("resident", t.outcome(k, d))
		}
		if k.WithTransfers != nil {
			table.Add("round trip", t.outcome(k, k.WithTransfers))
		} else {
			table.Add("round trip", "not measured")
		}
		if m := k.Mixed; m != nil && m.Gain.Known() {
			table.Add("mixed", FormatEstimate(m.Gain, FormatChange)+" against all cores")
		}
		if d.Margin.Known() {
			table.Add("frame", FormatSize(uint64(k.UnitsPerFrame), k.Unit)+", "+t.framing())
			table.Add("margin alone", t.marginText(k))
		}
		t.table(table)
	}
	if slices.ContainsFunc(t.Headlines, func(k *verdict.Kernel) bool { return k.Headline.Ratio.Known() }) {
		t.gap()
		t.out.WriteString(Paragraph("", legend()))
	}
}

func legend() string {
	bands := each(verdict.Bands[:len(verdict.Bands)-1], func(b verdict.BandRange) string { return fmt.Sprintf("%s from %g", b.Band, b.From) })
	return "R is the GPU's rate over the baseline's: " + strings.Join(bands, ", ") + ", else RED. " +
		"Break-even is the batch from which the GPU stays ahead. " +
		"A margin of 1 just meets the frame's deadline, if the kernel runs alone. Ranges are 95% intervals, and ? marks what they leave open."
}

func batchText(k *verdict.Kernel, d *verdict.Decision) string {
	how := string(d.SizeFrom)
	if d.Interpolated {
		how += ", interpolated"
	}
	return FormatSize(d.Size, k.Unit) + " (" + how + ")"
}

func bandText(d *verdict.Decision) string {
	if d.Band != "" && !d.Certain {
		return string(d.Band) + "?"
	}
	return string(d.Band)
}

func breakEvenText(b verdict.BreakEven) string {
	if b.Kind != verdict.BreakEvenNever || !IsKnown(b.Lo) {
		return FormatBreakEven(b)
	}
	b.Lo = math.NaN()
	return strings.Replace(FormatBreakEven(b), "never", "never?", 1)
}

func (t *terminal) outcome(k *verdict.Kernel, d *verdict.Decision) string {
	if !d.Ratio.Known() {
		return joinWords(FormatRate(d.Rate.Value, k.Unit), t.marks(d.Warnings))
	}
	return joinWords("R", FormatEstimate(d.Ratio, FormatNumber), bandText(d)+",", "break-even", breakEvenText(d.BreakEven), t.marks(d.Warnings))
}

func (t *terminal) marginText(k *verdict.Kernel) string {
	d := k.Headline
	parts := []string{FormatNumber(d.Margin.Value) + " " + variantPhrase(d.Variant)}
	if rt := k.WithTransfers; rt != nil && rt != d {
		parts = append(parts, FormatNumber(rt.Margin.Value)+" "+variantPhrase(rt.Variant))
	}
	if d.CPUMargin.Known() {
		parts = append(parts, FormatNumber(d.CPUMargin.Value)+" on "+BaselinePhrase(d.Baseline))
	}
	return fmt.Sprintf("%s (%s)", strings.Join(parts, ", "), loadText(d.Margin))
}

func variantPhrase(variant string) string {
	return strings.Replace(variant, "roundtrip", "round trip", 1)
}

func loadText(m verdict.Margin) string {
	if m.SustainedS > 0 {
		return fmt.Sprintf("sustained for %g s", m.SustainedS)
	}
	return "burst"
}
