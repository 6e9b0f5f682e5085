package builtin

import (
	"fmt"
	"math/bits"

	"vkperf/gpu"
	"vkperf/kernels"
)

// mergeSort sorts tiles, and merges them in a handful of dispatches.
type mergeSort struct {
	sortJob
	ways []uint32 // of each merge
}

func newMergeSort(job sortJob) mergeSort {
	s, mergeBits := mergeSort{sortJob: job}, 2
	// On an H100, 8-way merges beat 4-way ones only under Vulkan.
	if s.device.Type == gpu.Discrete && s.device.API == gpu.Vulkan {
		mergeBits = 3
	}
	left := bits.Len64(s.tiles() - 1)
	for merges := (left + mergeBits - 1) / mergeBits; merges > 0; merges-- {
		these := (left + merges - 1) / merges
		s.ways, left = append(s.ways, 1<<these), left-these
	}
	return s
}

func (s mergeSort) algorithm() string {
	return fmt.Sprintf("bitonic tiles of %d, merged by rank", s.tileKeys)
}

func (s mergeSort) scratch() []kernels.Buffer {
	if s.ways == nil {
		return nil
	}
	return []kernels.Buffer{s.spare()}
}

func (s mergeSort) steps(p *planner, buffers []gpu.Buffer) []gpu.Step {
	passes := s.passes(1+len(s.ways), buffers)
	steps := []gpu.Step{section("tiles", s.sortTiles(p, passes[0]))}
	run := uint32(s.tileKeys)
	for i, ways := range s.ways {
		steps = append(steps, section(fmt.Sprint("merge", i), s.merge(p, passes[1+i], run, ways)))
		run *= ways
	}
	return gpu.InTurn(steps...)
}

func (s mergeSort) sortTiles(p *planner, pass sortPass) gpu.Step {
	logKeys := uint32(bits.Len64(s.tileKeys/sortGroupSize - 1))
	levels := max(uint32(bits.Len64(min(s.count, s.tileKeys)-1)), logKeys)
	source := sourceOf(s.programs.Tile, s.device.API, 2, sortGroupSize, constants{"LOG_KEYS": logKeys})
	return p.dispatch(source, s.tiles(), [4]uint32{pass.count, levels, pass.slab}, pass.src, pass.dst)
}

// merge joins sorted runs of run keys, ways at a time.
func (s mergeSort) merge(p *planner, pass sortPass, run, ways uint32) gpu.Step {
	source := sourceOf(s.programs.Merge, s.device.API, 2, sortGroupSize, constants{"WAYS": ways})
	return p.dispatch(source, s.padded()/sortGroupSize, [4]uint32{pass.count, run, pass.slab}, pass.src, pass.dst)
}
