package page

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"vkperf/analyze"
	"vkperf/analyze/diff"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
	"vkperf/report/markdown"
	"vkperf/report/terminal"
	"vkperf/report/view"
)

func TestSizeDoesNotGrowWithSamples(t *testing.T) {
	t.Parallel()
	few, many := reportOf(t, typicalRun(20).Set, verdict.Options{}), reportOf(t, typicalRun(100).Set, verdict.Options{})
	if len(many) > 2e6 || len(many) > len(few)*101/100 {
		t.Errorf("%d bytes with 20 samples a round, and %d with 100", len(few), len(many))
	}
	if bytes.Contains(many, []byte("WebAssembly")) {
		t.Error("the page mentions WebAssembly")
	}
}

func TestSameSamplesGiveSameBytes(t *testing.T) {
	t.Parallel()
	set := failedRun().Set
	first, firstDiff := reportOf(t, set, verdict.Options{}), diffOf(t, set, slowed(set, "fill", 2))
	random := rand.New(rand.NewPCG(1, 2))
	random.Shuffle(len(set.Facts), func(i, j int) { set.Facts[i], set.Facts[j] = set.Facts[j], set.Facts[i] })
	if !bytes.Equal(first, reportOf(t, set, verdict.Options{})) || !bytes.Equal(firstDiff, diffOf(t, set, slowed(set, "fill", 2))) {
		t.Error("a second page differs from the first")
	}
}

func markdownOf(t *testing.T, set sample.Set, title string) string {
	return string(written(t, func(w io.Writer) error {
		return markdown.Write(w, view.Report(verdict.Analyze(set, verdict.Options{}), title, view.Verdicts))
	}))
}

func TestMarkdownIsTheFirstScreen(t *testing.T) {
	wantText(t, markdownOf(t, pi5(t), ""), "# "+view.DefaultTitle, "33.3 ms for 1920×1080 at 30 fps", "30.5 ms", "1.09×",
		"vp9-idct8", "YELLOW? 0.918", "not measured", "7.72×", "13% slower than one core", "**Verified**: no", "ORANGE? 0.407", "10.1×", "RED? 0.0673", "1.45×")
	wantText(t, markdownOf(t, failedRun().Set, ""), "> **FAILED: 2 cases.**", "> **Software device.**", "> - **deblock**: it has no source", "## Frame budget", "### filter: UNSURE")
}

func TestOneBrokenKernelDoesNotHideAnother(t *testing.T) {
	v := invent("broken", 1, 1)
	for _, size := range blockSizes {
		v.facts(sample.Case{Backend: "vulkan", Workload: "filter", Size: size}, sample.FactError, fmt.Sprint("lost at ", size))
	}
	v.facts(sample.Case{Backend: "vulkan", Workload: "sort"}, sample.FactError, "hung")
	wantText(t, markdownOf(t, v.Set, ""), "FAILED: 13 cases", "**filter 1 on Vulkan, and 11 more cases**: lost at 1\n> - **sort on Vulkan**: hung")
	wantText(t, string(reportOf(t, v.Set, verdict.Options{})), `id="setup"`, "lost at 1048576")
}

func TestMarkdownKeepsNamesAsText(t *testing.T) {
	const name = "<img src=x> a|b\n# [c](d) `e`"
	text := markdownOf(t, named(name, name), name)
	for _, markup := range []string{"<img", "a|b", "\n# ", "[c]", " `e"} {
		if strings.Contains(text, markup) {
			t.Errorf("%q is not escaped in:\n%s", markup, text)
		}
	}
	wantText(t, text, `# &lt;img src=x&gt; a\|b \# \[c\](d)`, "### &lt;img")
}

var download = regexp.MustCompile(`base64,[^"]*`)

