package analyze

import (
	"cmp"
	"slices"
	"strings"

	"vkperf/collect/sample"
)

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

// A paramsTree holds the params and shapes of some scopes, with a level for each pair of the
// sorted params. A lookup thus tries only the scopes whose params are a subset of its case's.
type paramsTree struct {
	params string // the pairs that lead here
	shapes []shape
	next   map[string]*paramsTree
}

func (t *paramsTree) add(scope sample.Case) {
	for pair := range strings.FieldsSeq(scope.Params) {
		if t.next == nil {
			t.next = map[string]*paramsTree{}
		}
		t.next[pair] = cmp.Or(t.next[pair], &paramsTree{})
		t = t.next[pair]
	}
	t.params = scope.Params
	if !slices.Contains(t.shapes, shapeOf(scope)) {
		t.shapes = append(t.shapes, shapeOf(scope))
	}
}

// visit yields each scope that could take in c, given the pairs of its params that are left. A nil tree has none.
func (t *paramsTree) visit(c sample.Case, pairs string, yield func(scope sample.Case)) {
	if t == nil {
		return
	}
	for _, s := range t.shapes {
		if s&^shapeOf(c) == 0 {
			scope := s.project(c)
			scope.Params = t.params
			yield(scope)
		}
	}
	for pairs != "" && t.next != nil {
		pair, rest, _ := strings.Cut(pairs, " ")
		t.next[pair].visit(c, rest, yield)
		pairs = rest
	}
}

// narrower reports whether one scope says all that another says about which cases it covers, and more.
func narrower(scope, other sample.Case) bool {
	return scope != other && shapeOf(other)&^shapeOf(scope) == 0 && IsSubset(other.Params, scope.Params)
}

// InScope reports whether a fact about scope holds for c.
func InScope(scope, c sample.Case) bool {
	s := shapeOf(scope)
	return s.project(scope) == s.project(c) && sample.ParseParams(scope.Params).SubsetOf(sample.ParseParams(c.Params))
}
