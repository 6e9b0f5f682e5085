package view

import "vkperf/collect/sample/lists"

// distinct returns the items that are not zero, each once, in their order.
func distinct[T comparable](items []T) []T {
	var zero T
	return lists.Filter(lists.Distinct(items), func(item T) bool { return item != zero })
}
