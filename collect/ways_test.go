package collect

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/gpu"
	"vkperf/gpu/testenv"
	"vkperf/kernels"
)

// casesOf lists the params of a variant's verified cases on each GPU back end.
func casesOf(set sample.Set, workload, variant string) map[string][]string {
	cases := map[string][]string{}
	for _, f := range set.Facts {
		if f.Name == sample.FactVerified && f.Round == 1 && f.Workload == workload && f.Variant == variant {
			cases[f.Backend] = append(cases[f.Backend], f.Params)
		}
	}
	return cases
}

func TestEveryRouteIsVerified(t *testing.T) {
	testenv.ValidateVulkan(t)
	config := Config{
		Settings: running("vp9-mc", "../docs/examples/idct"), Sizes: []uint64{1100},
		Params: map[string][]string{"memory": protocol.Memories, "chunks": {"1", "3"}, "wait": {"poll"}, "WG": {"64"}},
	}
	config.VerifyOnly = true
	set, summary := measured(t, config, nil)
	if summary.Failed > 0 {
		t.Errorf("%+v", summary)
	}
	for workload, want := range map[string][]string{
		"vp9-mc": {
			"", "wait=poll", "memory=pinned wait=poll", "chunks=3 memory=pinned wait=poll", "memory=mapped wait=poll",
			"memory=mapped-in wait=poll", "chunks=3 memory=mapped-in wait=poll", "memory=mapped-out wait=poll", "chunks=3 memory=mapped-out wait=poll",
		},
		// Its buffer is in place, so it cannot be mapped one way only.
		"idct8": {"WG=64", "WG=64 wait=poll", "WG=64 memory=pinned wait=poll", "WG=64 chunks=3 memory=pinned wait=poll", "WG=64 memory=mapped wait=poll"},
	} {
		cases := casesOf(set, workload, sample.Roundtrip)
		for _, backend := range []string{"vulkan", "opencl"} {
			if !slices.Equal(cases[backend], want) {
				t.Errorf("%s on %s: verified %q, want %q", workload, backend, cases[backend], want)
			}
		}
	}
}

func TestABatchThatCannotBeSplitIsSkippedAndNotFailed(t *testing.T) {
	config := Config{
		Settings: running("sort-u32", "../docs/examples/sum", "../docs/examples/vp9-mc"), Backends: []string{"vulkan"}, Sizes: []uint64{8192},
		Params: map[string][]string{"chunks": {"2"}, "WG": {"64"}},
	}
	config.VerifyOnly = true
	set, summary := measured(t, config, nil)
	for _, f := range set.Facts {
		if strings.Contains(f.Params, "chunks") && (f.Name != sample.FactSkipped || !strings.Contains(f.Value, "cannot be split")) {
			t.Errorf("%+v", f)
		}
	}
	if summary.Failed > 0 || summary.Skipped < 3 {
		t.Errorf("%+v", summary)
	}
}

func TestOnlyThePlainAndTheBestWayAreMeasured(t *testing.T) {
	config := Config{Settings: running("vp9-mc"), Backends: []string{"opencl"}, Sizes: []uint64{4096}, Rounds: 2}
	config.Quick, config.Warmup = true, -1
	set, _ := measured(t, config, nil)
	rounds := map[sample.Case]int{}
	for _, s := range set.Series {
		if s.Name == "" && s.Backend == "opencl" {
			rounds[s.Case]++
		}
	}
	for _, variant := range []string{sample.Resident, sample.Roundtrip, sample.Mixed} {
		cases := casesOf(set, "vp9-mc", variant)["opencl"]
		if len(cases) == 0 && variant == sample.Mixed { // it needs two cores
			continue
		}
		if len(cases) == 0 || len(cases) > 2 || cases[0] != "" {
			t.Errorf("%s: %q", variant, cases)
		}
		if variant == sample.Mixed && !strings.Contains(cases[len(cases)-1], "memory=") {
			t.Errorf("no mixed case pays for its data: %q", cases)
		}
	}
	if counts := slices.Compact(slices.Collect(maps.Values(rounds))); !slices.Equal(counts, []int{2}) {
		t.Errorf("every case should be in both rounds: %v", rounds)
	}
}

