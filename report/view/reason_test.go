package view

import (
	"strings"
	"testing"

	"vkperf/analyze/analyzetest"
	"vkperf/analyze/diff"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

func said(r *verdict.Result) string { return textOf(Report(r, "", Verdicts).Sections[0]) }

// textOf gives the sentences of a section, and the text of its tables.
func textOf(s Section) string {
	var parts []string
	table := func(t *Table) {
		for i := 0; t != nil && i < len(t.Rows); i++ {
			for _, c := range t.Rows[i].Cells {
				parts = append(parts, lists.Map(c.Lines, func(l Line) string { return join(" ", l.Badge, l.Text, l.Aside) })...)
			}
		}
	}
	for _, b := range s.Blocks {
		parts = append(parts, b.Title, b.Lead)
		for _, a := range b.Alerts {
			parts = append(parts, a.Title)
			parts = append(parts, lists.Map(a.Items, func(item Term) string { return item.Meaning })...)
		}
		table(b.Table)
		parts = append(parts, lists.Map(b.Terms, func(t Term) string { return t.Name + ": " + t.Meaning })...)
		for _, v := range b.Verdicts {
			parts = append(append(parts, v.Kernel+": "+v.Advice+v.Evidence), v.Remarks...)
			parts = append(parts, v.Others)
			table(v.Times)
			table(v.Figures)
			parts = append(parts, lists.Map(v.Audit, func(t Term) string { return t.Meaning })...)
		}
	}
	return join(" | ", parts...)
}

func wantSaid(t *testing.T, r *verdict.Result, wanted ...string) {
	t.Helper()
	text := said(r)
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func read(t *testing.T, options verdict.Options, paths ...string) *verdict.Result {
	set, err := sample.ReadFiles(paths, nil)
	if err != nil {
		t.Fatal(err)
	}
	return verdict.Analyze(set, options)
}

func TestWhatAVerdictMustSay(t *testing.T) {
	for _, c := range []struct {
		files   string
		options verdict.Options
		wanted  []string
	}{
		{"runs-old runs-new", verdict.Options{}, []string{"mc: Keep it on the CPU", "The later run, a2-new, decides", "it would have to be at least 2.01 times faster"}},
		{"runs-old runs-failed", verdict.Options{}, []string{"Left out: mc, which failed."}},
		{"budget-cpu-only", verdict.Options{}, []string{"With no GPU version: entropy.", "MISSES 0.841×", "entropy 38.8 ms on the CPU, idct 403 µs on the GPU"}},
		{"budget-other-api", verdict.Options{}, []string{"Measured through another API: "}},
		{"frame-not-measured", verdict.Options{}, []string{"Unsure, leaning by extrapolation to the GPU from 11,600 units: at 4,096 units", "32,400 units, lies outside"}},
		{"frame-not-measured", verdict.Options{}, []string{"; the figures are from 4,096 units)"}},
		{"frame-not-measured", verdict.Options{FPS: 1e5}, []string{"Neither meets the frame's deadline in batches of 4,096 units."}},
		{"roundtrip-short", verdict.Options{}, []string{"Transfers were not measured at that size", "0.568 | 0.561 to 0.574 | at 1,024 units"}},
		{"cpu-params", verdict.Options{}, []string{"as long as all 8 cores", "so no tuning can win"}},
		{"batch-outlasts-frame", verdict.Options{Batch: 1 << 20}, []string{"25.7× | in a short burst; but one batch takes longer than a frame"}},
		{"heats-up", verdict.Options{FPS: 80}, []string{"MISSES 0.962×", "from the later, slower samples"}},
		{"slow-compile", verdict.Options{}, []string{"It takes 1,010 batches to repay compiling"}},
		{"three-stages", verdict.Options{}, []string{"each pays for its own transfers"}},
	} {
		paths := lists.Map(strings.Fields(c.files), func(name string) string { return "../../analyze/testdata/verdicts/" + name + ".csv.gz" })
		wantSaid(t, read(t, c.options, paths...), c.wanted...)
	}
}

func TestEveryMachineHasItsVerdictsUnderItsName(t *testing.T) {
	text := said(read(t, verdict.Options{}, "../../analyze/testdata/pi5-published.csv", "../../analyze/testdata/h100-format1.csv.gz"))
	machines := strings.Split(text, "| On ")
	if len(machines) < 3 || strings.Count(text, "vp9-mc: ") != 2 || !strings.Contains(text, "On V3D 7.1 with Cortex-A76 | vp9-idct8: ") || !strings.Contains(text, "On NVIDIA H100") {
		t.Error(text)
	}
}

func TestAPacedVerdictSaysWhatToBuild(t *testing.T) {
	lab := analyzetest.NewLab(1)
	lab.Fact(sample.Case{Workload: "k"}, sample.FactUnit, "pixel", sample.FactUnitsPerFrame, "2073600", sample.FactFrameSizes, "1280x720 1920x1080", sample.FactReference, "opencl k.cl")
	lab.Fact(lab.CPU("", ""), sample.FactCores, "16")
	for _, row := range []struct {
		sample.Case
		params      string
		ns, pacedNs float64
	}{
		{lab.GPU("k", sample.Roundtrip), "", 700e3, 1300e3}, {lab.GPU("k", sample.Roundtrip), " memory=mapped wait=poll", 130e3, 200e3},
		{lab.CPU("k", sample.OneCore), "", 320e3, 600e3}, {lab.CPU("k", sample.AllCores), "", 20e3, 300e3},
	} {
		row.Params = strings.TrimSpace(row.params)
		lab.Line(row.Case, 0, row.ns/2073600, 921600, 2073600)
		row.Params = "fps=30" + row.params
		lab.Line(row.Case, row.pacedNs, 0, 2073600)
		lab.Fact(row.Case, sample.FactCPUTime, "190000")
	}
	wantSaid(t, verdict.Analyze(lab.Set, verdict.Options{}),
		"k: Run it on the GPU: at 1920×1080 a frame and 30 fps, the GPU is 1.50 times as fast as all 16 cores, transfers included, if you keep the data in mapped memory, and poll.",
		"With ordinary memory and the usual wait it takes 4.33 times as long as the CPU.", "hardly matters", "Back to back, the answer would be the CPU.",
		"GPU + transfers (mapped, poll) | 200 µs | 200 µs | 0/35 | 190 µs | 130 µs", "checked against opencl k.cl")
	wantSaid(t, verdict.Analyze(lab.Set, verdict.Options{FPS: 60}), "Keep it on the CPU", "no paced times decide at this size and 60 fps")
}

func TestSeparateRunsAndUnusedRowsAreNamed(t *testing.T) {
	lab := analyzetest.NewLab(1)
	lab.Line(lab.GPU("k", sample.Resident), 100, 1, 500, 1000)
	lab.Line(lab.GPU("k", "tiled"), 100, 1, 500, 1000)
	lab.Run = "r2"
	lab.Line(lab.CPU("k", sample.OneCore), 0, 10, 500, 1000)
	wantSaid(t, verdict.Analyze(lab.Set, verdict.Options{}), "timed in separate runs, r1 and r2", "no decision uses the rows of")
}

func TestADiffSaysWhatItLostAndWhatItAllows(t *testing.T) {
	samples := func(name string) sample.Set {
		set, err := sample.ReadFiles([]string{"../../analyze/testdata/diff/" + name + ".csv.gz"}, nil)
		if err != nil {
			t.Fatal(err)
		}
		return set
	}
	for name, want := range map[string]string{
		"no-roundtrip": "mc roundtrip", "frame-skipped": "32,400", "unverified": "verification, at sizes", "param-added": "the workload",
		"interrupted": "Cut short", "other-baseline": "put down to the host's own speed",
	} {
		d, err := diff.Compare(samples("old"), samples(name), diff.Options{Threshold: diff.DefaultThreshold})
		if err != nil {
			t.Fatal(err)
		}
		if text := textOf(Diff(d, Evidence).Sections[0]); !strings.Contains(text, want) {
			t.Errorf("%s: no %q in:\n%s", name, want, text)
		}
	}
}

func TestASoftwareDeviceWithNoFiguresRaisesNoAlert(t *testing.T) {
	lab := analyzetest.NewLab(1)
	lab.Line(lab.GPU("k", sample.Resident), 100, 1, 1000)
	other := sample.Case{Run: lab.Run, Backend: "opencl", Device: "PoCL"}
	lab.Fact(other, sample.FactType, sample.TypeSoftware, sample.FactSkipped, "no source")
	if text := said(verdict.Analyze(lab.Set, verdict.Options{})); strings.Contains(text, "Software device") {
		t.Error(text)
	}
}
