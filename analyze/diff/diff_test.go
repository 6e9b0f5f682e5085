package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// A trial builds one side of a comparison.
type trial struct{ sample.Set }

var (
	onGPU = sample.Case{Run: "r", Backend: "vulkan", Device: "V3D", Workload: "blur", Variant: sample.Resident, Size: 1000}
	onCPU = sample.Case{Run: "r", Backend: sample.BackendCPU, Device: "A76", Workload: "blur", Variant: sample.OneCore, Size: 1000}
)

func edited(c sample.Case, edit func(*sample.Case)) sample.Case { edit(&c); return c }

// steadily gives seven round medians within 1% of ns.
func steadily(ns float64) []float64 {
	return []float64{ns, 1.01 * ns, 0.99 * ns, 1.005 * ns, 0.995 * ns, 1.002 * ns, 0.998 * ns}
}

func (tr trial) named(c sample.Case, name string, rounds ...float64) trial {
	s := sample.Series{Case: c, Name: name}
	for i, ns := range rounds {
		s.Points = append(s.Points, sample.Point{Round: int32(i + 1), Reps: 1, AtUs: nan, HostNs: ns, DeviceNs: nan})
	}
	tr.Series = append(slices.Clip(tr.Series), s)
	return tr
}

func (tr trial) timed(c sample.Case, ns float64) trial { return tr.named(c, "", steadily(ns)...) }

func (tr trial) fact(c sample.Case, name, value string) trial {
	tr.Facts = append(slices.Clip(tr.Facts), sample.Fact{Case: c, Name: name, Value: value})
	return tr
}

