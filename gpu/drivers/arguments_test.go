package drivers

import (
	"encoding/binary"
	"fmt"
	"math"

	"vkperf/gpu"
	"vkperf/gpu/abi"
)

// pushOf packs values, whose size is a multiple of 4.
func pushOf[T any](values T) []uint32 {
	data := bytesOf(values)
	push := make([]uint32, len(data)/4)
	_, _ = binary.Decode(data, binary.LittleEndian, push) // it fits
	return push
}

func valueSlot(offset, size int) gpu.Slot {
	return gpu.Slot{Kind: abi.Value, Count: 1, Offset: offset, Size: size}
}

func bindsVulkanDescriptors(b *bench) {
	if b.info.API != gpu.Vulkan {
		return
	}
	source := b.written(gpu.Source{
		Buffers: 6,
		Slots: []gpu.Slot{
			{Kind: abi.Storage, Set: 0, Binding: 7, Count: 1},
			{Kind: abi.Uniform, Set: 2, Binding: 0, Count: 1},
			{Kind: abi.CombinedImage, Set: 2, Binding: 3, Count: 2, Samplers: []gpu.Sampler{{}, {Edge: gpu.ClampToBorder}}},
			{Kind: abi.Storage, Set: 3, Binding: 1, Count: 2},
		},
		Constants: []gpu.Constant{{ID: 1, Value: 1}, {ID: 2, Value: uint64(math.Float32bits(0.5))}, {ID: 3, Value: math.MaxUint64}, {ID: 99, Value: 1}},
	}, languages{glsl: `
		layout(constant_id = 1) const bool ON = false; layout(constant_id = 2) const float HALF = 0; layout(constant_id = 3) const int MINUS = 0;
		layout(set = 0, binding = 7) buffer Out { float results[]; };
		layout(set = 2, binding = 0) uniform Settings { float gain; vec4 offset; };
		layout(set = 2, binding = 3) uniform sampler2D planes[2];
		layout(set = 3, binding = 1) buffer In { float values[]; } tables[2];
		void main() {
			results[0] = gain + offset.w;
			results[1] = textureLod(planes[0], vec2(2), 0).r + textureLod(planes[1], vec2(2), 0).r;
			results[2] = textureLod(planes[1], vec2(0.5), 0).r;
			results[3] = tables[0].values.length() + tables[1].values[0];
			results[4] = ON ? HALF * MINUS : 0;
		}`})
	plane := func(value float32) gpu.Buffer {
		image := b.image(gpu.Image{Shape: abi.Image2D, Size: oneGroup, Format: "r32f", Sampled: true})
		b.must(image.Write(gpu.Visit(content(bytesOf(value)))))
		return image
	}
	out, settings := b.buffer(20, gpu.OnDevice), gpu.HostBuffer(bytesOf([8]float32{0: 1, 7: 20}))
	first, _ := b.guarded(8, gpu.OnDevice)
	kernel := b.kernel(source)
	for _, second := range [][]float32{{40, 0}, {40}} { // tables of one length, and of two
		buffers := []gpu.Buffer{out, settings, plane(3), plane(5), first, b.filled(bytesOf(second))}
		for _, unclipped := range []bool{false, true} {
			b.must(out.Write(gpu.Visit(words(0))))
			b.must(b.record(gpu.Plan{Unclipped: unclipped, Steps: []gpu.Step{gpu.Dispatch{Kernel: kernel, Buffers: buffers, Groups: oneGroup}}}, gpu.NoTimers).Run())
			b.holds("descriptors", out, content(bytesOf([]float32{21, 3, 5, 42, -0.5})))
		}
	}
}

