package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
)

// A note gathers the warnings that have one cause and one remedy, so that a
// doubt about a hundred series takes one paragraph.
type note struct {
	cause
	problems []string // each with the figures that have it
}

func (n note) text() string {
	return analyze.Warning{Problem: strings.Join(n.problems, "; "), Remedy: n.remedy}.String()
}

type cause struct {
	kind   analyze.WarningKind
	remedy string
}

func causeOf(w analyze.Warning) cause { return cause{w.Kind, w.Remedy} }

// A sighting is a warning and the figure that has it.
type sighting struct {
	analyze.Warning
	subject string
}

// mostProblems is how many distinct problems a note spells out.
const mostProblems = 3

func notesOf(r *verdict.Result, labels labels) []note {
	var notes []note
	general := slices.Clone(r.Warnings)
	for _, b := range r.Budgets {
		general = append(general, b.Warnings...)
	}
	for _, same := range analyze.GroupBy(general, analyze.Warning.String) {
		notes = append(notes, note{problems: []string{same[0].String()}})
	}

	var seen []sighting
	see := func(c sample.Case, warnings []analyze.Warning) {
		for _, w := range warnings {
			seen = append(seen, sighting{w, joinWords(labels.of(c), CaseName(c))})
		}
	}
	for _, k := range r.Kernels {
		see(k.Case, k.Warnings)
	}
	for _, s := range r.Series {
		see(s.Case, s.Warnings)
	}
	for _, group := range analyze.GroupBy(seen, func(s sighting) cause { return causeOf(s.Warning) }) {
		notes = append(notes, note{causeOf(group[0].Warning), summarise(group)})
	}
	return notes
}

func summarise(group []sighting) []string {
	var parts []string
	left := len(group)
	problems := analyze.GroupBy(group, func(s sighting) string { return s.Problem })
	for _, same := range problems[:min(len(problems), mostProblems)] {
		subjects := same[0].subject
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

// Warnings writes all of a result's warnings for a terminal, one paragraph to a
// cause. Their numbers are those that Terminal puts beside the figures.
func Warnings(w io.Writer, r *verdict.Result) error {
	var out strings.Builder
	for i, n := range notesOf(r, labelsOf(r)) {
		lead := fmt.Sprintf("warning %d: ", i+1)
		for _, problem := range n.problems {
			out.WriteString(Paragraph(lead, problem))
			lead = strings.Repeat(" ", len(lead))
		}
		if n.remedy != "" {
			out.WriteString(Paragraph(lead+"-> ", n.remedy))
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// labels are short names for the devices of a result: the back end, with a
// number where several devices or runs have the same one.
type labels map[analyze.Target]string

func labelsOf(r *verdict.Result) labels { return labelsSaying(r, true) }

func labelsSaying(r *verdict.Result, software bool) labels {
	l := labels{}
	for _, same := range analyze.GroupBy(r.Devices, func(d *analyze.Device) string { return d.Backend }) {
		for i, d := range same {
			name := d.Backend
			if len(same) > 1 {
				name += fmt.Sprintf(":%d", i+1)
			}
			l[d.Target] = DeviceName(name, "", software && d.Software)
		}
	}
	return l
}

func (l labels) of(c sample.Case) string {
	if label, ok := l[analyze.TargetOf(c)]; ok {
		return label
	}
	return joinWords(c.Backend, c.Device)
}

// ShortNames returns the names by which warnings call the devices.
func ShortNames(r *verdict.Result) map[analyze.Target]string { return labelsOf(r) }

// WarningTexts returns all of a result's warnings, one text to a cause.
func WarningTexts(r *verdict.Result) []string { return each(notesOf(r, labelsOf(r)), note.text) }

func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
