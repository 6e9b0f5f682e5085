package verdict

import (
	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// A Tuning is a search with what the rounds made of its finalists.
type Tuning struct {
	*analyze.Search
	Unit      string
	Finalists []*Kernel // the winner first; none where no combination got through the rounds
	Start     *Kernel   // has the first values; nil where they did not

	// The winner's speed over Start's, at the size that was searched. They come from the rounds alone.
	Gain, GainWithTransfers stats.Estimate
}

// Winner is nil where there are no finalists.
func (t *Tuning) Winner() *Kernel {
	if len(t.Finalists) == 0 {
		return nil
	}
	return t.Finalists[0]
}

// GainIsNoise reports whether the resident gain has an interval, and that does not rule out no gain at all.
func (t *Tuning) GainIsNoise() bool { return t.Gain.Lo <= 1 }

// GainsWithTransfers reports whether the rounds prove a gain for the round trip.
func (t *Tuning) GainsWithTransfers() bool { return t.GainWithTransfers.Lo > 1 }

func (r *Result) tunings() (tunings []*Tuning) {
	byJob := map[analyze.Job][]*Kernel{}
	for _, k := range r.Kernels {
		byJob[analyze.JobOf(k.Case)] = append(byJob[analyze.JobOf(k.Case)], k)
	}
	for _, search := range r.Searches {
		t := &Tuning{Search: search, Unit: r.Facts.Value(search.Case, sample.FactUnit), Gain: stats.Unknown, GainWithTransfers: stats.Unknown}
		t.Finalists = lists.Filter(byJob[analyze.JobOf(search.Case)], func(k *Kernel) bool { return search.Covers(k.Case) })
		tunings = append(tunings, t)
		if len(t.Finalists) == 0 {
			continue
		}
		sortRivals(t.Finalists)
		t.Winner().Tuning = t
		for _, k := range t.Finalists {
			if t.Start == nil && analyze.IsSubset(search.First, k.Params) {
				t.Start = k
			}
		}
		if t.Start != nil && t.Start != t.Winner() {
			gain := func(variant string) stats.Estimate {
				return rateWithin(t.Winner().Curve(variant), t.Size).Over(rateWithin(t.Start.Curve(variant), t.Size))
			}
			t.Gain, t.GainWithTransfers = gain(sample.Resident), gain(sample.Roundtrip)
		}
	}
	return tunings
}
