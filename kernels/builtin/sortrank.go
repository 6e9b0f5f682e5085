package builtin

import (
	"vkperf/gpu"
	"vkperf/kernels"
)

const rankedKeys = 64 // by each workgroup, as in sort_rank.kernel

// rankSort counts the keys that come before each one, in one dispatch.
type rankSort struct{ sortJob }

func (rankSort) algorithm() string         { return "each key ranked against all others" }
func (rankSort) scratch() []kernels.Buffer { return nil }

func (s rankSort) steps(p *planner, buffers []gpu.Buffer) []gpu.Step {
	group := uint32(sortGroupSize)
	if s.device.MaxGroupSize >= 1024 {
		group = 1024
	}
	pass := s.passes(1, buffers)[0]
	source := sourceOf(s.programs.Rank, s.device.API, 2, group, nil)
	return []gpu.Step{p.dispatch(source, s.padded()/rankedKeys, [4]uint32{pass.count, uint32(s.padded()), pass.slab}, pass.src, pass.dst)}
}
