package diff

import (
	"math"
	"slices"
	"strings"

	"vkperf/analyze"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// A FactChange is a fact that differs between the sides. Its columns are the
// new side's, and empty where it holds for more; a value is empty where it is absent.
type FactChange struct {
	Backend, Device, Workload string
	Name, Old, New            string
}

// routineFacts differ between any two runs, or are reported in their own way.
var routineFacts = []string{
	sample.FactStarted, sample.FactFinished, sample.FactFormat, sample.FactCPUTime, sample.FactDeviceTime,
	sample.FactError, sample.FactMismatch, sample.FactSkipped, sample.FactDropped, sample.FactComparedAs, sample.FactPairedWith,
}

// factTolerances are the shares by which measured facts wander without meaning anything.
var factTolerances = map[string]float64{
	sample.FactTemperature: 0.15, sample.FactClock: 0.03, sample.FactMemoryClock: 0.03,
	sample.FactHostResolution: 1, sample.FactSustained: 0.1,
}

// findFactChanges reports each fact once, at the widest scope at which it differs.
func (d *Result) findFactChanges() {
	seen, oldVisited, newVisited := map[FactChange]bool{}, analyze.Visited{}, analyze.Visited{}
	compare := func(before, after sample.Case, workload string) {
		names := slices.Concat(d.Old.Facts.Names(before, oldVisited), d.New.Facts.Names(after, newVisited))
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			ofRun := FactChange{Name: name, Old: d.Old.Facts.Value(before, name), New: d.New.Facts.Value(after, name)}
			ofDevice := ofRun
			ofDevice.Backend, ofDevice.Device = after.Backend, after.Device
			change := ofDevice
			change.Workload = workload
			if ofRun.matters() && !seen[ofRun] && !seen[ofDevice] && !seen[change] {
				seen[change], d.Facts = true, append(d.Facts, change)
			}
		}
	}
	compare(sample.Case{Run: pooledRun}, sample.Case{Run: pooledRun}, "")
	for _, pair := range d.Pairs {
		compare(pair.Old.Case(), pair.New.Case(), "")
	}
	wholes := lists.Filter(d.Changes, func(c Change) bool { return c.New.Name == "" && c.Clock == analyze.HostClock })
	slices.SortFunc(wholes, func(a, b Change) int { return analyze.CompareCases(a.New.Case, b.New.Case) })
	for _, c := range wholes {
		compare(c.Old.Case, c.New.Case, c.New.Workload)
	}
}

func (c FactChange) matters() bool {
	before, after := analyze.ParseNumber(c.Old), analyze.ParseNumber(c.New)
	tolerance, measured := factTolerances[c.Name]
	near := measured && math.Abs(after-before) <= tolerance*min(before, after)
	near = near || (c.Name == sample.FactCommand && withoutOutput(c.Old) == withoutOutput(c.New))
	return c.Old != c.New && !near && !slices.Contains(routineFacts, c.Name)
}

// withoutOutput drops a command's -o, which differs between any two files.
func withoutOutput(command string) string {
	words := strings.Fields(command)
	if i := slices.IndexFunc(words, func(word string) bool { return word == "-o" || word == "--output" }); i >= 0 {
		words = slices.Delete(words, i, min(i+2, len(words)))
	}
	return strings.Join(words, " ")
}
