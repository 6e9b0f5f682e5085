package view

import (
	"cmp"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample/lists"
	places "vkperf/collect/sample/placement"
)

// placements is the evidence: every placement that ran, on every device.
func (r report) placements() Section {
	return Section{ID: "placements", Tab: "Placements", Title: "Which placements were run?",
		Lead: "Each ran from end to end, and those times decide. A prediction is the sum of steps that were timed apart. " +
			"A placement has a letter for each stage in order: c for the CPU, and g for the GPU.",
		Blocks: blocksOf(r, r.Pipelines, 4, "more pipeline", r.placementsOf)}
}

func (r report) placementsOf(p *verdict.Pipeline) Block {
	t := NewTable(figures("Placement"), figures("At "+formatFPS(r.Options.FPS)), figures("Predicted"), figures("Back to back"), figures("Predicted"),
		Column{Title: capital(plural(batchNoun(p))) + " a second", Hint: "with the sides overlapped"})
	for _, placed := range p.Placements {
		predicted := func(ns float64, measured *analyze.Series) Cell {
			if !stats.IsFinite(ns) {
				return Cell{}
			}
			return figure(ns, formatTime).with(quiet(formatChange(ns/measured.Host.Value - 1)))
		}
		measured := func(s *analyze.Series) Cell { return estimate(s.Host.Estimate, formatTime, s.HostWarnings()...) }
		paced := make([]Cell, 2)
		if placed.Paced != nil {
			paced = []Cell{measured(placed.Deciding), predicted(placed.PredictedNs, placed.Deciding)}
		}
		t.add("", lines(Line{Text: string(placed.On), Strong: placed == p.Chosen}, quiet(placementName(p, placed))), paced[0], paced[1],
			measured(placed.BackToBack), predicted(placed.PredictedBackToBackNs, placed.BackToBack), figure(1e9/placed.BetweenFrames.Host.Value, formatNumber))
	}
	return Block{Title: p.Workload + " at " + r.sizeOf(p) + " on " + r.name(p.Case), Lead: "The stages are " + listNames(p.Model.Stages) + ".", Table: t.foldedAfterMany()}
}

// placementTable shows a diff's pipelines whose best placement has changed.
func (c comparison) placementTable() *Table {
	t := NewTable(figures("Pipeline"), prose("What moved"), figures(c.oldName), figures(c.newName))
	for _, move := range c.Placements {
		var moved []string
		for _, side := range []places.Side{places.GPU, places.CPU} {
			before := stagesOn(move.Old, move.Old.Chosen.On, side)
			if names := lists.Filter(stagesOn(move.New, move.New.Chosen.On, side), func(name string) bool { return !slices.Contains(before, name) }); names != nil {
				moved = append(moved, listNames(names)+" to the "+sideName(side))
			}
		}
		what := words(cmp.Or(joinClauses(moved), "its stages have changed"))
		if !move.Certain {
			what = what.with(quiet("perhaps by chance: the two placements are not clearly apart"))
		}
		best := func(p *verdict.Pipeline) Cell {
			return figure(p.Chosen.Ns(), formatTime).with(quiet(string(p.Chosen.On)))
		}
		size := sizeNamesOf(c.New.Facts, move.New.Case, move.New.Chosen.Deciding.Unit).name(move.New.Size)
		t.add("", c.heading(move.New.Workload+" "+size, move.New.Case), what, best(move.Old), best(move.New))
	}
	return t
}
