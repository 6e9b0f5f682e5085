package page

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"vkperf/analyze/diff"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/gpu/testenv"
	"vkperf/report/data"
	"vkperf/report/view"
)

// chromiumPath is empty where there is no browser.
func chromiumPath() string {
	for _, name := range []string{os.Getenv("CHROMIUM"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// One browser serves every test, each in a tab of its own.
var (
	stopChromium = func() {}
	chromium     = sync.OnceValues(func() (context.Context, error) {
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromiumPath()), chromedp.DisableGPU,
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("hide-scrollbars", true),
			chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // as root it will not start otherwise
		allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
		browser, closeBrowser := chromedp.NewContext(allocator)
		stopChromium = func() { closeBrowser(); stop() }
		return browser, chromedp.Do(browser)
	})
)

func TestMain(m *testing.M) {
	defer func() { stopChromium() }()
	m.Run()
}

// A tab fails its test on any request beyond the page, and any complaint in the console.
type tab struct {
	testing.TB
	ctx context.Context
	url string

	mutex      sync.Mutex
	complaints []string
}

func newTab(tb testing.TB, page []byte) *tab {
	tb.Helper()
	if chromiumPath() == "" {
		testenv.Missing(tb, "chromium, on PATH or named by CHROMIUM")
	}
	browser, err := chromium()
	must(tb, err)
	path := filepath.Join(tb.TempDir(), "page.html")
	must(tb, os.WriteFile(path, page, 0o600))
	ctx, closeTab := chromedp.NewContext(browser)
	t := &tab{TB: tb, ctx: ctx, url: "file://" + filepath.ToSlash(path)}
	must(tb, chromedp.Listen(ctx, t.observe))
	call(t, network.Enable, network.EnableParams{})
	var stop context.CancelFunc
	t.ctx, stop = context.WithTimeout(ctx, 3*time.Minute)
	tb.Cleanup(func() {
		for _, complaint := range t.takeComplaints() {
			tb.Error(complaint)
		}
		stop()
		closeTab()
	})
	t.screen(1440, "light")
	return t
}

func (t *tab) observe(event any) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if !strings.HasPrefix(t.url, e.Request.URL) {
			t.complaints = append(t.complaints, "request: "+e.Request.URL)
		}
	case *runtime.EventExceptionThrown:
		t.complaints = append(t.complaints, "exception: "+fmt.Sprintf("%s %+v", e.ExceptionDetails.Text, e.ExceptionDetails.Exception))
	case *runtime.EventConsoleAPICalled:
		t.complaints = append(t.complaints, "console: "+e.Args[0].Value.String())
	case *log.EventEntryAdded:
		t.complaints = append(t.complaints, "log: "+e.Entry.Text)
	}
}

func (t *tab) takeComplaints() []string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	taken := t.complaints
	t.complaints = nil
	return taken
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func call[P, R any](t *tab, command cdp.Command[P, R], params P) R {
	t.Helper()
	result, err := chromedp.Call(t.ctx, command, params)
	must(t, err)
	return result
}

func eval[T any](t *tab, script string) T {
	t.Helper()
	result, err := chromedp.Run(t.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	must(t, err)
	return result
}

func (t *tab) run(script string) { t.Helper(); eval[chromedp.Void](t, script) }

func (t *tab) emulate(media string, width int64, scheme string) {
	t.Helper()
	call(t, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: media, Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	must(t, chromedp.Do(t.ctx, chromedp.EmulateViewport(width, 900)))
}

func (t *tab) screen(width int64, scheme string) { t.Helper(); t.emulate("screen", width, scheme) }

// load opens the page, and adds the audits to it.
func (t *tab) load() *tab {
	t.Helper()
	must(t, chromedp.Do(t.ctx, chromedp.Navigate(t.url)))
	audits, err := os.ReadFile("testdata/audit.js")
	must(t, err)
	t.run(string(audits))
	return t
}

// audit reports the faults that one of testdata/audit.js's audits finds.
func (t *tab) audit(where, name string) {
	t.Helper()
	faults := eval[[]string](t, "audit."+name+"()")
	for _, fault := range faults[:min(len(faults), 8)] {
		t.Errorf("%s: %s", where, fault)
	}
}

func (t *tab) text(selector string) string {
	t.Helper()
	return eval[string](t, "document.querySelector('"+selector+"').innerText")
}

func written(tb testing.TB, write func(io.Writer) error) []byte {
	tb.Helper()
	var page bytes.Buffer
	must(tb, write(&page))
	return page.Bytes()
}

func reportOf(tb testing.TB, set sample.Set, options verdict.Options) []byte {
	tb.Helper()
	return written(tb, func(w io.Writer) error { return writeReport(w, verdict.Analyze(set, options), "") })
}

func diffOf(tb testing.TB, before, after sample.Set) []byte {
	tb.Helper()
	d, err := diff.Compare(before, after, diff.Options{Threshold: diff.DefaultThreshold})
	must(tb, err)
	return written(tb, func(w io.Writer) error { return Write(w, view.Diff(d, view.Page)) })
}

func wantText(tb testing.TB, text string, wanted ...string) {
	tb.Helper()
	rest := text
	for _, want := range wanted {
		_, after, found := strings.Cut(rest, want)
		if !found {
			tb.Fatalf("%q is missing, or out of order, in:\n%s", want, text)
		}
		rest = after
	}
}

// firstScreen opens the page at 1280x800, and returns the text that shows without scrolling.
func (t *tab) firstScreen() string {
	t.Helper()
	must(t, chromedp.Do(t.ctx, chromedp.EmulateViewport(1280, 800)))
	return eval[string](t.load(), "audit.firstScreen()")
}

func writeReport(w io.Writer, result *verdict.Result, title string) error {
	return Write(w, view.PageReport(result, title, data.VerdictsCSV))
}
