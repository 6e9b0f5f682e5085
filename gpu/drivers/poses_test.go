package drivers

import (
	"vkperf/gpu"
	"vkperf/kernels"
	"vkperf/kernels/builtin"
)

const posedAs = "posed as "

// poses holds what must be true of each device in testdata, beyond conforming.
var poses = map[string]func(*bench){
	"vulkan discrete": func(b *bench) { b.expect("it is discrete", b.info.Type == gpu.Discrete) },
	"vulkan intel": func(b *bench) {
		// Downloads must land in the cached memory, which alone hides them until the Wait.
		onDevice, pinned := b.buffer(4096, gpu.OnDevice), b.buffer(4096, gpu.Pinned)
		b.must(onDevice.Write(gpu.Visit(words(1))))
		clear(b.memoryOf(pinned))
		download := b.record(gpu.Plan{Steps: []gpu.Step{gpu.Copy{Dst: pinned, Src: onDevice}}}, gpu.NoTimers)
		b.must(download.Submit())
		b.run()
		b.holds("cached memory before it is invalidated", pinned, words(0))
		b.must(download.Wait())
		b.holds("cached memory", pinned, words(1))
	},
	"vulkan pi5": func(b *bench) {
		kernel := b.kernel(b.written(gpu.Source{Buffers: 1}, languages{
			glsl: `shared uint t[4096]; layout(binding = 0) buffer B { uint a; }; void main() { t[a] = 1; a = t[0]; }`,
		}))
		record := func(groups [3]uint32) error {
			dispatch := gpu.Dispatch{Kernel: kernel, Buffers: []gpu.Buffer{b.buffer(4, gpu.OnDevice)}, Groups: groups}
			_, err := gpu.Record(b.device, gpu.Plan{Steps: []gpu.Step{dispatch}}, gpu.NoTimers)
			return err
		}
		b.refused("shared memory for many workgroups", record([3]uint32{65535, 65535, 1}), true, "for every workgroup")
		b.refused("a refusal at the end of recording", record([3]uint32{12345, 1, 1}), true, "no memory")
	},
	"vulkan moltenvk": func(b *bench) {
		b.expect("its sections are not timed", b.info.TimesOnlyWholes && b.info.TimerNote != "")
		for _, size := range []uint64{8192, 1 << 20} {
			batch, err := builtin.Named("sort-u32").Batch(kernels.Request{Variant: kernels.Resident, Size: size, Device: &b.info})
			b.must(err)
			var buffers []gpu.Buffer
			for _, declared := range batch.Buffers {
				buffers = append(buffers, gpu.NewHostBuffer(declared.Bytes))
			}
			_, err = batch.Plan(buffers, func(source gpu.Source) (gpu.Kernel, error) { return b.kernel(source), nil })
			b.must(err)
		}
	},
	"opencl pi5": func(b *bench) { b.expect("it has no timer", b.info.TimerResolutionNs == 0) },
	"opencl apple": func(b *bench) {
		b.expect("its times are left out", b.info.TimerResolutionNs == 0 && b.info.TimerNote != "")
	},
	"opencl apu": func(b *bench) {
		b.expect("it is integrated", b.info.Type == gpu.Integrated)
		b.expect("its timers hold up the host", b.info.TimersStall)
	},
}

func (b *bench) expect(what string, holds bool) {
	b.Helper()
	if !holds {
		b.Errorf("it is not so that %s: %+v", what, b.info)
	}
}
