// Package timing holds the one stopwatch, and the schedules that say when it runs.
package timing

import (
	"math"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"vkperf/collect/host"
	"vkperf/collect/sample"
	"vkperf/gpu/clock"
)

// An Executor does the work that is timed.
type Executor interface {
	// Prepare comes before the timed span. It restores what the last execution changed.
	Prepare() error
	// Execute is the timed span. It returns how many executions it did.
	Execute() (reps int, err error)
	// Finish comes after the timed span. It completes the sample with what only
	// the executor knows, such as the device's time.
	Finish(timed sample.Point) (sample.Point, error)
}

// A Stopwatch takes the samples of one round.
type Stopwatch struct {
	round  int32
	origin time.Duration // the clock's reading when the run began
}

// NewStopwatch returns the stopwatch for a round of a run that began at started.
func NewStopwatch(round int32, started time.Time) Stopwatch {
	return Stopwatch{round: round, origin: clock.Now() - time.Since(started)}
}

// Once is the only place where an execution is timed.
func (s Stopwatch) Once(e Executor) (sample.Point, error) {
	if err := e.Prepare(); err != nil {
		return sample.Point{}, err
	}
	begin := clock.Now()
	reps, err := e.Execute()
	elapsed := clock.Now() - begin
	if err != nil {
		return sample.Point{}, err
	}
	host.Progress.Add(1)
	return e.Finish(s.point(begin, reps, float64(elapsed)))
}

// Window adds up executions until length has passed. With a length of 0 it is Once.
func (s Stopwatch) Window(e Executor, length time.Duration) (sample.Point, error) {
	end := clock.Now() + length
	total, err := s.Once(e)
	for err == nil && length > 0 && clock.Now() < end {
		var p sample.Point
		p, err = s.Once(e)
		total.Reps, total.HostNs, total.DeviceNs = total.Reps+p.Reps, total.HostNs+p.HostNs, total.DeviceNs+p.DeviceNs
	}
	return total, err
}

// Laps divide one execution into the steps that it takes, one after another.
type Laps struct {
	Ns    []float64 // of each step so far
	begun time.Duration
}

// Start begins an execution's first step.
func (l *Laps) Start() { l.Ns, l.begun = l.Ns[:0], clock.Now() }

// Next ends a step, and begins the next.
func (l *Laps) Next() {
	now := clock.Now()
	l.Ns, l.begun = append(l.Ns, float64(now-l.begun)), now
}

// HostWork is the single sample of work on the host that took ns, such as a compilation.
func (s Stopwatch) HostWork(ns float64) []sample.Point {
	return []sample.Point{s.point(clock.Now(), 1, ns)}
}

func (s Stopwatch) point(begin time.Duration, reps int, hostNs float64) sample.Point {
	return sample.Point{Round: s.round, Reps: uint32(reps), AtUs: float64((begin - s.origin).Microseconds()), HostNs: hostNs, DeviceNs: math.NaN()}
}

// Repeat takes samples until the rule has enough.
func Repeat(until Rule, take func() (sample.Point, error)) ([]sample.Point, error) {
	points, times := make([]sample.Point, 0, 256), make([]float64, 0, 256)
	for begin := clock.Now(); !until.Enough(times, clock.Now()-begin); {
		p, err := take()
		if err != nil {
			return nil, err
		}
		points, times = append(points, p), append(times, p.HostNs/float64(p.Reps))
	}
	return points, nil
}

// Fastest is the time of the quickest execution among points, or Never when there are none.
func Fastest(points ...sample.Point) time.Duration {
	fastest := Never
	for _, p := range points {
		fastest = min(fastest, max(time.Duration(p.HostNs/float64(p.Reps)), 1))
	}
	return fastest
}

// MedianNs is the middle time of one execution among points, of which there is at least one.
func MedianNs(points []sample.Point) float64 {
	times := make([]float64, len(points))
	for i, p := range points {
		times[i] = p.HostNs / float64(p.Reps)
	}
	slices.Sort(times)
	return times[len(times)/2]
}

// Never is longer than any execution.
const Never = time.Duration(math.MaxInt64)

// PauseCollector keeps the garbage collector out of the timings until resume is called.
func PauseCollector() (resume func()) {
	percent := debug.SetGCPercent(-1)
	return func() { debug.SetGCPercent(percent) }
}

// A TimeSlice tells an executor when to yield to Go's scheduler. After 10 ms
// without a yield, the scheduler preempts a goroutine. One that is locked to its
// thread must then wait for another thread to resume it, which takes milliseconds
// when every core is busy. Yielding sooner keeps that wait out of the timed span.
type TimeSlice struct{ began time.Duration }

// Over reports whether it is time to yield.
func (t *TimeSlice) Over() bool { return clock.Now()-t.began > 4*time.Millisecond }

// Restart follows a yield.
func (t *TimeSlice) Restart() { t.began = clock.Now() }

// YieldIfOver is all that an executor needs whose work is on the calling goroutine.
func (t *TimeSlice) YieldIfOver() {
	if t.Over() {
		runtime.Gosched()
		t.Restart()
	}
}
