package verdict

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"vkperf/analyze"
	"vkperf/collect/sample"
)

// A job is one workload in one run: all that a kernel may be held against.
type job struct{ run, workload string }

func jobOf(c sample.Case) job { return job{c.Run, c.Workload} }

func withoutVariant(c *analyze.Curve) sample.Case {
	key := c.Case
	key.Variant = ""
	return key
}

func (r *Result) kernels() []*Kernel {
	cpuCurves, mixedSeries := map[job][]*analyze.Curve{}, map[job][]*analyze.Series{}
	for _, c := range r.Curves {
		if c.Backend == sample.BackendCPU {
			cpuCurves[jobOf(c.Case)] = append(cpuCurves[jobOf(c.Case)], c)
		}
	}
	for _, s := range r.Series {
		if s.Variant == sample.Mixed && s.Rate.Known() {
			mixedSeries[jobOf(s.Case)] = append(mixedSeries[jobOf(s.Case)], s)
		}
	}
	gpuCurves := analyze.Filter(r.Curves, func(c *analyze.Curve) bool {
		return (c.Variant == sample.Resident || c.Variant == sample.Roundtrip) &&
			c.Backend != sample.BackendCPU && c.Workload != analyze.Dispatch && !r.Facts.IsBandwidth(c.Largest().Case)
	})
	var kernels []*Kernel
	for curves := range analyze.Consecutive(gpuCurves, withoutVariant) {
		k := r.describeKernel(curves)
		baselines := r.pair(k, cpuCurves[jobOf(k.Case)])
		r.doubtKernel(k)
		r.decideKernel(k, curves, baselines)
		k.mix(mixedSeries[jobOf(k.Case)], cpuCurves)
		k.Recommendation, k.Deciding = k.recommend(baselines)
		kernels = append(kernels, k)
	}
	return kernels
}

// describeKernel starts a kernel from its GPU curves, the resident one first.
func (r *Result) describeKernel(curves []*analyze.Curve) *Kernel {
	largest := curves[0].Largest()
	k := &Kernel{
		Case: withoutVariant(curves[0]), Unit: largest.Unit, Software: largest.Software, Verified: true, GPU: curves,
		Group: r.Facts.Value(largest.Case, sample.FactGroup), Started: r.Facts.Value(largest.Case, sample.FactStarted),
		Floor: r.UsualFloor(analyze.TargetOf(largest.Case)),
	}
	pixels := float64(r.Options.Frame.Width) * float64(r.Options.Frame.Height)
	units := r.Facts.Positive(largest.Case, sample.FactUnitsPerFrame) * pixels / float64(ReferenceFrame.Width*ReferenceFrame.Height)
	k.UnitsPerFrame = math.Ceil(units)
	for _, c := range curves {
		for _, s := range c.Series {
			k.Verified = k.Verified && s.Verified
			if s.Verified {
				k.VerifiedUnits = max(k.VerifiedUnits, s.Size)
			}
		}
	}
	return k
}

// pair finds what the kernel is held against. With nothing, that is one baseline of no name.
func (r *Result) pair(k *Kernel, cpuCurves []*analyze.Curve) []baseline {
	var baselines []baseline
	oneCore, allCores := closestCurve(cpuCurves, sample.OneCore, k.Params), closestCurve(cpuCurves, sample.AllCores, k.Params)
	measured := cmp.Or(oneCore, allCores)
	if measured != nil {
		k.CPUParams = measured.Params
	}
	if rate, ok := r.Options.Baselines[k.Workload]; ok {
		return []baseline{{name: BaselineGiven, rate: rate}}
	}
	if measured == nil {
		return []baseline{{rate: nan}}
	}
	k.CPUDevice = measured.Device
	k.BaselineName = r.Facts.Value(measured.Largest().Case, sample.FactBaseline)
	k.ReferenceBaseline = strings.EqualFold(r.Facts.Value(measured.Largest().Case, sample.FactBaselineKind), sample.BaselineReference)
	for _, c := range []*analyze.Curve{oneCore, allCores} {
		if c != nil {
			k.CPU = append(k.CPU, c)
			baselines = append(baselines, baseline{name: c.Variant, curve: c})
		}
	}
	return baselines
}

// closestCurve returns the curve of a variant whose params are the largest
// subset of the given ones, or nil. Of equals it takes the fastest.
func closestCurve(curves []*analyze.Curve, variant, params string) *analyze.Curve {
	fitting := analyze.Filter(curves, func(c *analyze.Curve) bool { return c.Variant == variant && analyze.IsSubset(c.Params, params) })
	if len(fitting) == 0 {
		return nil
	}
	return slices.MaxFunc(fitting, func(a, b *analyze.Curve) int {
		return cmp.Or(len(strings.Fields(a.Params))-len(strings.Fields(b.Params)), cmp.Compare(a.Largest().Rate.Value, b.Largest().Rate.Value))
	})
}

