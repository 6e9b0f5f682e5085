package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"vkperf/analyze"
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
func Terminal(w io.Writer, r *analyze.Result, detail Detail) error {
	t := &terminal{Result: r, detail: detail, labels: labelsOf(r)}
	t.notes = notesOf(r, t.labels)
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
func Failures(w io.Writer, r *analyze.Result) error {
	t := &terminal{Result: r}
	t.failures()
	_, err := io.WriteString(w, t.out.String())
	return err
}

// A terminal is a result being laid out. Users' text reaches out only through
// Paragraph and Table, which make it safe.
type terminal struct {
	*analyze.Result
	detail Detail
	labels labels
	notes  []note
	out    strings.Builder
}

const indent = "  "

func (t *terminal) heading(title string) {
	if t.out.Len() > 0 {
		t.out.WriteString("\n")
	}
	t.out.WriteString(Paragraph("", title))
	t.out.WriteString(strings.Repeat("─", min(cellWidths.StringWidth(title), TerminalWidth)) + "\n")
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

// hostMarks is marks for a series whose device time is not shown.
func (t *terminal) hostMarks(s *analyze.Series) string {
	return t.marks(slices.DeleteFunc(slices.Clone(s.Warnings), func(w analyze.Warning) bool { return w.Kind.OfDeviceClock() }))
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
			t.say(joinNonEmpty(" on ", CaseName(f.Case), joinWords(f.Backend, f.Device)) + ": " + what)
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
		t.say(joinNonEmpty(", ", "Run "+run.ID, state, run.Started, run.Label))
		table := NewTable(TextColumn(""), TextColumn(""), TextColumn(""))
		for _, d := range t.Devices {
			if d.Run == run.ID {
				table.Add(t.labels[d.Target], d.Device, d.Driver)
			}
		}
		t.out.WriteString(table.Compact().Terminal(indent + indent))
	}
}

func (t *terminal) floors() {
	if len(t.Floors) == 0 {
		return
	}
	t.heading("Dispatch floor: submit and wait")
	table := NewTable(TextColumn("device"), TextColumn("wait"), FigureColumn("no-op"), TextColumn("interval"), FigureColumn("empty"),
		FigureColumn("difference"), FigureColumn("one more"), FigureColumn("+ barrier"), TextColumn(""))
	amortised := NewTable(TextColumn("device"), TextColumn("wait"), FigureColumn("overhead equals work at"), FigureColumn("overhead is a tenth at"))
	var lowest []string
	for _, ofDevice := range analyze.GroupBy(t.Floors, func(f *analyze.Floor) analyze.Target { return f.Target }) {
		label, usual := t.labels[ofDevice[0].Target], ofDevice[0]
		for _, f := range ofDevice {
			wait, marks := joinWords(f.Wait, f.Params), ""
			if f.Noop != nil {
				marks = t.hostMarks(f.Noop)
			}
			table.Add(label, wait, FormatTime(f.NoopNs.Value), FormatInterval(f.NoopNs, FormatTime), FormatTime(f.EmptyNs.Value),
				FormatTime(f.DeltaNs), FormatTime(f.PerDispatchNs), FormatTime(f.PerDispatchBarrierNs), marks)
			if isKnown(f.Amortise.Half) {
				amortised.Add(label, wait, FormatBatch(f.Amortise.Half), FormatBatch(f.Amortise.Tenth))
			}
			if f.Lowest && f != usual && usual.Wait == analyze.WaitIdle && usual.Noop != nil {
				lowest = append(lowest, fmt.Sprintf("Lowest on %s: %s with wait=%s, against %s with wait=idle.",
					label, FormatTime(f.NoopNs.Value), wait, FormatTime(usual.NoopNs.Value)))
			}
		}
	}
	t.table(table)
	for i, line := range lowest {
		if i == 0 {
			t.gap()
		}
		t.say(line)
	}
	if len(amortised.Rows) > 0 {
		t.heading("Batch to amortise the floor, at " + FormatTime(t.Options.UnitCostNs) + " a unit")
		t.table(amortised)
	}
}

func (t *terminal) bandwidths() {
	if len(t.Bandwidths) == 0 {
		return
	}
	t.heading("Bandwidth in GB/s, read plus written, at the largest size")
	byPath := slices.Clone(t.Bandwidths)
	slices.SortStableFunc(byPath, func(a, b *analyze.Bandwidth) int {
		return strings.Compare(a.Path+" "+a.Workload+" "+a.Params, b.Path+" "+b.Workload+" "+b.Params)
	})
	var g grid
	for _, d := range t.Devices {
		g.column(t.labels[d.Target])
	}
	for _, b := range byPath {
		s := b.Largest
		variant := strings.TrimPrefix(b.Variant, sample.Resident)
		g.set(joinWords(b.Workload, b.Params, variant, unverified(s.Verified)), t.labels.of(b.Case),
			joinWords(t.hostMarks(s), FormatNumber(s.BytesPerSecond.Value/1e9), "at", FormatSize(s.Size, s.Unit)))
	}
	t.grid(g, TextColumn("workload"))
}

func unverified(verified bool) string {
	if verified {
		return ""
	}
	return "(unverified)"
}

// otherSeries lists the wholes that no other table shows, or else all of them.
func (t *terminal) otherSeries() {
	shown := map[sample.Case]bool{}
	show := func(curves ...*analyze.Curve) {
		for _, c := range curves {
			if c != nil {
				for _, s := range c.Series {
					shown[s.Case] = true
				}
			}
		}
	}
	mixed := map[sample.Case]bool{}
	for _, k := range t.Kernels {
		show(k.Resident, k.Roundtrip, k.OneCore, k.AllCores)
		mixed[sample.Case{Run: k.Run, Backend: k.Backend, Device: k.Device, Workload: k.Workload, Variant: sample.Mixed}] = true
	}
	for _, b := range t.Bandwidths {
		show(b.Curve)
	}
	for _, f := range t.Floors {
		show(f.Chain, f.BarrierChain)
		for _, s := range []*analyze.Series{f.Empty, f.Noop} {
			if s != nil {
				shown[s.Case] = true
			}
		}
	}
	rest := slices.DeleteFunc(slices.Clone(t.Series), func(s *analyze.Series) bool {
		window := s.Case
		window.Params, window.Size = "", 0
		return s.Name != "" || t.detail != Everything && (shown[s.Case] || mixed[window])
	})
	for _, group := range analyze.GroupBy(rest, func(s *analyze.Series) string { return joinWords(s.Workload, s.Params, "on", t.labels.of(s.Case)) }) {
		first := group[0]
		t.heading(joinWords(first.Workload, first.Params, "on", t.labels.of(first.Case), unverified(first.Verified || first.Workload == analyze.Dispatch)))
		table := NewTable(TextColumn("variant"), FigureColumn("size"), FigureColumn("time"), TextColumn("interval"), FigureColumn("p99"),
			FigureColumn("device"), FigureColumn("rate"), FigureColumn("GB/s"), TextColumn(""))
		for _, s := range group {
			table.Add(s.Variant, FormatCount(s.Size), FormatTime(s.Host.Value), FormatInterval(s.Host.Estimate, FormatTime), FormatTime(s.Host.P99),
				FormatTime(s.GPU.Value), FormatRate(s.Rate.Value, ""), FormatNumber(s.BytesPerSecond.Value/1e9), t.marks(s.Warnings))
		}
		t.table(table)
	}
}

// mostSkipRows is how many rows of skipped cases are shown short of Everything.
const mostSkipRows = 12

func (t *terminal) skips() {
	if len(t.Skips) == 0 {
		return
	}
	t.heading("Skipped")
	groups := analyze.GroupBy(t.Skips, func(s analyze.Skip) sample.Case {
		if t.detail != Everything {
			s.Params, s.Variant, s.Size = "", "", 0
		}
		return s.Case
	})
	table := NewTable(TextColumn("device"), TextColumn("case"), TextColumn("reason"))
	left := len(t.Skips)
	for _, group := range groups {
		if t.detail != Everything && len(table.Rows) == mostSkipRows {
			break
		}
		name := CaseName(group[0].Case)
		if len(group) > 1 {
			name += fmt.Sprintf(" and %d more", len(group)-1)
		}
		table.Add(t.labels.of(group[0].Case), name, group[0].Reason)
		left -= len(group)
	}
	t.table(table)
	if left > 0 {
		t.say(fmt.Sprintf("And %d more, which --all lists.", left))
	}
}
