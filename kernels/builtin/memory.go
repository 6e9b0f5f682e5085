package builtin

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"runtime"
	"sync"

	"vkperf/gpu"
	"vkperf/kernels"
	"vkperf/shaders"
)

const (
	vectorBytes = 16 // what the memory kernels move at once

	maxPartBytes   = 1 << 31
	maxMemoryBytes = 1 << 40

	paramMethod = "method"
	byKernel    = "kernel"
	byAPI       = "api"
)

// A part is one of the pieces in which a buffer beyond the binding limit is held.
type part struct {
	suffix        string // for its buffers' names
	offset, bytes uint64
}

// memoryWorkload describes a workload whose size is a buffer's bytes. declare
// and steps each handle one part, and steps gets the buffers that declare gave.
type memoryWorkload struct {
	kernels.Workload
	declare func(request kernels.Request, p part) []kernels.Buffer
	steps   func(request kernels.Request, p *planner, buffers []gpu.Buffer) [][]gpu.Step // by stage
	stages  []string                                                                     // sections, for more than one stage
}

func (m memoryWorkload) build() *kernels.Workload {
	w := m.Workload
	w.Unit, w.Granule = "byte", vectorBytes
	if w.Path == "" {
		w.Path = kernels.PathDevice
	}
	if w.Sizes == nil {
		w.Sizes, w.QuickSizes = kernels.Sweep(4<<10, 1<<30), []uint64{64 << 10, 1 << 20, 16 << 20, 256 << 20}
	}
	w.Variants, w.Batch = []kernels.Variant{{Name: kernels.Resident}}, m.batch
	return &w
}

func (m memoryWorkload) batch(request kernels.Request) (*kernels.Batch, error) {
	if request.Size > maxMemoryBytes {
		return nil, gpu.Unsupported("a memory workload takes at most %d bytes", uint64(maxMemoryBytes))
	}
	batch := &kernels.Batch{}
	partBytes := uint64(1) << (bits.Len64(min(request.Device.MaxBufferBytes, maxPartBytes)) - 1)
	parts := int(kernels.CeilDiv(request.Size, partBytes))
	for i := range parts {
		p := part{offset: uint64(i) * partBytes}
		p.bytes = min(partBytes, request.Size-p.offset)
		if parts > 1 {
			p.suffix = fmt.Sprintf(" (part %d of %d)", i+1, parts)
		}
		batch.Buffers = append(batch.Buffers, m.declare(request, p)...)
	}
	batch.Plan = planned(request, func(p *planner, buffers []gpu.Buffer) (steps []gpu.Step) {
		each := len(buffers) / parts
		stages := make([][]gpu.Step, max(len(m.stages), 1))
		for i := range parts {
			for stage, partSteps := range m.steps(request, p, buffers[i*each:][:each]) {
				stages[stage] = append(stages[stage], partSteps...)
			}
		}
		for stage, stageSteps := range stages {
			if stage < len(stages)-1 { // within the section, since a stage has not ended until its writes have
				stageSteps = append(stageSteps, gpu.Barrier{})
			}
			if m.stages != nil {
				stageSteps = []gpu.Step{gpu.Section{Name: m.stages[stage], Steps: stageSteps}}
			}
			steps = append(steps, stageSteps...)
		}
		return steps
	})
	return batch, nil
}

// stalledBelow is in bytes of buffer a second.
const stalledBelow = 1 << 30

var methodParam = []kernels.Param{{Name: paramMethod, Values: []string{byKernel, byAPI}}}

func fillWorkload() *kernels.Workload {
	return memoryWorkload{
		Workload: kernels.Workload{
			Name: "fill", Summary: "write a buffer on the device", BytesPerUnit: 1,
			StalledBelow: stalledBelow, Params: methodParam, Hash: hashOf(shaders.Fill),
		},
		declare: func(request kernels.Request, p part) []kernels.Buffer {
			return []kernels.Buffer{filled(request, "output", p)}
		},
		steps: func(request kernels.Request, p *planner, buffers []gpu.Buffer) [][]gpu.Step {
			return [][]gpu.Step{{fillStep(request, p, buffers[0])}}
		},
	}.build()
}

func copyWorkload() *kernels.Workload {
	return memoryWorkload{
		Workload: kernels.Workload{
			Name: "copy", Summary: "copy a buffer on the device", BytesPerUnit: 2,
			StalledBelow: stalledBelow, Params: methodParam, Hash: hashOf(shaders.Copy),
		},
		declare: copied,
		steps: func(request kernels.Request, p *planner, buffers []gpu.Buffer) [][]gpu.Step {
			return [][]gpu.Step{{copyStep(request, p, buffers[1], buffers[0])}}
		},
	}.build()
}

