package page

import "slices"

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
