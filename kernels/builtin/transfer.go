package builtin

import (
	"vkperf/gpu"
	"vkperf/kernels"
	"vkperf/shaders"
)

const paramMemory = "memory"

// transferWorkload is "upload" or "download": the API's own copy between host and device.
func transferWorkload(name string) *kernels.Workload {
	hostSide, summary := 0, "copy from the host's memory to the device's"
	if name == "download" {
		hostSide, summary = 1, "copy from the device's memory to the host's"
	}
	return memoryWorkload{
		Workload: kernels.Workload{
			Name: name, Summary: summary, BytesPerUnit: 1, Path: kernels.PathHost,
			Sizes: kernels.Sweep(4<<10, 256<<20), QuickSizes: []uint64{64 << 10, 1 << 20, 16 << 20},
			Params: []kernels.Param{{Name: paramMemory, Values: []string{"pageable", "pinned"}}},
		},
		declare: func(request kernels.Request, p part) []kernels.Buffer {
			buffers := copied(request, p)
			buffers[hostSide].Memory = gpu.Pageable
			if request.Params[paramMemory] == "pinned" {
				buffers[hostSide].Memory = gpu.Pinned
			}
			return buffers
		},
		steps: func(_ kernels.Request, _ *planner, buffers []gpu.Buffer) [][]gpu.Step {
			return [][]gpu.Step{{gpu.Copy{Dst: buffers[1], Src: buffers[0]}}}
		},
	}.build()
}

func managedWorkload() *kernels.Workload {
	return memoryWorkload{
		Workload: kernels.Workload{
			Name: "managed", Summary: "fill memory that is shared with the host, which reads it back", BytesPerUnit: 2,
			Path: kernels.PathHost, Sizes: []uint64{64 << 20}, QuickSizes: []uint64{16 << 20}, Essential: 64 << 20, Hash: hashOf(shaders.Fill),
		},
		stages: []string{"fill", "read"},
		declare: func(request kernels.Request, p part) []kernels.Buffer {
			shared, host := filled(request, "shared", p), filled(request, "host", p)
			shared.Memory, host.Memory = gpu.Managed, gpu.Pageable
			return []kernels.Buffer{shared, host}
		},
		steps: func(request kernels.Request, p *planner, buffers []gpu.Buffer) [][]gpu.Step {
			return [][]gpu.Step{{fillStep(request, p, buffers[0])}, {gpu.Copy{Dst: buffers[1], Src: buffers[0]}}}
		},
	}.build()
}
