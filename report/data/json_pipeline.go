package data

import (
	"vkperf/analyze"
	"vkperf/analyze/diff"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
	"vkperf/collect/sample/placement"
)

type jsonPipeline struct {
	jsonTarget
	Workload       string          `json:"workload"`
	Size           uint64          `json:"size"`
	Recommendation verdict.Advice  `json:"recommendation"`
	Leans          verdict.Advice  `json:"leans"`
	Stages         []jsonStage     `json:"stages"`
	PredictedNs    Number          `json:"predicted_ns"`
	MeasuredNs     Number          `json:"measured_ns"`
	AllCPUNs       Number          `json:"all_cpu_ns"`
	AllGPUNs       Number          `json:"all_gpu_ns"`
	Margin         Number          `json:"margin"`
	Basis          verdict.Basis   `json:"basis"`
	Certain        bool            `json:"certain"`
	Verified       bool            `json:"verified"`
	Best           bool            `json:"best"`
	Handovers      []jsonHandover  `json:"handovers"`
	Placements     []jsonPlacement `json:"placements"`
	Warnings       []string        `json:"warnings"`
}

type jsonStage struct {
	Name   string `json:"name"`
	On     string `json:"on"`
	CPUNs  Number `json:"cpu_ns"`
	GPUNs  Number `json:"gpu_ns"`
	MoveNs Number `json:"move_ns"`
}

type jsonHandover struct {
	Name   string `json:"name"`
	To     string `json:"to"`
	Bytes  uint64 `json:"bytes"`
	Memory string `json:"memory"`
	Ns     Number `json:"ns"`
}

type jsonPlacement struct {
	On                    placement.Placement `json:"on"`
	How                   sample.Params       `json:"how"`
	PredictedNs           Number              `json:"predicted_ns"`
	MeasuredNs            Number              `json:"measured_ns"`
	LoNs                  Number              `json:"lo_ns"`
	HiNs                  Number              `json:"hi_ns"`
	PredictedBackToBackNs Number              `json:"predicted_back_to_back_ns"`
	BackToBackNs          Number              `json:"back_to_back_ns"`
	BetweenFramesNs       Number              `json:"between_frames_ns"`
}

func pipelineJSON(p *verdict.Pipeline) jsonPipeline {
	routes := verdict.RoutesOf(p.Model.Graph, p.Chosen.Deciding)
	handover := func(h placement.Step) jsonHandover {
		to := map[placement.Kind]placement.Side{placement.Upload: placement.GPU, placement.Download: placement.CPU}[h.Kind]
		return jsonHandover{p.Model.Subject(h), to.String(), p.Model.Flows[h.Index].Bytes, routes[h], Number(p.StepNs(h))}
	}
	return jsonPipeline{
		jsonTarget(analyze.TargetOf(p.Case)), p.Workload, p.Size, p.Advice(), p.Leans(), stagesJSON(p),
		Number(p.Chosen.PredictedNs), Number(p.Chosen.Ns()), Number(p.AllCPU.Ns()), Number(p.AllGPU.Ns()), Number(p.Margin.Value),
		p.Basis, p.Certain, p.Chosen.Deciding.Verified, p.Leads,
		lists.Map(p.Model.Handovers(p.Chosen.On), handover), lists.Map(p.Placements, placementJSON), warningTexts(p.Warnings),
	}
}

func stagesJSON(p *verdict.Pipeline) (stages []jsonStage) {
	for i, name := range p.Model.Stages {
		on := func(side placement.Side) Number { return Number(p.StepNs(placement.Run(i, side))) }
		stages = append(stages, jsonStage{name, p.Chosen.On.Of(placement.Node(i)).String(), on(placement.CPU), on(placement.GPU), Number(p.Moves[i].Ns)})
	}
	return stages
}

func placementJSON(p *verdict.Placed) jsonPlacement {
	time := p.Deciding.Host
	return jsonPlacement{
		p.On, p.Deciding.Way.Params(), Number(p.PredictedNs), Number(time.Value), Number(time.Lo), Number(time.Hi),
		Number(p.PredictedBackToBackNs), Number(p.BackToBack.Host.Value), Number(p.BetweenFrames.Host.Value),
	}
}

type diffPlacementJSON struct {
	diffPairJSON
	Old     []jsonStage `json:"old"`
	New     []jsonStage `json:"new"`
	OldNs   Number      `json:"old_ns"`
	NewNs   Number      `json:"new_ns"`
	Certain bool        `json:"certain"`
}

func diffPlacementOf(m diff.PlacementMove) diffPlacementJSON {
	return diffPlacementJSON{diffPairOf(m.Old.Case, m.New.Case), stagesJSON(m.Old), stagesJSON(m.New), Number(m.Old.Chosen.Ns()), Number(m.New.Chosen.Ns()), m.Certain}
}
