package verify

import (
	"bytes"

	"vkperf/collect/host"
	"vkperf/kernels"
)

// provesNothing reports whether an output's tolerance would pass zeros, or a
// marker, in place of every value that the reference writes.
func provesNothing(declared kernels.Buffer, marker byte) bool {
	if declared.Near == nil {
		return false
	}
	return tolerates(declared, marker, 0) || tolerates(declared, marker, FirstMarker) || tolerates(declared, marker, SecondMarker)
}

// tolerates is false for a right answer that is all zeros, which is no fault of the tolerance.
func tolerates(declared kernels.Buffer, marker, filler byte) bool {
	room := rangePool.Get().(*[kernels.RangeBytes]byte)
	defer rangePool.Put(room)
	each := max(declared.ElementBytes, 1)
	got, untouched, zero := bytes.Repeat([]byte{filler}, each), bytes.Repeat([]byte{marker}, each), make([]byte, each)
	allZeros := true
	for offset := uint64(0); offset < declared.Bytes; offset += kernels.RangeBytes {
		answer := room[:min(kernels.RangeBytes, declared.Bytes-offset)]
		host.Constant(marker)(offset, answer)
		declared.Expect(offset, answer)
		for answer = unpadded(declared, offset, answer); len(answer) >= each; answer = answer[each:] {
			want := answer[:each]
			if bytes.Equal(want, untouched) {
				continue
			}
			if !bytes.Equal(want, got) && !declared.Near(want, got) {
				return false
			}
			allZeros = allZeros && bytes.Equal(want, zero)
		}
	}
	return !allZeros
}
