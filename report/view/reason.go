package view

import (
	"cmp"
	"fmt"
	"math"

	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
)

// Reason words a kernel's recommendation: the advice, its evidence and its doubts.
func Reason(k *verdict.Kernel) string {
	advice, evidence := leadSentence(k)
	return join(" ", append([]string{advice + evidence}, remarks(k)...)...)
}

// leadSentence returns a verdict's first sentence, in two parts.
func leadSentence(k *verdict.Kernel) (advice, evidence string) {
	rec := k.Recommendation
	switch {
	case rec.Leans == "":
		return "Unsure", ": " + joinClauses(each(rec.Doubts, doubtClause)) + "."
	case rec.Advice == verdict.Unsure:
		return "Unsure, leaning to " + adviceWording[rec.Leans].leaning, ": " + evidenceClause(k) + "."
	}
	return adviceWording[rec.Leans].sure, ": " + evidenceClause(k) + "."
}

// remarks are the sentences after the first. Some are empty.
func remarks(k *verdict.Kernel) []string {
	rec, doubts := k.Recommendation, ""
	if rec.Leans == "" {
		doubts = "Measure the CPU's version, or give its rate with --baseline."
	} else if len(rec.Doubts) > 0 {
		doubts = "But " + joinClauses(each(rec.Doubts, doubtClause)) + "."
	}
	return []string{doubts, deadlineSentence(rec.Deadline)}
}

var adviceWording = map[verdict.Advice]struct{ sure, leaning string }{
	verdict.UseGPU:        {"Run it on the GPU", "the GPU"},
	verdict.GPUIfResident: {"Run it on the GPU only if the data stays there", "the GPU if the data stays there"},
	verdict.UseAsHelper:   {"Use the GPU as a helper beside the cores", "the GPU as a helper"},
	verdict.UseCPU:        {"Keep it on the CPU", "the CPU"},
}

func doubtClause(d verdict.Doubt) string {
	variant := cmp.Or(map[string]string{sample.Roundtrip: "the round trip", sample.Resident: "the resident GPU", sample.Mixed: "the mixed run"}[d.Variant], baselinePhrase(d.Variant))
	return map[verdict.DoubtKind]string{
		verdict.DoubtNoBaseline:   "there is no CPU baseline",
		verdict.DoubtFailures:     "some of its cases failed",
		verdict.DoubtSoftware:     "the device is software",
		verdict.DoubtUnverified:   "the kernel is unverified",
		verdict.DoubtReference:    "the baseline is only the reference",
		verdict.DoubtFewRounds:    "there are too few rounds for an interval",
		verdict.DoubtNoise:        variant + " and the CPU are within the noise of each other",
		verdict.DoubtMixedSize:    "the mixed run had a far larger batch",
		verdict.DoubtReplaced:     "a later run replaces this one",
		verdict.DoubtOtherParams:  variant + " ran with other params",
		verdict.DoubtAbovePeak:    "it moves bytes faster than the device's memory can",
		verdict.DoubtDeviceClock:  "its times are by the device's clock",
		verdict.DoubtOutsideSizes: variant + " was not measured around the deciding size",
		verdict.DoubtSkipped:      variant + " was skipped at the deciding size",
		verdict.DoubtFlat:         "the time of " + variant + " does not grow with size",
		verdict.DoubtSlowsDown:    variant + " slows down until it loses",
		verdict.DoubtMissedFrames: variant + " misses frames",
		verdict.DoubtUnpaid:       "the GPU moved no data in the mixed run",
	}[d.Kind]
}

// baselinePhrase names a decision's baseline as it reads in a sentence.
func baselinePhrase(baseline string) string {
	return cmp.Or(map[string]string{sample.OneCore: "one core", sample.AllCores: "all cores", verdict.BaselineGiven: "the given baseline"}[baseline], baseline)
}

// evidenceClause gives the figures that the advice rests on.
func evidenceClause(k *verdict.Kernel) string {
	d, rec := k.Deciding, k.Recommendation
	size := float64(d.Size)
	text := fmt.Sprintf("at %s %s the GPU has %s times the speed of %s", formatCount(d.Size), Plural(k.Unit, size), formatNumber(rec.Ratio.Value), baselinePhrase(d.Baseline))
	switch {
	case d.Variant == sample.Roundtrip:
		text += ", transfers included"
	case rec.Leans == verdict.GPUIfResident && !math.IsNaN(rec.RoundtripRatio):
		text += ", but only " + formatNumber(rec.RoundtripRatio) + " times with transfers"
	case rec.Leans == verdict.GPUIfResident:
		text += ", and transfers were not measured"
	default:
		text += ", even without transfers"
	}
	if !math.IsNaN(rec.MixedRatio) && (rec.Leans == verdict.UseAsHelper || rec.Leans == verdict.UseCPU) {
		text += ", and GPU and cores together have " + formatNumber(rec.MixedRatio) + " times"
	}
	return text
}

func deadlineSentence(d verdict.Deadline) string {
	switch d.Kind {
	case "":
		return ""
	case verdict.NeitherMeets:
		return "Neither meets the frame's deadline."
	case verdict.GPUMisses:
		return "The GPU misses the frame's deadline."
	case verdict.GPUMeets:
		return "The GPU meets the frame's deadline, with a margin of " + formatNumber(d.Margin) + "."
	}
	how := "With the data resident"
	if d.Variant == sample.Roundtrip {
		how = "With transfers"
	}
	text := fmt.Sprintf("%s the slower GPU still meets the deadline (margin %s)", how, formatNumber(d.Margin))
	switch {
	case d.FreedNs > 0:
		return text + ", and frees " + formatTime(d.FreedNs) + " of CPU time a frame."
	case d.FreedNs <= 0:
		return text + ", but driving it takes more CPU time than it frees."
	}
	return text + ", and frees up to " + formatTime(d.CPUNs) + " of CPU time a frame."
}
