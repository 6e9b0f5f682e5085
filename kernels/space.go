package kernels

import (
	"iter"
	"math"
	"slices"
)

const (
	// MaxCombinations limits the product of a workload's params, before its constraints.
	MaxCombinations = 1 << 20
	// FewCombinations is the most that are all measured in full. More are searched.
	FewCombinations = 8
	// CompileAttempts is how many combinations must fail to compile before the source is blamed, and not their values.
	CompileAttempts = 32
)

// A Constraint rules out combinations of params.
type Constraint struct {
	Params []string // all that it depends on
	Holds  func(params map[string]string) bool
}

// A Space is every choice of one value for each of some params. Its combinations
// are numbered from 0, which has all the first values, and the last param varies fastest.
type Space struct {
	Params      []Param
	Constraints []Constraint
}

// Space has every value of the workload's params.
func (w *Workload) Space() Space { return Space{w.Params, w.Constraints} }

// With returns the space in which params have other values, given by name.
func (s Space) With(values map[string][]string) Space {
	s.Params = slices.Clone(s.Params)
	for i, p := range s.Params {
		if len(values[p.Name]) > 0 {
			s.Params[i].Values = values[p.Name]
		}
	}
	return s
}

// Size counts the combinations, allowed or not. It stops counting far above MaxCombinations.
func (s Space) Size() int {
	size := 1.0
	for _, p := range s.Params {
		size *= float64(len(p.Values))
	}
	return int(min(size, math.MaxInt32))
}

// Choices sets, for each param, the place of a combination's value among its Values.
func (s Space) Choices(number int, choices []int) {
	for i, p := range slices.Backward(s.Params) {
		number, choices[i] = number/len(p.Values), number%len(p.Values)
	}
}

// Number is the inverse of Choices.
func (s Space) Number(choices []int) (number int) {
	for i, p := range s.Params {
		number = number*len(p.Values) + choices[i]
	}
	return number
}

// At returns a combination's values.
func (s Space) At(number int) map[string]string {
	choices, params := make([]int, len(s.Params)), map[string]string{}
	s.Choices(number, choices)
	for i, p := range s.Params {
		params[p.Name] = p.Values[choices[i]]
	}
	return params
}

// Allows reports whether a combination meets every constraint.
func (s Space) Allows(params map[string]string) bool {
	return !slices.ContainsFunc(s.Constraints, func(c Constraint) bool { return !c.Holds(params) })
}

// Allowed yields the numbers of the combinations that meet every constraint, ascending.
func (s Space) Allowed() iter.Seq[int] { return s.allowedInSteps(1) }

// Spread returns up to count allowed combinations: the first, and others from all over the space. Where that is all of them, they are in order.
func (s Space) Spread(count int) (spread []map[string]string) {
	var numbers []int
	for number := range s.Allowed() {
		numbers = append(numbers, number)
		break
	}
	if numbers == nil {
		return nil
	}
	size := s.Size()
	step := max(int(float64(size)/math.Phi), 1)
	for !coprime(step, size) { // so that the steps meet every combination once
		step++
	}
	for number := range s.allowedInSteps(step) {
		if len(numbers) >= count {
			break
		}
		if number != numbers[0] {
			numbers = append(numbers, number)
		}
	}
	if len(numbers) < count {
		slices.Sort(numbers)
	}
	for _, number := range numbers {
		spread = append(spread, s.At(number))
	}
	return spread
}

func coprime(a, b int) bool {
	for b != 0 {
		a, b = b, a%b
	}
	return a == 1
}

func (s Space) allowedInSteps(step int) iter.Seq[int] {
	return func(yield func(int) bool) {
		tables := make([]*truthTable, len(s.Constraints))
		for i, c := range s.Constraints {
			tables[i] = s.newTruthTable(c)
		}
		slices.SortStableFunc(tables, func(a, b *truthTable) int { return len(a.known) - len(b.known) }) // the cheapest first
		choices, size := make([]int, len(s.Params)), s.Size()
		for i, number := 0, 0; i < size; i, number = i+1, (number+step)%size {
			s.Choices(number, choices)
			if !slices.ContainsFunc(tables, func(t *truthTable) bool { return !t.holdsFor(choices) }) && !yield(number) {
				return
			}
		}
	}
}

// A truthTable works a constraint out once for each combination of its own params, which are usually few.
type truthTable struct {
	constraint   Constraint
	own          Space
	places       []int // of its params in the whole space
	values       map[string]string
	known, holds []bool
}

func (s Space) newTruthTable(c Constraint) *truthTable {
	t := &truthTable{constraint: c, values: map[string]string{}}
	for i, p := range s.Params {
		if slices.Contains(c.Params, p.Name) {
			t.own.Params, t.places = append(t.own.Params, p), append(t.places, i)
		}
	}
	t.known, t.holds = make([]bool, t.own.Size()), make([]bool, t.own.Size())
	return t
}

func (t *truthTable) holdsFor(choices []int) bool {
	row := 0
	for i, p := range t.own.Params {
		row = row*len(p.Values) + choices[t.places[i]]
	}
	if !t.known[row] {
		for i, p := range t.own.Params {
			t.values[p.Name] = p.Values[choices[t.places[i]]]
		}
		t.known[row], t.holds[row] = true, t.constraint.Holds(t.values)
	}
	return t.holds[row]
}
