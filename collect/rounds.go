package collect

import (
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
	for round := 1; round <= c.run.config.Rounds; round++ {
		for _, list := range c.run.lists {
			if round == 1 && protocol.IsCPU(list.device) {
				c.matchGPUs(list)
			}
			if err := c.round(ctx, list, round); err != nil {
				return err
			}
			list.tasks = slices.DeleteFunc(list.tasks, func(t *task) bool { return c.results.ended(t.Case) })
		}
	}
	return nil
}

// matchGPUs ends the CPU's default sweeps where the GPUs' ended: no ratio could use more.
func (c *coordinator) matchGPUs(cpu *caseList) {
	largest := map[string]uint64{}
	for _, list := range c.run.lists[:len(c.run.lists)-1] {
		for _, t := range list.tasks {
			largest[t.Workload] = max(largest[t.Workload], t.Size)
		}
	}
	cpu.tasks = slices.DeleteFunc(cpu.tasks, func(t *task) bool { return t.Optional && largest[t.Workload] > 0 && t.Size > largest[t.Workload] })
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

// round measures one device's cases once.
func (c *coordinator) round(ctx context.Context, list *caseList, round int) error {
	worker := c.newRemote(list, round)
	defer worker.stop()
	for i, t := range list.tasks {
		c.results.sinks.Progress(round, list.device, c.done, c.done+c.remaining(list, round)-i)
		c.done++
		outcome, cause := protocol.Outcome{Skipped: "a smaller size hung"}, error(nil)
		if t.Admitted || !c.learnt.hung[seriesOf(t.Case)] {
			outcome, cause = worker.do(ctx, t)
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if _, lost := errors.AsType[openError](cause); lost {
			return c.loseDevice(list, i, round, cause)
		}
		if err := c.results.record(t, round, outcome, cause); err != nil {
			return err
		}
		t.Admitted = true // or else it has ended
	}
	if worker.child == nil {
		return nil
	}
	return c.results.writeFacts(c.monitor.read(ctx, list, round)...)
}

// remaining counts the cases of this round from the current list on, and of all later rounds.
func (c *coordinator) remaining(current *caseList, round int) (count int) {
	for i, list := range c.run.lists {
		count += len(list.tasks) * (c.run.config.Rounds - round)
		if i >= slices.Index(c.run.lists, current) {
			count += len(list.tasks)
		}
	}
	return count
}

// loseDevice gives up a device that would not open for task number next. An error
// on the whole device would void its finished cases, so once it has any, only that task fails.
func (c *coordinator) loseDevice(list *caseList, next, round int, cause error) error {
	tasks, reason := list.tasks, "the device could not be opened: "+cause.Error()
	list.tasks = nil
	if round == 1 && next == 0 {
		return c.results.fail(list.locate(sample.Case{}), round, sample.FactError, reason)
	}
	err := c.results.fail(tasks[next].Case, round, sample.FactError, reason)
	for _, t := range tasks[next+1:] {
		if err == nil && !t.Admitted {
			err = c.results.skip(t.Case, "the device was lost", t.Optional)
		}
	}
	return err
}
