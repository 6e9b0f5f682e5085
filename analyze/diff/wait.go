package diff

import (
	"cmp"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
)

// mostWaitShare keeps a wait's wandering from hiding a large change.
const mostWaitShare = 0.06

// waitNoise is how far the cost of waiting for a GPU wanders, by device and way of waiting.
//
// That cost is part of every host time, and moves with the state of the host, for
// minutes on end: under Vulkan on an H100, from 50 to 90 µs. All of a run's rounds
// of one case may then agree, and still differ from another run's. The shortest
// cases, which are little else than the wait, show how far it moves.
type waitNoise map[waitKey]struct{ shortBelowNs, rangeNs float64 }

type waitKey struct {
	analyze.Target
	wait string
}

func waitOf(s *analyze.Series) waitKey {
	return waitKey{analyze.TargetOf(s.Case), cmp.Or(sample.ParseParams(s.Params)[sample.ParamWait], analyze.WaitIdle)}
}

// newWaitNoise takes the typical range of the rounds of the cases that last under twice the shortest.
func newWaitNoise(changes []Change) waitNoise {
	onHost := slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return c.Clock != analyze.HostClock || !isGPUCase(c.New) })
	noise := waitNoise{}
	for _, same := range analyze.GroupBy(onHost, func(c Change) waitKey { return waitOf(c.New) }) {
		n := noise[waitOf(same[0].New)]
		n.shortBelowNs = 2 * slices.MinFunc(same, func(a, b Change) int { return cmp.Compare(a.OldNs, b.OldNs) }).OldNs
		var ranges []float64
		for _, c := range same {
			if c.OldNs < n.shortBelowNs {
				ranges = append(ranges, rangeOfRounds(c.Old.Host), rangeOfRounds(c.New.Host))
			}
		}
		n.rangeNs = stats.SelectQuantile(ranges, 0.5)
		noise[waitOf(same[0].New)] = n
	}
	return noise
}

func rangeOfRounds(t analyze.Timing) float64 {
	byTime := func(a, b analyze.RoundTime) int { return cmp.Compare(a.Ns, b.Ns) }
	return slices.MaxFunc(t.Rounds, byTime).Ns - slices.MinFunc(t.Rounds, byTime).Ns
}

// slackNs is how much of a change the wait alone may explain. A short case gets none: its own rounds show it.
func (w waitNoise) slackNs(c *Change) float64 {
	n := w[waitOf(c.New)]
	if c.Clock != analyze.HostClock || c.OldNs < n.shortBelowNs {
		return 0
	}
	return min(n.rangeNs, mostWaitShare*min(c.OldNs, c.NewNs))
}
