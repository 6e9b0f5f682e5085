package drivers

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"vkperf/gpu"
	"vkperf/gpu/clock"
	"vkperf/kernels"
)

func describesItself(b *bench) {
	i := b.info
	if i.Name == "" || i.Vendor == "" || i.Driver == "" || i.APIVersion == "" || i.Type == "" ||
		i.FreeBytes == 0 || i.FreeBytes > i.MemoryBytes || i.MaxBufferBytes < 1<<27 || i.MaxGroupSize < 128 || i.MaxGroups[1] < 65535 ||
		i.SharedBytes < 16<<10 || i.MaxBuffers < 4 || i.BallotWidth > 32 {
		b.Errorf("implausible description: %+v", i)
	}
}

func keepsBytesInEveryMemory(b *bench) {
	for _, memory := range []gpu.Memory{gpu.OnDevice, gpu.Managed, gpu.Pinned, gpu.Mapped} {
		for _, size := range []uint64{4, gpu.StagingBytes + 12} {
			buffer, content := b.buffer(size, memory), kernels.RandomBytes(size)
			b.must(buffer.Write(gpu.Visit(content)))
			b.holds(fmt.Sprint("memory ", memory), buffer, content)
		}
	}
}

func transfers(b *bench) {
	const size = 9<<20 + 16 // too much to stage at once
	for _, memory := range []gpu.Memory{gpu.Pageable, gpu.Pinned} {
		in, first, second, out := b.buffer(size, memory), b.buffer(size, gpu.OnDevice), b.buffer(size, gpu.OnDevice), b.buffer(size, memory)
		steps := []gpu.Step{
			gpu.Section{Name: "upload", Steps: []gpu.Step{gpu.Copy{Dst: first, Src: in}}}, gpu.Barrier{},
			b.over(b.copyKernel, 0, first, second), gpu.Barrier{}, gpu.Copy{Dst: out, Src: second},
		}
		for i, timers := range []gpu.Timers{gpu.NoTimers, gpu.SectionTimers} {
			trip := b.record(gpu.Plan{Steps: steps}, timers)
			for n := range 2 { // each execution must move the bytes of its own time
				data := kernels.RandomBytes(uint64(2*i + n))
				b.must(in.Write(gpu.Visit(data)))
				b.must(trip.Run())
				b.holds(fmt.Sprint("round trip through memory ", memory), out, data)
			}
			for _, span := range trip.Spans {
				if !b.timed(span) {
					b.Errorf("round trip through memory %d: %+v", memory, span)
				}
			}
		}
	}
	shared, host := b.buffer(size, gpu.Managed), gpu.NewHostBuffer(size)
	b.must(b.record(gpu.Plan{Steps: []gpu.Step{b.over(b.fillKernel, 77, shared), gpu.Barrier{}, gpu.Copy{Dst: host, Src: shared}}}, gpu.NoTimers).Run())
	b.holds("managed", host, words(77))
}

func ordersStepsAtBarriers(b *bench) {
	const size = 4 << 20
	x, y, z := b.buffer(size, gpu.OnDevice), b.buffer(size, gpu.OnDevice), b.buffer(size, gpu.OnDevice)
	for value, outOfOrder := range []bool{false, b.info.Overlaps} {
		recording := b.record(gpu.Plan{OutOfOrder: outOfOrder, Steps: []gpu.Step{
			gpu.Fill{Dst: x, Value: uint32(value) + 0x1020304}, gpu.Barrier{},
			gpu.Section{Name: "kernel", Steps: []gpu.Step{b.over(b.copyKernel, 0, x, y)}}, gpu.Barrier{},
			gpu.Copy{Dst: z, Src: y}, b.over(b.fillKernel, 9, x),
		}}, gpu.SectionTimers)
		b.must(recording.Run())
		b.holds("the end of the chain", z, words(uint32(value)+0x1020304))
		b.holds("the overwritten source", x, words(9))
		if whole, part := recording.Spans[0].DeviceNs, recording.Spans[1].DeviceNs; !b.timed(recording.Spans[0]) || !b.timed(recording.Spans[1]) || part > whole {
			b.Errorf("out of order %v: a section of %v ns in a whole of %v", outOfOrder, part, whole)
		}
	}
}

func waitsEveryWay(b *bench) {
	dst := b.buffer(8<<20, gpu.OnDevice)
	for value, wait := range []gpu.Wait{gpu.WaitIdle, gpu.WaitFence, gpu.WaitPoll} {
		host := gpu.NewHostBuffer(dst.Size())
		full := b.record(gpu.Plan{Wait: wait, Steps: []gpu.Step{b.over(b.fillKernel, uint32(value+1), dst), gpu.Barrier{}, gpu.Copy{Dst: host, Src: dst}}}, gpu.NoTimers)
		empty := b.record(gpu.Plan{Wait: wait}, gpu.NoTimers)
		for range 2 {
			clear(host)
			b.must(errors.Join(empty.Run(), full.Run()))
			b.holds(string(wait), host, words(uint32(value+1)))
		}
	}
}

