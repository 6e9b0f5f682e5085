package collect

import (
	"math"
	"time"

	"vkperf/collect/sample"
)

// sampleCase warms up and takes the round's samples.
func (m *measurement) sampleCase() error {
	defer pauseCollector()()
	if m.Variant == sample.Mixed {
		return m.sampleMixed()
	}
	s := m.sides[0]
	return s.run(func() error {
		window := m.windowLength()
		take := func() (sample.Point, error) { return m.window(s.executor, window) }
		if _, err := repeat(m.warmUpRule(), take); err != nil {
			return err
		}
		before, err := cpuTime()
		if err != nil {
			return err
		}
		points, err := repeat(m.roundRule(), take)
		if err != nil {
			return err
		}
		after, err := cpuTime()
		var executions float64
		for i, p := range points {
			if i < len(m.twins) {
				points[i].DeviceNs = math.Round(m.twins[i].DeviceNs / float64(m.twins[i].Reps) * float64(p.Reps))
			}
			executions += float64(p.Reps)
			m.sawExecution(p.HostNs / float64(p.Reps))
		}
		m.addSeries("", points)
		if !s.preparesEach() { // or the time would include work that a caller does not do
			m.addFact(m.round, sample.FactCPUTime, decimal(math.Ceil(float64(after-before)/executions)))
		}
		return err
	})
}

func (m *measurement) sustained() bool { return m.Deciding && m.Sustain > 0 }

// windowLength is how long one sample lasts at least. The cores are timed over the same
// window alone as beside the GPU, and a sustained run's samples are kept to a few thousand.
func (m *measurement) windowLength() time.Duration {
	switch {
	case m.Variant == sample.Mixed, m.Variant == sample.AllCores && m.Deciding && m.workload.UnitsPerFrame > 0:
		return m.effort().window
	case m.sustained():
		return m.Sustain / 2000
	}
	return 0
}

// warmUpRule gives longer to a process's first case, and to the floor, whose last
// few percent settle only after some thousand submits.
func (m *measurement) warmUpRule() rule {
	if m.Warmup >= 0 {
		return exactly(m.Warmup)
	}
	sampling := m.effort().sampling
	switch {
	case !m.warm || m.Variant == sample.Noop:
		m.warm = true
		return untilSettled{least: 3 * sampling, budget: 6 * sampling}
	case m.device != nil && m.Variant != sample.Mixed && m.fastest > sampling: // the executions with timers, just now, have been enough
		return exactly(0)
	}
	return untilSettled{budget: sampling / 2}
}

// roundRule ends the samples of the case itself.
func (m *measurement) roundRule() rule {
	if !m.sustained() {
		return m.burstRule()
	}
	m.addFact(m.round, sample.FactSustained, decimal(m.Sustain.Seconds()))
	return lasting(m.Sustain)
}

func (m *measurement) burstRule() rule {
	budget := m.effort().sampling
	switch {
	case m.Iters > 0:
		return exactly(m.Iters)
	case m.Deciding, m.Variant == sample.Noop: // their tails are reported too
		return untilTight{fewest: 3, wanted: 200, most: 400, budget: 4 * budget}
	}
	return untilTight{fewest: 3, wanted: 20, most: 100, budget: budget}
}
