package drivers

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"vkperf/gpu"
	"vkperf/kernels"
)

var everyWait = []gpu.Wait{gpu.WaitIdle, gpu.WaitFence, gpu.WaitPoll}

// guarded returns a window, and a check that the bytes around it are untouched.
func (b *bench) guarded(size uint64, memory gpu.Memory) (gpu.Buffer, func(what string)) {
	const guard = 0xdeadbeef
	whole := b.buffer(size+2*gpu.WindowAlign, memory)
	b.must(whole.Write(gpu.Visit(words(guard))))
	return gpu.Window(whole, gpu.WindowAlign, size), func(what string) {
		b.Helper()
		b.holds(what+", before the window", gpu.Window(whole, 0, gpu.WindowAlign), words(guard))
		b.holds(what+", after the window", gpu.Window(whole, gpu.WindowAlign+size, gpu.WindowAlign), words(guard))
	}
}

func bindsWindows(b *bench) {
	const size = 1<<20 + 48
	for _, memory := range []gpu.Memory{gpu.OnDevice, gpu.Managed, gpu.Mapped} {
		what := fmt.Sprint("memory ", memory)
		x, xIntact := b.guarded(size, memory)
		y, yIntact := b.guarded(size, memory)
		b.must(x.Write(gpu.Visit(kernels.RandomBytes(1))))
		b.run(b.over(b.copyKernel, 0, x, y), gpu.Barrier{}, gpu.Fill{Dst: gpu.Window(x, 4, size-4), Value: 5})
		b.holds(what, y, kernels.RandomBytes(1))
		b.holds(what, gpu.Window(x, 0, 4), kernels.RandomBytes(1))
		b.holds(what, gpu.Window(x, 4, size-4), words(5))
		xIntact(what)
		yIntact(what)
	}
	for _, memory := range []gpu.Memory{gpu.Pageable, gpu.Pinned, gpu.Mapped} {
		what := fmt.Sprint("copies through memory ", memory)
		in := gpu.Window(b.buffer(size+12, memory), 12, size)
		first, second := gpu.Window(b.buffer(size+4, gpu.OnDevice), 4, size), gpu.Window(b.buffer(size+8, gpu.OnDevice), 8, size)
		out, intact := b.guarded(size, memory)
		b.must(in.Write(gpu.Visit(kernels.RandomBytes(2))))
		b.run(gpu.Copy{Dst: first, Src: in}, gpu.Barrier{}, gpu.Copy{Dst: second, Src: first}, gpu.Barrier{}, gpu.Copy{Dst: out, Src: second})
		b.holds(what, out, kernels.RandomBytes(2))
		intact(what)
	}
	_, err := gpu.Record(b.device, gpu.Plan{Steps: []gpu.Step{b.over(b.fillKernel, 0, gpu.Window(b.buffer(64, gpu.OnDevice), 16, 16))}}, gpu.NoTimers)
	b.refused("a window that is not aligned", err, false, "4096")
}

// memoryOf returns the memory of a Pinned or Mapped buffer, as a route keeps it.
func (b *bench) memoryOf(buffer gpu.Buffer) (memory gpu.HostBuffer) {
	b.must(buffer.Write(func(_ uint64, data []byte) { memory = data }))
	return memory
}

func sharesMappedMemory(b *bench) {
	const size = 1<<20 + 16
	in, out := b.buffer(size, gpu.Mapped), b.buffer(size, gpu.Mapped)
	input, output := b.memoryOf(in), b.memoryOf(out)
	seed := uint64(0)
	for _, wait := range everyWait {
		for _, timers := range []gpu.Timers{gpu.NoTimers, gpu.WholeTimer} {
			plan := gpu.Plan{Wait: wait, OutOfOrder: b.info.Overlaps && timers == gpu.NoTimers, Steps: []gpu.Step{b.over(b.copyKernel, 0, in, out)}}
			recording := b.record(plan, timers)
			for range 2 {
				seed++
				kernels.RandomBytes(seed)(0, input)
				b.must(recording.Run())
				b.holds(fmt.Sprint("mapped memory with wait=", wait), output, kernels.RandomBytes(seed))
			}
			if allocations := testing.AllocsPerRun(3, func() { b.must(recording.Run()) }); allocations != 0 {
				b.Errorf("mapped memory with wait=%s: %v allocations in an execution", wait, allocations)
			}
		}
	}
}

