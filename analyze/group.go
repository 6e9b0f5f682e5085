package analyze

import (
	"cmp"
	"iter"
	"strings"

	"vkperf/collect/sample"
)

// Consecutive yields each stretch of neighbours that have the same key.
func Consecutive[T any, K comparable](items []T, key func(T) K) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for start := 0; start < len(items); {
			end, k := start+1, key(items[start])
			for end < len(items) && key(items[end]) == k {
				end++
			}
			if !yield(items[start:end:end]) {
				return
			}
			start = end
		}
	}
}

// GroupBy gathers the items that have the same key, in order of first appearance.
func GroupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		i, ok := index[k]
		if !ok {
			i, index[k] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

// TargetOf returns the run, back end and device of a case.
func TargetOf(c sample.Case) Target { return Target{c.Run, c.Backend, c.Device} }

// Case returns the case that stands for the whole device in a lookup of facts.
func (t Target) Case() sample.Case {
	return sample.Case{Run: t.Run, Backend: t.Backend, Device: t.Device}
}

// CompareCases orders cases by their columns from left to right, with the CPU after the GPUs.
func CompareCases(a, b sample.Case) int {
	if a.Run != b.Run {
		return strings.Compare(a.Run, b.Run)
	}
	return cmp.Or(
		FalseFirst(a.Backend == sample.BackendCPU, b.Backend == sample.BackendCPU),
		strings.Compare(a.Backend, b.Backend), strings.Compare(a.Device, b.Device),
		strings.Compare(a.Workload, b.Workload), strings.Compare(a.Params, b.Params),
		strings.Compare(a.Variant, b.Variant), cmp.Compare(a.Size, b.Size))
}

// FalseFirst compares two booleans for a sort.
func FalseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// Filter returns the items that pass the test, in a new slice.
func Filter[T any](items []T, test func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if test(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Without returns params less the given keys.
func Without(params string, keys ...string) string {
	parsed := sample.ParseParams(params)
	for _, key := range keys {
		delete(parsed, key)
	}
	return parsed.String()
}

// IsSubset reports whether every pair of params is in of.
func IsSubset(params, of string) bool {
	return params == "" || params == of || sample.ParseParams(params).SubsetOf(sample.ParseParams(of))
}
