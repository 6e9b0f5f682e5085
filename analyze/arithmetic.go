package analyze

import (
	"cmp"
	"slices"
	"strings"

	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// DefaultNumberType is the type of operations where no param or fact names one.
const DefaultNumberType = "fp32"

// An Arithmetic is a device's peak rate of operations on one type of number.
type Arithmetic struct {
	*Curve
	Type         string
	Best         *Series // the size that gave the peak
	Clock        Clock   // the device's where it has one, since that leaves out the submit and the wait
	OpsPerSecond stats.Estimate
}

func arithmeticOf(curves []*Curve, facts *Facts) []*Arithmetic {
	var all []*Arithmetic
	for _, curve := range curves {
		if !facts.isKind(curve.Largest().Case, sample.KindCompute) {
			continue
		}
		a := &Arithmetic{Curve: curve, Type: cmp.Or(sample.ParseParams(curve.Params)[sample.ParamType], DefaultNumberType), Clock: HostClock}
		if curve.Largest().GPU.Value > 0 {
			a.Clock = DeviceClock
		}
		rate := func(s *Series) stats.Estimate { return s.Timing(a.Clock).Per(float64(s.Size) * 1e9) }
		// A few ticks of a coarse timer could give any rate.
		timed := lists.Filter(curve.Series, func(s *Series) bool { return s == curve.Largest() || !HasWarning(s.Warnings, WarnDeviceResolution) })
		a.Best = slices.MaxFunc(timed, func(x, y *Series) int { return cmp.Compare(rate(x).Value, rate(y).Value) })
		a.OpsPerSecond = rate(a.Best)
		all = append(all, a)
	}
	return all
}

// PeakArithmetic returns a device's peak for a type of number, or nil.
func (r *Result) PeakArithmetic(t Target, numberType string) *Arithmetic {
	for _, a := range r.Arithmetic {
		if TargetOf(a.Case) == t && strings.EqualFold(a.Type, numberType) {
			return a
		}
	}
	return nil
}
