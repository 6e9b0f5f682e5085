package diff

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
)

// unchangedRuns are seven default runs of Vulkan on one H100, reduced to their rounds' medians.
func unchangedRuns(t *testing.T, sitting string) (runs []sample.Set) {
	set, err := sample.ReadFiles([]string{"../testdata/h100-" + sitting + ".csv.gz"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, series := range analyze.GroupBy(set.Series, func(s sample.Series) string { return s.Run }) {
		facts := slices.DeleteFunc(slices.Clone(set.Facts), func(f sample.Fact) bool { return f.Run != series[0].Run })
		runs = append(runs, sample.Set{Series: series, Facts: facts})
	}
	if len(runs) != 7 {
		t.Fatalf("%d runs", len(runs))
	}
	return runs
}

func inAnyRun(c sample.Case) sample.Case { c.Run = ""; return c }

func spread(times []float64) float64 { return stat.StdDev(times, nil) / stat.Mean(times, nil) }

// steadyCases are those whose rounds agree on a clock that gates. Each says whether
// it is a kernel, as against a transfer or a dispatch floor.
func steadyCases(d *Result) map[sample.Case]bool {
	steady := map[sample.Case]bool{}
	for _, c := range d.Changes {
		sides := c.timings()
		if c.Gates && max(spread(sides[0]), spread(sides[1])) <= 0.025 {
			steady[inAnyRun(c.New.Case)] = !d.transfers(c) && c.New.Workload != analyze.Dispatch
		}
	}
	return steady
}

func slowedBy(factor float64, cases map[sample.Case]bool, run sample.Set) sample.Set {
	run.Series = slices.Clone(run.Series)
	for i, s := range run.Series {
		if _, chosen := cases[inAnyRun(s.Case)]; chosen {
			run.Series[i].Points = nil
			for _, p := range s.Points {
				p.HostNs, p.DeviceNs = factor*p.HostNs, factor*p.DeviceNs
				run.Series[i].Points = append(run.Series[i].Points, p)
			}
		}
	}
	return run
}

func TestRealUnchangedRunsPassAndTheirSteadyKernelsShowASlowdown(t *testing.T) {
	for _, sitting := range []string{"wandering-wait", "slowing-host", "quiet"} {
		var pairs, failed int
		slowed, caught := map[bool]int{}, map[bool]int{} // by whether the case is a kernel
		runs := unchangedRuns(t, sitting)
		for i, before := range runs {
			for _, after := range slices.Delete(slices.Clone(runs), i, i+1) {
				d := mustCompare(t, before, after, Options{})
				if pairs++; d.Outcome != Passed {
					failed++
				}
				steady := steadyCases(d)
				for _, kernel := range steady {
					slowed[kernel]++
				}
				for _, c := range mustCompare(t, before, slowedBy(1.15, steady, after), Options{}).Changes {
					if kernel, chosen := steady[inAnyRun(c.New.Case)]; chosen && c.Gates && c.Verdict == stats.Slower {
						caught[kernel]++
						delete(steady, inAnyRun(c.New.Case))
					}
				}
			}
		}
		t.Logf("%s: %d of %d unchanged comparisons failed; %d of %d slowed kernels were caught, and %d of %d other cases",
			sitting, failed, pairs, caught[true], slowed[true], caught[false], slowed[false])
		if 20*failed > pairs || 20*caught[true] < 19*slowed[true] || slowed[true] < 100 {
			t.Errorf("%s: want at most 1 in 20, and at least 19 in 20", sitting)
		}
	}
}
