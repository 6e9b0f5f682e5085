package page

import (
	"cmp"
	"encoding/csv"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"vkperf/analyze/analyzetest"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

func TestPolicyForbidsRequestsAndOtherScripts(t *testing.T) {
	t.Parallel()
	tab := newTab(t, reportOf(t, pi5(t), verdict.Options{})).load()
	refused := eval[[]string](tab, `new Promise((done) => {
		const refused = [];
		document.addEventListener("securitypolicyviolation", (e) => refused.push(e.effectiveDirective) === 3 && done(refused.sort()));
		fetch(location.href).catch(() => {});
		new Image().src = location.href;
		document.body.append(Object.assign(document.createElement("script"), { textContent: "window.ran = true" }));
	})`)
	if want := []string{"connect-src", "img-src", "script-src-elem"}; !slices.Equal(refused, want) || eval[bool](tab, `"ran" in window`) {
		t.Errorf("the policy refused %v, want %v", refused, want)
	}
	if len(tab.takeComplaints()) == 0 {
		t.Error("the tab heard no complaint, so it would miss a real one")
	}
}

func TestFrameSwitchShowsWhatTheOptionsWould(t *testing.T) {
	t.Parallel()
	set := failedRun().Set
	const sections = `audit.contents()`
	want := eval[[]string](newTab(t, reportOf(t, set, verdict.Options{Frame: verdict.Frame{Width: 3840, Height: 2160}, FPS: 60})).load(), sections)

	tab := newTab(t, reportOf(t, set, verdict.Options{Frame: verdict.Frame{Width: 640, Height: 480}, FPS: 29.97})).load()
	first := eval[[]string](tab, sections)
	tab.run(`audit.chooseFrame("3840x2160", "60")`)
	if !slices.Equal(eval[[]string](tab, sections), want) {
		t.Error("switching to 4K at 60 fps differs from a report written for it")
	}
	wantText(t, tab.text("#answer"), "16.7 ms for 3840×2160 at 60 fps", "MISSES")
	for _, changed := range []string{"bandwidth", "sections", "drift"} {
		i := slices.IndexFunc(want, func(markup string) bool { return strings.HasPrefix(markup, `<section id="`+changed) })
		if first[i] == want[i] {
			t.Errorf("#%s is the same for both frames, so the switch was not tested on it", changed)
		}
	}
	tab.run("audit.drawOnScreen()")
	tab.audit("after a switch", "charts")
	tab.run(`audit.chooseFrame("640x480", "29.97")`)
	if !slices.Equal(eval[[]string](tab, sections), first) {
		t.Error("switching back differs from the page as it was")
	}
}

func TestTablesSortByFigure(t *testing.T) {
	t.Parallel()
	tab := newTab(t, reportOf(t, pi5(t), verdict.Options{})).load()
	for _, step := range []struct{ column, want string }{
		{"3", "vp9-mc vp9-lpf4 vp9-idct8"}, {"3", "vp9-idct8 vp9-lpf4 vp9-mc"},
		{"4", "vp9-mc vp9-idct8 vp9-lpf4"}, {"4", "vp9-idct8 vp9-mc vp9-lpf4"}, // the unknown stays last
		{"1", "vp9-idct8 vp9-lpf4 vp9-mc"},
	} {
		tab.run(`document.querySelector("#ratio th:nth-child(` + step.column + `) button").click()`)
		if got := eval[string](tab, `[...document.querySelectorAll("#ratio tbody th strong")].map((name) => name.textContent).join(" ")`); got != step.want {
			t.Errorf("column %s sorts as %s, want %s", step.column, got, step.want)
		}
	}
}

func TestLinkLeadsToChartsWhoseLegendHidesCurves(t *testing.T) {
	tab := newTab(t, reportOf(t, failedRun().Set, verdict.Options{})).load()
	tab.run(`document.querySelector('nav a[href="#bandwidth"]').click()`)
	const shapes = `document.querySelector("#bandwidth .plot").querySelectorAll('path[fill^="var(--colour"]').length`
	_, err := chromedp.Run(tab.ctx, chromedp.Poll[bool](shapes+" === 10"))
	must(t, err)
	tab.run(`document.querySelector("#bandwidth .legend button").click()`)
	_, err = chromedp.Run(tab.ctx, chromedp.Poll[bool](shapes+" === 0"))
	must(t, err)
}

func TestSummaryDownloads(t *testing.T) {
	tab, folder := newTab(t, reportOf(t, pi5(t), verdict.Options{})).load(), t.TempDir()
	call(tab, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: folder, EventsEnabled: new(true)})
	progress := chromedp.Events(tab.ctx, browser.DownloadProgress)
	tab.run(`document.querySelector("a[download]").click()`)
	for event, err := range progress {
		if must(t, err); event.State != browser.DownloadProgressStateInProgress {
			break
		}
	}
	text, err := os.ReadFile(filepath.Join(folder, "vkperf-summary.csv"))
	must(t, err)
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	must(t, err)
	for column, want := range map[string]string{"workload": "vp9-mc", "band": "RED", "ratio": "0.0672", "margin": "1.45", "size": "65536", "recommendation": "unsure"} {
		if got := rows[3][slices.Index(rows[0], column)]; !strings.HasPrefix(got, want) {
			t.Errorf("%s is %q, want %s", column, got, want)
		}
	}
	if got := rows[3][slices.Index(rows[0], "roundtrip_ratio")]; got != "" {
		t.Errorf("a round trip that was not measured has the ratio %q", got)
	}
}

