package view

import (
	"cmp"
	"slices"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/diff"
	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// deviceCell names a device of one of the two sets of samples, or is empty for none.
func (c comparison) deviceCell(of *diff.Side, backend, device string) Cell {
	names := c.deviceNames
	if of == c.Old {
		names = c.oldDevices
	}
	if i := slices.IndexFunc(of.Devices, func(d *analyze.Device) bool { return d.Backend == backend && d.Device == device }); i >= 0 {
		return lines(names.device(of.Devices[i].Case()))
	}
	return words(longName(backend, device, false))
}

func (c comparison) failureTable(state diff.FailureState) *Table {
	of := c.New
	if state == diff.Fixed {
		of = c.Old
	}
	t := NewTable(figures("Case"), prose("Device"), prose("Why"))
	for _, f := range c.Failures {
		if f.State == state {
			t.add("", words(cmp.Or(caseName(f.Case), "Everything")), c.deviceCell(of, f.Backend, f.Device), words(failureReason(f.Failure)))
		}
	}
	return t
}

func (c comparison) losses() Block {
	t := NewTable(figures("Case"), prose("What is lost"), prose("Why"))
	for _, loss := range c.Lost {
		name, what := cmp.Or(loss.Workload, "Everything"), "the "+string(loss.Kind)
		if len(loss.Series) > 0 {
			sizes := distinct(lists.Map(loss.Series, func(s *analyze.Series) string { return formatCount(s.Size) }))
			name, what = caseName(analyze.WithoutSize(loss.Series[0])), Plural("size", float64(len(sizes)))+" "+strings.Join(sizes, "; ")
		}
		if loss.Kind == diff.LostVerification {
			what = "verification, at " + what
		}
		t.add("", c.oldDevices.heading(name, loss.Case()), words(what), words(loss.Reason))
	}
	return Block{Title: "Lost: in " + c.oldName + ", but not in " + c.newName, Table: t}
}

// cutShort names the runs that never finished.
func (c comparison) cutShort() []Term {
	runs := lists.Filter(slices.Concat(c.Old.Pooled, c.New.Pooled), func(run *analyze.Run) bool { return run.Incomplete })
	if len(runs) == 0 {
		return nil
	}
	return []Term{{"Cut short", "run " + listSome(lists.Map(runs, func(run *analyze.Run) string { return run.ID }))}}
}

func (c comparison) moveTable() *Table {
	t := NewTable(figures("Case"), prose("Figure"), figures(c.oldName), figures(c.newName), prose("For the GPU"))
	for _, move := range c.Moves {
		subject, figureName, way := move.New.Case, string(move.Kind), "better"
		if move.Kind == diff.BreakEvenMoved {
			subject.Size = 0
		}
		if move.Kind != diff.MarginMoved {
			figureName += " against " + baselinePhrase(move.New.Baseline)
		}
		if move.Worse {
			way = "worse"
		}
		if !move.Certain {
			way = "perhaps " + way
		}
		t.add("", c.heading(caseName(subject), subject), words(figureName), movedFigure(move.Kind, move.Old), movedFigure(move.Kind, move.New), words(way))
	}
	return t
}

func movedFigure(kind diff.MoveKind, d *verdict.Decision) Cell {
	switch kind {
	case diff.BandMoved:
		return words(string(d.Band) + " " + formatNumber(d.Ratio.Value))
	case diff.MarginMoved:
		return words(formatTimes(d.Margin.Value))
	}
	return breakEven(d.BreakEven, sizeNames{})
}

func (c comparison) changeHeading(change diff.Change) Cell {
	name := c.heading(join(between, caseName(change.New.Case), change.New.Name), change.New.Case)
	if change.Old.Way != change.New.Way {
		name.Lines[0].Aside = "the best way of each: " + wayName(change.Old.Way) + " → " + wayName(change.New.Way)
	}
	if change.Old.OwnParams != change.New.OwnParams {
		name.Lines[0].Aside = "the winner of each search; the old one had " + change.Old.OwnParams
	}
	device, clock := &name.Lines[1], string(change.Clock)+" clock"
	device.Text, device.Short = join(between, device.Text, clock), join(", ", device.Short, clock)
	return name
}

var directionTones = map[stats.Direction]Tone{stats.Slower: red, stats.Faster: green, stats.Unsettled: yellow, stats.Same: plain}

// changeLine keeps colour for the changes that can fail the comparison.
func changeLine(change diff.Change) Line {
	if !change.Gates {
		return Line{Text: formatChange(change.Change.Value), Aside: string(change.Verdict)}
	}
	return Line{Badge: strings.ToUpper(string(change.Verdict)), Tone: directionTones[change.Verdict], Text: formatChange(change.Change.Value)}
}

// changeAxis draws new over old on a log scale, so that a halving is as far from no change as a doubling.
func (c comparison) changeAxis(from Axis, changes []diff.Change) Axis {
	threshold := 1 + c.Options.Threshold
	factors := []float64{1 / threshold / threshold, threshold * threshold}
	for _, change := range changes {
		e := change.Change
		factors = append(factors, 1+e.Value, max(1+e.Lo, (1+e.Value)/2), min(1+e.Hi, (1+e.Value)*2))
	}
	return from.logarithmic(func(factor float64) string { return brief(formatChange)(Tidy(factor) - 1) }, factors...)
}

func (c comparison) changeTable(changes []diff.Change) *Table {
	axis, threshold := c.changeAxis(horizontal, changes), 1+c.Options.Threshold
	t := NewTable(figures("Case"), axis.column("Change in time", "log scale", axis.zone(1/threshold, threshold, plain)),
		figures("Change"), figures(c.oldName), figures(c.newName), figures("By the other clock"), figures("To settle it"))
	for _, change := range changes {
		e := change.Change
		var other Cell
		if same, ok := c.otherClock[timing{change.New, change.Clock}]; ok {
			other = figure(same.Change.Value, formatChange)
		}
		t.add(c.style(change.New.Case), c.changeHeading(change), marks(axis.point(limit, 1), axis.span(whisker, 1+e.Lo, 1+e.Hi), axis.point(dot, 1+e.Value)),
			lines(changeLine(change), quiet(formatInterval(e, formatChange))).sortedBy(e.Value),
			comparedTime(change.OldNs, change.Old, change.Clock), comparedTime(change.NewNs, change.New, change.Clock), other, words(toSettle(change)))
	}
	return t
}

func comparedTime(ns float64, s *analyze.Series, clock analyze.Clock) Cell {
	warnings := s.Warnings
	if clock == analyze.HostClock {
		warnings = s.HostWarnings()
	}
	// A change has an interval from fewer rounds than a time does, and the diff has its own warning.
	warnings = lists.Filter(warnings, func(w analyze.Warning) bool { return w.Kind != analyze.WarnFewRounds })
	return lines(Line{Text: formatTime(ns), warnings: warnings}).sortedBy(ns)
}

// toSettle says what an unsure change needs, and is empty for any other.
func toSettle(c diff.Change) string {
	switch {
	case c.Verdict != stats.Unsettled:
		return ""
	case c.HostMayExplain:
		return "a steady host"
	case c.RoundsNeeded == 0:
		return "too close"
	}
	return counted(c.RoundsNeeded, "round")
}

// unpairedTable has a row for all the sizes of a variant. It leaves out the sections of a whole that it lists.
func (comparison) unpairedTable(names deviceNames, series []diff.Unpaired, otherName string) *Table {
	wholes := map[sample.Case]bool{}
	series = lists.Filter(series, func(s diff.Unpaired) bool {
		wholes[s.Case] = wholes[s.Case] || s.Name == ""
		return s.Name == "" || !wholes[s.Case]
	})
	type row struct {
		sample.Case
		name, reason string
	}
	rowOf := func(s diff.Unpaired) row { return row{analyze.WithoutSize(s.Series), s.Name, s.Reason} }
	t := NewTable(figures("Case"), prose("Section"), prose("Sizes"), prose("In "+otherName))
	for _, group := range lists.GroupBy(series, rowOf) {
		first := rowOf(group[0])
		sizes := lists.Map(group, func(s diff.Unpaired) string { return formatCount(s.Size) })
		t.add("", names.heading(caseName(first.Case), first.Case), words(first.name), words(strings.Join(sizes, "; ")), words(first.reason))
	}
	return t
}
