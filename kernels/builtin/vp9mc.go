package builtin

import (
	"encoding/binary"
	"fmt"

	"vkperf/gpu"
	"vkperf/kernels"
	"vkperf/kernels/vp9"
	"vkperf/shaders"
)

// The layout of a block.
const (
	vp9RecordBytes = 16
	vp9DstStride   = 8
	vp9SrcStride   = 16
	vp9DstBytes    = 8 * vp9DstStride
	vp9SrcBytes    = 8 * vp9SrcStride
	vp9BlockBytes  = vp9RecordBytes + vp9DstBytes + vp9SrcBytes

	vp9GroupSize   = 256
	vp9FrameBlocks = 1920 * 1080 / 64
	vp9MaxBlocks   = 1 << 32 / vp9SrcBytes // offsets have 32 bits
)

// vp9Workload filters blocks of random bytes. shader is nil for the built-in kernel.
func vp9Workload(shader *gpu.Source) *kernels.Workload {
	baseline, optimised := vp9.Implementation()
	return &kernels.Workload{
		Name: "vp9-mc", Summary: "VP9's 8-tap horizontal filter on 8x8 blocks", Unit: "block",
		BytesPerUnit: vp9BlockBytes, UnitsPerFrame: vp9FrameBlocks, Group: "vp9",
		Sizes: kernels.Sweep(1, 1<<20, vp9FrameBlocks), QuickSizes: kernels.Sweep(256, 1<<12, vp9FrameBlocks, 1<<16), Essential: 1 << 16,
		Baseline: &kernels.Baseline{Name: baseline, Reference: !optimised}, Hash: hashOf(shaders.VP9MC),
		Batch: func(request kernels.Request) (*kernels.Batch, error) { return vp9Batch(request, shader) },
	}
}

func vp9Batch(request kernels.Request, shader *gpu.Source) (*kernels.Batch, error) {
	blocks := request.Size
	if blocks > vp9MaxBlocks {
		return nil, gpu.Unsupported("vp9-mc's 32-bit offsets reach %d blocks", vp9MaxBlocks)
	}
	input := vp9Input{source: kernels.RandomBytes(request.Seed), phaseSeed: kernels.Random(request.Seed, 1<<63)}
	return &kernels.Batch{
		Buffers: []kernels.Buffer{
			{Name: "records", Role: kernels.In, Bytes: blocks * vp9RecordBytes, UnitBytes: vp9RecordBytes, Fill: func(offset uint64, data []byte) {
				input.records(offset/vp9RecordBytes, 0, data)
			}},
			{
				Name: "output", Role: kernels.Out, Bytes: blocks * vp9DstBytes, Expect: input.expect, UnitBytes: vp9DstBytes, Indexed: true,
				Describe: func(block uint64) string { return fmt.Sprint("phase ", input.phase(block)) },
			},
			{Name: "source", Role: kernels.In, Bytes: blocks * vp9SrcBytes, UnitBytes: vp9SrcBytes, Indexed: true, Fill: input.source},
		},
		Plan: planned(request, func(p *planner, buffers []gpu.Buffer) []gpu.Step {
			group := groupSize(p.device)
			source := sourceOf(shaders.VP9MC, p.device.API, len(buffers), group, nil)
			if shader != nil {
				source, group = *shader, vp9GroupSize
			}
			return []gpu.Step{p.dispatch(source, kernels.CeilDiv(blocks, uint64(group/8)), [4]uint32{uint32(blocks), vp9DstStride, vp9SrcStride}, buffers...)}
		}),
		CPU: func(buffers [][]byte, workers int) (kernels.Share, error) {
			return kernels.ShareUnits(blocks, blocks*vp9BlockBytes, workers, func(first, count uint64) func() {
				records := buffers[0][first*vp9RecordBytes:][:count*vp9RecordBytes]
				return func() { vp9.Filter(records, buffers[1], buffers[2], vp9DstStride, vp9SrcStride) }
			}), nil
		},
	}, nil
}

type vp9Input struct {
	source    kernels.Range
	phaseSeed uint64
}

func (in vp9Input) phase(block uint64) uint64 {
	return kernels.Random(in.phaseSeed, block) % vp9.Phases
}

// records writes those of the blocks from first, for buffers that begin at block origin.
func (in vp9Input) records(first, origin uint64, data []byte) {
	for block := first; len(data) > 0; block, data = block+1, data[vp9RecordBytes:] {
		binary.LittleEndian.PutUint32(data, uint32((block-origin)*vp9DstBytes))
		binary.LittleEndian.PutUint32(data[4:], uint32((block-origin)*vp9SrcBytes))
		binary.LittleEndian.PutUint64(data[8:], in.phase(block))
	}
}

func (in vp9Input) expect(offset uint64, data []byte) {
	first, count := offset/vp9DstBytes, len(data)/vp9DstBytes
	records, source := make([]byte, count*vp9RecordBytes), make([]byte, count*vp9SrcBytes)
	in.records(first, first, records)
	in.source(first*vp9SrcBytes, source)
	vp9.Reference(records, data, source, vp9DstStride, vp9SrcStride)
}
