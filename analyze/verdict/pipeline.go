package verdict

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
	"vkperf/collect/sample/placement"
)

// A Pipeline is the placement of one pipeline's stages, at one size on one device.
// It rests on placements that ran from end to end. The model only explains and predicts.
type Pipeline struct {
	sample.Case // with no params and no variant
	Basis       Basis
	Model       placement.Model // on that basis
	Cores       int

	Placements []*Placed // the fastest first; never empty
	Chosen     *Placed
	// AllCPU and AllGPU have every stage there that can be. They are nil where they did not run.
	AllCPU, AllGPU *Placed
	// Certain says that Chosen beats the runner-up by more than their noise, or has none.
	Certain bool
	// MostFrames has the shortest time between frames, when the two sides work on different frames at once.
	MostFrames *Placed
	Moves      []StageMove // parallels the model's stages

	Margin   stats.Estimate // the deadline over the chosen time; unknown where the size is not a frame
	Leads    bool           // it is the best device of its machine's latest run
	Others   []*Pipeline    // for one that leads, the other devices of that run
	Warnings []analyze.Warning
}

// A Placed is one placement that ran from end to end.
type Placed struct {
	On placement.Placement
	// Deciding is the series of the pipeline's basis: Paced's, or BackToBack.
	Deciding, BackToBack *analyze.Series
	Paced                *Paced // nil on the basis BackToBack
	// BetweenFrames is the overlapped case, or BackToBack where that is faster or there is nothing to overlap.
	BetweenFrames *analyze.Series
	// The predictions are NaN where a step was not measured.
	PredictedNs, PredictedBackToBackNs float64
}

// Ns is the time of one frame, on the pipeline's basis. It is NaN for nil.
func (p *Placed) Ns() float64 {
	if p == nil {
		return nan
	}
	return p.Deciding.Host.Value
}

// A StageMove is what it would cost to put one stage of the chosen placement on its other side.
type StageMove struct {
	Ns       float64 // more for a frame; NaN for a stage that cannot move
	Measured bool    // that placement ran; otherwise both times are predicted
}

// Firm is false where the choice is within the noise, or rests on what would make a kernel's verdict unsure too.
func (p *Pipeline) Firm() bool {
	doubts := []analyze.WarningKind{analyze.WarnFailedSizes, analyze.WarnSoftware, analyze.WarnUnverified, analyze.WarnReference, analyze.WarnOutsideSizes}
	return p.Certain && !slices.ContainsFunc(p.Warnings, func(w analyze.Warning) bool { return slices.Contains(doubts, w.Kind) })
}

// Leans says where the chosen placement has its stages: UseGPU, UseCPU or Split.
func (p *Pipeline) Leans() Advice {
	switch on := p.Chosen.On; on.Count(placement.GPU) {
	case 0:
		return UseCPU
	case len(on):
		return UseGPU
	}
	return Split
}

// Advice is Leans where that is firm, and otherwise Unsure.
func (p *Pipeline) Advice() Advice {
	if !p.Firm() {
		return Unsure
	}
	return p.Leans()
}

// RunnerUp is nil where only one placement ran.
func (p *Pipeline) RunnerUp() *Placed {
	if len(p.Placements) < 2 {
		return nil
	}
	return p.Placements[1]
}

// StepNs is the model's time for a step, or NaN for one that was never taken.
func (p *Pipeline) StepNs(step placement.Step) float64 {
	if ns, taken := p.Model.StepNs[step]; taken {
		return ns
	}
	return nan
}

// Find returns a placement that ran, or nil.
func (p *Pipeline) Find(on placement.Placement) *Placed {
	if i := slices.IndexFunc(p.Placements, func(placed *Placed) bool { return placed.On == on }); i >= 0 {
		return p.Placements[i]
	}
	return nil
}

// placePipelines fills in Pipelines. Its warnings name those whose rows cannot be read.
func (r *Result) placePipelines() (warnings []analyze.Warning) {
	wholeOf := func(s *analyze.Series) sample.Case {
		c := s.Case
		c.Params, c.Variant = "", ""
		return c
	}
	for _, series := range lists.GroupBy(lists.Filter(r.Series, func(s *analyze.Series) bool { return s.Placement != "" }), wholeOf) {
		c := wholeOf(series[0])
		graph, err := placement.ParseGraph(r.Facts.Value(c, sample.FactStages), r.Facts.Value(c, sample.FactFlows))
		if i := slices.IndexFunc(series, func(s *analyze.Series) bool { return !graph.Fits(s.Placement) }); err == nil && i >= 0 {
			err = fmt.Errorf("on=%s is not c or g for each of its stages", series[i].Placement)
		}
		if err != nil {
			warnings = analyze.AddWarnings(warnings, analyze.Warning{Kind: analyze.WarnInput, Problem: fmt.Sprintf("the pipeline %s is left out: %v", c.Workload, err), Remedy: "check its facts stages and flows"})
		} else if p := r.placePipeline(c, graph, series); p != nil {
			r.Pipelines = append(r.Pipelines, p)
		}
	}
	for _, m := range r.Machines {
		r.markLeaders(m)
	}
	return warnings
}

