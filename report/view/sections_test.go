package view

import (
	"testing"

	"vkperf/analyze/analyzetest"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
)

func TestAWayWithNoTimedSectionsYieldsToOneThatHasThem(t *testing.T) {
	lab := analyzetest.NewLab(1)
	plain := lab.GPU("k", sample.Roundtrip)
	lab.Line(plain, 9000, 0, 64)
	lab.Section(plain, 64, "upload", 4000)
	graph := analyzetest.WithParams(plain, "launch=graph memory=pinned")
	lab.Line(graph, 3000, 0, 64)
	lab.Time(graph, 64, sample.HostRecord+"/upload", 100)

	trees := report{Result: verdict.Analyze(lab.Set, verdict.Options{}), detail: Page}.chosenTrees()
	if len(trees) != 1 || trees[0].Params != "" {
		t.Errorf("chose %+v", trees)
	}
}
