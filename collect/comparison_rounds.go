package collect

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
)

// The defaults of Extension.MaxTime.
const (
	MaxTimeOnCards   = 18 * time.Second // where all GPUs are discrete
	MaxTimeElsewhere = time.Minute
)

// An Extension adds rounds to a comparison.
type Extension struct {
	// Open is asked after a round, once the fewest have run. It lists the cases that need another, without their runs.
	Open func() []sample.Case
	// MaxTime is how long after PrepareComparison an added round must end, going by the round before it.
	MaxTime time.Duration
}

// A comparer takes a Comparison through its rounds.
type comparer struct {
	*Comparison
	sinks    Sinks
	children *coordinator        // starts them, for the new run
	results  map[string]*results // by run
	pairs    [][]pair            // of each device, those that go on
	done     int                 // pairs, in all rounds so far
}

// Measure is Run.Measure for both runs. Where only one has a case, that case has one round.
func (c *Comparison) Measure(ctx context.Context, sinks Sinks, more Extension) error {
	m := &comparer{Comparison: c, sinks: sinks, results: map[string]*results{}}
	m.results[c.Old.id], m.results[c.New.id] = m.newResults(c.Old, "OLD"), m.newResults(c.New, "NEW")
	m.children = &coordinator{run: c.New, started: c.began, learnt: newLearnt(), results: m.results[c.New.id]}
	for device := range c.New.lists {
		m.pairs = append(m.pairs, c.pairsOn(device))
	}
	err := cmp.Or(m.begin(c.Old, c.New, sample.ComparedAsOld), m.begin(c.New, c.Old, sample.ComparedAsNew))
	if err == nil {
		err = m.rounds(ctx, more)
	}
	return cmp.Or(err, m.results[c.Old.id].writeFacts(c.Old.closingFact(err)), m.results[c.New.id].writeFacts(c.New.closingFact(err)))
}

func (m *comparer) newResults(r *Run, name string) *results {
	sinks := m.sinks
	sinks.Notice = func(text string) { m.sinks.Notice(name + ": " + text) }
	sinks.Write = func(set sample.Set) error {
		for i := range set.Series {
			set.Series[i].Case = m.shared(set.Series[i].Case)
		}
		for i := range set.Facts {
			set.Facts[i].Case = m.shared(set.Facts[i].Case)
		}
		return m.sinks.Write(set)
	}
	return newResults(r, sinks)
}

// begin writes what is known of a run before its rounds.
func (m *comparer) begin(r, other *Run, as string) error {
	s := &factSheet{about: sample.Case{Run: r.id}, facts: r.openingFacts(m.children.started)}
	s.text(sample.FactComparedAs, as)
	s.text(sample.FactPairedWith, other.id)
	s.about.Workload = r.kernel().Name
	s.text(sample.FactFixedParams, m.fixed[r.id].String())
	err := m.results[r.id].writeFacts(s.facts...)
	for device, list := range r.lists {
		for _, fact := range list.skipped {
			neither := len(m.pairs[device]) == 0 && fact.Variant == "" // has a source for the API, which is no news
			err = cmp.Or(err, m.results[r.id].skip(fact.Case, fact.Value, neither))
		}
	}
	return err
}

func (m *comparer) rounds(ctx context.Context, more Extension) error {
	maxTime := cmp.Or(more.MaxTime, MaxTimeElsewhere)
	if allDiscrete(m.New.Devices()) {
		maxTime = cmp.Or(more.MaxTime, MaxTimeOnCards)
	}
	var lastTook time.Duration
	for round := 1; round <= m.mostRounds; round++ {
		if round > m.New.Rounds() {
			open := more.Open()
			if len(open) == 0 || time.Since(m.began)+lastTook > maxTime {
				break
			}
			for device := range m.pairs {
				m.pairs[device] = slices.DeleteFunc(m.pairs[device], func(p pair) bool { return !slices.Contains(open, m.key(p.new.Case)) })
			}
		}
		began := time.Now()
		for device := range m.pairs {
			if err := m.takeTurn(ctx, device, round); err != nil {
				return err
			}
		}
		lastTook = time.Since(began)
	}
	return nil
}

// takeTurn measures a device's pairs once, and keeps those that go on.
func (m *comparer) takeTurn(ctx context.Context, device, round int) error {
	list := m.New.lists[device]
	worker := m.children.newRemote(list, round)
	worker.job.Old = &protocol.OldRun{ID: m.Old.id, Selection: m.Old.config.Selection, Nonce: m.Old.nonce}
	defer worker.stop()
	t := &pairTurn{worker: worker, results: m.results, scout: newScout(worker, m.results[m.Old.id], m.New.config.Quick), extra: round > m.New.Rounds()}
	if round == 1 && !protocol.IsCPU(list.device) {
		if err := m.tryCompiling(ctx, worker, device); err != nil {
			return err
		}
	}
	var kept []pair
	for i, p := range m.pairs[device] {
		m.sinks.Progress(round, list.device, m.done, m.done+m.remaining(device, round)-i)
		m.done++
		p, goesOn, err := t.measure(ctx, p)
		if err != nil {
			return cmp.Or(context.Cause(ctx), fmt.Errorf("%s (%s): %w", list.device.Name, list.device.API, err))
		}
		if goesOn {
			kept = append(kept, p)
		}
	}
	m.pairs[device] = kept
	return nil
}

// remaining counts the pairs from the start of a device's turn to the end of the rounds that are certain.
func (m *comparer) remaining(device, round int) int {
	return len(slices.Concat(m.pairs[device:]...)) + len(slices.Concat(m.pairs...))*max(m.New.Rounds()-round, 0)
}

// tryCompiling is Run.tryCompiling in the first round's own process, which saves starting two more.
func (m *comparer) tryCompiling(ctx context.Context, worker *remote, device int) error {
	for _, r := range []*Run{m.Old, m.New} {
		list := r.lists[device]
		if len(list.tasks) == 0 {
			continue
		}
		trial := *list.tasks[0]
		trial.CompileOnly = true
		if outcome, _ := worker.do(ctx, &trial); outcome.CompileError != "" { // the round will meet any other fault
			return fmt.Errorf("%s on %s (%s): %s", strings.Join(r.config.Workloads, " "), list.device.Name, list.device.API, outcome.CompileError)
		}
	}
	return nil
}
