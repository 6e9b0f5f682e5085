package collect

import (
	"context"
	"math"
	"slices"
	"time"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
)

// A scout tries candidates briefly, in the first round, so that only the best goes
// through the rounds. Its times choose, and are never written: a time that won a
// contest is likelier than not to have been lucky.
type scout struct {
	worker  *remote
	results *results
	quick   bool

	best     map[sample.Case]protocol.Way // by plain case
	ruledOut map[sample.Case]bool         // series that are not tried at larger sizes
}

func newScout(worker *remote, results *results, quick bool) *scout {
	return &scout{worker: worker, results: results, quick: quick, best: map[sample.Case]protocol.Way{}, ruledOut: map[sample.Case]bool{}}
}

const (
	// worthwhile is the most of a simpler way's time that a way may take to be chosen over it.
	worthwhile = 0.98
	// waitsMatterBelow is the time from which no way of submitting can be worthwhile.
	waitsMatterBelow = float64(5 * time.Millisecond)
)

// resolve returns t in the best way of t.bestOf. It returns nil where that case
// has no figure, or where its best way is the plain one, which is measured anyway.
func (s *scout) resolve(ctx context.Context, t *task) (*task, error) {
	if !s.results.measured(t.bestOf) {
		return nil, nil
	}
	way, known := s.best[t.bestOf]
	if !known {
		var err error
		way, err = s.bestWay(ctx, t)
		if err != nil {
			return nil, err
		}
		s.best[t.bestOf] = way
	}
	if t.Variant == sample.Mixed && way.Transfer == (protocol.Transfer{}) {
		way.Transfer.Memory = protocol.Pageable // with no memory named, a mixed case moves nothing
	}
	if way == (protocol.Way{}) && t.FPS == 0 {
		return nil, nil
	}
	resolved := t.inWay(way, t.FPS)
	// Its trial has admitted it, but for the memory that pacing and a mixed case add.
	resolved.bestOf, resolved.Optional, resolved.Admitted = sample.Case{}, false, t.FPS == 0 && t.Variant != sample.Mixed
	return resolved, nil
}

// bestWay tries each transfer in turn, and on each one's buffers every way of submitting.
func (s *scout) bestWay(ctx context.Context, of *task) (protocol.Way, error) {
	plain := *of
	plain.Case, plain.plain, plain.Optional = of.bestOf, of.bestOf, false
	var best protocol.Way
	bestNs := math.Inf(1)
	expectedNs := float64(s.worker.learnt.growth[plain.series()].Linear(plain.Size))
	times := map[sample.Case]float64{} // the least of each series
	for _, transfer := range transfersOf(plain.workload, plain.Variant, s.quick) {
		candidate := plain.inWay(protocol.Way{Transfer: transfer}, 0)
		candidate.Trial = &protocol.Trial{Submits: submitsOn(s.worker.job.Device, plain.workload), BestNs: min(bestNs, 2*expectedNs)}
		if min(bestNs, expectedNs) > waitsMatterBelow {
			candidate.Trial.Submits = candidate.Trial.Submits[:1]
		}
		ns, err := s.try(ctx, candidate)
		if err != nil {
			return best, err
		}
		for i, took := range ns {
			if took < worthwhile*bestNs {
				best, bestNs = protocol.Way{Transfer: transfer, Submit: candidate.Trial.Submits[i]}, took
			}
		}
		if ns != nil {
			times[candidate.series()] = slices.Min(ns)
		}
	}
	for series, ns := range times {
		// No fixed cost explains so large a gap, so larger sizes will not close it.
		s.ruledOut[series] = ns > 2*bestNs+float64(time.Millisecond)
	}
	return best, nil
}

// try returns a candidate's time for each of its Trial's Submits, or nil where it
// cannot run. A candidate that is wrong or crashes is ruled out, and recorded as
// skipped: it says nothing against the ways that work. An error ends the round.
func (s *scout) try(ctx context.Context, candidate *task) ([]float64, error) {
	if s.ruledOut[candidate.series()] {
		return nil, nil
	}
	outcome, cause := s.worker.do(ctx, candidate)
	if endsRound(ctx, cause) {
		return nil, cause
	}
	var fault string
	switch {
	case cause != nil:
		fault = "it failed: " + cause.Error()
	case outcome.Mismatch != "":
		fault = "it gave a wrong result in " + outcome.Mismatch
	default:
		return outcome.TrialNs, nil
	}
	s.ruledOut[candidate.series()] = true
	if candidate.Case == candidate.plain { // it has passed before, so it is right only some of the time
		return nil, s.results.record(candidate, int(s.worker.job.Round), outcome, cause)
	}
	if cause == nil && candidate.Way.Transfer.Chunks > 0 { // that only shows that the units are not independent
		return nil, nil
	}
	return nil, s.results.skip(candidate.Case, "this way of running is left out, because "+fault, false)
}
