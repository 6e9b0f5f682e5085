package analyze

import (
	"cmp"
	"math"
	"slices"

	"vkperf/collect/sample"
)

// mix finds the kernel's mixed windows among those of its job. Where there are
// several sizes, it takes the nearest to the deciding one.
func (k *Kernel) mix(series []*Series, cpuCurves map[job][]*Curve) {
	own := Filter(series, func(s *Series) bool {
		return TargetOf(s.Case) == TargetOf(k.Case) && without(s.Params, sample.ParamWith) == without(k.Params, sample.ParamWith)
	})
	distance := func(s *Series) float64 { return math.Abs(math.Log(float64(s.Size) / float64(k.Headline.Size))) }
	for ofParams := range runsOf(own, withoutSize) {
		nearest := slices.MinFunc(ofParams, func(a, b *Series) int { return cmp.Compare(distance(a), distance(b)) })
		m := windowOf(Filter(ofParams, func(s *Series) bool { return s.Size == nearest.Size }))
		rivals := cpuCurves[job{k.Run, cmp.Or(m.With, k.Workload)}]
		allCores := closestCurve(rivals, sample.AllCores, k.Params)
		// Another workload's params are its own, so its only curve is the one that ran.
		if only := Filter(rivals, func(c *Curve) bool { return c.Variant == sample.AllCores }); m.With != "" && len(only) == 1 {
			allCores = only[0]
		}
		m.GPUAloneRate, m.AllCoresRate = k.Resident.rateAt(m.Size), allCores.rateAt(m.Size)
		m.Gain = m.Rate.over(m.AllCoresRate).plus(-1)
		switch {
		case m.With != "":
			k.Beside = append(k.Beside, m)
		case m.Rate.Known():
			k.Mixed = m
		}
	}
}

// windowOf reads the series of one mixed case.
func windowOf(series []*Series) *Mixed {
	m := &Mixed{
		Size: series[0].Size, With: sample.ParseParams(series[0].Params)[sample.ParamWith],
		Rate: unknown, GPURate: unknown, CPURate: unknown, GPUShare: nan,
	}
	for _, s := range series {
		switch s.Name {
		case "":
			m.Rate = s.Rate
		case sample.SideGPU:
			m.GPURate = s.Rate
		case sample.SideCPU:
			m.CPURate, m.CPUUnit = s.Rate, s.Unit
		}
	}
	if m.With != "" {
		m.Rate = unknown // two workloads' units do not add
		return m
	}
	sum := Estimate{m.GPURate.Value + m.CPURate.Value, m.GPURate.Lo + m.CPURate.Lo, m.GPURate.Hi + m.CPURate.Hi}
	if !m.Rate.Known() {
		m.Rate = sum
	}
	m.GPUShare = m.GPURate.Value / orElse(sum.Value, m.Rate.Value)
	return m
}