func TestNamesStayText(t *testing.T) {
	t.Parallel()
	const name = `</script><img src=x onerror=alert(1)> __f__1+1__f__ {a|b} {c}`
	set := named(name, name)
	tab := newTab(t, written(t, func(w io.Writer) error { return writeReport(w, verdict.Analyze(set, verdict.Options{}), name) })).load()
	tab.run(`audit.chooseFrame("1280x720", "60")`)
	tab.run("audit.unfold(); audit.drawAll()")
	for _, part := range []string{"title", "h1", "header p", ".alert", ".verdict", ".details", "#floor", "#batch figcaption", "#bandwidth .legend", "#drift", "#setup"} {
		wantText(t, tab.text(part), name)
	}
	wantText(t, tab.text("#sections"), "script><img src=x onerror=alert(1)> __f__1+1__f__ {a|b} {c} up") // a slash parts a section's levels
	tips := strings.Join(eval[[]string](tab, "audit.tooltips()"), "\n")
	wantText(t, tips, "GPU, resident\n1 "+name+": ", "Vulkan: "+name+"\n4 KiB: ")

	diff := newTab(t, diffOf(t, set, slowed(set, name, 2))).load()
	wantText(t, diff.text("#answer"), name)
	if eval[int](tab, "document.images.length")+eval[int](diff, "document.images.length") != 0 {
		t.Error("a name became an image")
	}
}

func TestALinkKeepsTheFrameAndRate(t *testing.T) {
	t.Parallel()
	tab := newTab(t, reportOf(t, failedRun().Set, verdict.Options{})).load()
	tab.run(`audit.chooseFrame("3840x2160", "60")`)
	tab.run(`document.querySelector('nav a[href="#frame"]').click()`)
	link := eval[string](tab, "location.href")

	other := newTab(t, nil)
	other.url = link
	other.load().run(`audit.until(() => document.querySelector("#frame").textContent.includes("3840×2160 at 60 fps"))`)
	const shown = `[...new FormData(document.forms[0]).values()].join(" ") + " " + Math.round(document.querySelector("#frame").getBoundingClientRect().top / 100)`
	if got := eval[string](other, shown); got != "3840x2160 60 0" {
		t.Errorf("%s shows the frame, the rate and the section's place as %s", link, got)
	}
}

func TestSortingReachesFoldedRows(t *testing.T) {
	t.Parallel()
	tab := newTab(t, diffOf(t, oneGPU("before").Set, oneGPU("after").Set)).load()
	const times = `[...document.querySelector("table[data-shown]").tBodies[0].rows].map((row) => [Number(row.cells[3].dataset.sort), Number(row.checkVisibility())])`
	tab.run(`document.querySelector("table[data-shown] th:nth-child(4) button").click()`)
	rows := eval[[][2]float64](tab, times)
	if len(rows) < 20 || rows[11][1] != 1 || rows[12][1] != 0 || !slices.IsSortedFunc(rows, func(a, b [2]float64) int { return cmp.Compare(a[0], b[0]) }) {
		t.Errorf("times, and whether they show: %v", rows)
	}
	tab.run(`document.querySelector("table[data-shown] + button").click()`)
	if rows := eval[[][2]float64](tab, times); rows[len(rows)-1][1] != 1 {
		t.Error("the last row does not unfold")
	}
}

