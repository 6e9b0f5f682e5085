package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"vkperf/analyze/diff"
	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
)

// Reason words a kernel's recommendation: the advice, its evidence and its doubts.
func Reason(k *verdict.Kernel) string {
	rec := k.Recommendation
	wording := adviceWording[rec.Leans]
	switch {
	case rec.Leans == "":
		return "Unsure: " + joinClauses(each(rec.Doubts, doubtClause)) + ". Measure the CPU's version, or give its rate with --baseline." + deadlineSentence(rec.Deadline)
	case rec.Advice == verdict.Unsure:
		return "Unsure, leaning to " + wording.leaning + ": " + evidenceClause(k) + ". But " + joinClauses(each(rec.Doubts, doubtClause)) + "." + deadlineSentence(rec.Deadline)
	}
	return wording.sure + ": " + evidenceClause(k) + "." + deadlineSentence(rec.Deadline)
}

var adviceWording = map[verdict.Advice]struct{ sure, leaning string }{
	verdict.UseGPU:        {"Run it on the GPU", "the GPU"},
	verdict.GPUIfResident: {"Run it on the GPU only if the data stays there", "the GPU if the data stays there"},
	verdict.UseAsHelper:   {"Use the GPU as a helper beside the cores", "the GPU as a helper"},
	verdict.UseCPU:        {"Keep it on the CPU", "the CPU"},
}

func doubtClause(d verdict.Doubt) string {
	variant := map[string]string{sample.Roundtrip: "the round trip", sample.Resident: "the resident GPU", sample.Mixed: "the mixed run"}[d.Variant]
	return map[verdict.DoubtKind]string{
		verdict.DoubtNoBaseline: "there is no CPU baseline",
		verdict.DoubtFailures:   "some of its cases failed",
		verdict.DoubtSoftware:   "the device is software",
		verdict.DoubtUnverified: "the kernel is unverified",
		verdict.DoubtReference:  "the baseline is only the reference",
		verdict.DoubtFewRounds:  "there are too few rounds for an interval",
		verdict.DoubtNoise:      variant + " and the CPU are within the noise of each other",
		verdict.DoubtMixedSize:  "the mixed run had a far larger batch",
	}[d.Kind]
}

// BaselinePhrase names a decision's baseline as it reads in a sentence.
func BaselinePhrase(baseline string) string {
	return map[string]string{sample.OneCore: "one core", sample.AllCores: "all cores", verdict.BaselineGiven: "the given baseline"}[baseline]
}

// evidenceClause gives the figures that the advice rests on.
func evidenceClause(k *verdict.Kernel) string {
	d, rec := k.Deciding, k.Recommendation
	size := float64(d.Size)
	text := fmt.Sprintf("at %s %s the GPU has %s times the speed of %s", FormatCount(d.Size), Plural(k.Unit, size), FormatNumber(d.Ratio.Value), BaselinePhrase(d.Baseline))
	switch {
	case d.Variant == sample.Roundtrip:
		text += ", transfers included"
	case rec.Leans == verdict.GPUIfResident && !math.IsNaN(rec.RoundtripRatio):
		text += ", but only " + FormatNumber(rec.RoundtripRatio) + " times with transfers"
	case rec.Leans == verdict.GPUIfResident:
		text += ", and transfers were not measured"
	default:
		text += ", even without transfers"
	}
	if !math.IsNaN(rec.MixedRatio) && (rec.Leans == verdict.UseAsHelper || rec.Leans == verdict.UseCPU) {
		text += ", and GPU and cores together have " + FormatNumber(rec.MixedRatio) + " times"
	}
	return text
}

// deadlineSentence begins with a space, or is empty.
func deadlineSentence(d verdict.Deadline) string {
	switch d.Kind {
	case "":
		return ""
	case verdict.NeitherMeets:
		return " Neither meets the frame's deadline."
	case verdict.GPUMisses:
		return " The GPU misses the frame's deadline."
	case verdict.GPUMeets:
		return " The GPU meets the frame's deadline, with a margin of " + FormatNumber(d.Margin) + "."
	}
	how := "With the data resident"
	if d.Variant == sample.Roundtrip {
		how = "With transfers"
	}
	text := fmt.Sprintf(" %s the slower GPU still meets the deadline (margin %s)", how, FormatNumber(d.Margin))
	switch {
	case d.FreedNs > 0:
		return text + ", and frees " + FormatTime(d.FreedNs) + " of CPU time a frame."
	case d.FreedNs <= 0:
		return text + ", but driving it takes more CPU time than it frees."
	}
	return text + ", and frees up to " + FormatTime(d.CPUNs) + " of CPU time a frame."
}

func joinClauses(clauses []string) string {
	last := len(clauses) - 1
	if last == 0 {
		return clauses[0]
	}
	return strings.Join(clauses[:last], ", ") + ", and " + clauses[last]
}

var causeWording = map[diff.CauseKind]struct{ one, many string }{
	diff.NewFailures:   {"new failure", "new failures"},
	diff.LostDevices:   {"device is lost", "devices are lost"},
	diff.LostWorkloads: {"workload is lost", "workloads are lost"},
	diff.SlowerTimes:   {"time is slower", "times are slower"},
	diff.UnsureTimes:   {"time is unsure", "times are unsure"},
}

func causeClause(c diff.Cause) string {
	if c.Count == 1 {
		return "1 " + causeWording[c.Kind].one
	}
	return fmt.Sprintf("%d %s", c.Count, causeWording[c.Kind].many)
}

// DiffSummary gives a comparison's outcome and its causes, in one sentence.
func DiffSummary(d *diff.Result) string {
	because := strings.Join(each(d.Causes, causeClause), ", ")
	switch {
	case d.Outcome == diff.Failed:
		return "Failed: " + because + "."
	case d.Outcome == diff.NothingCompared && len(d.Changes) > 0:
		return "Nothing could be compared on the GPU: the two sides have no case in common there."
	case d.Outcome == diff.NothingCompared:
		return "Nothing could be compared: " + cmp.Or(because, "the two sides have no measured case in common") + "."
	}
	subject := "nothing"
	if slices.ContainsFunc(d.Changes, func(c diff.Change) bool { return !c.Gates }) {
		subject = "no GPU case"
	}
	text := fmt.Sprintf("Passed: %s is shown to be more than %.4g%% slower", subject, 100*d.Options.Threshold)
	if _, unsure := d.Count(stats.Unsettled); unsure > 0 {
		text += ", and " + causeClause(diff.Cause{Kind: diff.UnsureTimes, Count: unsure})
	}
	return text + "."
}