func takesWideConstants(b *bench) {
	if b.info.API != gpu.Vulkan || !b.info.Float64 {
		return
	}
	source := b.written(gpu.Source{Buffers: 1, PushWords: gpu.MaxPushWords, Constants: []gpu.Constant{{ID: 4, Value: math.Float64bits(1 + 0x1p-40)}}}, languages{glsl: `
		layout(constant_id = 4) const double WIDE = 0; layout(binding = 0) buffer Out { double result; }; layout(push_constant) uniform P { double values[16]; };
		void main() { result = WIDE + values[15]; }`})
	out := b.buffer(8, gpu.OnDevice)
	b.run(gpu.Dispatch{Kernel: b.kernel(source), Buffers: []gpu.Buffer{out}, Push: pushOf([16]float64{15: 2}), Groups: oneGroup})
	b.holds("a 64-bit constant", out, content(bytesOf(3+0x1p-40)))
	source.PushWords = 1 << 14
	_, err := b.device.NewKernel(source)
	b.refused("many push constants", err, true, "push constants")
}

func followsAddresses(b *bench) {
	if b.info.API == gpu.OpenCL {
		return
	}
	source := gpu.Source{PushWords: 4, Slots: []gpu.Slot{}}
	if b.info.API != gpu.Vulkan {
		source.Slots = []gpu.Slot{valueSlot(0, 16)}
	}
	kernel := b.kernel(b.written(source, languages{
		glsl: `#extension GL_EXT_buffer_reference : require
			layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; }; layout(push_constant) uniform P { Word dst, src; };
			void main() { dst.value = src.value + 1; }`,
		cuda: `struct Pair { unsigned *dst, *src; }; extern "C" __global__ void run(Pair p) { *p.dst = *p.src + 1; }`,
	}))
	for _, memory := range []gpu.Memory{gpu.OnDevice, gpu.Mapped} {
		dst, intact := b.guarded(4, memory)
		src := b.buffer(4, memory)
		b.must(src.Write(gpu.Visit(words(41))))
		var addresses []uint64
		for _, buffer := range []gpu.Buffer{dst, src} {
			address, err := gpu.Address(buffer)
			b.must(err)
			addresses = append(addresses, address)
		}
		b.run(gpu.Dispatch{Kernel: kernel, Push: pushOf(addresses), Groups: oneGroup})
		b.holds("what a pointer points at", dst, words(42))
		intact("what a pointer points at")
	}
}

func passesValuesOfAnyWidth(b *bench) {
	if b.info.API == gpu.Vulkan {
		return
	}
	type values struct {
		Vector [4]float32
		Long   int64
		Pair   [2]int32
		Short  int16
		Char   [2]int8
	}
	const body = `out[0] = c; out[1] = l >> 32; out[2] = v.w; out[3] = s; out[4] = p.b * SCALE;`
	source := gpu.Source{
		Buffers: 1, PushWords: 9, Options: []string{"-DSCALE=(1+1)"},
		Slots: []gpu.Slot{valueSlot(35, 1), valueSlot(16, 8), slot(abi.Storage, 0), valueSlot(0, 16), valueSlot(32, 2), valueSlot(24, 8)},
	}
	kernel := b.kernel(b.written(source, languages{
		openCL: `kernel void idle() {} typedef struct { int a, b; } Pair; kernel void run(char c, long l, global int *out, float4 v, short s, Pair p) {` + body + `}`,
		cuda:   `struct Pair { int a, b; }; __global__ void run(signed char c, long long l, int *out, float4 v, short s, Pair p) {` + body + `}`,
	}))
	out := b.buffer(20, gpu.OnDevice)
	push := pushOf(values{Vector: [4]float32{3: 3}, Long: 2 << 32, Pair: [2]int32{0, 5}, Short: -4, Char: [2]int8{0, -1}})
	b.run(gpu.Dispatch{Kernel: kernel, Buffers: []gpu.Buffer{out}, Push: push, Groups: oneGroup})
	b.holds("values", out, content(bytesOf([]int32{-1, 2, 3, -4, 10})))
}

