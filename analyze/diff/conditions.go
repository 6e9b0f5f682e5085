package diff

import (
	"slices"
	"strings"

	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// Conditions say whether the two sides measured the same code in the same place.
type Conditions struct{ Kernel, Driver, Machine Condition }

// A Condition is one thing that may differ between the sides.
type Condition struct {
	Recorded    bool         // both sides say what it was
	Differences []Difference // none where it was the same
}

// A Difference is a value that changed.
type Difference struct {
	Of       string // the workload, the back end or the fact that has it
	Old, New string
}

func (c *Condition) note(of, before, after string) {
	if before == "" || after == "" {
		return
	}
	c.Recorded = true
	if d := (Difference{of, before, after}); before != after && !slices.Contains(c.Differences, d) {
		c.Differences = append(c.Differences, d)
	}
}

func (d *Result) conditions() Conditions {
	var c Conditions
	fact := func(into *Condition, of, name string, before, after sample.Case) {
		into.note(of, d.Old.Facts.Value(before, name), d.New.Facts.Value(after, name))
	}
	for _, pair := range d.Pairs {
		c.Driver.note(pair.New.Backend, pair.Old.Driver, pair.New.Driver)
		c.Machine.note(pair.New.Backend, pair.Old.Device, pair.New.Device)
		fact(&c.Machine, sample.FactCores, sample.FactCores, pair.Old.Case(), pair.New.Case())
	}
	fact(&c.Machine, sample.FactOS, sample.FactOS, sample.Case{Run: pooledRun}, sample.Case{Run: pooledRun})
	for _, same := range lists.GroupBy(d.Changes, func(change Change) sample.Case { return workloadOf(change.New) }) {
		fact(&c.Kernel, same[0].New.Workload, sample.FactKernelHash, same[0].Old.Case, same[0].New.Case)
	}
	slices.SortStableFunc(c.Kernel.Differences, func(a, b Difference) int { return strings.Compare(a.Of, b.Of) })
	return c
}
