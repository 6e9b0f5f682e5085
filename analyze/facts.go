package analyze

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"vkperf/analyze/stats"
	"vkperf/collect/sample"
)

// Facts finds the facts that hold for a case. An empty column of a fact means
// any, its params match as a subset, and the narrower of two facts wins.
type Facts struct {
	byScope  map[sample.Case][]scopedFact
	patterns map[string][]pattern // by the fact's name, and all under "", so that a lookup tries few scopes
}

type scopedFact struct {
	sample.Fact
	params sample.Params
}

// NewFacts indexes facts. Their order makes no difference.
func NewFacts(facts []sample.Fact) *Facts {
	f := &Facts{byScope: map[sample.Case][]scopedFact{}, patterns: map[string][]pattern{}}
	parsed := map[string]sample.Params{}
	for _, fact := range facts {
		if parsed[fact.Params] == nil {
			parsed[fact.Params] = sample.ParseParams(fact.Params)
		}
		p := pattern{shapeOf(fact.Case), keysOf(fact.Params)}
		for _, name := range [...]string{fact.Name, ""} {
			if !slices.Contains(f.patterns[name], p) {
				f.patterns[name] = append(f.patterns[name], p)
			}
		}
		f.byScope[fact.Case] = append(f.byScope[fact.Case], scopedFact{fact, parsed[fact.Params]})
	}
	return f
}

// matching returns the facts that hold for c in any round, by name and then
// the narrowest first. An empty name asks for all.
func (f *Facts) matching(c sample.Case, name string) []*scopedFact {
	var found []*scopedFact
	var tried []sample.Case
	for _, p := range f.patterns[name] {
		scope := p.scopeOf(c)
		if slices.Contains(tried, scope) { // c lacks the columns in which two patterns differ
			continue
		}
		tried = append(tried, scope)
		facts := f.byScope[scope]
		for i := range facts {
			if name == "" || facts[i].Name == name {
				found = append(found, &facts[i])
			}
		}
	}
	slices.SortFunc(found, func(a, b *scopedFact) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), b.narrowness()-a.narrowness(),
			cmp.Compare(shapeOf(b.Case), shapeOf(a.Case)), cmp.Compare(a.Round, b.Round), strings.Compare(a.Value, b.Value))
	})
	return found
}

func (f *scopedFact) narrowness() int { return bits.OnesCount8(uint8(shapeOf(f.Case))) + len(f.params) }

// within reports whether f says all that other says about which cases it covers.
func (f *scopedFact) within(other *scopedFact) bool {
	return shapeOf(other.Case)&^shapeOf(f.Case) == 0 && other.params.SubsetOf(f.params)
}

func (f *scopedFact) sameScope(other *scopedFact) bool { return f.Case == other.Case }

func (f *scopedFact) narrowerThan(other *scopedFact) bool {
	return f.within(other) && !f.sameScope(other)
}

func (f *scopedFact) is(value string) bool { return strings.EqualFold(f.Value, value) }

// where returns the facts that pass the test, ordered by case, round, name and value.
func (f *Facts) where(test func(*scopedFact) bool) []*scopedFact {
	var found []*scopedFact
	for _, facts := range f.byScope {
		for i := range facts {
			if test(&facts[i]) {
				found = append(found, &facts[i])
			}
		}
	}
	slices.SortFunc(found, func(a, b *scopedFact) int {
		return cmp.Or(CompareCases(a.Case, b.Case), cmp.Compare(a.Round, b.Round), strings.Compare(a.Name, b.Name), strings.Compare(a.Value, b.Value))
	})
	return found
}

// Value returns the named fact of c, or "". Where it differs from round to
// round, that is the median of numbers, or else the first round's.
func (f *Facts) Value(c sample.Case, name string) string {
	return winningValue(f.matching(c, name))
}

// Number returns the named fact of c as a number, or NaN.
func (f *Facts) Number(c sample.Case, name string) float64 { return ParseNumber(f.Value(c, name)) }