// Files from other benchmarks hold any mix of variants, clocks, facts and times.
func TestAnySamplesGiveAPage(t *testing.T) {
	t.Parallel()
	times := rapid.SampledFrom([]float64{math.NaN(), 0, 0.001, 1000, 1000, 1001, 5e4, 3e6, 1e15})
	cases := rapid.Custom(func(t *rapid.T) sample.Series {
		s := sample.Series{Name: rapid.SampledFrom([]string{"", "", "", "", "a/b", sample.SideGPU, sample.HostCompile}).Draw(t, "name"), Case: sample.Case{
			Run: "r", Backend: "vulkan", Device: "d", Workload: rapid.SampledFrom([]string{"k", "k", "k", "copy", analyze.Dispatch}).Draw(t, "workload"),
			Params:  rapid.SampledFrom([]string{"", "", "", "group=2", "wait=poll", "memory=mapped", "fps=30", "fps=30 wait=poll"}).Draw(t, "params"),
			Variant: rapid.SampledFrom([]string{sample.Resident, sample.Roundtrip, sample.OneCore, sample.AllCores, sample.Mixed, "tiled", sample.Noop, sample.Chain}).Draw(t, "variant"),
			Size:    rapid.SampledFrom([]uint64{1, 3, 100, 100, 4096, 1 << 62}).Draw(t, "size"),
		}}
		if s.Variant == sample.OneCore || s.Variant == sample.AllCores {
			s.Backend = sample.BackendCPU
		}
		hostNs, deviceNs, spread := times.Draw(t, "host"), times.Draw(t, "device"), rapid.Float64Range(0, 2).Draw(t, "spread")
		for i := range rapid.SampledFrom([]int32{1, 2, 14}).Draw(t, "samples") {
			s.Points = append(s.Points, sample.Point{Round: 1 + i/2, Reps: 1, HostNs: hostNs * (1 + spread*float64(i)), DeviceNs: deviceNs})
		}
		return s
	})
	facts := []sample.Fact{
		{Case: sample.Case{Workload: "k"}, Name: sample.FactUnitsPerFrame, Value: "100"},
		{Case: sample.Case{Workload: "copy"}, Name: sample.FactKind, Value: sample.KindBandwidth}, {Name: sample.FactBytesPerUnit, Value: "2"},
	}
	for seed := range 40 {
		set := sample.Set{Series: rapid.SliceOfN(cases, seed, 3*seed).Example(seed), Facts: facts}
		for _, page := range [][]byte{reportOf(t, set, verdict.Options{}), written(t, func(w io.Writer) error {
			return terminal.Write(w, view.Report(verdict.Analyze(set, verdict.Options{}), "", view.Everything))
		}), diffOf(t, set, slowed(set, "k", 3))} {
			own, _, _ := strings.Cut(string(page), "<footer>")
			for _, broken := range []string{"NaN", "Inf ", "Inf<", "Inf%", "ZgotmplZ", "%!", " - times", "at 0 units"} {
				if before, _, found := strings.Cut(download.ReplaceAllString(own, ""), broken); found {
					t.Errorf("seed %d: %s%s", seed, before[max(len(before)-80, 0):], broken)
				}
			}
		}
	}
}

func BenchmarkHTML(b *testing.B) {
	result := verdict.Analyze(readSet(b, "../../docs/h100.csv.gz"), verdict.Options{})
	for b.Loop() {
		must(b, writeReport(io.Discard, result, ""))
	}
}

var figurePattern = regexp.MustCompile(`[-+]?\d[\d,]*(\.\d+)?(%|×| [pnµm]?s\b)?`)

func figuresIn(text string) []string {
	text = regexp.MustCompile(`\[[\d,]+\]`).ReplaceAllString(strings.Join(strings.Fields(text), " "), "") // the numbers of warnings
	figures := figurePattern.FindAllString(text, -1)
	for i := range figures {
		figures[i] = strings.TrimSuffix(figures[i], ",")
	}
	return slices.Compact(slices.Sorted(slices.Values(figures)))
}

func TestTerminalMarkdownAndPageGiveTheSameFigures(t *testing.T) {
	t.Parallel()
	typical := typicalRun(8).Set
	compared, err := diff.Compare(typical, slowed(typical, "sort", 1.5), diff.Options{Threshold: diff.DefaultThreshold})
	must(t, err)
	for name, document := range map[string]view.Document{
		"typical": view.Report(verdict.Analyze(typical, verdict.Options{}), "", view.Evidence),
		"pi5":     view.Report(verdict.Analyze(pi5(t), verdict.Options{}), "", view.Evidence),
		"diff":    view.Diff(compared, view.Evidence),
	} {
		tab := newTab(t, written(t, func(w io.Writer) error { return Write(w, document) })).load()
		// Only the page has axes, and words on how to read its charts. A terminal has its warnings apart.
		tab.run(`audit.unfold(); document.querySelectorAll(".axis, .drawing, .marks, .notes, .lead, summary, sup").forEach((part) => part.remove())`)
		onPage := figuresIn(tab.text("main"))
		inTerminal := figuresIn(string(written(t, func(w io.Writer) error { return terminal.Write(w, document) })))
		inMarkdown := figuresIn(string(written(t, func(w io.Writer) error { return markdown.Write(w, document) })))
		if len(onPage) < 40 {
			t.Errorf("%s: the page has only the figures %q", name, onPage)
		}
		for _, check := range []struct {
			what      string
			some, all []string
		}{{"the terminal lacks the page's", onPage, inTerminal}, {"Markdown lacks the terminal's", inTerminal, inMarkdown}} {
			if missing := lists.Filter(check.some, func(figure string) bool { return !slices.Contains(check.all, figure) }); len(missing) > 0 {
				t.Errorf("%s: %s %q", name, check.what, missing)
			}
		}
	}
}

func TestAHundredMachinesStayUnderFiveMegabytes(t *testing.T) {
	t.Parallel()
	var all sample.Set
	for i := range 100 {
		v := invent(fmt.Sprint("run", i), 2, 1).gpu("vulkan", fmt.Sprint("Example Graphics Accelerator ", i), sample.TypeDiscrete, 45e3, 1+float64(i)/10)
		for _, s := range slices.Clone(v.Series) {
			if s.Workload == "filter" || s.Workload == "sort" {
				s.Workload += "-2"
				v.Series = append(v.Series, s)
			}
		}
		all.Series, all.Facts = append(all.Series, v.Series...), append(all.Facts, v.Facts...)
	}
	page := reportOf(t, all, verdict.Options{})
	if verdicts := bytes.Count(page, []byte(`class="verdict"`)); len(page) > 5e6 || verdicts != 500 {
		t.Errorf("%d bytes, and %d verdicts", len(page), verdicts)
	}
}