// placePipeline returns nil where no placement ran from end to end.
func (r *Result) placePipeline(c sample.Case, graph placement.Graph, series []*analyze.Series) *Pipeline {
	backToBack := lists.Filter(series, func(s *analyze.Series) bool { return s.FPS == 0 })
	paced := lists.Filter(series, r.hasAskedRate)
	p := &Pipeline{Case: c, Basis: BackToBack, Model: modelOf(graph, backToBack), Cores: r.Facts.Cores(series[0].Case), Margin: stats.Unknown}
	for _, whole := range lists.Filter(backToBack, isEndToEnd) {
		placed := &Placed{On: placement.Placement(whole.Placement), Deciding: whole, BackToBack: whole, BetweenFrames: whole}
		placed.PredictedBackToBackNs = finite(p.Model.Predict(placed.On))
		for _, s := range series {
			switch {
			case s.Placement != whole.Placement || s.Name != "" || !s.Host.Known():
			case s.Variant == sample.Overlapped && s.Host.Value < placed.BetweenFrames.Host.Value:
				placed.BetweenFrames = s
			case isEndToEnd(s) && slices.Contains(paced, s):
				placed.Paced = &Paced{s, s.Missed(r.Options.DeadlineNs())}
			}
		}
		p.Placements = append(p.Placements, placed)
	}
	if p.Placements == nil {
		return nil
	}
	if !slices.ContainsFunc(p.Placements, func(placed *Placed) bool { return placed.Paced == nil }) {
		p.Basis, p.Model = AtFrameRate, modelOf(graph, paced)
	}
	for _, placed := range p.Placements {
		placed.PredictedNs = finite(p.Model.Predict(placed.On))
		if p.Basis == AtFrameRate {
			placed.Deciding = placed.Paced.Series
		} else {
			placed.Paced = nil
		}
	}
	p.choose()
	if r.isFrame(c) {
		p.Margin = p.Chosen.Deciding.Host.Per(r.Options.DeadlineNs())
	}
	p.Warnings = r.pipelineWarnings(p, series)
	return p
}

func isEndToEnd(s *analyze.Series) bool {
	return s.Variant == sample.Pipeline && s.Name == "" && s.Host.Value > 0
}

func finite(ns float64) float64 {
	if math.IsInf(ns, 0) {
		return nan
	}
	return ns
}

func modelOf(graph placement.Graph, series []*analyze.Series) placement.Model {
	var probes []placement.Probe
	steps := lists.Filter(series, func(s *analyze.Series) bool { return s.Variant == sample.Steps && s.Host.Known() })
	for ofCase := range lists.Consecutive(steps, func(s *analyze.Series) sample.Case { return s.Case }) {
		on := placement.Placement(ofCase[0].Placement)
		probe := placement.Probe{On: on, Routes: RoutesOf(graph, ofCase[0]), Ns: map[string]float64{}}
		for _, s := range ofCase {
			probe.Ns[s.Name] = s.Host.Value
		}
		probes = append(probes, probe)
	}
	return placement.Fit(graph, probes)
}

// RoutesOf gives the route of each hand-over in a pipeline's case.
func RoutesOf(graph placement.Graph, s *analyze.Series) placement.Routes {
	return graph.ParseMemory(placement.Placement(s.Placement), cmp.Or(s.Way.Memory, placement.Pageable))
}

func (p *Pipeline) choose() {
	slices.SortStableFunc(p.Placements, func(a, b *Placed) int { return cmp.Compare(a.Ns(), b.Ns()) })
	p.Chosen = p.Placements[0]
	p.Certain = p.RunnerUp() == nil || p.RunnerUp().Deciding.Host.Over(p.Chosen.Deciding.Host.Estimate).Lo > 1
	p.MostFrames = slices.MinFunc(p.Placements, func(a, b *Placed) int { return cmp.Compare(a.BetweenFrames.Host.Value, b.BetweenFrames.Host.Value) })
	if choices := p.Model.Choices(); choices != nil {
		p.AllCPU, p.AllGPU = p.Find(choices.Most(placement.CPU)), p.Find(choices.Most(placement.GPU))
	}
	for i := range p.Model.Stages {
		moved := p.Chosen.On.Moved(i)
		move := StageMove{Ns: finite(p.Model.Predict(moved)) - p.Chosen.PredictedNs}
		if ran := p.Find(moved); ran != nil {
			move = StageMove{Ns: ran.Ns() - p.Chosen.Ns(), Measured: true}
		}
		p.Moves = append(p.Moves, move)
	}
}
