package page

import (
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"vkperf/analyze/diff"
	"vkperf/collect/sample"
	"vkperf/report/view"
)

func oneGPU(run string) *invented {
	return invent(run, 7, 8).gpu("vulkan", "GPU", sample.TypeDiscrete, 45e3, 1)
}

// slowedWhere multiplies the host times of the series that pass a test.
func (v *invented) slowedWhere(test func(sample.Series) bool, factor float64) *invented {
	for _, s := range v.Series {
		for i := range s.Points {
			if test(s) {
				s.Points[i].HostNs *= factor
			}
		}
	}
	return v
}

func TestFirstScreenOfAFailedDiffNamesItsFailingCases(t *testing.T) {
	t.Parallel()
	after := oneGPU("after").slowedWhere(func(s sample.Series) bool { return s.Workload == "fill" && s.Size >= 1<<26 }, 1.5).
		slowedWhere(func(s sample.Series) bool { return s.Variant == sample.AllCores }, 3) // which moves decisions, and does not gate
	after.facts(sample.Case{Backend: "vulkan", Workload: "copy", Variant: sample.Resident, Size: 4096}, sample.FactError, "device lost")
	tab := newTab(t, diffOf(t, oneGPU("before").Set, after.Set))
	screen := tab.firstScreen()
	wantText(t, screen, "Failed: 1 case now fails", "3 timings got slower", "3 slower", "Kernels", "Driver", "the same", "Machine", "the same", "copy resident 4,096", "device lost")
	for _, size := range []string{"67,108,864", "268,435,456", "1,073,741,824"} {
		wantText(t, screen, "fill resident "+size, "SLOWER")
	}
	if strings.Contains(screen, "better") || eval[int](tab, `document.querySelectorAll("#answer .plot:not(details *)").length`) != 3 {
		t.Errorf("the answer holds more than what failed, or lacks its charts:\n%s", screen)
	}
}

func TestAPassingDiffHasNothingRed(t *testing.T) {
	t.Parallel()
	after := oneGPU("after").slowedWhere(func(s sample.Series) bool { return s.Variant == sample.AllCores }, 3.68)
	tab := newTab(t, diffOf(t, oneGPU("before").Set, after.Set)).load()
	wantText(t, tab.text("main"), "Passed", "0 slower", "Findings that cannot fail it", "+2")
	if eval[int](tab, `document.querySelectorAll(".red").length`) > 0 {
		t.Error("a page that passes shows red")
	}
}

func TestTwoAPIsAreNamedAndBothClocksShareAChart(t *testing.T) {
	t.Parallel()
	set := typicalRun(8).Set
	d, err := diff.Compare(set, set, diff.Options{Threshold: diff.DefaultThreshold, Old: []string{"vulkan"}, New: []string{"opencl"}})
	must(t, err)
	tab := newTab(t, written(t, func(w io.Writer) error { return Write(w, view.Diff(d, view.Page)) })).load()
	tab.run("audit.unfold()")
	if text := tab.text("body"); !strings.HasPrefix(text, "Is OpenCL slower than Vulkan?") || strings.Contains(text, "Old") || strings.Contains(text, "New") {
		t.Errorf("the page does not go by the APIs' names:\n%.600s", text)
	}
	charts := eval[[]string](tab, `[...document.querySelectorAll("#sizes figure")].map((f) => f.querySelector("figcaption").textContent + f.querySelector(".legend").textContent)`)
	for _, workload := range []string{"filter", "transform", "sort"} {
		if !slices.ContainsFunc(charts, func(c string) bool {
			return strings.HasPrefix(c, workload) && strings.Contains(c, "Host clockDevice clock")
		}) {
			t.Errorf("no chart has both clocks of %s: %q", workload, charts)
		}
	}
}

func TestADeviceClockChartCountsOnlySamplesThatHaveOne(t *testing.T) {
	t.Parallel()
	run := func(name string, deviceNs float64) sample.Set {
		v := &invented{random: invent(name, 1, 1).random, run: name, rounds: 10, samples: 40}
		v.series(sample.Case{Backend: "vulkan", Workload: "k"}, sample.Resident, 1, "", 1e5)
		for i, p := range v.Series[0].Points {
			v.Series[0].Points[i].DeviceNs = []float64{math.NaN(), 1, 1, 1}[i%4] * deviceNs * p.HostNs / 1e5
		}
		return v.Set
	}
	tab := newTab(t, diffOf(t, run("a", 3e4), run("b", 6e4))).load()
	tab.run("audit.unfold()")
	wantText(t, tab.text("#answer figure"), "device clock", "Old\n\t\n300", "New\n\t\n300")
}
