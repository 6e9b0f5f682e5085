package view

import (
	"cmp"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// judged holds a kernel that has its verdict, with what it takes to word that.
type judged struct {
	*verdict.Kernel
	verdict.Recommendation
	sizes sizeNames
	fps   float64
}

func judge(r *verdict.Result, k *verdict.Kernel) judged {
	return judged{k, k.Recommendation, sizeNamesOf(r.Facts, k.Case, k.Unit), r.Options.FPS}
}

// Reason words a kernel's recommendation: the advice, its evidence, its doubts and what else bears on it.
func Reason(r *verdict.Result, k *verdict.Kernel) string {
	j := judge(r, k)
	advice, evidence := j.leadSentence()
	return join(" ", append([]string{advice + evidence}, j.remarks()...)...)
}

var adviceWording = map[verdict.Advice]struct{ name, leaning string }{
	verdict.UseGPU:        {"GPU", "the GPU"},
	verdict.GPUIfResident: {"GPU if resident", "the GPU if the data stays there"},
	verdict.UseAsHelper:   {"GPU as a helper", "the GPU as a helper"},
	verdict.UseCPU:        {"CPU", "the CPU"},
	verdict.Unsure:        {"Unsure", ""},
}

// leadSentence says where to run the kernel, from what size, how much faster
// that is than what, and how to move the data. It comes in two parts.
func (j judged) leadSentence() (advice, evidence string) {
	if j.Leans == "" {
		return "Unsure", ": " + j.doubtClauses() + "."
	}
	from := ""
	if stats.IsFinite(j.FromSize) && j.Basis == verdict.BackToBack { // beside paced times, a break-even is only a remark
		from = " from " + j.sizes.computed(j.FromSize)
	}
	return map[verdict.Advice]string{
		verdict.UseGPU:        "Run it on the GPU" + from,
		verdict.GPUIfResident: "Run it on the GPU" + from + ", but only if the data stays there",
		verdict.UseAsHelper:   "Use the GPU as a helper beside the cores",
		verdict.UseCPU:        "Keep it on the CPU",
		verdict.Unsure:        j.leaning(from),
	}[j.Advice], ": " + j.evidenceClause() + "."
}

func (j judged) leaning(from string) string {
	text := "Unsure, leaning"
	if j.Extrapolated {
		text += " by extrapolation"
	}
	if j.Leans == verdict.GPUIfResident {
		return text + " to the GPU" + from + " if the data stays there"
	}
	return text + " to " + adviceWording[j.Leans].leaning + from
}

// against says how a speed compares with another's: "is 3.04 times as fast as" or "takes 1.59 times as long as".
func against(ratio float64) string {
	if ratio >= 1 {
		return "is " + formatNumber(ratio) + " times as fast as"
	}
	return "takes " + formatNumber(1/ratio) + " times as long as"
}

// evidenceClause gives the figures that the advice rests on.
func (j judged) evidenceClause() string {
	rec, cpu := j.Recommendation, cpuPhrase(j.Kernel, j.Against)
	if !rec.Ratio.Known() {
		return "the GPU and " + cpu + " were measured at no sizes in common"
	}
	at := "at " + j.sizes.name(rec.Size)
	if rec.Basis == verdict.AtFrameRate {
		at += " a frame and " + formatFPS(j.fps) + ","
	}
	if rec.Leans == verdict.UseAsHelper && stats.IsFinite(rec.MixedRatio) {
		return "at " + j.sizes.name(j.Mixed.Size) + " the two together are " + formatNumber(rec.MixedRatio) + " times as fast as " + cpu + ifYou(j.Mixed.Way)
	}
	if j.Clock == analyze.DeviceClock {
		at += " by the device's clock,"
	}
	text := at + " the GPU " + against(rec.Ratio.Value) + " " + cpu
	switch {
	case rec.Variant == sample.Roundtrip && rec.Way.Memory == "" && !j.Imported:
		return text + ", copies from ordinary memory included" + ifYou(rec.Way)
	case rec.Variant == sample.Roundtrip:
		return text + ", transfers included" + ifYou(rec.Way)
	case rec.Ratio.Value < 1:
		return text + ", even without transfers"
	}
	return text + ifYou(rec.Way)
}

// cpuPhrase names a kernel's baseline as it reads in a sentence, and says how many all cores were.
func cpuPhrase(k *verdict.Kernel, baseline string) string {
	switch {
	case baseline != sample.AllCores || k.Cores == 0:
		return baselinePhrase(baseline)
	case k.Cores == 1:
		return "all cores (there was one)"
	}
	return "all " + counted(k.Cores, "core")
}

var baselinePhrases = map[string]string{sample.OneCore: "one core", sample.AllCores: "all cores", verdict.BaselineGiven: "the given baseline", "": "the CPU"}

func baselinePhrase(baseline string) string {
	return cmp.Or(baselinePhrases[baseline], "the CPU's "+baseline)
}

var gpuPhrases = map[string]string{sample.Roundtrip: "the GPU with transfers", sample.Resident: "the resident GPU", sample.Mixed: "the GPU working beside the cores"}

func (j judged) doubtClauses() string {
	return joinClauses(lists.Map(lists.GroupBy(j.Doubts, func(d verdict.Doubt) verdict.DoubtKind { return d.Kind }), j.doubtClause))
}

// doubtClause words the doubts of one kind, which may be about several variants.
func (j judged) doubtClause(same []verdict.Doubt) string {
	d, size := same[0], j.sizes.name(j.Kernel.Size)
	it := join(" and ", lists.Map(same, func(d verdict.Doubt) string { return cmp.Or(gpuPhrases[d.Variant], cpuPhrase(j.Kernel, d.Variant)) })...)
	return cmp.Or(map[verdict.DoubtKind]string{
		verdict.DoubtReplaced:     "the later run " + j.ReplacedBy + " decides in its place",
		verdict.DoubtNoBaseline:   "there is no CPU baseline",
		verdict.DoubtFailures:     "some of its cases failed",
		verdict.DoubtSoftware:     "the device is software",
		verdict.DoubtUnverified:   "the kernel is unverified",
		verdict.DoubtReference:    "the baseline is only the reference",
		verdict.DoubtOtherParams:  it + " ran with other params",
		verdict.DoubtAbovePeak:    "its rate is above the device's own measured peak",
		verdict.DoubtDeviceClock:  "the GPU's times are by the device's clock, which leaves out submitting and waiting",
		verdict.DoubtOutsideSizes: "the deciding size, " + size + ", lies outside those measured for " + it,
		verdict.DoubtSkipped:      "the deciding size, " + size + ", was skipped for " + it,
		verdict.DoubtFlat:         "the time of " + it + " does not grow with size",
		verdict.DoubtFewRounds:    "there are too few rounds for an interval",
		verdict.DoubtNoise:        "the CPU is within the noise of " + it,
		verdict.DoubtSlowsDown:    "the later samples of " + it + " are slower, and would lose",
		verdict.DoubtMissedFrames: "frames are missed on " + it,
		verdict.DoubtPartlyPaced:  "the GPU loses at the frame rate, where only some variants were paced",
		verdict.DoubtMixedSize:    "the GPU and the cores worked together only on a far larger batch",
		verdict.DoubtUnpaid:       "the GPU moved no data while it worked beside the cores",
	}[d.Kind], string(d.Kind))
}