func reachesPastWindows(b *bench) {
	kernel := b.kernel(b.written(gpu.Source{Buffers: 1, PushWords: 1}, languages{
		glsl: `layout(binding = 0) buffer B { uint first; uint rest[]; }; layout(push_constant) uniform P { uint n; };
			void main() { first = rest.length() + 1; rest[n - 1] = 7; }`,
		openCL: `kernel void run(global uint *all, uint n) { all[0] = n; all[n] = 7; }`,
		cuda:   `extern "C" __global__ void run(unsigned *all, unsigned n) { all[0] = n; all[n] = 7; }`,
	}))
	for _, memory := range []gpu.Memory{gpu.OnDevice, gpu.Mapped} {
		for _, count := range []uint32{3, 1000} {
			whole := b.buffer(3*gpu.WindowAlign, memory)
			b.must(whole.Write(gpu.Visit(words(0))))
			stray := gpu.Dispatch{Kernel: kernel, Buffers: []gpu.Buffer{gpu.Window(whole, gpu.WindowAlign, 4*uint64(count))}, Push: []uint32{count}, Groups: oneGroup}
			b.must(b.record(gpu.Plan{Unclipped: true, Steps: []gpu.Step{stray}}, gpu.NoTimers).Run())
			b.holds("the length that the kernel sees", gpu.Window(whole, gpu.WindowAlign, 4), words(count))
			b.holds("the word after the window", gpu.Window(whole, gpu.WindowAlign+4*uint64(count), 4), words(7))
		}
	}
}

// chunked copies in to out through the device, in parts.
func (b *bench) chunked(in, out gpu.Buffer, count uint64) (overlap gpu.Overlap, result gpu.Buffer) {
	first, second, third := b.buffer(in.Size(), gpu.OnDevice), b.buffer(in.Size(), gpu.OnDevice), b.buffer(in.Size(), gpu.OnDevice)
	for i, size := uint64(0), in.Size()/count; i < count; i++ {
		part := func(of gpu.Buffer) gpu.Buffer { return gpu.Window(of, i*size, size) }
		overlap.Parts = append(overlap.Parts, gpu.Part{
			Upload: []gpu.Step{gpu.Copy{Dst: part(first), Src: part(in)}},
			Work: []gpu.Step{
				gpu.Section{Name: "untimed", Steps: []gpu.Step{b.over(b.copyKernel, 0, part(first), part(second))}}, gpu.Barrier{},
				gpu.Fill{Dst: part(third)}, gpu.Barrier{}, gpu.Copy{Dst: part(third), Src: part(second)},
			},
			Download: []gpu.Step{gpu.Copy{Dst: part(out), Src: part(third)}},
		})
	}
	return overlap, third
}

func overlapsParts(b *bench) {
	const size = 30 * 16 * gpu.WindowAlign
	in, out, source, after := b.buffer(size, gpu.Pinned), b.buffer(size, gpu.Pinned), b.buffer(size, gpu.OnDevice), b.buffer(size, gpu.Mapped)
	input, output := b.memoryOf(in), b.memoryOf(out)
	seed := uint64(0)
	for i, count := range []uint64{1, 2, 5} {
		overlap, result := b.chunked(in, out, count)
		for _, plan := range []gpu.Plan{{Wait: everyWait[i]}, {Unclipped: true}, {Graph: b.info.Graphs, OutOfOrder: b.info.Overlaps, Wait: gpu.WaitPoll}} {
			plan.Steps = []gpu.Step{overlap}
			alone := b.record(plan, gpu.NoTimers)
			for range 2 {
				seed++
				kernels.RandomBytes(seed)(0, input)
				b.must(alone.Run())
				b.holds(fmt.Sprint(count, " parts"), output, kernels.RandomBytes(seed))
			}
			timed := b.record(plan, gpu.SectionTimers)
			b.must(timed.Run())
			if len(timed.Spans) != 1 || !b.timed(timed.Spans[0]) {
				b.Errorf("%d parts were timed as %+v", count, timed.Spans)
			}

			// The step before makes what the parts upload, and the step after takes what they made.
			seed++
			b.must(source.Write(gpu.Visit(kernels.RandomBytes(seed))))
			plan.Steps = []gpu.Step{gpu.Copy{Dst: in, Src: source}, overlap, b.over(b.copyKernel, 0, result, after)}
			b.must(b.record(plan, gpu.NoTimers).Run())
			b.holds(fmt.Sprint(count, " parts between steps"), after, kernels.RandomBytes(seed))
		}
	}
}

