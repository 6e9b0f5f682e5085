package verdict

import (
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
)

// A Kernel is one workload with one set of params on one GPU, held against the CPU.
type Kernel struct {
	sample.Case          // with no variant or size
	Unit          string // singular
	Group         string
	UnitsPerFrame float64 // at Options.Frame; NaN for a workload without frames
	Software      bool

	// What a reviewer audits.
	Verified          bool   // every GPU case that has a figure was checked
	VerifiedUnits     uint64 // the largest batch that was checked; 0 for none
	CPUDevice         string
	CPUParams         string // the params of the CPU cases that it pairs with
	BaselineName      string // the CPU version's name, or empty
	ReferenceBaseline bool   // the CPU version is only the plain reference
	Started           string // when its run did; RFC 3339, or empty

	GPU   []*analyze.Curve // one for each GPU variant, the resident one first; never empty
	CPU   []*analyze.Curve // one for each CPU variant; none where a given baseline replaces them
	Floor *analyze.Floor   // the device's wait-idle floor, or nil

	Decisions     []*Decision // each GPU variant against each baseline
	Headline      *Decision   // resident against one core, or the nearest to that; never nil
	WithTransfers *Decision   // the round trip against Headline's baseline, or nil
	Deciding      *Decision   // the one that the recommendation rests on; never nil

	Mixed          *Mixed   // nil where there was no mixed run
	Beside         []*Mixed // windows in which the cores ran another workload
	Recommendation Recommendation

	BytesPerSecond float64           // of Headline
	BandwidthShare float64           // of the device's peak bandwidth
	Best           bool              // no other params in its sweep are faster; true where there is no sweep
	Rivals         []*Kernel         // of a headline: the best params on each device, its own too
	Warnings       []analyze.Warning // its own; its decisions add those of their series

	hasFailures bool // some of its cases, or of its baseline's, failed
}

// Curve returns the times of one variant, on the GPU or the CPU, or nil.
func (k *Kernel) Curve(variant string) *analyze.Curve {
	for _, c := range slices.Concat(k.GPU, k.CPU) {
		if c.Variant == variant {
			return c
		}
	}
	return nil
}

// BaselineGiven is the Baseline of a decision that rests on Options.Baselines.
const BaselineGiven = "given"

// A Decision holds one GPU variant against one CPU baseline.
type Decision struct {
	sample.Case         // Variant is resident or roundtrip, and Size is the deciding size
	Baseline     string // sample.OneCore, sample.AllCores, BaselineGiven, or empty for none
	SizeFrom     SizeSource
	Interpolated bool // the deciding size lies between measured ones

	TimeNs, CPUTimeNs stats.Estimate // for one batch of the deciding size
	Rate, CPURate     stats.Estimate
	Ratio             stats.Estimate // Rate / CPURate
	Band              Band           // empty where there is no ratio
	Certain           bool           // the ratio's whole interval lies in its band

	BreakEven         BreakEven
	Amortise          analyze.Amortise
	Margin, CPUMargin Margin
	Warnings          []analyze.Warning // with those of the series that it rests on
}

// A SizeSource says why a size is the deciding one.
type SizeSource string

// The sources of a deciding size, as they read in a sentence.
const (
	SizeFromBatch   SizeSource = "--batch"
	SizeFromFrame   SizeSource = "one frame"
	SizeFromLargest SizeSource = "largest measured"
	SizeFromNearest SizeSource = "nearest measured" // the one wanted lies outside those measured
)

// A Band classes a ratio.
type Band string

// The bands.
const (
	Green  Band = "GREEN"
	Yellow Band = "YELLOW"
	Orange Band = "ORANGE"
	Red    Band = "RED"
)

// A BandRange says where a band begins and what it means.
type BandRange struct {
	Band    Band
	From    float64
	Meaning string
}

// Bands lists the bands from the best down.
var Bands = [...]BandRange{
	{Green, 1, "the GPU wins alone"},
	{Yellow, 0.5, "the mixed run decides"},
	{Orange, 0.1, "the mixed run may rescue it"},
	{Red, 0, "a structural mismatch"},
}

// A BreakEven is the smallest size from which the GPU stays at least as fast as the CPU.
type BreakEven struct {
	// The figure is unknown for BreakEvenUnknown and BreakEvenNever. A "never"
	// has a lower bound where, within the noise, the curves could yet cross.
	stats.Estimate
	Kind           BreakEvenKind
	WonFrom, WonTo uint64 // measured sizes at which a GPU that loses at the largest won; else 0
}

// A BreakEvenKind says how a break-even was found.
type BreakEvenKind string

// The kinds of break-even.
const (
	BreakEvenUnknown      BreakEvenKind = "unknown"      // under two sizes in common
	BreakEvenAlways       BreakEvenKind = "always"       // the GPU wins from the smallest size
	BreakEvenMeasured     BreakEvenKind = "measured"     // the curves cross between measured sizes
	BreakEvenNever        BreakEvenKind = "never"        // a unit costs the GPU no less than the CPU
	BreakEvenExtrapolated BreakEvenKind = "extrapolated" // the curves would cross beyond the largest size
)

// A Margin is how many times over a kernel meets the frame's deadline, if it
// runs alone. Its figures are unknown for a workload without frames.
type Margin struct {
	stats.Estimate
	P99        float64 // from the p99 time
	FrameNs    float64 // the time for one frame's units
	MinBatch   float64 // the smallest batch that meets the deadline; NaN where none does
	OrLess     bool    // MinBatch is only the smallest that was measured
	SustainedS float64 // seconds for which each round held the load; 0 for a burst
}

// Misses reports whether the deadline is known to be missed.
func (m Margin) Misses() bool { return m.Value < 1 }

// A Mixed is a window in which the GPU and the cores worked at once.
type Mixed struct {
	Size             uint64
	With             string         // the workload that the cores ran, where it was another
	Rate             stats.Estimate // both sides together; unknown where With is set
	GPURate, CPURate stats.Estimate // each side's
	CPUUnit          string         // what CPURate counts
	GPUShare         float64        // of Rate
	GPUAloneRate     stats.Estimate // resident, at the same size
	AllCoresRate     stats.Estimate // the cores' workload on all cores, at the same size
	Gain             stats.Estimate // Rate / AllCoresRate - 1
}

// A Sweep is the params tried for one workload on one device, with the CPU's work unchanged.
type Sweep struct {
	analyze.Target
	Workload string
	Kernels  []*Kernel // two or more, the fastest first
	Clear    bool      // the fastest beats the next by more than the noise
}

// A Budget adds up the frame workloads of one group on one device, across runs.
// A group of one has a budget too, which says no more than its margin.
type Budget struct {
	Backend, Device, Group string
	Software               bool
	DeadlineNs             float64
	Items                  []BudgetItem
	Missing                []string // workloads of the group that failed or were skipped, and are left out

	AllCPU       Placement // each on its fastest CPU variant
	AllGPU       Placement // with the data resident
	AllRoundtrip Placement // each paying for its transfers
	Best         Placement // each on the quicker of the CPU and the round trip
	Warnings     []analyze.Warning
}

// A BudgetItem is one kernel's time for one frame.
type BudgetItem struct {
	Kernel                            *Kernel
	CPUNs, GPUNs, RoundtripNs, BestNs float64
	OnGPU                             bool // in the best placement
}

// A Placement is the time for a frame with its kernels run one after another.
// It is unknown where that of any kernel is.
type Placement struct {
	Ns     float64
	Margin float64 // the deadline / Ns
}

// Misses reports whether the frame is known to take longer than its deadline.
func (p Placement) Misses() bool { return p.Margin < 1 }
