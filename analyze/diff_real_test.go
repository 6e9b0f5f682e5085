package analyze

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"vkperf/collect/sample"
)

// unchangedRuns are seven default runs of Vulkan on one H100, reduced to their rounds' medians.
// Five of them end in their sixth or seventh round.
func unchangedRuns(t *testing.T) (runs []sample.Set) {
	set, err := sample.ReadFiles([]string{"testdata/h100-unchanged.csv.gz"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, series := range GroupBy(set.Series, func(s sample.Series) string { return s.Run }) {
		facts := slices.DeleteFunc(slices.Clone(set.Facts), func(f sample.Fact) bool { return f.Run != series[0].Run })
		runs = append(runs, sample.Set{Series: series, Facts: facts})
	}
	if len(runs) != 7 {
		t.Fatalf("%d runs", len(runs))
	}
	return runs
}

func TestRealUnchangedRunsPassAndTheirSteadyKernelsShowASlowdown(t *testing.T) {
	compare := func(before, after sample.Set) *Diff {
		d, err := Compare(before, after, DiffOptions{Threshold: DefaultThreshold})
		if err != nil {
			t.Fatal(err)
		}
		return d
	}
	anyRun := func(c sample.Case) sample.Case { c.Run = ""; return c }
	var pairs, failed, slowed, caught int
	runs := unchangedRuns(t)
	for i, before := range runs {
		for _, after := range slices.Delete(slices.Clone(runs), i, i+1) {
			d := compare(before, after)
			if pairs++; d.Outcome != Passed {
				failed++
			}
			steady := map[sample.Case]bool{}
			for _, c := range d.Changes {
				spread := math.Max(stat.StdDev(logRounds(c.Old.Host), nil), stat.StdDev(logRounds(c.New.Host), nil))
				if c.Gates && spread <= steadySpread {
					steady[anyRun(c.New.Case)] = true
				}
			}
			after.Series = slices.Clone(after.Series)
			for j, s := range after.Series {
				if steady[anyRun(s.Case)] {
					after.Series[j].Points = nil
					for _, p := range s.Points {
						p.HostNs, p.DeviceNs = 1.15*p.HostNs, 1.15*p.DeviceNs
						after.Series[j].Points = append(after.Series[j].Points, p)
					}
				}
			}
			slowed += len(steady)
			for _, c := range compare(before, after).Changes {
				if c.Gates && c.Verdict == Slower && steady[anyRun(c.New.Case)] {
					caught++
					delete(steady, anyRun(c.New.Case))
				}
			}
		}
	}
	t.Logf("%d of %d unchanged comparisons failed; %d of %d slowdowns were caught", failed, pairs, caught, slowed)
	if 20*failed > pairs || 20*caught < 19*slowed || slowed < 100 {
		t.Error("want at most 1 in 20, and at least 19 in 20")
	}
}