// InRound returns the named fact of c in one round, or "".
func (f *Facts) InRound(c sample.Case, name string, round int32) string {
	facts := slices.DeleteFunc(f.matching(c, name), func(fact *scopedFact) bool { return fact.Round != 0 && fact.Round != round })
	if i := slices.IndexFunc(facts, func(fact *scopedFact) bool { return fact.Round == round && fact.within(facts[0]) }); i >= 0 {
		return facts[i].Value
	}
	return winningValue(facts)
}

// All returns every fact of c, by name, each as Value gives it.
func (f *Facts) All(c sample.Case) []NamedValue {
	var all []NamedValue
	for named := range Consecutive(f.matching(c, ""), factName) {
		all = append(all, NamedValue{named[0].Name, winningValue(named)})
	}
	return all
}

func factName(f *scopedFact) string { return f.Name }

// winningValue picks among facts of one name, in the order that matching gives.
func winningValue(facts []*scopedFact) string {
	if len(facts) == 0 {
		return ""
	}
	first := facts[0]
	if first.Round == 0 {
		return first.Value
	}
	var numbers []float64
	for _, fact := range facts {
		if fact.sameScope(first) {
			numbers = append(numbers, ParseNumber(fact.Value))
		}
	}
	slices.Sort(numbers)
	if math.IsNaN(numbers[0]) || numbers[0] == numbers[len(numbers)-1] {
		return first.Value
	}
	return strconv.FormatFloat(stats.Quantile(numbers, 0.5), 'f', -1, 64)
}

// ParseNumber reads a finite number, or gives NaN.
func ParseNumber(text string) float64 {
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsInf(n, 0) {
		return math.NaN()
	}
	return n
}

// Positive returns the named fact of c where it is a number above 0, or NaN.
func (f *Facts) Positive(c sample.Case, name string) float64 {
	if n := f.Number(c, name); n > 0 {
		return n
	}
	return math.NaN()
}

// numericFacts are those that figures are computed from.
var numericFacts = []string{sample.FactUnitsPerFrame, sample.FactBytesPerUnit}

// repeatableFacts may have several values without contradicting each other.
var repeatableFacts = []string{sample.FactVerified, sample.FactMismatch, sample.FactError, sample.FactSkipped, sample.FactThrottled, sample.FactCores, sample.FactDropped, sample.FactCPUTime}

// problems finds the facts of the cases that contradict each other, neither
// being the narrower, and those that should be numbers and are not.
func (f *Facts) problems(cases []sample.Case) []Warning {
	found := map[string]string{}
	for _, c := range cases {
		for named := range Consecutive(f.matching(c, ""), factName) {
			winner := named[0]
			if slices.Contains(numericFacts, winner.Name) && !(ParseNumber(winner.Value) >= 0) {
				found[fmt.Sprintf("the fact %s is %q, which is not a count, and is ignored", winner.Name, winner.Value)] = "write it as plain digits"
			}
			if slices.Contains(repeatableFacts, winner.Name) {
				continue
			}
			for _, other := range named[1:] {
				if other.Value != winner.Value && other.Round == winner.Round && !winner.narrowerThan(other) {
					found[fmt.Sprintf("the fact %s is both %q and %q, and the first is used", winner.Name, winner.Value, other.Value)] = "remove one, or fill in more of its columns"
				}
			}
		}
	}
	var warnings []Warning
	for _, problem := range slices.Sorted(maps.Keys(found)) {
		warnings = append(warnings, Warning{WarnInput, problem, found[problem]})
	}
	return warnings
}

// Named returns every fact of a name, ordered by case, round and value.
func (f *Facts) Named(name string) []sample.Fact {
	var named []sample.Fact
	for _, fact := range f.where(func(fact *scopedFact) bool { return fact.Name == name }) {
		named = append(named, fact.Fact)
	}
	return named
}
