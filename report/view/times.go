package view

import (
	"cmp"
	"math"
	"slices"

	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

var choiceNames = map[string]string{sample.Roundtrip: "GPU + transfers", sample.Resident: "GPU, resident"}

// times is a verdict's small chart: what each way of running takes, with the two that decide in bold.
func (r report) times(j judged) *Table {
	if j.Extrapolated {
		return r.nearestTimes(j)
	}
	const longest = 2.5 // bars end at so many times the longer of those two
	rec, paced := j.Recommendation, j.Basis == verdict.AtFrameRate
	timeOf := func(c verdict.Choice) float64 {
		switch {
		case !paced:
			return c.TimeNs.Value
		case c.Paced != nil:
			return c.Paced.Host.Value
		}
		return math.NaN()
	}
	axis := Axis{}
	_, axis.Hi = axis.extent(append(lists.Map(j.Choices, timeOf), rec.CPUTimeNs.Value))
	_, deciding := axis.extent([]float64{rec.TimeNs.Value, rec.CPUTimeNs.Value})
	axis.Hi = min(axis.Hi, longest*deciding)
	timeTitle := "Time"
	if paced {
		timeTitle = "At " + formatFPS(j.fps)
	}
	t := &Table{Kind: Grid, Columns: []Column{figures(j.sizes.name(j.Kernel.Size)), axis.column("", ""), figures(timeTitle),
		figures("Worst"), figures("Missed"), figures("CPU time"), figures("Back to back")}}
	add := func(style Style, name Line, ns float64, more ...Cell) {
		shape := bar
		if ns > axis.Hi {
			shape = cutBar
		}
		t.add(style, slices.Concat([]Cell{lines(name), marks(axis.span(shape, 0, ns)), figure(ns, formatTime)}, more, make([]Cell, 4-len(more)))...)
	}
	for _, c := range j.Choices {
		style, name := CPUStyle, Line{Text: capital(cpuPhrase(j.Kernel, c.Variant)), Strong: c.Variant == rec.Against}
		if c.OnGPU {
			style, name = r.style(j.Case), Line{Text: cmp.Or(choiceNames[c.Variant], c.Variant), Strong: c.Variant == rec.Variant && c.Way == rec.Way}
		}
		if c.OnGPU && hasWays(j.Kernel) {
			name.Aside = "(" + wayName(c.Way) + ")"
		}
		switch {
		case !paced && c.TimeNs.Known():
			add(style, name, timeOf(c), Cell{}, Cell{}, ifKnown(c.HostCPUNs, formatTime))
		case paced && c.Paced != nil:
			add(style, name, timeOf(c), figure(c.Paced.Host.Max, formatTime), missedFrames(c.Paced), ifKnown(c.Paced.CPUTimeNs, formatTime), figure(c.TimeNs.Value, formatTime))
		case paced:
			add(style, name, timeOf(c), Cell{}, Cell{}, Cell{}, figure(c.TimeNs.Value, formatTime))
		}
	}
	if rec.Against == verdict.BaselineGiven && rec.Size == j.Kernel.Size {
		add(CPUStyle, Line{Text: capital(baselinePhrase(rec.Against)), Strong: true}, rec.CPUTimeNs.Value)
	}
	return t
}

// nearestTimes is the chart of a verdict whose deciding size was not measured: the two times that its sentence quotes.
func (r report) nearestTimes(j judged) *Table {
	rec := j.Recommendation
	if !rec.Ratio.Known() {
		return nil
	}
	axis := Axis{Hi: max(rec.TimeNs.Value, rec.CPUTimeNs.Value)}
	t := &Table{Kind: Grid, Columns: []Column{figures(j.sizes.name(rec.Size)), axis.column("", ""), figures("Time")}}
	t.add(r.style(j.Case), words(choiceNames[rec.Variant]), marks(axis.span(bar, 0, rec.TimeNs.Value)), figure(rec.TimeNs.Value, formatTime))
	t.add(CPUStyle, words(capital(cpuPhrase(j.Kernel, rec.Against))), marks(axis.span(bar, 0, rec.CPUTimeNs.Value)), figure(rec.CPUTimeNs.Value, formatTime))
	return t
}

func missedFrames(p *verdict.Paced) Cell {
	return words(formatCount(uint64(p.Missed)) + "/" + formatCount(uint64(p.Samples))).sortedBy(float64(p.Missed) / float64(p.Samples))
}

// pacedCases lists every case that ran once a frame, on every device and at every rate.
func (r report) pacedCases() Block {
	t := NewTable(figures("Case"), figures("Batch"), figures("Time a frame"), figures("Worst frame"), figures("Frames missed"), figures("CPU time"))
	for _, p := range lists.Filter(r.Paced, func(p *verdict.Paced) bool { return p.Placement == "" }) { // a pipeline has its own table
		own, way := p.Case, ""
		own.Params = p.OwnParams
		if p.Backend != sample.BackendCPU {
			way = wayName(p.Way)
		}
		batch := sizeNamesOf(r.Facts, p.Case, p.Unit).cell(p.Size).with(quiet(formatFPS(p.FPS)))
		t.add("", r.caseHeading(own, join(", ", variantName(p.Variant), way)).checked(p.Verified), batch, estimate(p.Host.Estimate, formatTime, p.HostWarnings()...),
			figure(p.Host.Max, formatTime), missedFrames(p), figure(p.CPUTimeNs, formatTime))
	}
	return Block{Title: "Paced: once a frame, and asleep between", Table: t.foldedAfterMany(),
		Lead: "A thread that has slept and a GPU that has idled are slower than in a tight loop. Where these times exist for the frame and rate, the verdict rests on them."}
}
