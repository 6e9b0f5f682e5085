package vp9

import (
	"testing"

	"vkperf/gpu/testenv"
)

func TestFilterStaysInsideItsBuffers(t *testing.T) {
	for _, strides := range [][2]int{{8, 16}, {24, 40}} {
		dst, src, records := testenv.Fenced(t), testenv.Fenced(t), testenv.Fenced(t)
		lastDst, _ := lastOffset(len(dst), strides[0], OutputWidth)
		lastSrc, _ := lastOffset(len(src), strides[1], SourceWidth)
		records = appendRecord(records[len(records)-2*RecordBytes:][:0], 0, 0, 5)
		records = appendRecord(records, uint32(lastDst), uint32(lastSrc), 5)
		for i := range src {
			src[i] = 77
		}
		Filter(records, dst, src, strides[0], strides[1])
		if dst[0] != 77 || dst[len(dst)-1] != 77 {
			t.Errorf("strides %v: the first and last outputs are %d and %d, want 77", strides, dst[0], dst[len(dst)-1])
		}
	}
}
