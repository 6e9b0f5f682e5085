package analyze

import (
	"cmp"
	"slices"
)

// A task is the work that rival kernels do. Params that reach the CPU change
// the work itself, such as the order of a sort's input, so they are no rivals.
type task struct{ workload, cpuParams string }

func taskOf(k *Kernel) task { return task{k.Workload, k.CPUParams} }

// rank marks the best params on each device, and picks the best device for each task.
func rank(kernels []*Kernel) (sweeps []*Sweep, headlines []*Kernel) {
	type key struct {
		Target
		task
	}
	var best []*Kernel
	for _, rivals := range GroupBy(kernels, func(k *Kernel) key { return key{TargetOf(k.Case), taskOf(k)} }) {
		slices.SortStableFunc(rivals, func(a, b *Kernel) int {
			return cmp.Or(soundFirst(a, b), cmp.Compare(b.Headline.Rate.Value, a.Headline.Rate.Value))
		})
		winner := rivals[0]
		winner.Best, best = true, append(best, winner)
		if len(rivals) > 1 {
			lead := winner.Headline.Rate.over(rivals[1].Headline.Rate)
			sweeps = append(sweeps, &Sweep{TargetOf(winner.Case), winner.Workload, rivals, lead.Lo > 1})
		}
	}
	leanings := []Advice{UseGPU, GPUIfResident, UseAsHelper, UseCPU, ""}
	for _, rivals := range GroupBy(best, taskOf) {
		headlines = append(headlines, slices.MinFunc(rivals, func(a, b *Kernel) int {
			return cmp.Or(soundFirst(a, b),
				slices.Index(leanings, a.Recommendation.Leans)-slices.Index(leanings, b.Recommendation.Leans),
				cmp.Compare(b.Deciding.Rate.Value, a.Deciding.Rate.Value))
		}))
	}
	slices.SortStableFunc(headlines, func(a, b *Kernel) int {
		return cmp.Or(falseFirst(!a.Headline.Margin.Known(), !b.Headline.Margin.Known()), cmp.Compare(a.Workload, b.Workload))
	})
	return sweeps, headlines
}

// soundFirst puts speed after being real and being right.
func soundFirst(a, b *Kernel) int {
	return cmp.Or(falseFirst(a.Software, b.Software), falseFirst(a.hasFailures, b.hasFailures), falseFirst(!a.Verified, !b.Verified))
}
