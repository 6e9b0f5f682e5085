package route

import (
	"slices"
	"testing"

	"vkperf/collect/host"
	"vkperf/kernels"
)

func TestBatchesShareOnlyTheBuffersThatAgree(t *testing.T) {
	const bytes = 2*kernels.RangeBytes + 4
	lastByteDiffers := func(offset uint64, data []byte) {
		host.Constant(1)(offset, data)
		if offset+uint64(len(data)) == bytes {
			data[len(data)-1] = 2
		}
	}
	place := func(other *Data, buffers ...kernels.Buffer) *Data {
		w := &kernels.Workload{Batch: func(kernels.Request) (*kernels.Batch, error) { return &kernels.Batch{Buffers: buffers}, nil }}
		d, err := Resident.PlaceBeside(other, w, kernels.Request{}, nil)
		if err != nil {
			t.Fatal(err)
		}
		return d
	}
	in := kernels.Buffer{Role: kernels.In, Bytes: bytes, Fill: host.Constant(1)}
	out, scratch := kernels.Buffer{Role: kernels.Out, Bytes: bytes}, kernels.Buffer{Role: kernels.Scratch, Bytes: bytes}
	first := place(nil, in, out, scratch)
	second := place(first,
		kernels.Buffer{Role: kernels.In, Bytes: bytes, Fill: lastByteDiffers}, kernels.Buffer{Role: kernels.InPlace, Bytes: bytes, Fill: host.Constant(1)},
		kernels.Buffer{Role: kernels.Out, Bytes: bytes - 4}, scratch, out, out, in)
	var borrowed []int
	for _, c := range second.buffers {
		borrowed = append(borrowed, slices.Index(first.buffers, c))
	}
	if want := []int{-1, -1, -1, -1, 1, -1, 0}; !slices.Equal(borrowed, want) {
		t.Errorf("borrowed %v, want %v", borrowed, want)
	}
}
