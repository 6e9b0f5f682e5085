package worker

import (
	"cmp"
	"errors"
	"time"

	"vkperf/collect/protocol"
	"vkperf/collect/timing"
	"vkperf/collect/verify"
	"vkperf/gpu"
	"vkperf/kernels"
)

// race verifies some combinations of a task's params, and times them briefly, by turns.
func (w *worker) race(t protocol.Task) (protocol.Outcome, error) {
	if w.raceCache == nil {
		w.raceCache = newRaceCache()
	}
	var specs []partSpec
	for _, params := range t.Race.Params {
		candidate := t
		candidate.Params = params
		spec := w.specsFor(candidate)[0]
		spec.route.Margin = candidateMargin
		specs = append(specs, spec)
	}
	err := w.trimRaceCache(specs)
	var ns []float64
	if err == nil {
		ns, err = w.verifyAndTime(t, specs)
	}
	if _, wrong := errors.AsType[verify.Mismatch](err); wrong { // it may have changed the input
		err = cmp.Or(w.raceCache.refill(), err)
	}
	if mistake, is := errors.AsType[kernels.Mistake](err); is { // the kernel file cannot work with these values
		err = gpu.UnsupportedError(mistake)
	}
	o := protocol.Outcome{TrialNs: ns, FullSpeed: w.device.fullSpeed()}
	return sortError(t, o, err) // no memory is released, since the next race shares it
}

// verifyAndTime returns the time of each candidate.
func (w *worker) verifyAndTime(t protocol.Task, specs []partSpec) (ns []float64, err error) {
	var parts []*gpuPart
	for _, spec := range specs {
		if err := w.workUpTo(t, spec); err != nil {
			return nil, err
		}
		p, failure := w.setUpCandidate(spec)
		if failure != nil {
			return nil, failure
		}
		defer func() { err = closeUnlessBroken(p, err) }()
		first, failure := w.executeAndVerifyCandidate(p)
		if failure != nil {
			return nil, failure
		}
		parts, ns = append(parts, p), append(ns, float64(first))
	}
	last := parts[len(parts)-1]
	if !w.job.Settings.VerifyOnly {
		ns, err = w.timeByTurns(t, parts)
		if err != nil {
			return nil, err
		}
	}
	if err := w.raceCache.placed[answerKeyOf(last.partSpec)].inputsUnchanged(); err != nil {
		return nil, err
	}
	return ns, w.verifyCandidate(last) // again, since a kernel may be right only the first time
}

// workUpTo admits a candidate by way of smaller sizes, and gives it up at one that shows it to be hopeless.
func (w *worker) workUpTo(t protocol.Task, spec partSpec) error {
	if t.Admitted {
		return nil
	}
	if !w.job.Settings.VerifyOnly {
		if err := w.device.findFullSpeed(); err != nil {
			return err
		}
	}
	hopeless := max(10*t.Race.BestNs, float64(250*time.Millisecond))
	_, err := w.rampUp(t, spec, func(smaller partSpec) (time.Duration, error) {
		p, err := w.setUpCandidate(smaller)
		if err != nil {
			return 0, err
		}
		took, err := betterOfTwo(func() (time.Duration, error) { return executeOnce(w.watch, p) })
		if err == nil && float64(took) > hopeless {
			err = gpu.Unsupported("it was given up, since size %d already took %v", smaller.request.Size, threeDigits(took))
		}
		return took, closeUnlessBroken(p, err)
	})
	return err
}

// executeAndVerifyCandidate runs a candidate once, between guards, and returns its time.
func (w *worker) executeAndVerifyCandidate(p *gpuPart) (time.Duration, error) {
	if err := p.placed.Mark(verify.FirstMarker); err != nil {
		return 0, err
	}
	intact, err := verify.WatchMargins(p.placed)
	if err != nil {
		return 0, err
	}
	took, err := executeOnce(w.watch, p)
	if err == nil {
		err = intact()
	}
	if err != nil {
		return 0, err
	}
	return took, w.verifyCandidate(p)
}

func (w *worker) verifyCandidate(p *gpuPart) error {
	return w.raceCache.verifier.Outputs(p.partSpec.workload, p.partSpec.request, p.placed, verify.FirstMarker)
}

// timeByTurns returns each part's median. On hardware it polls, since a blocking wait varies by more than good candidates differ.
func (w *worker) timeByTurns(t protocol.Task, parts []*gpuPart) (ns []float64, err error) {
	var submit protocol.Submit
	if w.device.hasClock() {
		submit.Wait = gpu.WaitPoll
	}
	executors := make([]timing.Executor, len(parts))
	for i, p := range parts {
		executors[i], err = p.recordAs(submit, gpu.NoTimers, 1)
		if err != nil {
			return nil, err
		}
	}
	if err := w.device.wake(); err != nil {
		return nil, err
	}
	defer timing.PauseCollector()()
	points, err := w.raceSchedule(*t.Race).Sample(w.watch, executors)
	if err != nil {
		return nil, err
	}
	for _, of := range points {
		ns = append(ns, timing.MedianNs(of))
	}
	return ns, nil
}

// raceSchedule drops a clear loser after three samples, and gives the leaders many where they meet.
func (w *worker) raceSchedule(race protocol.Race) timing.Alternating {
	budget := w.effort.sampling
	schedule := timing.Alternating{
		WarmUp: timing.UntilBeaten{Ns: race.BestNs, Or: timing.UntilSettled{Budget: budget / 4}}, Streak: 1,
		Until: timing.Both{timing.Exactly(3), timing.UntilBeaten{Ns: race.BestNs, Or: timing.UntilPrecise{Wanted: 20, Most: 40, Budget: budget}}},
	}
	if len(race.Params) > 1 {
		schedule.Until = timing.UntilPrecise{Fewest: 5, Wanted: 200, Most: 200, Budget: 40 * budget}
	}
	return schedule
}
