package collect

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
)

// A coordinator takes a Run through its rounds.
type coordinator struct {
	run     *Run
	started time.Time
	monitor *monitor
	results *results
	learnt  *learnt
	done    int // tasks, in all rounds so far
}

func newCoordinator(r *Run, sinks Sinks) *coordinator {
	return &coordinator{
		run: r, started: time.Now(), monitor: newMonitor(), learnt: newLearnt(),
		results: &results{sinks: sinks, redact: r.withoutPrivatePaths, states: map[sample.Case]state{}, said: map[string]bool{}},
	}
}

// rounds goes through the devices in turn, so that drift reaches both sides of a ratio.
func (c *coordinator) rounds(ctx context.Context) error {
	if err := c.results.writeFacts(c.run.openingFacts(c.started)...); err != nil {
		return err
	}
	for _, list := range c.run.lists {
		for _, fact := range list.skipped {
			if err := c.results.skip(fact.Case, fact.Value, false); err != nil {
				return err
			}
		}
	}
	cpuEnds, err := c.endCPUSweeps(ctx)
	if err != nil {
		return err
	}
	for round := 1; round <= c.run.config.Rounds; round++ {
		for _, list := range c.run.lists {
			if err := c.round(ctx, list, round, cpuEnds); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *coordinator) endCPUSweeps(ctx context.Context) (sweepEnds, error) {
	list := c.run.cpuList()
	worker := c.newRemote(list, 1)
	defer worker.stop()
	ends, err := c.findEnds(ctx, worker, list, nil)
	if err != nil {
		return nil, c.interrupted(ctx, list, 1, err)
	}
	return ends, c.endSweeps(list, ends)
}

func (c *coordinator) newRemote(list *caseList, round int) *remote {
	r := c.run
	return &remote{
		job: protocol.Job{
			Settings: r.config.Settings, Device: list.device, Cores: r.cores, BuildDir: r.buildDir, Nonce: r.nonce, Started: c.started, Round: int32(round),
		},
		timeout: r.config.Timeout, learnt: c.learnt, relay: c.results.relay,
	}
}

// round measures one device's cases once, and leaves in the list those that go on to the next round.
func (c *coordinator) round(ctx context.Context, list *caseList, round int, cpuEnds sweepEnds) error {
	worker := c.newRemote(list, round)
	defer worker.stop()
	if round == 1 {
		if err := c.prepareList(ctx, worker, list, cpuEnds); err != nil {
			return c.interrupted(ctx, list, round, err)
		}
	}
	scout := newScout(worker, c.results, c.run.config.Quick)
	var kept []*task
	sensed := false
	for ; len(list.tasks) > 0; list.tasks = list.tasks[1:] {
		c.results.sinks.Progress(round, list.device, c.done, c.done+c.remaining(list, round, len(kept)))
		c.done++
		if list.tasks[0].FPS > 0 && !sensed { // a paced GPU is nearly idle, and would read as slow and cool
			sensed = true
			if err := c.sense(ctx, worker, list, round); err != nil {
				return err
			}
		}
		t, err := c.measure(ctx, worker, scout, list.tasks[0])
		if err != nil {
			return c.interrupted(ctx, list, round, err)
		}
		if t != nil {
			kept = append(kept, t)
		}
	}
	list.tasks = slices.DeleteFunc(kept, func(t *task) bool { return c.results.ended(t.Case) })
	if sensed {
		return nil
	}
	return c.sense(ctx, worker, list, round)
}

// prepareList ends a device's default sweeps, before its first round.
func (c *coordinator) prepareList(ctx context.Context, worker *remote, list *caseList, cpuEnds sweepEnds) error {
	if protocol.IsCPU(list.device) {
		c.matchGPUs(list)
		return nil
	}
	ends, err := c.findEnds(ctx, worker, list, cpuEnds)
	if err != nil {
		return err
	}
	return c.endSweeps(list, ends)
}

// measure runs a task once, and records how it ended. It returns the task as it is
// to run in later rounds, or nil where there was nothing to run.
func (c *coordinator) measure(ctx context.Context, worker *remote, scout *scout, t *task) (_ *task, err error) {
	if t.bestOf != (sample.Case{}) {
		t, err = scout.resolve(ctx, t)
	}
	if t == nil || c.results.failed(t.plain) { // a failure there voids every way of running the case
		return nil, err
	}
	outcome, cause := worker.do(ctx, t)
	if endsRound(ctx, cause) {
		return nil, cause
	}
	t.Admitted = true // or else it has ended
	return t, c.results.record(t, int(worker.job.Round), outcome, cause)
}

func (c *coordinator) sense(ctx context.Context, worker *remote, list *caseList, round int) error {
	if worker.child == nil {
		return nil
	}
	return c.results.writeFacts(c.monitor.read(ctx, list, round)...)
}

// remaining counts the tasks that are still to come in all rounds. The current list
// holds those that are left of this round, and has kept some more for the next.
func (c *coordinator) remaining(current *caseList, round, kept int) int {
	later := c.run.config.Rounds - round
	count := kept * later
	for i, list := range c.run.lists {
		count += len(list.tasks) * later
		if i >= slices.Index(c.run.lists, current) {
			count += len(list.tasks)
		}
	}
	return count
}

// interrupted deals with an error that has stopped a device's round. Unless it is an openError, it ends the run.
func (c *coordinator) interrupted(ctx context.Context, list *caseList, round int, err error) error {
	if _, lost := errors.AsType[openError](err); !lost || ctx.Err() != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	left, reason := list.tasks, "the device could not be opened: "+err.Error()
	list.tasks = nil
	// An error on the whole device would void its finished cases, so once it has any, only the next one fails.
	if !c.results.hasCases(list.locate(sample.Case{})) {
		return c.results.fail(list.locate(sample.Case{}), round, sample.FactError, reason)
	}
	left = slices.DeleteFunc(left, func(t *task) bool { return t.bestOf != sample.Case{} })
	if len(left) == 0 {
		return nil
	}
	err = c.results.fail(left[0].Case, round, sample.FactError, reason)
	for _, t := range left[1:] {
		if err == nil && !t.Admitted {
			err = c.results.skip(t.Case, "the device was lost", t.DefaultOnly)
		}
	}
	return err
}
