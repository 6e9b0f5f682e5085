package page

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"strconv"

	"vkperf/analyze"
	"vkperf/report"
)

// summaryLink returns the verdicts as a CSV file within a link, which works without scripts.
func (l layout) summaryLink() template.URL {
	t := report.NewTable()
	for _, name := range []string{"run", "backend", "device", "workload", "params", "software", "verified", "recommendation", "reason",
		"variant", "baseline", "band", "certain", "break_even_kind", "roundtrip_break_even_kind", "frame"} {
		t.Columns = append(t.Columns, report.TextColumn(name))
	}
	for _, name := range []string{"fps", "size", "ratio", "ratio_lo", "ratio_hi", "break_even", "margin",
		"roundtrip_ratio", "roundtrip_ratio_lo", "roundtrip_ratio_hi", "roundtrip_break_even", "roundtrip_margin", "cpu_margin"} {
		t.Columns = append(t.Columns, report.FigureColumn(name))
	}
	for _, k := range l.Headlines {
		d, paidKind := k.Headline, ""
		if k.WithTransfers != nil {
			paidKind = string(k.WithTransfers.BreakEven.Kind)
		}
		row := []string{k.Run, k.Backend, k.Device, k.Workload, k.Params, strconv.FormatBool(k.Software), strconv.FormatBool(k.Verified),
			string(k.Recommendation.Advice), k.Recommendation.Reason, d.Variant, d.Baseline, string(d.Band), strconv.FormatBool(d.Certain),
			string(d.BreakEven.Kind), paidKind, l.Options.Frame.String(), formatFPS(l.Options.FPS), strconv.FormatUint(d.Size, 10)}
		row = append(append(row, exactFigures(d)...), exactFigures(k.WithTransfers)...)
		t.Add(append(row, report.FormatExact(d.CPUMargin.Value))...)
	}
	var text bytes.Buffer
	_ = t.WriteCSV(&text) // a buffer takes every write
	return template.URL("data:text/csv;charset=utf-8;base64," + base64.StdEncoding.EncodeToString(text.Bytes()))
}

func exactFigures(d *analyze.Decision) []string {
	cells := make([]string, 5)
	if d != nil {
		for i, value := range []float64{d.Ratio.Value, d.Ratio.Lo, d.Ratio.Hi, d.BreakEven.Value, d.Margin.Value} {
			cells[i] = report.FormatExact(value)
		}
	}
	return cells
}