func fillCopyWorkload() *kernels.Workload {
	return memoryWorkload{
		Workload: kernels.Workload{
			Name: "fill-copy", Summary: "fill a buffer, and copy it to another", BytesPerUnit: 3,
			StalledBelow: stalledBelow, Params: methodParam, Hash: hashOf(shaders.Fill, shaders.Copy),
		},
		stages: []string{"fill", "copy"},
		declare: func(request kernels.Request, p part) []kernels.Buffer {
			return []kernels.Buffer{filled(request, "filled", p), filled(request, "copied", p)}
		},
		steps: func(request kernels.Request, p *planner, buffers []gpu.Buffer) [][]gpu.Step {
			return [][]gpu.Step{{fillStep(request, p, buffers[0])}, {copyStep(request, p, buffers[1], buffers[0])}}
		},
	}.build()
}

func readWorkload() *kernels.Workload {
	return memoryWorkload{
		Workload: kernels.Workload{Name: "read", Summary: "read a buffer on the device", BytesPerUnit: 1, Hash: hashOf(shaders.Read)},
		declare: func(request kernels.Request, p part) []kernels.Buffer {
			source := sourceBuffer(request, p)
			groupBytes := uint64(groupSize(request.Device)) * vectorsEach(request.Device, shaders.Read) * vectorBytes
			return []kernels.Buffer{source, {
				Name: "sums" + p.suffix, Role: kernels.Out, Bytes: 4 * kernels.CeilDiv(p.bytes, groupBytes), ElementBytes: 4,
				Expect: func(offset uint64, sums []byte) {
					sumGroups(source, groupBytes, offset/4, sums)
				},
			}}
		},
		steps: func(_ kernels.Request, p *planner, buffers []gpu.Buffer) [][]gpu.Step {
			return [][]gpu.Step{{vectorStep(p, shaders.Read, 0, buffers...)}}
		},
	}.build()
}

// sumGroups writes the sums of a buffer's groups from first on. One range of sums
// stands for gigabytes, so it is shared out again.
func sumGroups(source kernels.Buffer, groupBytes, first uint64, sums []byte) {
	var summing sync.WaitGroup
	workers := runtime.GOMAXPROCS(0)
	for worker := range workers {
		summing.Go(func() {
			words := make([]byte, groupBytes)
			from, count := kernels.Split(uint64(len(sums)/4), worker, workers)
			for i := from; i < from+count; i++ {
				at := (first + i) * groupBytes
				words = words[:min(groupBytes, source.Bytes-at)]
				source.Fill(at, words)
				binary.LittleEndian.PutUint32(sums[4*i:], sumWords(words))
			}
		})
	}
	summing.Wait()
}

func sumWords(data []byte) (sum uint32) {
	for ; len(data) >= 4; data = data[4:] {
		sum += binary.LittleEndian.Uint32(data)
	}
	return sum
}

// fillValue changes from run to run, so that stale memory cannot pass. Its bytes
// differ, so that it is never the marker.
func fillValue(request kernels.Request) uint32 {
	return uint32(kernels.Random(request.Nonce, 0))&^0x100 | 1
}

func filled(request kernels.Request, name string, p part) kernels.Buffer {
	value := fillValue(request)
	return kernels.Buffer{Name: name + p.suffix, Role: kernels.Out, Bytes: p.bytes, ElementBytes: 4, Expect: func(_ uint64, data []byte) {
		binary.LittleEndian.PutUint32(data, value)
		kernels.Repeat(data, 4)
	}}
}

func sourceBuffer(request kernels.Request, p part) kernels.Buffer {
	return kernels.Buffer{Name: "source" + p.suffix, Role: kernels.In, Bytes: p.bytes, Fill: kernels.RandomBytes(kernels.Random(request.Nonce, p.offset))}
}

func copied(request kernels.Request, p part) []kernels.Buffer {
	source := sourceBuffer(request, p)
	return []kernels.Buffer{source, {Name: "output" + p.suffix, Role: kernels.Out, Bytes: p.bytes, ElementBytes: 4, Expect: source.Fill}}
}

func fillStep(request kernels.Request, p *planner, dst gpu.Buffer) gpu.Step {
	if request.Params[paramMethod] == byAPI {
		return gpu.Fill{Dst: dst, Value: fillValue(request)}
	}
	return vectorStep(p, shaders.Fill, fillValue(request), dst)
}

func copyStep(request kernels.Request, p *planner, dst, src gpu.Buffer) gpu.Step {
	if request.Params[paramMethod] == byAPI {
		return gpu.Copy{Dst: dst, Src: src}
	}
	return vectorStep(p, shaders.Copy, 0, src, dst)
}

// vectorStep runs a memory kernel over the whole of its first buffer.
func vectorStep(p *planner, program shaders.Program, value uint32, buffers ...gpu.Buffer) gpu.Step {
	group, each, count := groupSize(p.device), vectorsEach(p.device, program), buffers[0].Size()/vectorBytes
	source := sourceOf(program, p.device.API, len(buffers), group, constants{"VECTORS": uint32(each)})
	return p.dispatch(source, kernels.CeilDiv(count, uint64(group)*each), [4]uint32{uint32(count), value}, buffers...)
}

// vectorsEach is how many vectors an invocation handles. One is fastest, unless
// a sum follows, or the GPU is too small to start invocations at its memory's pace.
func vectorsEach(device *gpu.Info, program shaders.Program) uint64 {
	if program == shaders.Read || device.Type == gpu.Integrated {
		return 8
	}
	return 1
}
