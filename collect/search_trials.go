package collect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
)

// A trial is what came of one combination in a search.
type trial struct {
	number int
	fact   string  // sample.FactTrialNs, or the one that says why there is no time
	ns     float64 // infinite where there is none
}

// try verifies and times a combination, unless compiling it has ruled it out.
func (s *search) try(ctx context.Context, number int, compiled protocol.Outcome) error {
	s.of.results.sinks.Progress(0, s.list.device, len(s.trials), s.strategy.Allowed())
	t, outcome := s.taskOf(number), compiled
	var cause error
	if compiled.CompileError == "" && compiled.Skipped == "" {
		t.Race = &protocol.Race{Params: []string{t.Params}, BestNs: s.strategy.BestNs()}
		used := s.worker.child != nil
		outcome, cause = s.race(ctx, t)
		if used && cause != nil && !errors.Is(cause, errHung) && ctx.Err() == nil { // an earlier candidate may have harmed the process
			outcome, cause = s.race(ctx, t)
		}
	}
	if endsRound(ctx, cause) {
		return cause
	}
	result, err := s.record(t, outcome, cause)
	result.number = number
	s.trials = append(s.trials, result)
	s.strategy.Tell(number, result.ns)
	return err
}

// race waits less than the default for a candidate that hangs, or one would take all of the search's time.
func (s *search) race(ctx context.Context, t *task) (protocol.Outcome, error) {
	if timeout := s.worker.timeout; timeout == DefaultTimeout && s.longest > 0 {
		s.worker.timeout = min(max(5*s.longest, 5*time.Second), timeout)
		defer func() { s.worker.timeout = timeout }()
	}
	began := time.Now()
	outcome, err := s.worker.ask(ctx, protocol.Request{Measure: &t.Task}, t.hostBytes)
	if outcome.TrialNs != nil {
		s.longest = max(s.longest, time.Since(began))
	}
	return outcome, err
}

// record writes how a combination's task ended. One that is wrong or crashes is a failed case too.
func (s *search) record(t *task, o protocol.Outcome, cause error) (trial, error) {
	result, value := trial{ns: math.Inf(1)}, ""
	switch {
	case cause != nil:
		result.fact, value = sample.FactTrialCrashed, cause.Error()
	case o.Mismatch != "":
		result.fact, value = sample.FactTrialWrong, o.Mismatch
	case o.CompileError != "":
		result.fact, value = sample.FactTrialNotCompiled, o.CompileError
	case o.Skipped != "":
		result.fact, value = sample.FactTrialUnfit, o.Skipped
	default:
		result.fact, result.ns = sample.FactTrialNs, max(math.Round(o.TrialNs[0]), 1)
		value = sample.Number(result.fact, result.ns).Value
	}
	results := *s.of.results
	const failuresTold = 5
	if s.count(sample.FactTrialCrashed)+s.count(sample.FactTrialWrong) >= failuresTold {
		results.sinks.Notice = func(string) {}
	}
	if cause != nil || o.Mismatch != "" {
		if err := results.record(t, 1, o, cause); err != nil {
			return result, err
		}
	}
	if s.of.run.config.VerifyOnly {
		return result, nil
	}
	about := t.Case
	about.Variant = sample.Search
	return result, results.writeFacts(sample.Fact{Case: about, Name: result.fact, Value: value})
}

func (s *search) count(fact string) (count int) {
	for _, t := range s.trials {
		if t.fact == fact {
			count++
		}
	}
	return count
}

// chooseFinalists passes on the first values, which show the gain, and the fastest combinations that pass
// the thorough check. The leaders race once more, for longer, since the best of many brief times is partly luck.
func (s *search) chooseFinalists(ctx context.Context, length time.Duration) error {
	const mostChecks, mostFinalists, nearBest = 24, 2, 1.02
	ranked := slices.DeleteFunc(slices.Clone(s.trials), func(t trial) bool { return t.fact != sample.FactTrialNs })
	if s.trials[0].fact == sample.FactTrialNs {
		s.pass(s.trials[0])
	}
	if s.of.run.config.VerifyOnly || len(ranked) == 0 {
		return nil
	}
	slices.SortStableFunc(ranked, byTime)
	if err := s.playOff(ctx, leadersOf(ranked, length)); err != nil {
		return err
	}
	var passed []trial
	for _, next := range ranked[:min(len(ranked), mostChecks)] {
		if len(passed) == mostFinalists || passed != nil && (s.of.run.config.Quick || next.ns > nearBest*passed[0].ns) {
			break
		}
		if next.number == s.trials[0].number { // the first round checks it
			passed = append(passed, next)
			continue
		}
		sound, err := s.check(ctx, next.number)
		if err != nil {
			return err
		}
		if sound {
			passed = append(passed, next)
			s.pass(next)
		}
	}
	return nil
}

func byTime(a, b trial) int { return cmp.Compare(a.ns, b.ns) }

func (s *search) pass(t trial) {
	s.of.run.finalists = append(s.of.run.finalists, finalist{s.list.device, s.workload.Name, s.group.At(t.number)})
}

// leadersOf returns the start of a ranking: as many as can race again within a length of time.
func leadersOf(ranked []trial, length time.Duration) []trial {
	const most, executions = 12, 8
	count := 1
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
	if cause == nil && outcome.Mismatch == "" && outcome.Skipped == "" {
		return true, nil
	}
	result, err := s.record(t, outcome, cause)
	result.number = number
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

// report tells the user how the search went, and writes its facts.
func (s *search) report(took time.Duration) error {
	text := fmt.Sprintf("tried %d of them in %v", len(s.trials), took.Round(100*time.Millisecond))
	for _, part := range [][2]string{
		{sample.FactTrialNotCompiled, "did not compile"}, {sample.FactTrialUnfit, "did not fit"}, {sample.FactTrialCrashed, "CRASHED"}, {sample.FactTrialWrong, "WRONG"},
	} {
		if count := s.count(part[0]); count > 0 {
			text += fmt.Sprintf(", %d %s", count, part[1])
		}
	}
	s.of.results.sinks.Notice(text)
	if s.of.run.config.VerifyOnly {
		return nil
	}
	sheet := factSheet{about: s.model.plain}
	sheet.about.Params, sheet.about.Variant = s.group.fixed.String(), sample.Search
	var names, constants []string
	for _, p := range s.group.Params {
		names = append(names, p.Name)
		if p.ConstantID != "" {
			constants = append(constants, p.Name+"="+p.ConstantID)
		}
	}
	sheet.number(sample.FactSearchAllowed, float64(s.strategy.Allowed()))
	sheet.number(sample.FactSearchCombinations, float64(s.group.Size()))
	sheet.number(sample.FactSearchSeconds, took.Round(time.Millisecond).Seconds())
	sheet.text(sample.FactSearchFirst, s.taskOf(s.trials[0].number).Params)
	sheet.text(sample.FactSearchParams, strings.Join(names, " "))
	sheet.text(sample.FactSearchConstants, strings.Join(constants, " "))
	return s.of.results.writeFacts(sheet.facts...)
}
