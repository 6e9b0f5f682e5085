package kernels

import (
	"iter"
	"maps"
)

// A Param is a setting that can be swept.
type Param struct {
	Name   string
	Values []string // the first is the default
	Open   bool     // other values are accepted too, and Batch judges them
	Swept  bool     // the default sweep takes every value
	OnCPU  bool     // it changes the CPU version's work
}

// Combinations yields every choice of one value for each name, in a map of its
// own. The first choice has all the first values, and the last name varies fastest.
func Combinations[V any](names []string, values [][]V) iter.Seq[map[string]V] {
	return func(yield func(map[string]V) bool) {
		chosen := map[string]V{}
		var choose func(i int) bool
		choose = func(i int) bool {
			if i == len(names) {
				return yield(maps.Clone(chosen))
			}
			for _, value := range values[i] {
				chosen[names[i]] = value
				if !choose(i + 1) {
					return false
				}
			}
			return true
		}
		choose(0)
	}
}

// DefaultParams gives each of a workload's params its first value.
func (w *Workload) DefaultParams() map[string]string {
	params := map[string]string{}
	for _, p := range w.Params {
		params[p.Name] = p.Values[0]
	}
	return params
}
