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
	sparse  bool // most sizes take the way that was found at a smaller one

	best     map[sample.Case]protocol.Way // by plain case
	ruledOut map[sample.Case]bool         // series that are not tried at larger sizes
	latest   map[sample.Case]sample.Case  // the plain case that was scouted last, by its series
}

func newScout(worker *remote, results *results, sparse bool) *scout {
	return &scout{
		worker: worker, results: results, sparse: sparse,
		best: map[sample.Case]protocol.Way{}, ruledOut: map[sample.Case]bool{}, latest: map[sample.Case]sample.Case{},
	}
}

const (
	// These are the most of a simpler way's time that a way may take to be chosen over it. Ways
	// of submitting take turns on the same buffers, so smaller differences between them are real.
	worthATransfer, worthASubmit = 0.98, 0.99
	// withinNoise is how many times its usual time a busy moment can make a trial take.
	withinNoise = 1.5
	// outOfReach is how many times the best time a transfer may take, and still be worth tuning.
	outOfReach = 2
	// waitsMatterBelow is the time from which no way of submitting saves a hundredth.
	waitsMatterBelow = float64(10 * time.Millisecond)
)

// resolve returns t in the best way of t.bestOf. It returns nil where that case
// has no figure, or where its best way is the plain one, which is measured anyway.
func (s *scout) resolve(ctx context.Context, t *task) (*task, error) {
	if !s.results.measured(t.bestOf) || t.Variant == sample.Mixed && !canNameMemory(t.workload) {
		return nil, nil
	}
	way, err := s.wayFor(ctx, t)
	if err != nil {
		return nil, err
	}
	if t.Variant == sample.Mixed && way.Transfer == (protocol.Transfer{}) {
		way.Transfer.Memory = protocol.Pageable // with no memory named, a mixed case moves nothing
	}
	if way == (protocol.Way{}) && t.FPS == 0 {
		return nil, nil
	}
	resolved := t.inWay(way, t.FPS)
	_, tried := s.best[t.bestOf]
	// A trial has admitted it, but for the memory that pacing and a mixed case add.
	resolved.bestOf, resolved.Optional, resolved.Admitted = sample.Case{}, false, tried && t.FPS == 0 && t.Variant != sample.Mixed
	return resolved, nil
}

// wayFor scouts t.bestOf, unless that has been done or a sparse scout can do without.
func (s *scout) wayFor(ctx context.Context, t *task) (protocol.Way, error) {
	if way, known := s.best[t.bestOf]; known {
		return way, nil
	}
	const sparseStep = 64
	series := t.bestOf
	series.Size = 0
	var previous *protocol.Way
	if latest, scouted := s.latest[series]; scouted {
		previous = new(s.best[latest])
		if s.sparse && !t.decides && t.Size < sparseStep*latest.Size {
			return *previous, nil
		}
	}
	way, err := s.bestWay(ctx, t, previous)
	s.best[t.bestOf], s.latest[series] = way, t.bestOf
	return way, err
}

// A contender is a transfer that has been tried, with its time in each way of submitting.
type contender struct {
	task *task
	ns   []float64
}

// bestWay tries each transfer in turn, and on each one's buffers every way of submitting.
// previous is the way that won at the last size, or nil.
func (s *scout) bestWay(ctx context.Context, of *task, previous *protocol.Way) (protocol.Way, error) {
	contenders, err := s.tryTransfers(ctx, of)
	if err != nil {
		return protocol.Way{}, err
	}
	// A busy moment on the host or the bus can outlast a trial, so a likely winner that lost gets a second one.
	best, bestNs := choose(contenders)
	for _, c := range contenders {
		transfer := c.task.Way.Transfer
		wonBefore := previous != nil && previous.Transfer == transfer
		narrowly := (previous == nil || of.Deciding && !s.sparse) && slices.Min(c.ns) < withinNoise*bestNs
		if transfer == best.Transfer || !wonBefore && !narrowly {
			continue
		}
		again, err := s.try(ctx, c.task)
		if err != nil {
			return best, err
		}
		for i, ns := range again {
			c.ns[i] = min(c.ns[i], ns)
		}
	}
	contenders = slices.DeleteFunc(contenders, func(c contender) bool { return s.ruledOut[c.task.series()] })
	best, bestNs = choose(contenders)
	for _, c := range contenders {
		// No fixed cost explains so large a gap, so larger sizes will not close it.
		s.ruledOut[c.task.series()] = slices.Min(c.ns) > outOfReach*bestNs+float64(time.Millisecond)
	}
	return best, nil
}

// tryTransfers returns those that can run, the simplest first.
func (s *scout) tryTransfers(ctx context.Context, of *task) (contenders []contender, err error) {
	plain := *of
	plain.Case, plain.plain, plain.Optional = of.bestOf, of.bestOf, false
	plainNs := float64(s.worker.learnt.growth[plain.series()].Linear(plain.Size))
	for _, family := range transfersOf(plain.workload, plain.Variant, s.sparse) {
		previousNs := math.Inf(1)
		for _, transfer := range family {
			_, bestNs := choose(contenders)
			candidate := plain.inWay(protocol.Way{Transfer: transfer}, 0)
			candidate.Trial = &protocol.Trial{Submits: submitsOn(s.worker.job.Device, plain.workload), BestNs: min(bestNs, 2*plainNs)}
			ns, err := trySubmits(candidate.Trial, min(bestNs, plainNs), func() ([]float64, error) { return s.try(ctx, candidate) })
			if err != nil {
				return nil, err
			}
			if ns == nil {
				break
			}
			contenders = append(contenders, contender{candidate, ns})
			if slices.Min(ns) > min(previousNs, outOfReach*bestNs) {
				break
			}
			previousNs = slices.Min(ns)
		}
	}
	return contenders, nil
}

// trySubmits leaves in a trial only its plain way of submitting, where no other would matter. That goes by
// expectedNs, the time of other transfers, unless this one proves much quicker.
func trySubmits(trial *protocol.Trial, expectedNs float64, try func() ([]float64, error)) ([]float64, error) {
	if all := trial.Submits; expectedNs > waitsMatterBelow {
		trial.Submits = all[:1]
		if ns, err := try(); ns == nil || ns[0] > waitsMatterBelow {
			return ns, err
		}
		trial.Submits = all
	}
	return try()
}

// choose takes the fastest way, but a simpler one where that is nearly as fast. With no contenders, that is the plain way.
func choose(contenders []contender) (best protocol.Way, bestNs float64) {
	bestNs = math.Inf(1)
	for _, c := range contenders {
		pick := 0
		for i, ns := range c.ns {
			if ns < worthASubmit*c.ns[pick] {
				pick = i
			}
		}
		if c.ns[pick] < worthATransfer*bestNs {
			best, bestNs = protocol.Way{Transfer: c.task.Way.Transfer, Submit: c.task.Trial.Submits[pick]}, c.ns[pick]
		}
	}
	return best, bestNs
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
