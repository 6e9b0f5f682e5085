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
	var names []string
	for _, p := range slices.Concat(protocol.HarnessParams, wayParams) {
		names = append(names, p.Name)
	}
	for _, w := range workloads {
		if w.Pipeline != nil {
			names = append(names, sample.ParamOn)
		}
		for _, p := range w.Params {
			names = append(names, p.Name)
		}
		if err := checkConstraints(w, given); err != nil {
			return err
		}
		for _, p := range paramsOf(w) {
			if err := checkValues(w, p, given[p.Name], workloads); err != nil {
				return err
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

// paramsOf lists a workload's own params, and those of the harness that it does not take the name of.
func paramsOf(w *kernels.Workload) []kernels.Param {
	others := slices.Concat(protocol.HarnessParams, wayParams)
	return slices.Concat(w.Params, slices.DeleteFunc(others, func(p kernels.Param) bool { return hasParam(w, p.Name) }))
}

// checkValues judges the values that are given for a param of w. Where another of
// the workloads takes a value under the same name, it is meant for that one.
func checkValues(w *kernels.Workload, p kernels.Param, values []string, workloads []*kernels.Workload) error {
	for _, value := range values {
		takenBy := func(other *kernels.Workload) bool {
			return slices.ContainsFunc(paramsOf(other), func(q kernels.Param) bool { return q.Name == p.Name && takes(q, value) })
		}
		if !slices.ContainsFunc(workloads, takenBy) {
			return fmt.Errorf("--param %s takes %s, not %q", p.Name, strings.Join(p.Values, ", "), value)
		}
		if hasParam(w, p.Name) {
			continue
		}
		if err := checkWayValue(p.Name, value); err != nil {
			return err
		}
	}
	return nil
}

func takes(p kernels.Param, value string) bool { return p.Open || slices.Contains(p.Values, value) }

// takenValues lists the given values that a param takes.
func takenValues(p kernels.Param, given map[string][]string) []string {
	return slices.DeleteFunc(slices.Clone(given[p.Name]), func(value string) bool { return !takes(p, value) })
}
