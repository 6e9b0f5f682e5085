package page

import (
	"bytes"
	"os/exec"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"vkperf/analyze/verdict"
	"vkperf/gpu/testenv"
)

func pdfText(tb testing.TB, pdf []byte) string {
	extract := exec.Command(testenv.Tool(tb, "pdftotext"), "-layout", "-", "-")
	extract.Stdin = bytes.NewReader(pdf)
	text, err := extract.Output()
	must(tb, err)
	return string(text)
}

func (t *tab) print() []byte {
	pdf, err := chromedp.Run(t.ctx, chromedp.PrintToPDF(chromedp.PDFPaper(chromedp.PaperA4)))
	must(t, err)
	return pdf
}

// checkPrint judges a print of the report on tenDevices, whose tables run over several pages.
func checkPrint(t *testing.T, pdf []byte, chartFaults []string) {
	t.Helper()
	for _, fault := range chartFaults[:min(len(chartFaults), 4)] {
		t.Error(fault)
	}
	text, broken := pdfText(t, pdf), 0
	wantText(t, text, "more charts (folded, and not printed)", "The method in brief")
	for _, table := range []struct{ row, heading string }{{"no barrier", "Way of waiting"}, {"× p99", "Smallest batch"}} {
		pages := 0
		for i, page := range strings.Split(text, "\f") {
			if strings.Count(page, table.row) > 1 {
				pages++
				if !strings.Contains(page, table.heading) {
					t.Errorf("page %d has rows with %q, and lacks their heading", i+1, table.row)
				}
			}
		}
		broken += max(pages-1, 0)
	}
	if broken == 0 {
		t.Error("no table runs over a page's end, so its headings were not tested")
	}
}

func TestPrintsWholeChartsAfterTheyWereDrawnAndRepeatsHeadings(t *testing.T) {
	tab := newTab(t, reportOf(t, tenDevices().Set, verdict.Options{}))
	tab.emulate("", 1280, "light")
	tab.load().run("audit.drawOnScreen().then(audit.watchPrinting)")
	pdf := tab.print()
	checkPrint(t, pdf, eval[[]string](tab, "audit.printFaults()"))
}

func TestPrintsInLightWithChartsNeverScrolledTo(t *testing.T) {
	tab := newTab(t, reportOf(t, failedRun().Set, verdict.Options{}))
	tab.emulate("", 1440, "dark")
	wantText(t, pdfText(t, tab.load().print()), "FAILED: 2 cases", "Unsure, leaning to", "64K", "32 MiB", "45°", "The method in brief")

	dark := eval[string](tab, "getComputedStyle(document.body).backgroundColor")
	tab.emulate("print", paperWidth, "dark")
	if paper := eval[string](tab, "getComputedStyle(document.body).backgroundColor"); paper != "rgb(255, 255, 255)" || dark == paper {
		t.Errorf("the background is %s on a dark screen and %s on paper", dark, paper)
	}
}
