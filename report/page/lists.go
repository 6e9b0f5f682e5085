package page

import "slices"

// only returns the items that pass, in a new slice.
func only[T any](items []T, passes func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !passes(item) })
}

// distinct returns the items that are not zero, each once, in their order.
func distinct[T comparable](items []T) []T {
	var zero T
	var kept []T
	for _, item := range items {
		if item != zero && !slices.Contains(kept, item) {
			kept = append(kept, item)
		}
	}
	return kept
}
