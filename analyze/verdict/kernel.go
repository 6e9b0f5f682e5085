package verdict

import (
	"math"
	"slices"
	"strings"

	"vkperf/analyze"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// A Kernel is one workload with one set of its own params on one GPU, held against the CPU.
type Kernel struct {
	sample.Case          // with no variant or size, and no params that only say how it ran
	Unit          string // singular
	Group         string
	UnitsPerFrame float64 // at Options.Frame; NaN for a workload without frames
	Size          uint64  // the deciding size
	SizeFrom      SizeSource
	Software      bool
	Imported      bool // its times are another tool's, so nothing says how its data travelled

	// What a reviewer audits.
	Verified          bool          // every GPU case that has a figure was checked
	VerifiedUnits     uint64        // the largest batch that was checked; 0 for none
	Clock             analyze.Clock // the device's, for imported times that leave out submitting and waiting
	CPUDevice         string
	CPUParams         string   // those of its params that change the CPU's work too
	CPURun            string   // the run of the CPU's times, where that is not the kernel's own
	Cores             int      // how many all cores were; 0 where that is not known
	BaselineName      string   // the CPU version's name, or empty
	ReferenceBaseline bool     // the CPU version is only the plain reference
	Started           string   // when its run did; RFC 3339, or empty
	Replaces          []string // the earlier runs of this kernel on this device
	ReplacedBy        string   // the later run that decides in its place, or empty

	Ways  []*analyze.Curve // every GPU variant in every way of running, as measured
	GPU   []*analyze.Curve // each GPU variant in its best way at each size, the resident one first; never empty
	CPU   []*analyze.Curve // each CPU variant, one core first; none where a given baseline replaces them
	Paced []*Paced         // the GPU's and the CPU's, at whatever size and rate
	Floor *analyze.Floor   // the device's floor with the way of waiting of Headline, or nil

	Choices       []Choice    // the ways to run one batch of Size
	Decisions     []*Decision // each GPU variant against each baseline
	Headline      *Decision   // resident against one core, or the nearest to that; never nil
	WithTransfers *Decision   // the round trip against Headline's baseline, or nil
	Deciding      *Decision   // that of the recommendation's variant and baseline; never nil

	Mixed          *Mixed   // nil where there was no mixed run
	Beside         []*Mixed // windows in which the cores ran another workload
	Recommendation Recommendation

	BytesPerSecond float64           // of Headline
	BandwidthShare float64           // of the device's peak bandwidth
	Roofline       *Roofline         // nil where it was not timed resident
	Best           bool              // no other params on its device earn a stronger recommendation, or the same with more speed
	Tuning         *Tuning           // the search that it won, or nil
	Rivals         []*Kernel         // of a headline: the best params on each device and API of its machine, its own too
	Warnings       []analyze.Warning // its own; its decisions add those of their series

	baselines []baseline // never empty
	failed    bool       // some of its cases, or of its baseline's, failed
	abovePeak bool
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

// Decision returns that of a GPU variant against a baseline, or nil.
func (k *Kernel) Decision(variant, baseline string) *Decision {
	for _, d := range k.Decisions {
		if d.Variant == variant && d.Baseline == baseline {
			return d
		}
	}
	return nil
}

// kernelOf gives the case that stands for the kernel that a series measures.
func kernelOf(s *analyze.Series) sample.Case {
	return sample.Case{Run: s.Run, Backend: s.Backend, Device: s.Device, Workload: s.Workload, Params: s.OwnParams}
}

// judgeKernel makes a kernel from its GPU curves, and decides about it.
func (r *Result) judgeKernel(ways []*analyze.Curve, rows *rowIndex) *Kernel {
	k := r.newKernel(ways[0].Largest())
	own := rows.job(analyze.JobOf(k.Case))
	k.Ways, k.GPU = ways, bestWays(k.Case, ways)
	k.Software = ways[0].Largest().Software
	k.Paced = lists.Filter(own.paced, func(p *Paced) bool { return kernelOf(p.Series) == k.Case })
	r.audit(k)
	r.pair(k, rows)
	k.failed = slices.ContainsFunc(rows.failuresOf(k.Workload, k.Run, k.CPURun), func(f analyze.Failure) bool { return r.concerns(f.Case, k) })
	k.Size, k.SizeFrom = r.decidingSize(k)
	k.Floor = r.FloorOf(analyze.TargetOf(k.Case), k.GPU[0].Closest(k.Size).Way.Wait)
	k.Roofline = r.roofline(k)
	k.abovePeak = r.exceedsPeak(k)
	k.Warnings = r.kernelWarnings(k)

	for _, gpu := range k.GPU {
		for _, cpu := range k.baselines {
			k.Decisions = append(k.Decisions, r.decide(k, gpu, cpu))
		}
	}
	for _, d := range k.Decisions {
		k.Warnings = analyze.AddWarnings(k.Warnings, lists.Filter(d.Warnings, func(w analyze.Warning) bool {
			return w.Kind == analyze.WarnOutsideSizes || w.Kind == analyze.WarnSparseSizes || w.Kind == analyze.WarnLongBatch
		})...)
	}
	k.Headline = k.Decisions[0]
	k.WithTransfers = k.Decision(sample.Roundtrip, k.Headline.Baseline)
	k.BytesPerSecond = k.Headline.Rate.Value * r.Facts.Positive(k.GPU[0].Around(k.Size)[0].Case, sample.FactBytesPerUnit)
	k.BandwidthShare = nan
	if peak := r.PeakBandwidth(analyze.TargetOf(k.Case)); peak != nil {
		k.BandwidthShare = k.BytesPerSecond / peak.Largest.BytesPerSecond.Value
	}
	k.Mixed, k.Beside = r.mixedWindows(k, rows)
	k.Choices = r.choices(k)
	k.Recommendation = r.recommend(k, rows.skipsOf(k.Workload, k.Run, k.CPURun))
	k.Deciding = k.Decision(k.Recommendation.Variant, k.Recommendation.Against)
	return k
}

// newKernel reads what the facts say about the workload of a series.
func (r *Result) newKernel(s *analyze.Series) *Kernel {
	return &Kernel{
		Case: kernelOf(s), Unit: s.Unit, UnitsPerFrame: r.unitsPerFrame(s.Case), Clock: analyze.HostClock,
		Imported: r.Facts.Value(s.Case, sample.FactImported) != "",
		Group:    r.Facts.Value(s.Case, sample.FactGroup), Started: r.Facts.Value(s.Case, sample.FactStarted),
	}
}

// unitsPerFrame scales a workload's units to the frame that is asked about, rounded up as collect rounds them.
// It is NaN for a workload without frames.
func (r *Result) unitsPerFrame(c sample.Case) float64 {
	pixels := float64(r.Options.Frame.Width) * float64(r.Options.Frame.Height)
	return math.Ceil(r.Facts.Positive(c, sample.FactUnitsPerFrame) * pixels / float64(ReferenceFrame.Width*ReferenceFrame.Height))
}

// audit records how the kernel's GPU cases were checked and timed.
func (r *Result) audit(k *Kernel) {
	k.Verified = !slices.ContainsFunc(k.Paced, func(p *Paced) bool { return !p.Verified })
	for _, c := range k.Ways {
		if strings.EqualFold(r.Facts.Value(c.Largest().Case, sample.FactTimedBy), sample.TimedByDevice) {
			k.Clock = analyze.DeviceClock
		}
		for _, s := range c.Series {
			k.Verified = k.Verified && s.Verified
			if s.Verified {
				k.VerifiedUnits = max(k.VerifiedUnits, s.Size)
			}
		}
	}
}

// concerns reports whether a failure or a skip is of the kernel's cases, or of its baselines'.
func (r *Result) concerns(scope sample.Case, k *Kernel) bool {
	if !allows(scope.Workload, k.Workload) || conflict(r.OwnParams(scope), k.Params) {
		return false
	}
	if scope.Backend == sample.BackendCPU {
		return k.baselines[0].name != BaselineGiven
	}
	return allows(scope.Run, k.Run) && allows(scope.Backend, k.Backend) && allows(scope.Device, k.Device) && analyze.IsSubset(r.OwnParams(scope), k.Params)
}

// allows reports whether a fact's column, where empty means any, takes in a value.
func allows(column, value string) bool { return column == "" || column == value }

// decidingSize is the same for all of a kernel's decisions, so that they can be read side by side.
func (r *Result) decidingSize(k *Kernel) (uint64, SizeSource) {
	switch {
	case r.Options.Batch != 0:
		return r.Options.Batch, SizeFromBatch
	case k.UnitsPerFrame > 0:
		return k.frameSize(), SizeFromFrame
	}
	// Each further curve narrows the choice, unless it would leave none.
	sizes := k.GPU[0].Series
	for _, other := range slices.Concat(k.CPU, k.GPU[1:]) {
		common := lists.Filter(sizes, func(s *analyze.Series) bool { return other.Has(s.Size) })
		if len(common) == 0 {
			common = lists.Filter(sizes, func(s *analyze.Series) bool { return other.Covers(s.Size) })
		}
		if len(common) > 0 {
			sizes = common
		}
	}
	return sizes[len(sizes)-1].Size, SizeFromLargest
}

func (k *Kernel) frameSize() uint64 { return uint64(min(k.UnitsPerFrame, 1<<63)) }
