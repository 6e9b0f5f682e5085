package builtin

import (
	"fmt"
	"slices"

	"vkperf/gpu"
	"vkperf/gpu/abi"
	"vkperf/gpu/spirv"
	"vkperf/kernels"
)

// WithShader returns the built-in workload of a name, with the user's SPIR-V in
// place of its own. file names the shader in messages.
func WithShader(name, file string, code []byte) (*kernels.Workload, error) {
	module, err := spirv.Parse(code)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	takes, err := module.Reflect(module.Entries[0], nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	source := gpu.Source{Name: file, Code: string(code), Entry: takes.Entry, Group: takes.Group}
	var w *kernels.Workload
	switch name {
	case "vp9-mc":
		source.Buffers, source.PushWords = 3, 4
		if g := source.Group; g[0]*g[1]*g[2] != vp9GroupSize {
			return nil, fmt.Errorf("%s has workgroups of %v; vp9-mc needs %d invocations, for %d blocks", file, g, vp9GroupSize, vp9GroupSize/8)
		}
		w = vp9Workload(&source)
	case "dispatch":
		for _, argument := range slices.Concat(takes.Arguments, takes.Unused) {
			switch {
			case argument.Kind == abi.Value:
				source.PushWords = int(min(kernels.CeilDiv(argument.Type.Bytes, 4), gpu.MaxPushWords))
			case argument.Kind.TakesBuffer():
				source.Buffers = max(source.Buffers, int(min(argument.Binding, maxNoopBuffers-1))+1)
			}
		}
		w = dispatchWorkload(&source)
	default:
		return nil, fmt.Errorf("a shader can be swapped into vp9-mc or dispatch, not %s: describe any other in a kernel file", name)
	}
	if _, err := source.SPIRV(); err != nil {
		return nil, err
	}
	w.Hash = func(api gpu.API) string {
		if api != gpu.Vulkan {
			return ""
		}
		return kernels.HashCode(source.Code)
	}
	return w, nil
}
