package verdict

import (
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// bestWays gives a curve for each GPU variant, of the fastest way at each size.
func bestWays(kernel sample.Case, ways []*analyze.Curve) []*analyze.Curve {
	var curves []*analyze.Curve
	for _, variant := range []string{sample.Resident, sample.Roundtrip} {
		if measured := ofVariant(ways, variant); len(measured) > 0 {
			kernel.Variant = variant
			curves = append(curves, &analyze.Curve{Case: kernel, Series: analyze.Fastest(measured)})
		}
	}
	return curves
}

func ofVariant(curves []*analyze.Curve, variant string) []*analyze.Curve {
	return lists.Filter(curves, func(c *analyze.Curve) bool { return analyze.StandardVariant(c.Variant) == variant })
}

// Plain returns the times of a GPU variant in the plain way, or nil.
func (k *Kernel) Plain(variant string) *analyze.Curve { return k.inWay(variant, analyze.Way{}) }

func (k *Kernel) inWay(variant string, way analyze.Way) *analyze.Curve {
	for _, c := range ofVariant(k.Ways, variant) {
		if c.Largest().Way == way {
			return c
		}
	}
	return nil
}

// A Route is one way of running a GPU variant, at one size and back to back.
type Route struct {
	*analyze.Series
	Best bool // no other way is faster at this size
}

// Routes lists every way that was measured, by variant and size, the fastest first.
func (k *Kernel) Routes() []Route {
	var routes []Route
	for _, best := range k.GPU {
		var all []*analyze.Series
		for _, c := range ofVariant(k.Ways, best.Variant) {
			all = append(all, c.Series...)
		}
		slices.SortStableFunc(all, analyze.BySizeAndSpeed)
		for _, s := range all {
			routes = append(routes, Route{s, best.Around(s.Size)[0] == s})
		}
	}
	return routes
}

// A Choice is one way to run a batch of the deciding size, on the GPU or the CPU.
type Choice struct {
	Variant   string
	OnGPU     bool
	Way       analyze.Way
	TimeNs    stats.Estimate // back to back; unknown where this way was only paced
	HostCPUNs float64        // the process's CPU time for that
	Paced     *Paced         // at Options.FPS, or nil
}

// choices lists the round trip and then the resident kernel, each in its best way, its paced ways
// and its plain way, and then the CPU's variants. It leaves out what was not measured around the deciding size.
func (r *Result) choices(k *Kernel) []Choice {
	var choices []Choice
	add := func(c Choice, curve *analyze.Curve, paced []*Paced) {
		c.TimeNs, c.HostCPUNs = stats.Unknown, nan
		if curve != nil && curve.Covers(k.Size) {
			c.TimeNs, c.HostCPUNs = curve.TimeAt(k.Size), hostCPUAt(curve, k.Size)
		}
		if i := slices.IndexFunc(paced, func(p *Paced) bool { return p.Way == c.Way }); i >= 0 {
			c.Paced = paced[i]
		}
		listed := slices.ContainsFunc(choices, func(other Choice) bool { return other.Variant == c.Variant && other.Way == c.Way })
		if !listed && (c.TimeNs.Known() || c.Paced != nil) {
			choices = append(choices, c)
		}
	}
	for _, best := range slices.Backward(k.GPU) {
		paced := r.pacedAt(k, best.Variant, k.Size)
		add(Choice{Variant: best.Variant, OnGPU: true, Way: best.Closest(k.Size).Way}, best, paced)
		for _, p := range paced {
			add(Choice{Variant: best.Variant, OnGPU: true, Way: p.Way}, k.inWay(best.Variant, p.Way), paced)
		}
		add(Choice{Variant: best.Variant, OnGPU: true}, k.Plain(best.Variant), paced)
	}
	for _, c := range k.CPU {
		add(Choice{Variant: c.Variant}, c, r.pacedAt(k, c.Variant, k.Size))
	}
	return choices
}
