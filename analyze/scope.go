package analyze

import (
	"maps"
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

// A pattern is the columns and the params' keys that some fact fills.
type pattern struct {
	shape
	keys string // sorted, between spaces
}

// scopeOf returns the one scope of this pattern that can take in a case.
func (p pattern) scopeOf(c sample.Case) sample.Case {
	scope := p.project(c)
	if p.keys != "" {
		scope.Params = c.Params
		if keysOf(c.Params) != p.keys {
			params, keys := sample.ParseParams(c.Params), strings.Fields(p.keys)
			maps.DeleteFunc(params, func(key, _ string) bool { return !slices.Contains(keys, key) })
			scope.Params = params.String()
		}
	}
	return scope
}

func keysOf(params string) string {
	keys := strings.Fields(params)
	for i, pair := range keys {
		keys[i], _, _ = strings.Cut(pair, "=")
	}
	return strings.Join(keys, " ")
}

// InScope reports whether a fact about scope holds for c.
func InScope(scope, c sample.Case) bool {
	s := shapeOf(scope)
	return s.project(scope) == s.project(c) && sample.ParseParams(scope.Params).SubsetOf(sample.ParseParams(c.Params))
}
