package kernels

import (
	"vkperf/collect/sample"
	"vkperf/gpu"
	"vkperf/shaders"
)

const paramMemory = "memory"

// transferWorkload is "upload" or "download": the API's own copy between host and device.
func transferWorkload(name string) *Workload {
	hostSide, summary := 0, "copy from the host's memory to the device's"
	if name == "download" {
		hostSide, summary = 1, "copy from the device's memory to the host's"
	}
	return memoryWorkload{
		Workload: Workload{
			Name: name, Summary: summary, BytesPerUnit: 1, Path: sample.PathHost, Sizes: Sweep(4<<10, 256<<20),
			Params: []Param{{Name: paramMemory, Values: []string{"pageable", "pinned"}}},
		},
		declare: func(request Request, p part) []Buffer {
			buffers := copied(request, p)
			if buffers[hostSide].Memory = gpu.Pageable; request.Params[paramMemory] == "pinned" {
				buffers[hostSide].Memory = gpu.Pinned
			}
			return buffers
		},
		steps: func(_ Request, _ *planner, buffers []gpu.Buffer) [][]gpu.Step {
			return [][]gpu.Step{{gpu.Copy{Dst: buffers[1], Src: buffers[0]}}}
		},
	}.build()
}

func managedWorkload() *Workload {
	return memoryWorkload{
		Workload: Workload{
			Name: "managed", Summary: "fill memory that is shared with the host, which reads it back", BytesPerUnit: 2,
			Path: sample.PathHost, Sizes: []uint64{64 << 20}, Essential: 64 << 20, Hash: hashOf(shaders.Fill),
		},
		stages: []string{"fill", "read"},
		declare: func(request Request, p part) []Buffer {
			shared, host := filled(request, "shared", p), filled(request, "host", p)
			shared.Memory, host.Memory = gpu.Managed, gpu.Pageable
			return []Buffer{shared, host}
		},
		steps: func(request Request, p *planner, buffers []gpu.Buffer) [][]gpu.Step {
			return [][]gpu.Step{{fillStep(request, p, buffers[0])}, {gpu.Copy{Dst: buffers[1], Src: buffers[0]}}}
		},
	}.build()
}
