package page

import (
	"encoding/csv"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"vkperf/analyze/verdict"

	"github.com/chromedp/cdproto/browser"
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
	tab := newTab(t, written(t, func(w io.Writer) error { return WriteReport(w, verdict.Analyze(set, verdict.Options{}), name) })).load()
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
