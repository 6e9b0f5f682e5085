package diff

import (
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

const notAFinalist = "the other side's search chose other finalists"

// pairWinners deals with searches, which may choose other finalists in each run. One that
// only one side has is no loss. Where that is the old winner, the new winner takes its place.
func (d *Result) pairWinners() {
	for _, before := range d.Old.Tunings {
		i := slices.IndexFunc(d.New.Tunings, func(after *verdict.Tuning) bool {
			return after.Winner() != nil && after.Params == before.Params && after.Covers(d.Old.across(before.Case))
		})
		if i < 0 || before.Winner() == nil {
			continue
		}
		after := d.New.Tunings[i]
		olds := excuseFinalists(d.OnlyOld, before, after)
		excuseFinalists(d.OnlyNew, after, before)
		olds = lists.Filter(olds, func(s *analyze.Series) bool { return s.OwnParams == before.Winner().Params && s.Name == "" })
		for _, ways := range lists.GroupBy(olds, slotOf) {
			now := slotOf(ways[0])
			now.Case = d.Old.across(now.Case)
			now.Params = after.Winner().Params
			if news := lists.Filter(d.New.Series, func(s *analyze.Series) bool { return slotOf(s) == now }); len(news) > 0 {
				d.pairWays(ways, news)
			}
		}
	}
}

// excuseFinalists gives a reason to the unpaired series of one search's finalists that the other search did not choose, and returns them.
func excuseFinalists(unpaired []Unpaired, of, other *verdict.Tuning) (excused []*analyze.Series) {
	for i, u := range unpaired {
		chosen := slices.ContainsFunc(other.Finalists, func(k *verdict.Kernel) bool { return k.Params == u.OwnParams })
		if u.Reason == "" && u.Backend != sample.BackendCPU && of.Covers(u.Case) && !chosen {
			unpaired[i].Reason, excused = notAFinalist, append(excused, u.Series)
		}
	}
	return excused
}
