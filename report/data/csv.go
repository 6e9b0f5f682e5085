package data

import (
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
	"vkperf/report/view"
)

// CSV writes a row for each series: its figures, then a column for each param
// and each fact that any series has.
func CSV(w io.Writer, r *verdict.Result) error {
	table := newSheet(slices.Concat(
		lists.Map([]string{"run", "backend", "device", "workload", "params", "variant", "size", "name", "unit", "rounds", "samples", "verified", "software"}, textColumn),
		timingColumns(analyze.HostClock), timingColumns(analyze.DeviceClock),
		lists.Map([]string{"rate", "ns_per_unit", "bytes_per_s", "warnings", "recommendation", "reason"}, textColumn))...)

	params, facts := make([]map[string]string, len(r.Series)), make([]map[string]string, len(r.Series))
	for i, s := range r.Series {
		if i > 0 && s.Case == r.Series[i-1].Case {
			params[i], facts[i] = params[i-1], facts[i-1]
			continue
		}
		params[i], facts[i] = sample.ParseParams(s.Params), byName(r.Facts.All(s.Case))
		delete(facts[i], sample.FactUnit)
		delete(facts[i], sample.FactVerified)
	}
	paramNames, factNames := addColumns(table, params, "param_"), addColumns(table, facts, "fact_")

	verdicts := verdictsByCase(r)
	for i, s := range r.Series {
		var decided wordedVerdict
		if s.Name == "" {
			decided = verdicts[s.Case]
		}
		table.add(slices.Concat(
			[]string{
				s.Run, s.Backend, s.Device, s.Workload, s.Params, s.Variant, strconv.FormatUint(s.Size, 10), s.Name, s.Unit,
				strconv.Itoa(s.Rounds), strconv.Itoa(s.Samples), strconv.FormatBool(s.Verified), strconv.FormatBool(s.Software),
			},
			timingCells(s.Host), timingCells(s.GPU),
			lists.Map([]float64{s.Rate.Value, 1e9 / s.Rate.Value, s.BytesPerSecond.Value}, exact),
			[]string{strings.Join(warningTexts(s.Warnings), " | "), string(decided.advice), decided.reason},
			lists.Map(paramNames, func(name string) string { return params[i][name] }),
			lists.Map(factNames, func(name string) string { return facts[i][name] }))...)
	}
	return table.write(w)
}

type wordedVerdict struct {
	advice verdict.Advice
	reason string
}

// verdictsByCase gives each verdict that a report shows to the GPU's case that it rests on.
func verdictsByCase(r *verdict.Result) map[sample.Case]wordedVerdict {
	verdicts := map[sample.Case]wordedVerdict{}
	for _, k := range r.Headlines {
		verdicts[k.Recommendation.RestsOn] = wordedVerdict{k.Recommendation.Advice, view.Reason(r, k)}
	}
	for _, p := range r.LeadingPipelines() {
		verdicts[p.Chosen.Deciding.Case] = wordedVerdict{p.Advice(), view.PipelineReason(r, p)}
	}
	return verdicts
}

func timingColumns(clock analyze.Clock) []column {
	return lists.Map([]string{"median", "lo", "hi", "min", "mean", "p99", "max"}, func(figure string) column {
		return figureColumn(string(clock) + "_" + figure + "_ns")
	})
}

func timingCells(t analyze.Timing) []string {
	return lists.Map([]float64{t.Value, t.Lo, t.Hi, t.Min, t.Mean, t.P99, t.Max}, exact)
}

// addColumns adds a column for each name in the rows, and returns the names. A
// title that is taken gets the prefix.
func addColumns(table *sheet, rows []map[string]string, prefix string) []string {
	used := map[string]string{}
	for _, row := range rows {
		maps.Copy(used, row)
	}
	names, taken := slices.Sorted(maps.Keys(used)), map[string]bool{}
	for _, c := range table.columns {
		taken[c.title] = true
	}
	for _, title := range names {
		for taken[title] {
			title = prefix + title
		}
		table.columns = append(table.columns, textColumn(title))
		taken[title] = true
	}
	return names
}
