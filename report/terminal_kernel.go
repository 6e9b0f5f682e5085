package report

import (
	"cmp"
	"fmt"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
)

// kernels writes the evidence for each verdict: every device, on its best params.
func (t *terminal) kernels() {
	for _, headline := range t.Headlines {
		rivals := headline.Rivals
		t.figuresHeading(joinWords(headline.Workload, headline.CPUParams, unverified(headline.Verified)) + " in detail")
		t.ratios(rivals)
		sides := t.sidesOf(rivals)
		t.speeds(sides)
		t.margins(sides)
		t.mixedRuns(rivals)
		t.sweeps(rivals)
		t.timeBySize(sides)
	}
}

func (t *terminal) ratios(kernels []*verdict.Kernel) {
	table := NewTable(TextColumn("device"), TextColumn("variant"), TextColumn("against"), FigureColumn("R"), TextColumn("interval"),
		TextColumn("band"), TextColumn("break-even"), TextColumn(""))
	for _, k := range kernels {
		label := t.labels.of(k.Case)
		for _, d := range k.Decisions {
			if d.Ratio.Known() {
				table.Add(label, d.Variant, d.Baseline, FormatNumber(d.Ratio.Value), FormatInterval(d.Ratio, FormatNumber),
					bandText(d), breakEvenText(d.BreakEven), t.marks(d.Warnings))
				label = ""
			}
		}
	}
	t.table(table)
}

// A side is one variant, on a GPU or on the CPU, at a kernel's deciding size.
type side struct {
	label, variant string
	curve          *analyze.Curve // nil for a given baseline
	size           uint64
	unit           string
	timeNs, rate   stats.Estimate
	margin         verdict.Margin
	amortised      string
	bandwidthShare string
}

// sidesOf lists the GPU's sides and then the CPU's, each once.
func (t *terminal) sidesOf(kernels []*verdict.Kernel) []side {
	var gpus, cpus []side
	for _, k := range kernels {
		curves := map[string]*analyze.Curve{sample.Resident: k.Curve(sample.Resident), sample.Roundtrip: k.Curve(sample.Roundtrip), sample.OneCore: k.Curve(sample.OneCore), sample.AllCores: k.Curve(sample.AllCores)}
		for _, d := range k.Decisions {
			if d.Baseline == k.Headline.Baseline {
				gpu := side{label: t.labels.of(k.Case), variant: d.Variant, curve: curves[d.Variant], size: d.Size, unit: k.Unit, timeNs: d.TimeNs, rate: d.Rate, margin: d.Margin}
				if IsKnown(d.Amortise.Half) {
					gpu.amortised = FormatBatch(d.Amortise.Half) + " / " + FormatBatch(d.Amortise.Tenth)
				}
				if d == k.Headline {
					gpu.bandwidthShare = FormatShare(k.BandwidthShare)
				}
				gpus = append(gpus, gpu)
			}
			cpu := side{label: sample.BackendCPU, variant: d.Baseline, curve: curves[d.Baseline], size: d.Size, unit: k.Unit, timeNs: d.CPUTimeNs, rate: d.CPURate, margin: d.CPUMargin}
			if cpu.curve != nil {
				cpu.label = t.labels.of(cpu.curve.Case)
			}
			listed := slices.ContainsFunc(cpus, func(s side) bool { return s.curve == cpu.curve && s.size == cpu.size })
			if cpu.rate.Known() && !listed {
				cpus = append(cpus, cpu)
			}
		}
	}
	return append(gpus, cpus...)
}

func (t *terminal) speeds(sides []side) {
	table := NewTable(TextColumn("device"), TextColumn("variant"), FigureColumn("batch"), FigureColumn("time"), FigureColumn("rate"),
		FigureColumn("a "+sides[0].unit), FigureColumn("of bandwidth"), TextColumn("overhead 50%/10% at"))
	for _, s := range sides {
		table.Add(s.label, s.variant, FormatCount(s.size), FormatTime(s.timeNs.Value), FormatRate(s.rate.Value, ""),
			FormatTime(1e9/s.rate.Value), s.bandwidthShare, s.amortised)
	}
	t.table(table)
}

