package data

import (
	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
)

// A jsonWay names a case by the workload's own params, with its way of running apart.
type jsonWay struct {
	jsonCase
	How       sample.Params `json:"how"`
	HostNs    Number        `json:"host_ns"`
	LoNs      Number        `json:"lo_ns"`
	HiNs      Number        `json:"hi_ns"`
	HostCPUNs Number        `json:"host_cpu_ns"`
}

func wayJSON(s *analyze.Series) jsonWay {
	c := s.Case
	c.Params, c.Variant = s.OwnParams, analyze.StandardVariant(c.Variant)
	return jsonWay{caseJSON(c), s.Way.Params(), Number(s.Host.Value), Number(s.Host.Lo), Number(s.Host.Hi), Number(s.CPUTimeNs)}
}

type jsonRoute struct {
	jsonWay
	Best bool `json:"best"`
}

func routeJSON(route verdict.Route) jsonRoute { return jsonRoute{wayJSON(route.Series), route.Best} }

type jsonPaced struct {
	jsonWay
	FPS    Number `json:"fps"`
	MaxNs  Number `json:"max_ns"`
	Frames int    `json:"frames"`
	Missed int    `json:"missed"`
}

func pacedJSON(p *verdict.Paced) jsonPaced {
	return jsonPaced{wayJSON(p.Series), Number(p.FPS), Number(p.Host.Max), p.Samples, p.Missed}
}
