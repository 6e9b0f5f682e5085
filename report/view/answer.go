package view

import (
	"cmp"
	"slices"

	"vkperf/analyze"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// answer is the first screen.
func (r report) answer() Section {
	s := Section{ID: "answer", Tab: "Answer", Title: "The answer", Blocks: []Block{{Alerts: r.alerts()}}}
	s.Blocks = append(s.Blocks, r.pipelineAnswers()...)
	if len(r.Headlines) > 0 {
		s.Blocks = slices.Concat(s.Blocks, r.verdicts(), []Block{r.glossary()})
	} else if r.detail == Verdicts || r.detail == Page { // in a terminal, the same tables follow at once
		s.Blocks = append(s.Blocks, r.floorSummary(), r.bandwidthSummary(), r.arithmetic())
	}
	return s
}

// alerts are what a reader must know before any figure.
func (r report) alerts() []Alert {
	alerts := r.failureAlerts()
	software := lists.Map(lists.Filter(r.Series, func(s *analyze.Series) bool { return s.Software }),
		func(s *analyze.Series) analyze.Target { return analyze.TargetOf(s.Case) })
	names := distinct(lists.Map(distinct(software), func(t analyze.Target) string { return longName(t.Backend, t.Device, false) }))
	if len(names) > 0 {
		alerts = append(alerts, Alert{Tone: orange, Title: "Software device.",
			Text: "Figures from " + listSome(names) + " say nothing about a real GPU: a CPU stood in for it."})
	}
	alerts = append(alerts, warningAlerts(r.Warnings)...)
	if skipped := r.skippedWorkloads(); len(skipped) > 0 {
		alerts = append(alerts, Alert{Tone: yellow, Title: "Not measured.", Text: "Every case of these was skipped:", Items: skipped})
	}
	if len(r.Headlines)+len(r.Pipelines) == 0 {
		alerts = append(alerts, Alert{Tone: plain, Title: "No verdict.", Text: "These samples hold no kernel with a GPU time to set against a CPU."})
	}
	return alerts
}

// skippedWorkloads are those that a reader would otherwise miss, each with its first reason.
func (r report) skippedWorkloads() []Term {
	var items []Term
	for _, same := range lists.GroupBy(r.Skips, func(s analyze.Skip) string { return s.Workload }) {
		name := same[0].Workload
		if name != "" && !r.isStage(same[0].Case) && !slices.ContainsFunc(r.Series, func(s *analyze.Series) bool { return s.Workload == name && s.Backend != sample.BackendCPU }) &&
			!slices.ContainsFunc(r.Failures, func(f analyze.Failure) bool { return f.Workload == name }) {
			items = append(items, Term{name, same[0].Reason})
		}
	}
	return items
}

func warningAlerts(warnings []analyze.Warning) []Alert {
	if len(warnings) == 0 {
		return nil
	}
	items := lists.Map(warnings, func(w analyze.Warning) Term { return Term{Meaning: sentence(w.String())} })
	return []Alert{{Tone: yellow, Title: "Read with care.", Items: items, InWarnings: true}}
}

// failureAlerts gives one item for each workload on a device, so that one broken kernel cannot hide another.
func (r report) failureAlerts() []Alert {
	if len(r.Failures) == 0 {
		return nil
	}
	a := Alert{Tone: red, Title: "FAILED: " + counted(len(r.Failures), "case") + ".", Text: "A failed case has no figure anywhere in this report."}
	for _, same := range lists.GroupBy(r.Failures, func(f analyze.Failure) sample.Case {
		return sample.Case{Run: f.Run, Backend: f.Backend, Device: f.Device, Workload: f.Workload}
	}) {
		f := slices.MinFunc(same, func(a, b analyze.Failure) int { return cmp.Compare(a.Size, b.Size) }) // the easiest to debug
		name := join(" on ", caseName(f.Case), r.name(f.Case))
		if len(same) > 1 {
			name += ", and " + counted(len(same)-1, "more case")
		}
		a.Items = append(a.Items, Term{name, failureReason(f)})
	}
	return []Alert{a}
}

func failureReason(f analyze.Failure) string {
	if f.Wrong {
		return "wrong result; " + f.Reason
	}
	return f.Reason
}
