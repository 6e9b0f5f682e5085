package builtin

import (
	"fmt"

	"vkperf/gpu"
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
	entry := module.Entries[0]
	source := gpu.Source{Name: file, Code: string(code), Entry: entry.Name, Group: entry.Group(nil)}
	var w *kernels.Workload
	switch name {
	case "vp9-mc":
		source.Buffers, source.PushWords = 3, 4
		if g := source.Group; g[0]*g[1]*g[2] != vp9GroupSize {
			return nil, fmt.Errorf("%s has workgroups of %v; vp9-mc needs %d invocations, for %d blocks", file, g, vp9GroupSize, vp9GroupSize/8)
		}
		w = vp9Workload(&source)
	case "dispatch":
		source.PushWords = int(min(kernels.CeilDiv(uint64(module.PushBytes), 4), gpu.MaxPushWords))
		for _, binding := range module.Bindings {
			source.Buffers = int(min(binding.Number, maxNoopBuffers-1)) + 1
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
