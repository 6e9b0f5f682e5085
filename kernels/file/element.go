package file

import (
	"bytes"
	"encoding/binary"
	"math"

	"vkperf/kernels"
)

// An element is the type of a buffer's values.
type element struct {
	bytes int
	float bool
}

var elementNames = []string{"u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f32", "f64"}

func elementNamed(name string) element {
	switch name {
	case "u16", "i16":
		return element{bytes: 2}
	case "u32", "i32", "f32":
		return element{bytes: 4, float: name == "f32"}
	case "u64", "i64", "f64":
		return element{bytes: 8, float: name == "f64"}
	}
	return element{bytes: 1}
}

// number reads the float at the start of data.
func (e element) number(data []byte) float64 {
	if e.bytes == 4 {
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))
	}
	return math.Float64frombits(binary.LittleEndian.Uint64(data))
}

// random gives random bytes, or floats from 0 up to 1: random bits would hold
// NaNs and denormals, which change both a kernel's answer and its speed.
func (e element) random(seed uint64) kernels.Range {
	bits := kernels.RandomBytes(seed)
	if !e.float {
		return bits
	}
	return func(offset uint64, data []byte) {
		bits(offset, data)
		for order := binary.LittleEndian; len(data) >= e.bytes; data = data[e.bytes:] {
			if e.bytes == 4 {
				order.PutUint32(data, math.Float32bits(float32(order.Uint32(data)>>8)*0x1p-24))
			} else {
				order.PutUint64(data, math.Float64bits(float64(order.Uint64(data)>>11)*0x1p-53))
			}
		}
	}
}

// firstNaN returns the index of the first NaN that is not merely the marker, or -1.
func (e element) firstNaN(data []byte, marker byte) int {
	for i := 0; e.float && i+e.bytes <= len(data); i += e.bytes {
		if value := data[i:][:e.bytes]; math.IsNaN(e.number(value)) && bytes.Count(value, []byte{marker}) < e.bytes {
			return i / e.bytes
		}
	}
	return -1
}

type tolerance struct{ relative, absolute float64 }

// near holds for no NaN and no infinity, so an infinity passes only when it is identical.
func (t tolerance) near(want, got float64) bool {
	gap := math.Abs(got - want)
	return !math.IsInf(gap, 0) && gap <= t.absolute+t.relative*math.Abs(want)
}
