package diff

import (
	"flag"
	"slices"
	"testing"

	"vkperf/analyze"
	"vkperf/analyze/analyzetest"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

var everyPair = flag.Bool("every-pair", false, "measure the detection rates of docs/diff.md on every pair of runs, and in full simulations")

// unchangedRuns are seven default runs of Vulkan on one H100, reduced to their rounds' medians.
func unchangedRuns(t *testing.T, host string) (runs []sample.Set) {
	set := analyzetest.Read(t, "../testdata/h100-"+host+".csv.gz")
	for _, series := range lists.GroupBy(set.Series, func(s sample.Series) string { return s.Run }) {
		runs = append(runs, analyze.Subset(set, func(c sample.Case) bool { return c.Run == series[0].Run }))
	}
	if len(runs) != 7 {
		t.Fatalf("%d runs", len(runs))
	}
	return runs
}

// slowed multiplies both clocks' times of the chosen cases.
func slowed(run sample.Set, factor float64, chosen func(sample.Case) bool) sample.Set {
	run.Series = slices.Clone(run.Series)
	for i, s := range run.Series {
		if chosen(s.Case) {
			run.Series[i].Points = nil
			for _, p := range s.Points {
				p.HostNs, p.DeviceNs = factor*p.HostNs, factor*p.DeviceNs
				run.Series[i].Points = append(run.Series[i].Points, p)
			}
		}
	}
	return run
}

func onAGPU(c sample.Case) bool { return c.Backend != sample.BackendCPU }

// A tally counts gating cases, and those that are slower by a clock that gates.
type tally struct{ cases, caught int }

func (n tally) share() float64 { return float64(n.caught) / float64(n.cases) }

// count adds the cases of a comparison to the kernels, or to the transfers and floors.
func count(d *Result, kernels, others *tally) {
	gating := lists.Filter(d.Changes, func(c Change) bool { return c.Gates })
	for _, clocks := range lists.GroupBy(gating, func(c Change) *analyze.Series { return c.New }) {
		n := kernels
		if d.transfers(clocks[0]) || clocks[0].New.Workload == analyze.Dispatch {
			n = others
		}
		n.cases++
		if clocks[0].Verdict == stats.Slower { // the changes are sorted by verdict
			n.caught++
		}
	}
}

func TestRealUnchangedRunsPassAndShowASlowdown(t *testing.T) {
	// The least shares of all kernels that a slowdown of 15% must fail, and of all other cases that a doubling must.
	for host, least := range map[string][2]float64{"quiet": {0.99, 0.9}, "wandering-wait": {0.99, 0.65}, "slowing-host": {0.99, 0.9}} {
		var kernels, others [3]tally
		factors := [...]float64{1.15, 1.5, 2}
		runs := unchangedRuns(t, host)
		for i, before := range runs {
			for j, after := range runs {
				if i == j {
					continue
				}
				if d := mustCompare(t, before, after, Options{}); d.Outcome != Passed {
					t.Errorf("%s: runs %d and %d: %s", host, i, j, summary(d))
				}
				for f, factor := range factors {
					if *everyPair || j == (i+1)%len(runs) {
						count(mustCompare(t, before, slowed(after, factor, onAGPU), Options{}), &kernels[f], &others[f])
					}
				}
			}
		}
		for f, factor := range factors {
			t.Logf("%s, x%v: caught %.1f%% of %d kernels, and %.1f%% of %d transfers and floors",
				host, factor, 100*kernels[f].share(), kernels[f].cases, 100*others[f].share(), others[f].cases)
		}
		if kernels[0].share() < least[0] || others[2].share() < least[1] {
			t.Errorf("%s: too few were caught", host)
		}
	}
}

func TestOneBaselineCaseExcusesNoTransfer(t *testing.T) {
	runs := unchangedRuns(t, "quiet")
	after := slowed(runs[1], 2, func(c sample.Case) bool { return c.Variant == sample.Roundtrip })
	after = slowed(after, 3, func(c sample.Case) bool { return c.Variant == sample.OneCore && c.Size == 1024 })
	d := mustCompare(t, runs[0], after, Options{})
	for _, c := range d.Changes {
		if c.Gates && c.New.Variant == sample.Roundtrip && c.Verdict != stats.Slower {
			t.Errorf("%v is %s, with %+v allowed", c.New.Case, c.Verdict, d.Allowance)
		}
	}
}
