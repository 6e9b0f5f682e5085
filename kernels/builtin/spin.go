package builtin

import (
	"vkperf/gpu"
	"vkperf/kernels"
	"vkperf/shaders"
)

// Spin is a load that only computes, for a time in proportion to its size. Its
// speed shows the device's clock, and running it raises that clock.
func Spin() *kernels.Workload {
	const groups, turnsEach = 1024, 16
	return &kernels.Workload{Name: "spin", Batch: func(request kernels.Request) (*kernels.Batch, error) {
		return &kernels.Batch{
			Buffers: []kernels.Buffer{{Name: "sink", Role: kernels.Scratch, Bytes: 4}},
			Plan: planned(request, func(p *planner, buffers []gpu.Buffer) []gpu.Step {
				source := sourceOf(shaders.Spin, p.device.API, 1, groupSize(p.device), nil)
				return []gpu.Step{p.dispatch(source, groups, [4]uint32{uint32(request.Size * turnsEach)}, buffers...)}
			}),
		}, nil
	}}
}
