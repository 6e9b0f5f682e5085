package timing

import (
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
	// Prepares says that the executor works between executions. The CPU time is then read around each one, to leave that out.
	Prepares bool
}

// Sample implements Schedule.
func (b BackToBack) Sample(watch Stopwatch, e Executor) (Samples, error) {
	meter := &cpuMeter{Executor: e}
	if b.Prepares {
		e = meter
	}
	take := func() (sample.Point, error) { return watch.Window(e, b.Window) }
	if _, err := Repeat(b.WarmUp, take); err != nil {
		return Samples{}, err
	}
	meter.used = 0
	before, err := host.CPUTime()
	if err != nil {
		return Samples{}, err
	}
	points, err := Repeat(b.Until, take)
	if err != nil {
		return Samples{}, err
	}
	after, err := host.CPUTime()
	used := after - before
	if b.Prepares {
		used = meter.used
	}
	return Samples{Points: points, CPUNs: perExecution(used, host.CPUTimeStep, points)}, err
}

// Sustained is BackToBack for a set length of time, which shows what heat does.
type Sustained struct {
	Burst  BackToBack // but for its Until; its Window grows so that a long run has a few thousand samples
	Length time.Duration
}

// Sample implements Schedule.
func (s Sustained) Sample(watch Stopwatch, e Executor) (Samples, error) {
	const mostSamples = 2000
	s.Burst.Until, s.Burst.Window = Lasting(s.Length), max(s.Burst.Window, s.Length/mostSamples)
	samples, err := s.Burst.Sample(watch, e)
	samples.Sustained = s.Length
	return samples, err
}
