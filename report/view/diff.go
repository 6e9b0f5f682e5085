package view

import (
	"cmp"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/diff"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// A comparison builds the sections for one diff.
type comparison struct {
	*diff.Result
	deviceNames             // of the new samples
	oldDevices  deviceNames // and of the old
	oldName     string      // what the document calls the old samples
	newName     string
	detail      Detail
	otherClock  map[timing]diff.Change // the change of the same series by its other clock
}

// A timing is one series by one clock.
type timing struct {
	series *analyze.Series
	clock  analyze.Clock
}

var outcomeTones = map[diff.Outcome]Tone{diff.Passed: green, diff.Failed: red, diff.NothingCompared: yellow, diff.Undecided: yellow}

// Diff words a comparison. Its answer holds the outcome and all that caused it, and nothing else.
func Diff(result *diff.Result, detail Detail) Document {
	c := comparison{Result: result, detail: detail, otherClock: map[timing]diff.Change{},
		deviceNames: nameDevices(result.New.Runs, result.New.Devices), oldDevices: nameDevices(result.Old.Runs, result.Old.Devices)}
	c.oldName, c.newName = sideNames(result)
	for _, change := range c.Changes {
		other := analyze.HostClock
		if change.Clock == other {
			other = analyze.DeviceClock
		}
		c.otherClock[timing{change.New, other}] = change
	}

	d := Document{Title: "Did it get slower?", Intro: c.oldName + ": " + runsOf(result.Old) + between + c.newName + ": " + runsOf(result.New)}
	if c.oldName != "Old" {
		d.Title = "Is " + c.newName + " slower than " + c.oldName + "?"
	}
	d.Sections = []Section{c.outcome(), c.bySize(), c.gatingChanges(), c.otherChanges(), c.distributions(), c.setup()}
	return finisher{detail: detail}.finish(d)
}

// sideNames calls the two sets of samples by what tells them apart: the options
// that picked them, their APIs or their labels. Else they are Old and New.
func sideNames(d *diff.Result) (before, after string) {
	var oldAPIs, newAPIs []string
	for _, pair := range d.Pairs {
		if pair.New.Backend != sample.BackendCPU {
			oldAPIs, newAPIs = append(oldAPIs, apiName(pair.Old.Backend)), append(newAPIs, apiName(pair.New.Backend))
		}
	}
	label := func(s *diff.Side) string {
		if len(s.Pooled) == 1 && nameRuns(s.Pooled)[s.Pooled[0].ID] == s.Pooled[0].Label {
			return s.Pooled[0].Label
		}
		return ""
	}
	for _, names := range [][2]string{
		{join(" ", lists.Map(d.Options.Old, apiName)...), join(" ", lists.Map(d.Options.New, apiName)...)},
		{join(" and ", distinct(oldAPIs)...), join(" and ", distinct(newAPIs)...)},
		{label(d.Old), label(d.New)},
	} {
		if names[0] != "" && names[1] != "" && names[0] != names[1] {
			return names[0], names[1]
		}
	}
	return "Old", "New"
}

func runsOf(s *diff.Side) string {
	if len(s.Pooled) != 1 {
		return counted(len(s.Pooled), "run")
	}
	return join(", ", nameRuns(s.Pooled)[s.Pooled[0].ID], when(s.Pooled[0].Started))
}

// caused reports whether a kind of finding is among the reasons that the comparison did not pass.
func (c comparison) caused(kinds ...diff.CauseKind) bool {
	return slices.ContainsFunc(c.Causes, func(cause diff.Cause) bool { return slices.Contains(kinds, cause.Kind) })
}

func (c comparison) fails(change diff.Change) bool {
	return change.Gates && (change.Verdict == stats.Slower || change.Verdict == stats.Unsettled && c.caused(diff.UnsureTimes))
}

func (c comparison) lossesFail() bool {
	return c.caused(diff.LostDevices, diff.LostWorkloads, diff.LostVariants, diff.Unverified)
}

func (c comparison) outcome() Section {
	failing := lists.Filter(c.Changes, c.fails)
	s := Section{ID: "answer", Tab: "Outcome", Title: "The outcome", Blocks: []Block{
		{Alerts: []Alert{{Tone: outcomeTones[c.Outcome], Title: DiffSummary(c.Result), Text: c.tally()}}, Terms: slices.Concat(failingWorkloads(failing), c.cutShort(), c.conditions())},
		{Title: "Placements that moved", Table: c.placementTable()},
		{Title: "Cases that now fail", Table: c.failureTable(diff.NewFailure)},
	}}
	if c.lossesFail() {
		s.Blocks = append(s.Blocks, c.losses())
	}
	const mostCharts = 200
	charts := Block{Guide: "Their samples, overlaid. " + distributionGuide}
	if c.detail == Page {
		charts.Plots = lists.Filter(lists.Map(failing[:min(len(failing), mostCharts)], c.distribution), func(p *Plot) bool { return !p.isEmpty() })
	}
	if len(failing) > mostCharts {
		charts.After = leftOut(len(failing)-mostCharts, "more chart")
	}
	s.Blocks = append(s.Blocks, Block{Title: "Timings that fail the comparison", Table: c.changeTable(failing), After: clocksExplained}, charts, Block{Alerts: warningAlerts(c.Warnings)})
	return s
}

// failingWorkloads names every workload with a timing that fails, since the table of those may be longer than a screen.
func failingWorkloads(failing []diff.Change) []Term {
	if len(failing) == 0 {
		return nil
	}
	return []Term{{"Where", join(", ", lists.Map(lists.GroupBy(failing, func(c diff.Change) string { return c.New.Workload }), func(same []diff.Change) string {
		worst := slices.MaxFunc(same, func(a, b diff.Change) int { return cmp.Compare(a.Change.Value, b.Change.Value) })
		return worst.New.Workload + " (" + counted(len(same), "timing") + ", up to " + formatChange(worst.Change.Value) + ")"
	})...)}}
}

const clocksExplained = "The host's clock is what a caller waits for, from submit to finish. The device's clock leaves out the submit and the wait, so the two can move apart."

func (c comparison) gatingChanges() Section {
	s := Section{ID: "changes", Tab: "Changes", Title: "Timings that count, and did not fail it", Lead: clocksExplained,
		Guide: "The shape is the change in time, and the line through it the interval. Right is slower. " +
			"A change is called only when its interval lies wholly outside the grey zone, which is the threshold, and it stands out among so many comparisons."}
	for _, direction := range diff.Directions {
		changes := lists.Filter(c.Changes, func(change diff.Change) bool { return change.Gates && !c.fails(change) && change.Verdict == direction })
		s.Blocks = append(s.Blocks, Block{Title: capital(string(direction)), Table: c.changeTable(changes).folded()})
	}
	return s
}

func (c comparison) otherChanges() Section {
	s := Section{ID: "other", Tab: "Other findings", Title: "Findings that cannot fail it", Blocks: []Block{
		{Title: "Cases that still fail", Table: c.failureTable(diff.StillFailing).folded()},
		{Title: "Cases that no longer fail", Table: c.failureTable(diff.Fixed).folded()},
	}}
	if !c.lossesFail() {
		s.Blocks = append(s.Blocks, c.losses())
	}
	s.Blocks = append(s.Blocks, Block{Title: "Decisions that moved", Table: c.moveTable().folded()},
		Block{Title: "Other timings", Lead: "CPU baselines, mixed runs, sections, transfers by the device's clock, and two different ways at a size that does not decide. They help to explain a change, but are too noisy or too partial to judge by.",
			Table: c.changeTable(lists.Filter(c.Changes, func(change diff.Change) bool { return !change.Gates })).folded()})
	return s
}

func (c comparison) setup() Section {
	pairs := NewTable(prose(c.oldName), prose(c.newName))
	for _, pair := range c.Pairs {
		pairs.AddText(c.oldDevices.name(pair.Old.Case()), c.name(pair.New.Case()))
	}
	facts := NewTable(figures("Fact"), prose("Device"), prose("Workload"), prose(c.oldName), prose(c.newName))
	for _, f := range c.Facts {
		facts.add("", words(f.Name), c.deviceCell(c.New, f.Backend, f.Device), words(f.Workload), words(cmp.Or(f.Old, "(none)")), words(cmp.Or(f.New, "(none)")))
	}
	return Section{ID: "setup", Tab: "Setup", Title: "What was compared", Blocks: []Block{
		{Title: "Only in " + c.oldName, Table: c.unpairedTable(c.oldDevices, c.OnlyOld, c.newName).folded()},
		{Title: "Only in " + c.newName, Table: c.unpairedTable(c.deviceNames, c.OnlyNew, c.oldName).folded()},
		{Title: "Facts that differ", Table: facts.folded()}, {Title: "Devices", Table: pairs},
		runTable("Runs of "+c.oldName, c.Old.Pooled).onPage(), runTable("Runs of "+c.newName, c.New.Pooled).onPage(),
	}}
}
