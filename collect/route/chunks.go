package route

import (
	"errors"

	"vkperf/gpu"
	"vkperf/kernels"
)

// A chunk is a run of a batch's units, which a kernel does as a batch of its own.
type chunk struct {
	first, count uint64
	batch        *kernels.Batch // of count units; only its plan and the sizes of its buffers are used
}

// split cuts a request into the route's chunks, or returns an UnsupportedError
// that says why it cannot be cut. Only the buffers' sizes show that here. Whether
// the units are independent shows when the chunks' output is verified as a whole.
func (r Route) split(w *kernels.Workload, request kernels.Request, whole *kernels.Batch) ([]chunk, error) {
	if r.Chunks == 0 {
		return nil, nil
	}
	if r.In != gpu.Pinned && r.Out != gpu.Pinned {
		return nil, gpu.Unsupported("chunks overlap copies from or to pinned memory, and this route has none")
	}
	if w.Baseline != nil && w.Baseline.Serial {
		return nil, gpu.Unsupported("a batch cannot be split into chunks: its units are not independent")
	}
	if w.Frames != nil {
		return nil, gpu.Unsupported("a batch cannot be split into chunks: it is one frame")
	}
	step := chunkStep(whole, max(w.Granule, 1))
	steps, size := kernels.CeilDiv(request.Size, step), request.Size
	if steps < uint64(r.Chunks) {
		return nil, gpu.Unsupported("the batch is too small for %d chunks, which begin at multiples of %d units", r.Chunks, step)
	}
	var chunks []chunk
	for i := range r.Chunks {
		first, count := kernels.Split(steps, i, r.Chunks)
		c := chunk{first: first * step, count: min(count*step, size-first*step)}
		request.Size = c.count
		batch, err := w.Batch(request)
		if err != nil {
			return nil, err
		}
		if err := checkChunk(whole, batch, c.count); err != nil {
			return nil, gpu.Unsupported("a batch cannot be split into chunks: %v", err)
		}
		c.batch = batch
		chunks = append(chunks, c)
	}
	return chunks, nil
}

// chunkStep is the least multiple of granule at which every buffer can be cut.
func chunkStep(batch *kernels.Batch, granule uint64) uint64 {
	step := granule
	for _, b := range batch.Buffers {
		for step*b.UnitBytes%gpu.WindowAlign != 0 {
			step *= 2
		}
	}
	return step
}

// checkChunk wants every buffer to be either cut by units, or an input that all chunks share.
func checkChunk(whole, part *kernels.Batch, count uint64) error {
	if len(part.Buffers) != len(whole.Buffers) {
		return errors.New("smaller batches have other buffers")
	}
	for i, b := range whole.Buffers {
		own := part.Buffers[i].Bytes - part.Buffers[i].Padding
		switch {
		case b.Image != nil && (b.Role != kernels.In || *b.Image != *part.Buffers[i].Image):
			return errors.New(b.Name + " is an image, which a kernel can only take whole")
		case b.UnitBytes > 0 && own == count*b.UnitBytes:
		case b.UnitBytes == 0 && b.Role == kernels.In && part.Buffers[i].Bytes == b.Bytes:
		default:
			return errors.New(b.Name + " does not divide among the units")
		}
	}
	return nil
}

// overlap gives the steps of a round trip in chunks.
func (d *Data) overlap(compile kernels.Compiler) (gpu.Plan, error) {
	var plan gpu.Plan
	for i, c := range d.buffers {
		if d.Batch.Buffers[i].UnitBytes == 0 && c.upload != nil {
			plan.Steps = append(plan.Steps, gpu.Copy{Dst: c.bound.buffer, Src: c.upload.buffer})
		}
	}
	var overlap gpu.Overlap
	for _, piece := range d.chunks {
		part, err := d.partOf(piece, compile)
		if err != nil {
			return plan, err
		}
		overlap.Parts = append(overlap.Parts, part)
	}
	plan.Steps = append(plan.Steps, overlap)
	return plan, nil
}

func (d *Data) partOf(piece chunk, compile kernels.Compiler) (gpu.Part, error) {
	var part gpu.Part
	bound := d.Bound()
	for i, c := range d.buffers {
		declared := d.Batch.Buffers[i]
		if declared.UnitBytes == 0 {
			continue
		}
		cut := func(a *allocation) gpu.Buffer {
			return gpu.Window(a.buffer, piece.first*declared.UnitBytes, piece.batch.Buffers[i].Bytes)
		}
		if c.upload != nil {
			part.Upload = append(part.Upload, gpu.Copy{Dst: cut(c.bound), Src: cut(c.upload)})
		}
		if c.download != nil {
			part.Download = append(part.Download, gpu.Copy{Dst: cut(c.download), Src: cut(c.bound)})
		}
		if !declared.Indexed {
			bound[i] = cut(c.bound)
		}
	}
	plan, err := piece.batch.Plan(bound, compile)
	part.Work = plan.Steps
	return part, err
}
