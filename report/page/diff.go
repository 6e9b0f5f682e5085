package page

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"vkperf/analyze"
	"vkperf/report"
)

// A comparison builds the sections for one diff. Devices go by their new names.
type comparison struct {
	*analyze.Diff
	roster
}

var outcomeTones = map[analyze.Outcome]tone{analyze.Passed: green, analyze.Failed: red, analyze.NothingCompared: yellow}

// Diff writes a comparison as an HTML page, with old and new distributions overlaid.
func Diff(w io.Writer, diff *analyze.Diff) error {
	c := comparison{diff, newRoster(diff.New.Runs, diff.New.Devices)}
	outcome := alert{Tone: outcomeTones[diff.Outcome], Title: diff.Summary, Text: report.DiffTally(diff)}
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

	d := document{Title: "Did it get slower?", Intro: "Old: " + sideName(diff.Old) + between + "New: " + sideName(diff.New)}
	d.add(answer, changes, c.distributions(), setup)
	return d.write(w)
}

func sideName(side *analyze.Side) string {
	if len(side.Pooled) != 1 {
		return counted(len(side.Pooled), "run")
	}
	run := side.Pooled[0]
	return join(", ", nameRuns(side.Pooled)[run.ID], when(run.Started))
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

var verdictTones = map[analyze.ChangeVerdict]tone{analyze.Slower: red, analyze.Faster: green, analyze.Unsettled: yellow, analyze.Same: plain}

func (c comparison) heading(change analyze.Change) cell {
	s := change.New
	name := c.roster.heading(join(between, report.CaseName(s.Case), s.Name), s.Case)
	name.Lines[1].Text += between + string(change.Clock) + " clock"
	if !change.Gates {
		name.Lines[1].Text += between + "does not gate"
	}
	return name
}

func changeLine(change analyze.Change) line {
	return line{Badge: strings.ToUpper(string(change.Verdict)), Tone: verdictTones[change.Verdict], Text: report.FormatChange(change.Change.Value)}
}

const (
	fewChanges  = 12  // are not worth folding
	mostChanges = 300 // bound a table, and so the page
)

func (c comparison) changes(part report.DiffPart) block {
	all := only(c.Changes, func(change analyze.Change) bool { return change.Verdict == part.Verdict })
	shown, threshold := all[:min(len(all), mostChanges)], c.Options.Threshold
	values := []float64{-2 * threshold, 2 * threshold}
	for _, change := range shown {
		values = append(values, change.Change.Value, change.Change.Lo, min(change.Change.Hi, 2*max(change.Change.Value, 0.5)))
	}
	s := across.linear(brief(report.FormatChange), values...)
	t := laneTable("Case", s, "Change in time", "", []zone{{1/(1+threshold) - 1, threshold, plain}},
		column{Title: "Change"}, column{Title: "Old"}, column{Title: "New"}, column{Title: "To settle it"})
	for _, change := range shown {
		t.add(c.key(change.New.Case), c.heading(change), lane(s.point(limit, 0), s.interval(change.Change), s.point(dot, change.Change.Value)),
			lines(changeLine(change), quiet(report.FormatInterval(change.Change, report.FormatChange))).sortedBy(change.Change.Value),
			sideTime(change.OldNs, change.Old), sideTime(change.NewNs, change.New), words(report.RoundsToSettle(change)))
	}
	b := block{Table: t}
	if len(all) > len(shown) {
		b.After = fmt.Sprintf("These are the first %d; --format csv lists them all.", len(shown))
	}
	if part.Minor && len(all) > fewChanges {
		return block{Title: part.Title, FoldTitle: "Show " + counted(len(shown), "row"), Folded: []block{b}}
	}
	b.Title = part.Title
	return b
}

func sideTime(ns float64, s *analyze.Series) cell {
	return lines(line{Text: report.FormatTime(ns), Warnings: s.Warnings}).sortedBy(ns)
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

func (c comparison) distribution(change analyze.Change) *plot {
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
		p.Table.add("", words(outline.Name), words(report.FormatCount(uint64(side.Samples))), words(join(", ", medians...)))
	}
	p.y = upright.linear(brief(report.FormatShare), 0, tallest/(1-2*guideRow))
	return p
}