func (r *Result) doubtKernel(k *Kernel) {
	k.hasFailures = slices.ContainsFunc(r.Failures, func(f analyze.Failure) bool {
		onItsDevice := covers(f.Backend, k.Backend) && covers(f.Device, k.Device)
		onItsCPU := f.Backend == sample.BackendCPU && r.Options.Baselines[k.Workload] == 0
		return covers(f.Run, k.Run) && covers(f.Workload, k.Workload) && analyze.IsSubset(f.Params, k.Params) && (onItsDevice || onItsCPU)
	})
	for _, doubt := range []struct {
		holds bool
		analyze.Warning
	}{
		{k.hasFailures, analyze.Warning{Kind: analyze.WarnFailedSizes, Problem: "other cases of this workload failed", Remedy: "fix those before you rely on these"}},
		{k.Software, analyze.Warning{Kind: analyze.WarnSoftware, Problem: "the device is software, and says nothing about a real GPU", Remedy: "collect on the hardware"}},
		{!k.Verified, analyze.Warning{Kind: analyze.WarnUnverified, Problem: "the kernel's output was not verified", Remedy: "give it a reference, or add the fact verified"}},
		{k.ReferenceBaseline, analyze.Warning{Kind: analyze.WarnReference, Problem: "the CPU baseline is only the reference, which flatters the GPU", Remedy: "measure production code, or give its rate with --baseline"}},
	} {
		if doubt.holds {
			k.Warnings = append(k.Warnings, doubt.Warning)
		}
	}
}

// covers reports whether a fact's column, where empty means any, takes in a value.
func covers(column, value string) bool { return column == "" || column == value }

func (r *Result) decideKernel(k *Kernel, curves []*analyze.Curve, baselines []baseline) {
	wanted, from := r.wantedSize(k, curves, baselines)
	k.doubtCores(curves[0].Nearest(wanted))
	for _, gpu := range curves {
		for _, cpu := range baselines {
			k.Decisions = append(k.Decisions, r.decide(k, gpu, cpu, wanted, from))
		}
	}
	for _, d := range k.Decisions {
		ofSizes := analyze.Filter(d.Warnings, func(w analyze.Warning) bool {
			return w.Kind == analyze.WarnOutsideSizes || w.Kind == analyze.WarnSparseSizes
		})
		k.Warnings = analyze.AddWarnings(k.Warnings, ofSizes...)
	}
	k.Headline = k.Decisions[0]
	if k.Curve(sample.Roundtrip) != nil {
		k.WithTransfers = k.against(sample.Roundtrip)[0]
	}
	k.BytesPerSecond = k.Headline.Rate.Value * r.Facts.Positive(curves[0].Around(wanted)[0].Case, sample.FactBytesPerUnit)
	k.BandwidthShare = k.BytesPerSecond / r.PeakBandwidth(analyze.TargetOf(k.Case))
}

// against returns the decisions of one GPU variant, one for each baseline.
func (k *Kernel) against(variant string) []*Decision {
	return analyze.Filter(k.Decisions, func(d *Decision) bool { return d.Variant == variant })
}

// wantedSize is the same for all of a kernel's decisions, so that they can be read side by side.
func (r *Result) wantedSize(k *Kernel, curves []*analyze.Curve, baselines []baseline) (uint64, SizeSource) {
	switch {
	case r.Options.Batch != 0:
		return r.Options.Batch, SizeFromBatch
	case k.UnitsPerFrame > 0:
		return uint64(min(k.UnitsPerFrame, 1<<63)), SizeFromFrame
	}
	// Each further curve narrows the choice, unless it would leave none.
	candidates := curves[0].Series
	for i, other := range []*analyze.Curve{baselines[0].curve, k.Curve(sample.Roundtrip), k.Curve(sample.AllCores)} {
		if other == nil || i > 0 && len(other.Series) == 1 {
			continue
		}
		if common := analyze.Filter(candidates, func(s *analyze.Series) bool { return other.Has(s.Size) }); len(common) > 0 {
			candidates = common
		}
	}
	return candidates[len(candidates)-1].Size, SizeFromLargest
}

// doubtCores warns where all cores lose to one by more than the noise.
func (k *Kernel) doubtCores(size uint64) {
	ratio := k.Curve(sample.AllCores).RateAt(size).Over(k.Curve(sample.OneCore).RateAt(size))
	if ratio.Hi < 0.98 || !ratio.HasInterval() && ratio.Value < 0.9 {
		problem := fmt.Sprintf("all cores are %.0f%% slower than one core", 100*(1-ratio.Value))
		k.Warnings = append(k.Warnings, analyze.Warning{Kind: analyze.WarnCoresLose, Problem: problem, Remedy: "look for a memory limit, other load or too small a batch, and go by one core"})
	}
}
