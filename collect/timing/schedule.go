package timing

import (
	"math"
	"time"

	"vkperf/collect/host"
	"vkperf/collect/sample"
)

// A Schedule decides when executions happen, and when there have been enough.
type Schedule interface {
	Sample(watch Stopwatch, e Executor) (Samples, error)
}

// Samples are what a Schedule took, without its warm-up.
type Samples struct {
	Points    []sample.Point
	CPUNs     float64       // the whole process's CPU time for one execution
	Sustained time.Duration // how long the load was held; 0 for a burst
}

// BackToBack starts each execution as soon as the last has ended.
type BackToBack struct {
	WarmUp, Until Rule
	Window        time.Duration // executions add up to one sample until it has lasted this long
}

// Sample implements Schedule.
func (b BackToBack) Sample(watch Stopwatch, e Executor) (Samples, error) {
	take := func() (sample.Point, error) { return watch.Window(e, b.Window) }
	if _, err := Repeat(b.WarmUp, take); err != nil {
		return Samples{}, err
	}
	before, err := host.CPUTime()
	if err != nil {
		return Samples{}, err
	}
	points, err := Repeat(b.Until, take)
	if err != nil {
		return Samples{}, err
	}
	after, err := host.CPUTime()
	var executions float64
	for _, p := range points {
		executions += float64(p.Reps)
	}
	return Samples{Points: points, CPUNs: math.Ceil(float64(after-before) / executions)}, err
}

// Sustained is BackToBack for a set length of time, which shows what heat does.
type Sustained struct {
	WarmUp Rule
	Length time.Duration
	Window time.Duration // as for BackToBack; it grows so that a long run has a few thousand samples
}

// Sample implements Schedule.
func (s Sustained) Sample(watch Stopwatch, e Executor) (Samples, error) {
	const mostSamples = 2000
	samples, err := BackToBack{WarmUp: s.WarmUp, Until: Lasting(s.Length), Window: max(s.Window, s.Length/mostSamples)}.Sample(watch, e)
	samples.Sustained = s.Length
	return samples, err
}
