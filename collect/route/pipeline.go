package route

import (
	"cmp"
	"slices"

	"vkperf/collect/sample/placement"
	"vkperf/gpu"
	"vkperf/kernels"
)

// A Pipeline is a placed pipeline's buffers. Its Data has the inputs and the outputs.
type Pipeline struct {
	*Data
	pipeline *kernels.Pipeline
	graph    placement.Graph
	on       placement.Placement
	stages   []*kernels.Batch
	memories []flowMemory   // by Flow.Memory
	bound    [][]gpu.Buffer // of each stage
	outputs  []kernels.Port // parallels the outputs of Batch, which come first
}

// flowMemory holds a flow, and those that overwrite it. A side that does not use it has nil. Mapped memory serves both.
type flowMemory struct{ host, device *allocation }

func (m flowMemory) on(side placement.Side) *allocation {
	if side == placement.CPU {
		return m.host
	}
	return m.device
}

var (
	hostMemories = map[string]gpu.Memory{placement.Pageable: gpu.Pageable, placement.Pinned: gpu.Pinned, placement.Mapped: gpu.Mapped}
	sidesOf      = map[kernels.Place][]placement.Side{
		kernels.OnCPU: {placement.CPU}, kernels.OnGPU: {placement.GPU}, kernels.OnBoth: {placement.CPU, placement.GPU},
	}
)

// A Placing is what PlacePipeline needs to know.
type Placing struct {
	Pipeline  *kernels.Pipeline
	Graph     placement.Graph
	On        placement.Placement
	Routes    placement.Routes
	Stages    []*kernels.Batch // each for its side, and prepared
	Rewritten bool             // as in a Route
}

// PlacePipeline allocates a pipeline's buffers, and writes its inputs.
func PlacePipeline(how Placing, device gpu.Device) (_ *Pipeline, err error) {
	p := &Pipeline{
		Data:     &Data{Batch: &kernels.Batch{}, route: Resident, device: device},
		pipeline: how.Pipeline, graph: how.Graph, on: how.On, stages: how.Stages, memories: make([]flowMemory, len(how.Pipeline.Flows)),
	}
	defer p.cleanup.CloseIf(&err)
	for _, batch := range p.stages {
		p.bound = append(p.bound, make([]gpu.Buffer, len(batch.Buffers)))
	}
	for i, f := range p.pipeline.Flows {
		if f.Memory != i {
			continue
		}
		p.memories[i], err = p.allocateFlows(i, how.Routes)
		if err != nil {
			return nil, err
		}
	}
	for _, f := range p.pipeline.Flows {
		if f.End != "" {
			p.addOutput(f)
		}
	}
	for i, f := range p.pipeline.Flows {
		if f.Memory != i {
			continue
		}
		if err := p.addInput(f, how.Rewritten); err != nil {
			return nil, err
		}
	}
	return p, p.bindStages()
}

func (p *Pipeline) declared(port kernels.Port) kernels.Buffer {
	return p.stages[port.Stage].Buffers[port.Buffer]
}

func (p *Pipeline) sideOf(port kernels.Port) placement.Side {
	return p.on.Of(placement.Node(port.Stage))
}

// allocateFlows gives the flows that share one memory a copy on each side that uses them.
func (p *Pipeline) allocateFlows(index int, routes placement.Routes) (m flowMemory, err error) {
	first := p.pipeline.Flows[index]
	padded := kernels.Buffer{Bytes: 4 * kernels.CeilDiv(p.declared(first.From).Bytes, 4)}
	var sides []placement.Side
	var images []*gpu.Image // as each stage on the GPU takes it; nil for plain memory
	for _, f := range p.pipeline.Flows {
		if f.Memory != index {
			continue
		}
		sides = slices.Concat(sides, sidesOf[f.Start], sidesOf[f.End])
		for _, port := range append([]kernels.Port{f.From}, f.To...) {
			sides = append(sides, p.sideOf(port))
			if p.sideOf(port) == placement.GPU {
				images = append(images, p.declared(port).Image)
			}
		}
	}
	memory := gpu.Pageable
	for handover, route := range routes {
		if p.pipeline.Flows[FlowOf(p.pipeline, p.graph, handover)].Memory == index {
			memory = hostMemories[route]
		}
	}
	if slices.Contains(sides, placement.CPU) {
		m.host, err = p.allocate(padded, memory, 0, 0)
	}
	switch {
	case err != nil || !slices.Contains(sides, placement.GPU):
	case memory == gpu.Mapped:
		m.device = m.host
	case slices.ContainsFunc(images, func(i *gpu.Image) bool { return i != nil }):
		m.device, err = p.allocateJoinedImage(first.Name, images)
	default:
		m.device, err = p.allocate(padded, gpu.OnDevice, 0, 0)
	}
	return m, err
}

