package data

import (
	"io"
	"slices"
	"strconv"

	"vkperf/analyze/verdict"
	"vkperf/collect/sample/lists"
	"vkperf/report/view"
)

// VerdictsCSV writes a row for each verdict. It is the page's download.
func VerdictsCSV(w io.Writer, r *verdict.Result) error {
	t := newSheet()
	for _, name := range []string{"run", "backend", "device", "workload", "params", "software", "verified", "recommendation", "reason",
		"variant", "baseline", "band", "certain", "break_even_kind", "roundtrip_break_even_kind", "frame"} {
		t.columns = append(t.columns, textColumn(name))
	}
	for _, name := range []string{"fps", "size", "ratio", "ratio_lo", "ratio_hi", "break_even", "margin",
		"roundtrip_ratio", "roundtrip_ratio_lo", "roundtrip_ratio_hi", "roundtrip_break_even", "roundtrip_margin", "cpu_margin"} {
		t.columns = append(t.columns, figureColumn(name))
	}
	t.columns = slices.Concat(t.columns, lists.Map([]string{"leans", "basis", "deciding_variant", "how", "against"}, textColumn),
		lists.Map([]string{"cores", "deciding_size", "deciding_ratio", "deciding_ratio_lo", "deciding_ratio_hi", "gpu_ns", "cpu_ns", "from_size", "repay_batches"}, figureColumn))
	for _, k := range r.Headlines {
		d, paidKind := k.Headline, ""
		if k.WithTransfers != nil {
			paidKind = string(k.WithTransfers.BreakEven.Kind)
		}
		row := []string{k.Run, k.Backend, k.Device, k.Workload, k.Params, strconv.FormatBool(k.Software), strconv.FormatBool(k.Verified),
			string(k.Recommendation.Advice), view.Reason(r, k), d.Variant, d.Baseline, string(d.Band), strconv.FormatBool(d.Certain),
			string(d.BreakEven.Kind), paidKind, r.Options.Frame.String(), exact(r.Options.FPS), strconv.FormatUint(d.Size, 10)}
		row = append(append(row, exactFigures(d)...), exactFigures(k.WithTransfers)...)
		t.add(slices.Concat(row, []string{exact(d.CPUMargin.Value)}, decidingCells(k))...)
	}
	for _, p := range r.LeadingPipelines() {
		t.addByTitle(pipelineCells(r, p))
	}
	return t.write(w)
}

// pipelineCells holds the chosen placement against every stage on the CPU.
func pipelineCells(r *verdict.Result, p *verdict.Pipeline) map[string]string {
	chosen, size := p.Chosen.Deciding, strconv.FormatUint(p.Size, 10)
	cells := map[string]string{
		"run": p.Run, "backend": p.Backend, "device": p.Device, "workload": p.Workload, "params": "on=" + string(p.Chosen.On),
		"software": strconv.FormatBool(chosen.Software), "verified": strconv.FormatBool(chosen.Verified),
		"recommendation": string(p.Advice()), "leans": string(p.Leans()), "reason": view.PipelineReason(r, p), "certain": strconv.FormatBool(p.Certain),
		"variant": chosen.Variant, "deciding_variant": chosen.Variant, "how": chosen.Way.Params().String(), "basis": string(p.Basis),
		"frame": r.Options.Frame.String(), "fps": exact(r.Options.FPS), "size": size, "deciding_size": size,
		"cores": coresCell(p.Cores), "margin": exact(p.Margin.Value), "gpu_ns": exact(p.Chosen.Ns()), "cpu_ns": exact(p.AllCPU.Ns()),
	}
	if p.AllCPU != nil && p.AllCPU != p.Chosen {
		ratio := p.AllCPU.Deciding.Host.Over(chosen.Host.Estimate)
		cells["against"] = "on=" + string(p.AllCPU.On)
		cells["deciding_ratio"], cells["deciding_ratio_lo"], cells["deciding_ratio_hi"] = exact(ratio.Value), exact(ratio.Lo), exact(ratio.Hi)
	}
	return cells
}

func coresCell(cores int) string {
	if cores == 0 {
		return ""
	}
	return strconv.Itoa(cores)
}

// decidingCells are the figures that the recommendation rests on.
func decidingCells(k *verdict.Kernel) []string {
	rec := k.Recommendation
	return append([]string{string(rec.Leans), string(rec.Basis), rec.Variant, rec.Way.Params().String(), rec.Against, coresCell(k.Cores), strconv.FormatUint(rec.Size, 10)},
		lists.Map([]float64{rec.Ratio.Value, rec.Ratio.Lo, rec.Ratio.Hi, rec.TimeNs.Value, rec.CPUTimeNs.Value, rec.FromSize, rec.RepayBatches}, exact)...)
}

func exactFigures(d *verdict.Decision) []string {
	cells := make([]string, 5)
	if d != nil {
		for i, value := range []float64{d.Ratio.Value, d.Ratio.Lo, d.Ratio.Hi, d.BreakEven.Value, d.Margin.Value} {
			cells[i] = exact(value)
		}
	}
	return cells
}
