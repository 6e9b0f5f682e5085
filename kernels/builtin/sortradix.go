package builtin

import (
	"fmt"
	"math/bits"
	"slices"

	"vkperf/gpu"
	"vkperf/kernels"
	"vkperf/shaders"
)

const (
	// As in sort.header.
	digitValues   = 256
	scanWords     = 272
	firstFullPass = 8
	ledgerPasses  = 16

	tiedKeys = 4 * sortGroupSize // for each workgroup of sort_ties.kernel

	maxChunks    = 1024
	maxChunkKeys = 1 << 18 // what an entry of the table can count

	histogramKeys  = 1 << 13 // the fewest for a workgroup
	maxHistograms  = 512
	maxChainedKeys = 1<<30 - 1<<16 // what a link can count, less any padding
)

// radixSort sorts by one byte a pass, from the lowest.
//
// A tile must learn where its keys of each digit go. On any device, the tiles are
// counted and the counts summed before each pass. Where workgroups may wait on each
// other, the tiles are chained instead, which reads the keys once a pass, not twice.
//
// A few leading bytes tell most 64-bit keys apart. So these are sorted by such a prefix,
// and the ties are then put in order. Only where that fails do the full sort's kernels do anything.
type radixSort struct {
	sortJob
	scatterShape
	chained bool
}

// scatterShape is the scatter's workgroup: teams of lanes, each of which holds some keys.
type scatterShape struct {
	teams, lanes, keys uint32
	ballots            bool
	lookBack           uint32 // the earlier tiles whose links it reads at once
}

func (r scatterShape) tile() uint32 { return r.teams * r.lanes * r.keys }

func newRadixSort(job sortJob) radixSort {
	shape := shapeScatter(job)
	job.tileKeys = uint64(shape.tile())
	return radixSort{job, shape, job.device.GroupsMayWait && job.count <= maxChainedKeys}
}

// shapeScatter takes the largest tile that fits in shared memory, since the longer
// a digit's run of keys, the better its writes combine. The last shape fits 16 KiB.
func shapeScatter(job sortJob) (r scatterShape) {
	device, words, lookBack := job.device, uint32(32), uint32(4)
	if device.Type == gpu.Discrete && device.BallotWidth == 32 && job.count*uint64(job.keyWords) < 1<<20 {
		// Larger tiles would be too few to fill the device. These all run at once, so each looks further back.
		words, lookBack = 16, 8
	}
	for _, ballots := range []bool{true, false} {
		for _, teams := range []uint32{8, 4, 2} {
			r = scatterShape{teams: teams, lanes: 32, keys: words / job.keyWords, ballots: ballots, lookBack: lookBack}
			counterWords := 2 * teams * digitValues
			if ballots {
				r.lanes, counterWords = device.BallotWidth, teams*digitValues
			}
			if r.tile() >= slabKeys && 4*(r.tile()*job.keyWords+counterWords+scanWords+1) <= min(device.SharedBytes, 48<<10) {
				return r
			}
		}
	}
	return r
}

func (s radixSort) algorithm() string {
	text := fmt.Sprintf("radix, 8 bits a pass, %s tiles of %d", map[bool]string{false: "counted", true: "chained"}[s.chained], s.tileKeys)
	if s.keyWords == 2 {
		text += fmt.Sprintf(", first by a prefix of %d bits", 8*s.prefixBytes())
	}
	return text
}

// prefixBytes leaves at most four evenly spread keys with each prefix, on average.
func (s radixSort) prefixBytes() int { return (bits.Len64((s.count-1)/4) + 7) / 8 }

// chunks says how the tiles are shared among the workgroups that count them.
func (s radixSort) chunks() (count, tilesEach uint64) {
	tilesEach = min(kernels.CeilDiv(s.tiles(), maxChunks), maxChunkKeys/s.tileKeys)
	return kernels.CeilDiv(s.tiles(), tilesEach), tilesEach
}

// radixBuffers are those that tell a tile where its keys go.
type radixBuffers struct {
	links, ledger         gpu.Buffer   // where tiles are chained
	table, starts, totals gpu.Buffer   // where they are counted
	lowestBits            []gpu.Buffer // one for 64-bit keys, which is each kernel's last
}

func (s radixSort) scratch() []kernels.Buffer {
	buffers := []kernels.Buffer{s.spare()}
	if s.chained {
		buffers = append(buffers, scratchWords("links", 2*s.tiles()*digitValues), scratchWords("ledger", ledgerPasses*(digitValues+1)))
	} else {
		chunks, _ := s.chunks()
		buffers = append(buffers,
			scratchWords("table", s.tiles()*digitValues), scratchWords("starts", chunks*digitValues), scratchWords("totals", 2*chunks*digitValues))
	}
	if s.keyWords == 2 {
		buffers = append(buffers, scratchWords("lowest-bits", 4))
	}
	return buffers
}

