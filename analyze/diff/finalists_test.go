package diff

import (
	"strings"
	"testing"

	"vkperf/analyze/analyzetest"
	"vkperf/collect/sample"
)

func TestAnotherWinnerIsNoLossUnlessItIsSlower(t *testing.T) {
	const path, winner, other = "../../docs/h100-search.csv.gz", "BX=32 BY=4 TX=4 TY=4", "BX=32 BY=4 TX=4 TY=5"
	for factor, want := range map[float64]Outcome{1: Passed, 1.3: Failed} {
		after := analyzetest.Read(t, path)
		for i, s := range after.Series {
			if strings.HasPrefix(s.Params, winner) {
				after.Series[i].Params = strings.Replace(s.Params, winner, other, 1)
				analyzetest.ScaleTimes(after.Series[i:i+1], func(int, sample.Point) float64 { return factor })
			}
		}
		for i, f := range after.Facts {
			after.Facts[i].Params = strings.Replace(f.Params, winner, other, 1)
		}
		if d := mustCompare(t, analyzetest.Read(t, path), after, Options{}); d.Outcome != want || len(d.Lost) > 0 {
			t.Errorf("a winner that takes %g times as long: %s, and lost %v", factor, d.Outcome, d.Lost)
		}
	}
}