func (t *terminal) margins(sides []side) {
	table := NewTable(TextColumn("device"), TextColumn("variant"), FigureColumn("margin alone"), TextColumn("interval"), FigureColumn("at p99"),
		FigureColumn("deadline met from"), TextColumn("load"))
	for _, s := range sides {
		m := s.margin
		if !m.Known() {
			continue
		}
		from, load := "", ""
		switch {
		case s.curve == nil:
		case m.OrLess:
			from = FormatCount(uint64(m.MinBatch)) + " or less"
		case IsKnown(m.MinBatch):
			from = FormatBatch(m.MinBatch)
		default:
			from = "no size measured"
		}
		if s.curve != nil {
			load = loadText(m)
		}
		table.Add(s.label, s.variant, FormatNumber(m.Value), FormatInterval(m.Estimate, FormatNumber), FormatNumber(m.P99), from, load)
	}
	t.table(table)
}

func (t *terminal) mixedRuns(kernels []*verdict.Kernel) {
	together := NewTable(TextColumn("device"), FigureColumn("mixed"), FigureColumn("GPU's share"), FigureColumn("all cores"), FigureColumn("gain"), TextColumn("interval"))
	beside := NewTable(TextColumn("device"), FigureColumn("GPU"), FigureColumn("GPU alone"), TextColumn("cores run"), FigureColumn("cores"), FigureColumn("all cores alone"))
	for _, k := range kernels {
		label := t.labels.of(k.Case)
		if m := k.Mixed; m != nil {
			together.Add(label, FormatRate(m.Rate.Value, ""), FormatShare(m.GPUShare), FormatRate(m.AllCoresRate.Value, ""),
				FormatChange(m.Gain.Value), FormatInterval(m.Gain, FormatChange))
		}
		for _, m := range k.Beside {
			beside.Add(label, FormatRate(m.GPURate.Value, k.Unit), FormatRate(m.GPUAloneRate.Value, k.Unit),
				m.With, FormatRate(m.CPURate.Value, m.CPUUnit), FormatRate(m.AllCoresRate.Value, m.CPUUnit))
		}
	}
	t.table(together)
	t.table(beside)
}

func (t *terminal) sweeps(best []*verdict.Kernel) {
	table := NewTable(TextColumn("device"), TextColumn("params"), FigureColumn("rate"), TextColumn("interval"), FigureColumn("against best"), TextColumn(""))
	for _, sweep := range t.Sweeps {
		winner := sweep.Kernels[0]
		if !slices.Contains(best, winner) {
			continue
		}
		for _, k := range sweep.Kernels {
			rate := k.Headline.Rate
			label, change, remark := "", FormatChange(rate.Value/winner.Headline.Rate.Value-1), ""
			if k == winner {
				if label, change = t.labels.of(k.Case), "best"; !sweep.Clear {
					remark = "not clear of the next"
				}
			}
			table.Add(label, joinWords(k.Params, unverified(k.Verified)), FormatRate(rate.Value, ""),
				FormatInterval(rate, func(r float64) string { return FormatRate(r, "") }), change, remark)
		}
	}
	t.table(table)
}

// mostSizes is how many rows of sizes are shown; a longer sweep is thinned.
const mostSizes = 32

func (t *terminal) timeBySize(sides []side) {
	type point struct {
		*analyze.Series
		column string
	}
	var g grid
	var points []point
	for _, s := range sides {
		if s.curve != nil {
			column := fmt.Sprintf("%s\n%s", sample.Printable(s.label), s.variant)
			g.column(column)
			points = append(points, each(s.curve.Series, func(series *analyze.Series) point { return point{series, column} })...)
		}
	}
	slices.SortStableFunc(points, func(a, b point) int { return cmp.Compare(a.Size, b.Size) })
	bySize := analyze.GroupBy(points, func(p point) uint64 { return p.Size })
	if len(bySize) < 2 {
		return
	}
	step := (len(bySize) + mostSizes - 1) / mostSizes
	for i, ofSize := range bySize {
		if i%step != 0 && i != len(bySize)-1 {
			continue
		}
		for _, p := range ofSize {
			g.set(FormatCount(p.Size), p.column, joinWords(t.marks(p.HostWarnings()), FormatTime(p.Host.Value)))
		}
	}
	t.grid(g, FigureColumn(Plural(sides[0].unit, 0)))
}
