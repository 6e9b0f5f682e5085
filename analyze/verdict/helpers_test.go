package verdict

import (
	"slices"
	"testing"

	"vkperf/analyze/analyzetest"
)

var (
	checkNear            = analyzetest.CheckNear
	withParams, withSize = analyzetest.WithParams, analyzetest.WithSize
)

const exact = analyzetest.Exact

func onlyKernel(t *testing.T, lab *analyzetest.Lab, options Options) *Kernel {
	t.Helper()
	kernels := Analyze(lab.Set, options).Kernels
	if len(kernels) != 1 {
		t.Fatalf("%d kernels, want 1", len(kernels))
	}
	return kernels[0]
}

func doubts(k *Kernel, kind DoubtKind) bool {
	return slices.ContainsFunc(k.Recommendation.Doubts, func(d Doubt) bool { return d.Kind == kind })
}
