package collect

import (
	"context"
	"sync"
	"time"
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
		results: newResults(r, sinks),
	}
}

// rounds goes through the devices in turn, so that drift reaches both sides of a ratio.
func (c *coordinator) rounds(ctx context.Context) error {
	if err := c.results.writeFacts(c.run.openingFacts(c.started)...); err != nil {
		return err
	}
	if err := c.searchAll(ctx); err != nil {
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
		if err := c.round(ctx, round, cpuEnds); err != nil {
			return err
		}
	}
	return nil
}

// round gives each device its turn. A GPU's clock must settle before its paced
// cases, which takes seconds of doing nothing, so the CPU has its turn meanwhile.
func (c *coordinator) round(ctx context.Context, round int, cpuEnds sweepEnds) error {
	cpuTurn := sync.OnceValue(func() error { return c.newTurn(c.run.cpuList(), round).take(ctx, nil, nil) })
	gpus := c.run.gpuLists()
	for i, list := range gpus {
		var meanwhile func() error
		// In the first round the CPU goes last, because its sweeps end where the GPUs' do.
		if i == len(gpus)-1 || round > 1 && !c.learnt.fullSpeed[list.device].Kept {
			meanwhile = cpuTurn
		}
		if err := c.newTurn(list, round).take(ctx, cpuEnds, meanwhile); err != nil {
			return err
		}
	}
	return cpuTurn()
}

// remaining counts the tasks that are still to come, in all rounds.
func (c *coordinator) remaining() (count int) {
	for _, list := range c.run.lists {
		count += len(list.tasks)*(c.run.config.Rounds-list.roundsDone) - list.next
	}
	return count
}

func (c *coordinator) endCPUSweeps(ctx context.Context) (sweepEnds, error) {
	t := c.newTurn(c.run.cpuList(), 1)
	defer t.worker.stop()
	ends, err := t.endSweeps(ctx, nil)
	return ends, t.conclude(ctx, err)
}

func (c *coordinator) newRemote(list *caseList, round int) *remote {
	worker := c.run.newRemote(list.device)
	worker.job.Started, worker.job.Round = c.started, int32(round)
	worker.learnt, worker.relay = c.learnt, c.results.relay
	return worker
}
