package page

import (
	"cmp"
	"strconv"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/report"
)

func (l layout) setup() section {
	return section{ID: "setup", Tab: "Setup", Title: "What was measured, and how to repeat it",
		Blocks: []block{l.deviceTable(), l.failureTable(), l.skips(), runTable("Runs", l.Runs), l.commands()}}
}

func (l layout) deviceTable() block {
	t := newTable(column{Title: "Device"}, column{Title: "Type"}, column{Title: "Driver", Prose: true}, column{Title: "Facts", Prose: true})
	for _, d := range l.Devices {
		var facts []string
		for _, fact := range d.Facts {
			if fact.Name != sample.FactType && fact.Name != sample.FactDriver {
				facts = append(facts, factText(fact))
			}
		}
		t.add("", lines(l.device(d.Case())), words(d.Type), words(d.Driver), lines(quiet(report.Join(between, facts...))))
	}
	return block{Title: "Devices", Table: t}
}

func factText(fact analyze.NamedValue) string {
	name, inBytes := strings.CutSuffix(fact.Name, "_bytes")
	if n, err := strconv.ParseUint(fact.Value, 10, 64); inBytes && err == nil {
		fact = analyze.NamedValue{Name: name, Value: report.FormatSize(n, "byte")}
	}
	return strings.ReplaceAll(fact.Name, "_", " ") + ": " + fact.Value
}

func (l layout) failureTable() block {
	t := newTable(column{Title: "Case"}, column{Title: "Why", Prose: true})
	for _, f := range l.Failures {
		t.add("", l.heading(cmp.Or(report.CaseName(f.Case), "Everything"), f.Case), words(failureReason(f)))
	}
	return reasons("Failed", len(l.Failures), t)
}

// reasons folds a long table of cases away.
func reasons(title string, cases int, t *table) block {
	const rowsShown = 8
	if len(t.Rows) > rowsShown {
		return block{Title: title, FoldTitle: counted(cases, "case") + ", each with its reason", Folded: []block{{Table: t}}}
	}
	return block{Title: title, Table: t}
}

// skips gives one row for the sizes of a case that were skipped for one reason.
func (l layout) skips() block {
	t := newTable(column{Title: "Case"}, column{Title: "Sizes", Prose: true}, column{Title: "Why", Prose: true})
	for _, same := range analyze.GroupBy(l.Skips, func(s analyze.Skip) analyze.Skip { s.Size = 0; return s }) {
		var sizes []string
		for _, s := range same {
			if s.Size != 0 {
				sizes = append(sizes, report.FormatCount(s.Size))
			}
		}
		s := same[0]
		t.add("", l.heading(cmp.Or(report.Join(" ", workloadName(s.Case), s.Variant), "Everything"), s.Case), words(cmp.Or(report.Join("; ", sizes...), "all")), words(s.Reason))
	}
	return reasons("Skipped", len(l.Skips), t)
}

func runTable(title string, runs []*analyze.Run) block {
	t := newTable(column{Title: "Run"}, column{Title: "Label", Prose: true}, column{Title: "Started"}, column{Title: "Finished"},
		column{Title: "System", Prose: true}, column{Title: "vkperf", Prose: true}, column{Title: "Seed"})
	for _, run := range runs {
		finished := when(run.Finished)
		if run.Incomplete {
			finished = "never"
		}
		t.add("", words(run.ID), words(run.Label), words(when(run.Started)), words(finished), words(run.OS), words(run.Version), words(run.Seed))
	}
	return block{Title: title, Table: t}
}

func (l layout) commands() block {
	var commands []string
	for _, run := range l.Runs {
		commands = append(commands, run.Command)
	}
	return block{Title: "To repeat the run", Commands: distinct(commands)}
}

func method() section {
	return section{ID: "method", Tab: "Method", Title: "The method in brief", Blocks: []block{{Terms: []term{
		{"Rounds", "Timings shift more between processes than within one, so vkperf measures in rounds, each in a fresh process. A time is the median of the rounds' medians."},
		{"Intervals", "They come from the rounds, not the samples, and hold the truth at least 95% of the time. With fewer than " + counted(stats.MinRounds, "round") + " there is none."},
		{"Verified", "The output was compared with a reference before and after timing. A case that fails in any round has no figure."},
		{"Clock", "Verdicts use the host's clock, from submit to finish, because that is what a caller waits for."},
		{"Batch that decides", "One frame's work, or the largest size measured for a workload without frames, unless --batch names another."},
		{"Speed ratio R", "The GPU's rate divided by the CPU's, at that batch. The headline sets the resident GPU against one core."},
		{"Break-even", "The smallest batch from which the GPU stays at least as fast as the CPU."},
		{"Recommendation", "Set against the fastest CPU variant, which is often all cores: the GPU if it wins with transfers; else the GPU if it wins with resident data; " +
			"else the GPU as a helper, if both together win; else the CPU. It is unsure where the intervals do not decide, the kernel is unverified, " +
			"the baseline is only the reference, or the device is software."},
	}}}}
}
