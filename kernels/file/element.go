package file

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strconv"

	"github.com/x448/float16"

	"vkperf/gpu"
	"vkperf/gpu/abi"
	"vkperf/kernels"
)

// An element is the type of one number. Its zero value is no type.
type element struct {
	class abi.Class
	bytes int
}

var (
	elementNames = []string{"u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f16", "bf16", "f32", "f64"}
	elements     = []element{
		{abi.Unsigned, 1}, {abi.Signed, 1}, {abi.Unsigned, 2}, {abi.Signed, 2}, {abi.Unsigned, 4}, {abi.Signed, 4}, {abi.Unsigned, 8}, {abi.Signed, 8},
		{abi.Float, 2}, {abi.BFloat, 2}, {abi.Float, 4}, {abi.Float, 8},
	}
	u8, u32, i64, f32, f64 = elements[0], elements[4], elements[7], elements[10], elements[11]
)

func elementNamed(name string) (element, bool) {
	if i := slices.Index(elementNames, name); i >= 0 {
		return elements[i], true
	}
	return element{}, false
}

func elementOf(scalar *abi.Type) element { return element{scalar.Class, int(scalar.Bytes)} }

// elementIn returns the one type that all the numbers in t have, or no type.
func elementIn(t *abi.Type) (only element) {
	switch {
	case t == nil:
	case slices.Contains(elements, elementOf(t)):
		return elementOf(t)
	case t.Class == abi.Array:
		return elementIn(t.Elem)
	case len(t.Fields) > 0:
		only = elementIn(t.Fields[0].Type)
		if slices.ContainsFunc(t.Fields, func(f abi.Field) bool { return elementIn(f.Type) != only }) {
			return element{}
		}
	}
	return only
}

// channelOf is the type of a texel's channels, or of the word that they share.
func channelOf(texel gpu.Texel) element {
	if texel.Packed {
		return u32
	}
	class := map[gpu.Encoding]abi.Class{gpu.Snorm: abi.Signed, gpu.Sint: abi.Signed, gpu.Sfloat: abi.Float}[texel.Encoding]
	return element{class, texel.Bytes / len(texel.Channels)}
}

func (e element) scalar() *abi.Type { return abi.Scalar(e.class, uint64(e.bytes)) }
func (e element) String() string    { return e.scalar().String() }
func (e element) isFloat() bool     { return e.class == abi.Float || e.class == abi.BFloat }
func (e element) mask() uint64      { return math.MaxUint64 >> (64 - 8*e.bytes) }

func (e element) load(data []byte) uint64 {
	var word [8]byte
	copy(word[:], data[:e.bytes])
	return binary.LittleEndian.Uint64(word[:])
}

func (e element) store(data []byte, bits uint64) {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], bits)
	copy(data[:e.bytes], word[:])
}

// number reads the value at the start of data.
func (e element) number(data []byte) float64 { return e.numberOf(e.load(data)) }

func (e element) numberOf(bits uint64) float64 {
	switch {
	case e.class == abi.Signed:
		return float64(e.signed(bits))
	case e.class == abi.BFloat:
		return float64(math.Float32frombits(uint32(bits) << 16))
	case e.class != abi.Float:
		return float64(bits)
	case e.bytes == 2:
		return float64(float16.Frombits(uint16(bits)).Float32())
	case e.bytes == 4:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

func (e element) signed(bits uint64) int64 {
	return int64(bits) << (64 - 8*e.bytes) >> (64 - 8*e.bytes)
}

// bitsOf rounds x to the nearest float of this type.
func (e element) bitsOf(x float64) uint64 {
	single := math.Float32bits(float32(x))
	switch {
	case e.class == abi.BFloat:
		return uint64((single + 0x7fff + single>>16&1) >> 16)
	case e.bytes == 2:
		return uint64(float16.Fromfloat32(float32(x)).Bits())
	case e.bytes == 4:
		return uint64(single)
	}
	return math.Float64bits(x)
}

// rank numbers the type's values in their order, so that neighbours differ by 1.
func (e element) rank(data []byte) uint64 {
	bits, sign := e.load(data), e.mask()/2+1
	switch {
	case e.class == abi.Unsigned:
		return bits
	case e.isFloat() && bits&sign != 0:
		return sign - bits&^sign
	}
	return bits ^ sign
}

func (e element) show(data []byte) string {
	switch bits := e.load(data); {
	case e.isFloat():
		return strconv.FormatFloat(e.numberOf(bits), 'g', -1, max(32, 8*e.bytes))
	case e.class == abi.Signed:
		return strconv.FormatInt(e.signed(bits), 10)
	default:
		return strconv.FormatUint(bits, 10)
	}
}

// random gives random bytes, or floats from 0 up to 1: random bits would hold
// NaNs and denormals, which change both a kernel's answer and its speed.
func (e element) random(seed uint64) kernels.Range {
	if !e.isFloat() {
		return kernels.RandomBytes(seed)
	}
	return e.mapRandom(seed, func(bits uint64) uint64 { return e.bitsOf(e.fraction(bits)) })
}

// fraction makes a number from 0 up to 1 of as many random bits as this float can hold exactly.
func (e element) fraction(bits uint64) float64 {
	precision := [...]int{2: 11, 4: 24, 8: 53}[e.bytes]
	if e.class == abi.BFloat {
		precision = 8
	}
	return float64(bits>>(8*e.bytes-precision)) / float64(uint64(1)<<precision)
}

// mapRandom fills with what shape makes of each value's random bits.
func (e element) mapRandom(seed uint64, shape func(bits uint64) uint64) kernels.Range {
	random := kernels.RandomBytes(seed)
	return func(offset uint64, data []byte) {
		random(offset, data)
		for ; len(data) >= e.bytes; data = data[e.bytes:] {
			e.store(data, shape(e.load(data)))
		}
	}
}

// firstNaN returns the index of the first NaN that is not merely the marker, or -1.
func (e element) firstNaN(data []byte, marker byte) int {
	for i := 0; e.isFloat() && i+e.bytes <= len(data); i += e.bytes {
		if value := data[i:][:e.bytes]; math.IsNaN(e.number(value)) && bytes.Count(value, []byte{marker}) < e.bytes {
			return i / e.bytes
		}
	}
	return -1
}
