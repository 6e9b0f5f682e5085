package verify

import (
	"bytes"
	"slices"

	"vkperf/collect/host"
	"vkperf/gpu"
	"vkperf/kernels"
)

// provesNothing reports whether an output's tolerance or comparison would pass zeros, or a marker, in place of every
// value that the reference writes, or an in-place buffer's input. An answer that is all zeros is no fault of theirs.
func provesNothing(declared kernels.Buffer, marker byte) bool {
	accepts := toleranceAccepts
	switch {
	case declared.Compare != nil:
		accepts = comparisonAccepts
	case declared.Near == nil:
		return false
	}
	idle := []kernels.Range{host.Constant(0), host.Constant(FirstMarker), host.Constant(SecondMarker)}
	if declared.Role == kernels.InPlace {
		idle = append(idle, initial(declared))
	}
	return slices.ContainsFunc(idle, func(filler kernels.Range) bool { return accepts(declared, marker, filler) })
}

// writtenValues yields the values of a part of the right answer that the reference has written.
func writtenValues(declared kernels.Buffer, answer []byte, marker byte) func(yield func(at int, value []byte) bool) {
	each := max(declared.ElementBytes, 1)
	untouched := bytes.Repeat([]byte{marker}, each)
	return func(yield func(int, []byte) bool) {
		for at := 0; at+each <= len(answer); at += each {
			if value := answer[at : at+each]; !bytes.Equal(value, untouched) && !yield(at, value) {
				return
			}
		}
	}
}

func isZero(value []byte) bool { return len(bytes.TrimLeft(value, "\x00")) == 0 }

// toleranceAccepts ends at the first value that is too far, which is nearly always the first of all.
func toleranceAccepts(declared kernels.Buffer, marker byte, filler kernels.Range) bool {
	room, filled := rangePool.Get().(*[kernels.RangeBytes]byte), rangePool.Get().(*[kernels.RangeBytes]byte)
	defer rangePool.Put(room)
	defer rangePool.Put(filled)
	allZeros := true
	var near uint64
	for offset := uint64(0); offset < declared.Bytes; offset += kernels.RangeBytes {
		answer := room[:min(kernels.RangeBytes, declared.Bytes-offset)]
		host.Constant(marker)(offset, answer)
		declared.Expect(offset, answer)
		filler(offset, filled[:len(answer)])
		for at, want := range writtenValues(declared, unpadded(declared, offset, answer), marker) {
			got := filled[at:][:len(want)]
			allZeros = allZeros && isZero(want)
			if bytes.Equal(want, got) {
				continue
			}
			if !declared.Near(want, got) {
				return false
			}
			near++
		}
	}
	return !allZeros && near > 0 && !tooManyDiffer(declared, near)
}

func comparisonAccepts(declared kernels.Buffer, marker byte, filler kernels.Range) bool {
	filled := gpu.NewHostBuffer(declared.Bytes)
	_ = host.Fill(filled, filler) // a HostBuffer's Write cannot fail
	want := unpadded(declared, 0, wholeAnswer(declared, marker))
	got, allZeros := bytes.Clone(want), true
	for at, value := range writtenValues(declared, want, marker) {
		allZeros = allZeros && isZero(value)
		copy(got[at:][:len(value)], filled[at:])
	}
	return !allZeros && !bytes.Equal(want, got) && declared.Compare(want, got) == nil
}

// shareOf gives a count of an output's values as a share of them all.
func shareOf(declared kernels.Buffer, values uint64) float64 {
	return float64(values) * float64(max(declared.ElementBytes, 1)) / float64(declared.Bytes-declared.Padding)
}

// tooManyDiffer judges how many values are near, and not identical.
func tooManyDiffer(declared kernels.Buffer, near uint64) bool {
	return declared.MostDiffering > 0 && shareOf(declared, near) > declared.MostDiffering
}
