package analyze

import (
	"math"
	"slices"
	"testing"

	"vkperf/analyze/analyzetest"
	"vkperf/collect/sample"
)

func readTestdata(t *testing.T, name string) sample.Set {
	t.Helper()
	set, err := sample.ReadFiles([]string{"testdata/" + name}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// checkNear fails unless got is within a fraction of want, or both are unknown.
func checkNear(t *testing.T, what string, got, want, fraction float64) {
	t.Helper()
	if !(math.Abs(got-want) <= fraction*math.Abs(want)) && (!math.IsNaN(got) || !math.IsNaN(want)) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

const exact = 1e-9

func hasKind(warnings []Warning, kind WarningKind) bool {
	return slices.ContainsFunc(warnings, func(w Warning) bool { return w.Kind == kind })
}

func onlyKernel(t *testing.T, lab *analyzetest.Lab, options Options) *Kernel {
	t.Helper()
	kernels := Analyze(lab.Set, options).Kernels
	if len(kernels) != 1 {
		t.Fatalf("%d kernels, want 1", len(kernels))
	}
	return kernels[0]
}

func withParams(c sample.Case, params string) sample.Case {
	c.Params = params
	return c
}

func withSize(c sample.Case, size uint64) sample.Case {
	c.Size = size
	return c
}
