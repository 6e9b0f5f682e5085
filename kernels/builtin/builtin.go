// Package builtin holds the workloads that come with vkperf.
package builtin

import (
	"maps"
	"slices"

	"vkperf/gpu"
	"vkperf/kernels"
	"vkperf/shaders"
)

// All returns every built-in workload.
func All() []*kernels.Workload {
	return []*kernels.Workload{
		dispatchWorkload(nil), vp9Workload(nil),
		fillWorkload(), copyWorkload(), readWorkload(), fillCopyWorkload(),
		transferWorkload("upload"), transferWorkload("download"), managedWorkload(), computeWorkload(),
		sortWorkload[uint32](), sortWorkload[uint64](),
	}
}

// Named returns the built-in workload of a name, or nil.
func Named(name string) *kernels.Workload {
	for _, w := range All() {
		if w.Name == name {
			return w
		}
	}
	return nil
}

func codeOf(program shaders.Program, api gpu.API) (code, entry string) {
	switch api {
	case gpu.Vulkan:
		return program.SPIRV(), "main"
	case gpu.OpenCL:
		return program.Text(shaders.OpenCLC), "run"
	}
	return program.Text(shaders.CUDAC), "run"
}

func hashOf(programs ...shaders.Program) func(gpu.API) string {
	return func(api gpu.API) string {
		var codes []string
		for _, program := range programs {
			code, _ := codeOf(program, api)
			codes = append(codes, code)
		}
		return kernels.HashCode(codes...)
	}
}

// constants are a program's, by name.
type constants map[string]uint32

// sourceOf gives a built-in program to an API. Every one with buffers takes four values.
func sourceOf(program shaders.Program, api gpu.API, buffers int, group uint32, values constants) gpu.Source {
	source := gpu.Source{
		Name: program.Name(), Buffers: buffers, PushWords: 4 * min(buffers, 1), Group: [3]uint32{group, 1, 1}, Ballots: program.Ballots,
		Constants: []gpu.Constant{{Name: "GROUP_SIZE", Value: uint64(group)}},
	}
	source.Code, source.Entry = codeOf(program, api)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		source.Constants = append(source.Constants, gpu.Constant{ID: program.ConstantID(name), Name: name, Value: uint64(values[name])})
	}
	return source
}

// A planner makes dispatches, and keeps the first error for plan to return.
type planner struct {
	device  *gpu.Info
	compile kernels.Compiler
	err     error
}

// planned turns a function that lists steps into a Batch's Plan.
func planned(request kernels.Request, steps func(p *planner, buffers []gpu.Buffer) []gpu.Step) func([]gpu.Buffer, kernels.Compiler) (gpu.Plan, error) {
	return func(buffers []gpu.Buffer, compile kernels.Compiler) (gpu.Plan, error) {
		p := &planner{device: request.Device, compile: compile}
		plan := gpu.Plan{Steps: steps(p, buffers)}
		return plan, p.err
	}
}

func (p *planner) dispatch(source gpu.Source, groups uint64, push [4]uint32, buffers ...gpu.Buffer) gpu.Step {
	step := gpu.Dispatch{Buffers: buffers, Push: push[:source.PushWords]}
	if p.err == nil {
		step.Groups, p.err = kernels.Grid(groups, p.device.Limits)
	}
	if p.err == nil {
		step.Kernel, p.err = p.compile(source)
	}
	return step
}

// groupSize is the usual workgroup: 256, or the most that a smaller device takes.
func groupSize(device *gpu.Info) uint32 {
	size := uint32(256)
	for size > device.MaxGroupSize {
		size /= 2
	}
	return size
}
