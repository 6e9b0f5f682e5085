package file

import (
	"cmp"
	"slices"
	"strings"

	"vkperf/kernels"
)

// flowsOf turns the joins into flows. stages are in the order in which they run.
func flowsOf(spec pipelineSpec, stages []*stage, joins []join) ([]kernels.Flow, error) {
	var flows []kernels.Flow
	holds := map[port]int{} // the flow that is in each buffer once its stage has run
	overwrittenBy := map[int]port{}
	for at, s := range stages {
		for _, p := range s.ports(func(p port) bool { return p.reads() || p.writes() }) {
			f := kernels.Flow{Name: strings.ReplaceAll(p.String(), " ", "_"), From: kernels.Port{Stage: at, Buffer: p.index}, Memory: len(flows), Image: p.buffer().image != nil}
			if p.reads() {
				i := slices.IndexFunc(joins, func(j join) bool { return j.to == p })
				if i < 0 {
					holds[p], flows = len(flows), append(flows, inputFlow(f, p, spec.inputs))
				} else {
					holds[p] = holds[joins[i].from]
				}
				if overwriter, lost := overwrittenBy[holds[p]]; lost {
					return nil, mistakeAt(joins[i].line, "%s reads %s, which %s has overwritten by then: put this stage above that one", p, joins[i].from, overwriter)
				}
				flows[holds[p]].To = append(flows[holds[p]].To, f.From)
			}
			if p.reads() && p.writes() {
				read := &flows[holds[p]]
				overwrittenBy[holds[p]], read.InPlace, f.InPlace, f.Memory = p, true, true, read.Memory
			}
			if p.writes() {
				holds[p], flows = len(flows), append(flows, f)
			}
		}
	}
	return withEnds(spec, stages, flows, overwrittenBy)
}

func inputFlow(f kernels.Flow, p port, inputs ends) kernels.Flow {
	f.Start = inputs.placeOf(p)
	if p.writes() { // what the stage makes of it has the plain name
		f.Name += "(in)"
	}
	return f
}

// withEnds makes outputs of the flows that nothing reads or that the file names, and checks the names.
func withEnds(spec pipelineSpec, stages []*stage, flows []kernels.Flow, overwrittenBy map[int]port) ([]kernels.Flow, error) {
	var inputs, outputs []port
	for i := range flows {
		f := &flows[i]
		p := port{stages[f.From.Stage], f.From.Buffer}
		overwriter, overwritten := overwrittenBy[i]
		switch {
		case f.Start == kernels.OnBoth && overwritten:
			return nil, mistakeAt(spec.inputs.entryOf(p).line, `%s is overwritten, so it is no constant: start it on "cpu" or "gpu"`, overwriter)
		case f.Start != "":
			inputs = append(inputs, p)
		case overwritten:
		default:
			outputs = append(outputs, p)
			if f.To == nil || spec.outputs.entryOf(p).key != "" {
				f.End = spec.outputs.placeOf(p)
			}
		}
	}
	return flows, cmp.Or(spec.inputs.check("input", inputs), spec.outputs.check("output", outputs))
}

func (e entry) names(p port) bool { return e.key == p.String() || e.key == p.buffer().name }

func (e ends) entryOf(p port) (found entry) {
	for _, named := range e.named {
		if named.key == p.String() || named.names(p) && found.key == "" {
			found = named
		}
	}
	return found
}

func (e ends) placeOf(p port) kernels.Place { return cmp.Or(kernels.Place(e.entryOf(p).text), e.usual) }

func (e ends) check(noun string, ports []port) error {
	for _, named := range e.named {
		if !slices.ContainsFunc(ports, named.names) {
			return mistakeAt(named.line, "the pipeline has no %s called %s, only %s", noun, named.key, portNames(ports))
		}
	}
	return nil
}
