package builtin

import (
	"fmt"
	"math/bits"

	"vkperf/gpu"
	"vkperf/kernels"
	"vkperf/shaders"
)

const sortGroupSize = 256 // of every sort kernel but the scatter

// gpuSort plans a sort of one count on one device. Few keys are sorted in tiles
// that are then merged, in a handful of dispatches; many by radix, a byte a pass.
type gpuSort struct {
	device   *gpu.Info
	programs shaders.Sort
	count    uint64
	keyWords uint32
	slab     bool

	tileKeys uint64
	ways     []uint32 // of each merge
	radix    *radixShape
}

func newGPUSort(device *gpu.Info, count uint64, keyWords int, slab bool) (*gpuSort, error) {
	if device.MaxGroupSize < sortGroupSize || device.SharedBytes < 16<<10 {
		return nil, gpu.Unsupported("the sort needs workgroups of %d invocations and 16 KiB of shared memory", sortGroupSize)
	}
	s := &gpuSort{device: device, programs: shaders.SortOf(keyWords), count: count, keyWords: uint32(keyWords), slab: slab, tileKeys: slabKeys}
	// Merging by rank does more work than radix passes, in fewer steps. That pays
	// for as long as the device has cores to spare.
	mergeUpTo, mergeBits := uint64(1<<14), 2
	if device.Type == gpu.Discrete {
		mergeUpTo = uint64(keyWords) << 17
		// Past eight tiles, 8-way merges beat 4-way ones on an H100 only under Vulkan.
		if device.API == gpu.Vulkan && count <= 1<<17 || count <= 1<<13 {
			mergeBits = 3
		}
	}
	if count > mergeUpTo {
		s.radix = s.shapeRadix()
		s.tileKeys = uint64(s.radix.tile())
		return s, nil
	}
	left := bits.Len64(s.tiles() - 1)
	for merges := (left + mergeBits - 1) / mergeBits; merges > 0; merges-- {
		these := (left + merges - 1) / merges
		s.ways, left = append(s.ways, 1<<these), left-these
	}
	return s, nil
}

func (s *gpuSort) algorithm() string {
	if s.radix != nil {
		return fmt.Sprintf("radix, 8 bits a pass, %s tiles of %d", map[bool]string{false: "counted", true: "chained"}[s.radix.chained], s.tileKeys)
	}
	return fmt.Sprintf("bitonic tiles of %d, merged by rank", s.tileKeys)
}

func (s *gpuSort) tiles() uint64  { return kernels.CeilDiv(s.count, s.tileKeys) }
func (s *gpuSort) padded() uint64 { return s.tiles() * s.tileKeys }

// paddedInput lets the keys be read in whole vectors.
func (s *gpuSort) paddedInput() uint64 {
	each := uint64(4 / s.keyWords)
	return kernels.CeilDiv(s.count, each) * each
}

// scratch declares the buffers that follow the input and the output.
func (s *gpuSort) scratch() []kernels.Buffer {
	spare := []kernels.Buffer{scratchWords("spare", s.padded()*uint64(s.keyWords))}
	switch {
	case s.radix != nil:
		return append(spare, s.radixScratch()...)
	case s.ways != nil:
		return spare
	}
	return nil
}

func scratchWords(name string, words uint64) kernels.Buffer {
	return kernels.Buffer{Name: name, Role: kernels.Scratch, Bytes: 4 * words}
}

// A sortPass moves count keys from src to dst.
type sortPass struct {
	index       int
	src, dst    gpu.Buffer
	count, slab uint32
}

// steps sends the keys to and fro between the spare buffer and the output, so that they end in the output.
func (s *gpuSort) steps(p *planner, buffers []gpu.Buffer) (steps []gpu.Step) {
	passes := 1 + len(s.ways)
	if s.radix != nil {
		passes = int(s.radixPasses())
	}
	pass := sortPass{src: buffers[0], count: uint32(s.count)}
	for pass.index = range passes {
		left := passes - 1 - pass.index
		pass.dst = buffers[1+left%2]
		if left == 0 && s.slab {
			pass.slab = 1
		}
		if pass.index > 0 {
			steps = append(steps, gpu.Barrier{})
		}
		switch {
		case s.radix != nil:
			steps = append(steps, s.radixPass(p, pass, buffers[3:])...)
		case pass.index == 0:
			steps = append(steps, s.tilePass(p, pass))
		default:
			steps = append(steps, s.mergePass(p, pass))
		}
		pass.src, pass.count = pass.dst, uint32(s.padded())
	}
	return steps
}

func section(name string, steps ...gpu.Step) gpu.Step { return gpu.Section{Name: name, Steps: steps} }

func (s *gpuSort) tilePass(p *planner, pass sortPass) gpu.Step {
	logKeys := uint32(bits.Len64(s.tileKeys/sortGroupSize - 1))
	levels := max(uint32(bits.Len64(min(s.count, s.tileKeys)-1)), logKeys)
	source := sourceOf(s.programs.Tile, s.device.API, 2, sortGroupSize, constants{"LOG_KEYS": logKeys})
	return section("tiles", p.dispatch(source, s.tiles(), [4]uint32{pass.count, levels, pass.slab}, pass.src, pass.dst))
}

func (s *gpuSort) mergePass(p *planner, pass sortPass) gpu.Step {
	run := uint32(s.tileKeys)
	for _, ways := range s.ways[:pass.index-1] {
		run *= ways
	}
	source := sourceOf(s.programs.Merge, s.device.API, 2, sortGroupSize, constants{"WAYS": s.ways[pass.index-1]})
	return section(fmt.Sprint("merge", pass.index-1),
		p.dispatch(source, s.padded()/sortGroupSize, [4]uint32{pass.count, run, pass.slab}, pass.src, pass.dst))
}
