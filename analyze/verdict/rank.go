package verdict

import (
	"cmp"
	"math"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
)

// A task is the work that rival kernels do. Params that reach the CPU change
// the work itself, such as the order of a sort's input, so they are no rivals.
type task struct{ workload, cpuParams string }

func taskOf(k *Kernel) task { return task{k.Workload, k.CPUParams} }

// rank marks the best params on each device, and picks the best device for each task.
func rank(kernels []*Kernel) (sweeps []*Sweep, headlines []*Kernel) {
	type key struct {
		analyze.Target
		task
	}
	var best []*Kernel
	for _, rivals := range analyze.GroupBy(kernels, func(k *Kernel) key { return key{analyze.TargetOf(k.Case), taskOf(k)} }) {
		slices.SortStableFunc(rivals, func(a, b *Kernel) int {
			return cmp.Or(soundFirst(a, b), cmp.Compare(b.Headline.Rate.Value, a.Headline.Rate.Value))
		})
		winner := rivals[0]
		winner.Best, best = true, append(best, winner)
		if len(rivals) > 1 {
			lead := winner.Headline.Rate.Over(rivals[1].Headline.Rate)
			sweeps = append(sweeps, &Sweep{analyze.TargetOf(winner.Case), winner.Workload, rivals, lead.Lo > 1})
		}
	}
	for _, rivals := range analyze.GroupBy(best, taskOf) {
		headline := bestDevice(rivals)
		headline.Rivals, headlines = rivals, append(headlines, headline)
	}
	slices.SortStableFunc(headlines, func(a, b *Kernel) int {
		return cmp.Or(analyze.FalseFirst(!a.Headline.Margin.Known(), !b.Headline.Margin.Known()), cmp.Compare(a.Workload, b.Workload))
	})
	return sweeps, headlines
}

// bestDevice takes the fastest of the kernels with the strongest advice. Among
// those that the noise cannot tell from it, the earliest break-even wins.
func bestDevice(rivals []*Kernel) *Kernel {
	leanings := []Advice{UseGPU, GPUIfResident, UseAsHelper, UseCPU, ""}
	standing := func(a, b *Kernel) int {
		return cmp.Or(soundFirst(a, b), slices.Index(leanings, a.Recommendation.Leans)-slices.Index(leanings, b.Recommendation.Leans))
	}
	faster := func(a, b *Kernel) int { return cmp.Compare(b.Deciding.Rate.Value, a.Deciding.Rate.Value) }
	fastest := slices.MinFunc(rivals, func(a, b *Kernel) int { return cmp.Or(standing(a, b), faster(a, b)) })
	peers := analyze.Filter(rivals, func(k *Kernel) bool {
		return k == fastest || standing(k, fastest) == 0 && k.Run == fastest.Run && k.Deciding.Rate.Hi >= fastest.Deciding.Rate.Value
	})
	breakEven := func(k *Kernel) float64 { return stats.OrElse(k.Deciding.BreakEven.Value, math.Inf(1)) }
	return slices.MinFunc(peers, func(a, b *Kernel) int { return cmp.Or(cmp.Compare(breakEven(a), breakEven(b)), faster(a, b)) })
}

// soundFirst puts speed after being real and being right.
func soundFirst(a, b *Kernel) int {
	return cmp.Or(analyze.FalseFirst(a.Software, b.Software), analyze.FalseFirst(a.hasFailures, b.hasFailures), analyze.FalseFirst(!a.Verified, !b.Verified))
}
