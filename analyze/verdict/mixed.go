package verdict

import (
	"cmp"
	"math"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
)

// mix finds the kernel's mixed windows among those of its job. Where there are
// several sizes, it takes the nearest to the deciding one.
func (k *Kernel) mix(series []*analyze.Series, cpuCurves map[job][]*analyze.Curve) {
	own := analyze.Filter(series, func(s *analyze.Series) bool {
		return analyze.TargetOf(s.Case) == analyze.TargetOf(k.Case) && analyze.Without(s.Params, sample.ParamWith) == analyze.Without(k.Params, sample.ParamWith)
	})
	distance := func(s *analyze.Series) float64 { return math.Abs(math.Log(float64(s.Size) / float64(k.Headline.Size))) }
	for ofParams := range analyze.Consecutive(own, analyze.WithoutSize) {
		nearest := slices.MinFunc(ofParams, func(a, b *analyze.Series) int { return cmp.Compare(distance(a), distance(b)) })
		m := windowOf(analyze.Filter(ofParams, func(s *analyze.Series) bool { return s.Size == nearest.Size }))
		rivals := cpuCurves[job{k.Run, cmp.Or(m.With, k.Workload)}]
		allCores := closestCurve(rivals, sample.AllCores, k.Params)
		// Another workload's params are its own, so its only curve is the one that ran.
		if only := analyze.Filter(rivals, func(c *analyze.Curve) bool { return c.Variant == sample.AllCores }); m.With != "" && len(only) == 1 {
			allCores = only[0]
		}
		m.GPUAloneRate, m.AllCoresRate = k.Curve(sample.Resident).RateAt(m.Size), allCores.RateAt(m.Size)
		m.Gain = m.Rate.Over(m.AllCoresRate).Plus(-1)
		switch {
		case m.With != "":
			k.Beside = append(k.Beside, m)
		case m.Rate.Known():
			k.Mixed = m
		}
	}
}

// windowOf reads the series of one mixed case.
func windowOf(series []*analyze.Series) *Mixed {
	m := &Mixed{
		Size: series[0].Size, With: sample.ParseParams(series[0].Params)[sample.ParamWith],
		Rate: stats.Unknown, GPURate: stats.Unknown, CPURate: stats.Unknown, GPUShare: nan,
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
		m.Rate = stats.Unknown // two workloads' units do not add
		return m
	}
	sum := stats.Estimate{Value: m.GPURate.Value + m.CPURate.Value, Lo: m.GPURate.Lo + m.CPURate.Lo, Hi: m.GPURate.Hi + m.CPURate.Hi}
	if !m.Rate.Known() {
		m.Rate = sum
	}
	m.GPUShare = m.GPURate.Value / stats.OrElse(sum.Value, m.Rate.Value)
	return m
}
