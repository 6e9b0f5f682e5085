package file

import (
	"math"
	"slices"

	"vkperf/gpu/abi"
)

// A shape is the file's expressions worked out for one case, but for its values, whose types each shader decides.
type shape struct {
	bytes    []uint64    // of each buffer, before padding
	texels   [][3]uint32 // the size of each image; zeros for a buffer
	launches []launch    // of each pass
	push     []uint32    // for the C functions
}

type launch struct {
	workgroup [3]uint32 // zeros where the file leaves it to the shader
	grid      [3]uint32 // of workgroups, or of invocations if the pass counts those
	push      []uint32
}

func (s *spec) shape(values variables) (shape, error) {
	v := evaluator{variables: values}
	var sh shape
	for _, b := range s.buffers {
		bytes, texels := v.bufferSize(b)
		file := b.fill.file
		repeats := file.isPicture() && (s.inFrames || b.image != nil)
		if file.text != "" && bytes > file.length && !repeats {
			v.fail(tooLarge{v.mistake(b.length(), "needs %d bytes, but %s holds only %d bytes", bytes, file.text, file.length)})
		}
		sh.bytes, sh.texels = append(sh.bytes, bytes), append(sh.texels, texels)
	}
	for _, p := range s.passes {
		sh.launches = append(sh.launches, v.launch(p))
	}
	sh.push = v.words(s.cpu.push)
	return sh, v.err
}

func (v *evaluator) launch(p pass) launch {
	var l launch
	if p.workgroup != nil {
		l.workgroup = v.axes(p.workgroup)
	}
	l.grid, l.push = v.axes(slices.Concat(p.grid, p.invocations)), v.words(p.push)
	return l
}

// length is the expression that a message about a buffer's size points at.
func (b buffer) length() expression {
	switch {
	case b.image != nil:
		return b.image.size[0]
	case b.count.term != nil:
		return b.count
	case b.bytes.term != nil:
		return b.bytes
	}
	return expression{key: "buffer", text: b.name, line: b.line}
}

func (v *evaluator) bufferSize(b buffer) (bytes uint64, texels [3]uint32) {
	switch {
	case b.image != nil:
		texels, bytes = v.axes(b.image.size), uint64(b.image.format.Texel().Bytes)
		for _, side := range texels {
			bytes = v.times(b.length(), bytes, uint64(side))
		}
	case b.count.term != nil:
		array, offset := b.holds.Tail()
		bytes = offset + v.times(b.count, uint64(v.whole(b.count, 1, maxSize)), array.Stride)
	case b.bytes.term != nil:
		bytes = uint64(v.whole(b.bytes, 1, maxSize))
		if bytes%uint64(b.element.bytes) != 0 {
			v.fail(v.mistake(b.bytes, "is %d, which is no whole number of %d-byte values: it counts bytes", bytes, b.element.bytes))
		}
	case b.fill.file.text != "":
		bytes = b.fill.file.length
	default:
		bytes = abi.RoundUp(b.holds.Bytes, uint64(b.element.bytes))
	}
	return bytes, texels
}

func (v *evaluator) times(e expression, a, b uint64) uint64 {
	if b > maxSize/a {
		v.fail(tooLarge{v.mistake(e, "makes more than the limit of %d bytes", uint64(maxSize))})
		return 1
	}
	return a * b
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

// perUnit gives the bytes by which each buffer grows with every unit.
func (s *spec) perUnit(size extent, params variables) []float64 {
	twice := extent{n: 2 * size.n, frame: size.frame}
	twice.frame.Height *= 2
	growth := make([]float64, len(s.buffers))
	for i, b := range s.buffers {
		at := func(size extent) float64 {
			v := evaluator{variables: size.with(params)}
			if b.bytes.term != nil { // this holds beyond the limit too
				bytes, _ := v.exact(b.bytes).Float64()
				return bytes
			}
			bytes, _ := v.bufferSize(b)
			return float64(bytes)
		}
		growth[i] = max(0, at(twice)-at(size)) / float64(size.n)
	}
	return growth
}
