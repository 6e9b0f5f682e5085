package analyze

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"vkperf/collect/sample"
)

// A contest holds one way of using the GPU against every CPU variant.
type contest struct {
	name   string     // as it reads in a sentence
	ratios []Estimate // none where it was not measured
}

func (c contest) held() bool { return len(c.ratios) > 0 }

// ratio is against the fastest CPU variant.
func (c contest) ratio() float64 {
	return slices.MinFunc(c.ratios, func(a, b Estimate) int { return cmp.Compare(a.Value, b.Value) }).Value
}

func (c contest) won() bool { return c.held() && c.ratio() >= 1 }

// doubt says why the intervals leave the outcome open, or is empty. A win must
// be clear of every CPU variant, and a loss clear of one.
func (c contest) doubt() string {
	clearLoss := slices.ContainsFunc(c.ratios, func(r Estimate) bool { return r.Hi < 1 })
	clearWin := len(Filter(c.ratios, func(r Estimate) bool { return r.Lo >= 1 })) == len(c.ratios)
	switch {
	case clearLoss || clearWin:
		return ""
	case slices.ContainsFunc(c.ratios, func(r Estimate) bool { return !r.HasInterval() }):
		return "there are too few rounds for an interval"
	}
	return c.name + " and the CPU are within the noise of each other"
}

func contestOf(name string, decisions []*Decision) contest {
	c := contest{name: name}
	for _, d := range decisions {
		c.ratios = append(c.ratios, d.Ratio)
	}
	return c
}

// againstFastest returns the decision of a GPU variant against the fastest CPU variant, or nil.
func (k *Kernel) againstFastest(variant string) *Decision {
	decisions := k.against(variant)
	if len(decisions) == 0 {
		return nil
	}
	return slices.MaxFunc(decisions, func(a, b *Decision) int { return cmp.Compare(a.CPURate.Value, b.CPURate.Value) })
}

func (k *Kernel) recommend(baselines []baseline) {
	k.Deciding = k.againstFastest(k.Headline.Variant)
	if !k.Headline.Ratio.Known() {
		k.Recommendation = Recommendation{Advice: Unsure, Doubts: append([]string{"there is no CPU baseline"}, k.standingDoubts()...)}
		k.Recommendation.Reason = "Unsure: " + joinClauses(k.Recommendation.Doubts) + ". Measure the CPU's version, or give its rate with --baseline." + k.deadlineSentence()
		return
	}
	roundtrip, resident := contestOf("the round trip", k.against(sample.Roundtrip)), contestOf("the resident GPU", k.against(sample.Resident))
	mixed := contest{name: "the mixed run"}
	if k.Mixed != nil {
		for _, cpu := range baselines {
			mixed.ratios = append(mixed.ratios, k.Mixed.Rate.over(cpu.rateAt(k.Mixed.Size)))
		}
	}

	rec := Recommendation{Leans: UseCPU}
	advice := []Advice{UseGPU, GPUIfResident, UseAsHelper}
	for i, c := range []contest{roundtrip, resident, mixed} {
		if doubt := c.doubt(); doubt != "" && !slices.Contains(rec.Doubts, doubt) {
			rec.Doubts = append(rec.Doubts, doubt)
		}
		if c.won() {
			rec.Leans = advice[i]
			break
		}
	}
	if rec.Leans == UseGPU {
		k.Deciding = k.againstFastest(sample.Roundtrip)
	}
	if rec.Leans == UseAsHelper && k.Mixed.Size/2 > k.Deciding.Size {
		rec.Doubts = append(rec.Doubts, "the mixed run had a far larger batch")
	}
	rec.Doubts = append(k.standingDoubts(), rec.Doubts...)

	wording := adviceWording[rec.Leans]
	evidence := k.evidence(rec.Leans, roundtrip, mixed)
	if len(rec.Doubts) == 0 {
		rec.Advice, rec.Reason = rec.Leans, wording.sure+": "+evidence+"."
	} else {
		rec.Advice, rec.Reason = Unsure, "Unsure, leaning to "+wording.leaning+": "+evidence+". But "+joinClauses(rec.Doubts)+"."
	}
	rec.Reason += k.deadlineSentence()
	k.Recommendation = rec
}

