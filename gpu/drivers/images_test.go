package drivers

import (
	"fmt"

	"vkperf/gpu"
	"vkperf/gpu/abi"
	"vkperf/kernels"
)

func (b *bench) hasImages() bool { return b.info.API == gpu.Vulkan || b.info.API == gpu.OpenCL }

func (b *bench) image(described gpu.Image) gpu.Buffer {
	b.Helper()
	image, err := gpu.NewImage(b.device, described)
	b.must(err)
	b.owned.Add(image.Close)
	return image
}

func slot(kind abi.Kind, binding uint32) gpu.Slot {
	return gpu.Slot{Kind: kind, Binding: binding, Count: 1}
}

func copiesImages(b *bench) {
	if !b.hasImages() {
		_, err := gpu.NewImage(b.device, gpu.Image{Shape: abi.Image2D, Size: oneGroup, Format: "r8"})
		b.refused("an image", err, true, "no images")
		return
	}
	for _, described := range []gpu.Image{
		{Shape: abi.Image2D, Size: [3]uint32{1921, 1081, 1}, Format: "r8"}, // an odd number of bytes, and rows that straddle staging slots
		{Shape: abi.Image3D, Size: [3]uint32{67, 45, 31}, Format: "rgba32f"},
		{Shape: abi.Image2DArray, Size: [3]uint32{301, 207, 3}, Format: "rgba16ui"},
	} {
		described.Sampled = true
		first, second, size := b.image(described), b.image(described), described.Bytes()
		b.must(first.Write(gpu.Visit(kernels.RandomBytes(9))))
		b.holds(described.String(), first, kernels.RandomBytes(9))
		for seed, memory := range []gpu.Memory{gpu.Pageable, gpu.Pinned} {
			padded := func(memory gpu.Memory) gpu.Buffer {
				return gpu.Window(b.buffer(abi.RoundUp(size, 4)+gpu.WindowAlign, memory), gpu.WindowAlign, size)
			}
			in, between, out := padded(memory), padded(gpu.OnDevice), padded(memory)
			b.must(in.Write(gpu.Visit(kernels.RandomBytes(uint64(seed)))))
			b.run(gpu.Copy{Dst: first, Src: in}, gpu.Barrier{}, gpu.Copy{Dst: between, Src: first}, gpu.Barrier{},
				gpu.Copy{Dst: second, Src: between}, gpu.Barrier{}, gpu.Copy{Dst: out, Src: second})
			b.holds(fmt.Sprint(described, " through memory ", memory), out, kernels.RandomBytes(uint64(seed)))
		}
	}
	_, err := gpu.NewImage(b.device, gpu.Image{Shape: abi.Image2D, Size: [3]uint32{1 << 20, 1, 1}, Format: "rgba8", Storage: true})
	b.refused("a wide image", err, true, "limit")
}

func bindsImagesOfEveryShape(b *bench) {
	for _, c := range []struct {
		shape                  abi.Shape
		size                   [3]uint32
		glsl, glslAt, cl, clAt string
	}{
		{abi.Image1D, [3]uint32{7, 1, 1}, "1D", "p.x", "1d", "p.x"},
		{abi.Image2D, [3]uint32{7, 5, 1}, "2D", "p.xy", "2d", "p.xy"},
		{abi.Image3D, [3]uint32{7, 5, 3}, "3D", "p", "3d", "p"},
		{abi.Image1DArray, [3]uint32{7, 5, 1}, "1DArray", "p.xy", "1d_array", "p.xy"},
		{abi.Image2DArray, [3]uint32{7, 5, 3}, "2DArray", "p", "2d_array", "p"},
	} {
		if !b.hasImages() {
			return
		}
		kernel := b.kernel(b.written(gpu.Source{Buffers: 2, Slots: []gpu.Slot{slot(abi.SampledImage, 0), slot(abi.StorageImage, 1)}}, languages{
			glsl: fmt.Sprintf(`#extension GL_EXT_samplerless_texture_functions : require
				layout(binding = 0) uniform utexture%s src; layout(binding = 1, rgba8ui) writeonly uniform uimage%[1]s dst;
				void main() { ivec3 p = ivec3(gl_GlobalInvocationID); imageStore(dst, %s, texelFetch(src, %[2]s, 0) + uvec4(p, 1)); }`, c.glsl, c.glslAt),
			openCL: fmt.Sprintf(`#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
				kernel void run(read_only image%s_t src, write_only image%[1]s_t dst) {
				int4 p = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
				write_imageui(dst, %s, read_imageui(src, %[2]s) + (uint4)(p.x, p.y, p.z, 1)); }`, c.cl, c.clAt),
		}))
		src := b.image(gpu.Image{Shape: c.shape, Size: c.size, Format: "rgba8ui", Sampled: true})
		dst := b.image(gpu.Image{Shape: c.shape, Size: c.size, Format: "rgba8ui", Storage: true})
		var input, want []byte
		for i := range c.size[0] * c.size[1] * c.size[2] {
			x, y, z := i%c.size[0], i/c.size[0]%c.size[1], i/c.size[0]/c.size[1]
			input = append(input, byte(i), byte(2*i), 9, 20)
			want = append(want, byte(i+x), byte(2*i+y), byte(9+z), 21)
		}
		b.must(src.Write(gpu.Visit(content(input))))
		b.run(gpu.Dispatch{Kernel: kernel, Buffers: []gpu.Buffer{src, dst}, Groups: c.size})
		b.holds(fmt.Sprint("a ", c.shape, " image"), dst, content(want))
	}
}

