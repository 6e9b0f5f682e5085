package analyze

import (
	"fmt"
	"slices"

	"vkperf/collect/sample"
)

const (
	longestPlausibleNs = 1e15 // 11 days; a longer time is a counter that ran backwards
	clockSlack         = 1.1  // how far two good clocks may disagree
	twinSlack          = 3    // and more, where they timed different executions
	timerSlackNs       = 2000 // and by how much on a short time, where the resolution is not known
	longKernelNs       = 1e6  // beyond this, submitting cannot be most of a resident kernel's time
	fewestTicks        = 10   // a time of fewer ticks is uncertain by over a tenth
)

// judgeTimer holds a whole's device time against its host time, warns of what
// cannot be, and reports whether the device's figures are fit to show.
func (s *Series) judgeTimer(facts *Facts) bool {
	if !s.GPU.Known() {
		return true
	}
	const remedy = "check the timer's period and valid bits, or update the driver"
	// Submits in flight overlap, so each may last as long as all of them take.
	overlap := 1.0
	if n := ParseNumber(sample.ParseParams(s.Params)[sample.ParamInflight]); n > 1 {
		overlap = n
	}
	if facts.Value(s.Case, sample.FactDeviceTime) == sample.DeviceTimeSeparate {
		overlap *= twinSlack
	}
	slackNs := float64(timerSlackNs)
	if tick := facts.Positive(s.Case, sample.FactTimerResolution); tick > 0 {
		slackNs = 2 * tick
	}
	ranBackwards := func(p sample.Point) bool { return p.DeviceNs > 1000*overlap*(p.HostNs+slackNs) }
	switch {
	case s.GPU.Max == 0:
		s.warn(WarnNoTimer, "every device time is 0, so only host time is shown", remedy)
	case s.GPU.Max > longestPlausibleNs || slices.ContainsFunc(s.points, ranBackwards) || s.Host.Value == 0 && s.GPU.Value > slackNs:
		s.warn(WarnNoTimer, "the device's timer gave an impossible time, so only host time is shown", remedy)
	case s.GPU.Value > clockSlack*overlap*s.Host.Value+slackNs:
		s.warn(WarnTimerUnits, fmt.Sprintf("the device's timer reads %.1f times the host's, so only host time is shown", s.GPU.Value/s.Host.Value), remedy)
	case s.Variant == sample.Resident && facts.Value(s.Case, sample.FactPath) != sample.PathHost &&
		s.Host.Min >= longKernelNs && s.Host.Min > 10*s.GPU.Value && s.GPU.Value > 0:
		s.warn(WarnTimerUnits, fmt.Sprintf("the device's timer reads %.0f times less than the host's on a long kernel", s.Host.Value/s.GPU.Value), remedy)
		return true
	default:
		return true
	}
	return false
}

// doubtResolution warns where most of a whole's samples last a few ticks of a clock.
func (s *Series) doubtResolution(facts *Facts) {
	const remedy = "time a larger batch, or several executions a sample"
	hostTick, deviceTick := facts.Positive(s.Case, sample.FactHostResolution), facts.Positive(s.Case, sample.FactTimerResolution)
	var shortOnHost, shortOnDevice int
	for _, p := range s.points {
		if p.HostNs == 0 || p.HostNs < fewestTicks*hostTick {
			shortOnHost++
		}
		if p.DeviceNs == 0 || p.DeviceNs < fewestTicks*deviceTick {
			shortOnDevice++
		}
	}
	// An empty submit may be no call at all, and has no larger batch.
	if 2*shortOnHost > len(s.points) && s.Variant != sample.Empty {
		s.warn(WarnResolution, "samples are near the resolution of the host's clock", remedy)
	}
	if 2*shortOnDevice > len(s.points) && s.GPU.Max > 0 {
		s.warn(WarnDeviceResolution, "device times are near the resolution of the device's timer", "go by the host's time, or time a larger batch")
	}
}

func (s *Series) warn(kind WarningKind, problem, remedy string) {
	s.Warnings = append(s.Warnings, Warning{kind, problem, remedy})
}