func TestAHollowPointHasItsTooltipAtItsCentre(t *testing.T) {
	tab := newTab(t, reportOf(t, failedRun().Set, verdict.Options{})).load()
	centre := eval[[2]float64](tab, `(async () => {
		const plot = document.querySelector("#batch .plot");
		plot.scrollIntoView({ block: "center" });
		await audit.until(() => plot.querySelector("svg path"));
		const chart = echarts.getInstanceByDom(plot), box = plot.getBoundingClientRect();
		const name = [...plot.closest("figure").querySelectorAll(".legend button")].find((button) => button.textContent === "CPU, one core").value;
		const [x, y] = chart.convertToPixel("grid", chart.getOption().series.findLast((series) => series.name === name).data[1].value);
		return [box.left + x, box.top + y];
	})()`)
	call(tab, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: "mouseMoved", X: centre[0], Y: centre[1]})
	wantText(t, eval[string](tab, `Promise.race([audit.until(() => document.querySelector(".tip")), new Promise((done) => setTimeout(done, 5000))])
		.then(() => document.querySelector(".tip")?.textContent ?? "no tooltip")`), "CPU, one core\n4 blocks")
}

func TestSectionLinksStayInView(t *testing.T) {
	t.Parallel()
	tab := newTab(t, reportOf(t, failedRun().Set, verdict.Options{})).load()
	tab.run(`document.querySelector('nav a[href="#drift"]').click()`)
	places := eval[[4]float64](tab, `[scrollY, ...["nav", "#drift h2"].map((part) => document.querySelector(part).getBoundingClientRect().top), document.querySelector("nav").offsetHeight]`)
	if scrolled, links, heading, linksHeight := places[0], places[1], places[2], places[3]; scrolled < 2000 || links != 0 || heading < linksHeight {
		t.Errorf("scrolled by %g, the links are at %g and the heading at %g", scrolled, links, heading)
	}
}

func TestASectionsBarIsItsShareAndNoTimeLacksARow(t *testing.T) {
	t.Parallel()
	lab := analyzetest.NewLab(1)
	c := lab.GPU("k", sample.Roundtrip)
	whole := lab.Time(c, 100, "", 1000e3)
	for i := range whole {
		whole[i].DeviceNs = 620e3
	}
	lab.Section(c, 100, "upload", 570e3)
	lab.Section(c, 100, "kernel", 10e3)
	tab := newTab(t, reportOf(t, lab.Set, verdict.Options{})).load()
	rows := eval[string](tab, `{
		const rows = [...document.querySelector(".tree").tBodies[0].rows], depth = (row) => Number(row.cells[0].style.getPropertyValue("--depth"));
		const width = (row) => row.querySelector(".marks i").getBoundingClientRect().width;
		rows.slice(1).map((row, i) => [row.cells[0].textContent, row.lastElementChild.textContent,
			Math.round(100 * width(row) / width(rows.slice(0, i + 1).findLast((parent) => depth(parent) < depth(row))))].join(" ")).join("\n");
	}`)
	wantText(t, rows, "On the device 62% 62\nupload 92% 92\nkernel 1.6% 2\nIn no section: 40.0 µs 6.5% 6\nOn the host: submit, copy, wait 38% 38")
}

func TestControlAndDirectionCharactersDoNotReachThePage(t *testing.T) {
	t.Parallel()
	const name = "a\x1b[2J\u009b\u202e\u2066\x7f\x00b"
	set := named(name, name)
	report := newTab(t, written(t, func(w io.Writer) error { return writeReport(w, verdict.Analyze(set, verdict.Options{}), name) })).load()
	report.run(`audit.chooseFrame("1280x720", "60")`)
	for _, tab := range []*tab{report, newTab(t, diffOf(t, set, slowed(set, name, 2))).load()} {
		text := eval[string](tab, `[document.title, document.querySelector("header").outerHTML, document.querySelector("main").outerHTML,
			...[...document.querySelectorAll("figure script")].map((chart) => JSON.stringify(JSON.parse(chart.textContent)))].join()`)
		if strings.ContainsAny(text, "\x1b\u009b\u202e\u2066\x7f\x00") || strings.Contains(text, `\u001b`) || !strings.Contains(text, "a\ufffd[2J") {
			t.Error("the page has the name's control characters, or lacks the name")
		}
	}
}
