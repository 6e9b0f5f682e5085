package view

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

func (r report) search() Section {
	const shown = 3
	s := Section{ID: "search", Tab: "Search", Title: "What did the search find?",
		Lead: "A search times many params briefly. The finalists are then measured afresh in the rounds, which decide the winner and its gain."}
	tunings := lists.Filter(r.Tunings, func(t *verdict.Tuning) bool { return t.Winner() == nil || t.Winner().ReplacedBy == "" })
	decides := func(t *verdict.Tuning) bool { return slices.Contains(r.Headlines, t.Winner()) }
	if r.detail == Verdicts && slices.ContainsFunc(tunings, decides) {
		tunings = lists.Filter(tunings, decides)
	}
	slices.SortStableFunc(tunings, func(a, b *verdict.Tuning) int { return analyze.FalseFirst(!decides(a), !decides(b)) })
	for _, b := range blocksOf(r, tunings, shown, "more search", func(t *verdict.Tuning) Block { return Block{Folded: r.tuning(t)} }) {
		if b.FoldTitle == "" {
			s.Blocks = append(s.Blocks, b.Folded...)
			continue
		}
		b.Folded = slices.Concat(lists.Map(b.Folded, func(inner Block) []Block { return inner.Folded })...)
		s.Blocks = append(s.Blocks, b)
	}
	return s
}

func (r report) tuning(t *verdict.Tuning) []Block {
	head := Block{Title: workloadName(t.Case) + " on " + r.name(t.Case)}
	head.Terms = []Term{{"Seen", seenSentence(t, sizeNamesOf(r.Facts, t.Case, t.Unit).name(t.Size))}}
	if winner := t.Winner(); winner != nil {
		head.Lead = join(" ", "The winner is "+winner.Params+".", gainSentence(t), sameWorkSentence(t))
		head.Code, head.Commands = paramsTable(t, winner.Params), []string{paramFlags(t, winner.Params)}
		head.After = "To keep it, put the table in the kernel file, or give those flags."
	} else {
		head.Lead = "No combination got through the rounds."
	}
	return []Block{head, r.effects(t), heatMap(t), faults(t)}
}

func seenSentence(t *verdict.Tuning, size string) string {
	tried := float64(len(t.Trials))
	text := "all " + counted(len(t.Trials), "combination")
	if tried < t.Allowed {
		share := formatNumber(100*tried/t.Allowed) + "%"
		text = fmt.Sprintf("%s of %s combinations (%s)", analyze.FormatCount(tried), analyze.FormatCount(t.Allowed), share)
	}
	text = fmt.Sprintf("It tried %s in %s, resident, at %s.", text, formatTime(t.Seconds*1e9), size)
	if t.Combinations > t.Allowed {
		text += " The constraints rule out " + analyze.FormatCount(t.Combinations-t.Allowed) + " more."
	}
	if tried < t.Allowed {
		text += " A longer --search may find a better one."
	}
	return text
}

func gainSentence(t *verdict.Tuning) string {
	switch {
	case t.Start == nil:
		return "The first values, " + t.First + ", have no time to hold it against."
	case t.Start == t.Winner():
		return "Those are the first values: nothing beat them in the rounds."
	case !t.Gain.Known():
		return ""
	}
	text := "Resident, it has " + formatEstimate(t.Gain, formatNumber) + " times the speed of the first values, " + t.First
	if t.GainWithTransfers.Known() {
		text += "; with transfers, " + formatEstimate(t.GainWithTransfers, formatNumber) + " times"
	}
	if t.GainIsNoise() && !t.GainsWithTransfers() {
		return text + ". That is within the noise of the rounds."
	}
	return text + "."
}

func sameWorkSentence(t *verdict.Tuning) string {
	if t.Start == nil || t.Start.CPUParams == t.Winner().CPUParams {
		return ""
	}
	return "But the C functions see " + t.Winner().CPUParams + " too, so check that it does the same work."
}

// searchSentence is a verdict's remark about the search that found its params.
func (j judged) searchSentence() string {
	t := j.Tuning
	if t == nil {
		return ""
	}
	text := "These params are the best of " + formatCount(uint64(len(t.Trials))) + " that a search tried"
	if t.Gain.Known() && !t.GainIsNoise() {
		text += ": resident, they have " + formatNumber(t.Gain.Value) + " times the speed of the first values"
	}
	return text + "."
}

var (
	// Text from a sample file may be anything, and these go into a file and a shell.
	tomlNumber = regexp.MustCompile(`^-?(0|[1-9]\d{0,17})(\.\d+)?([eE][-+]?\d+)?$`)
	bareKey    = regexp.MustCompile(`^\w+$`)
)

func quotedUnless(plain *regexp.Regexp, text string) string {
	if plain.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}