// named picks out of a batch's buffers those that scratch declared after the spare.
func (s radixSort) named(buffers []gpu.Buffer) radixBuffers {
	if s.chained {
		return radixBuffers{links: buffers[3], ledger: buffers[4], lowestBits: buffers[5:]}
	}
	return radixBuffers{table: buffers[3], starts: buffers[4], totals: buffers[5], lowestBits: buffers[6:]}
}

func (s radixSort) steps(p *planner, buffers []gpu.Buffer) []gpu.Step {
	b := s.named(buffers)
	var prepare []gpu.Step
	if s.chained {
		prepare = append(prepare, vectorStep(p, shaders.Fill, 0, b.ledger))
	}
	if s.keyWords == 1 {
		return gpu.InTurn(s.sortBy(p, b, prepare, 0, s.passes(4, buffers))...)
	}

	count, bytes := uint32(s.count), s.prefixBytes()
	survey := s.dispatch(p, b, s.programs.Survey, sortGroupSize, nil, 1, [4]uint32{count, uint32(8 * bytes)}, buffers[0])
	passes := s.passes(bytes+1, buffers) // the last orders the ties
	byPrefix, last := s.sortBy(p, b, append(prepare, survey), 0, passes[:bytes]), passes[bytes]
	ties := s.dispatch(p, b, s.programs.Ties, sortGroupSize, nil, s.padded()/tiedKeys, [4]uint32{count, last.count, last.slab}, last.src, last.dst)
	inFull := s.sortBy(p, b, nil, firstFullPass, s.passes(8, buffers))
	return gpu.InTurn(append(byPrefix, section("ties", ties), section("full", gpu.InTurn(inFull...)...))...)
}

// sortBy gives a section for the steps that prepare, if any, and for each pass, numbered from first. They must run in turn.
func (s radixSort) sortBy(p *planner, b radixBuffers, prepare []gpu.Step, first uint32, passes []sortPass) []gpu.Step {
	var steps []gpu.Step
	if prepare != nil {
		steps = append(steps, section("prepare", prepare...))
	}
	if s.chained {
		groups := min(kernels.CeilDiv(s.count, histogramKeys), maxHistograms)
		values := [4]uint32{uint32(s.count), first + uint32(len(passes)) - 1, uint32(s.tiles()), uint32(groups)}
		steps = append(steps, section("histogram", s.dispatch(p, b, s.programs.Histogram, sortGroupSize, nil, groups, values, passes[0].src, b.links, b.ledger)))
	}
	for i, pass := range passes {
		steps = append(steps, section(fmt.Sprint("pass", i), s.pass(p, b, first+uint32(i), pass)...))
	}
	return steps
}

// pass sorts by one byte.
func (s radixSort) pass(p *planner, b radixBuffers, number uint32, pass sortPass) []gpu.Step {
	program := s.programs.Scatter
	program.Ballots, program.Chained = s.ballots, s.chained
	scatter := func(tiles uint64, places ...gpu.Buffer) gpu.Step {
		return s.dispatch(p, b, program, s.teams*s.lanes, constants{"KEYS": s.keys, "LANES": s.lanes, "LOOK_BACK": s.lookBack},
			s.tiles(), [4]uint32{pass.count, number, uint32(tiles), pass.slab}, pass.src, pass.dst, places[0], places[1])
	}
	if s.chained {
		return []gpu.Step{scatter(s.tiles(), b.links, b.ledger)}
	}
	chunks, chunkTiles := s.chunks()
	return gpu.InTurn(
		section("count", s.dispatch(p, b, s.programs.Count, sortGroupSize, constants{"TILE": s.tile()},
			chunks, [4]uint32{pass.count, number, uint32(chunkTiles), uint32(chunks)}, pass.src, b.table, b.totals)),
		section("scan", s.dispatch(p, b, s.programs.Scan, sortGroupSize, nil, digitValues, [4]uint32{uint32(chunks), number}, b.totals, b.starts)),
		section("scatter", scatter(chunkTiles, b.table, b.starts)))
}

// dispatch runs a program that takes lowestBits after its other buffers.
func (s radixSort) dispatch(p *planner, b radixBuffers, program shaders.Program, group uint32, set constants, groups uint64, values [4]uint32, buffers ...gpu.Buffer) gpu.Step {
	buffers = slices.Concat(buffers, b.lowestBits)
	return p.dispatch(sourceOf(program, s.device.API, len(buffers), group, set), groups, values, buffers...)
}
