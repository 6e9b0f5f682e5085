package view

import (
	"strconv"

	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	places "vkperf/collect/sample/placement"
)

// timeLine draws the chosen placement's steps, with a row each for the CPU, the transfers and the GPU.
// A deadline that is far away would squeeze them, so the whole frame then gets an axis of its own.
func (r report) timeLine(p *verdict.Pipeline) []Block {
	const farAway = 2
	total, deadline := p.Chosen.PredictedNs, r.Options.DeadlineNs()
	if !stats.IsFinite(total) {
		return nil
	}
	block := Block{
		Title: "One " + batchNoun(p) + " of " + p.Workload + ", step by step",
		Lead:  "The steps were timed apart. They add up to " + formatTime(total) + ", and " + formatTime(p.Chosen.Ns()) + " was measured from end to end.",
	}
	switch {
	case !p.Margin.Known():
		block.Table = r.stepRows(p, total, false)
	case deadline <= farAway*total:
		block.Table = r.stepRows(p, max(total, deadline), true)
	default:
		block.Table = r.stepRows(p, total, false)
		axis := horizontal.linear(brief(formatTime), 0, deadline)
		frame := timeRows(axis, "Zoomed out", deadlineHint, "Of the deadline")
		frame.add(r.style(p.Case), words("All steps"), marks(axis.span(part, 0, p.Chosen.Ns()), axis.point(limit, deadline)), words(formatShare(p.Chosen.Ns()/deadline)))
		return []Block{block, {Table: frame}}
	}
	return []Block{block}
}

const deadlineHint = "the line is the deadline"

func timeRows(axis Axis, first, hint, last string) *Table {
	t := &Table{Kind: TimeLine, Columns: []Column{figures(first), axis.column("Time", hint), figures(last)}}
	t.Columns[1].Chart.Essential = true
	return t
}

func (r report) stepRows(p *verdict.Pipeline, until float64, withDeadline bool) *Table {
	const cpuRow, transferRow, gpuRow = 0, 1, 2
	axis := horizontal.linear(brief(formatTime), 0, until)
	stacks, totals := [3][]Mark{}, [3]float64{}
	for i, span := range p.Model.Timeline(p.Chosen.On) {
		if span.Ns == 0 {
			continue
		}
		row, name := transferRow, stepName(p, span.Step)
		switch span.Kind {
		case places.OnCPU:
			row = cpuRow
		case places.OnGPU:
			row = gpuRow
		}
		m := axis.span(part, span.FromNs, span.FromNs+span.Ns)
		m.Title = name + " " + formatTime(span.Ns)
		if number := strconv.Itoa(i + 1); m.Width >= (float64(len(number))+0.5)*charPercent { // its number in the table of steps
			m.Label, m.Aside = number, name
		}
		stacks[row], totals[row] = append(stacks[row], m), totals[row]+span.Ns
	}
	hint := ""
	if withDeadline {
		hint = deadlineHint
	}
	t := timeRows(axis, "Where", hint, "In all")
	for row, name := range []string{"CPU", "Transfers", "GPU"} {
		if withDeadline {
			stacks[row] = append(stacks[row], axis.point(limit, r.Options.DeadlineNs()))
		}
		total := "idle"
		if totals[row] > 0 {
			total = formatTime(totals[row])
		}
		t.add([]Style{CPUStyle, TransferStyle, r.style(p.Case)}[row], words(name), marks(stacks[row]...), words(total))
	}
	return t
}

func stepName(p *verdict.Pipeline, step places.Step) string {
	switch {
	case step == places.Step{}:
		return "submit"
	case step.HandsOver():
		return string(step.Kind)
	}
	return p.Model.Subject(step)
}

var routeWording = map[string]string{
	places.Pageable: "copied, in ordinary memory", places.Pinned: "copied, in pinned memory", places.Mapped: "mapped, with no copy",
}

// stages lists the chosen placement's steps, with what each stage would cost on the other side.
func (r report) stages(p *verdict.Pipeline) Block {
	t := NewTable(figures("Step"), prose("Where"), figures("Time"), figures("On the other side"),
		Column{Title: "Moving it there costs", Hint: "with the transfers"})
	t.Kind = Tree
	routes := verdict.RoutesOf(p.Model.Graph, p.Chosen.Deciding)
	for i, span := range p.Model.Timeline(p.Chosen.On) {
		number, took := strconv.Itoa(i+1)+". ", figure(span.Ns, formatTime)
		switch {
		case span.Step == places.Step{}:
			t.add("", words(number+"submit and wait"), Cell{}, took, Cell{}, Cell{})
		case span.HandsOver():
			size := brief(formatNumber)(float64(p.Model.Flows[span.Index].Bytes)/1e6) + " MB"
			if span.Ns == 0 {
				took = words(unknown)
			}
			t.add("", words(number+stepName(p, span.Step)+" "+p.Model.Subject(span.Step)), words(size+", "+routeWording[routes[span.Step]]), took, Cell{}, Cell{})
		default:
			side := p.Chosen.On.Of(places.Node(span.Index))
			t.add("", lines(Line{Text: number + stepName(p, span.Step), Strong: true}), words(sideName(side)), took,
				ifKnown(p.StepNs(places.Run(span.Index, side.Other())), formatTime), moveCost(p.Moves[span.Index]))
		}
	}
	return Block{Table: t, After: "A hand-over's time includes what it adds to the stages around it, such as waking the cores. " +
		"Where a stage always works on mapped memory, that cannot be told apart, and is in the stage's time."}
}

func moveCost(move verdict.StageMove) Cell {
	switch {
	case !stats.IsFinite(move.Ns):
		return words("it cannot move")
	case move.Measured:
		return lines(Line{Text: signedTime(move.Ns), Aside: "measured"}).sortedBy(move.Ns)
	}
	return lines(Line{Text: signedTime(move.Ns), Aside: "predicted"}).sortedBy(move.Ns)
}

func signedTime(ns float64) string {
	if ns < 0 {
		return "-" + formatTime(-ns)
	}
	return "+" + formatTime(ns)
}
