package file

import (
	"cmp"
	"slices"

	"vkperf/kernels"
)

// filler makes the data of a buffer that needs no file and no function.
func (j *job) filler(index int) (kernels.Range, error) {
	b, seed := j.buffers[index], kernels.Random(j.Seed, uint64(index))
	e, v := b.element, evaluator{variables: j.variables}
	var values []uint64
	for _, x := range slices.Concat(b.fill.pattern, b.fill.bounds) {
		values = append(values, v.bits(x, e))
	}
	switch {
	case b.fill.pattern != nil:
		return func(offset uint64, data []byte) {
			for i := offset / uint64(e.bytes); len(data) >= e.bytes; data, i = data[e.bytes:], i+1 {
				e.store(data, values[i%uint64(len(values))])
			}
		}, v.err
	case b.fill.bounds != nil && e.numberOf(values[0]) > e.numberOf(values[1]):
		return nil, cmp.Or(v.err, v.mistake(b.fill.bounds[1], "is less than min"))
	case b.fill.bounds != nil && e.isFloat():
		least, most := e.numberOf(values[0]), e.numberOf(values[1])
		return e.mapRandom(seed, func(bits uint64) uint64 { return e.bitsOf(least*(1-e.fraction(bits)) + most*e.fraction(bits)) }), v.err
	case b.fill.bounds != nil && (values[1]-values[0])&e.mask() != e.mask():
		choices := (values[1]-values[0])&e.mask() + 1
		return e.mapRandom(seed, func(bits uint64) uint64 { return values[0] + bits%choices }), v.err
	case b.fill.random:
		return e.random(seed), v.err
	}
	return func(_ uint64, data []byte) { clear(data) }, nil
}
