package collect

import (
	"context"
	"slices"
	"time"

	"vkperf/collect/sample"
	"vkperf/gpu"
)

// A state is what has become of a case so far.
type state int

const (
	passed state = iota + 1
	unverified
	failed
	skipped
)

// A conductor takes a Run through its rounds.
type conductor struct {
	*Run
	Sinks
	started time.Time
	monitor *monitor

	digests []digest
	ladders map[sample.Case]ladder // by series: a case without its size
	hung    map[sample.Case]bool   // likewise
	states  map[sample.Case]state

	done int
	said map[string]bool
}

// rounds goes through the devices in turn, so that drift reaches both sides of a ratio.
func (c *conductor) rounds(ctx context.Context) error {
	if err := c.writeFacts(c.openingFacts(c.started)...); err != nil {
		return err
	}
	for _, list := range c.lists {
		for _, fact := range list.skipped {
			if err := c.skip(&task{Case: fact.Case}, fact.Value); err != nil {
				return err
			}
		}
	}
	for round := 1; round <= c.config.Rounds; round++ {
		for _, list := range c.lists {
			if round == 1 && isCPU(list.device) {
				c.matchGPUs(list)
			}
			if err := c.round(ctx, list, round); err != nil {
				return err
			}
			list.tasks = slices.DeleteFunc(list.tasks, func(t *task) bool { return c.states[t.Case] >= failed })
		}
	}
	return nil
}

// matchGPUs ends the CPU's default sweeps where the GPUs' ended: no ratio could use more.
func (c *conductor) matchGPUs(cpu *caseList) {
	largest := map[string]uint64{}
	for _, list := range c.lists[:len(c.lists)-1] {
		for _, t := range list.tasks {
			largest[t.Workload] = max(largest[t.Workload], t.Size)
		}
	}
	cpu.tasks = slices.DeleteFunc(cpu.tasks, func(t *task) bool { return t.Optional && largest[t.Workload] > 0 && t.Size > largest[t.Workload] })
}

// round measures a device's cases in a fresh child, and in another after each that ends badly.
func (c *conductor) round(ctx context.Context, list *caseList, round int) (err error) {
	var worker *child
	dismiss := func() {
		if worker != nil {
			c.relay(list.device, worker.stop())
			worker = nil
		}
	}
	defer dismiss()
	for i, t := range list.tasks {
		c.Progress(round, list.device, c.done, c.done+c.remaining(list, round)-i)
		c.done++
		if c.hung[seriesOf(t)] && !t.Admitted {
			if err := c.skip(t, "a smaller size hung"); err != nil {
				return err
			}
			continue
		}
		if worker == nil {
			if worker, err = c.open(ctx, list.device, round); err != nil {
				return c.loseDevice(ctx, list, i, round, err)
			}
		}
		t.Ladder, t.Pace = c.ladders[seriesOf(t)], list.pace
		// A reference may sort all its bytes in one step.
		answer, err := worker.ask(ctx, request{Measure: t}, c.config.Timeout+50*time.Duration(t.hostBytes))
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil {
			dismiss()
		} else {
			list.pace = answer.Outcome.Pace
		}
		if err := c.settle(t, round, answer.Outcome, err); err != nil {
			return err
		}
	}
	if worker == nil {
		return nil
	}
	return c.writeFacts(c.monitor.read(ctx, list, round)...)
}

// remaining counts the cases of this round from list on, and of all later rounds.
func (c *conductor) remaining(current *caseList, round int) (count int) {
	for i, list := range c.lists {
		if count += len(list.tasks) * (c.config.Rounds - round); i >= slices.Index(c.lists, current) {
			count += len(list.tasks)
		}
	}
	return count
}

// seriesOf is the key of a task's ladder. The GPU's side of a mixed case is the resident one.
func seriesOf(t *task) sample.Case {
	key := t.Case
	if key.Size = 0; key.Variant == sample.Mixed {
		key.Variant = sample.Resident
	}
	return key
}

func (c *conductor) open(ctx context.Context, device gpu.Info, round int) (*child, error) {
	worker, err := startChild()
	if err != nil {
		return nil, err
	}
	if _, err = worker.ask(ctx, request{Open: &job{
		Settings: c.config.Settings, Device: device, Cores: c.cores, BuildDir: c.buildDir,
		Nonce: c.nonce, Started: c.started, Round: int32(round), Passed: c.digests,
	}}, max(c.config.Timeout, DefaultTimeout/4)); err != nil {
		c.relay(device, worker.stop())
		return nil, err
	}
	return worker, nil
}

// loseDevice gives up a device that will not open before task number next. An
// error on the whole device would void its finished cases, so once it has any,
// only the next case fails.
func (c *conductor) loseDevice(ctx context.Context, list *caseList, next, round int, cause error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	tasks, reason := list.tasks, "the device could not be opened: "+cause.Error()
	list.tasks = nil
	if round == 1 && next == 0 {
		return c.fail(list.locate(sample.Case{}), round, sample.FactError, reason)
	}
	err := c.fail(tasks[next].Case, round, sample.FactError, reason)
	for _, t := range tasks[next+1:] {
		if err == nil && !t.Admitted {
			err = c.skip(t, "the device was lost")
		}
	}
	return err
}
