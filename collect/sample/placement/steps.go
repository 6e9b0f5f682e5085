package placement

import (
	"slices"
	"strings"
)

// A Step is one thing that a placed pipeline does: it runs a stage, or it hands a flow over to the other side.
type Step struct {
	Kind  Kind
	Index int // of the stage, or of the flow
}

// A Kind of step begins the name of its series in the sample file.
type Kind string

// The kinds of step.
const (
	OnCPU    Kind = "cpu"
	OnGPU    Kind = "gpu"
	Upload   Kind = "upload"
	Download Kind = "download"
)

// Run is the step that runs a stage on a side.
func Run(stage int, side Side) Step { return Step{Kind(side.String()), stage} }

// HandsOver reports whether the step's Index is that of a flow.
func (s Step) HandsOver() bool { return s.Kind == Upload || s.Kind == Download }

// Subject is the name of a step's stage or flow.
func (g Graph) Subject(s Step) string {
	if s.HandsOver() {
		return g.Flows[s.Index].Name
	}
	return g.Stages[s.Index]
}

// Name is that of a step's series, such as "gpu:sharpen" or "download:sharpen.result".
func (g Graph) Name(s Step) string { return string(s.Kind) + ":" + g.Subject(s) }

// A Segment is steps that follow each other on one side: a submit, or one run of
// the cores' team. Hand-overs belong to the GPU's. A submit may be empty.
type Segment struct {
	Side  Side
	Steps []Step
}

// Segments gives a placement's work in order. A flow crosses once, however many read it: up at
// the start of the submit that first needs it, and down at the end of the submit that makes it.
func (g Graph) Segments(p Placement) (segments []Segment) {
	segmentOf := map[Node]int{}
	for _, n := range g.order() {
		if len(segments) == 0 || segments[len(segments)-1].Side != p.Of(n) {
			segments = append(segments, Segment{Side: p.Of(n)})
		}
		last := len(segments) - 1
		segmentOf[n] = last
		if n >= 0 {
			segments[last].Steps = append(segments[last].Steps, Run(int(n), p.Of(n)))
		}
	}
	uploads := make([][]Step, len(segments))
	for i, f := range g.Flows {
		across := slices.DeleteFunc(slices.Clone(f.To), func(n Node) bool { return p.Of(n) == p.Of(f.From) })
		switch {
		case len(across) == 0:
		case f.From == GPUEnd:
			segments[0].Steps = append(segments[0].Steps, Step{Download, i})
		case p.Of(f.From) == GPU:
			maker := &segments[segmentOf[f.From]]
			maker.Steps = append(maker.Steps, Step{Download, i})
		default:
			first := segmentOf[slices.MinFunc(across, func(a, b Node) int { return segmentOf[a] - segmentOf[b] })]
			uploads[first] = append(uploads[first], Step{Upload, i})
		}
	}
	for i := range segments {
		segments[i].Steps = append(uploads[i], segments[i].Steps...)
	}
	return segments
}

// order lists the stages. The GPU's end stands before them if an input starts there, and after them if an output ends there.
func (g Graph) order() (nodes []Node) {
	if slices.ContainsFunc(g.Flows, func(f Flow) bool { return f.From == GPUEnd }) {
		nodes = append(nodes, GPUEnd)
	}
	for i := range g.Stages {
		nodes = append(nodes, Node(i))
	}
	if slices.ContainsFunc(g.Flows, func(f Flow) bool { return slices.Contains(f.To, GPUEnd) }) {
		nodes = append(nodes, GPUEnd)
	}
	return nodes
}

// Steps lists a placement's steps in order.
func (g Graph) Steps(p Placement) (steps []Step) {
	for _, segment := range g.Segments(p) {
		steps = append(steps, segment.Steps...)
	}
	return steps
}

// Handovers lists a placement's uploads and downloads in order.
func (g Graph) Handovers(p Placement) []Step {
	return slices.DeleteFunc(g.Steps(p), func(s Step) bool { return !s.HandsOver() })
}

// The routes of a hand-over, which are the host's memory for the flow.
const (
	Pageable = "pageable"
	Pinned   = "pinned"
	Mapped   = "mapped" // the kernels work on the host's memory, and nothing is copied
)

// Routes has the route of each hand-over.
type Routes map[Step]string

const routeSeparator = "/"

// Memory gives the param memory of a placement: the routes of its hand-overs in order, or one word where they agree.
func (g Graph) Memory(p Placement, routes Routes) string {
	var names []string
	for _, h := range g.Handovers(p) {
		names = append(names, routes[h])
	}
	if distinct := slices.Compact(slices.Clone(names)); len(distinct) == 1 {
		return distinct[0]
	}
	return strings.Join(names, routeSeparator)
}

// ParseMemory reads what Memory wrote.
func (g Graph) ParseMemory(p Placement, memory string) Routes {
	routes, names := Routes{}, strings.Split(memory, routeSeparator)
	for i, h := range g.Handovers(p) {
		routes[h] = names[min(i, len(names)-1)]
	}
	return routes
}

// Probes returns a few placements that, between them, take every step that any placement can.
func (g Graph) Probes(choices Choices) []Placement {
	probes := slices.Compact([]Placement{choices.Most(CPU), choices.Most(GPU)})
	taken := map[Step]bool{}
	for {
		for _, p := range probes {
			for _, h := range g.Handovers(p) {
				taken[h] = true
			}
		}
		// Each hand-over that is still missing narrows the choices, if those before it have left it room.
		left := slices.Clone(choices)
		for i, f := range g.Flows {
			if !taken[Step{Upload, i}] {
				left.cross(f, CPU)
			}
			if !taken[Step{Download, i}] {
				left.cross(f, GPU)
			}
		}
		next := left.Most(CPU)
		if !slices.ContainsFunc(g.Handovers(next), func(h Step) bool { return !taken[h] }) {
			return probes
		}
		probes = append(probes, next)
	}
}

// cross narrows the choices so that a flow is made on one side and read on the other, if that can be.
func (c Choices) cross(f Flow, from Side) {
	can := func(n Node, side Side) bool {
		if n < 0 {
			return Placement("").Of(n) == side
		}
		return slices.Contains(c[n], side)
	}
	reader := slices.IndexFunc(f.To, func(n Node) bool { return can(n, from.Other()) })
	if reader < 0 || !can(f.From, from) {
		return
	}
	for n, side := range map[Node]Side{f.From: from, f.To[reader]: from.Other()} {
		if n >= 0 {
			c[n] = []Side{side}
		}
	}
}