// paramsTable writes params as a kernel file has them.
func paramsTable(t *verdict.Tuning, params string) []string {
	table, values := []string{"[params]"}, sample.ParseParams(params)
	for _, name := range t.Names {
		value := quotedUnless(tomlNumber, values[name])
		if id := t.ConstantIDs[name]; id != "" {
			value = "{ values = " + value + ", constant_id = " + quotedUnless(tomlNumber, id) + " }"
		}
		table = append(table, quotedUnless(bareKey, name)+" = "+value)
	}
	return table
}

func paramFlags(t *verdict.Tuning, params string) string {
	values := sample.ParseParams(params)
	return join(" ", lists.Map(t.Names, func(name string) string { return "--param " + sample.ShellWord(name+"="+values[name]) })...)
}

func (r report) effects(t *verdict.Tuning) Block {
	if len(t.Effects) == 0 && len(t.Timed()) > 0 {
		return Block{Terms: []Term{{"Params", "Too few combinations were timed to tell how much each matters."}}}
	}
	clearEffects := lists.Filter(t.Effects, func(e analyze.Effect) bool { return e.Clear })
	s := horizontal.linear(brief(formatChange), append(lists.Map(clearEffects, func(e analyze.Effect) float64 { return e.Factor - 1 }), 0, 0.1)...)
	table := NewTable(figures("Param"), s.column("What its worst value adds to the time", ""), figures("Worst over best"), figures("Best on average"), figures("Worst on average"))
	for _, e := range clearEffects {
		table.add(r.style(t.Case), words(e.Param), marks(s.span(box, 0, e.Factor-1), s.point(notch, e.Factor-1)), figure(e.Factor, formatTimes), words(e.Best), words(e.Worst))
	}
	b := Block{Table: table.folded()}
	if len(clearEffects) > 0 {
		b.Lead = "How much each param changes the time, on average over the values of the others. This table and the next rest on the search's brief times."
	}
	if rest := t.Effects[len(clearEffects):]; len(rest) > 0 {
		names := lists.Map(rest, func(e analyze.Effect) string { return e.Param })
		b.Terms = []Term{{"No clear effect", strings.Join(names, ", ") + ". By the search's brief times, their values differ on average by no more than chance."}}
	}
	return b
}

func heatMap(t *verdict.Tuning) Block {
	m := t.HeatMap
	if m == nil {
		return Block{}
	}
	named := func(axis analyze.HeatAxis, value string) string {
		if axis.Param == "" {
			return "Time"
		}
		return axis.Param + "=" + value
	}
	table := NewTable(figures(""))
	table.Kind = Grid
	for _, value := range m.Columns.Values {
		table.Columns = append(table.Columns, figures(named(m.Columns, value)))
	}
	for i, row := range m.Cells {
		cells := lists.Map(row, func(trial *analyze.Trial) Cell { return heatCell(trial, t.Trials[0].Ns) })
		table.add("", append([]Cell{words(named(m.Rows, m.Rows.Values[i]))}, cells...)...)
	}
	b := Block{Table: table, Guide: "The stronger the colour, the faster.", Lead: "The least time for each value of " + join(" and ", m.Rows.Param, m.Columns.Param) +
		", as a multiple of the least of all, " + formatTime(t.Trials[0].Ns) + "."}
	if slices.Contains(slices.Concat(m.Cells...), nil) {
		b.After = "A blank was not tried."
	}
	for _, axis := range []analyze.HeatAxis{m.Rows, m.Columns} {
		if axis.LeftOut > 0 {
			b.After = join(" ", b.After, "Left out: "+counted(axis.LeftOut, "slower value")+" of "+axis.Param+".")
		}
	}
	return b
}

func heatCell(trial *analyze.Trial, bestNs float64) Cell {
	switch {
	case trial == nil:
		return Cell{}
	case trial.Fault != "":
		return words(faultWording[trial.Fault].short)
	}
	c := lines(Line{Text: formatTimes(trial.Ns / bestNs), Strong: trial.Ns == bestNs})
	speed := bestNs / trial.Ns
	c.Heat = max(int(100*speed*speed*speed), 3) // the cube tells the good ones apart
	return c
}

var faultWording = map[analyze.Fault]struct{ short, long string }{
	analyze.Wrong: {"wrong", "Wrong result"}, analyze.Crashed: {"crashed", "Crashed or hung"},
	analyze.NotCompiled: {"no compile", "Did not compile"}, analyze.Unfit: {"no fit", "Did not fit"},
}

func faults(t *verdict.Tuning) Block {
	table := NewTable(figures("Left out"), figures("Combinations"), prose("For example"))
	faulty := lists.Filter(t.Trials, func(trial analyze.Trial) bool { return trial.Fault != "" })
	for _, same := range lists.GroupBy(faulty, func(trial analyze.Trial) analyze.Fault { return trial.Fault }) {
		table.add("", words(faultWording[same[0].Fault].long), figure(float64(len(same)), analyze.FormatCount), words(same[0].Params+": "+shorten(same[0].Reason, 200)))
	}
	return Block{Table: table}
}