func mustCompare(t *testing.T, before, after sample.Set, options Options) *Result {
	t.Helper()
	options.Threshold = cmp.Or(options.Threshold, DefaultThreshold)
	d, err := Compare(before, after, options)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestATimingThatCannotFailDoesNotPass(t *testing.T) {
	other := edited(onGPU, func(c *sample.Case) { c.Workload = "other" })
	steady := []float64{1000, 1001, 1002, 1003, 1004, 1005, 1006}
	withOneRound := func(c sample.Case, name string, ns float64) sample.Set {
		return trial{}.named(onGPU, "", steady...).named(c, name, ns).Set
	}
	if d := mustCompare(t, withOneRound(other, "", 1000), withOneRound(other, "", 10000), Options{}); d.Outcome != Undecided || d.Unjudged() != 1 {
		t.Errorf("a kernel with one round: %s, with %d unjudged", d.Outcome, d.Unjudged())
	}
	if d := mustCompare(t, withOneRound(onGPU, sample.HostCompile, 1000), withOneRound(onGPU, sample.HostCompile, 10000), Options{}); d.Outcome != Passed {
		t.Errorf("one round of what does not gate: %s", d.Outcome)
	}
}

func TestDiffOfRealRuns(t *testing.T) {
	var runs []sample.Set
	for _, path := range []string{"../testdata/h100-a.csv.gz", "../testdata/h100-b.csv.gz"} {
		set, err := sample.ReadFiles([]string{path}, nil)
		if err != nil {
			t.Fatal(err)
		}
		runs = append(runs, set)
	}
	called := func(d *Result) []Change {
		return lists.Filter(d.Changes, func(c Change) bool { return c.Verdict == stats.Slower || c.Verdict == stats.Faster })
	}
	for side, before := range runs {
		after := runs[1-side]
		if d := mustCompare(t, before, after, Options{}); len(d.Changes) != 8 || len(called(d)) > 0 || d.Outcome != Passed {
			t.Errorf("unchanged: %d changes, %v called, %s", len(d.Changes), called(d), d.Outcome)
		}
		for i, s := range after.Series {
			slowed := sample.Set{Series: slices.Clone(after.Series), Facts: after.Facts}
			slowed.Series[i].Points = slices.Clone(s.Points)
			for j := range s.Points {
				slowed.Series[i].Points[j].HostNs *= 1.25
			}
			d := mustCompare(t, before, slowed, Options{})
			s.Run = pooledRun
			// Fence waits differ by 16% between the unchanged runs, which leaves 7% of the 25 one way round.
			if side == 1 && s.Params == "wait=fence" {
				if len(called(d)) > 0 || d.Changes[0].New.Case != s.Case || d.Changes[0].Verdict != stats.Unsettled {
					t.Errorf("a change within the noise is %v", d.Changes[0])
				}
			} else if got := called(d); len(got) != 1 || got[0].New.Case != s.Case || got[0].Verdict != stats.Slower || d.Outcome != Failed {
				t.Errorf("side %d, %v a quarter slower: %d called, %s; first %v", side, s.Case, len(got), d.Outcome, d.Changes[0].Change)
			}
		}
	}
}

func TestDiffOutcomes(t *testing.T) {
	var (
		base     = trial{}.timed(onGPU, 1000).timed(onCPU, 1000)
		other    = func(c sample.Case) sample.Case { c.Workload = "sharpen"; return c }
		renamed  = edited(onGPU, func(c *sample.Case) { c.Device = "V3D 7.1" })
		second   = edited(onGPU, func(c *sample.Case) { c.Device = "V3D #2" })
		software = edited(onGPU, func(c *sample.Case) { c.Device = "llvmpipe" })
		larger   = edited(onGPU, func(c *sample.Case) { c.Size = 2000 })
		mixed    = edited(onGPU, func(c *sample.Case) { c.Variant = sample.Mixed })
		openCL   = edited(onGPU, func(c *sample.Case) { c.Backend = "opencl" })
		fallback = trial{}.timed(software, 1000).timed(onCPU, 1000).fact(analyze.TargetOf(software).Case(), sample.FactType, sample.TypeSoftware)
		failing  = trial{}.timed(onCPU, 1000).fact(onGPU, sample.FactVerified, sample.VerifiedFailed)
		noisy    = trial{}.named(onGPU, "", 900, 950, 1000, 1050, 1100, 1150, 1200)
		both     = base.timed(openCL, 1300)
	)
	for _, tc := range []struct {
		name          string
		before, after trial
		options       Options
		want          string
	}{
		{"unchanged", base, base, Options{Strict: true}, "passed []"},
		{"slower GPU", base, trial{}.timed(onGPU, 1100).timed(onCPU, 1000), Options{}, "failed [{slower 1}]"},
		{"within a threshold", base, trial{}.timed(onGPU, 1100).timed(onCPU, 1000), Options{Threshold: 0.2}, "passed"},
		{"faster GPU", base, trial{}.timed(onGPU, 500).timed(onCPU, 1000), Options{Strict: true}, "passed"},
		{"slower baseline", base, trial{}.timed(onGPU, 1000).timed(onCPU, 2000), Options{}, "passed"},
		{"slower mixed window", base.timed(mixed, 500), base.timed(mixed, 900), Options{}, "passed"},
		{"slower CPU alone", trial{}.timed(onCPU, 1000), trial{}.timed(onCPU, 2000), Options{}, "failed [{slower 1}]"},
		{"slower section", base.named(onGPU, "scan", steadily(100)...), base.named(onGPU, "scan", steadily(200)...), Options{}, "passed"},
		{"slower section alone", trial{}.named(onGPU, "scan", steadily(100)...), trial{}.named(onGPU, "scan", steadily(200)...), Options{}, "failed"},
		{"unsure", noisy, noisy, Options{}, "passed []"},
		{"unsure and strict", noisy, noisy, Options{Strict: true}, "failed [{unsure 1}]"},
		{"new failure", base, failing, Options{AllowMissing: true}, "failed [{new-failures 1}]"},
		{"new failure and nothing else", trial{}.timed(onGPU, 1), trial{}.fact(onGPU, sample.FactError, "lost"), Options{}, "failed [{new-failures 1}]"},
		{"device will not open", base, trial{}.timed(onCPU, 1000).fact(analyze.TargetOf(onGPU).Case(), sample.FactError, "no"), Options{}, "failed [{new-failures 1}]"},
		{"old failure", failing, failing, Options{}, "passed"},
		{"lost workload", base.timed(other(onGPU), 5), base, Options{}, "failed [{lost-workloads 1}]"},
		{"only sections left", base, trial{}.named(onGPU, "scan", 1).timed(onCPU, 1000), Options{}, "failed [{lost-workloads 1}]"},
		{"lost and allowed", base.timed(other(onGPU), 5), base, Options{AllowMissing: true}, "passed"},
		{"lost baseline", base, trial{}.timed(onGPU, 1000), Options{}, "passed"},
		{"lost size", base.timed(larger, 2000), base, Options{}, "failed [{lost-cases 1}]"},
		{"the end of a default sweep", base.timed(larger, 2000), base.fact(larger, sample.FactSkipped, sample.SkippedPastSweep+": too long"), Options{}, "passed"},
		{"the same, at the deciding size", base.timed(larger, 2000), base.fact(larger, sample.FactSkipped, sample.SkippedPastSweep), Options{Options: verdict.Options{Batch: 2000}}, "failed [{lost-cases 1}]"},
		{"lost mixed window", base.timed(mixed, 500), base, Options{}, "passed"},
		{"old run cut short", base.fact(sample.Case{Run: "r"}, sample.FactStarted, "2027-01-02"), base, Options{AllowMissing: true}, "failed [{cut-short 1}]"},
		{"new workload", base, base.timed(other(onGPU), 5), Options{}, "passed"},
		{"renamed device", base, trial{}.timed(renamed, 1200), Options{}, "failed [{slower 1}]"},
		{"two devices are not guessed at", base.timed(second, 5), base.timed(renamed, 5), Options{}, "failed [{lost-devices 1}]"},
		{"silent fallback", base, fallback, Options{}, "failed [{lost-devices 1}]"},
		{"fallback, even if picked", base, fallback, Options{Old: []string{"vulkan"}, New: []string{"vulkan"}}, "nothing-compared [{lost-devices 1}]"},
		{"no size in common", trial{}.timed(onGPU, 1), trial{}.timed(larger, 1), Options{}, "nothing-compared"},
		{"no GPU case in common", base, trial{}.timed(larger, 1).timed(onCPU, 1000), Options{}, "failed [{lost-workloads 1}]"},
		{"the same, allowed", base, trial{}.timed(larger, 1).timed(onCPU, 1000), Options{AllowMissing: true}, "nothing-compared"},
		{"back ends are not guessed at", base, trial{}.timed(openCL, 1000).timed(onCPU, 1000), Options{}, "failed [{lost-devices 1}]"},
		{"back ends picked", both, both, Options{Old: []string{"Vulkan"}, New: []string{"v3d", "opencl"}}, "failed [{slower 1}]"},
	} {
		if d := mustCompare(t, tc.before.Set, tc.after.Set, tc.options); !strings.HasPrefix(summary(d), tc.want) {
			t.Errorf("%s: got %q, want %q", tc.name, summary(d), tc.want)
		}
	}
}

func TestDiffVerdicts(t *testing.T) {
	flat := func(ns float64) []float64 { return slices.Repeat([]float64{ns}, 7) }
	for _, tc := range []struct {
		name          string
		before, after []float64
		tickNs        string
		want          stats.Direction
	}{
		{"no variance", flat(1000), flat(1000), "0", stats.Same},
		{"no variance, slower", flat(1000), flat(1100), "0", stats.Slower},
		{"one tick of a coarse clock", flat(2000), flat(3000), "1000", stats.Unsettled},
		{"many ticks", flat(2000), flat(9000), "1000", stats.Slower},
		{"one round", []float64{1000}, []float64{5000}, "0", stats.Unsettled},
		{"gross in three noisy rounds", []float64{900, 1000, 1100}, []float64{2700, 3000, 3600}, "0", stats.Slower},
		{"small in three rounds", []float64{980, 1000, 1020}, []float64{1050, 1080, 1100}, "0", stats.Unsettled},
		{"a stray process hides nothing", append(steadily(1000)[:6], 2800), steadily(1150), "0", stats.Slower},
		{"a stray process is no change", steadily(1000), append(steadily(1000)[:6], 2800), "0", stats.Same},
		{"two levels", append(flat(1000)[:5], 1400, 1400), append(flat(1400)[:5], 1000, 1000), "0", stats.Unsettled},
	} {
		clock := trial{}.fact(sample.Case{Run: "r"}, sample.FactHostResolution, tc.tickNs)
		d := mustCompare(t, clock.named(onGPU, "", tc.before...).Set, clock.named(onGPU, "", tc.after...).Set, Options{})
		if got := d.Changes[0]; got.Verdict != tc.want {
			t.Errorf("%s: got %s at %v, want %s", tc.name, got.Verdict, got.Change, tc.want)
		}
	}
}

func TestASlowerHostExplainsOnlyItsOwnPart(t *testing.T) {
	variant := func(name string) sample.Case { return edited(onGPU, func(c *sample.Case) { c.Variant = name }) }
	kernel := func(hostNs, deviceNs float64) trial {
		tr := trial{}.timed(onGPU, hostNs)
		for i, ns := range steadily(deviceNs) {
			tr.Series[0].Points[i].DeviceNs = ns
		}
		return tr
	}
	trip := func(ns float64) trial { return trial{}.timed(variant(sample.Roundtrip), ns) }
	for _, tc := range []struct {
		name          string
		before, after trial
		cpu           float64 // the baseline's new time over its old
		want          Outcome
	}{
		{"a round trip, on a steady host", trip(1000), trip(1300), 1, Failed},
		{"a round trip, with the host", trip(1000), trip(1300), 1.3, Passed},
		{"a round trip, beyond the host", trip(1000), trip(1600), 1.3, Failed},
		{"a round trip, against the host", trip(1000), trip(1300), 0.7, Failed},
		{"a round trip, beyond the cap", trip(1000), trip(2000), 3, Failed},
		{"a kernel's wait", kernel(1000, 100), kernel(1270, 100), 1.3, Passed},
		{"a kernel itself", kernel(1000, 100), kernel(1300, 130), 1.3, Failed},
		{"more than a kernel's wait", kernel(1000, 900), kernel(1270, 900), 1.3, Failed},
		{"a kernel with no device time", trial{}.timed(onGPU, 1000), trial{}.timed(onGPU, 1300), 1.3, Failed},
	} {
		d := mustCompare(t, tc.before.timed(onCPU, 1000).Set, tc.after.timed(onCPU, 1000*tc.cpu).Set, Options{})
		warned := slices.ContainsFunc(d.Warnings, func(w analyze.Warning) bool { return w.Kind == analyze.WarnDrift })
		blamed := slices.ContainsFunc(d.Changes, func(c Change) bool { return c.HostMayExplain })
		if d.Outcome != tc.want || warned != (tc.cpu != 1) || tc.want == Passed && !blamed {
			t.Errorf("%s: %s Warned %v, and blamed the host %v", tc.name, summary(d), warned, blamed)
		}
	}
}

func TestManySamplesMakeNoFalseRegression(t *testing.T) {
	for _, rounds := range []int{1, 7, 10_000} {
		side := func(ns float64) sample.Set {
			s := sample.Series{Case: onGPU}
			for i := range 10_000 {
				s.Points = append(s.Points, sample.Point{Round: int32(1 + i%rounds), Reps: 1, AtUs: nan, HostNs: ns + float64(i%5), DeviceNs: nan})
			}
			return sample.Set{Series: []sample.Series{s}}
		}
		want := stats.Same
		if rounds == 1 {
			want = stats.Unsettled
		}
		if got := mustCompare(t, side(10_000), side(10_030), Options{}).Changes[0].Verdict; got != want {
			t.Errorf("%d rounds: got %s, want %s", rounds, got, want)
		}
	}
}

func TestRoundsNeededWouldSettleIt(t *testing.T) {
	rounds := []float64{900, 950, 980, 1000, 1020, 1050, 1100}
	compare := func(factor float64, copies int) Change {
		slowed := slices.Clone(rounds)
		for i := range slowed {
			slowed[i] *= factor
		}
		return mustCompare(t, trial{}.named(onGPU, "", slices.Repeat(rounds, copies)...).Set, trial{}.named(onGPU, "", slices.Repeat(slowed, copies)...).Set, Options{}).Changes[0]
	}
	for factor, want := range map[float64]stats.Direction{1.01: stats.Same, 1.09: stats.Slower} {
		first := compare(factor, 1)
		if later := compare(factor, (first.RoundsNeeded+6)/7+1); first.Verdict != stats.Unsettled || first.RoundsNeeded <= 7 || first.RoundsNeeded > 50 || later.Verdict != want {
			t.Errorf("x%v: %s, then %s after %d rounds", factor, first.Verdict, later.Verdict, first.RoundsNeeded)
		}
	}
	if got := compare(1.05, 1).RoundsNeeded; got != 0 {
		t.Errorf("a change at the threshold needs %d rounds", got)
	}
}

func summary(d *Result) string { return fmt.Sprint(d.Outcome, " ", d.Causes) }
