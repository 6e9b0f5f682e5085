package worker

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"vkperf/collect/host"
	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/collect/timing"
	"vkperf/collect/verify"
)

// forOldRun returns the worker of a comparison's old kernel.
func (w *worker) forOldRun(run protocol.OldRun) (*worker, error) {
	job := w.job
	job.Settings.Selection, job.Nonce, job.Settings.SaveDir = run.Selection, run.Nonce, ""
	old, err := newWorker(job)
	if err == nil {
		old.device, old.watch = w.device, w.watch
	}
	return old, err
}

// of returns the worker that does a run's tasks.
func (w *worker) of(run string) *worker {
	if w.old != nil && run == w.job.Old.ID {
		return w.old
	}
	return w
}

// A contender is the old or the new kernel's part of a pair.
type contender struct {
	worker *worker
	task   protocol.Task
	part   part
}

// A contenderError is one that only one kernel of a pair has.
type contenderError struct {
	error
	task protocol.Task
}

func (e contenderError) Unwrap() error { return e.error }

func (c contender) blame(err error) error {
	if err == nil {
		return nil
	}
	return contenderError{err, c.task}
}

// compare is do for a pair, each of whose tasks has been admitted and checked thoroughly.
func (w *worker) compare(pair protocol.Pair) (protocol.Outcome, error) {
	both := []contender{{worker: w.old, task: pair.Old}, {worker: w, task: pair.New}}
	if w.job.Round%2 == 0 { // whatever is gained by being set up or run first, each gains it in every other round
		slices.Reverse(both)
	}
	set, err := w.measurePair(both, pair.Extra)
	o := protocol.Outcome{Set: set, Passed: slices.Concat(w.old.verifier.TakeFresh(), w.verifier.TakeFresh()), FullSpeed: w.device.fullSpeed()}
	of, _ := errors.AsType[contenderError](err)
	o.OfRun = of.task.Run
	host.ReleaseMemory()
	return sortError(of.task, o, err)
}

// measurePair sets both kernels up, verifies each, lets them take turns, and verifies each again.
func (w *worker) measurePair(both []contender, extra bool) (set sample.Set, err error) {
	specs := []partSpec{both[0].worker.specsFor(both[0].task)[0], both[1].worker.specsFor(both[1].task)[0]}
	if !both[0].task.Admitted {
		if err := w.fitsMemory(specs, false); err != nil {
			return set, err
		}
	}
	for i, c := range both {
		p, failure := c.worker.setUpPart(specs[i])
		if failure != nil {
			return set, c.blame(failure)
		}
		defer func() { err = closeUnlessBroken(p, err) }()
		both[i].part = p
		specs[1].beside = both[0].part.data() // the second shares what buffers it can with the first
	}
	var inputsUnchanged [2]func() error
	for i, c := range both {
		inputsUnchanged[i], err = watchInputs(c.task, c.part)
		if err != nil {
			return set, err
		}
	}
	slowest, err := verifyEach(both, verify.FirstMarker)
	if err != nil {
		return set, err
	}
	if err := w.device.wake(); err != nil {
		return set, err
	}
	resume := timing.PauseCollector()
	samples, err := w.alternate([]part{both[0].part, both[1].part}, w.pairSchedule(slowest, extra))
	resume()
	if err != nil {
		return set, err
	}
	err = cmp.Or(inputsUnchanged[0](), inputsUnchanged[1]())
	if err == nil {
		_, err = verifyEach(both, verify.SecondMarker)
	}
	if mismatch, wrong := errors.AsType[verify.Mismatch](err); wrong {
		// By now either may have spoilt the memory that they share, so the parent has to try each by itself.
		return set, errors.New("a wrong result in " + mismatch.Error())
	}
	if err != nil {
		return set, err
	}
	for i, c := range both {
		rows := c.worker.rowsOf(c.task, c.part, samples[i])
		set.Series, set.Facts = append(set.Series, rows.Series...), append(set.Facts, rows.Facts...)
	}
	return set, nil
}

// verifyEach has each kernel run on outputs that are freshly marked, since they may share them. It returns the longer time.
func verifyEach(both []contender, marker byte) (slowest time.Duration, err error) {
	for _, c := range both {
		took, err := c.worker.executeAndVerify(c.part, marker)
		if err == nil && marker == verify.FirstMarker {
			err = c.worker.saveIfAsked(c.task, c.part)
		}
		if err != nil {
			return 0, c.blame(err)
		}
		slowest = max(slowest, took)
	}
	return slowest, nil
}

// pairSchedule does not stop when the times are precise: only their ratio has to be, and a process costs more than its samples.
func (w *worker) pairSchedule(first time.Duration, extra bool) timing.Alternating {
	settings := w.job.Settings
	budget, turns := 80*time.Millisecond, 200
	switch {
	case settings.Quick:
		budget, turns = budget/4, turns/4
	case extra:
		budget, turns = budget*4, turns*4
	}
	schedule := timing.Alternating{
		WarmUp: timing.UntilSettled{Least: budget / 16, Budget: budget / 4}, Streak: 1, Shuffled: true,
		Until: timing.UntilPrecise{Fewest: 3, Wanted: turns, Most: turns, Budget: budget},
	}
	if first > budget/4 { // the execution that was verified has been its warm-up
		schedule.WarmUp = timing.Exactly(0)
	}
	if settings.Warmup >= 0 {
		schedule.WarmUp = timing.Exactly(settings.Warmup)
	}
	if settings.Iters > 0 {
		schedule.Until = timing.Exactly(settings.Iters)
	}
	return schedule
}
