package view

import (
	"slices"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
	places "vkperf/collect/sample/placement"
)

// pipelineAnswers gives each pipeline its verdict, its time line, and its stages.
func (r report) pipelineAnswers() (blocks []Block) {
	for _, p := range r.LeadingPipelines() {
		blocks = slices.Concat(blocks, []Block{{Verdicts: []Verdict{r.pipelineVerdict(p)}}}, r.timeLine(p), []Block{r.stages(p)})
	}
	return blocks
}

// isStage reports whether a case is the check of a pipeline's stage. The pipeline's own verdict or skip speaks for it.
func (r report) isStage(c sample.Case) bool {
	pipeline, _, isPart := strings.Cut(c.Workload, "/")
	c.Workload = pipeline
	return isPart && r.Facts.IsPipeline(c)
}

// batchNoun is what goes through a pipeline.
func batchNoun(p *verdict.Pipeline) string {
	if p.Margin.Known() {
		return "frame"
	}
	return "batch"
}

func (r report) sizeOf(p *verdict.Pipeline) string {
	return sizeNamesOf(r.Facts, p.Case, p.Chosen.Deciding.Unit).name(p.Size)
}

// stagesOn names the stages that a placement puts on a side.
func stagesOn(p *verdict.Pipeline, on places.Placement, side places.Side) (names []string) {
	for i, name := range p.Model.Stages {
		if on.Of(places.Node(i)) == side {
			names = append(names, name)
		}
	}
	return names
}

func sideName(side places.Side) string { return strings.ToUpper(side.String()) }

// where gives "convert and sharpen on the GPU, and levels on the CPU".
func where(p *verdict.Pipeline, on places.Placement) string {
	const mostNamed = 5
	few, many := places.GPU, places.CPU
	if on.Count(few) > mostNamed && on.Count(few) > on.Count(many) || on.Count(many) == 0 {
		few, many = many, few
	}
	if on.Count(few) == 0 {
		return "every stage on the " + sideName(many)
	}
	rest := listNames(stagesOn(p, on, many))
	if on.Count(many) > mostNamed {
		rest = "the other " + counted(on.Count(many), "stage")
	}
	return listNames(stagesOn(p, on, few)) + " on the " + sideName(few) + ", and " + rest + " on the " + sideName(many)
}

// listNames gives "a and b", or "a, b and c".
func listNames(names []string) string {
	last := len(names) - 1
	return join(" and ", strings.Join(names[:last], ", "), names[last])
}

// placementName calls a placement by the side that has fewer stages.
func placementName(p *verdict.Pipeline, placed *verdict.Placed) string {
	onCPU, onGPU := stagesOn(p, placed.On, places.CPU), stagesOn(p, placed.On, places.GPU)
	switch {
	case onGPU == nil:
		return "all on the CPU"
	case onCPU == nil:
		return "all on the GPU"
	case len(onCPU) < len(onGPU):
		return "all but " + listFew(onCPU) + " on the GPU"
	}
	return "only " + listFew(onGPU) + " on the GPU"
}

// listFew is listNames, but counts what would make a row too long.
func listFew(names []string) string {
	const most = 4
	if len(names) > most {
		names = append(names[:most-1:most-1], counted(len(names)-most+1, "more stage"))
	}
	return listNames(names)
}

// PipelineReason is the sentence that leads a pipeline's verdict.
func PipelineReason(r *verdict.Result, p *verdict.Pipeline) string {
	advice, evidence := pipelineLead(p, r.Options.FPS)
	return advice + evidence
}

func pipelineLead(p *verdict.Pipeline, fps float64) (advice, evidence string) {
	advice = "Run " + where(p, p.Chosen.On)
	if !p.Firm() {
		advice = "Unsure, leaning to " + where(p, p.Chosen.On)
	}
	basis := ", back to back"
	if p.Basis == verdict.AtFrameRate {
		basis = " at " + formatFPS(fps)
	}
	var rivals []string
	for _, extreme := range distinct([]*verdict.Placed{p.AllCPU, p.AllGPU}) {
		if extreme != p.Chosen {
			rivals = append(rivals, formatTime(extreme.Ns())+" with "+placementName(p, extreme))
		}
	}
	return advice, sentence(join(", against ", ": it takes "+formatTime(p.Chosen.Ns())+" from end to end"+basis, joinClauses(rivals)))
}

func (r report) pipelineVerdict(p *verdict.Pipeline) Verdict {
	chosen := p.Chosen
	v := Verdict{Kernel: p.Workload, Params: r.sizeOf(p), Device: r.device(p.Case), Label: strings.ToUpper(string(p.Advice())), Tone: plain}
	v.Advice, v.Evidence = pipelineLead(p, r.Options.FPS)
	if !p.Firm() {
		v.Tone = yellow
	}
	if !chosen.Deciding.Verified {
		v.Label += ", UNVERIFIED"
	}
	v.Remarks = slices.DeleteFunc([]string{runnerUpSentence(p), r.pipelineDeadline(p), throughputSentence(p), submitSentence(p), coresSentence(p)}, func(s string) bool { return s == "" })
	v.Times = r.placementTimes(p)
	v.Others = join(" ", lists.Map(p.Others, func(other *verdict.Pipeline) string {
		name := r.name(other.Case)
		if other.Device == p.Device {
			name = apiName(other.Backend)
		}
		if other.Chosen.On == chosen.On {
			return "On " + name + " the same placement is best, and takes " + formatTime(other.Chosen.Ns()) + "."
		}
		return "On " + name + " the best has " + placementName(other, other.Chosen) + ", and takes " + formatTime(other.Chosen.Ns()) + "."
	})...)
	return v
}