func samplesImages(b *bench) {
	if !b.hasImages() {
		return
	}
	image := b.image(gpu.Image{Shape: abi.Image2D, Size: [3]uint32{4, 1, 1}, Format: "rgba16f", Sampled: true})
	b.must(image.Write(gpu.Visit(content(bytesOf([]uint64{0x3c00, 0x4000, 0x4400, 0x4800}))))) // red is 1, 2, 4 and 8
	out := b.buffer(4, gpu.OnDevice)
	for _, c := range []struct {
		sampler gpu.Sampler
		x, want float32
	}{
		{gpu.Sampler{}, 0.375, 2}, {gpu.Sampler{}, 1.375, 8}, {gpu.Sampler{Linear: true}, 0.5, 3}, {gpu.Sampler{Unnormalized: true}, 2.5, 4},
		{gpu.Sampler{Edge: gpu.ClampToBorder}, 1.375, 0}, {gpu.Sampler{Edge: gpu.Repeat}, 1.375, 2}, {gpu.Sampler{Edge: gpu.MirroredRepeat}, 1.375, 4},
	} {
		slots := []gpu.Slot{slot(abi.SampledImage, 0), slot(abi.Sampler, 1), slot(abi.Storage, 2)}
		slots[1].Samplers = []gpu.Sampler{c.sampler}
		kernel := b.kernel(b.written(gpu.Source{Buffers: 2, Slots: slots}, languages{
			glsl: `layout(binding = 0) uniform texture2D src; layout(binding = 1) uniform sampler how; layout(binding = 2) buffer B { float x; };
				void main() { x = textureLod(sampler2D(src, how), vec2(x, 0.5), 0).r; }`,
			openCL: `kernel void run(read_only image2d_t src, sampler_t how, global float *x) { *x = read_imagef(src, how, (float2)(*x, 0.5f)).x; }`,
		}))
		b.must(out.Write(gpu.Visit(content(bytesOf(c.x)))))
		b.run(gpu.Dispatch{Kernel: kernel, Buffers: []gpu.Buffer{image, out}, Groups: oneGroup})
		b.holds(fmt.Sprintf("%+v", c), out, content(bytesOf(c.want)))
	}
}

func bindsTexelBuffers(b *bench) {
	if !b.hasImages() {
		return
	}
	slots := []gpu.Slot{slot(abi.UniformTexels, 0), slot(abi.StorageTexels, 1)}
	slots[0].Format, slots[1].Format = "rgba8ui", "rgba16ui"
	kernel := b.kernel(b.written(gpu.Source{Buffers: 2, Slots: slots}, languages{
		glsl: `layout(binding = 0) uniform utextureBuffer src; layout(binding = 1, rgba16ui) writeonly uniform uimageBuffer dst;
			void main() { int i = int(gl_GlobalInvocationID.x); imageStore(dst, i, 100 * texelFetch(src, i)); }`,
		openCL: `kernel void run(read_only image1d_buffer_t src, write_only image1d_buffer_t dst) {
			int i = get_global_id(0); write_imageui(dst, i, 100 * read_imageui(src, i)); }`,
	}))
	src, dst := b.filled([]byte{1, 2, 3, 4, 5, 6, 7, 8}), b.filled(make([]byte, 20))
	b.run(gpu.Dispatch{Kernel: kernel, Buffers: []gpu.Buffer{src, gpu.Window(dst, 0, 16)}, Groups: [3]uint32{2, 1, 1}})
	b.holds("a texel buffer", dst, content(bytesOf([]uint16{100, 200, 300, 400, 500, 600, 700, 800, 0, 0})))
}
