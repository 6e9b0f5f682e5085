package timing

import (
	"cmp"
	"math"
	"time"

	"vkperf/collect/host"
	"vkperf/collect/sample"
)

// A cpuMeter adds up the process's CPU time over an executor's timed spans, and leaves out its preparation.
type cpuMeter struct {
	Executor
	// othersSleep has it wait for the other threads to fall asleep before each reading.
	// Until then, the system has not counted what they have just used.
	othersSleep bool

	used, atStart time.Duration
}

func (m *cpuMeter) Prepare() (err error) {
	if err := m.Executor.Prepare(); err != nil {
		return err
	}
	m.atStart, err = host.CPUTime()
	return err
}

func (m *cpuMeter) Finish(timed sample.Point) (sample.Point, error) {
	point, err := m.Executor.Finish(timed)
	if m.othersSleep {
		host.Nap()
	}
	now, timeErr := host.CPUTime()
	m.used += now - m.atStart
	return point, cmp.Or(err, timeErr)
}

// perExecution is NaN where the total is too few of the system's steps to mean anything.
func perExecution(total, step time.Duration, points []sample.Point) float64 {
	if total < 10*step {
		return math.NaN()
	}
	var executions float64
	for _, p := range points {
		executions += float64(p.Reps)
	}
	return math.Ceil(float64(total) / executions)
}