// overlapsWithMappedMemory has parts that copy only one way, and whose kernels reach the host's memory themselves.
func overlapsWithMappedMemory(b *bench) {
	const parts, size = 4, 1 << 20
	pinned, onDevice, mapped := b.buffer(parts*size, gpu.Pinned), b.buffer(parts*size, gpu.OnDevice), b.buffer(parts*size, gpu.Mapped)
	var toMapped, fromMapped gpu.Overlap
	for i := range uint64(parts) {
		p, d, m := gpu.Window(pinned, i*size, size), gpu.Window(onDevice, i*size, size), gpu.Window(mapped, i*size, size)
		toMapped.Parts = append(toMapped.Parts, gpu.Part{Upload: []gpu.Step{gpu.Copy{Dst: d, Src: p}}, Work: []gpu.Step{b.over(b.copyKernel, 0, d, m)}})
		fromMapped.Parts = append(fromMapped.Parts, gpu.Part{Work: []gpu.Step{b.over(b.copyKernel, 0, m, d)}, Download: []gpu.Step{gpu.Copy{Dst: p, Src: d}}})
	}
	seed := uint64(0)
	for i, wait := range everyWait {
		for _, c := range []struct {
			steps   []gpu.Step
			in, out gpu.Buffer
		}{{[]gpu.Step{toMapped}, pinned, mapped}, {[]gpu.Step{fromMapped}, mapped, pinned}, {[]gpu.Step{gpu.Barrier{}, fromMapped}, mapped, pinned}} {
			recording, output := b.record(gpu.Plan{Steps: c.steps, Wait: wait, Graph: b.info.Graphs && i == 0}, gpu.NoTimers), b.memoryOf(c.out)
			seed++
			want := make([]byte, len(output))
			kernels.RandomBytes(seed)(0, want)
			copy(b.memoryOf(c.in), want)
			b.must(recording.Run())
			if last := len(want) - 64; !bytes.Equal(output[last:], want[last:]) || !bytes.Equal(output, want) { // the end first, in case it is late
				b.Errorf("parts with mapped memory, wait=%s: wrong bytes", wait)
			}
		}
	}
}

func replaysGraphs(b *bench) {
	x, y, out := b.buffer(1<<20, gpu.OnDevice), b.buffer(1<<20, gpu.OnDevice), b.buffer(1<<20, gpu.Pinned)
	plan := gpu.Plan{Graph: true, Steps: []gpu.Step{
		gpu.Fill{Dst: x, Value: 3}, gpu.Barrier{},
		gpu.Section{Name: "copy", Steps: []gpu.Step{b.over(b.copyKernel, 0, x, y)}}, gpu.Barrier{},
		gpu.Copy{Dst: out, Src: y},
	}}
	if !b.info.Graphs {
		_, err := gpu.Record(b.device, plan, gpu.NoTimers)
		b.refused("a graph", err, true, "no graphs")
		return
	}
	for _, wait := range everyWait {
		plan.Wait = wait
		recording := b.record(plan, gpu.SectionTimers)
		for range 2 {
			clear(b.memoryOf(out))
			b.must(recording.Run())
			b.holds("a graph", out, words(3))
		}
		if whole, section := recording.Spans[0].DeviceNs, recording.Spans[1].DeviceNs; !(whole > 0) || !math.IsNaN(section) {
			b.Errorf("a graph took %v ns, and its section %v", whole, section)
		}
	}
	b.must(b.record(gpu.Plan{Graph: true}, gpu.NoTimers).Run())
	plan.Steps = append(slices.Clip(plan.Steps), gpu.Copy{Dst: gpu.NewHostBuffer(y.Size()), Src: y})
	_, err := gpu.Record(b.device, plan, gpu.NoTimers)
	b.refused("a graph with a pageable copy", err, true, "pageable")
}

func refusesTooMuchSharedMemory(b *bench) {
	withWords := func(count uint32) gpu.Source {
		return b.written(gpu.Source{Buffers: 1, Group: [3]uint32{64, 1, 1}, Constants: []gpu.Constant{{Name: "HALF", Value: uint64(count / 2)}}}, languages{
			glsl: `layout(constant_id = 0) const uint HALF = 64; shared uint t[2 * HALF]; layout(binding = 0) buffer B { uint a[]; };
				void main() { uint i = gl_LocalInvocationIndex; t[a[i]] = i; barrier(); a[i] = t[63 - i]; }`,
			openCL: `kernel void run(global uint *a) { local uint t[2 * HALF];
				uint i = get_local_id(0); t[a[i]] = i; barrier(CLK_LOCAL_MEM_FENCE); a[i] = t[63 - i]; }`,
			cuda: `extern "C" __global__ void run(unsigned *a) { __shared__ unsigned t[2 * HALF];
				unsigned i = threadIdx.x; t[a[i]] = i; __syncthreads(); a[i] = t[63 - i]; }`,
		})
	}
	indexes := b.filled(make([]byte, 4*64))
	b.run(gpu.Dispatch{Kernel: b.kernel(withWords(b.info.SharedBytes / 4)), Buffers: []gpu.Buffer{indexes}, Groups: oneGroup})
	if strings.HasPrefix(b.info.Name, "cpu-") { // PoCL from version 4 says that no kernel has any
		return
	}
	_, err := b.device.NewKernel(withWords(b.info.SharedBytes / 2))
	b.refused("twice the shared memory", err, true, fmt.Sprint(b.info.SharedBytes))
}
