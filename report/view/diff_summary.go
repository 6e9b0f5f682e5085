package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"vkperf/analyze/diff"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

var causeWording = map[diff.CauseKind]struct{ one, many string }{
	diff.NewFailures:   {"case now fails", "cases now fail"},
	diff.LostDevices:   {"device is lost", "devices are lost"},
	diff.LostWorkloads: {"workload is lost", "workloads are lost"},
	diff.LostVariants:  {"variant has lost cases", "variants have lost cases"},
	diff.Unverified:    {"variant is no longer verified", "variants are no longer verified"},
	diff.CutShort:      {"run was cut short", "runs were cut short"},
	diff.SlowerTimes:   {"timing got slower", "timings got slower"},
	diff.UnsureTimes:   {"timing is unsure", "timings are unsure"},
}

func causeClause(c diff.Cause) string {
	if c.Count == 1 {
		return "1 " + causeWording[c.Kind].one
	}
	return formatCount(uint64(c.Count)) + " " + causeWording[c.Kind].many
}

func formatThreshold(d *diff.Result) string { return fmt.Sprintf("%.4g%%", 100*d.Options.Threshold) }

// DiffSummary gives a comparison's outcome and its causes, in one sentence.
func DiffSummary(d *diff.Result) string {
	because := strings.Join(lists.Map(d.Causes, causeClause), ", ")
	switch {
	case d.Outcome == diff.Failed:
		return "Failed: " + because + "."
	case d.Outcome == diff.Undecided:
		return "Undecided: one round cannot show a slowdown, and that is all there is for " + counted(d.Unjudged(), "timing") + ". Measure several rounds on both sides."
	case d.Outcome == diff.NothingCompared && len(d.Changes) > 0:
		return "Nothing could be compared on the GPU: the two sides have no measured case in common there."
	case d.Outcome == diff.NothingCompared:
		return "Nothing could be compared: " + cmp.Or(because, "the two sides have no measured case in common") + "."
	}
	subject := "nothing"
	if slices.ContainsFunc(d.Changes, func(c diff.Change) bool { return !c.Gates }) {
		subject = "no GPU case"
	}
	return "Passed: " + subject + " is shown to be more than " + formatThreshold(d) + " slower."
}

// tally counts only the timings that can fail the comparison, as the summary does.
func (c comparison) tally() string {
	var counts []string
	total := 0
	for _, direction := range diff.Directions {
		_, gating := c.Count(direction)
		counts, total = append(counts, formatCount(uint64(gating))+" "+map[stats.Direction]string{
			stats.Slower: "slower", stats.Faster: "faster", stats.Unsettled: "unsure", stats.Same: "the same"}[direction]), total+gating
	}
	if total == 0 {
		return ""
	}
	text := fmt.Sprintf("of %s judged at a threshold of %s: %s.", counted(total, "timing"), formatThreshold(c.Result), strings.Join(counts, ", "))
	if c.oldName != "Old" {
		return c.newName + " against " + c.oldName + ", " + text
	}
	return capital(text)
}

// conditions says whether the kernels, the drivers and the machine were the same, and what is put down to the host.
func (c comparison) conditions() []Term {
	if len(c.Pairs) == 0 {
		return nil
	}
	state := func(condition diff.Condition, describe func(diff.Difference) string) string {
		switch {
		case len(condition.Differences) > 0:
			return "different: " + listSome(distinct(lists.Map(condition.Differences, describe)))
		case condition.Recorded:
			return "the same"
		}
		return "not recorded"
	}
	change := func(d diff.Difference) string { return d.Of + " " + d.Old + " → " + d.New }
	kernels := state(c.Conditions.Kernel, func(d diff.Difference) string { return d.Of })
	if len(c.Conditions.Kernel.Differences) > 0 && slices.ContainsFunc(c.Pairs, func(p diff.DevicePair) bool { return p.Old.Backend != p.New.Backend }) {
		kernels += " (each API has its own code, even from one source)"
	}
	if i := slices.IndexFunc(c.Facts, func(f diff.FactChange) bool { return f.Name == sample.FactFixedParams }); i >= 0 {
		kernels += "; params " + cmp.Or(c.Facts[i].Old, "(none)") + " → " + cmp.Or(c.Facts[i].New, "(none)")
	}
	return []Term{
		{"Kernels", kernels},
		{"Driver", state(c.Conditions.Driver, change)}, {"Machine", state(c.Conditions.Machine, change)},
		c.method(),
	}
}

// method says how the host's drift is kept out of the changes.
func (c comparison) method() Term {
	if !c.Paired {
		return Term{"Allowance", allowance(c.Allowance)}
	}
	most := 0
	for _, change := range c.Changes {
		most = max(most, change.New.Rounds)
	}
	return Term{"Method", "the two took turns, and the ratios of up to " + counted(most, "round") + " are judged"}
}

func allowance(a diff.Allowance) string {
	if a.Lo == 0 && a.Hi == 0 {
		return "none of a change is put down to the host's own speed"
	}
	text := formatChange(a.Lo) + " to " + formatChange(a.Hi) + " in the host's part of a time is put down to the host's own speed"
	if a.Shift != 0 {
		text += "; the typical one-core baseline moved by " + formatChange(a.Shift)
	}
	if a.Capped {
		text += "; that is the cap, and the host was less steady still"
	}
	return text
}
