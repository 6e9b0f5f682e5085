package worker

import (
	"errors"
	"math"
	"slices"
	"time"

	"vkperf/collect/protocol"
	"vkperf/collect/timing"
	"vkperf/collect/verify"
	"vkperf/gpu"
)

// try times a scouting task briefly, once it has been verified. All of its ways
// of submitting take turns on the same buffers.
func (w *worker) try(t protocol.Task) (m measured, err error) {
	p, err := w.device.newPart(w.specsFor(t)[0])
	if err != nil {
		return m, err
	}
	defer func() { err = closeUnlessBroken(p, err) }()
	m.fastest, err = w.executeAndVerify(p, verify.FirstMarker)
	if err != nil {
		return m, err
	}
	var executors []timing.Executor
	var tried []int // the index of each executor's Submit
	for i, submit := range t.Trial.Submits {
		e, err := p.recordAs(submit, gpu.NoTimers, 1)
		if _, unsupported := errors.AsType[gpu.UnsupportedError](err); unsupported {
			continue
		}
		if err != nil {
			return m, err
		}
		executors, tried = append(executors, e), append(tried, i)
	}
	m.trialNs = slices.Repeat([]float64{math.Inf(1)}, len(t.Trial.Submits))
	if executors == nil {
		return m, nil
	}
	if err := w.device.wake(); err != nil {
		return m, err
	}
	defer timing.PauseCollector()()
	points, err := w.trialSchedule(t).Sample(w.watch, executors)
	if err != nil {
		return m, err
	}
	for i, of := range points {
		m.trialNs[tried[i]], m.fastest = timing.MedianNs(of), min(m.fastest, timing.Fastest(of...))
	}
	return m, nil
}

func (w *worker) trialSchedule(t protocol.Task) timing.Alternating {
	budget, streak := w.effort.sampling/2, 1
	if t.Deciding {
		budget *= 4
	}
	if t.Trial.BestNs < float64(200*time.Microsecond) { // so short that the last execution's way of waiting still shows
		streak = 4
	}
	return timing.Alternating{
		WarmUp: timing.UntilSettled{Budget: budget / 4}, Streak: streak,
		Until: timing.UntilBeaten{Ns: t.Trial.BestNs, Or: timing.UntilPrecise{Fewest: 3, Wanted: 20, Most: 40, Budget: budget}},
	}
}
