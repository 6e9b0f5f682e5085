package data

import (
	"io"
	"slices"
	"strconv"

	"vkperf/analyze/verdict"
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
	t.columns = slices.Concat(t.columns, each([]string{"leans", "basis", "deciding_variant", "how", "against"}, textColumn),
		each([]string{"cores", "deciding_size", "deciding_ratio", "deciding_ratio_lo", "deciding_ratio_hi", "gpu_ns", "cpu_ns", "from_size", "repay_batches"}, figureColumn))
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
	return t.write(w)
}

// decidingCells are the figures that the recommendation rests on.
func decidingCells(k *verdict.Kernel) []string {
	rec, cores := k.Recommendation, ""
	if k.Cores > 0 {
		cores = strconv.Itoa(k.Cores)
	}
	return append([]string{string(rec.Leans), string(rec.Basis), rec.Variant, rec.Way.Params().String(), rec.Against, cores, strconv.FormatUint(rec.Size, 10)},
		each([]float64{rec.Ratio.Value, rec.Ratio.Lo, rec.Ratio.Hi, rec.TimeNs.Value, rec.CPUTimeNs.Value, rec.FromSize, rec.RepayBatches}, exact)...)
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
