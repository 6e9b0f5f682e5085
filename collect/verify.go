package collect

import (
	"encoding/binary"
	"fmt"

	"github.com/zeebo/xxh3"

	"vkperf/gpu"
	"vkperf/kernels"
)

// Outputs are filled with one marker before the first check and the other before
// the second, so a byte that is never written cannot be right both times.
const (
	firstMarker  = 0xa5
	secondMarker = 0x5a
)

// A digest stands for a case's buffer with certain contents.
type digest = xxh3.Uint128

// A verifier compares outputs with the right answer, byte by byte. It remembers
// the 128-bit digest of each that passed, and accepts the same bytes again without
// the reference, which is thus computed once a run.
type verifier struct {
	passed map[digest]bool
	fresh  []digest // that the parent has not been told of
}

// check returns how a buffer differs from its right answer, or "". identity is
// all that decides that answer, and fault is the batch's Fault.
func (v *verifier) check(identity string, declared kernels.Buffer, buffer gpu.Buffer, marker byte, unit string, fault func() error) (string, error) {
	sum, err := digestOf(identity, declared.Name, buffer)
	if err != nil || v.passed[sum] {
		return "", err
	}
	differences := newDifferences(declared, marker)
	if err := scanBuffer(buffer, differences.compare); err != nil {
		return "", err
	}
	if fault != nil && fault() != nil {
		return "", fault()
	}
	if differences.bytes > 0 {
		return differences.describe(unit), nil
	}
	v.passed[sum], v.fresh = true, append(v.fresh, sum)
	return "", nil
}

func digestOf(identity, name string, buffer gpu.Buffer) (digest, error) {
	const each = 16
	ranges := make([]byte, each*kernels.CeilDiv(buffer.Size(), kernels.RangeBytes))
	err := scanBuffer(buffer, func(offset uint64, data []byte) {
		sum, slot := xxh3.Hash128(data), ranges[offset/kernels.RangeBytes*each:]
		binary.LittleEndian.PutUint64(slot, sum.Lo)
		binary.LittleEndian.PutUint64(slot[8:], sum.Hi)
	})
	return xxh3.Hash128(fmt.Appendf(ranges, "%q %q %d", identity, name, buffer.Size())), err
}
