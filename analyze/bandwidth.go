package analyze

import (
	"cmp"
	"slices"
	"strings"

	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

func (f *Facts) isKind(c sample.Case, kind string) bool {
	return strings.EqualFold(f.Value(c, sample.FactKind), kind)
}

// MeasuresDevice reports whether a case is of the floor, a memory workload or a compute workload. Those get no verdict.
func (f *Facts) MeasuresDevice(c sample.Case) bool {
	return c.Workload == Dispatch || f.isKind(c, sample.KindBandwidth) || f.isKind(c, sample.KindCompute)
}

// IsPipeline reports whether a case is of a workload that is made of stages. It is placed, and not judged as a kernel.
func (f *Facts) IsPipeline(c sample.Case) bool { return f.isKind(c, sample.KindPipeline) }

func bandwidthsOf(curves []*Curve, facts *Facts) []*Bandwidth {
	var all []*Bandwidth
	for _, curve := range curves {
		largest := curve.Largest()
		if !facts.isKind(largest.Case, sample.KindBandwidth) || !largest.BytesPerSecond.Known() {
			continue
		}
		b := &Bandwidth{Curve: curve, Largest: largest, Path: cmp.Or(facts.Value(largest.Case, sample.FactPath), sample.PathDevice)}
		b.OnDevice = nan
		if b.Path == sample.PathDevice && largest.GPU.Value > 0 {
			b.OnDevice = largest.BytesPerSecond.Value * largest.Host.Value / largest.GPU.Value
		}
		if b.MayBeCache() {
			largest.warn(WarnCache, "the largest size moves under 64 MiB, so this may be a cache's speed", "add a larger one with --sizes")
		}
		all = append(all, b)
	}
	type route struct {
		Target
		path string
	}
	for _, rivals := range lists.GroupBy(all, func(b *Bandwidth) route { return route{TargetOf(b.Case), b.Path} }) {
		slices.MaxFunc(rivals, func(a, b *Bandwidth) int {
			return cmp.Or(FalseFirst(!a.MayBeCache(), !b.MayBeCache()), cmp.Compare(a.Largest.BytesPerSecond.Value, b.Largest.BytesPerSecond.Value))
		}).Peak = true
	}
	return all
}

// MayBeCache reports whether the largest size is too small to show the speed of memory itself.
func (b *Bandwidth) MayBeCache() bool {
	bytes := b.Largest.BytesPerSecond.Value / b.Largest.Rate.Value * float64(b.Largest.Size)
	return b.Path == sample.PathDevice && bytes < largeBytes && sample.ParseParams(b.Params)[sample.ParamCache] != "cold"
}

// PeakBandwidth returns the best bandwidth within a device's own memory, or nil.
func (r *Result) PeakBandwidth(t Target) *Bandwidth {
	for _, b := range r.Bandwidths {
		if b.Peak && b.Path == sample.PathDevice && TargetOf(b.Case) == t {
			return b
		}
	}
	return nil
}
