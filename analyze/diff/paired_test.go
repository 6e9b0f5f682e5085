package diff

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"vkperf/analyze/analyzetest"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// pairedFacts begin the samples of a comparison between the runs "old" and "new".
func pairedFacts(before, after string) trial {
	old, now := sample.Case{Run: before}, sample.Case{Run: after}
	return trial{}.fact(old, sample.FactComparedAs, sample.ComparedAsOld).fact(old, sample.FactPairedWith, after).
		fact(now, sample.FactComparedAs, sample.ComparedAsNew).fact(now, sample.FactPairedWith, before)
}

func inRun(run string, c sample.Case) sample.Case { c.Run = run; return c }

func judgeSaved(t *testing.T, set sample.Set, threshold float64) *Result {
	t.Helper()
	before, after, saved := Halves(set)
	d, err := Compare(before, after, Options{Threshold: threshold})
	if err != nil || !saved {
		t.Fatal(saved, err)
	}
	return d
}

func TestPairedRuns(t *testing.T) {
	drifting := []float64{1000, 1400, 800, 1150}
	both := func(tr trial, c sample.Case, factor float64) trial {
		slowed := slices.Clone(drifting)
		for i := range slowed {
			slowed[i] *= factor
		}
		return tr.named(inRun("old", c), "", drifting...).named(inRun("new", c), "", slowed...)
	}
	begin := pairedFacts("old", "new")
	trip := edited(onGPU, func(c *sample.Case) { c.Variant = sample.Roundtrip })
	chunked := edited(trip, func(c *sample.Case) { c.Params = "chunks=4 memory=pinned" })
	coarse := begin.fact(sample.Case{Run: "new"}, sample.FactHostResolution, "50")
	for name, c := range map[string]struct {
		trial
		want string
		open int
	}{
		"drift reaches both":        {both(begin, onGPU, 1), "passed []", 0},
		"3% slower, under drift":    {both(begin, onGPU, 1.03), "failed [{slower 1}]", 0},
		"a slower baseline":         {both(both(begin, onGPU, 1), onCPU, 1.03), "failed [{slower 1}]", 0},
		"a slower host is no cover": {both(both(begin, trip, 1.3), onCPU, 1.3), "failed [{slower 2}]", 0},
		"near the threshold":        {both(both(begin, onGPU, 1.021), onCPU, 1), "passed []", 1},
		"failed anyway":             {both(both(begin, onGPU, 1.021), onCPU, 1.1), "failed [{slower 1}]", 0},
		"a clock that cannot tell":  {both(coarse, onGPU, 1), "passed []", 0},
		"a lost baseline":           {both(begin, onGPU, 1).timed(inRun("old", onCPU), 1000), "failed [{lost-devices 1}]", 0},
		"a lost way":                {both(begin, trip, 1).timed(inRun("old", chunked), 500), "failed [{lost-cases 1}]", 0},
		"nothing ran on the GPU":    {both(begin, onCPU, 1).fact(inRun("new", onGPU), sample.FactSkipped, "too long"), "nothing-compared []", 0},
	} {
		if d := judgeSaved(t, c.Set, -1); summary(d) != c.want || len(d.Open()) != c.open {
			t.Errorf("%s: %s, with %d open", name, summary(d), len(d.Open()))
		}
	}
	// The old half of one comparison never took turns with the new half of another.
	before, _, _ := Halves(both(begin, onGPU, 1).Set)
	_, after, _ := Halves(pairedFacts("a", "b").timed(inRun("b", onGPU), 1000).Set)
	if d := mustCompare(t, before, after, Options{Threshold: -1}); d.Paired || d.Options.Threshold != DefaultThreshold {
		t.Errorf("paired %v, at %v", d.Paired, d.Options.Threshold)
	}
}

// On an H100, the slower kernel did 4% more work, and the other differed from the old one by a comment.
func TestRealComparisons(t *testing.T) {
	judge := func(name string) *Result {
		return judgeSaved(t, analyzetest.Read(t, "../testdata/diff/compared-"+name+".csv.gz"), -1)
	}
	if d := judge("same"); d.Outcome != Passed || len(d.Changes) != 8 || d.Changes[0].Verdict != stats.Same {
		t.Errorf("unchanged: %s, and of %d changes the first is %s", summary(d), len(d.Changes), d.Changes[0].Verdict)
	}
	if d := judge("slower"); summary(d) != "failed [{slower 5}]" || math.Abs(d.Changes[0].Change.Value-0.04) > 0.002 {
		t.Errorf("slower: %s, by up to %v", summary(d), d.Changes[0].Change)
	}
}

// simulateComparison adds rounds to some timings as compare does. All have the same true ratio. The host's speed
// varies by 15% between rounds, a round's ratio by spread, and in one round of twenty one side is a tenth slower still.
func simulateComparison(t *testing.T, random *rand.Rand, timings int, ratio, spread float64, mostRounds int) (d *Result, rounds int) {
	all := pairedFacts("old", "new").Set
	var open []sample.Case
	for size := range timings {
		open = append(open, edited(onGPU, func(c *sample.Case) { c.Size = uint64(size + 1) }))
	}
	for ; rounds < mostRounds && len(open) > 0; rounds++ {
		host := 1e5 * math.Exp(0.15*random.NormFloat64())
		for _, c := range open {
			times := []float64{host, host * ratio * math.Exp(spread*random.NormFloat64())}
			if random.IntN(20) == 0 {
				times[random.IntN(2)] *= 1.1
			}
			for i, run := range []string{"old", "new"} {
				point := sample.Point{Round: int32(rounds + 1), Reps: 1, AtUs: nan, HostNs: times[i], DeviceNs: nan}
				all.Series = append(all.Series, sample.Series{Case: inRun(run, c), Points: []sample.Point{point}})
			}
		}
		if rounds+1 >= stats.MinPairedRounds {
			d = judgeSaved(t, all, DefaultPairedThreshold)
			open = d.Open()
		}
	}
	return d, rounds
}

func TestSimulatedComparisons(t *testing.T) {
	trials := 40
	if *everyPair {
		trials = 1000
	}
	for _, c := range []struct {
		timings       int
		ratio, spread float64
		least, most   float64 // the share of comparisons that fail
	}{
		{8, 1, 0.003, 0, 0}, {8, 1, 0.01, 0, 0.025}, {8, 1, 0.03, 0, 0.025},
		{1, 1.02, 0.01, 0, 0.05}, // the largest change that does not count
		{1, 1.04, 0.003, 0.99, 1}, {1, 1.04, 0.01, 0.99, 1}, {1, 1.04, 0.03, 0.5, 1},
	} {
		random := rand.New(rand.NewPCG(1, 7))
		var failed, failedAtOnce, same, allRounds int
		for range trials {
			d, rounds := simulateComparison(t, random, c.timings, c.ratio, c.spread, 30)
			allRounds, same = allRounds+rounds, same+len(lists.Filter(d.Changes, func(c Change) bool { return c.Verdict == stats.Same }))
			if d.Outcome == Failed {
				failed++
			}
			if d.Outcome == Failed && rounds == stats.MinPairedRounds {
				failedAtOnce++
			}
		}
		t.Logf("x%v, spread %v: %d of %d failed (%d with no round added); %.1f%% of timings were the same; %.1f rounds",
			c.ratio, c.spread, failed, trials, failedAtOnce, 100*float64(same)/float64(trials*c.timings), float64(allRounds)/float64(trials))
		if share := float64(failed) / float64(trials); share < c.least || share > c.most {
			t.Errorf("x%v, spread %v: %.1f%% failed", c.ratio, c.spread, 100*share)
		}
	}
}
