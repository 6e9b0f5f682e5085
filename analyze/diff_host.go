package analyze

import (
	"fmt"
	"math"
	"strings"

	"vkperf/collect/sample"
)

// A drift is a range of changes, as logarithms, that holds 0.
type drift struct{ lo, hi float64 }

func (r drift) with(shift float64) drift { return drift{min(r.lo, shift), max(r.hi, shift)} }

// hostDrift is how far the host's own speed moved between the two sides.
//
// A shared or warm host stays slow for a whole run, which rounds cannot show. The
// one-core baselines ran in turn with the GPU, and do. Each time has a part that the
// host spends, and so much of its change may be the host's and not the code's.
type hostDrift struct {
	calls  drift // of submitting and waiting, which move as the typical baseline does
	copies drift // of moving memory, which suffers as much as any baseline
}

func newHostDrift(changes []Change, test changeTest) (h hostDrift) {
	var shifts []float64
	for _, c := range changes {
		if c.New.Variant != sample.OneCore || c.New.Name != "" || c.Clock != HostClock || c.Old.Device != c.New.Device {
			continue
		}
		test.judge(&c, c.Old.Host, c.New.Host, 0, drift{})
		shift := math.Log1p(c.Change.Value)
		if shifts = append(shifts, shift); c.Change.Lo > 0 || c.Change.Hi < 0 {
			h.copies = h.copies.with(shift)
		}
	}
	if shifts != nil {
		typical := selectQuantile(shifts, 0.5)
		h.calls, h.copies = h.calls.with(typical), h.copies.with(typical)
	}
	return h
}

// explains gives the change that the host alone may have made to a GPU's time.
func (h hostDrift) explains(c *Change, transfers bool) drift {
	switch {
	case strings.HasPrefix(c.New.Name, sample.HostPrefix), transfers && isGPUCase(c.New):
		return h.copies
	case c.Clock != HostClock || !isGPUCase(c.New):
		return drift{}
	case c.New.Workload == Dispatch:
		return h.calls
	}
	// Without the device's clock, nothing shows that the host has any part in a kernel's time.
	share := 1 - (c.Old.Timing(DeviceClock).Value+c.New.Timing(DeviceClock).Value)/(c.OldNs+c.NewNs)
	if !(share > 0) {
		return drift{}
	}
	return drift{share * h.calls.lo, share * h.calls.hi}
}

// warning says why the host's clock settles less than usual. It has no Kind where the host held still.
func (h hostDrift) warning(threshold float64) Warning {
	typical := h.calls.lo + h.calls.hi
	if math.Abs(typical) <= math.Log1p(threshold) {
		return Warning{}
	}
	return Warning{
		WarnDrift,
		fmt.Sprintf("the one-core baselines' times typically changed by %+.0f%%, so changes that the host's own speed could explain are unsure", 100*math.Expm1(typical)),
		"go by the device's clock, or collect both sides again on a quiet machine",
	}
}
