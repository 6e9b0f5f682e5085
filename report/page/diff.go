package page

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/diff"
	"vkperf/analyze/stats"
	"vkperf/report"
)

// A comparison builds the sections for one diff. Devices go by their new names.
type comparison struct {
	*diff.Result
	roster
}

var outcomeTones = map[diff.Outcome]tone{diff.Passed: green, diff.Failed: red, diff.NothingCompared: yellow}

// Diff writes a comparison as an HTML page, with old and new distributions overlaid.
func Diff(w io.Writer, diff *diff.Result) error {
	c := comparison{diff, newRoster(diff.New.Runs, diff.New.Devices)}
	outcome := alert{Tone: outcomeTones[diff.Outcome], Title: report.DiffSummary(diff), Text: report.DiffTally(diff)}
	answer := section{ID: "answer", Tab: "Outcome", Title: "The outcome", Blocks: []block{{Alerts: append([]alert{outcome}, doubts(diff.Warnings)...)}}}
	changes := section{ID: "changes", Tab: "Changes", Title: "What changed",
		Lead: "The shape is the change in time, and the line through it the interval. Right is slower. " +
			"A change is called only when its interval lies wholly outside the grey zone, which is the threshold, and it stands out among so many comparisons."}
	setup := section{ID: "setup", Tab: "Setup", Title: "What was compared"}
	for _, part := range report.DiffParts(diff) {
		switch b := (block{Title: part.Title, Table: textTable(part.Table)}); {
		case part.Verdict != "":
			changes.Blocks = append(changes.Blocks, c.changes(part))
		case len(changes.Blocks) == 0 && !part.Minor:
			answer.Blocks = append(answer.Blocks, b)
		default:
			setup.Blocks = append(setup.Blocks, b)
		}
	}
	setup.Blocks = append(setup.Blocks, runTable("Old runs", diff.Old.Pooled), runTable("New runs", diff.New.Pooled))

	d := document{Title: "Did it get slower?", Intro: "Old: " + sideName(diff.Old, diff.Options.Old) + between + "New: " + sideName(diff.New, diff.Options.New)}
	d.add(answer, changes, c.distributions(), setup)
	return d.write(w)
}

func sideName(side *diff.Side, picks []string) string {
	runs := counted(len(side.Pooled), "run")
	if len(side.Pooled) == 1 {
		run := side.Pooled[0]
		runs = report.Join(", ", nameRuns(side.Pooled)[run.ID], when(run.Started))
	}
	return report.Join(" of ", report.Join(", ", picks...), runs)
}

// textTable shows a table that other formats share.
func textTable(source *report.Table) *table {
	t := newTable()
	for _, c := range source.Columns {
		t.Columns = append(t.Columns, column{Title: capital(cmp.Or(c.Title, "what")), Prose: !c.Figure})
	}
	for _, texts := range source.Rows {
		var cells []cell
		for _, text := range texts {
			cells = append(cells, words(text))
		}
		t.add("", cells...)
	}
	return t
}

var verdictTones = map[stats.Direction]tone{stats.Slower: red, stats.Faster: green, stats.Unsettled: yellow, stats.Same: plain}

func (c comparison) heading(change diff.Change) cell {
	s := change.New
	name := c.roster.heading(report.Join(between, report.CaseName(s.Case), s.Name), s.Case)
	name.Lines[1].Text += between + string(change.Clock) + " clock"
	if !change.Gates {
		name.Lines[1].Text += between + "does not gate"
	}
	return name
}

func changeLine(change diff.Change) line {
	return line{Badge: strings.ToUpper(string(change.Verdict)), Tone: verdictTones[change.Verdict], Text: report.FormatChange(change.Change.Value)}
}

const (
	fewChanges  = 12  // are shown unfolded
	mostChanges = 300 // bound a table, and so the page
)

func (c comparison) changes(part report.DiffPart) block {
	all := analyze.Filter(c.Changes, func(change diff.Change) bool { return change.Verdict == part.Verdict })
	shown := all[:min(len(all), fewChanges)]
	if part.Minor && len(all) > fewChanges {
		shown = nil
	}
	folded := all[len(shown):min(len(all), mostChanges)]
	rest := block{Table: c.changeTable(folded)}
	if len(all) > mostChanges {
		rest.After = fmt.Sprintf("The table ends after %d of %d; --format csv lists them all.", mostChanges, len(all))
	}
	return block{Title: part.Title, Table: c.changeTable(shown), FoldTitle: "Show " + counted(len(folded), "folded row"), Folded: []block{rest}}
}

