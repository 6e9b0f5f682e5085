package file

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"

	"vkperf/kernels"
)

// A shape is the file's expressions worked out for one size and one value of each param.
type shape struct {
	bytes    []uint64 // of each buffer, before padding
	launches []launch // of each pass
	push     []uint32 // for the C functions
}

type launch struct {
	workgroup, grid [3]uint32
	push            []uint32
}

func (s *spec) shape(size uint64, params variables) (shape, error) {
	v := evaluator{variables: variables{sizeVariable: size}}
	maps.Copy(v.variables, params)
	var sh shape
	for _, b := range s.buffers {
		sh.bytes = append(sh.bytes, v.bufferBytes(b))
	}
	for _, p := range s.passes {
		sh.launches = append(sh.launches, launch{workgroup: v.axes(p.workgroup), grid: v.axes(p.grid), push: v.words(p.push)})
	}
	sh.push = v.words(s.cpu.push)
	return sh, v.err
}

func (v *evaluator) bufferBytes(b buffer) uint64 {
	if b.bytes.term == nil {
		return b.fillFile.length
	}
	bytes := uint64(v.whole(b.bytes, 1, maxSize))
	if bytes%uint64(b.element.bytes) != 0 {
		v.fail(v.mistake(b.bytes, "is %d, which is no whole number of %d-byte values: it counts bytes", bytes, b.element.bytes))
	}
	if b.fillFile.text != "" && bytes > b.fillFile.length {
		v.fail(tooLarge{v.mistake(b.bytes, "is %d, but %s holds only %d bytes", bytes, b.fillFile.text, b.fillFile.length)})
	}
	return bytes
}

func (v *evaluator) axes(list []expression) [3]uint32 {
	axes := [3]uint32{1, 1, 1}
	for i, e := range list {
		axes[i] = uint32(v.whole(e, 1, math.MaxUint32))
	}
	return axes
}

func (v *evaluator) words(list []expression) (words []uint32) {
	for _, e := range list {
		words = append(words, v.word(e))
	}
	return words
}

// combinations lists every choice of the params' values, the defaults first.
func combinations(params []param) (list []variables) {
	var names []string
	var values [][]uint64
	for _, p := range params {
		names, values = append(names, p.text), append(values, p.values)
	}
	for chosen := range kernels.Combinations(names, values) {
		list = append(list, chosen)
	}
	return list
}

// The default sweep ends at whichever of these it meets first.
const (
	sweepUnits = 1 << 24
	sweepBytes = 256 << 20
)

// sweep returns the file's sizes, or chooses some, and tries the expressions on them.
func (s *spec) sweep() ([]uint64, error) {
	all := combinations(s.params)
	sizes := s.sizes
	if len(sizes) == 0 {
		sizes = s.defaultSizes(all[0])
	}
	// Every size is reached by way of smaller ones, so the first multiples of the granule must work too.
	largest := sizes[len(sizes)-1]
	for _, size := range slices.Concat([]uint64{s.granule, min(2*s.granule, largest), min(3*s.granule, largest)}, sizes) {
		if _, err := s.shape(size, all[0]); err != nil {
			return nil, err
		}
	}
	for _, params := range all {
		_, errSmallest := s.shape(s.granule, params)
		sh, err := s.shape(largest, params)
		if err := cmp.Or(errSmallest, err); err != nil {
			return nil, err
		}
		for i, b := range s.buffers {
			if b.expect.text != "" && b.expect.length != sh.bytes[i] {
				return nil, mistakeAt(b.expect.line, "%s has %d bytes, but %s has %d at n = %d: the largest of sizes must be the one that the file is the answer for",
					b.expect.text, b.expect.length, b.name, sh.bytes[i], largest)
			}
		}
	}
	return sizes, nil
}

// defaultSizes always has the granule and a frame.
func (s *spec) defaultSizes(params variables) []uint64 {
	last := s.granule
	for ; 4*last <= sweepUnits; last *= 4 {
		sh, err := s.shape(4*last, params)
		var total uint64
		for _, bytes := range sh.bytes {
			total += bytes
		}
		if _, over := errors.AsType[tooLarge](err); over || total > sweepBytes {
			break
		}
	}
	return kernels.Sweep(s.granule, last, max(s.granule, s.frame()))
}

// frame is the smallest size that holds a frame's units, or 0.
func (s *spec) frame() uint64 { return kernels.CeilDiv(s.unitsPerFrame, s.granule) * s.granule }

// perUnit gives the bytes by which each buffer grows with every unit.
func (s *spec) perUnit(size uint64, params variables) []float64 {
	growth := make([]float64, len(s.buffers))
	for i, b := range s.buffers {
		if b.bytes.term == nil {
			continue
		}
		at := func(size uint64) float64 {
			v := evaluator{variables: variables{sizeVariable: size}}
			maps.Copy(v.variables, params)
			bytes, _ := v.exact(b.bytes).Float64()
			return bytes
		}
		growth[i] = max(0, at(2*size)-at(size)) / float64(size)
	}
	return growth
}
