package terminal

import (
	"bytes"
	"flag"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"vkperf/analyze"
	"vkperf/analyze/analyzetest"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/report/view"
)

var updateTerminal = flag.Bool("update-terminal", false, "rewrite testdata/terminal.txt")

func written(t *testing.T, r *verdict.Result, write func(io.Writer, *verdict.Result) error) string {
	t.Helper()
	var out bytes.Buffer
	if err := write(&out, r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func terminalAt(detail view.Detail) func(io.Writer, *verdict.Result) error {
	return func(w io.Writer, r *verdict.Result) error { return Write(w, view.Report(r, "", detail)) }
}

func warnings(w io.Writer, r *verdict.Result) error {
	return WriteWarnings(w, view.Report(r, "", view.Evidence))
}

func checkWidth(t *testing.T, text string) {
	t.Helper()
	for line := range strings.Lines(text) {
		if cellWidths.StringWidth(strings.TrimSuffix(line, "\n")) > Width {
			t.Errorf("too wide: %s", line)
		}
	}
}

func TestTerminalOfAWholeRun(t *testing.T) {
	const golden = "testdata/terminal.txt"
	r := verdict.Analyze(analyzetest.NoisyMachine().Set, verdict.Options{})
	got := written(t, r, terminalAt(view.Evidence)) + written(t, r, warnings)
	if *updateTerminal {
		if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(golden)
	if err != nil {
		t.Fatal(err)
	}
	if got != string(want) {
		t.Errorf("the output differs from %s; look at it with -update-terminal:\n%s", golden, got)
	}
	checkWidth(t, got+written(t, r, terminalAt(view.Everything)))
	if brief := written(t, r, terminalAt(view.Verdicts)); !strings.HasPrefix(got, brief) || strings.Contains(brief, "What does it cost") {
		t.Errorf("the verdicts alone are not the start of the whole:\n%s", brief)
	}
}

func TestOutputsDoNotDependOnRowOrder(t *testing.T) {
	lab := analyzetest.NoisyMachine()
	outputs := func() string {
		r := verdict.Analyze(lab.Set, verdict.Options{})
		return written(t, r, terminalAt(view.Everything))
	}
	want := outputs()
	slices.Reverse(lab.Series)
	slices.Reverse(lab.Facts)
	for _, s := range lab.Series {
		slices.Reverse(s.Points)
	}
	if outputs() != want {
		t.Error("reversing the rows changed the output")
	}
}

func hostileRun(text string) *verdict.Result {
	return verdict.Analyze(analyzetest.Hostile(text), verdict.Options{})
}

func TestControlCharactersReachNoOutput(t *testing.T) {
	r := hostileRun("a\x1b[2J\u009b\u202e\x7f\rb")
	for _, write := range []func(io.Writer, *verdict.Result) error{terminalAt(view.Everything), warnings} {
		if out := written(t, r, write); strings.ContainsAny(out, "\x1b\u009b\u202e\x7f\r") {
			t.Errorf("a control character got out:\n%q", out)
		}
	}
}

func TestAFootnoteNumberLeadsToItsWarning(t *testing.T) {
	lab := analyzetest.NewLab(1)
	lab.Warnings = []string{"a row was cut short"}
	lab.Line(lab.GPU("k", sample.Resident), 1000, 1, 1000)
	lab.Line(lab.CPU("k", sample.OneCore), 0, 10, 1000)
	for i, p := range lab.Series[0].Points {
		lab.Series[0].Points[i].HostNs *= 1 + 0.05*float64(p.Round)
	}
	r := verdict.Analyze(lab.Set, verdict.Options{})
	if out := written(t, r, terminalAt(view.Verdicts)); !strings.Contains(out, "GREEN 4.17 [2]") {
		t.Errorf("no mark on the ratio:\n%s", out)
	}
	if out := written(t, r, warnings); !strings.Contains(out, "warning 2: times drift up 29%") {
		t.Errorf("no such warning:\n%s", out)
	}
}

func TestManyDevicesAndASweepStayWithinTheTerminal(t *testing.T) {
	lab := analyzetest.NewLab(1)
	lab.RoundNoise = 0.05
	lab.Fact(sample.Case{}, sample.FactUnitsPerFrame, "32400")
	sizes := analyzetest.Sizes(1, 1<<22)
	for i := range 10 {
		lab.Run = "r" + strconv.Itoa(i)
		lab.Line(lab.CPU("k", sample.OneCore), 0, 7, sizes...)
		gpu := lab.GPU("k", sample.Resident)
		if i > 0 {
			lab.Fact(analyze.TargetOf(gpu).Case(), sample.FactType, sample.TypeSoftware)
		}
		for j, params := range []string{"group=256", "group=64"} {
			gpu.Params = params
			lab.Line(gpu, 50000, float64(1+j), sizes...)
		}
	}
	out := written(t, verdict.Analyze(lab.Set, verdict.Options{}), terminalAt(view.Everything))
	checkWidth(t, out)
	for _, want := range []string{"group=256, the best of 2", "vulkan:10 (software)", "interpolated"} {
		if !strings.Contains(out, want) {
			t.Errorf("no %q in:\n%s", want, out)
		}
	}
}

func TestVerdictsAloneCountTheWarningsThatTouchNone(t *testing.T) {
	lab := analyzetest.NewLab(1)
	lab.Line(lab.GPU("k", sample.Resident), 100, 1, 250, 500, 1000)
	lab.Line(lab.CPU("k", sample.OneCore), 0, 10, 250, 500, 1000)
	text := func() string {
		return written(t, verdict.Analyze(lab.Set, verdict.Options{}), func(w io.Writer, r *verdict.Result) error {
			return WriteWarnings(w, view.Report(r, "", view.Verdicts))
		})
	}
	drift := func(s sample.Series, step float64) {
		for i, p := range s.Points {
			s.Points[i].HostNs *= 1 + step*float64(p.Round)
		}
	}
	drift(lab.Series[0], 0.05)
	if got := text(); !strings.HasPrefix(got, "Not shown: 1 warning about") {
		t.Errorf("with a drift at the smallest size: %s", got)
	}
	drift(lab.Series[2], 0.07)
	if got := text(); !strings.HasPrefix(got, "warning 1: times drift") || !strings.Contains(got, "\nNot shown: 1 warning about") {
		t.Errorf("with one at the deciding size too: %s", got)
	}
}
