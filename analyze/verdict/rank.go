package verdict

import (
	"cmp"
	"math"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample/lists"
)

// A Sweep is the params tried for one workload on one device, with the CPU's work unchanged.
type Sweep struct {
	analyze.Target // of the best
	Workload       string
	Kernels        []*Kernel // two or more, the best first
	Clear          bool      // the best has a stronger recommendation than the next, or beats it by more than the noise
}

// A task is the work that rival kernels do. Params that reach the CPU change
// the work itself, such as the order of a sort's input, so they are no rivals.
type task struct{ workload, cpuParams string }

func taskOf(k *Kernel) task { return task{k.Workload, k.CPUParams} }

// rank marks the best params on each device of a machine, and picks its best device for each task.
func rank(kernels []*Kernel) (sweeps []*Sweep, headlines []*Kernel) {
	type key struct {
		backend, device string
		task
	}
	var best []*Kernel
	for _, rivals := range lists.GroupBy(kernels, func(k *Kernel) key { return key{k.Backend, k.Device, taskOf(k)} }) {
		speed := speedAmong(rivals)
		sortRivals(rivals)
		winner := rivals[0]
		winner.Best, best = true, append(best, winner)
		if len(rivals) > 1 {
			clearly := speed(winner).Over(speed(rivals[1])).Lo > 1 || strength(winner) < strength(rivals[1]) && winner.Recommendation.Advice != Unsure
			sweeps = append(sweeps, &Sweep{analyze.TargetOf(winner.Case), winner.Workload, rivals, clearly})
		}
	}
	for _, rivals := range lists.GroupBy(best, taskOf) {
		headline := bestDevice(rivals)
		headline.Rivals, headlines = rivals, append(headlines, headline)
	}
	slices.SortStableFunc(headlines, func(a, b *Kernel) int {
		return cmp.Or(analyze.FalseFirst(!a.Headline.Margin.Known(), !b.Headline.Margin.Known()), cmp.Compare(a.Workload, b.Workload))
	})
	return sweeps, headlines
}

// sortRivals puts the best params first. Where transfers or pacing hide the difference between kernels in their noise, the faster kernel wins.
func sortRivals(rivals []*Kernel) {
	const level = 1.02
	speed := speedAmong(rivals)
	slices.SortStableFunc(rivals, func(a, b *Kernel) int { return cmp.Or(standing(a, b), cmp.Compare(speed(b).Value, speed(a).Value)) })
	fastest, tied := rivals[0], 1
	for _, k := range rivals[1:] {
		if lead := speed(fastest).Over(speed(k)); standing(fastest, k) != 0 || !(lead.Lo <= 1 || lead.Value < level) {
			break
		}
		tied++
	}
	slices.SortStableFunc(rivals[:tied], func(a, b *Kernel) int { return cmp.Compare(b.Headline.Rate.Value, a.Headline.Rate.Value) })
}

// bestDevice takes the fastest of the kernels with the strongest advice. Among
// those that the noise cannot tell from it, the earliest break-even wins.
func bestDevice(rivals []*Kernel) *Kernel {
	speed := speedAmong(rivals)
	faster := func(a, b *Kernel) int { return cmp.Compare(speed(b).Value, speed(a).Value) }
	fastest := slices.MinFunc(rivals, func(a, b *Kernel) int { return cmp.Or(standing(a, b), faster(a, b)) })
	peers := lists.Filter(rivals, func(k *Kernel) bool {
		return k == fastest || standing(k, fastest) == 0 && k.Run == fastest.Run && speed(k).Hi >= speed(fastest).Value &&
			(k.Recommendation.Advice != Unsure || fastest.Recommendation.Advice == Unsure)
	})
	breakEven := func(k *Kernel) float64 { return stats.OrElse(k.Deciding.BreakEven.Value, math.Inf(1)) }
	return slices.MinFunc(peers, func(a, b *Kernel) int { return cmp.Or(cmp.Compare(breakEven(a), breakEven(b)), faster(a, b)) })
}

// standing orders kernels by all that comes before speed: being real, being right, being measured, and the advice.
func standing(a, b *Kernel) int {
	return cmp.Or(analyze.FalseFirst(a.Software, b.Software), analyze.FalseFirst(a.failed, b.failed), analyze.FalseFirst(!a.Verified, !b.Verified),
		analyze.FalseFirst(a.abovePeak, b.abovePeak), strength(a)-strength(b), analyze.FalseFirst(a.Recommendation.Extrapolated, b.Recommendation.Extrapolated))
}

// strength is 0 for the advice that is most in the GPU's favour.
func strength(k *Kernel) int {
	return slices.Index([]Advice{UseGPU, GPUIfResident, UseAsHelper, UseCPU, ""}, k.Recommendation.Leans)
}

// speedAmong gives the rate by which to rank kernels: the paced one only if all of them have it.
func speedAmong(kernels []*Kernel) func(*Kernel) stats.Estimate {
	if slices.ContainsFunc(kernels, func(k *Kernel) bool { return k.Recommendation.Basis != AtFrameRate }) {
		return func(k *Kernel) stats.Estimate { return k.Deciding.Rate }
	}
	return func(k *Kernel) stats.Estimate {
		return k.Recommendation.TimeNs.Per(float64(k.Recommendation.Size) * 1e9)
	}
}

// A Comparison holds another device or API of a machine against the best one.
type Comparison struct {
	*Kernel
	Variant string // the one that the best's recommendation rests on
	Basis   Basis
	Speed   stats.Estimate // in that variant, over the best's; unknown where either lacks it at the deciding size
	Differs bool           // it leans another way
}

// Level reports whether the noise cannot tell its speed from the best's.
func (c Comparison) Level() bool { return c.Speed.Lo <= 1 && c.Speed.Hi >= 1 }

// Comparisons holds each of a headline's rivals against it, the fastest first.
func (k *Kernel) Comparisons() []Comparison {
	var all []Comparison
	variant := k.Recommendation.Variant
	for _, rival := range k.Rivals {
		if rival == k {
			continue
		}
		c := Comparison{Kernel: rival, Variant: variant, Basis: BackToBack, Differs: rival.Recommendation.Leans != k.Recommendation.Leans}
		c.Speed = rateWithin(rival.Curve(variant), k.Size).Over(rateWithin(k.Curve(variant), k.Size))
		if ours, theirs := k.bestPaced(variant), rival.bestPaced(variant); ours != nil && theirs != nil {
			c.Basis, c.Speed = AtFrameRate, theirs.Rate.Over(ours.Rate)
		}
		all = append(all, c)
	}
	slices.SortStableFunc(all, func(a, b Comparison) int { return cmp.Compare(b.Speed.Value, a.Speed.Value) })
	return all
}

// bestPaced returns the fastest paced choice of a variant, or nil.
func (k *Kernel) bestPaced(variant string) (best *Paced) {
	for _, c := range k.Choices {
		if c.Variant == variant && c.Paced != nil && (best == nil || c.Paced.Rate.Value > best.Rate.Value) {
			best = c.Paced
		}
	}
	return best
}
