package verdict

import (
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

	Split Advice = "split" // of a pipeline: some stages on each side
)

// A Recommendation is the one answer for a kernel.
type Recommendation struct {
	Advice     Advice
	Leans      Advice  // what the figures say, doubts aside; empty where there is no baseline
	Doubts     []Doubt // why Advice is Unsure
	Basis      Basis
	BackToBack Advice // how it would lean back to back, where that differs; or else empty

	// The figure that it rests on: at Size, the GPU's Variant in its Way has Ratio times the speed of Against.
	// Variant is the one that wins or, where none does, the GPU at its best.
	Variant           string
	Way               analyze.Way
	Against           string         // the fastest CPU variant, BaselineGiven, or empty for none
	Size              uint64         // the deciding size, unless Extrapolated
	Ratio             stats.Estimate // unknown where the two have no range of sizes in common
	TimeNs, CPUTimeNs stats.Estimate
	RestsOn           sample.Case // the GPU's measured case that is nearest to that figure
	Extrapolated      bool        // one of the two was not measured around the deciding size, so Leans does not follow from Ratio

	// Other speeds over that of Against, on the same basis; each is NaN where it was not measured around Size.
	// PlainRatio is Variant's in the plain way, and NaN too where that is Way. The mixed run is at its own size.
	RoundtripRatio, PlainRatio, MixedRatio float64

	FromSize      float64    // the least batch from which a winning Variant beats every CPU variant, back to back; or NaN
	RepayBatches  float64    // the batches that repay compiling and first use, for a winning Variant; or NaN
	SlowToRepay   bool       // those are more than a few
	HardlyMatters bool       // paced, the GPU and the CPU both take a tiny part of the frame
	Headroom      []Headroom // of each GPU variant that loses, the round trip first
	Deadline      Deadline
}

// A Doubt is a reason not to rely on a recommendation.
type Doubt struct {
	Kind    DoubtKind
	Variant string // the GPU's or the CPU's variant that it is about, where the kind says so
}

// A DoubtKind names a cause of doubt.
type DoubtKind string

// The kinds of doubt.
const (
	DoubtReplaced     DoubtKind = "replaced" // a later run decides: Kernel.ReplacedBy
	DoubtNoBaseline   DoubtKind = "no-baseline"
	DoubtFailures     DoubtKind = "failures" // some of the kernel's cases, or its baseline's, failed
	DoubtSoftware     DoubtKind = "software"
	DoubtUnverified   DoubtKind = "unverified"
	DoubtReference    DoubtKind = "reference"     // the baseline is only the reference
	DoubtOtherParams  DoubtKind = "other-params"  // the CPU's Variant ran with another value of one of the kernel's params
	DoubtAbovePeak    DoubtKind = "above-peak"    // it moves bytes or does operations faster than the device can
	DoubtDeviceClock  DoubtKind = "device-clock"  // it wins by times that leave out submitting and waiting
	DoubtOutsideSizes DoubtKind = "outside-sizes" // Variant was not measured around the deciding size, Kernel.Size
	DoubtSkipped      DoubtKind = "skipped"       // Variant was skipped at the deciding size
	DoubtFlat         DoubtKind = "flat"          // Variant's time does not grow with size
	DoubtFewRounds    DoubtKind = "few-rounds"    // too few for an interval
	DoubtNoise        DoubtKind = "noise"         // Variant and the CPU are within the noise of each other
	DoubtSlowsDown    DoubtKind = "slows-down"    // Variant wins by its median, and its later samples would not
	DoubtMissedFrames DoubtKind = "missed-frames" // Variant wins by its median, but misses frames that the other meets
	DoubtPartlyPaced  DoubtKind = "partly-paced"  // it wins back to back, and loses among the variants that were paced
	DoubtMixedSize    DoubtKind = "mixed-size"    // the mixed run had a far larger batch
	DoubtUnpaid       DoubtKind = "unpaid"        // the mixed run wins, but its GPU moved no data and may not share the host's memory
)
