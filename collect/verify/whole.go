package verify

import (
	"bytes"
	"fmt"

	"vkperf/collect/host"
	"vkperf/gpu"
	"vkperf/kernels"
)

// inOrder returns a sorted copy of an output that may come in any order, and any other buffer as it is.
func inOrder(declared kernels.Buffer, buffer gpu.Buffer) (gpu.Buffer, error) {
	if declared.Sort == nil {
		return buffer, nil
	}
	return wholeOutput(declared, buffer)
}

// wholeOutput copies an output to the host, in order.
func wholeOutput(declared kernels.Buffer, buffer gpu.Buffer) (gpu.HostBuffer, error) {
	whole := gpu.NewHostBuffer(buffer.Size())
	err := host.CopyOut(whole, buffer)
	if declared.Sort != nil {
		declared.Sort(unpadded(declared, 0, whole))
	}
	return whole, err
}

// wholeAnswer is all of an output's right answer, in order.
func wholeAnswer(declared kernels.Buffer, marker byte) gpu.HostBuffer {
	whole := gpu.NewHostBuffer(declared.Bytes)
	_ = host.Fill(whole, func(offset uint64, data []byte) { // a HostBuffer's Write cannot fail
		host.Constant(marker)(offset, data)
		declared.Expect(offset, data)
	})
	if declared.Sort != nil {
		declared.Sort(unpadded(declared, 0, whole))
	}
	return whole
}

// differencesOf compares an output with its right answer: in ranges, unless it
// has to be sorted first, or the user's function judges all of it.
func differencesOf(o output) (*differences, error) {
	declared := o.declared
	if declared.Sort == nil && declared.Compare == nil {
		d := newDifferences(declared, o.marker)
		return d, host.Scan(o.buffer, d.compare)
	}
	got, err := wholeOutput(declared, o.buffer)
	if err != nil {
		return nil, err
	}
	want := wholeAnswer(declared, o.marker)
	declared.Expect = func(offset uint64, data []byte) { copy(data, want[offset:]) }
	if declared.Compare != nil {
		declared.Near = func(_, _ []byte) bool { return true } // so that it only counts what differs
	}
	d := newDifferences(declared, o.marker)
	d.refusal = compareWhole(declared, want, got)
	return d, host.Scan(got, d.compare)
}

func compareWhole(declared kernels.Buffer, want, got []byte) error {
	want, got = unpadded(declared, 0, want), unpadded(declared, 0, got)
	if declared.Compare == nil || bytes.Equal(want, got) {
		return nil
	}
	if err := declared.Compare(want, got); err != nil {
		return Mismatch(fmt.Sprintf("%s: %v", declared.Name, err))
	}
	return nil
}