// allocateJoinedImage makes one image that serves every stage.
func (p *Pipeline) allocateJoinedImage(name string, images []*gpu.Image) (*allocation, error) {
	if slices.ContainsFunc(images, func(i *gpu.Image) bool { return i == nil || images[0] == nil || i.Shape != images[0].Shape }) {
		return nil, gpu.Unsupported("on %s, two stages take %s as different kinds of image, or one as plain memory", p.device.Info().API, name)
	}
	joined := *images[0]
	for _, image := range images {
		joined.Storage, joined.Sampled = joined.Storage || image.Storage, joined.Sampled || image.Sampled
	}
	return p.allocateImage(joined, gpu.OnDevice)
}

// sizedAs declares a buffer with the size of an allocation that holds it.
func sizedAs(declared kernels.Buffer, a *allocation) kernels.Buffer {
	own := declared.Bytes - declared.Padding
	declared.Bytes, declared.Padding = a.buffer.Size(), a.buffer.Size()-own
	return declared
}

// addOutput declares the right answer for the stage's own input, which stands in until Answered is called.
func (p *Pipeline) addOutput(f kernels.Flow) {
	at := p.memories[f.Memory].on(sidesOf[f.End][0])
	declared := sizedAs(p.declared(f.From), at)
	declared.Name, declared.Role = f.Name, kernels.Out
	p.Batch.Buffers, p.buffers, p.outputs = append(p.Batch.Buffers, declared), append(p.buffers, copies{bound: at}), append(p.outputs, f.From)
}

// addInput writes a flow where it starts. Every other copy of a memory is left for Mark.
func (p *Pipeline) addInput(f kernels.Flow, rewritten bool) (err error) {
	m, starts := p.memories[f.Memory], sidesOf[f.Start]
	var filled []*allocation
	for _, side := range starts {
		c := copies{bound: m.on(side)}
		declared := sizedAs(p.declared(f.From), c.bound)
		declared.Name, declared.Role, declared.Expect = f.Name, kernels.In, nil
		if f.InPlace { // it neither stays as it is, nor is it an answer
			declared.Role = kernels.Scratch
			c.original, err = p.allocate(declared, map[placement.Side]gpu.Memory{placement.CPU: gpu.Pageable, placement.GPU: gpu.OnDevice}[side], 0, 0)
		}
		if err == nil && rewritten && f.Start == kernels.OnCPU {
			c.spare, err = p.allocate(declared, gpu.Pageable, 0, 0)
		}
		for _, to := range []*allocation{c.bound, c.original, c.spare} {
			err = cmp.Or(err, p.writeInput(declared, to))
		}
		if err != nil {
			return err
		}
		p.Batch.Buffers, p.buffers, filled = append(p.Batch.Buffers, declared), append(p.buffers, c), append(filled, c.bound)
	}
	for _, a := range []*allocation{m.host, m.device} {
		if a != nil && !slices.Contains(filled, a) && !slices.Contains(p.between, a) && !p.holdsOutput(a) {
			p.between = append(p.between, a)
		}
	}
	return nil
}

func (p *Pipeline) holdsOutput(a *allocation) bool {
	return slices.Contains(p.buffers[:len(p.outputs)], copies{bound: a})
}

// bindStages gives each stage its flows on its own side, and scratch buffers of its own.
func (p *Pipeline) bindStages() error {
	for _, f := range p.pipeline.Flows {
		for _, port := range append([]kernels.Port{f.From}, f.To...) {
			p.bound[port.Stage][port.Buffer] = p.memories[f.Memory].on(p.sideOf(port)).buffer
		}
	}
	for stage, batch := range p.stages {
		own := &Data{route: Resident}
		if p.on.Of(placement.Node(stage)) == placement.GPU {
			own.device = p.device
		}
		p.cleanup.Add(own.Close)
		for i, declared := range batch.Buffers {
			if declared.Role != kernels.Scratch {
				continue
			}
			c, err := own.newCopies(declared)
			if err != nil {
				return err
			}
			p.bound[stage][i] = c.bound.buffer
		}
	}
	return nil
}
