package analyze

import (
	"fmt"
	"maps"
	"slices"

	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// numericFacts are those that figures are computed from.
var numericFacts = []string{sample.FactUnitsPerFrame, sample.FactBytesPerUnit}

// repeatableFacts may have several values without contradicting each other.
var repeatableFacts = []string{
	sample.FactVerified, sample.FactMismatch, sample.FactError, sample.FactSkipped, sample.FactThrottled,
	sample.FactCores, sample.FactDropped, sample.FactCPUTime,
}

// problems finds the facts of the cases that contradict each other, neither
// being the narrower, and those that should be numbers and are not.
func (f *Facts) problems(cases []sample.Case) []Warning {
	remedies, visited := map[string]string{}, Visited{}
	for _, c := range cases {
		for _, name := range f.Names(c, visited) {
			if slices.Contains(repeatableFacts, name) {
				continue
			}
			entries := f.matching(c, name)
			winner := entries[0].facts[0]
			if slices.Contains(numericFacts, name) && !(ParseNumber(winner.Value) >= 0) {
				remedies[fmt.Sprintf("the fact %s is %q, which is not a count, and is ignored", name, winner.Value)] = "write it as plain digits"
			}
			for _, e := range lists.Filter(entries, func(e *entry) bool { return !narrower(winner.Case, e.Case) }) {
				if i := slices.IndexFunc(e.facts, func(other sample.Fact) bool { return other.Round == winner.Round && other.Value != winner.Value }); i >= 0 {
					remedies[fmt.Sprintf("the fact %s is both %q and %q, and the first is used", name, winner.Value, e.facts[i].Value)] = "remove one, or fill in more of its columns"
				}
			}
		}
	}
	var warnings []Warning
	for _, problem := range slices.Sorted(maps.Keys(remedies)) {
		warnings = append(warnings, Warning{WarnInput, problem, remedies[problem]})
	}
	return warnings
}
