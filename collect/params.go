package collect

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/kernels"
)

const maxInflight = 64

// checkParams refuses a param that no workload has, or a value that one does not take.
func checkParams(given map[string][]string, workloads []*kernels.Workload) error {
	known := slices.Clone(protocol.HarnessParams)
	for _, w := range workloads {
		known = append(known, w.Params...)
	}
	var names []string
	for _, p := range known {
		names = append(names, p.Name)
		for _, value := range given[p.Name] {
			if !p.Open && !slices.Contains(p.Values, value) {
				return fmt.Errorf("--param %s takes %s, not %q", p.Name, strings.Join(p.Values, ", "), value)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			slices.Sort(names)
			return fmt.Errorf("none of these workloads has the param %q: they take %s", name, strings.Join(slices.Compact(names), ", "))
		}
	}
	for _, value := range given[sample.ParamInflight] {
		if n, err := strconv.Atoi(value); err != nil || n < 1 || n > maxInflight {
			return fmt.Errorf("--param %s takes 1 to %d, not %q", sample.ParamInflight, maxInflight, value)
		}
	}
	return nil
}

// sweep gives every combination of a workload's params, and of the harness's params that are given.
func sweep(w *kernels.Workload, given map[string][]string) ([]sample.Params, error) {
	var names []string
	var values [][]string
	for _, p := range w.Params {
		names = append(names, p.Name)
		switch {
		case given[p.Name] != nil:
			values = append(values, given[p.Name])
		case p.Swept:
			values = append(values, p.Values)
		default:
			values = append(values, p.Values[:1])
		}
	}
	for _, p := range protocol.HarnessParams {
		if given[p.Name] != nil {
			names, values = append(names, p.Name), append(values, given[p.Name])
		}
	}
	var combinations []sample.Params
	for params := range kernels.Combinations(names, values) {
		if len(combinations) == maxCases {
			return nil, errTooManyCases
		}
		combinations = append(combinations, params)
	}
	return combinations, nil
}
