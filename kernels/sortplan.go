package kernels

import (
	"fmt"
	"math/bits"

	"vkperf/gpu"
	"vkperf/shaders"
)

const (
	sortGroupSize = 256 // of every sort kernel but the scatter
	digitValues   = 256
	maxChunks     = 1024
	maxChunkKeys  = 1 << 18 // what a table entry can count
)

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

// radixShape is how a scatter's workgroup is made up.
type radixShape struct {
	teams, lanes, keys uint32
	ballots            bool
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
		mergeUpTo = uint64(1+keyWords) << 17
		if count <= 16*slabKeys {
			mergeBits = 4
		} else if count <= 64*slabKeys && keyWords == 1 {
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

// shapeRadix takes the largest tile that fits in shared memory, since the longer
// a digit's run of keys, the better its writes combine. The last shape fits 16 KiB.
func (s *gpuSort) shapeRadix() (r *radixShape) {
	for _, ballots := range []bool{true, false} {
		for _, teams := range []uint32{8, 4, 2} {
			r = &radixShape{teams: teams, lanes: 32, keys: 32 / s.keyWords, ballots: ballots}
			counterWords := 2 * teams * digitValues
			if ballots {
				r.lanes, counterWords = s.device.BallotWidth, teams*digitValues
			}
			if r.tile() >= slabKeys && 4*(r.tile()*s.keyWords+counterWords+digitValues) <= min(s.device.SharedBytes, 48<<10) {
				return r
			}
		}
	}
	return r
}

func (r *radixShape) tile() uint32 { return r.teams * r.lanes * r.keys }

func (s *gpuSort) algorithm() string {
	if s.radix != nil {
		return fmt.Sprintf("radix, 8 bits a pass, tiles of %d", s.tileKeys)
	}
	return fmt.Sprintf("bitonic tiles of %d, merged by rank", s.tileKeys)
}

func (s *gpuSort) tiles() uint64  { return CeilDiv(s.count, s.tileKeys) }
func (s *gpuSort) padded() uint64 { return s.tiles() * s.tileKeys }

// paddedInput lets the keys be read in whole vectors.
func (s *gpuSort) paddedInput() uint64 {
	each := uint64(4 / s.keyWords)
	return CeilDiv(s.count, each) * each
}

// chunks says how the tiles are shared among the workgroups that count digits.
func (s *gpuSort) chunks() (count, tilesEach uint64) {
	tilesEach = min(CeilDiv(s.tiles(), maxChunks), maxChunkKeys/s.tileKeys)
	return CeilDiv(s.tiles(), tilesEach), tilesEach
}

// scratch declares the buffers that follow the input and the output.
func (s *gpuSort) scratch() (buffers []Buffer) {
	add := func(name string, words uint64) {
		buffers = append(buffers, Buffer{Name: name, Role: Scratch, Bytes: 4 * words})
	}
	if s.tiles() > 1 || s.radix != nil {
		add("spare", s.padded()*uint64(s.keyWords))
	}
	if s.radix != nil {
		chunks, _ := s.chunks()
		add("table", s.tiles()*digitValues)
		add("totals", chunks*digitValues*2)
		add("starts", chunks*digitValues)
	}
	return buffers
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
		passes = 4 * int(s.keyWords)
	}
	pass := sortPass{src: buffers[0], count: uint32(s.count)}
	for pass.index = range passes {
		left := passes - 1 - pass.index
		if pass.dst = buffers[1+left%2]; left == 0 && s.slab {
			pass.slab = 1
		}
		if pass.index > 0 {
			steps = append(steps, gpu.Barrier{})
		}
		switch {
		case s.radix != nil:
			steps = append(steps, s.radixPass(p, pass, buffers[3], buffers[4], buffers[5]))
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

func (s *gpuSort) radixPass(p *planner, pass sortPass, table, totals, starts gpu.Buffer) gpu.Step {
	api, r, shift := s.device.API, s.radix, 8*uint32(pass.index)
	chunks, chunkTiles := s.chunks()
	program := s.programs.Scatter
	if r.ballots {
		program = s.programs.BallotScatter
	}
	count := sourceOf(s.programs.Count, api, 3, sortGroupSize, constants{"TILE": uint32(s.tileKeys)})
	scan := sourceOf(s.programs.Scan, api, 2, sortGroupSize, nil)
	scatter := sourceOf(program, api, 4, r.teams*r.lanes,
		constants{"KEYS": r.keys, "LANES": r.lanes, "STABLE": uint32(min(pass.index, 1))})
	return section(fmt.Sprint("pass", pass.index),
		section("count", p.dispatch(count, chunks, [4]uint32{pass.count, shift, uint32(chunkTiles), uint32(chunks)}, pass.src, table, totals)),
		gpu.Barrier{},
		section("scan", p.dispatch(scan, digitValues, [4]uint32{uint32(chunks)}, totals, starts)),
		gpu.Barrier{},
		section("scatter", p.dispatch(scatter, s.tiles(), [4]uint32{pass.count, shift, uint32(chunkTiles), pass.slab}, pass.src, pass.dst, table, starts)))
}
