package builtin

import (
	"fmt"
	"slices"

	"vkperf/gpu"
	"vkperf/kernels"
	"vkperf/shaders"
)

const (
	paramWait    = "wait"
	paramBarrier = "barrier"

	emptyVariant = "empty"
	noopVariant  = "noop"
	chainVariant = "chain"

	maxChain = 1 << 16

	// A user's no-op shader gets zeroed buffers at the bindings that it declares.
	maxNoopBuffers  = 8
	noopBufferBytes = 1 << 20
)

// dispatchWorkload times work that does nothing. shader is nil for the built-in no-op.
func dispatchWorkload(shader *gpu.Source) *kernels.Workload {
	return &kernels.Workload{
		Name: "dispatch", Summary: "the cost of a submit, and of each dispatch in it", Unit: "dispatch",
		Params: []kernels.Param{
			{Name: paramWait, Values: []string{string(gpu.WaitIdle), string(gpu.WaitFence), string(gpu.WaitPoll)}, Swept: true},
			{Name: paramBarrier, Values: []string{"off", "on"}, Swept: true},
		},
		Variants: []kernels.Variant{
			{Name: emptyVariant, Size: 1, Without: paramBarrier},
			{Name: noopVariant, Size: 1, Without: paramBarrier},
			{Name: chainVariant},
		},
		Sizes: kernels.Sweep(1, 256), QuickSizes: []uint64{1, 16, 256}, Essential: 256, Hash: hashOf(shaders.Noop),
		Batch: func(request kernels.Request) (*kernels.Batch, error) {
			source := sourceOf(shaders.Noop, request.Device.API, 0, 1, nil)
			if shader != nil {
				source = *shader
			}
			return dispatchBatch(request, source)
		},
	}
}

func dispatchBatch(request kernels.Request, source gpu.Source) (*kernels.Batch, error) {
	barrier := request.Params[paramBarrier]
	switch {
	case request.Size > maxChain:
		return nil, gpu.Unsupported("a chain holds at most %d dispatches", maxChain)
	case barrier == "off" && !request.Device.Overlaps:
		return nil, kernels.ErrMeaningless
	}
	batch := &kernels.Batch{Untimed: true}
	for i := range source.Buffers {
		batch.Buffers = append(batch.Buffers, kernels.Buffer{Name: fmt.Sprint("binding ", i), Role: kernels.In, Bytes: noopBufferBytes})
	}
	batch.Plan = func(buffers []gpu.Buffer, compile kernels.Compiler) (gpu.Plan, error) {
		plan := gpu.Plan{Wait: gpu.Wait(request.Params[paramWait]), OutOfOrder: barrier == "off"}
		if request.Variant == emptyVariant {
			return plan, nil
		}
		kernel, err := compile(source)
		noop := gpu.Dispatch{Kernel: kernel, Buffers: buffers, Push: make([]uint32, source.PushWords), Groups: [3]uint32{1, 1, 1}}
		plan.Steps = slices.Repeat([]gpu.Step{noop}, int(request.Size))
		if barrier == "on" {
			plan.Steps = gpu.InTurn(plan.Steps...)
		}
		return plan, err
	}
	return batch, nil
}
