package verdict

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// A Mixed is a window in which the GPU and the cores worked at once.
type Mixed struct {
	Way              analyze.Way
	Paid             bool // the GPU moved its data, or shares its memory with the host
	Size             uint64
	With             string         // the workload that the cores ran, where it was another
	Rate             stats.Estimate // both sides together; unknown where With is set
	GPURate, CPURate stats.Estimate // each side's
	CPUUnit          string         // what CPURate counts
	GPUShare         float64        // of Rate
	GPUAloneRate     stats.Estimate // at the same size: the round trip if the window moved data, or else resident
	AllCoresRate     stats.Estimate // the cores' workload on all cores, at the same size
	Gain             stats.Estimate // Rate / AllCoresRate - 1
}

// mixedWindows returns the kernel's best window beside its own CPU version, or nil, and its windows
// beside other workloads. Where a window has several sizes, it takes the nearest to the deciding one.
func (r *Result) mixedWindows(k *Kernel, rows *rowIndex) (best *Mixed, beside []*Mixed) {
	own := lists.Filter(rows.job(analyze.JobOf(k.Case)).mixed, func(s *analyze.Series) bool {
		return analyze.TargetOf(s.Case) == analyze.TargetOf(k.Case) && analyze.Without(s.OwnParams, sample.ParamWith) == analyze.Without(k.Params, sample.ParamWith)
	})
	distance := func(s *analyze.Series) float64 { return math.Abs(math.Log(float64(s.Size) / float64(k.Headline.Size))) }
	deviceType := r.deviceType(k)
	for ofParams := range lists.Consecutive(own, analyze.WithoutSize) {
		nearest := slices.MinFunc(ofParams, func(a, b *analyze.Series) int { return cmp.Compare(distance(a), distance(b)) })
		m := windowOf(lists.Filter(ofParams, func(s *analyze.Series) bool { return s.Size == nearest.Size }))
		movedData := sample.ParseParams(nearest.Params)[sample.ParamMemory] != sample.ParseParams(nearest.OwnParams)[sample.ParamMemory]
		m.Way = nearest.Way
		m.Paid = movedData || deviceType == sample.TypeIntegrated || deviceType == sample.TypeSoftware
		alone, allCores := k.Curve(sample.Resident), k.Curve(sample.AllCores)
		if movedData {
			alone = k.Curve(sample.Roundtrip)
		}
		if m.With != "" {
			allCores = allCoresBeside(k, rows.job(analyze.Job{Run: k.Run, Workload: m.With}).cpu)
		}
		m.GPUAloneRate, m.AllCoresRate = rateWithin(alone, m.Size), rateWithin(allCores, m.Size)
		m.Gain = m.Rate.Over(m.AllCoresRate).Plus(-1)
		switch {
		case m.With != "":
			beside = append(beside, m)
		case m.Rate.Known() && (best == nil || cmp.Or(analyze.FalseFirst(m.Paid, best.Paid), cmp.Compare(m.Rate.Value, best.Rate.Value)) > 0):
			best = m
		}
	}
	return best, beside
}

func (r *Result) deviceType(k *Kernel) string {
	return strings.ToLower(r.Facts.Value(analyze.TargetOf(k.Case).Case(), sample.FactType))
}

// allCoresBeside finds, among another workload's curves, the one that the cores ran beside the kernel; or nil.
func allCoresBeside(k *Kernel, curves []*analyze.Curve) *analyze.Curve {
	curves = ofVariant(curves, sample.AllCores)
	if len(curves) > 1 {
		curves = lists.Filter(curves, func(c *analyze.Curve) bool { return analyze.IsSubset(c.Params, k.Params) })
	}
	if len(curves) == 0 {
		return nil
	}
	return fastestRows(curves)
}

// rateWithin is unknown for a nil curve, and outside its sizes.
func rateWithin(c *analyze.Curve, size uint64) stats.Estimate {
	if c == nil || !c.Covers(size) {
		return stats.Unknown
	}
	return c.TimeAt(size).Per(float64(size) * 1e9)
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