var adviceWording = map[Advice]struct{ sure, leaning string }{
	UseGPU:        {"Run it on the GPU", "the GPU"},
	GPUIfResident: {"Run it on the GPU only if the data stays there", "the GPU if the data stays there"},
	UseAsHelper:   {"Use the GPU as a helper beside the cores", "the GPU as a helper"},
	UseCPU:        {"Keep it on the CPU", "the CPU"},
}

// standingDoubts are those that no interval can settle.
func (k *Kernel) standingDoubts() []string {
	var doubts []string
	if k.hasFailures {
		doubts = append(doubts, "some of its cases failed")
	}
	if k.Software {
		doubts = append(doubts, "the device is software")
	}
	if !k.Verified {
		doubts = append(doubts, "the kernel is unverified")
	}
	if k.ReferenceBaseline {
		doubts = append(doubts, "the baseline is only the reference")
	}
	return doubts
}

// BaselinePhrase names a decision's baseline as it reads in a sentence.
func BaselinePhrase(baseline string) string {
	return map[string]string{sample.OneCore: "one core", sample.AllCores: "all cores", BaselineGiven: "the given baseline"}[baseline]
}

// evidence gives the figures that the advice rests on, as a clause.
func (k *Kernel) evidence(leans Advice, roundtrip, mixed contest) string {
	d := k.Deciding
	size := float64(d.Size)
	text := fmt.Sprintf("at %s %s the GPU has %s times the speed of %s", FormatCount(size), Plural(k.Unit, size), FormatNumber(d.Ratio.Value), BaselinePhrase(d.Baseline))
	switch {
	case d.Variant == sample.Roundtrip:
		text += ", transfers included"
	case leans == GPUIfResident && roundtrip.held():
		text += ", but only " + FormatNumber(roundtrip.ratio()) + " times with transfers"
	case leans == GPUIfResident:
		text += ", and transfers were not measured"
	default:
		text += ", even without transfers"
	}
	if mixed.held() && (leans == UseAsHelper || leans == UseCPU) {
		text += ", and GPU and cores together have " + FormatNumber(mixed.ratio()) + " times"
	}
	return text
}

// deadlineSentence says how the kernel stands to the frame's deadline, where
// the ratio alone would mislead. It begins with a space, or is empty.
func (k *Kernel) deadlineSentence() string {
	d := k.Deciding
	switch {
	case !d.Margin.Known():
		return ""
	case d.Margin.Value < 1 && d.CPUMargin.Value < 1:
		return " Neither meets the frame's deadline."
	case d.Margin.Value < 1:
		return " The GPU misses the frame's deadline."
	case !d.Ratio.Known():
		return " The GPU meets the frame's deadline, with a margin of " + FormatNumber(d.Margin.Value) + "."
	case d.Ratio.Value >= 1:
		return ""
	}
	// One core's time is all the work that the CPU does, where that is the baseline.
	d, curve, how := k.Headline, k.Resident, "With the data resident"
	if k.WithTransfers != nil && (k.WithTransfers.Margin.Value >= 1 || curve == nil) {
		d, curve, how = k.WithTransfers, k.Roundtrip, "With transfers"
	}
	text := fmt.Sprintf(" %s the slower GPU still meets the deadline (margin %s)", how, FormatNumber(d.Margin.Value))
	driving := curve.Around(d.Size)[0]
	switch freedNs := d.CPUMargin.FrameNs - driving.CPUTimeNs*k.UnitsPerFrame/float64(driving.Size); {
	case freedNs > 0:
		return text + ", and frees " + FormatTime(freedNs) + " of CPU time a frame."
	case freedNs <= 0:
		return text + ", but driving it takes more CPU time than it frees."
	}
	return text + ", and frees up to " + FormatTime(d.CPUMargin.FrameNs) + " of CPU time a frame."
}

func joinClauses(clauses []string) string {
	last := len(clauses) - 1
	if last == 0 {
		return clauses[0]
	}
	return strings.Join(clauses[:last], ", ") + ", and " + clauses[last]
}
