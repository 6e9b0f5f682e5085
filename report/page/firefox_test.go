package page

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"vkperf/analyze/verdict"
	"vkperf/gpu/testenv"
)

// A firefox is a headless Firefox, driven through Marionette, its own WebDriver protocol.
type firefox struct {
	testing.TB
	conn      net.Conn
	replies   *bufio.Reader
	downloads string
}

func startFirefox(tb testing.TB) *firefox {
	binary, profile := testenv.Tool(tb, "firefox-esr"), tb.TempDir()
	f := &firefox{TB: tb, downloads: tb.TempDir()}
	must(tb, os.WriteFile(filepath.Join(profile, "user.js"), fmt.Appendf(nil, `user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("browser.download.folderList", 2);
user_pref("browser.download.dir", %q);
`, f.downloads), 0o600))
	process := exec.Command(binary, "--headless", "--marionette", "--no-remote", "--profile", profile)
	process.Env = append(os.Environ(), "HOME="+profile)
	must(tb, process.Start())
	tb.Cleanup(func() {
		if f.conn == nil {
			_ = process.Process.Kill() // it may have ended already
		} else {
			f.command("Marionette:Quit", nil, nil)
		}
		_ = process.Wait() // how it ended says nothing about the page
	})
	conn, err := net.Dial("tcp", "127.0.0.1:"+awaitFile(tb, filepath.Join(profile, "MarionetteActivePort")))
	must(tb, err)
	must(tb, conn.SetDeadline(time.Now().Add(3*time.Minute)))
	f.conn, f.replies = conn, bufio.NewReader(conn)
	f.receive() // its greeting
	f.command("WebDriver:NewSession", nil, nil)
	return f
}

// awaitFile returns a file's text, once it has some.
func awaitFile(tb testing.TB, path string) string {
	for end := time.Now().Add(2 * time.Minute); time.Now().Before(end); time.Sleep(50 * time.Millisecond) {
		if text, _ := os.ReadFile(path); len(text) > 0 {
			return strings.TrimSpace(string(text))
		}
	}
	tb.Fatal(path, "never came")
	return ""
}

func (f *firefox) receive() []byte {
	var length int
	_, err := fmt.Fscanf(f.replies, "%d:", &length)
	must(f, err)
	message := make([]byte, length)
	_, err = io.ReadFull(f.replies, message)
	must(f, err)
	return message
}

// command stores the value of its reply in result, unless that is nil.
func (f *firefox) command(name string, params map[string]any, result any) {
	f.Helper()
	if params == nil {
		params = map[string]any{}
	}
	request, err := json.Marshal([]any{0, 1, name, params})
	must(f, err)
	_, err = fmt.Fprintf(f.conn, "%d:%s", len(request), request)
	must(f, err)
	var failure any
	must(f, json.Unmarshal(f.receive(), &[]any{new(int), new(int), &failure, &struct{ Value any }{result}}))
	if failure != nil {
		f.Fatal(name, failure)
	}
}

// eval waits for the value of an expression, which may use the audits.
func (f *firefox) eval(expression string, result any) {
	f.Helper()
	audits, err := os.ReadFile("testdata/audit.js")
	must(f, err)
	f.command("WebDriver:ExecuteScript", map[string]any{"script": string(audits) + "\nreturn " + expression, "args": []any{}}, result)
}

func (f *firefox) open(page []byte) {
	path := filepath.Join(f.TempDir(), "page.html")
	must(f, os.WriteFile(path, page, 0o600))
	f.command("WebDriver:Navigate", map[string]any{"url": "file://" + filepath.ToSlash(path)}, nil)
}

func TestFirefoxSwitchesDownloadsAndPrints(t *testing.T) {
	t.Parallel()
	f, set := startFirefox(t), tenDevices().Set
	var want, got []string
	f.open(reportOf(t, set, verdict.Options{Frame: verdict.Frame{Width: 3840, Height: 2160}, FPS: 60}))
	f.eval("audit.contents()", &want)

	f.open(reportOf(t, set, verdict.Options{}))
	f.eval(`audit.chooseFrame("3840x2160", "60").then(audit.contents)`, &got)
	if len(want) < 5 || !slices.Equal(got, want) {
		t.Error("switching to 4K at 60 fps differs from a report written for it")
	}
	f.command("WebDriver:Refresh", nil, nil)
	f.eval(`audit.until(() => document.querySelector("main").textContent.includes("3840×2160")).then(audit.contents)`, &got)
	if !slices.Equal(got, want) {
		t.Error("a reload lost the frame and rate")
	}

	f.eval(`document.querySelector("a[download]").click()`, nil)
	wantText(t, awaitFile(t, filepath.Join(f.downloads, "vkperf-summary.csv")), "recommendation", "filter", "3840x2160")

	var pdf []byte
	var faults []string
	f.eval("audit.drawOnScreen().then(audit.watchPrinting)", nil)
	f.command("WebDriver:Print", map[string]any{"background": true}, &pdf)
	f.eval("audit.printFaults()", &faults)
	checkPrint(t, pdf, faults)
}
