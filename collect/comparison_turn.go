package collect

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
)

// A pairTurn is one device's part of one round of a comparison. The errors of its methods end the comparison.
type pairTurn struct {
	worker  *remote
	scout   *scout              // of the old run
	results map[string]*results // by run
	extra   bool                // the round was added
}

// measure runs a pair once, and records how it ended. It returns the pair as it is to run in later rounds, if it is to.
func (t *pairTurn) measure(ctx context.Context, p pair) (_ pair, goesOn bool, err error) {
	if !cmp.Or(p.old, p.new).Admitted {
		p, err = t.ready(ctx, p)
	}
	switch {
	case err != nil || p == pair{}:
		return p, false, err
	case p.old == nil || p.new == nil:
		return p, false, t.measureAlone(ctx, cmp.Or(p.old, p.new))
	}
	request := protocol.Request{Compare: &protocol.Pair{Old: p.old.Task, New: p.new.Task, Extra: t.extra}}
	outcome, cause := t.worker.ask(ctx, request, p.old.hostBytes+p.new.hostBytes)
	switch {
	case endsRound(ctx, cause):
		return p, false, cause
	case cause != nil && outcome.OfRun == "":
		return p, false, t.findCulprit(ctx, p, cause)
	case outcome.OfRun != "":
		ended, other := p.old, p.new
		if outcome.OfRun == p.new.Run {
			ended, other = other, ended
		}
		return p, false, cmp.Or(t.record(ended, outcome, cause), t.measureAlone(ctx, other))
	}
	for _, each := range []*task{p.old, p.new} {
		each.Admitted = true
		own := outcome
		own.Set.Series = slices.DeleteFunc(slices.Clone(outcome.Set.Series), func(s sample.Series) bool { return s.Run != each.Run })
		own.Set.Facts = slices.DeleteFunc(slices.Clone(outcome.Set.Facts), func(f sample.Fact) bool { return f.Run != each.Run })
		err = cmp.Or(err, t.record(each, own, nil))
	}
	return p, outcome.Skipped == "", err
}

// ready comes before a pair's first round. It returns the tasks that are right, and fit.
func (t *pairTurn) ready(ctx context.Context, p pair) (_ pair, err error) {
	if cmp.Or(p.old, p.new).awaitsScouting() {
		p, err = t.inBestWay(ctx, p)
	}
	if err == nil {
		p.old, err = t.check(ctx, p.old)
	}
	if err == nil {
		p.new, err = t.check(ctx, p.new)
	}
	return p, err
}

// inBestWay has both kernels run in the old one's best way. Scouting each could choose two ways that are close, and blame the code for the gap.
func (t *pairTurn) inBestWay(ctx context.Context, p pair) (pair, error) {
	if p.old == nil || p.new == nil || !t.results[p.new.Run].measured(p.new.bestOf) {
		return pair{}, nil
	}
	best, err := t.scout.resolve(ctx, p.old)
	if best == nil {
		return pair{}, err
	}
	same := p.new.inWay(best.Way, 0)
	same.bestOf, best.Admitted = sample.Case{}, false
	return pair{best, same}, nil
}

// check returns its task, or nil where that has ended.
func (t *pairTurn) check(ctx context.Context, of *task) (*task, error) {
	if of == nil || t.results[of.Run].failed(of.plain) {
		return nil, nil
	}
	if runs, err := t.worker.check(ctx, of, t.results[of.Run]); !runs {
		return nil, err
	}
	return of, nil
}

// measureAlone gives a figure to a case that the other run lacks, which shows that it was lost or gained.
func (t *pairTurn) measureAlone(ctx context.Context, of *task) error {
	if t.results[of.Run].measured(of.Case) {
		return nil
	}
	outcome, cause := t.worker.do(ctx, of)
	if endsRound(ctx, cause) {
		return cause
	}
	return t.record(of, outcome, cause)
}

// findCulprit follows a fault that either kernel may have caused, such as a crash. It runs
// each by itself. If both then pass, the new one fails, so that the comparison cannot pass.
func (t *pairTurn) findCulprit(ctx context.Context, p pair, fault error) error {
	for _, each := range []*task{p.old, p.new} {
		outcome, cause := t.worker.do(ctx, each)
		if endsRound(ctx, cause) {
			return cause
		}
		if endsCase(outcome, cause) || !t.results[each.Run].measured(each.Case) {
			if err := t.record(each, outcome, cause); err != nil {
				return err
			}
		}
	}
	if t.results[p.old.Run].failed(p.old.Case) || t.results[p.new.Run].failed(p.new.Case) {
		return nil
	}
	return t.record(p.new, protocol.Outcome{}, fmt.Errorf("each kernel runs by itself, but when they took turns: %w", fault))
}

func (t *pairTurn) record(of *task, o protocol.Outcome, cause error) error {
	return t.results[of.Run].record(of, int(t.worker.job.Round), o, cause)
}
