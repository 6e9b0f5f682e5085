package analyzetest

import (
	"math"
	"testing"

	"vkperf/collect/sample"
)

// Exact is the tolerance of a figure that only rounding may change.
const Exact = 1e-9

// CheckNear fails unless got is within a fraction of want, or both are unknown.
func CheckNear(t testing.TB, what string, got, want, fraction float64) {
	t.Helper()
	if !(math.Abs(got-want) <= fraction*math.Abs(want)) && (!math.IsNaN(got) || !math.IsNaN(want)) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// Read returns the samples of some files.
func Read(t testing.TB, paths ...string) sample.Set {
	t.Helper()
	set, err := sample.ReadFiles(paths, nil)
	if err != nil {
		t.Fatal(err)
	}
	return set
}
