package view

import (
	"fmt"
	"slices"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// A Warning gathers the warnings that have one cause and one remedy, so that a
// doubt about a hundred series takes one paragraph.
type Warning struct {
	Problems []string // each with the figures that have it
	Remedy   string

	kind analyze.WarningKind
}

// String gives the problems and their remedy.
func (w Warning) String() string {
	return analyze.Warning{Problem: strings.Join(w.Problems, "; "), Remedy: w.Remedy}.String()
}

type cause struct {
	kind   analyze.WarningKind
	remedy string
}

func causeOf(w analyze.Warning) cause { return cause{w.Kind, w.Remedy} }

// A caseWarning is a warning and the case that has it.
type caseWarning struct {
	analyze.Warning
	about sample.Case
}

func warningsAbout(c sample.Case, warnings []analyze.Warning) []caseWarning {
	return lists.Map(warnings, func(w analyze.Warning) caseWarning { return caseWarning{w, c} })
}

// WarningTexts returns all of a result's warnings, one text to a cause.
func WarningTexts(r *verdict.Result) []string {
	return lists.Map(gather(r, allWarnings(r)), Warning.String)
}

func allWarnings(r *verdict.Result) []caseWarning {
	var all []caseWarning
	for _, k := range r.Kernels {
		all = append(all, warningsAbout(k.Case, k.Warnings)...)
	}
	for _, p := range r.Pipelines {
		all = append(all, warningsAbout(p.Case, p.Warnings)...)
	}
	for _, s := range r.Series {
		all = append(all, warningsAbout(s.Case, s.Warnings)...)
	}
	return all
}

// verdictWarnings returns those of the kernels that have a verdict, and of the series that it rests on.
func verdictWarnings(r *verdict.Result) []caseWarning {
	var touching []caseWarning
	for _, k := range r.Headlines {
		touching = append(touching, warningsAbout(k.Case, k.Warnings)...)
	}
	for _, p := range r.LeadingPipelines() {
		touching = append(touching, warningsAbout(p.Case, p.Warnings)...)
	}
	for _, s := range lists.Filter(r.Series, r.Decides) {
		touching = append(touching, warningsAbout(s.Case, s.HostWarnings())...)
	}
	return touching
}

// warningsAt returns the warnings for a document, and a sentence that counts the rest.
func warningsAt(r *verdict.Result, detail Detail) (shown []Warning, more string) {
	all := allWarnings(r)
	if detail > Verdicts {
		return gather(r, all), ""
	}
	touching := verdictWarnings(r)
	if rest := len(all) - len(touching); rest > 0 {
		more = "Not shown: " + counted(rest, "warning") + " about cases that no verdict uses. 'vkperf analyze' lists them."
	}
	return gather(r, touching), more
}

// gather returns the warnings about the whole result, and then those of cases by their cause.
func gather(r *verdict.Result, ofCases []caseWarning) []Warning {
	general := slices.Clone(r.Warnings)
	for _, b := range r.Budgets {
		general = append(general, lists.Filter(b.Warnings, func(w analyze.Warning) bool { return w.Kind == analyze.WarnLeftOut })...)
	}
	gathered := lists.Map(distinct(lists.Map(general, analyze.Warning.String)), func(text string) Warning { return Warning{Problems: []string{text}} })
	names := ShortNames(r)
	for _, group := range lists.GroupBy(ofCases, func(w caseWarning) cause { return causeOf(w.Warning) }) {
		gathered = append(gathered, Warning{summarise(group, names), group[0].Remedy, group[0].Kind})
	}
	return gathered
}

// summarise spells out the first few distinct problems, each with its first case.
func summarise(group []caseWarning, names map[analyze.Target]string) []string {
	const mostProblems = 3
	var parts []string
	left := len(group)
	problems := lists.GroupBy(group, func(w caseWarning) string { return w.Problem })
	for _, same := range problems[:min(len(problems), mostProblems)] {
		subjects := join(" ", names[analyze.TargetOf(same[0].about)], caseName(same[0].about))
		if len(same) > 1 {
			subjects += fmt.Sprintf(" and %d more", len(same)-1)
		}
		parts, left = append(parts, same[0].Problem+" ("+subjects+")"), left-len(same)
	}
	if left > 0 {
		parts = append(parts, fmt.Sprintf("%d more are like these", left))
	}
	return parts
}

// saidInWords are the warnings that verdicts and tables spell out, or show by a missing interval.
var saidInWords = []analyze.WarningKind{analyze.WarnFewRounds, analyze.WarnSoftware, analyze.WarnUnverified, analyze.WarnReference, analyze.WarnFailedSizes}

// numbersOf returns the number by which a figure points to each warning.
func numbersOf(warnings []Warning) map[cause]int {
	numbers := map[cause]int{}
	for i, w := range warnings {
		if w.kind != "" && !slices.Contains(saidInWords, w.kind) {
			numbers[cause{w.kind, w.Remedy}] = i + 1
		}
	}
	return numbers
}