func runnerUpSentence(p *verdict.Pipeline) string {
	second := p.RunnerUp()
	switch {
	case second == nil:
		return ""
	case p.Certain && (second == p.AllCPU || second == p.AllGPU):
		return ""
	case p.Certain:
		return "The runner-up, with " + placementName(p, second) + ", takes " + formatTime(second.Ns()) + "."
	case !second.Deciding.Host.HasInterval():
		return "There are too few rounds to be sure that it beats the runner-up, with " + placementName(p, second) + "."
	}
	return "The runner-up, with " + placementName(p, second) + ", is level with it, within the noise."
}

func (r report) pipelineDeadline(p *verdict.Pipeline) string {
	deadline := formatTime(r.Options.DeadlineNs())
	switch {
	case !p.Margin.Known():
		return ""
	case p.Margin.Value >= 1 && p.Chosen.Paced != nil && p.Chosen.Paced.Missed > 0:
		return "It usually meets the deadline of " + deadline + ", but missed it in " + formatCount(uint64(p.Chosen.Paced.Missed)) + " of " + counted(p.Chosen.Paced.Samples, "frame") + "."
	case p.Margin.Value >= 1:
		return "It fits " + formatNumber(p.Margin.Value) + " times into the deadline of " + deadline + "."
	case p.MostFrames.BetweenFrames.Host.Value <= r.Options.DeadlineNs():
		return "One frame MISSES the deadline of " + deadline + ", but frames can keep up with the rate if they follow each other without a pause."
	}
	return "It MISSES the deadline of " + deadline + " in every placement."
}

func framesASecond(s *analyze.Series) string { return formatNumber(1e9 / s.Host.Value) }

func throughputSentence(p *verdict.Pipeline) string {
	chosen := p.Chosen
	text := "Back to back it does " + framesASecond(chosen.BackToBack) + " " + plural(batchNoun(p)) + " a second"
	if chosen.BetweenFrames != chosen.BackToBack {
		text += ", and " + framesASecond(chosen.BetweenFrames) + " if the cores work on one while the GPU works on another"
	}
	if most := p.MostFrames; most.BetweenFrames.Host.Apart(chosen.BetweenFrames.Host.Estimate) {
		text += "; with " + placementName(p, most) + " it can do " + framesASecond(most.BetweenFrames)
	}
	return text + "."
}

func submitSentence(p *verdict.Pipeline) string {
	way := p.Chosen.Deciding.Way
	way.Memory = "" // the table of steps has each hand-over's
	if _, actions := wayParts(way); actions != nil {
		return "For each submit, " + joinClauses(actions) + "."
	}
	return ""
}

func coresSentence(p *verdict.Pipeline) string {
	if p.Cores == 0 {
		return ""
	}
	return "The CPU's stages had " + counted(p.Cores, "core") + "."
}

// placementTimes is a verdict's small chart.
func (r report) placementTimes(p *verdict.Pipeline) *Table {
	shown := lists.Filter(p.Placements, func(placed *verdict.Placed) bool {
		return placed == p.Chosen || placed == p.RunnerUp() || placed == p.AllCPU || placed == p.AllGPU
	})
	axis, title := Axis{Hi: shown[len(shown)-1].Ns()}, "Time"
	if p.Basis == verdict.AtFrameRate {
		title = "At " + formatFPS(r.Options.FPS)
	}
	t := &Table{Kind: Grid, Columns: []Column{figures("Placement"), axis.column("", ""), figures(title), figures("Worst"), figures("Missed"), figures("CPU time"), figures("Back to back")}}
	for _, placed := range shown {
		style, paced := r.style(p.Case), make([]Cell, 3)
		if placed.On.Count(places.GPU) == 0 {
			style = CPUStyle
		}
		name := Line{Text: capital(placementName(p, placed))}
		if placed == p.Chosen {
			name.Strong, name.warnings = true, p.Warnings
		}
		if placed.Paced != nil {
			paced = []Cell{figure(placed.Paced.Host.Max, formatTime), missedFrames(placed.Paced), figure(placed.BackToBack.Host.Value, formatTime)}
			if placed.Paced.Missed == 0 { // the column is dropped where none missed
				paced[1] = Cell{}
			}
		}
		t.add(style, lines(name), marks(axis.span(bar, 0, placed.Ns())),
			figure(placed.Ns(), formatTime), paced[0], paced[1], ifKnown(placed.Deciding.CPUTimeNs, formatTime), paced[2])
	}
	return t
}
