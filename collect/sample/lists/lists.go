// Package lists has the operations on slices that the standard library lacks. None changes its input.
package lists

import "iter"

// Map converts every item. It never returns nil, so that JSON shows no items as [].
func Map[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Filter returns the items that pass the test, or nil if none does.
func Filter[T any](items []T, test func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if test(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Distinct keeps the first of each value, in order.
func Distinct[T comparable](items []T) []T {
	seen := map[T]bool{}
	return Filter(items, func(item T) bool {
		first := !seen[item]
		seen[item] = true
		return first
	})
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
