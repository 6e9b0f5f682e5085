package diff

import (
	"fmt"
	"math"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
)

// hostDrift is how far the host's own speed moved between the two sides.
//
// A shared or warm host stays slow for a whole run, which rounds cannot show. The
// one-core baselines ran in turn with the GPU, and do. Each time has a part that the
// host spends, and so much of its change may be the host's and not the code's.
type hostDrift struct {
	calls  stats.Allowance // of submitting and waiting, which move as the typical baseline does
	copies stats.Allowance // of moving memory, which suffers as much as any baseline
}

func newHostDrift(changes []Change, test stats.ChangeTest) (h hostDrift) {
	var shifts []float64
	for _, c := range changes {
		if c.New.Variant != sample.OneCore || c.New.Name != "" || c.Clock != analyze.HostClock || c.Old.Device != c.New.Device {
			continue
		}
		c.Judgement = test.Judge(c.Old.Host.Medians(), c.New.Host.Medians(), 0, stats.Allowance{})
		shift := math.Log1p(c.Change.Value)
		if shifts = append(shifts, shift); c.Change.Lo > 0 || c.Change.Hi < 0 {
			h.copies = h.copies.With(shift)
		}
	}
	if shifts != nil {
		typical := stats.SelectQuantile(shifts, 0.5)
		h.calls, h.copies = h.calls.With(typical), h.copies.With(typical)
	}
	return h
}

// explains gives the change that the host alone may have made to a GPU's time.
func (h hostDrift) explains(c *Change, transfers bool) stats.Allowance {
	switch {
	case strings.HasPrefix(c.New.Name, sample.HostPrefix), transfers && isGPUCase(c.New):
		return h.copies
	case c.Clock != analyze.HostClock || !isGPUCase(c.New):
		return stats.Allowance{}
	case c.New.Workload == analyze.Dispatch:
		return h.calls
	}
	// Without the device's clock, nothing shows that the host has any part in a kernel's time.
	share := 1 - (c.Old.Timing(analyze.DeviceClock).Value+c.New.Timing(analyze.DeviceClock).Value)/(c.OldNs+c.NewNs)
	if !(share > 0) {
		return stats.Allowance{}
	}
	return stats.Allowance{Lo: share * h.calls.Lo, Hi: share * h.calls.Hi}
}

// warning says why the host's clock settles less than usual. It has no Kind where the host held still.
func (h hostDrift) warning(threshold float64) analyze.Warning {
	typical := h.calls.Lo + h.calls.Hi
	if math.Abs(typical) <= math.Log1p(threshold) {
		return analyze.Warning{}
	}
	return analyze.Warning{
		Kind:    analyze.WarnDrift,
		Problem: fmt.Sprintf("the one-core baselines' times typically changed by %+.0f%%, so changes that the host's own speed could explain are unsure", 100*math.Expm1(typical)),
		Remedy:  "go by the device's clock, or collect both sides again on a quiet machine",
	}
}
