package collect

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
	"vkperf/collect/strategy"
	"vkperf/kernels"
)

// A search scouts one group of a workload's params on one GPU, so that only a few finalists
// go through the rounds. Its times are written as facts, to show the space, and no verdict rests on them.
type search struct {
	of       *coordinator
	list     *caseList
	workload *kernels.Workload
	group    group

	strategy *strategy.Strategy
	worker   *remote // times the candidates
	template task    // of the first values, resident, at the size that is searched
	trials   []trial // in the order in which they were made
	longest  time.Duration
}

// searchAll shares the time for searching among the groups and GPUs that need it, and lists the finalists' cases.
func (c *coordinator) searchAll(ctx context.Context) error {
	searches, err := c.searches()
	if searches == nil {
		return err
	}
	end := time.Now().Add(c.run.config.searchTime())
	for i, s := range searches {
		err := s.run(ctx, time.Until(end)/time.Duration(len(searches)-i))
		if err != nil && !isOpenError(err) || ctx.Err() != nil { // the first round tells of a lost device
			return cmp.Or(context.Cause(ctx), err)
		}
	}
	for i, list := range c.run.lists {
		c.run.lists[i], err = c.run.listCases(list.device)
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *coordinator) searches() (all []*search, _ error) {
	for _, w := range c.run.workloads.Measured {
		groups, err := groupsOf(w, c.run.config.Params)
		if err != nil {
			return nil, err
		}
		for _, g := range groups {
			if _, searched := g.few(); !searched {
				continue
			}
			for _, list := range c.run.gpuLists() {
				if w.Hash(list.device.API) != "" {
					all = append(all, &search{of: c, list: list, workload: w, group: g})
				}
			}
		}
	}
	return all, nil
}

// run tries candidates for most of a length of time, and then chooses the finalists.
func (s *search) run(ctx context.Context, length time.Duration) error {
	began := time.Now()
	s.strategy, s.worker = strategy.New(s.group.Space, s.of.run.config.Seed), s.of.newRemote(s.list, 1)
	defer s.worker.stop()
	s.of.results.sinks.Notice(fmt.Sprintf("searching %d combinations of %s, for up to %v", s.strategy.Allowed(), s.name(), max(length, 0).Round(100*time.Millisecond)))
	first := s.strategy.Next(1)[0]
	if err := s.chooseSize(ctx, s.group.At(first)); err != nil {
		return err
	}
	finals := length / 8
	err := s.scout(ctx, first, began.Add(length-finals))
	if err == nil {
		err = s.chooseFinalists(ctx, finals)
	}
	if s.trials == nil {
		return err
	}
	return cmp.Or(err, s.report(time.Since(began)))
}

func (s *search) name() string {
	return s.of.results.describe(s.list.locate(sample.Case{Workload: s.workload.Name, Params: s.group.fixed.String()}))
}

// chooseSize takes the deciding size, or where the first values' default sweep ends before that, its last size.
func (s *search) chooseSize(ctx context.Context, first sample.Params) error {
	cpu, size := s.of.run.cpuList(), s.of.run.config.decidingSize(s.workload)
	onCPU := s.of.newRemote(cpu, 1)
	defer onCPU.stop()
	size, err := s.lastSize(ctx, onCPU, s.sweepOf(cpu, first, sample.OneCore), size)
	for _, variant := range []string{sample.Roundtrip, sample.Resident} {
		if err == nil {
			size, err = s.lastSize(ctx, s.worker, s.sweepOf(s.list, first, variant), size)
		}
	}
	if err != nil {
		return err
	}
	s.template = task{workload: s.workload, plain: s.list.locate(sample.Case{Workload: s.workload.Name, Variant: sample.Resident, Size: size})}
	s.template.MayNotCompile = true
	if batch, err := s.workload.Batch(kernels.Request{Variant: sample.Resident, Size: size, Params: first}); err == nil {
		s.template.hostBytes = batch.HostBytes
	}
	return nil
}

// sweepOf picks the plain tasks of a variant that have a combination's values.
func (s *search) sweepOf(list *caseList, params sample.Params, variant string) []*task {
	return lists.Filter(list.tasks, func(t *task) bool {
		return t.workload == s.workload && t.Variant == variant && t.Case == t.plain && t.hasValues(params)
	})
}

// lastSize returns the size at which a sweep ends, up to a limit.
func (s *search) lastSize(ctx context.Context, worker *remote, sweep []*task, limit uint64) (uint64, error) {
	var reached uint64
	for _, t := range sweep {
		if t.Size > limit {
			break
		}
		if t.Optional {
			admission := *t
			admission.AdmitOnly = true
			outcome, cause := worker.do(ctx, &admission)
			switch admitted := cause == nil && outcome.Skipped == ""; {
			case endsRound(ctx, cause):
				return 0, cause
			case strings.HasPrefix(outcome.Skipped, sample.SkippedPastSweep):
				return cmp.Or(reached, limit), nil
			case !admitted: // other values may do better
				return limit, nil
			}
		}
		reached = t.Size
	}
	return cmp.Or(reached, limit), nil
}

// taskOf returns the task of a combination, by its number.
func (s *search) taskOf(number int) *task {
	t := s.template
	t.plain.Params = sample.Params(s.group.At(number)).String()
	t.Case = t.plain
	return &t
}

// scout tries the first values, and then batches of candidates until the end: all cores compile one, and then it is timed.
func (s *search) scout(ctx context.Context, first int, end time.Time) error {
	compilers := s.of.run.newCompilers(s.list.device)
	defer compilers.stop()
	inTime, cancel := context.WithDeadline(ctx, end)
	defer cancel()
	if err := s.try(ctx, first, protocol.Outcome{}); err != nil {
		return err
	}
	var waiting []int
	began, compiling := time.Now(), time.Duration(0)
	for len(waiting)+s.strategy.Left() > 0 && inTime.Err() == nil {
		spent, compilingShare := time.Since(began), 0.5
		if compiling > 0 {
			compilingShare = compiling.Seconds() / spent.Seconds()
		}
		waiting = append(waiting, s.strategy.Next(max(s.batchSize(len(compilers), spent, time.Until(end))-len(waiting), 0))...)
		tasks := make([]*task, len(waiting))
		for i, number := range waiting {
			tasks[i] = s.taskOf(number)
		}
		start := time.Now()
		outcomes := compilers.compile(inTime, tasks, start.Add(time.Duration(compilingShare*float64(time.Until(end)))))
		compiling += time.Since(start)
		for i := 0; i < len(outcomes) && inTime.Err() == nil; i++ {
			if err := s.try(ctx, waiting[i], outcomes[i]); err != nil {
				return err
			}
		}
		waiting = waiting[len(outcomes):]
	}
	return context.Cause(ctx)
}

// batchSize weighs two costs. Cores stand idle while a batch's last candidates compile, and
// the strategy learns nothing within a batch. It need not learn where all that is left fits in the time.
func (s *search) batchSize(compilers int, spent, left time.Duration) int {
	const largest = 1024
	tried := len(s.trials) - 1
	if tried > 0 && spent/time.Duration(tried)*time.Duration(s.strategy.Left()) < left {
		return largest
	}
	return min(max(2*compilers, 4, tried/8), largest)
}