func takesSharedMemoryPerLaunch(b *bench) {
	if b.info.API == gpu.Vulkan {
		return
	}
	source := gpu.Source{Buffers: 1, PushWords: 1, Group: [3]uint32{2, 1, 1}, Slots: []gpu.Slot{slot(abi.Shared, 0), slot(abi.Storage, 0), valueSlot(0, 4)}}
	kernel := b.kernel(b.written(source, languages{
		openCL: `kernel void run(local uint *t, global uint *out, uint n) {
			uint i = get_local_id(0); t[i * (n - 1)] = n + i; barrier(CLK_LOCAL_MEM_FENCE); out[i] = t[(1 - i) * (n - 1)]; }`,
		cuda: `__global__ void run(unsigned *out, unsigned n) { extern __shared__ unsigned t[];
			unsigned i = threadIdx.x; t[i * (n - 1)] = n + i; __syncthreads(); out[i] = t[(1 - i) * (n - 1)]; }`,
	}))
	out := b.buffer(8, gpu.OnDevice)
	with := func(count uint32) gpu.Step {
		return gpu.Dispatch{Kernel: kernel, Buffers: []gpu.Buffer{out}, Push: []uint32{count}, SharedBytes: []uint32{4 * count}, Groups: oneGroup}
	}
	counts := []uint32{2, 1000}
	if b.info.API == gpu.CUDA {
		counts = append(counts, 15000) // past the 48 KiB that need no asking
	}
	for _, count := range counts {
		b.run(with(count))
		b.holds(fmt.Sprint(count, " shared words"), out, content(bytesOf([]uint32{count + 1, count})))
	}
	_, err := gpu.Record(b.device, gpu.Plan{Steps: []gpu.Step{with(1 << 26)}}, gpu.NoTimers)
	b.refused("a large shared array", err, true, "shared memory")
}

func bindsCUDAVariables(b *bench) {
	if b.info.API != gpu.CUDA && b.info.API != gpu.HIP {
		return
	}
	kernel := b.kernel(b.written(gpu.Source{
		Entry: "video::scale<int, 3>", Buffers: 2, Symbols: []gpu.Symbol{{Name: "bias", Data: bytesOf(int32(100))}},
		Slots: []gpu.Slot{slot(abi.Storage, 0), {Name: "video::taps", Kind: abi.Symbol, Count: 1}},
	}, languages{cuda: `
		#ifdef __CUDACC_RTC__
		#include <cuda_fp16.h>
		#endif
		__constant__ int bias;
		namespace video {
		__constant__ short taps[3];
		template <class T, int N> __global__ void scale(T *out) { *out = N * taps[2] + bias; }
		}`}))
	out := b.buffer(4, gpu.OnDevice)
	b.run(gpu.Dispatch{Kernel: kernel, Buffers: []gpu.Buffer{out, b.filled(bytesOf([]int16{0, 0, 7, 0}))}, Groups: oneGroup})
	b.holds("constant memory", out, words(121))
}

func namesAWrongArgument(b *bench) {
	if b.info.API == gpu.HIP { // which cannot tell
		return
	}
	source := b.written(gpu.Source{Buffers: 1, Slots: []gpu.Slot{{Name: "frame", Kind: abi.Storage, Count: 1}}}, languages{
		glsl:   `layout(binding = 0, rgba8) uniform image2D frame; void main() { imageStore(frame, ivec2(0), vec4(0)); }`,
		openCL: `kernel void run(write_only image2d_t frame) { write_imagef(frame, (int2)(0), (float4)(0)); }`,
		cuda:   `__global__ void run(int frame) {}`,
	})
	_, err := b.device.NewKernel(source)
	b.refused("a buffer for something else", err, false, "frame")
	if !b.hasImages() {
		return
	}
	source.Slots = []gpu.Slot{{Name: "frame", Kind: abi.StorageImage, Count: 1}}
	kernel := b.kernel(source)
	for _, wrong := range []gpu.Buffer{b.buffer(4, gpu.OnDevice), b.image(gpu.Image{Shape: abi.Image3D, Size: [3]uint32{2, 2, 2}, Format: "rgba8", Storage: true})} {
		_, err = gpu.Record(b.device, gpu.Plan{Steps: []gpu.Step{gpu.Dispatch{Kernel: kernel, Buffers: []gpu.Buffer{wrong}, Groups: oneGroup}}}, gpu.NoTimers)
		b.refused("the wrong thing for an image", err, false, "frame")
	}
}
