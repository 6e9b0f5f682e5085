package view

// distinct returns the items that are not zero, each once, in their order.
func distinct[T comparable](items []T) []T {
	var zero T
	seen := map[T]bool{zero: true}
	var kept []T
	for _, item := range items {
		if !seen[item] {
			seen[item], kept = true, append(kept, item)
		}
	}
	return kept
}

// each converts every item. It never returns nil.
func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
