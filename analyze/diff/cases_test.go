package diff

import (
	"slices"
	"testing"

	"vkperf/analyze"
	"vkperf/analyze/analyzetest"
	"vkperf/collect/sample"
)

func TestRegressionsThatOncePassed(t *testing.T) {
	read := func(name string) sample.Set { return analyzetest.Read(t, "../testdata/diff/"+name+".csv.gz") }
	for name, want := range map[string]struct{ summary, allowed string }{
		"old":            {"passed []", "passed []"},
		"other-baseline": {"failed [{slower 4}]", "failed [{slower 4}]"},
		"frame-skipped":  {"failed [{lost-cases 2}]", "passed []"},
		"param-added":    {"failed [{lost-workloads 1}]", "passed []"},
		"unverified":     {"failed [{unverified 2}]", "passed []"},
		"no-roundtrip":   {"failed [{lost-cases 1}]", "passed []"},
		"interrupted":    {"failed [{cut-short 1}]", "failed [{cut-short 1}]"},
	} {
		got, allowed := mustCompare(t, read("old"), read(name), Options{}), mustCompare(t, read("old"), read(name), Options{AllowMissing: true})
		if summary(got) != want.summary || summary(allowed) != want.allowed {
			t.Errorf("%s: %s, and with --allow-missing %s", name, summary(got), summary(allowed))
		}
	}
}

func TestWaysOfRunning(t *testing.T) {
	trip := func(params string) sample.Case {
		return edited(onGPU, func(c *sample.Case) { c.Variant, c.Params = sample.Roundtrip, params })
	}
	plain := trial{}.timed(onCPU, 1000).timed(trip(""), 1000)
	mapped := plain.timed(trip("memory=mapped"), 200)
	paced := func(params string, ns float64) trial { return mapped.timed(trip(params), ns) }
	small := func(params string, ns float64) trial { // a size that does not decide
		at := func(params string) sample.Case { return edited(trip(params), func(c *sample.Case) { c.Size = 10 }) }
		return mapped.timed(at(""), 100).timed(at(params), ns)
	}
	framed := func(t trial) trial { return t.fact(sample.Case{Workload: "blur"}, sample.FactUnitsPerFrame, "999") }
	for name, c := range map[string]struct {
		before, after trial
		want          string
		changes       int
	}{
		"the same way":                       {mapped, mapped, "passed []", 3},
		"the same way, slower":               {mapped, plain.timed(trip("memory=mapped"), 220), "failed [{slower 1}]", 3},
		"scouting chose a close one":         {mapped, plain.timed(trip("chunks=4 memory=pinned"), 230), "passed []", 3},
		"the best is far slower":             {mapped, plain.timed(trip("memory=pinned"), 300), "failed [{slower 1}]", 3},
		"scouting missed at a small size":    {small("memory=mapped", 20), small("memory=pinned", 40), "passed []", 5},
		"the same way, slower there":         {small("memory=mapped", 20), small("memory=mapped", 40), "failed [{slower 1}]", 5},
		"plain was as good":                  {plain.timed(trip("wait=poll"), 960), plain, "passed []", 3},
		"only plain is slower":               {mapped, trial{}.timed(onCPU, 1000).timed(trip(""), 1200).timed(trip("memory=pinned"), 200), "failed [{slower 1}]", 3},
		"a file from before there were ways": {plain, paced("fps=30 memory=mapped", 400), "passed []", 3},
		"the plain case is gone":             {mapped.timed(onGPU, 100), trial{}.timed(onCPU, 1000).timed(onGPU, 100).timed(trip("memory=mapped"), 200), "failed [{lost-cases 1}]", 3},
		"it is gone beside the frame's size": {framed(mapped), framed(plain), "failed [{slower 1}]", 3},
		"the route is gone":                  {mapped, plain, "failed [{slower 1}]", 3},
		"paced in another way":               {paced("fps=30 memory=mapped", 400), paced("fps=30 memory=pinned", 460), "passed []", 4},
		"paced, and slower":                  {paced("fps=30 memory=mapped", 400), paced("fps=30 memory=mapped", 600), "failed [{slower 1}]", 4},
		"paced at another rate":              {paced("fps=30 memory=mapped", 400), paced("fps=60 memory=mapped", 400), "failed [{lost-cases 1}]", 3},
	} {
		if d := mustCompare(t, c.before.Set, c.after.Set, Options{}); summary(d) != c.want || len(d.Changes) != c.changes {
			t.Errorf("%s: %s, of %d changes", name, summary(d), len(d.Changes))
		}
	}
}

func TestConditions(t *testing.T) {
	side := func(hash, driver string) sample.Set {
		return trial{}.timed(onGPU, 1000).fact(onGPU, sample.FactKernelHash, hash).fact(analyze.TargetOf(onGPU).Case(), sample.FactDriver, driver).Set
	}
	got := mustCompare(t, side("h1", "25.0"), side("h2", ""), Options{}).Conditions
	if !slices.Equal(got.Kernel.Differences, []Difference{{"blur", "h1", "h2"}}) || got.Driver.Recorded || !got.Machine.Recorded || got.Machine.Differences != nil {
		t.Errorf("got %+v", got)
	}
}
