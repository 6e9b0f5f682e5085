package timing

import (
	"runtime"
	"time"

	"vkperf/collect/host"
	"vkperf/collect/sample"
	"vkperf/gpu/clock"
)

// Paced runs one execution a frame, as a video loop does, and sleeps in between.
// A frame that overruns is followed at once by the next. It wakes no GPU.
type Paced struct {
	Period        time.Duration
	WarmUp, Until Rule
	// Produce writes the frame's input, after the sleep and before the timed span. It may be nil.
	Produce func()
}

// Sample implements Schedule.
func (p Paced) Sample(watch Stopwatch, e Executor) (Samples, error) {
	meter := &cpuMeter{Executor: &frameLoop{Executor: e, schedule: p, next: clock.Now() + p.Period}, othersSleep: true}
	take := func() (sample.Point, error) { return watch.Once(meter) }
	if _, err := Repeat(p.WarmUp, take); err != nil {
		return Samples{}, err
	}
	meter.used = 0
	points, err := Repeat(p.Until, take)
	return Samples{Points: points, CPUNs: perExecution(meter.used, host.CPUTimeStep, points)}, err
}

// A frameLoop holds each execution back until its frame begins.
type frameLoop struct {
	Executor
	schedule Paced
	next     time.Duration // when the next frame begins
	slice    TimeSlice
}

// Prepare lets the executor restore its input before the sleep, since that may run on the GPU and wake it.
func (f *frameLoop) Prepare() error {
	if err := f.Executor.Prepare(); err != nil {
		return err
	}
	f.next = max(f.next, clock.Now())
	for clock.Now() < f.next { // in steps, so that a slow rate is not taken for a hang
		time.Sleep(min(f.next-clock.Now(), 200*time.Millisecond))
		host.Progress.Add(1)
	}
	f.next += f.schedule.Period
	f.slice.Restart()
	if f.schedule.Produce != nil {
		f.schedule.Produce()
	}
	if f.slice.Over() {
		runtime.Gosched()
	}
	return nil
}
