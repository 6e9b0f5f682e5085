package collect

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
)

// chooseFinalists passes on the first values, which show the gain, and the best combinations.
func (s *search) chooseFinalists(ctx context.Context, length time.Duration) error {
	var best []trial
	if !s.of.run.config.VerifyOnly {
		var err error
		best, err = s.soundBest(ctx, length)
		if err != nil {
			return err
		}
	}
	if first := s.trials[0]; first.fact == sample.FactTrialNs {
		best = append([]trial{first}, slices.DeleteFunc(best, func(t trial) bool { return t.number == first.number })...)
	}
	for _, t := range best {
		s.of.run.finalists = append(s.of.run.finalists, finalist{s.list.device, s.workload.Name, s.group.At(t.number)})
	}
	return nil
}

// soundBest returns the fastest trials that pass the thorough check. The
// leaders race once more, for longer, since the best of many brief times is partly luck.
func (s *search) soundBest(ctx context.Context, length time.Duration) (best []trial, _ error) {
	const mostChecks, most, near = 24, 2, 1.02
	ranked := slices.DeleteFunc(slices.Clone(s.trials), func(t trial) bool { return t.fact != sample.FactTrialNs })
	slices.SortStableFunc(ranked, byTime)
	if err := s.playOff(ctx, leadersOf(ranked, length)); err != nil {
		return nil, err
	}
	for _, next := range ranked[:min(len(ranked), mostChecks)] {
		if len(best) == most || best != nil && (s.of.run.config.Quick || next.ns > near*best[0].ns) {
			break
		}
		sound, err := s.check(ctx, next.number)
		if err != nil {
			return nil, err
		}
		if sound {
			best = append(best, next)
		}
	}
	return best, nil
}

func byTime(a, b trial) int { return cmp.Compare(a.ns, b.ns) }

// leadersOf returns the start of a ranking: as many as can race again within a length of time.
func leadersOf(ranked []trial, length time.Duration) []trial {
	const most, executions = 12, 8
	count := 0
	for count < min(len(ranked), most) && float64(count+1)*executions*ranked[count].ns < float64(length) {
		count++
	}
	return ranked[:count]
}

// playOff gives the leaders new times, and sorts them by those. Where the race fails they keep their order, and the check finds who is to blame.
func (s *search) playOff(ctx context.Context, leaders []trial) error {
	if len(leaders) < 2 {
		return nil
	}
	t := s.taskOf(leaders[0].number)
	t.Race, t.Admitted = &protocol.Race{BestNs: math.Inf(1)}, true
	for _, leader := range leaders {
		t.Race.Params = append(t.Race.Params, s.taskOf(leader.number).Params)
	}
	outcome, err := s.worker.ask(ctx, protocol.Request{Measure: &t.Task}, t.hostBytes)
	if endsRound(ctx, err) {
		return err
	}
	for i, ns := range outcome.TrialNs {
		leaders[i].ns = ns
	}
	slices.SortStableFunc(leaders, byTime)
	return nil
}

// check examines a combination as the first round will, so that another can take the place of one that fails.
func (s *search) check(ctx context.Context, number int) (sound bool, _ error) {
	t := s.taskOf(number)
	t.CheckOnly = true
	outcome, cause := protocol.Outcome{Skipped: s.mistakeIn(t)}, error(nil)
	if outcome.Skipped == "" {
		outcome, cause = s.worker.do(ctx, t)
	}
	if endsRound(ctx, cause) {
		return false, cause
	}
	if !endsCase(outcome, cause) {
		return true, nil
	}
	result, err := s.record(number, outcome, cause)
	s.trials[slices.IndexFunc(s.trials, func(t trial) bool { return t.number == number })] = result
	return false, err
}

// mistakeIn says why the kernel file cannot work with a combination at one of the run's sizes, or is empty.
func (s *search) mistakeIn(t *task) string {
	list := &caseList{run: s.of.run, device: s.list.device, seen: map[sample.Case]bool{}}
	if err := list.addSizes(s.workload, list.variants(s.workload, nil)[0], sample.ParseParams(t.Params)); err != nil {
		return err.Error()
	}
	return ""
}
