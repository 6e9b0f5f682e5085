package diff

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
)

const (
	// mostAllowed caps the allowance, so that no state of the host hides a large change.
	mostAllowed = 0.6
	// unrepeatable is allowed on top where two unchanged runs need not time the same thing: scouting
	// may choose either of two close ways, and a paced time or a pipeline's depends on how deeply the machine sleeps.
	unrepeatable = 0.15
)

// An Allowance is how much of a change in the host's part of a time is put down to the host itself.
// A shared or warm host stays slow for a whole run, which the rounds of one case cannot show.
type Allowance struct {
	Lo, Hi float64 // as fractions; Lo is at most 0, and Hi at least 0
	Shift  float64 // the typical change of the one-core baselines; 0 where there are none
	Capped bool    // the host was less steady than is allowed for
}

// allowanceOf takes the typical change of the one-core baselines, which ran in turn with the GPU. It widens
// that by how far the rounds of a typical control lie apart. A control is a baseline or a dispatch floor.
func allowanceOf(changes []Change) Allowance {
	var shifts, ranges []float64
	for _, c := range changes {
		if c.Clock != analyze.HostClock || c.New.Name != "" || c.New.FPS != 0 {
			continue
		}
		baseline := analyze.StandardVariant(c.New.Variant) == sample.OneCore && c.Old.Device == c.New.Device
		if baseline {
			shifts = append(shifts, math.Log(c.NewNs/c.OldNs))
		}
		if baseline || c.New.Workload == analyze.Dispatch {
			for _, rounds := range c.timings() {
				ranges = append(ranges, (slices.Max(rounds)-slices.Min(rounds))/stats.Median(rounds).Value)
			}
		}
	}
	shift, spread := stats.OrElse(stats.Median(shifts).Value, 0), stats.OrElse(stats.Median(ranges).Value, 0)
	// Where other jobs crowd a host, as its spread shows, copies slow down twice as much as the baselines do.
	moved := shift + math.Copysign(min(math.Abs(shift), 2*spread), shift)
	most := math.Log1p(mostAllowed)
	return Allowance{
		Lo: math.Expm1(max(min(moved, 0)-spread, -most)), Hi: math.Expm1(min(max(moved, 0)+spread, most)),
		Shift: math.Expm1(shift), Capped: math.Abs(moved)+spread > most,
	}
}

// hostShare is the part of a time that the host spends: all of a transfer or a floor, and
// what a kernel's host time has over its device time. The CPU's own cases get no allowance.
func (d *Result) hostShare(c Change) float64 {
	switch {
	case strings.HasPrefix(c.New.Name, sample.HostPrefix), isGPUCase(c.New) && d.transfers(c):
		return 1
	case c.Clock != analyze.HostClock || !isGPUCase(c.New):
		return 0
	case c.New.Workload == analyze.Dispatch:
		return 1
	}
	// Without the device's clock, nothing shows that the host has any part in a kernel's time.
	return max(stats.OrElse(1-(c.Old.GPU.Value+c.New.GPU.Value)/(c.OldNs+c.NewNs), 0), 0)
}

// allowed gives the range of changes that are not held against the code.
func (d *Result) allowed(c Change) stats.Allowance {
	share, extra := d.hostShare(c), 0.0
	if c.Old.Way != c.New.Way || c.New.FPS != 0 || c.New.Placement != "" {
		extra = math.Log1p(unrepeatable)
	}
	return stats.Allowance{Lo: math.Log1p(share*d.Allowance.Lo) - extra, Hi: math.Log1p(share*d.Allowance.Hi) + extra}
}

// warnings says why the host's clock settles less than usual, where it does.
func (a Allowance) warnings(threshold float64) []analyze.Warning {
	if math.Abs(math.Log1p(a.Shift)) <= math.Log1p(threshold) {
		return nil
	}
	return []analyze.Warning{{
		Kind:    analyze.WarnDrift,
		Problem: fmt.Sprintf("the one-core baselines' times typically changed by %+.0f%%, so changes of %+.0f%% to %+.0f%% in the host's part of a time are put down to the host", 100*a.Shift, 100*a.Lo, 100*a.Hi),
		Remedy:  "go by the device's clock, or collect both sides again on a quiet machine",
	}}
}
