package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
)

// Detail says how much of a result the terminal shows.
type Detail int

// The levels of detail.
const (
	Verdicts   Detail = iota // failures, frame budgets and one verdict a kernel
	Evidence                 // and the figures behind them
	Everything               // and every series, section tree and skipped case
)

// Terminal writes a result for people, the verdicts first. A number in
// brackets beside a figure is that of a paragraph which Warnings writes.
func Terminal(w io.Writer, r *verdict.Result, detail Detail) error {
	t := &terminal{Result: r, detail: detail, notes: notesOf(r, labelsOf(r))}
	hasHardware := slices.ContainsFunc(r.Devices, func(d *analyze.Device) bool { return d.Backend != sample.BackendCPU && !d.Software })
	t.onlySoftware = !hasHardware && slices.ContainsFunc(r.Devices, func(d *analyze.Device) bool { return d.Software })
	t.labels = labelsSaying(r, !t.onlySoftware)
	t.failures()
	t.budgets()
	t.verdicts()
	if detail >= Evidence || len(r.Headlines) == 0 {
		t.devices()
		t.floors()
		t.kernels()
		t.bandwidths()
		t.trees()
		t.otherSeries()
		t.skips()
	}
	_, err := io.WriteString(w, t.out.String())
	return err
}

// Failures writes only the failed cases, as Terminal does.
func Failures(w io.Writer, r *verdict.Result) error {
	t := &terminal{Result: r}
	t.failures()
	_, err := io.WriteString(w, t.out.String())
	return err
}

// A terminal is a result being laid out. Users' text reaches out only through
// Paragraph and Table, which make it safe.
type terminal struct {
	*verdict.Result
	detail Detail
	labels labels
	notes  []note
	out    strings.Builder

	// Where every GPU is software, headings say so, which leaves the tables room.
	onlySoftware bool
}

const indent = "  "

func (t *terminal) heading(title string) {
	if t.out.Len() > 0 {
		t.out.WriteString("\n")
	}
	t.out.WriteString(Paragraph("", title))
	t.out.WriteString(strings.Repeat("─", min(cellWidths.StringWidth(title), TerminalWidth)) + "\n")
}

// figuresHeading is heading for figures whose devices have only their labels.
func (t *terminal) figuresHeading(title string) {
	if t.onlySoftware {
		title += " (software)"
	}
	t.heading(title)
}

func (t *terminal) say(text string) { t.out.WriteString(Paragraph(indent, text)) }

// gap sets what follows apart from what came before, a heading aside.
func (t *terminal) gap() {
	if !strings.HasSuffix(t.out.String(), "─\n") {
		t.out.WriteString("\n")
	}
}

// table writes the columns that say something, if there are any rows.
func (t *terminal) table(table *Table) {
	if len(table.Rows) > 0 {
		t.gap()
		t.out.WriteString(table.Compact().Terminal(indent))
	}
}

// saidInWords are the warnings that the tables and verdicts spell out, or show by a missing interval.
var saidInWords = []analyze.WarningKind{analyze.WarnFewRounds, analyze.WarnSoftware, analyze.WarnUnverified, analyze.WarnReference, analyze.WarnFailedSizes}

// marks returns the footnote numbers of the warnings, such as "[1,3]", or "".
func (t *terminal) marks(warnings []analyze.Warning) string {
	var numbers []string
	for i, n := range t.notes {
		if !slices.Contains(saidInWords, n.kind) && slices.ContainsFunc(warnings, func(w analyze.Warning) bool { return causeOf(w) == n.cause }) {
			numbers = append(numbers, strconv.Itoa(i+1))
		}
	}
	if len(numbers) == 0 {
		return ""
	}
	return "[" + strings.Join(numbers, ",") + "]"
}

func (t *terminal) failures() {
	if len(t.Failures) == 0 {
		return
	}
	t.heading("FAILED: these cases have no figures")
	type key struct {
		analyze.Target
		workload string
		wrong    bool
	}
	for _, group := range analyze.GroupBy(t.Failures, func(f analyze.Failure) key { return key{analyze.TargetOf(f.Case), f.Workload, f.Wrong} }) {
		shown := 1
		if t.detail == Everything {
			shown = len(group)
		}
		t.gap()
		for _, f := range group[:shown] {
			what := "error"
			if f.Wrong {
				what = "wrong result"
			}
			t.say(Join(" on ", CaseName(f.Case), joinWords(f.Backend, f.Device)) + ": " + what)
			for line := range strings.Lines(f.Reason) {
				t.out.WriteString(Paragraph(indent+indent, strings.TrimRight(line, "\r\n")))
			}
		}
		if rest := group[shown:]; len(rest) > 0 {
			t.say("Also: " + listSome(each(rest, func(f analyze.Failure) string { return CaseName(f.Case) })))
		}
	}
}

// listSome lists the first few items, and counts the rest.
func listSome(items []string) string {
	const most = 3
	if len(items) > most {
		return fmt.Sprintf("%s; and %d more", strings.Join(items[:most], "; "), len(items)-most)
	}
	return strings.Join(items, "; ")
}

func (t *terminal) devices() {
	if len(t.Devices) == 0 {
		return
	}
	t.heading("Devices")
	for _, run := range t.Runs {
		state := ""
		if run.Incomplete {
			state = "INCOMPLETE"
		}
		t.gap()
		t.say(Join(", ", "Run "+run.ID, state, run.Started, run.Label))
		table := NewTable(TextColumn(""), TextColumn(""), TextColumn(""))
		for _, d := range t.Devices {
			if d.Run == run.ID {
				table.Add(t.labels[d.Target], DeviceName("", d.Device, d.Software && t.onlySoftware), d.Driver)
			}
		}
		t.out.WriteString(table.Compact().Terminal(indent + indent))
	}
}

// skips gives each reason once, whatever the numbers in it.
func (t *terminal) skips() {
	if len(t.Skips) == 0 {
		return
	}
	t.heading("Skipped")
	name := func(s analyze.Skip) string { return joinWords(t.labels.of(s.Case), CaseName(s.Case)) }
	for _, group := range analyze.GroupBy(t.Skips, func(s analyze.Skip) string {
		if t.detail == Everything {
			return name(s) + s.Run
		}
		return strings.Join(strings.FieldsFunc(s.Reason, unicode.IsDigit), "")
	}) {
		subject := name(group[0])
		if len(group) > 1 {
			subject += fmt.Sprintf(", and %d more like it, which --all lists", len(group)-1)
		}
		t.say(subject)
		t.out.WriteString(Paragraph(indent+indent, group[0].Reason))
	}
}
