package page

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"

	"vkperf/analyze/verdict"
	"vkperf/collect/sample/lists"
	"vkperf/gpu/testenv"
)

// paperWidth is an A4 page within its margins, in CSS pixels.
const paperWidth = 703

func TestChartsDrawAndLabelsFit(t *testing.T) {
	t.Parallel()
	h100 := readSet(t, "../../analyze/testdata/h100-a.csv.gz")
	for _, c := range []struct {
		name   string
		page   []byte
		unfold bool
	}{
		{"the manual's", reportOf(t, readSet(t, "../../docs/h100.csv.gz"), verdict.Options{}), false},
		{"a search", reportOf(t, readSet(t, "../../docs/h100-search.csv.gz"), verdict.Options{}), false},
		{"failed", reportOf(t, failedRun().Set, verdict.Options{UnitCostNs: 100, Baselines: map[string]float64{"sort": 2e7}}), true},
		{"ten devices", reportOf(t, tenDevices().Set, verdict.Options{}), false},
		{"one sample a case", reportOf(t, pi5(t), verdict.Options{}), true},
		{"long names", reportOf(t, named(strings.Repeat("Wide", 18), "macroblock"), verdict.Options{}), true},
		{"pipeline", reportOf(t, readSet(t, "../../analyze/testdata/pipeline-vulkan.csv.gz"), verdict.Options{}), true},
		{"no kernel", reportOf(t, h100, verdict.Options{}), true},
		{"diff", diffOf(t, h100, slowed(readSet(t, "../../analyze/testdata/h100-b.csv.gz"), "copy", 1.25)), true},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			tab := newTab(t, c.page).load()
			if c.unfold {
				tab.run("audit.unfold()")
			}
			tab.emulate("print", paperWidth, "light")
			tab.run(`audit.drawAll(["beforeprint"])`)
			tab.audit("on paper", "labels")
			for _, width := range []int64{390, 1440} {
				tab.screen(width, "light")
				tab.run(`audit.drawAll(["afterprint"])`)
				tab.audit(fmt.Sprint(width, " pixels"), "labels")
			}
			tab.audit("1440 pixels", "charts")
		})
	}
}

func TestAuditsFindFaults(t *testing.T) {
	t.Parallel()
	tab := newTab(t, reportOf(t, failedRun().Set, verdict.Options{})).load()
	wantText(t, strings.Join(eval[[]string](tab, "audit.charts()"), "\n"), "not drawn")
	tab.run(`for (const label of document.querySelectorAll("#floor .axis span")) label.style.left = 0;
		document.querySelector("#ratio .axis span").style.left = "150%"`)
	wantText(t, strings.Join(eval[[]string](tab, "audit.labels()"), "\n"), "in #floor-1 overlaps", "in #ratio-1 is clipped")
}

func TestAccessible(t *testing.T) {
	t.Parallel()
	axe, err := os.ReadFile("../../build/node_modules/axe-core/axe.min.js")
	if err != nil {
		testenv.Missing(t, "axe-core: npm install --no-save --prefix build axe-core@4.14.1")
	}
	h100 := readSet(t, "../../analyze/testdata/h100-a.csv.gz")
	for name, page := range map[string][]byte{
		"failed":   reportOf(t, failedRun().Set, verdict.Options{}),
		"pipeline": reportOf(t, readSet(t, "../../analyze/testdata/pipeline-vulkan.csv.gz"), verdict.Options{}),
		"bands":    reportOf(t, pi5(t), verdict.Options{FPS: 60}),
		"diff":     diffOf(t, slowed(h100, "dispatch", 2), slowed(h100, "copy", 2)),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tab := newTab(t, page).load()
			tab.run(string(axe))
			tab.run(`document.querySelector("details")?.toggleAttribute("open")`)
			tab.audit("light", "accessibility")
			tab.screen(390, "dark")
			tab.audit("dark", "accessibility")
		})
	}
}

func TestTenDevicesDifferInShapeAndColour(t *testing.T) {
	t.Parallel()
	tab := newTab(t, reportOf(t, tenDevices().Set, verdict.Options{})).load()
	for _, scheme := range []string{"light", "dark"} {
		tab.screen(1440, scheme)
		// Every mention of a device on the page, with the look of the key before it.
		keys := eval[[][3]string](tab, `[...document.querySelectorAll("div > .key, .subject .key, .legend .key")].flatMap((key) => {
			const device = key.closest("div:not(.legend), button, small").textContent.match(/Accelerator \d+|Example CPU/);
			return device ? [[device[0], getComputedStyle(key).backgroundColor, getComputedStyle(key).clipPath]] : [];
		})`)
		looks := slices.Compact(slices.SortedFunc(slices.Values(keys), func(a, b [3]string) int { return slices.Compare(a[:], b[:]) }))
		for i, part := range []string{"names", "colours", "shapes"} {
			if got := len(lists.GroupBy(looks, func(look [3]string) string { return look[i] })); got != 11 || len(looks) != 11 {
				t.Errorf("%s: ten GPUs and a CPU have %d looks and %d %s", scheme, len(looks), got, part)
			}
		}
	}
}

