package route

import (
	"cmp"
	"math"
	"slices"

	"vkperf/collect/sample/placement"
	"vkperf/gpu"
	"vkperf/kernels"
)

// GraphOf describes a pipeline at a size. Constants never move, so they are left out.
func GraphOf(w *kernels.Workload, size uint64) (g placement.Graph, _ error) {
	batch, err := w.Batch(kernels.Request{Size: size})
	if err != nil {
		return g, err
	}
	ends := map[kernels.Place]placement.Node{kernels.OnCPU: placement.CPUEnd, kernels.OnGPU: placement.GPUEnd}
	for _, s := range w.Pipeline.Stages {
		g.Stages = append(g.Stages, s.Name)
	}
	for i, f := range w.Pipeline.Flows {
		flow := placement.Flow{Name: f.Name, Bytes: batch.Buffers[i].Bytes, From: cmp.Or(ends[f.Start], placement.Node(f.From.Stage))}
		for _, to := range f.To {
			flow.To = append(flow.To, placement.Node(to.Stage))
		}
		if f.End != "" {
			flow.To = append(flow.To, ends[f.End])
		}
		if f.Start != kernels.OnBoth {
			g.Flows = append(g.Flows, flow)
		}
	}
	return g, nil
}

// FlowOf returns the index in a pipeline of the flow that a hand-over moves.
func FlowOf(p *kernels.Pipeline, g placement.Graph, handover placement.Step) int {
	return slices.IndexFunc(p.Flows, func(f kernels.Flow) bool { return f.Name == g.Subject(handover) })
}

// PipelineFootprint allows for every flow on both sides, and for the answers that it is checked with. batch declares the flows.
func PipelineFootprint(batch *kernels.Batch, device gpu.Type) Footprint {
	once := Route{In: gpu.Pinned, Out: gpu.Pinned}.Footprint(batch, device)
	for _, b := range batch.Buffers {
		once.Host += b.Bytes
	}
	return once.Plus(once) // checking sets the pipeline up a second time
}

// BoundBy returns the buffers that a stage works on, in its batch's order.
func (p *Pipeline) BoundBy(stage int) []gpu.Buffer { return p.bound[stage] }

// HostBytesOf is BoundBy for a stage on the CPU.
func (p *Pipeline) HostBytesOf(stage int) (all [][]byte) {
	for _, buffer := range p.bound[stage] {
		all = append(all, (&allocation{buffer: buffer}).hostBytes())
	}
	return all
}

// Source returns the copy of a flow that its stage, or the program, writes.
func (p *Pipeline) Source(flow int) gpu.Buffer {
	f := p.pipeline.Flows[flow]
	return p.memories[f.Memory].on(append(sidesOf[f.Start], p.sideOf(f.From))[0]).buffer
}

// Copy returns the step that hands a flow over. It is false for mapped memory, which needs none.
func (p *Pipeline) Copy(handover placement.Step) (gpu.Copy, bool) {
	m := p.memories[p.pipeline.Flows[FlowOf(p.pipeline, p.graph, handover)].Memory]
	host, device := m.host.buffer, m.device.buffer
	if host.Size() > device.Size() { // an image is not padded
		host = gpu.Window(host, 0, device.Size())
	}
	if handover.Kind == placement.Upload {
		return gpu.Copy{Dst: device, Src: host}, m.host != m.device
	}
	return gpu.Copy{Dst: host, Src: device}, m.host != m.device
}

// AccessNs is HostAccessNs for one hand-over. It counts only the program's own writing
// and reading at the pipeline's ends, since a stage on the CPU pays for its memory as it runs.
func (p *Pipeline) AccessNs(handover placement.Step, costOf func(gpu.Memory) (HostCost, error)) (float64, error) {
	f := p.pipeline.Flows[FlowOf(p.pipeline, p.graph, handover)]
	host := p.memories[f.Memory].host
	if !knownToDriver(host.memory) || f.Start != kernels.OnCPU && f.End != kernels.OnCPU {
		return 0, nil
	}
	cost, err := costOf(host.memory)
	perByte := cost.Read
	if f.Start == kernels.OnCPU {
		perByte = cost.Write
	}
	return math.Round(perByte * float64(host.buffer.Size())), err
}

// Unanswered takes the right answers from the outputs, where a stage has none.
func (p *Pipeline) Unanswered() {
	for i := range p.outputs {
		p.Batch.Buffers[i].Expect = nil
	}
}

// Answered gives each output the right answer that its stage has in answered.
func (p *Pipeline) Answered(answered []*kernels.Batch) {
	for i, port := range p.outputs {
		p.Batch.Buffers[i].Expect = answered[port.Stage].Buffers[port.Buffer].Expect
	}
}
