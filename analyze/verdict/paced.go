package verdict

import (
	"cmp"
	"math"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// A Paced is a case that ran once a frame, and slept between. Its Host is the time a frame,
// Host.Max its worst frame, Samples its frames, and CPUTimeNs the CPU time that a frame used.
type Paced struct {
	*analyze.Series
	Missed int // the frames that took longer than 1 / FPS
}

func pacedOf(series []*analyze.Series) []*Paced {
	var paced []*Paced
	for _, s := range series {
		if s.FPS > 0 && s.Name == "" && s.Rate.Known() && s.Variant != sample.Steps {
			paced = append(paced, &Paced{s, s.Missed(1e9 / s.FPS)})
		}
	}
	return paced
}

// fpsSlack lets 29.97 stand for 30000/1001, and for 30.
const fpsSlack = 0.002

// hasAskedRate reports whether a series was paced at the frame rate that is asked about.
func (r *Result) hasAskedRate(s *analyze.Series) bool {
	return math.Abs(s.FPS/r.Options.FPS-1) <= fpsSlack
}

// pacedAt returns the kernel's paced cases of a variant, at about a size and the asked frame rate, the fastest first.
func (r *Result) pacedAt(k *Kernel, variant string, size uint64) []*Paced {
	paced := lists.Filter(k.Paced, func(p *Paced) bool {
		return variantOf(p.Case) == variant && analyze.NearSize(p.Size, size) && r.hasAskedRate(p.Series)
	})
	slices.SortStableFunc(paced, func(a, b *Paced) int { return cmp.Compare(b.Rate.Value, a.Rate.Value) })
	return paced
}

// A Basis says which times an answer rests on.
type Basis string

// The bases.
const (
	BackToBack  Basis = "back-to-back"
	AtFrameRate Basis = "paced"
)

// A variantTime is one variant's time for a batch of some size.
type variantTime struct {
	variant  string
	curve    *analyze.Curve // nil for a given rate
	way      analyze.Way
	ns       stats.Estimate
	paced    *Paced // where ns is from a paced case
	measured bool   // ns is neither extrapolated, nor a back-to-back time that stands in for a paced one
}

// variantTimes holds all the variants of a kernel, timed on one basis.
type variantTimes struct {
	basis Basis
	size  uint64
	gpu   []variantTime // the round trip first
	cpu   []variantTime // the fastest first; one of no name where there is no baseline
}

// timesOf times each variant for a batch of size. One that was not paced keeps its back-to-back time,
// which is a lower bound. That is its true time only if it leaves no time to sleep.
func (r *Result) timesOf(k *Kernel, basis Basis, size uint64) variantTimes {
	enter := func(b baseline) variantTime {
		c := variantTime{variant: b.name, curve: b.curve, ns: b.timeAt(size), measured: b.covers(size)}
		if b.curve != nil {
			c.ns, c.way = b.curve.Extrapolate(size), b.curve.Closest(size).Way
		}
		if basis == BackToBack {
			return c
		}
		c.measured = c.measured && c.ns.Value >= r.Options.DeadlineNs()
		if paced := r.pacedAt(k, b.name, size); len(paced) > 0 {
			p := paced[0]
			c.paced, c.way, c.ns, c.measured = p, p.Way, p.Host.Times(float64(size)/float64(p.Size)), true
		}
		return c
	}
	times := variantTimes{basis: basis, size: size}
	for _, c := range slices.Backward(k.GPU) {
		times.gpu = append(times.gpu, enter(baseline{name: c.Variant, curve: c}))
	}
	for _, b := range k.baselines {
		times.cpu = append(times.cpu, enter(b))
	}
	slices.SortStableFunc(times.cpu, func(a, b variantTime) int { return cmp.Compare(a.ns.Value, b.ns.Value) })
	return times
}

// onGPU returns the time of a GPU variant, which is unknown where there is none.
func (times variantTimes) onGPU(variant string) variantTime {
	for _, c := range times.gpu {
		if c.variant == variant {
			return c
		}
	}
	return variantTime{ns: stats.Unknown}
}

// ratio is a GPU variant's speed over the fastest CPU variant's.
func (times variantTimes) ratio(gpu variantTime) stats.Estimate { return times.cpu[0].ns.Over(gpu.ns) }

// leader returns the first GPU variant that beats the CPU, and true. Otherwise it
// returns the last that was measured, which is the GPU at its best.
func (times variantTimes) leader() (variantTime, bool) {
	for _, c := range times.gpu {
		if times.ratio(c).Value >= 1 {
			return c, true
		}
	}
	for _, c := range slices.Backward(times.gpu) {
		if c.measured {
			return c, false
		}
	}
	return times.gpu[len(times.gpu)-1], false
}

// restsOnPacing reports whether paced times decide between the GPU and the CPU.
func (times variantTimes) restsOnPacing() bool {
	gpu, _ := times.leader()
	return gpu.measured && times.cpu[0].measured && times.cpu[0].curve != nil && (gpu.paced != nil || times.cpu[0].paced != nil)
}

// ruleOut reports whether the variants that were paced show that the GPU cannot earn an advice at the frame
// rate, whatever the others would take. A round trip holds the kernel, so it loses where that does.
func (times variantTimes) ruleOut(advice Advice) bool {
	loses := func(variant string) bool {
		gpu := times.onGPU(variant)
		return gpu.paced != nil && slices.ContainsFunc(times.cpu, func(cpu variantTime) bool { return cpu.paced != nil && cpu.ns.Value < gpu.ns.Value })
	}
	if advice == UseGPU && times.onGPU(sample.Roundtrip).paced != nil {
		return loses(sample.Roundtrip)
	}
	return (advice == UseGPU || advice == GPUIfResident) && loses(sample.Resident)
}
