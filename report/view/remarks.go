package view

import (
	"cmp"
	"fmt"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// remarks are a verdict's sentences after the first, the gravest first.
func (j judged) remarks() []string {
	return distinct([]string{j.transfersSentence(), j.doubtSentence(), j.runSentence(), j.plainSentence(), j.searchSentence(), j.pacingSentence(),
		j.marginSentence(), j.deadlineSentence(), j.repaySentence(), j.headroomSentence()})
}

// transfersSentence says what becomes of a resident kernel's win once it pays for transfers.
func (j judged) transfersSentence() string {
	switch {
	case j.Variant != sample.Resident || !j.Ratio.Known() || j.Ratio.Value < 1:
		return ""
	case stats.IsFinite(j.RoundtripRatio):
		return "With transfers it " + against(j.RoundtripRatio) + " the CPU."
	case j.Curve(sample.Roundtrip) != nil:
		return "Transfers were not measured at that size."
	}
	return "Transfers were not measured."
}

func (j judged) doubtSentence() string {
	switch {
	case j.Leans == "":
		return "Measure the CPU's version, or give its rate with --baseline."
	case len(j.Doubts) > 0:
		return "But " + j.doubtClauses() + "."
	}
	return ""
}

func (j judged) runSentence() string {
	var replaces, separate string
	if len(j.Replaces) > 0 {
		replaces = "The later run, " + j.Run + ", decides, and replaces " + listSome(j.Replaces) + "."
	}
	if j.CPURun != "" {
		separate = "The GPU and the CPU were timed in separate runs, " + j.Run + " and " + j.CPURun + "."
	}
	return join(" ", replaces, separate)
}

func (j judged) plainSentence() string {
	if !stats.IsFinite(j.PlainRatio) || j.Leans == verdict.UseCPU || j.Leans == verdict.UseAsHelper {
		return ""
	}
	how := "Resident, with the usual launch and wait,"
	if j.Variant == sample.Roundtrip {
		how = "With ordinary memory and the usual wait"
	}
	return how + " it " + against(j.PlainRatio) + " the CPU."
}

func (j judged) pacingSentence() string {
	var differs, hardly string
	if j.HardlyMatters {
		hardly = "Both take a tiny part of the frame, so the choice hardly matters."
	}
	if j.BackToBack != "" {
		differs = "Back to back, the answer would be " + adviceWording[j.BackToBack].leaning + "."
	} else if j.Basis == verdict.AtFrameRate && stats.IsFinite(j.FromSize) {
		differs = "Back to back, " + gpuPhrases[j.Variant] + " wins from " + j.sizes.computed(j.FromSize) + "."
	}
	if j.Basis == verdict.BackToBack && len(j.Paced) > 0 && hasFrames(j.Kernel) {
		return "This is back to back: no paced times decide at this size and " + formatFPS(j.fps) + ", and a real frame may take longer."
	}
	return join(" ", hardly, differs)
}

// marginSentence speaks of a margin that would mislead by its figure alone.
func (j judged) marginSentence() string {
	m := j.Deciding.Margin
	switch {
	case m.Late:
		return "The GPU slows down as it runs: its later samples miss the deadline, and its margin is theirs."
	case m.LongBatch:
		return "One batch takes longer than a frame, though the rate is enough."
	}
	return ""
}

func (j judged) deadlineSentence() string {
	d := j.Deadline
	var batches string
	if from := j.Decision(cmp.Or(d.Variant, j.Variant), j.Against); from != nil && j.Basis == verdict.BackToBack && !analyze.NearSize(from.Size, j.Kernel.Size) {
		batches = " in batches of " + j.sizes.name(from.Size)
	}
	switch {
	case d.Kind == verdict.NeitherMeets:
		return "Neither meets the frame's deadline" + batches + "."
	case d.Kind == verdict.GPUMisses:
		return "The GPU misses the frame's deadline" + batches + "."
	case d.Kind == verdict.GPUMeets:
		return "The GPU meets the frame's deadline" + batches + ", with a margin of " + formatNumber(d.Margin) + "."
	case d.Kind != verdict.SlowerGPUMeets || j.HardlyMatters:
		return ""
	}
	how := "With the data resident"
	if d.Variant == sample.Roundtrip {
		how = "With transfers"
	}
	text := fmt.Sprintf("%s the slower GPU still meets the deadline%s (margin %s)", how, batches, formatNumber(d.Margin))
	switch {
	case d.FreedNs > 0:
		return text + ", and frees " + formatTime(d.FreedNs) + " of CPU time a frame."
	case d.FreedNs <= 0:
		return text + ", but driving it takes more CPU time than it frees."
	}
	return text + ", and frees up to " + formatTime(d.CPUNs) + " of CPU time a frame."
}

func (j judged) repaySentence() string {
	if !j.SlowToRepay || !stats.IsFinite(j.RepayBatches) {
		return ""
	}
	return "It takes " + formatBatch(j.RepayBatches) + " batches to repay compiling and first use."
}

// headroomSentence says whether a better kernel would change the answer, with transfers and then without.
func (j judged) headroomSentence() string {
	all := j.Headroom
	if len(all) > 1 && !slices.ContainsFunc(all, func(h verdict.Headroom) bool { return h.CanWin }) {
		all = all[len(all)-1:] // what cannot win without transfers cannot with them
	}
	return join(" ", lists.Map(all, func(h verdict.Headroom) string {
		how := "With transfers"
		if h.Variant == sample.Resident {
			how = "With the data resident"
		}
		ideal := "could win"
		if stats.IsFinite(h.Ratio) {
			ideal = "would have at most " + formatNumber(h.Ratio) + " times the CPU's speed"
		}
		outlook := ", so no tuning can win."
		if h.CanWin {
			outlook = "; for this one to win, it would have to be at least " + formatNumber(h.Speedup) + " times faster."
		}
		if h.Variant != all[0].Variant {
			return how + ", such a kernel " + ideal + outlook
		}
		return how + ", a kernel that took no time " + ideal + outlook
	})...)
}
