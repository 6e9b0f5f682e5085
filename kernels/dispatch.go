package kernels

import (
	"fmt"

	"vkperf/collect/sample"
	"vkperf/gpu"
	"vkperf/shaders"
)

const (
	maxChain = 1 << 16

	// A user's no-op shader gets zeroed buffers at the bindings that it declares.
	maxNoopBuffers  = 8
	noopBufferBytes = 1 << 20
)

// dispatchWorkload times work that does nothing. shader is nil for the built-in no-op.
func dispatchWorkload(shader *gpu.Source) *Workload {
	return &Workload{
		Name: "dispatch", Summary: "the cost of a submit, and of each dispatch in it", Unit: "dispatch",
		Params: []Param{
			{Name: sample.ParamWait, Values: []string{string(gpu.WaitIdle), string(gpu.WaitFence), string(gpu.WaitPoll)}, Swept: true},
			{Name: sample.ParamBarrier, Values: []string{"off", "on"}, Swept: true},
		},
		Variants: []Variant{
			{Name: sample.Empty, Size: 1, Without: sample.ParamBarrier},
			{Name: sample.Noop, Size: 1, Without: sample.ParamBarrier},
			{Name: sample.Chain},
		},
		Sizes: Sweep(1, 256), Essential: 256, Hash: hashOf(shaders.Noop),
		Batch: func(request Request) (*Batch, error) {
			source := sourceOf(shaders.Noop, request.Device.API, 0, 1, nil)
			if shader != nil {
				source = *shader
			}
			return dispatchBatch(request, source)
		},
	}
}

func dispatchBatch(request Request, source gpu.Source) (*Batch, error) {
	barrier := request.Params[sample.ParamBarrier]
	switch {
	case request.Size > maxChain:
		return nil, gpu.Unsupported("a chain holds at most %d dispatches", maxChain)
	case barrier == "off" && !request.Device.Overlaps:
		return nil, ErrMeaningless
	}
	batch := &Batch{Untimed: true}
	for i := range source.Buffers {
		batch.Buffers = append(batch.Buffers, Buffer{Name: fmt.Sprint("binding ", i), Role: In, Bytes: noopBufferBytes})
	}
	batch.Plan = func(buffers []gpu.Buffer, compile Compiler) (gpu.Plan, error) {
		plan := gpu.Plan{Wait: gpu.Wait(request.Params[sample.ParamWait]), OutOfOrder: barrier == "off"}
		if request.Variant == sample.Empty {
			return plan, nil
		}
		kernel, err := compile(source)
		noop := gpu.Dispatch{Kernel: kernel, Buffers: buffers, Push: make([]uint32, source.PushWords), Groups: [3]uint32{1, 1, 1}}
		for i := range request.Size {
			if i > 0 && barrier == "on" {
				plan.Steps = append(plan.Steps, gpu.Barrier{})
			}
			plan.Steps = append(plan.Steps, noop)
		}
		return plan, err
	}
	return batch, nil
}
