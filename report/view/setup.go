package view

import (
	"cmp"
	"strconv"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

func (r report) setup() Section {
	return Section{ID: "setup", Tab: "Setup", Title: "What was measured, and how to repeat it",
		Blocks: []Block{r.deviceTable(), r.failureTable(), r.skips(), runTable("Runs", r.Runs).onPage(), r.commands()}}
}

func (r report) deviceTable() Block {
	t := NewTable(figures("Device"), prose("Short name"), prose("Type"), prose("Driver"), prose("Facts"))
	for _, d := range r.Devices {
		var facts []string
		for _, fact := range d.Facts {
			if r.detail >= Page && fact.Name != sample.FactType && fact.Name != sample.FactDriver {
				facts = append(facts, factText(fact))
			}
		}
		name := r.device(d.Case())
		short := name.Short
		name.Short = ""
		t.add("", lines(name), words(short), words(d.Type), words(d.Driver), lines(quiet(join(between, facts...))))
	}
	return Block{Title: "Devices", Table: t.foldedAfterMany()}
}

func factText(fact analyze.NamedValue) string {
	name, inBytes := strings.CutSuffix(fact.Name, "_bytes")
	if n, err := strconv.ParseUint(fact.Value, 10, 64); inBytes && err == nil {
		fact = analyze.NamedValue{Name: name, Value: formatSize(n, "byte")}
	}
	return strings.ReplaceAll(fact.Name, "_", " ") + ": " + fact.Value
}

func (r report) failureTable() Block {
	t := NewTable(figures("Case"), prose("Why"))
	for _, f := range r.Failures {
		t.add("", r.heading(cmp.Or(caseName(f.Case), "Everything"), f.Case), words(failureReason(f)))
	}
	return Block{Title: "Failed", Table: t.folded()}.onPage()
}

// skips gives one row for the sizes of a case that were skipped for one reason.
func (r report) skips() Block {
	t := NewTable(figures("Case"), prose("Sizes"), prose("Why"))
	for _, same := range lists.GroupBy(r.Skips, func(s analyze.Skip) analyze.Skip { s.Size = 0; return s }) {
		var sizes []string
		for _, s := range same {
			if s.Size != 0 {
				sizes = append(sizes, formatCount(s.Size))
			}
		}
		s := same[0]
		t.add("", r.heading(cmp.Or(join(" ", workloadName(s.Case), s.Variant), "Everything"), s.Case), words(cmp.Or(join("; ", sizes...), "all")), words(s.Reason))
	}
	return Block{Title: "Skipped", Table: t.folded()}
}

func runTable(title string, runs []*analyze.Run) Block {
	t := NewTable(figures("Run"), prose("Label"), figures("Started"), figures("Finished"),
		prose("System"), prose("vkperf"), figures("Seed"))
	for _, run := range runs {
		finished := when(run.Finished)
		if run.Incomplete {
			finished = "never"
		}
		t.add("", words(run.ID), words(run.Label), words(when(run.Started)), words(finished), words(run.OS), words(run.Version), words(run.Seed))
	}
	return Block{Title: title, Table: t.foldedAfterMany()}
}

func (r report) commands() Block {
	var commands []string
	for _, run := range r.Runs {
		commands = append(commands, run.Command)
	}
	return Block{Title: "To repeat the run", Commands: distinct(commands)}
}

func method() Section {
	return Section{ID: "method", Tab: "Method", Title: "The method in brief", Blocks: []Block{{Terms: []Term{
		{"Rounds", "Timings shift more between processes than within one, so vkperf measures in rounds, each in a fresh process. A time is the median of the rounds' medians."},
		{"Intervals", "They come from the rounds, not the samples, and hold the truth at least 95% of the time. With fewer than " + counted(stats.MinRounds, "round") + " there is none."},
		{"Verified", "The output was compared with a reference before and after timing. A case that fails in any round has no figure."},
		{"Clock", "Verdicts use the host's clock, from submit to finish, because that is what a caller waits for."},
		{"Batch that decides", "One frame's work, or the largest size measured for a workload without frames, unless --batch names another."},
		{"Speed ratio R", "The GPU's rate divided by the CPU's, at that batch and back to back. Its band is against one core."},
		{"Break-even", "The smallest batch from which the GPU stays at least as fast as the CPU."},
		{"Recommendation", "Set against the fastest CPU variant, which is often all cores, with the GPU in its best way, and at the frame rate where that was measured: the GPU if it wins with transfers; else the GPU if it wins with resident data; " +
			"else the GPU as a helper, if both together win; else the CPU. It is unsure where the intervals do not decide, the kernel is unverified, " +
			"the baseline is only the reference, the device is software, or the deciding batch was not measured."},
	}}}}
}