func timesSections(b *bench) {
	small, large := b.buffer(16, gpu.OnDevice), b.buffer(64<<20, gpu.OnDevice)
	fill := func(name string, apart bool, dst gpu.Buffer) gpu.Step {
		return gpu.Section{Name: name, Apart: apart, Steps: []gpu.Step{b.over(b.fillKernel, 1, dst), gpu.Barrier{}}}
	}
	recording := b.record(gpu.Plan{Steps: []gpu.Step{
		gpu.Section{Name: "outer", Steps: []gpu.Step{fill("summed", false, large), fill("summed", false, large)}},
		fill("apart", true, small), fill("apart", true, small),
	}}, gpu.SectionTimers)
	b.must(recording.Run())
	begin := clock.Now()
	b.must(recording.Run())
	host := float64(clock.Now() - begin)

	var paths []string
	took := map[string]float64{}
	for _, span := range recording.Spans {
		paths, took[span.Path] = append(paths, span.Path), span.DeviceNs
		if !(span.RecordNs > 0 && span.RecordNs < float64(time.Minute)) {
			b.Errorf("%q took %v ns to record", span.Path, span.RecordNs)
		}
	}
	if want := []string{"", "outer", "outer/summed", "apart#1", "apart#2"}; !slices.Equal(paths, want) {
		b.Fatalf("sections %q, want %q", paths, want)
	}
	slack := 4 * b.info.TimerResolutionNs
	if !b.timed(recording.Spans[0]) || !b.timed(recording.Spans[2]) || took["outer/summed"] > took["outer"]+slack ||
		took["outer"]+took["apart#1"]+took["apart#2"] > took[""]+slack || took[""] > host+slack {
		b.Errorf("sections do not nest within the host's %v ns: %v", host, took)
	}
}

func holdsManySections(b *bench) {
	step := gpu.Section{Name: "step", Apart: true, Steps: []gpu.Step{b.over(b.fillKernel, 1, b.buffer(16, gpu.OnDevice)), gpu.Barrier{}}}
	recording := b.record(gpu.Plan{Steps: slices.Repeat([]gpu.Step{step}, 600)}, gpu.SectionTimers)
	b.must(errors.Join(recording.Run(), recording.Run()))
	if len(recording.Spans) != 601 || slices.ContainsFunc(recording.Spans, func(s gpu.Span) bool { return s.DeviceNs != 0 && !b.timed(s) }) {
		b.Errorf("of %d spans, some were lost", len(recording.Spans))
	}
}

func keepsSubmitsInFlight(b *bench) {
	dst := b.buffer(1<<20, gpu.OnDevice)
	var frames []*gpu.Recording
	for value := range uint32(3) {
		frames = append(frames, b.record(gpu.Plan{Wait: gpu.WaitFence, Steps: []gpu.Step{gpu.Barrier{}, b.over(b.fillKernel, value, dst)}}, gpu.WholeTimer))
		b.must(frames[value].Submit())
	}
	for _, frame := range frames {
		b.must(errors.Join(frame.Wait(), frame.Finish()))
		if !b.timed(frame.Spans[0]) {
			b.Errorf("a frame took %v ns", frame.Spans[0].DeviceNs)
		}
	}
	b.holds("the last frame", dst, words(2))
}

func doesNotAllocate(b *bench) {
	host, dst := gpu.NewHostBuffer(16), b.buffer(16, gpu.OnDevice)
	for _, wait := range []gpu.Wait{gpu.WaitIdle, gpu.WaitFence, gpu.WaitPoll} {
		recording := b.record(gpu.Plan{Wait: wait, Steps: []gpu.Step{b.over(b.fillKernel, 1, dst), gpu.Barrier{}, gpu.Copy{Dst: host, Src: dst}}}, gpu.WholeTimer)
		if allocations := testing.AllocsPerRun(20, func() { b.must(recording.Run()) }); allocations != 0 {
			b.Errorf("wait=%s: %v allocations in an execution", wait, allocations)
		}
	}
}

func refusesWhatDoesNotFit(b *bench) {
	source := b.source("fill")
	source.Code = "this is no kernel"
	_, err := b.device.NewKernel(source)
	if failure, ok := errors.AsType[gpu.CompileError](err); !ok || failure.Name != "fill" || failure.Log == "" {
		b.Errorf("bad code: got %v", err)
	}

	source = b.source("copy")
	source.Buffers--
	_, err = b.device.NewKernel(source)
	if b.info.API != gpu.HIP { // which cannot tell
		b.refused("a buffer too few", err, false, "1 buffers")
	}

	source = b.source("fill")
	source.Group[0] = 2 * b.info.MaxGroupSize
	source.Constants[0].Value = uint64(source.Group[0])
	_, err = b.device.NewKernel(source)
	b.refused("a large workgroup", err, true, fmt.Sprint(b.info.MaxGroupSize))

	_, err = gpu.Record(b.device, gpu.Plan{Steps: []gpu.Step{gpu.Dispatch{Kernel: b.fillKernel, Groups: [3]uint32{1, b.info.MaxGroups[1] + 1, 1}}}}, gpu.NoTimers)
	b.refused("a large grid", err, true, fmt.Sprint(b.info.MaxGroups[1]))
}
