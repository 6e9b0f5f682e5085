package analyze

import (
	"cmp"
	"strings"

	"vkperf/collect/sample"
)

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
