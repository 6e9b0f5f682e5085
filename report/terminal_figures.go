package report

import (
	"fmt"
	"slices"
	"strings"

	"vkperf/analyze"
	"vkperf/collect/sample"
)

func (t *terminal) floors() {
	if len(t.Floors) == 0 {
		return
	}
	t.figuresHeading("Dispatch floor: submit and wait")
	table := NewTable(TextColumn("device"), TextColumn("wait"), FigureColumn("no-op"), TextColumn("interval"), FigureColumn("empty"),
		FigureColumn("difference"), FigureColumn("one more"), FigureColumn("+ barrier"), TextColumn(""))
	amortised := NewTable(TextColumn("device"), TextColumn("wait"), FigureColumn("overhead equals work at"), FigureColumn("overhead is a tenth at"))
	var lowest []string
	for _, ofDevice := range analyze.GroupBy(t.Floors, func(f *analyze.Floor) analyze.Target { return f.Target }) {
		label, usual := t.labels[ofDevice[0].Target], ofDevice[0]
		for _, f := range ofDevice {
			wait, marks := joinWords(f.Wait, f.Params), ""
			if f.Noop != nil {
				marks = t.marks(f.Noop.HostWarnings())
			}
			table.Add(label, wait, FormatTime(f.NoopNs.Value), FormatInterval(f.NoopNs, FormatTime), FormatTime(f.EmptyNs.Value),
				FormatTime(f.DeltaNs), FormatTime(f.PerDispatchNs), FormatTime(f.PerDispatchBarrierNs), marks)
			if IsKnown(f.Amortise(t.Options.UnitCostNs).Half) {
				amortised.Add(label, wait, FormatBatch(f.Amortise(t.Options.UnitCostNs).Half), FormatBatch(f.Amortise(t.Options.UnitCostNs).Tenth))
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
		t.figuresHeading("Batch to amortise the floor, at " + FormatTime(t.Options.UnitCostNs) + " a unit")
		t.table(amortised)
	}
}

func (t *terminal) bandwidths() {
	if len(t.Bandwidths) == 0 {
		return
	}
	t.figuresHeading("Bandwidth in GB/s, read plus written, at the largest size")
	byPath := slices.Clone(t.Bandwidths)
	slices.SortStableFunc(byPath, func(a, b *analyze.Bandwidth) int {
		return strings.Compare(a.Path+" "+a.Workload+" "+a.Params, b.Path+" "+b.Workload+" "+b.Params)
	})
	var g grid
	for _, d := range t.Devices {
		g.column(t.labels[d.Target])
	}
	var peaks []string
	for _, b := range byPath {
		s := b.Largest
		variant := strings.TrimPrefix(b.Variant, sample.Resident)
		g.set(joinWords(b.Workload, b.Params, variant, unverified(s.Verified)), t.labels.of(b.Case),
			joinWords(t.marks(s.HostWarnings()), FormatNumber(s.BytesPerSecond.Value/1e9), "at", FormatSize(s.Size, s.Unit)))
		if b.OnDevice > 0 && b.Peak {
			peaks = append(peaks, FormatNumber(b.OnDevice/1e9)+" on "+t.labels.of(b.Case))
		}
	}
	t.grid(g, TextColumn("workload"))
	if peaks != nil {
		t.out.WriteString("\n" + Paragraph("  ", "These include the submit and the wait. By the device's own clock, the best is "+strings.Join(peaks, ", ")+"."))
	}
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
		show(k.Curve(sample.Resident), k.Curve(sample.Roundtrip), k.Curve(sample.OneCore), k.Curve(sample.AllCores))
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
		t.heading(joinWords(first.Workload, first.Params, "on", DeviceName(t.labels.of(first.Case), "", first.Software && t.onlySoftware), unverified(first.Verified || first.Workload == analyze.Dispatch)))
		table := NewTable(TextColumn("variant"), FigureColumn("size"), FigureColumn("time"), TextColumn("interval"), FigureColumn("p99"),
			FigureColumn("device"), FigureColumn("rate"), FigureColumn("GB/s"), TextColumn(""))
		for _, s := range group {
			table.Add(s.Variant, FormatCount(s.Size), FormatTime(s.Host.Value), FormatInterval(s.Host.Estimate, FormatTime), FormatTime(s.Host.P99),
				FormatTime(s.GPU.Value), FormatRate(s.Rate.Value, ""), FormatNumber(s.BytesPerSecond.Value/1e9), t.marks(s.Warnings))
		}
		t.table(table)
	}
}
