package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"vkperf/analyze"
	"vkperf/collect/sample"
)

func TestPartialOverlap(t *testing.T) {
	before, after := trial{}, trial{}.timed(onGPU, 1000)
	for size := range uint64(10) {
		before = before.timed(edited(onGPU, func(c *sample.Case) { c.Size += size }), 1000)
	}
	after = after.fact(edited(onGPU, func(c *sample.Case) { c.Size++ }), sample.FactSkipped, "too slow")
	d := mustCompare(t, before.Set, after.Set, Options{})
	if len(d.Changes) != 1 || len(d.OnlyOld) != 9 || len(d.OnlyNew) != 0 || d.OnlyOld[0].Reason != "skipped: too slow" || len(d.Lost[0].Series) != 9 {
		t.Errorf("%d compared, only old %v, %s", len(d.Changes), d.OnlyOld, d.Outcome)
	}
}

func TestRunsOfASideArePooled(t *testing.T) {
	again := edited(onGPU, func(c *sample.Case) { c.Run = "s" })
	two := trial{}.timed(onGPU, 1000).timed(again, 1010).
		fact(sample.Case{Run: "r"}, sample.FactLabel, "first").fact(sample.Case{Run: "s"}, sample.FactLabel, "second")
	rounds := func(set sample.Set, picks ...string) (int, []analyze.Warning) {
		d := mustCompare(t, set, set, Options{Old: picks})
		return d.Changes[0].Old.Rounds, d.Warnings
	}
	if n, warnings := rounds(two.Set); n != 14 || len(warnings) > 0 || two.Series[1].Points[0].Round != 1 {
		t.Errorf("pooled: %d rounds, %v, and the input's first round is %d", n, warnings, two.Series[1].Points[0].Round)
	}
	if n, _ := rounds(two.Set, "second"); n != 7 {
		t.Errorf("picked: %d rounds", n)
	}
	unlike := two.fact(onGPU, sample.FactKernelHash, "h1").fact(again, sample.FactKernelHash, "h2")
	if _, warnings := rounds(unlike.Set); !strings.Contains(fmt.Sprint(warnings), "old: runs that differ in kernel_hash are pooled") {
		t.Errorf("unlike runs: %v", warnings)
	}
	if _, err := Compare(two.Set, two.Set, Options{New: []string{"cuda"}}); err == nil || !strings.HasSuffix(err.Error(), "run r; run s; vulkan V3D") {
		t.Errorf("a pick of nothing: %v", err)
	}
}

func TestFailureStates(t *testing.T) {
	sized := func(size uint64) sample.Case { return edited(onGPU, func(c *sample.Case) { c.Size = size }) }
	before := trial{}.fact(sized(1), sample.FactError, "a").fact(sized(2), sample.FactError, "b").timed(sized(3), 5).fact(sized(4), sample.FactError, "not tried again")
	after := trial{}.fact(sized(1), sample.FactError, "c").timed(sized(2), 5).fact(sized(3), sample.FactError, "d")
	var got []string
	for _, f := range mustCompare(t, before.Set, after.Set, Options{}).Failures {
		got = append(got, fmt.Sprint(f.State, " ", f.Size, " ", f.Reason))
	}
	if want := []string{"new 3 d", "still 1 c", "fixed 2 b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDecisionsThatMove(t *testing.T) {
	// A frame is 1,000 units, for which a core takes 30 ms of the 33 that there are.
	side := func(fixedNs float64) sample.Set {
		tr := trial{}.fact(sample.Case{Run: "r", Workload: "blur"}, sample.FactUnitsPerFrame, "1000")
		for _, size := range []uint64{10, 100, 1000, 10_000} {
			resize := func(c *sample.Case) { c.Size = size }
			tr = tr.timed(edited(onGPU, resize), fixedNs+10_000*float64(size)).timed(edited(onCPU, resize), 30_000*float64(size))
		}
		return tr.Set
	}
	for _, tc := range []struct {
		before, after float64
		want          string
	}{
		{5e6, 5.02e6, ""},
		{5e6, 10e6, "break-even worse;"},
		{5e6, 40e6, "band worse;margin worse;break-even worse;"},
		{40e6, 5e6, "band better;margin better;break-even better;"},
	} {
		got := ""
		for _, move := range mustCompare(t, side(tc.before), side(tc.after), Options{}).Moves {
			got += string(move.Kind) + map[bool]string{true: " worse;", false: " better;"}[move.Worse]
		}
		if got != tc.want {
			t.Errorf("%v to %v: got %q, want %q", tc.before, tc.after, got, tc.want)
		}
	}
}

func TestFactsThatDiffer(t *testing.T) {
	run, device := sample.Case{Run: "r"}, analyze.TargetOf(onGPU).Case()
	side := func(values ...string) sample.Set {
		return trial{}.timed(onGPU, 1000).timed(edited(onGPU, func(c *sample.Case) { c.Size++ }), 1000).
			fact(run, sample.FactVersion, values[0]).fact(run, sample.FactFinished, values[0]).
			fact(run, sample.FactCommand, "vkperf collect -o "+values[0]).fact(device, sample.FactDriver, values[0]).
			fact(edited(device, func(c *sample.Case) { c.Workload = "blur" }), sample.FactKernelHash, values[0]).
			fact(device, sample.FactClock, values[1]).fact(device, sample.FactTemperature, values[2]).Set
	}
	got := mustCompare(t, side("a", "1980", "50"), side("b", "1400", "52"), Options{}).Facts
	want := []FactChange{
		{"", "", "", sample.FactVersion, "a", "b"},
		{"vulkan", "V3D", "", sample.FactClock, "1980", "1400"},
		{"vulkan", "V3D", "", sample.FactDriver, "a", "b"},
		{"vulkan", "V3D", "blur", sample.FactKernelHash, "a", "b"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
