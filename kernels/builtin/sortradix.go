package builtin

import (
	"fmt"

	"vkperf/gpu"
	"vkperf/kernels"
	"vkperf/shaders"
)

const (
	digitValues = 256
	scanWords   = 272

	maxChunks    = 1024
	maxChunkKeys = 1 << 18 // what an entry of the table can count

	histogramKeys  = 1 << 13       // the fewest for a workgroup
	maxChainedKeys = 1<<30 - 1<<16 // what a link can count, less any padding
)

// radixShape is how a radix pass is made up.
//
// A tile must learn where its keys of each digit go. On any device, the tiles are
// counted and the counts summed before each pass. Where workgroups may wait on each
// other, the tiles are chained instead, which reads the keys once a pass, not twice.
type radixShape struct {
	teams, lanes, keys uint32 // of the scatter's workgroup, and for each invocation
	ballots, chained   bool
}

// shapeRadix takes the largest tile that fits in shared memory, since the longer
// a digit's run of keys, the better its writes combine. The last shape fits 16 KiB.
func (s *gpuSort) shapeRadix() (r *radixShape) {
	words := uint32(32)
	if s.device.Type == gpu.Discrete && s.device.BallotWidth == 32 && s.count*uint64(s.keyWords) < 1<<20 {
		words = 16 // larger tiles would be too few to fill the device
	}
	for _, ballots := range []bool{true, false} {
		for _, teams := range []uint32{8, 4, 2} {
			r = &radixShape{teams: teams, lanes: 32, keys: words / s.keyWords, ballots: ballots}
			r.chained = s.device.GroupsMayWait && s.count <= maxChainedKeys
			counterWords := 2 * teams * digitValues
			if ballots {
				r.lanes, counterWords = s.device.BallotWidth, teams*digitValues
			}
			if r.tile() >= slabKeys && 4*(r.tile()*s.keyWords+counterWords+scanWords+1) <= min(s.device.SharedBytes, 48<<10) {
				return r
			}
		}
	}
	return r
}

func (r *radixShape) tile() uint32 { return r.teams * r.lanes * r.keys }

func (s *gpuSort) radixPasses() uint64 { return 4 * uint64(s.keyWords) }

// chunks says how the tiles are shared among the workgroups that count them.
func (s *gpuSort) chunks() (count, tilesEach uint64) {
	tilesEach = min(kernels.CeilDiv(s.tiles(), maxChunks), maxChunkKeys/s.tileKeys)
	return kernels.CeilDiv(s.tiles(), tilesEach), tilesEach
}

func (s *gpuSort) radixScratch() []kernels.Buffer {
	if s.radix.chained {
		return []kernels.Buffer{scratchWords("links", 2*s.tiles()*digitValues), scratchWords("ledger", s.radixPasses()*(digitValues+1))}
	}
	chunks, _ := s.chunks()
	return []kernels.Buffer{scratchWords("table", s.tiles()*digitValues), scratchWords("starts", chunks*digitValues), scratchWords("totals", 2*chunks*digitValues)}
}

// radixPass sorts by one byte. scratch is as radixScratch declared it.
func (s *gpuSort) radixPass(p *planner, pass sortPass, scratch []gpu.Buffer) []gpu.Step {
	api, r, name, shift := s.device.API, s.radix, fmt.Sprint("pass", pass.index), 8*uint32(pass.index)
	program := s.programs.Scatter
	program.Ballots, program.Chained = r.ballots, r.chained
	scatter := func(tiles uint64) gpu.Step {
		source := sourceOf(program, api, 4, r.teams*r.lanes, constants{"KEYS": r.keys, "LANES": r.lanes})
		return p.dispatch(source, s.tiles(), [4]uint32{pass.count, shift, uint32(tiles), pass.slab}, pass.src, pass.dst, scratch[0], scratch[1])
	}
	switch {
	case r.chained && pass.index == 0:
		return []gpu.Step{s.histogram(p, pass, scratch[0], scratch[1]), gpu.Barrier{}, section(name, scatter(s.tiles()))}
	case r.chained:
		return []gpu.Step{section(name, scatter(s.tiles()))}
	}
	table, starts, totals := scratch[0], scratch[1], scratch[2]
	chunks, chunkTiles := s.chunks()
	count := sourceOf(s.programs.Count, api, 3, sortGroupSize, constants{"TILE": r.tile()})
	scan := sourceOf(s.programs.Scan, api, 2, sortGroupSize, nil)
	return []gpu.Step{section(name,
		section("count", p.dispatch(count, chunks, [4]uint32{pass.count, shift, uint32(chunkTiles), uint32(chunks)}, pass.src, table, totals)),
		gpu.Barrier{},
		section("scan", p.dispatch(scan, digitValues, [4]uint32{uint32(chunks)}, totals, starts)),
		gpu.Barrier{},
		section("scatter", scatter(chunkTiles)))}
}

// histogram readies the links and the ledger for every chained pass.
func (s *gpuSort) histogram(p *planner, pass sortPass, links, ledger gpu.Buffer) gpu.Step {
	groups := min(kernels.CeilDiv(s.count, histogramKeys), maxChunks)
	source := sourceOf(s.programs.Histogram, s.device.API, 3, sortGroupSize, nil)
	return section("histogram",
		vectorStep(p, shaders.Fill, 0, ledger),
		gpu.Barrier{},
		p.dispatch(source, groups, [4]uint32{pass.count, uint32(s.tiles()), uint32(groups)}, pass.src, links, ledger))
}