// changeTable draws new over old on a log scale, so that a halving is as far from no change as a doubling.
func (c comparison) changeTable(changes []diff.Change) *table {
	threshold := 1 + c.Options.Threshold
	factors := []float64{1 / threshold / threshold, threshold * threshold}
	for _, change := range changes {
		e := change.Change
		factors = append(factors, 1+e.Value, max(1+e.Lo, (1+e.Value)/2), min(1+e.Hi, (1+e.Value)*2))
	}
	s := across.logarithmic(func(factor float64) string { return brief(report.FormatChange)(tidy(factor) - 1) }, factors...)
	t := laneTable("Case", s, "Change in time", "log scale", []zone{{1 / threshold, threshold, plain}},
		column{Title: "Change"}, column{Title: "Old"}, column{Title: "New"}, column{Title: "To settle it"})
	for _, change := range changes {
		e := change.Change
		t.add(c.key(change.New.Case), c.heading(change), lane(s.point(limit, 1), s.span(whisker, 1+e.Lo, 1+e.Hi), s.point(dot, 1+e.Value)),
			lines(changeLine(change), quiet(report.FormatInterval(e, report.FormatChange))).sortedBy(e.Value),
			sideTime(change.OldNs, change.Old, change.Clock), sideTime(change.NewNs, change.New, change.Clock), words(report.RoundsToSettle(change)))
	}
	return t
}

func sideTime(ns float64, s *analyze.Series, clock analyze.Clock) cell {
	warnings := s.Warnings
	if clock == analyze.HostClock {
		warnings = s.HostWarnings()
	}
	// A change has an interval from fewer rounds than a time does, and the diff has its own warning.
	warnings = analyze.Filter(warnings, func(w analyze.Warning) bool { return w.Kind != analyze.WarnFewRounds })
	return lines(line{Text: report.FormatTime(ns), Warnings: warnings}).sortedBy(ns)
}

func (c comparison) distributions() section {
	const mostPlots = 24
	var plots []*plot
	for _, change := range c.Changes[:min(len(c.Changes), mostPlots)] {
		plots = append(plots, c.distribution(change))
	}
	return section{ID: "distributions", Tab: "Distributions", Title: "Old and new samples, overlaid",
		Lead: "The gravest changes first, each from its 1st percentile to its 99th. Two humps that stand apart show a shift, but samples cannot prove one: " +
			"the verdict rests on the medians of the rounds, which are under Numbers.",
		Blocks: []block{block{}.withPlots(plots)}}
}

func (c comparison) distribution(change diff.Change) *plot {
	const bins = 32
	p := &plot{Caption: c.heading(change).with(changeLine(change)).Lines, XTitle: "Time for one execution", YTitle: "Share of the samples"}
	sides := []struct {
		curve
		*analyze.Series
		ns float64
	}{{curve{Name: "Old", Key: cpuKey, Dash: dashed}, change.Old, change.OldNs}, {curve{Name: "New", Key: c.key(change.New.Case), Dash: solid}, change.New, change.NewNs}}

	ends := []float64{change.OldNs * 0.98, change.NewNs * 1.02}
	for _, side := range sides {
		ends = append(append(ends, side.ns), side.Quantiles(change.Clock, 0.01, 0.99)...)
	}
	p.x = across.linear(brief(report.FormatTime), ends...)
	edges := make([]float64, bins+1)
	for i := range edges {
		edges[i] = p.x.at(0.002 + 0.996*float64(i)/bins) // just inside the axis, which clips what touches it
	}
	p.Table = &table{Columns: []column{{Title: "Side"}, {Title: "Samples"}, {Title: "Medians of the rounds", Prose: true}}}
	var tallest float64
	for _, side := range sides {
		outline := side.curve
		outline.Bare, outline.filled = true, true
		for i, share := range side.Histogram(change.Clock, edges) {
			outline.points, tallest = append(outline.points, point{x: edges[i], y: share}, point{x: edges[i+1], y: share}), max(tallest, share)
		}
		p.Curves = append(p.Curves, outline)
		p.guides = append(p.guides, guide{side.ns, strings.ToLower(outline.Name) + " " + report.FormatTime(side.ns)})
		var medians []string
		for _, round := range side.Timing(change.Clock).Rounds {
			medians = append(medians, report.FormatTime(round.Ns))
		}
		p.Table.add("", words(outline.Name), words(report.FormatCount(uint64(side.Samples))), words(report.Join(", ", medians...)))
	}
	p.y = upright.linear(brief(report.FormatShare), 0, tallest/(1-2*guideRow))
	return p
}