func TestWithoutScriptsEveryTableIsThere(t *testing.T) {
	t.Parallel()
	page := reportOf(t, failedRun().Set, verdict.Options{})
	const tables = `audit.unfold(); [...document.querySelectorAll(".alert, table, .notes")].map((part) => part.innerText)`
	scripted := eval[[]string](newTab(t, page).load(), tables)

	tab := newTab(t, page)
	call(tab, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	if eval[bool](tab.load(), `"echarts" in window`) {
		t.Fatal("scripts ran")
	}
	if plain := eval[[]string](tab, tables); len(plain) < 30 || !slices.Equal(plain, scripted) {
		t.Errorf("%d tables without scripts differ from the %d with them", len(plain), len(scripted))
	}
	wantText(t, tab.text("#answer"), "FAILED: 2 cases", "CL_OUT_OF_HOST_MEMORY", "expected 4294967295, got 0", "Software device", "Frame budget", "Unsure, leaning to")
	if eval[bool](tab, `[...document.querySelectorAll(".plot, form")].some((part) => part.checkVisibility())`) {
		t.Error("an empty chart or a dead control shows")
	}
}

// The limit is on the page's CPU time, which other load on the machine does not change.
func TestFirstScreenTakesUnderASecond(t *testing.T) {
	tab := newTab(t, reportOf(t, typicalRun(20).Set, verdict.Options{}))
	call(tab, performance.Enable, performance.EnableParams{TimeDomain: performance.EnableTimeDomainThreadTicks})
	tab.load().run("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
	metrics := call(tab, performance.GetMetrics, cdp.Empty{}).Metrics
	seconds := metrics[slices.IndexFunc(metrics, func(m *performance.Metric) bool { return m.Name == "TaskDuration" })].Value
	if t.Logf("loading took %.3f s of CPU time", seconds); !(seconds > 0 && seconds < 1) {
		t.Fail()
	}
}

func BenchmarkFirstPaint(b *testing.B) {
	tab := newTab(b, reportOf(b, typicalRun(20).Set, verdict.Options{}))
	var total float64
	for b.Loop() {
		total += eval[float64](tab.load(), `new Promise((done) => new PerformanceObserver((list) => done(list.getEntries().at(-1).startTime)).observe({ type: "paint", buffered: true }))`)
	}
	b.ReportMetric(total/float64(b.N), "ms/paint")
}

var screenshot = flag.String("screenshot", "", "save the first screen of the manual's H100 report as this PNG `file`")

func TestScreenshot(t *testing.T) {
	if *screenshot == "" {
		t.Skip("name a file with -screenshot")
	}
	tab := newTab(t, reportOf(t, readSet(t, "../../docs/h100.csv.gz"), verdict.Options{}))
	tab.screen(1280, "light")
	height := eval[float64](tab.load(), `document.querySelector(".verdict:last-child").getBoundingClientRect().bottom + 12`)
	must(t, chromedp.Do(tab.ctx, chromedp.EmulateViewport(1280, int64(height))))
	picture, err := chromedp.Run(tab.ctx, chromedp.CaptureScreenshot())
	must(t, err)
	must(t, os.WriteFile(*screenshot, picture, 0o600))
}

func TestFirstScreenAnswersForEveryKernel(t *testing.T) {
	t.Parallel()
	screen := newTab(t, reportOf(t, defaultRun(), verdict.Options{})).firstScreen()
	wantText(t, screen, "vp9-mc", "Run it on the GPU", "32,400 blocks a frame and 30 fps", "times as fast as all 16 cores", "keep the data in mapped memory, and poll", "hardly matters", "Worst", "CPU time", "(mapped, poll)", "(plain)", "Vulkan takes 1.", "times as long as CUDA, and there the verdict is",
		"sort-u32", "Run it on the GPU from", "pinned memory", "All 16 cores", "sort-u64", "Run it on the GPU from", "launch it as a graph", "All 16 cores")
}

func TestARooflineShowsWhatLimitsAKernel(t *testing.T) {
	t.Parallel()
	tab := newTab(t, reportOf(t, oneGPU("r").Set, verdict.Options{})).load()
	tab.run("audit.unfold()")
	wantText(t, tab.text("#limits"), "filter", "the transfers; without them, the dispatch floor", "Rooflines", "transform", "The device's roof", "78.1", "Peak arithmetic", "fp32", "Top/s")
	if text := tab.text("#batch"); strings.Contains(text, "compute") {
		t.Errorf("the peak is listed as unused:\n%s", text)
	}
}
