package collect

import (
	"cmp"
	"context"
	"slices"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/gpu"
)

// A turn is one device's part of one round.
type turn struct {
	of      *coordinator
	list    *caseList
	round   int
	worker  *remote
	scout   *scout
	results *results
}

func (c *coordinator) newTurn(list *caseList, round int) *turn {
	worker := c.newRemote(list, round)
	sparse := c.run.config.Quick && !c.run.config.namesSizes()
	return &turn{of: c, list: list, round: round, worker: worker, scout: newScout(worker, c.results, sparse), results: c.results}
}

// take measures the device's cases once, and leaves in its list those that go on
// to the next round. meanwhile, unless nil, is called before any paced cases.
func (t *turn) take(ctx context.Context, cpuEnds sweepEnds, meanwhile func() error) error {
	defer t.worker.stop()
	err := t.conclude(ctx, t.measureAll(ctx, cpuEnds, meanwhile))
	list := t.list
	list.tasks = slices.DeleteFunc(list.tasks, func(done *task) bool { return t.results.ended(done.Case) })
	list.next, list.roundsDone = 0, t.round
	return err
}

func (t *turn) measureAll(ctx context.Context, cpuEnds sweepEnds, meanwhile func() error) error {
	switch {
	case t.round > 1:
	case protocol.IsCPU(t.list.device):
		matchGPUs(t.list, t.of.run.gpuLists())
	default:
		if _, err := t.endSweeps(ctx, cpuEnds); err != nil {
			return err
		}
		if err := t.placePipelines(ctx); err != nil {
			return err
		}
	}
	if err := t.measureWhile(ctx, func(next *task) bool { return next.FPS == 0 }); err != nil {
		return err
	}
	// The sensors are read now, because a paced GPU is nearly idle, and would read as slow and cool.
	if t.worker.child != nil {
		if err := t.results.writeFacts(t.of.monitor.read(ctx, t.list, t.round)...); err != nil {
			return err
		}
	}
	if meanwhile != nil && t.list.next < len(t.list.tasks) && t.list.device.Type != gpu.Software {
		if err := meanwhile(); err != nil {
			return err
		}
	}
	return t.measureWhile(ctx, func(*task) bool { return true })
}

// measureWhile goes on through the list. It replaces a task that waits for scouting by the one that was found, or removes it.
func (t *turn) measureWhile(ctx context.Context, wanted func(*task) bool) error {
	for list := t.list; list.next < len(list.tasks) && wanted(list.tasks[list.next]); {
		t.results.sinks.Progress(t.round, list.device, t.of.done, t.of.done+t.of.remaining())
		t.of.done++
		measured, err := t.measure(ctx, list.tasks[list.next])
		switch {
		case err != nil:
			return err
		case measured == nil:
			list.tasks = slices.Delete(list.tasks, list.next, list.next+1)
		default:
			list.tasks[list.next] = measured
			list.next++
		}
	}
	return nil
}

// measure runs a task once, and records how it ended. It returns the task as it is
// to run in later rounds, or nil where there was nothing to run.
func (t *turn) measure(ctx context.Context, next *task) (_ *task, err error) {
	if next.awaitsScouting() {
		next, err = t.scout.resolve(ctx, next)
	}
	if next == nil || t.results.failed(next.plain) { // a failure there voids every way of running the case
		return nil, err
	}
	outcome, cause := t.worker.do(ctx, next)
	if endsRound(ctx, cause) {
		return nil, cause
	}
	next.Admitted = true // or else it has ended
	return next, t.results.record(next, t.round, outcome, cause)
}

// conclude gives up the device if err is an openError. Any other error ends the run, and is returned.
func (t *turn) conclude(ctx context.Context, err error) error {
	if !isOpenError(err) || ctx.Err() != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	left, device := t.list.tasks[t.list.next:], t.list.locate(sample.Case{})
	reason := "the device could not be opened: " + err.Error()
	t.list.tasks, t.list.next = nil, 0
	// An error on the whole device would void its finished cases, so once it has any, only the next one fails.
	if !t.results.hasCases(device) {
		return t.results.fail(device, t.round, sample.FactError, reason)
	}
	left = slices.DeleteFunc(left, (*task).awaitsScouting)
	if len(left) == 0 {
		return nil
	}
	err = t.results.fail(left[0].Case, t.round, sample.FactError, reason)
	for _, lost := range left[1:] {
		if err == nil && !lost.Admitted {
			err = t.results.skip(lost.Case, "the device was lost", lost.DefaultOnly)
		}
	}
	return err
}
