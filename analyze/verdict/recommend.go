package verdict

import (
	"cmp"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
)

// An Advice is where a kernel should run.
type Advice string

// The kinds of advice, from the most in the GPU's favour down.
const (
	UseGPU        Advice = "gpu"
	GPUIfResident Advice = "gpu-if-resident"
	UseAsHelper   Advice = "helper"
	UseCPU        Advice = "cpu"
	Unsure        Advice = "unsure"
)

// A Recommendation is the one answer for a kernel.
type Recommendation struct {
	Advice Advice
	Leans  Advice  // what the figures say, doubts aside; empty where there is no baseline
	Doubts []Doubt // why Advice is Unsure

	// The speed of each GPU variant over that of the fastest CPU variant; NaN where it was not measured.
	ResidentRatio, RoundtripRatio, MixedRatio float64

	Deadline Deadline
}

// A Doubt is a reason not to rely on a recommendation.
type Doubt struct {
	Kind    DoubtKind
	Variant string // the GPU variant that it is about, where the kind says so
}

// A DoubtKind names a cause of doubt.
type DoubtKind string

// The kinds of doubt.
const (
	DoubtNoBaseline DoubtKind = "no-baseline"
	DoubtFailures   DoubtKind = "failures" // some of the kernel's cases, or its baseline's, failed
	DoubtSoftware   DoubtKind = "software"
	DoubtUnverified DoubtKind = "unverified"
	DoubtReference  DoubtKind = "reference"  // the baseline is only the reference
	DoubtFewRounds  DoubtKind = "few-rounds" // too few for an interval
	DoubtNoise      DoubtKind = "noise"      // Variant and the CPU are within the noise of each other
	DoubtMixedSize  DoubtKind = "mixed-size" // the mixed run had a far larger batch
)

// A contest holds one GPU variant against every CPU variant.
type contest struct {
	variant string
	advice  Advice           // what a win would mean
	ratios  []stats.Estimate // none where it was not measured
}

// ratio is against the fastest CPU variant, or NaN.
func (c contest) ratio() float64 {
	if len(c.ratios) == 0 {
		return nan
	}
	return slices.MinFunc(c.ratios, func(a, b stats.Estimate) int { return cmp.Compare(a.Value, b.Value) }).Value
}

// doubt says why the intervals leave the outcome open, if they do. A win must
// be clear of every CPU variant, and a loss clear of one.
func (c contest) doubt() (Doubt, bool) {
	clearLoss := slices.ContainsFunc(c.ratios, func(r stats.Estimate) bool { return r.Hi < 1 })
	clearWin := len(analyze.Filter(c.ratios, func(r stats.Estimate) bool { return r.Lo >= 1 })) == len(c.ratios)
	if slices.ContainsFunc(c.ratios, func(r stats.Estimate) bool { return !r.HasInterval() }) {
		return Doubt{Kind: DoubtFewRounds}, !clearLoss && !clearWin
	}
	return Doubt{Kind: DoubtNoise, Variant: c.variant}, !clearLoss && !clearWin
}

func (k *Kernel) contest(variant string, advice Advice) contest {
	c := contest{variant: variant, advice: advice}
	for _, d := range k.against(variant) {
		c.ratios = append(c.ratios, d.Ratio)
	}
	return c
}

// againstFastest returns the decision of a GPU variant against the fastest CPU variant, or nil.
func (k *Kernel) againstFastest(variant string) *Decision {
	decisions := k.against(variant)
	if len(decisions) == 0 {
		return nil
	}
	return slices.MaxFunc(decisions, func(a, b *Decision) int { return cmp.Compare(a.CPURate.Value, b.CPURate.Value) })
}

// recommend returns the kernel's recommendation, and the decision that it rests on.
func (k *Kernel) recommend(baselines []baseline) (Recommendation, *Decision) {
	deciding := k.againstFastest(k.Headline.Variant)
	roundtrip, resident := k.contest(sample.Roundtrip, UseGPU), k.contest(sample.Resident, GPUIfResident)
	mixed := contest{variant: sample.Mixed, advice: UseAsHelper}
	if k.Mixed != nil {
		for _, cpu := range baselines {
			mixed.ratios = append(mixed.ratios, k.Mixed.Rate.Over(cpu.RateAt(k.Mixed.Size)))
		}
	}
	rec := Recommendation{Advice: Unsure, Doubts: k.standingDoubts(), ResidentRatio: resident.ratio(), RoundtripRatio: roundtrip.ratio(), MixedRatio: mixed.ratio()}
	if !k.Headline.Ratio.Known() {
		rec.Doubts, rec.Deadline = slices.Insert(rec.Doubts, 0, Doubt{Kind: DoubtNoBaseline}), k.deadline(deciding)
		return rec, deciding
	}
	rec.Leans = UseCPU
	for _, c := range []contest{roundtrip, resident, mixed} {
		if doubt, open := c.doubt(); open && !slices.Contains(rec.Doubts, doubt) {
			rec.Doubts = append(rec.Doubts, doubt)
		}
		if c.ratio() >= 1 {
			rec.Leans = c.advice
			break
		}
	}
	if rec.Leans == UseGPU {
		deciding = k.againstFastest(sample.Roundtrip)
	}
	if rec.Leans == UseAsHelper && k.Mixed.Size/2 > deciding.Size {
		rec.Doubts = append(rec.Doubts, Doubt{Kind: DoubtMixedSize})
	}
	if len(rec.Doubts) == 0 {
		rec.Advice = rec.Leans
	}
	rec.Deadline = k.deadline(deciding)
	return rec, deciding
}

// standingDoubts are those that no interval can settle.
func (k *Kernel) standingDoubts() []Doubt {
	var doubts []Doubt
	add := func(kind DoubtKind, holds bool) {
		if holds {
			doubts = append(doubts, Doubt{Kind: kind})
		}
	}
	add(DoubtFailures, k.hasFailures)
	add(DoubtSoftware, k.Software)
	add(DoubtUnverified, !k.Verified)
	add(DoubtReference, k.ReferenceBaseline)
	return doubts
}
