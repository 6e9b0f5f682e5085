package vulkan

import (
	"cmp"
	"slices"

	"vkperf/gpu"
)

// overlap records a pipeline of three stages, each on its own queue: all uploads,
// all work, all downloads. A semaphore leads each part from one stage to the next.
func (r *recorder) overlap(parts []gpu.Part) {
	d := r.device
	if len(d.copyQueues) == 0 || usesImages(parts) {
		r.overlapOnOneQueue(parts)
		return
	}
	before := make([]*batch, len(parts)+1) // what each part's next stage waits for
	before[0] = cmp.Or(r.endBatch(), r.joined)
	r.joined = before[0]
	for _, stage := range []struct {
		queue *queue
		steps func(gpu.Part) []gpu.Step
	}{
		{d.copyQueues[0], func(p gpu.Part) []gpu.Step { return p.Upload }},
		{d.queue, func(p gpu.Part) []gpu.Step { return p.Work }},
		{d.copyQueues[len(d.copyQueues)-1], func(p gpu.Part) []gpu.Step { return p.Download }},
	} {
		if !slices.ContainsFunc(parts, func(p gpu.Part) bool { return len(stage.steps(p)) > 0 }) {
			continue
		}
		for i, part := range parts {
			r.beginBatch(stage.queue, before[i])
			if r.unclipped && stage.queue == d.queue { // the parts' bindings then run into each other
				r.barrier(deviceScope, deviceScope)
			}
			r.steps(stage.steps(part))
			before[i] = r.endBatch()
			r.joined = before[i]
		}
	}
}

// overlapOnOneQueue lets a part's download run beside the next one's upload, which is all that barriers allow.
func (r *recorder) overlapOnOneQueue(parts []gpu.Part) {
	r.barrier(deviceScope, deviceScope)
	for _, part := range parts {
		r.steps(part.Upload)
		r.barrier(deviceScope, deviceScope)
		r.steps(part.Work)
		r.barrier(deviceScope, deviceScope)
		r.steps(part.Download)
	}
	r.barrier(deviceScope, deviceScope)
}

// usesImages finds what belongs to one family of queues.
func usesImages(parts []gpu.Part) bool {
	for step := range (gpu.Plan{Steps: []gpu.Step{gpu.Overlap{Parts: parts}}}).AllSteps() {
		for _, used := range gpu.BuffersOf(step) {
			if b := regionOf(used).buffer; b != nil && b.image != nil {
				return true
			}
		}
	}
	return false
}