func TestFramesArePacedAtTheFramesSize(t *testing.T) {
	const fps, size = 200, 36 // blocks in 48x48 pixels
	config := Config{
		Settings: running("vp9-mc"), Backends: []string{"opencl"}, Sizes: []uint64{8, size}, Rounds: 1,
		Frame: kernels.Frame{Width: 48, Height: 48}, FPS: fps,
	}
	config.Iters, config.Warmup = 6, 1
	set, _ := measured(t, config, nil)
	paced := map[string]bool{}
	for _, s := range set.Series {
		if s.Name != "" || !strings.Contains(s.Params, "fps=200") {
			continue
		}
		paced[s.Variant] = true
		first, last := s.Points[0], s.Points[len(s.Points)-1]
		// A late frame may be followed at once by the next, but frames never get ahead of the rate.
		if s.Size != size || len(s.Points) != 6 || last.Reps != 1 || last.AtUs-first.AtUs < 3e6/fps {
			t.Errorf("%v: %+v", s.Case, s.Points)
		}
	}
	for _, variant := range []string{sample.Resident, sample.Roundtrip, sample.OneCore} {
		if !paced[variant] {
			t.Errorf("%s was not paced", variant)
		}
	}
}

func TestOneSpareCoreLeavesOnlyOneCore(t *testing.T) {
	set := verified(t, Config{Settings: running("vp9-mc"), Backends: []string{"opencl"}, Sizes: []uint64{64}, Cores: 1}, nil)
	for _, f := range set.Facts {
		if f.Variant == sample.AllCores || f.Variant == sample.Mixed {
			t.Errorf("%+v", f)
		}
	}
	if _, err := Prepare(t.Context(), Config{Settings: running("vp9-mc"), Cores: 1 << 16}); err == nil || !strings.Contains(err.Error(), "--cores") {
		t.Errorf("got %v", err)
	}
}

func TestAllVariantsOfASweepEndTogether(t *testing.T) {
	config := Config{Settings: running("sort-u32"), Backends: []string{"opencl"}, Rounds: 1, Params: map[string][]string{"wait": {"idle"}}}
	config.Quick, config.Iters, config.MaxMemory = true, 1, 5<<19 // the round trip needs the most, and meets this first
	set, _ := measured(t, config, nil)
	largest := map[string]uint64{}
	for _, s := range set.Series {
		largest[s.Variant] = max(largest[s.Variant], s.Size)
	}
	if ends := slices.Compact(slices.Collect(maps.Values(largest))); len(largest) < 3 || len(ends) != 1 || ends[0] >= 1<<20 {
		t.Errorf("the sweeps end at %v", largest)
	}
}

func TestAKernelsOwnParamIsNotAWayOfRunning(t *testing.T) {
	w := &kernels.Workload{UnitsPerFrame: 4, Sizes: []uint64{4}, Params: []kernels.Param{{Name: "chunks", Open: true}, {Name: "fps", Open: true}}}
	given := map[string][]string{"chunks": {"500"}, "fps": {"0"}}
	if err := checkParams(given, []*kernels.Workload{w}); err != nil {
		t.Error(err)
	}
	if ways, forced := forcedWays(w, sample.Roundtrip, gpu.Info{}, given); forced {
		t.Errorf("forced %v", ways)
	}
	if slices.ContainsFunc(slices.Concat(transfersOf(w, sample.Roundtrip, false)...), func(t protocol.Transfer) bool { return t.Chunks > 0 }) {
		t.Error("chunks are scouted")
	}
	if rates := (Config{}).frameRates(w, 4); rates != nil {
		t.Errorf("paced at %v", rates)
	}
}
