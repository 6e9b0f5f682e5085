// Package vp9 is VP9's regular 8-tap horizontal sub-pixel filter on 8x8 blocks:
// a plain reference, and the vector version that a GPU is compared with.
//
// A record names one block with four little-endian uint32: its offset in the
// output, its offset in the source, its phase from 0 to 15, and 0. A block is
// 8 rows of 16 source bytes and 8 rows of 8 output bytes.
package vp9

import "encoding/binary"

// The shape of a block, and of its record.
const (
	RecordBytes = 16
	Rows        = 8
	OutputWidth = 8
	SourceWidth = 16
	Phases      = 16
)

// Taps holds each phase's coefficients, as the VP9 specification gives them.
// Every row sums to 128.
var Taps = [Phases][8]int16{
	{0, 0, 0, 128, 0, 0, 0, 0},
	{0, 1, -5, 126, 8, -3, 1, 0},
	{-1, 3, -10, 122, 18, -6, 2, 0},
	{-1, 4, -13, 118, 27, -9, 3, -1},
	{-1, 4, -16, 112, 37, -11, 4, -1},
	{-1, 5, -18, 105, 48, -14, 4, -1},
	{-1, 5, -19, 97, 58, -16, 5, -1},
	{-1, 6, -19, 88, 68, -18, 5, -1},
	{-1, 6, -19, 78, 78, -19, 6, -1},
	{-1, 5, -18, 68, 88, -19, 6, -1},
	{-1, 5, -16, 58, 97, -19, 5, -1},
	{-1, 4, -14, 48, 105, -18, 5, -1},
	{-1, 4, -11, 37, 112, -16, 4, -1},
	{-1, 3, -9, 27, 118, -13, 4, -1},
	{0, 2, -6, 18, 122, -10, 3, -1},
	{0, 1, -3, 8, 126, -5, 1, 0},
}

// Reference filters the block of every whole record, in plain Go. Output x of a
// row is the sum of the taps times source bytes x to x+7, plus 64, shifted right
// by 7 and clamped to 0..255. It panics at a record whose phase is above 15 or
// whose block is not inside dst and src, which must not overlap.
func Reference(records, dst, src []byte, dstStride, srcStride int) {
	dst, src = dst[:len(dst):len(dst)], src[:len(src):len(src)]
	for ; len(records) >= RecordBytes; records = records[RecordBytes:] {
		dstAt := int(binary.LittleEndian.Uint32(records))
		srcAt := int(binary.LittleEndian.Uint32(records[4:]))
		taps := &Taps[binary.LittleEndian.Uint32(records[8:])]
		for row := range Rows {
			filterRow((*[OutputWidth]byte)(dst[dstAt+row*dstStride:]), (*[SourceWidth]byte)(src[srcAt+row*srcStride:]), taps)
		}
	}
}

func filterRow(out *[OutputWidth]byte, in *[SourceWidth]byte, taps *[8]int16) {
	t0, t1, t2, t3 := int32(taps[0]), int32(taps[1]), int32(taps[2]), int32(taps[3])
	t4, t5, t6, t7 := int32(taps[4]), int32(taps[5]), int32(taps[6]), int32(taps[7])
	for x := range out {
		sum := t0*int32(in[x]) + t1*int32(in[x+1]) + t2*int32(in[x+2]) + t3*int32(in[x+3]) +
			t4*int32(in[x+4]) + t5*int32(in[x+5]) + t6*int32(in[x+6]) + t7*int32(in[x+7])
		out[x] = byte(min(max((sum+64)>>7, 0), 255))
	}
}
