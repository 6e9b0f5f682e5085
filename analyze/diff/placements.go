package diff

import (
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
)

// A PlacementMove is a pipeline whose best placement differs between the sides. It is shown, and never gates.
type PlacementMove struct {
	Old, New *verdict.Pipeline
	// Certain says that on the new side the old placement loses by more than the noise, or was not worth running.
	Certain bool
}

func (d *Result) placementMoves() (moves []PlacementMove) {
	for _, before := range d.Old.Pipelines {
		if _, paired := d.Old.partners[analyze.TargetOf(before.Case)]; !paired {
			continue
		}
		for _, after := range d.New.Pipelines {
			sameStages := slices.Equal(before.Model.Stages, after.Model.Stages)
			if after.Case != d.Old.across(before.Case) || sameStages && after.Chosen.On == before.Chosen.On {
				continue
			}
			old := after.Find(before.Chosen.On)
			moves = append(moves, PlacementMove{before, after, !sameStages || old == nil || old.Deciding.Host.Over(after.Chosen.Deciding.Host.Estimate).Lo > 1})
		}
	}
	return moves
}
