package vp9

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

const (
	blockSource = Rows * SourceWidth
	blockOutput = Rows * OutputWidth
)

func appendRecord(records []byte, dstAt, srcAt, phase uint32) []byte {
	for _, field := range []uint32{dstAt, srcAt, phase, 0} {
		records = binary.LittleEndian.AppendUint32(records, field)
	}
	return records
}

func randomBytes(random *rand.Rand, count int) []byte {
	data := make([]byte, count)
	for i := range data {
		data[i] = byte(random.Uint32())
	}
	return data
}

// randomBlocks lays blocks out as the workload does.
func randomBlocks(count int) (records, src []byte) {
	random := rand.New(rand.NewPCG(1, 3)) // the first phase is not 0, which libvpx only copies
	for block := range uint32(count) {
		records = appendRecord(records, block*blockOutput, block*blockSource, random.Uint32N(Phases))
	}
	return records, randomBytes(random, count*blockSource)
}

// hardBlocks gives every phase every pattern of 0 and 255 under its taps at
// every output, and so the extremes of every partial sum. Random blocks follow.
func hardBlocks() (records, src []byte) {
	const extreme = Phases * 256
	records, src = randomBlocks(2 * extreme)
	for block := range extreme {
		records[block*RecordBytes+8] = byte(block / 256)
		for row := range Rows {
			for tap := range 8 {
				src[block*blockSource+row*SourceWidth+row+tap] = byte(-(block >> tap & 1))
			}
		}
	}
	return records, src
}

type filterFunc func(records, dst, src []byte, dstStride, srcStride int)

func packedOutput(filter filterFunc, records, src []byte) []byte {
	dst := make([]byte, len(records)/RecordBytes*blockOutput)
	filter(records, dst, src, OutputWidth, SourceWidth)
	return dst
}

func requireEqual(tb testing.TB, got, want []byte) {
	tb.Helper()
	if len(got) != len(want) {
		tb.Fatalf("%d bytes, want %d", len(got), len(want))
	}
	for i := range want {
		if got[i] != want[i] {
			tb.Fatalf("byte %d is %d, want %d", i, got[i], want[i])
		}
	}
}

func TestFilterIsExactAtTheExtremes(t *testing.T) {
	records, src := hardBlocks()
	requireEqual(t, packedOutput(Filter, records, src), packedOutput(Reference, records, src))
}

func TestFilterTakesAnyStridesAndOffsets(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	offset := func(length, stride, width int) uint32 {
		return uint32(random.IntN(length-width-7*max(stride, -stride)+1) + 7*max(-stride, 0))
	}
	for _, dstStride := range []int{8, 0, 3, 9, 16, 100, -8} {
		for _, srcStride := range []int{16, 0, 1, 8, 17, 131, -16} {
			src, got := randomBytes(random, 1000), randomBytes(random, 800)
			want := slices.Clone(got)
			var records []byte
			for range 20 {
				records = appendRecord(records, offset(len(got), dstStride, OutputWidth), offset(len(src), srcStride, SourceWidth), random.Uint32N(Phases))
				Filter(records, got, src, dstStride, srcStride)
				Reference(records, want, src, dstStride, srcStride)
				if !bytes.Equal(got, want) {
					t.Fatalf("strides %d and %d: the outputs differ for records %x", dstStride, srcStride, records)
				}
			}
		}
	}
}

func TestFilterIgnoresAPartialRecord(t *testing.T) {
	Filter(nil, nil, nil, OutputWidth, SourceWidth)
	records, src := randomBlocks(2)
	dst := make([]byte, 2*blockOutput)
	Filter(records[:len(records)-1], dst, src, OutputWidth, SourceWidth)
	requireEqual(t, dst[blockOutput:], make([]byte, blockOutput))
}

func TestFilterPanicsAtABadRecord(t *testing.T) {
	for name, bad := range map[string]struct {
		dstAt, srcAt, phase  uint32
		dstStride, srcStride int
	}{
		"output one past":      {1, 0, 1, 8, 16},
		"source one past":      {0, 1, 1, 8, 16},
		"output far past":      {math.MaxUint32, 0, 1, 8, 16},
		"source far past":      {0, math.MaxUint32, 1, 8, 16},
		"phase 16":             {0, 0, 16, 8, 16},
		"negative phase":       {0, 0, math.MaxUint32, 8, 16},
		"strided, one past":    {0, 8, 1, 8, 15},
		"stride too long":      {0, 0, 1, 9, 16},
		"stride that wraps":    {0, 0, 1, 8, math.MaxUint/7 + 1},
		"rows before the data": {0, 0, 1, -8, 16},
	} {
		t.Run(name, func(t *testing.T) {
			dst, src := make([]byte, 2*blockOutput), bytes.Repeat([]byte{9}, 2*blockSource)
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
				requireEqual(t, dst[blockOutput:], make([]byte, blockOutput))
			}()
			records := appendRecord(appendRecord(nil, 0, 0, 1), bad.dstAt, bad.srcAt, bad.phase)
			Filter(records, dst[:blockOutput], src[:blockSource], bad.dstStride, bad.srcStride)
		})
	}
}

// Filter hands what the vector code leaves to Reference, which would hide
// vector code that left everything.
func TestVectorCodeTakesBlocksUpToTheLastByte(t *testing.T) {
	if _, optimised := Implementation(); !optimised {
		t.Skip("this CPU runs the reference")
	}
	records, src := randomBlocks(100)
	dst := make([]byte, 100*blockOutput)
	lastDst, dstFits := lastOffset(len(dst), OutputWidth, OutputWidth)
	lastSrc, srcFits := lastOffset(len(src), SourceWidth, SourceWidth)
	if left := filterBlocks(&records[0], 100, &dst[0], &src[0], OutputWidth, SourceWidth, lastDst, lastSrc); left != 0 || !dstFits || !srcFits {
		t.Errorf("%d blocks were left; output fits: %t; source fits: %t", left, dstFits, srcFits)
	}
}

func TestFilterDoesNotAllocate(t *testing.T) {
	records, src := randomBlocks(10)
	dst := make([]byte, 10*blockOutput)
	if allocations := testing.AllocsPerRun(10, func() { Filter(records, dst, src, OutputWidth, SourceWidth) }); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
