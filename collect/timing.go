package collect

import (
	"math"
	"runtime/debug"
	"sync/atomic"
	"time"

	"vkperf/collect/sample"
	"vkperf/gpu/clock"
)

// An executor does the work that is timed.
type executor interface {
	// ready comes before the timed span: it restores what the last execution changed.
	ready() error
	// execute is the timed span. It returns how many executions it did.
	execute() (reps int, err error)
	// settle comes after the timed span, which took elapsed. It returns the
	// device's time for it, or NaN.
	settle(elapsed time.Duration) (deviceNs float64, err error)
}

// A turn tells an executor when to yield to Go's scheduler. After 10 ms without
// that, the scheduler preempts a goroutine, and one that is bound to its thread
// then waits for another thread to resume it: for milliseconds, when every core
// is busy. Yielding sooner keeps that wait out of the timed span.
type turn struct{ began time.Duration }

func (t *turn) over() bool { return clock.Now()-t.began > 4*time.Millisecond }
func (t *turn) begin()     { t.began = clock.Now() }

// progress counts samples and ranges, so that the parent can tell slow from hung.
var progress atomic.Uint64

// A stopwatch takes samples in one round.
type stopwatch struct {
	round  int32
	origin time.Duration // the clock's reading when the run began
}

// once is the only place where an execution is timed.
func (s stopwatch) once(e executor) (sample.Point, error) {
	if err := e.ready(); err != nil {
		return sample.Point{}, err
	}
	begin := clock.Now()
	reps, err := e.execute()
	elapsed := clock.Now() - begin
	if err != nil {
		return sample.Point{}, err
	}
	progress.Add(1)
	deviceNs, err := e.settle(elapsed)
	return sample.Point{
		Round: s.round, Reps: uint32(reps), AtUs: float64((begin - s.origin).Microseconds()),
		HostNs: float64(elapsed), DeviceNs: math.Round(deviceNs),
	}, err
}

// window adds up executions until length has passed; one, if length is 0.
func (s stopwatch) window(e executor, length time.Duration) (sample.Point, error) {
	end := clock.Now() + length
	total, err := s.once(e)
	for err == nil && length > 0 && clock.Now() < end {
		var p sample.Point
		p, err = s.once(e)
		total.Reps, total.HostNs, total.DeviceNs = total.Reps+p.Reps, total.HostNs+p.HostNs, total.DeviceNs+p.DeviceNs
	}
	return total, err
}

// repeat takes samples until the rule has enough.
func repeat(until rule, take func() (sample.Point, error)) ([]sample.Point, error) {
	points, times := make([]sample.Point, 0, 256), make([]float64, 0, 256)
	for begin := clock.Now(); !until.enough(times, clock.Now()-begin); {
		p, err := take()
		if err != nil {
			return nil, err
		}
		points, times = append(points, p), append(times, p.HostNs/float64(p.Reps))
	}
	return points, nil
}

// pauseCollector keeps the garbage collector out of the timings until resume is called.
func pauseCollector() (resume func()) {
	percent := debug.SetGCPercent(-1)
	return func() { debug.SetGCPercent(percent) }
}

// hostOnly is a single-shot sample of work on the host.
func (s stopwatch) hostOnly(ns float64) []sample.Point {
	return []sample.Point{{Round: s.round, Reps: 1, AtUs: float64((clock.Now() - s.origin).Microseconds()), HostNs: ns, DeviceNs: math.NaN()}}
}
