package analyze

import (
	"fmt"
	"math"

	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

const (
	longestPlausibleNs = 1e15 // 11 days; a longer time is a counter that ran backwards
	clockSlack         = 1.1  // the factor by which two good clocks may disagree
	separateSlack      = 3    // a further factor, where they timed different executions
	timerSlackNs       = 2000 // how far they may differ on a short time, where the resolution is not known
	longKernelNs       = 1e6  // beyond this, submitting cannot be most of a resident kernel's time
	fewestTicks        = 10   // a time of fewer ticks is uncertain by over a tenth
)

const timerRemedy = "check the timer's period and valid bits, or update the driver"

// judgeTimer holds a whole's device time against its host time, warns of what
// cannot be, and reports whether the device's figures are fit to show.
func (s *Series) judgeTimer(facts *Facts) bool {
	if !s.GPU.Known() {
		return true
	}
	// Submits in flight overlap, so each may last as long as all of them take.
	overlap := 1.0
	if n := ParseNumber(sample.ParseParams(s.Params)[sample.ParamInflight]); n > 1 {
		overlap = n
	}
	if facts.Value(s.Case, sample.FactDeviceTime) == sample.DeviceTimeSeparate {
		overlap *= separateSlack
	}
	slackNs := float64(timerSlackNs)
	if tick := facts.Positive(s.Case, sample.FactTimerResolution); tick > 0 {
		slackNs = 2 * tick
	}
	impossible := s.count(func(p sample.Point) bool {
		return DeviceClock.ns(p) > longestPlausibleNs || p.DeviceNs > 1000*overlap*(p.HostNs+slackNs) || s.Host.Value == 0 && DeviceClock.ns(p) > slackNs
	})
	switch {
	case s.GPU.Max == 0:
		s.warn(WarnNoTimer, "every device time is 0, so only host time is shown", timerRemedy)
	case impossible > 0:
		s.warnImpossible(impossible)
	case s.GPU.Value > clockSlack*overlap*s.Host.Value+slackNs:
		s.warn(WarnTimerUnits, fmt.Sprintf("the device's timer reads %.1f times the host's, so only host time is shown", s.GPU.Value/s.Host.Value), timerRemedy)
	case s.Variant == sample.Resident && facts.Value(s.Case, sample.FactPath) != sample.PathHost &&
		s.Host.Min >= longKernelNs && s.Host.Min > 10*s.GPU.Value && s.GPU.Value > 0:
		s.warn(WarnTimerUnits, fmt.Sprintf("the device's timer reads %.0f times less than the host's on a long kernel", s.Host.Value/s.GPU.Value), timerRemedy)
		return true
	default:
		return true
	}
	return false
}

func (s *Series) warnImpossible(count int) {
	s.warn(WarnNoTimer, fmt.Sprintf("%d of %d device times are impossible, so only host time is shown", count, s.GPU.Samples), timerRemedy)
}

// countDropped warns of the device times that were left out of the file as impossible. Where
// no fact counts them, they are the gaps in a series whose samples should each have one.
func (s *Series) countDropped(facts *Facts) {
	dropped := 0
	for _, fact := range factsOf(facts.matching(s.Case, sample.FactDropped)) {
		if fact.Params == s.Params {
			dropped += parseCount(fact.Value)
		}
	}
	if dropped == 0 && s.GPU.Known() {
		separate := facts.Value(s.Case, sample.FactDeviceTime) != ""
		for timed := range lists.Consecutive(s.points, roundOf) {
			// Separate executions may be fewer than the host's, and their times then go to the first samples.
			for separate && len(timed) > 0 && math.IsNaN(timed[len(timed)-1].DeviceNs) {
				timed = timed[:len(timed)-1]
			}
			dropped += len(lists.Filter(timed, func(p sample.Point) bool { return math.IsNaN(p.DeviceNs) }))
		}
	}
	if dropped > 0 {
		s.warn(WarnDroppedTimes, fmt.Sprintf("%d of its device times were dropped as impossible, or are missing", dropped), timerRemedy)
	}
}

func (s *Series) count(test func(sample.Point) bool) (n int) {
	for _, p := range s.points {
		if test(p) {
			n++
		}
	}
	return n
}

// Missed counts the samples in which one execution took longer than a deadline.
func (s *Series) Missed(deadlineNs float64) int {
	return s.count(func(p sample.Point) bool { return HostClock.ns(p) > deadlineNs })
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
