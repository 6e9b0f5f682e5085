package collect

import (
	"context"
	"errors"
	"fmt"
	"math"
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
		outcome, cause = s.race(ctx, t)
		if cause != nil && !errors.Is(cause, errHung) && !endsRound(ctx, cause) {
			outcome, cause = s.retry(ctx, t)
		}
	}
	if endsRound(ctx, cause) {
		return cause
	}
	result, err := s.record(number, outcome, cause)
	s.trials = append(s.trials, result)
	s.strategy.Tell(number, result.ns)
	return err
}

// retry follows a crash, which an earlier candidate may have caused. In
// a fresh process, the thorough check comes first, since it can name a stray access.
func (s *search) retry(ctx context.Context, t *task) (protocol.Outcome, error) {
	check := *t
	check.Race, check.CheckOnly = nil, true
	if outcome, cause := s.worker.do(ctx, &check); cause != nil || outcome.Mismatch != "" {
		return outcome, cause
	}
	return s.race(ctx, t)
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
func (s *search) record(number int, o protocol.Outcome, cause error) (trial, error) {
	t, result := s.taskOf(number), trial{number: number, ns: math.Inf(1)}
	var value string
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
	sheet := factSheet{about: s.template.plain}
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
