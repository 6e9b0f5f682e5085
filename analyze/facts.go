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

	"vkperf/collect/sample"
)

// Facts finds the facts that hold for a case. An empty column of a fact means
// any, its params match as a subset, and the narrower of two facts wins.
type Facts struct {
	byScope map[sample.Case][]scopedFact // the keys have no params
	shapes  []shape                      // those in use, so that a lookup tries few keys
}

type scopedFact struct {
	sample.Fact
	params sample.Params
}

// A shape has a bit for each column that a fact fills, params aside.
type shape uint8

const (
	hasRun shape = 1 << iota
	hasBackend
	hasDevice
	hasWorkload
	hasVariant
	hasSize
)

func shapeOf(c sample.Case) shape {
	var s shape
	for i, filled := range [...]bool{c.Run != "", c.Backend != "", c.Device != "", c.Workload != "", c.Variant != "", c.Size != 0} {
		if filled {
			s |= 1 << i
		}
	}
	return s
}

// project keeps the columns of c that the shape has.
func (s shape) project(c sample.Case) sample.Case {
	return sample.Case{
		Run: keep(s&hasRun, c.Run), Backend: keep(s&hasBackend, c.Backend), Device: keep(s&hasDevice, c.Device),
		Workload: keep(s&hasWorkload, c.Workload), Variant: keep(s&hasVariant, c.Variant), Size: keep(s&hasSize, c.Size),
	}
}

func keep[T string | uint64](bit shape, value T) (kept T) {
	if bit != 0 {
		kept = value
	}
	return kept
}

// NewFacts indexes facts. Their order makes no difference.
func NewFacts(facts []sample.Fact) *Facts {
	f := &Facts{byScope: map[sample.Case][]scopedFact{}}
	parsed := map[string]sample.Params{}
	for _, fact := range facts {
		if parsed[fact.Params] == nil {
			parsed[fact.Params] = sample.ParseParams(fact.Params)
		}
		s := shapeOf(fact.Case)
		if !slices.Contains(f.shapes, s) {
			f.shapes = append(f.shapes, s)
		}
		scope := s.project(fact.Case)
		f.byScope[scope] = append(f.byScope[scope], scopedFact{fact, parsed[fact.Params]})
	}
	return f
}

// matching returns the facts that hold for c in any round, by name and then
// the narrowest first. An empty name asks for all.
func (f *Facts) matching(c sample.Case, name string) []*scopedFact {
	var found []*scopedFact
	var params sample.Params
	filled := shapeOf(c)
	for _, s := range f.shapes {
		if s&^filled != 0 {
			continue
		}
		facts := f.byScope[s.project(c)]
		for i := range facts {
			fact := &facts[i]
			if name != "" && fact.Name != name {
				continue
			}
			if fact.Params != "" && fact.Params != c.Params {
				if params == nil {
					params = sample.ParseParams(c.Params)
				}
				if !fact.params.SubsetOf(params) {
					continue
				}
			}
			found = append(found, fact)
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
func (f *Facts) Number(c sample.Case, name string) float64 { return parseNumber(f.Value(c, name)) }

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
	for named := range runsOf(f.matching(c, ""), factName) {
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
			numbers = append(numbers, parseNumber(fact.Value))
		}
	}
	slices.Sort(numbers)
	if math.IsNaN(numbers[0]) || numbers[0] == numbers[len(numbers)-1] {
		return first.Value
	}
	return strconv.FormatFloat(quantile(numbers, 0.5), 'f', -1, 64)
}

func parseNumber(text string) float64 {
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsInf(n, 0) {
		return math.NaN()
	}
	return n
}

// positive returns the named fact of c where it is a number above 0, or NaN.
func (f *Facts) positive(c sample.Case, name string) float64 {
	if n := f.Number(c, name); n > 0 {
		return n
	}
	return math.NaN()
}

// numericFacts are those that figures are computed from.
var numericFacts = []string{sample.FactUnitsPerFrame, sample.FactBytesPerUnit}

// repeatableFacts may have several values without contradicting each other.
var repeatableFacts = []string{sample.FactVerified, sample.FactMismatch, sample.FactError, sample.FactSkipped, sample.FactThrottled}

// problems finds the facts of the cases that contradict each other, neither
// being the narrower, and those that should be numbers and are not.
func (f *Facts) problems(cases []sample.Case) []Warning {
	found := map[string]string{}
	for _, c := range cases {
		for named := range runsOf(f.matching(c, ""), factName) {
			winner := named[0]
			if slices.Contains(numericFacts, winner.Name) && !(parseNumber(winner.Value) >= 0) {
				found[fmt.Sprintf("the fact %s is %q, which is not a count, and is ignored", winner.Name, winner.Value)] = "write it as plain digits"
			}
			if winner.Name == sample.FactVerified && !winner.is(sample.VerifiedOK) && !winner.is(sample.VerifiedFailed) {
				found[fmt.Sprintf("the fact verified is %q, and counts as unverified", winner.Value)] = "write ok or failed"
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
