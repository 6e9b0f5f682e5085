package page

import (
	"cmp"
	"slices"

	"vkperf/analyze"
	"vkperf/collect/sample"
	"vkperf/report"
)

// answer is the first screen.
func (l layout) answer() section {
	s := section{ID: "answer", Tab: "Answer", Title: "The answer", Blocks: []block{{Alerts: l.alerts()}, l.budgetSummary(), l.verdicts()}}
	if len(l.Headlines) == 0 {
		s.Blocks = append(s.Blocks, l.floorSummary(), l.bandwidthSummary())
	}
	return s
}

// alerts are what a reader must know before any figure.
func (l layout) alerts() []alert {
	var alerts []alert
	if len(l.Failures) > 0 {
		alerts = append(alerts, alert{red, counted(len(l.Failures), "case") + " failed.", "A failed case has no figure anywhere in this report.", l.failures()})
	}
	var software []string
	for _, d := range l.Devices {
		if d.Software {
			software = append(software, deviceName(d.Backend, d.Device, false))
		}
	}
	if software = distinct(software); len(software) > 0 {
		alerts = append(alerts, alert{Tone: orange, Title: "Software device.",
			Text: "Figures from " + report.Join(" and ", software...) + " say nothing about a real GPU: a CPU stood in for it."})
	}
	alerts = append(alerts, doubts(l.Warnings)...)
	if skipped := l.skippedWorkloads(); len(skipped) > 0 {
		alerts = append(alerts, alert{Tone: yellow, Title: "Not measured.", Text: "Every case of these was skipped:", Items: skipped})
	}
	if len(l.Headlines) == 0 {
		alerts = append(alerts, alert{Tone: plain, Title: "No verdict.", Text: "These samples hold no kernel with a GPU time to set against a CPU."})
	}
	return alerts
}

// skippedWorkloads are those that a reader would otherwise miss, each with its first reason.
func (l layout) skippedWorkloads() []term {
	var items []term
	for _, same := range analyze.GroupBy(l.Skips, func(s analyze.Skip) string { return s.Workload }) {
		name := same[0].Workload
		if name != "" && !slices.ContainsFunc(l.Series, func(s *analyze.Series) bool { return s.Workload == name && s.Backend != sample.BackendCPU }) &&
			!slices.ContainsFunc(l.Failures, func(f analyze.Failure) bool { return f.Workload == name }) {
			items = append(items, term{name, same[0].Reason})
		}
	}
	return items
}

func doubts(warnings []analyze.Warning) []alert {
	if len(warnings) == 0 {
		return nil
	}
	a := alert{Tone: yellow, Title: "Read with care."}
	for _, warning := range warnings {
		a.Items = append(a.Items, term{Meaning: sentence(warning.String())})
	}
	return []alert{a}
}

// failures gives one item for each workload on a device, so that one broken kernel cannot hide another.
func (l layout) failures() []term {
	var items []term
	for _, same := range analyze.GroupBy(l.Failures, func(f analyze.Failure) sample.Case { c := kernelOf(f.Case); c.Params = ""; return c }) {
		f := slices.MinFunc(same, func(a, b analyze.Failure) int { return cmp.Compare(a.Size, b.Size) }) // the easiest to debug
		name := report.Join(" on ", report.CaseName(f.Case), l.name(f.Case))
		if len(same) > 1 {
			name += ", and " + counted(len(same)-1, "more case")
		}
		items = append(items, term{name, failureReason(f)})
	}
	return items
}

func failureReason(f analyze.Failure) string {
	if f.Wrong {
		return "wrong result; " + f.Reason
	}
	return f.Reason
}
