package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/diff"
	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
)

// A DiffPart is one table of a comparison.
type DiffPart struct {
	Title   string
	Table   *Table
	Minor   bool            // it may be folded, or cut shorter
	Verdict stats.Direction // of the changes that it lists; empty for any other table
}

// DiffParts gives the tables that have rows, with what matters most first.
func DiffParts(d *diff.Result) []DiffPart {
	parts := []DiffPart{
		{"Failures", diffFailureTable(d), false, ""},
		{"Lost", diffLossTable(d), false, ""},
		{"Decisions that moved", diffMoveTable(d), false, ""},
		{"Slower", diffChangeTable(d, stats.Slower), false, stats.Slower},
		{"Faster", diffChangeTable(d, stats.Faster), false, stats.Faster},
		{"Unsure", diffChangeTable(d, stats.Unsettled), true, stats.Unsettled},
		{"Same", diffChangeTable(d, stats.Same), true, stats.Same},
		{"Only in old", diffUnpairedTable(d.Old, d.OnlyOld), true, ""},
		{"Only in new", diffUnpairedTable(d.New, d.OnlyNew), true, ""},
		{"Facts that differ", diffFactTable(d), false, ""},
		{"Compared", diffSidesTable(d), true, ""},
	}
	return slices.DeleteFunc(parts, func(p DiffPart) bool { return len(p.Table.Rows) == 0 })
}

// shortDevice names a device by its back end alone, where that is enough.
func shortDevice(side *diff.Side, backend, device string) string {
	software, others := false, false
	for _, d := range side.Devices {
		if d.Backend == backend {
			software, others = software || (d.Device == device && d.Software), others || d.Device != device
		}
	}
	if !others {
		device = ""
	}
	return DeviceName(backend, device, software)
}

func diffFailureTable(d *diff.Result) *Table {
	states := map[diff.FailureState]string{diff.NewFailure: "now fails", diff.StillFailing: "still fails", diff.Fixed: "fixed"}
	table := NewTable(TextColumn("state"), TextColumn("device"), TextColumn("case"), TextColumn("reason"))
	for _, f := range d.Failures {
		side := d.New
		if f.State == diff.Fixed {
			side = d.Old
		}
		reason, _, _ := strings.Cut(f.Reason, "\n")
		table.Add(states[f.State], shortDevice(side, f.Backend, f.Device), CaseName(f.Case), reason)
	}
	return table
}

func diffLossTable(d *diff.Result) *Table {
	table := NewTable(TextColumn("device"), TextColumn("workload"), TextColumn("note"))
	for _, loss := range d.Lost {
		table.Add(DeviceName(loss.Backend, loss.Device.Device, loss.Software), cmp.Or(loss.Workload, "all"), loss.Reason)
	}
	return table
}

func diffMoveTable(d *diff.Result) *Table {
	table := NewTable(TextColumn("device"), TextColumn("case"), TextColumn("figure"), TextColumn("old"), TextColumn("new"), TextColumn("for the GPU"))
	for _, move := range d.Moves {
		c := move.New.Case
		name := CaseName(c)
		if move.Kind == diff.BreakEvenMoved {
			c.Size = 0
			name = CaseName(c)
		}
		if move.Kind != diff.MarginMoved {
			name += " against " + move.New.Baseline
		}
		way := "better"
		if move.Worse {
			way = "worse"
		}
		if !move.Certain {
			way = "perhaps " + way
		}
		table.Add(shortDevice(d.New, c.Backend, c.Device), name, string(move.Kind), movedFigure(move.Kind, move.Old), movedFigure(move.Kind, move.New), way)
	}
	return table
}

func movedFigure(kind diff.MoveKind, d *verdict.Decision) string {
	switch kind {
	case diff.BandMoved:
		return string(d.Band) + " " + FormatNumber(d.Ratio.Value)
	case diff.MarginMoved:
		return FormatNumber(d.Margin.Value)
	}
	return FormatBreakEven(d.BreakEven)
}

func diffChangeTable(d *diff.Result, verdict stats.Direction) *Table {
	table := NewTable(TextColumn("device"), TextColumn("case"), TextColumn("clock"),
		FigureColumn("old"), FigureColumn("new"), FigureColumn("change"), FigureColumn("interval"), FigureColumn("needs"))
	for _, c := range d.Changes {
		if c.Verdict != verdict {
			continue
		}
		name := CaseName(c.New.Case)
		if c.New.Name != "" {
			name += " [" + c.New.Name + "]"
		}
		if !c.Gates && verdict == stats.Slower {
			name += " (does not gate)"
		}
		table.Add(shortDevice(d.New, c.New.Backend, c.New.Device), name, string(c.Clock), FormatTime(c.OldNs), FormatTime(c.NewNs),
			FormatChange(c.Change.Value), FormatInterval(c.Change, FormatChange), RoundsToSettle(c))
	}
	return table
}

// RoundsToSettle says what an unsure change needs, and is empty for any other.
func RoundsToSettle(c diff.Change) string {
	switch {
	case c.Verdict != stats.Unsettled:
		return ""
	case c.HostMayExplain:
		return "a steady host"
	case c.RoundsNeeded == 0:
		return "too close"
	}
	return fmt.Sprintf("%d rounds", c.RoundsNeeded)
}

// diffUnpairedTable has a row for all the sizes of a variant. Sections go without saying where their whole is listed.
func diffUnpairedTable(side *diff.Side, series []diff.Unpaired) *Table {
	wholes := map[sample.Case]bool{}
	series = slices.DeleteFunc(slices.Clone(series), func(s diff.Unpaired) bool {
		wholes[s.Case] = wholes[s.Case] || s.Name == ""
		return s.Name != "" && wholes[s.Case]
	})
	type line struct {
		sample.Case
		name, reason string
	}
	lineOf := func(s diff.Unpaired) line {
		l := line{s.Case, s.Name, s.Reason}
		l.Size = 0
		return l
	}
	table := NewTable(TextColumn("device"), TextColumn("case"), TextColumn("section"), TextColumn("sizes"), TextColumn("on the other side"))
	for _, group := range analyze.GroupBy(series, lineOf) {
		l := lineOf(group[0])
		sizes := each(group, func(s diff.Unpaired) string { return FormatCount(s.Size) })
		table.Add(shortDevice(side, l.Backend, l.Device), CaseName(l.Case), l.name, strings.Join(sizes, "; "), l.reason)
	}
	return table
}

func diffFactTable(d *diff.Result) *Table {
	table := NewTable(TextColumn("device"), TextColumn("workload"), TextColumn("fact"), TextColumn("old"), TextColumn("new"))
	for _, f := range d.Facts {
		table.Add(shortDevice(d.New, f.Backend, f.Device), f.Workload, f.Name, cmp.Or(f.Old, "(none)"), cmp.Or(f.New, "(none)"))
	}
	return table
}

func diffSidesTable(d *diff.Result) *Table {
	runs := func(side *diff.Side) string {
		return strings.Join(each(side.Pooled, func(r *analyze.Run) string { return r.ID }), ", ")
	}
	name := func(d *analyze.Device) string { return DeviceName(d.Backend, d.Device, d.Software) }
	table := NewTable(TextColumn(""), TextColumn("old"), TextColumn("new"))
	table.Add("runs", runs(d.Old), runs(d.New))
	for _, pair := range d.Pairs {
		table.Add("device", name(pair.Old), name(pair.New))
	}
	return table
}
