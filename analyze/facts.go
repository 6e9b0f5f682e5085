package analyze

import (
	"cmp"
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
	scopes map[sample.Case]*scope
	byName map[string][]*entry    // each ordered by case
	index  map[string]*paramsTree // the scopes that have a name, and all of them under ""
}

// A scope holds the facts that have the same columns.
type scope struct {
	sample.Case
	entries    map[string]*entry
	narrowness int // its filled columns and params
	size       int // its facts
}

// An entry holds the facts of one scope and name.
type entry struct {
	*scope
	facts []sample.Fact // by round and then value; never empty
	value string        // the first or, of numbers that differ by round, the median
	wrong bool          // one of them says that an output was wrong
}

// NewFacts indexes facts. Their order makes no difference.
func NewFacts(facts []sample.Fact) *Facts {
	f := &Facts{scopes: map[sample.Case]*scope{}, byName: map[string][]*entry{}, index: map[string]*paramsTree{"": {}}}
	for _, fact := range facts {
		s := f.scopes[fact.Case]
		if s == nil {
			s = &scope{Case: fact.Case, entries: map[string]*entry{}, narrowness: bits.OnesCount8(uint8(shapeOf(fact.Case))) + len(strings.Fields(fact.Params))}
			f.scopes[fact.Case] = s
			f.index[""].add(fact.Case)
		}
		e := s.entries[fact.Name]
		if e == nil {
			e = &entry{scope: s}
			s.entries[fact.Name], f.byName[fact.Name] = e, append(f.byName[fact.Name], e)
			f.index[fact.Name] = cmp.Or(f.index[fact.Name], &paramsTree{})
			f.index[fact.Name].add(fact.Case)
		}
		e.facts = append(e.facts, fact)
		e.wrong = e.wrong || fact.Name == sample.FactVerified && isWrong(fact)
		s.size++
	}
	for _, entries := range f.byName {
		slices.SortFunc(entries, func(a, b *entry) int { return CompareCases(a.Case, b.Case) })
		for _, e := range entries {
			slices.SortFunc(e.facts, func(a, b sample.Fact) int {
				return cmp.Or(cmp.Compare(a.Round, b.Round), strings.Compare(a.Value, b.Value))
			})
			e.value = typicalValue(e.facts)
		}
	}
	return f
}

func typicalValue(facts []sample.Fact) string {
	if facts[0].Round == 0 {
		return facts[0].Value
	}
	numbers := make([]float64, len(facts))
	for i, fact := range facts {
		numbers[i] = ParseNumber(fact.Value)
	}
	slices.Sort(numbers)
	if math.IsNaN(numbers[0]) || numbers[0] == numbers[len(numbers)-1] {
		return facts[0].Value
	}
	return strconv.FormatFloat(stats.Quantile(numbers, 0.5), 'f', -1, 64)
}

// scopesOf returns the scopes that take in c and may have the name. An empty name asks for all.
func (f *Facts) scopesOf(c sample.Case, name string) []*scope {
	var found []*scope
	f.index[name].visit(c, c.Params, func(columns sample.Case) {
		if s := f.scopes[columns]; s != nil {
			found = append(found, s)
		}
	})
	return found
}

// matching returns the entries of a name that hold for c, the narrowest first.
func (f *Facts) matching(c sample.Case, name string) []*entry {
	var found []*entry
	for _, s := range f.scopesOf(c, name) {
		if e := s.entries[name]; e != nil {
			found = append(found, e)
		}
	}
	slices.SortFunc(found, func(a, b *entry) int {
		return cmp.Or(b.narrowness-a.narrowness, cmp.Compare(shapeOf(b.Case), shapeOf(a.Case)),
			cmp.Compare(a.facts[0].Round, b.facts[0].Round), strings.Compare(a.facts[0].Value, b.facts[0].Value))
	})
	return found
}

// Named returns every fact of a name, ordered by case, round and value.
func (f *Facts) Named(name string) []sample.Fact { return factsOf(f.byName[name]) }

func factsOf(entries []*entry) []sample.Fact {
	var facts []sample.Fact
	for _, e := range entries {
		facts = append(facts, e.facts...)
	}
	return facts
}

// Value returns the named fact of c, or "". Where it differs from round to
// round, that is the median of numbers, or else the first round's.
func (f *Facts) Value(c sample.Case, name string) string {
	if entries := f.matching(c, name); len(entries) > 0 {
		return entries[0].value
	}
	return ""
}

// Number returns the named fact of c as a number, or NaN.
func (f *Facts) Number(c sample.Case, name string) float64 { return ParseNumber(f.Value(c, name)) }

// InRound returns the named fact of c in one round, or "".
func (f *Facts) InRound(c sample.Case, name string, round int32) string {
	for _, e := range f.matching(c, name) {
		i, found := slices.BinarySearchFunc(e.facts, round, func(fact sample.Fact, round int32) int { return cmp.Compare(fact.Round, round) })
		if found {
			return e.facts[i].Value
		}
		if e.facts[0].Round == 0 {
			return e.value
		}
	}
	return ""
}

// All returns every fact of c, by name, each as Value gives it.
func (f *Facts) All(c sample.Case) []NamedValue {
	var all []NamedValue
	for _, name := range f.Names(c, Visited{}) {
		all = append(all, NamedValue{name, f.Value(c, name)})
	}
	return all
}

// Visited holds the large scopes that a walk over many cases has met.
type Visited map[sample.Case]bool

// largeScope is the number of facts from which a walk goes through a scope only once.
const largeScope = 200

// Names returns the sorted names of the facts of c. It leaves out those that only a
// large scope has, once that has been visited, so that a walk takes linear time.
func (f *Facts) Names(c sample.Case, visited Visited) []string {
	var names []string
	for _, s := range f.scopesOf(c, "") {
		if !visited[s.Case] {
			names = slices.AppendSeq(names, maps.Keys(s.entries))
		}
		if s.size > largeScope {
			visited[s.Case] = true
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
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
