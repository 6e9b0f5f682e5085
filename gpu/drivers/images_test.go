package drivers

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"

	"vkperf/gpu"
	"vkperf/gpu/abi"
	"vkperf/gpu/spirv"
	"vkperf/kernels"
)

func (b *bench) hasImages() bool { return b.info.API == gpu.Vulkan || b.info.API == gpu.OpenCL }

func (b *bench) image(described gpu.Image) gpu.Buffer {
	b.Helper()
	image, err := gpu.NewImage(b.device, described, gpu.OnDevice)
	b.must(err)
	b.owned.Add(image.Close)
	return image
}

func slot(kind abi.Kind, binding uint32) gpu.Slot {
	return gpu.Slot{Kind: kind, Binding: binding, Count: 1}
}

func copiesImages(b *bench) {
	if !b.hasImages() {
		_, err := gpu.NewImage(b.device, gpu.Image{Shape: abi.Image2D, Size: oneGroup, Format: "r8"}, gpu.OnDevice)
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
	_, err := gpu.NewImage(b.device, gpu.Image{Shape: abi.Image2D, Size: [3]uint32{1 << 20, 1, 1}, Format: "rgba8", Storage: true}, gpu.OnDevice)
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

// A cube is sampled by direction, and stored to face by face. OpenCL has none.
func bindsCubes(b *bench) {
	cube := gpu.Image{Shape: abi.ImageCube, Size: [3]uint32{2, 2, 6}, Format: "rgba8ui", Sampled: true, Storage: true}
	if b.info.API != gpu.Vulkan {
		_, err := gpu.NewImage(b.device, cube, gpu.OnDevice)
		b.refused("a cube", err, true, "images")
		return
	}
	slots := []gpu.Slot{slot(abi.CombinedImage, 0), slot(abi.StorageImage, 1)}
	slots[0].Samplers = []gpu.Sampler{{}}
	kernel := b.kernel(b.written(gpu.Source{Buffers: 2, Slots: slots}, languages{
		glsl: `layout(binding = 0) uniform usamplerCube src; layout(binding = 1, rgba8ui) writeonly uniform uimageCube dst;
			void main() { ivec3 p = ivec3(gl_GlobalInvocationID); vec3 opposite = vec3(0); opposite[p.z / 2] = p.z % 2 == 0 ? -1 : 1;
			imageStore(dst, p, uvec4(textureLod(src, opposite, 0).r, p)); }`,
	}))
	var input, want []byte
	for i := range byte(24) {
		face := i / 4
		input, want = append(input, 10+face, 0, 0, 0), append(want, 10+(face^1), i%2, i/2%2, face)
	}
	src, dst := b.image(cube), b.image(cube)
	b.must(src.Write(gpu.Visit(content(input))))
	b.run(gpu.Dispatch{Kernel: kernel, Buffers: []gpu.Buffer{src, dst}, Groups: cube.Size})
	b.holds("a cube", dst, content(want))
	cube.Size[2] = 5
	_, err := gpu.NewImage(b.device, cube, gpu.OnDevice)
	b.refused("five faces", err, false, "six square faces")
}

func mapsImages(b *bench) {
	if !b.hasImages() {
		return
	}
	kernel := b.kernel(b.written(gpu.Source{Buffers: 2, Slots: []gpu.Slot{slot(abi.SampledImage, 0), slot(abi.StorageImage, 1)}}, languages{
		glsl: `#extension GL_EXT_samplerless_texture_functions : require
			layout(binding = 0) uniform utexture2D src; layout(binding = 1, rgba8ui) writeonly uniform uimage2D dst;
			void main() { ivec2 p = ivec2(gl_GlobalInvocationID); imageStore(dst, p, texelFetch(src, p, 0)); }`,
		openCL: `kernel void run(read_only image2d_t src, write_only image2d_t dst) {
			int2 p = (int2)(get_global_id(0), get_global_id(1)); write_imageui(dst, p, read_imageui(src, p)); }`,
	}))
	for _, width := range []uint32{64, 37} { // drivers pad the second one's rows
		described := gpu.Image{Shape: abi.Image2D, Size: [3]uint32{width, 5, 1}, Format: "rgba8ui", Sampled: true, Storage: true}
		var images []gpu.Buffer
		for range 2 {
			image, err := gpu.NewImage(b.device, described, gpu.Mapped)
			if _, refused := errors.AsType[gpu.UnsupportedError](err); refused && b.info.Type != gpu.Software {
				b.Log("no mapped images: ", err)
				return
			}
			b.must(err)
			b.owned.Add(image.Close)
			images = append(images, image)
		}
		recording := b.record(gpu.Plan{Steps: []gpu.Step{gpu.Dispatch{Kernel: kernel, Buffers: images, Groups: described.Size}}}, gpu.NoTimers)
		in, out, texels := gpu.HostRows(images[0]), gpu.HostRows(images[1]), make([]byte, described.Bytes())
		for seed := range uint64(3) { // the rows stay where they are from one execution to the next
			kernels.RandomBytes(seed)(0, texels)
			for _, row := range in.CopiesFrom(texels) {
				row.Do()
			}
			b.must(recording.Run())
			if !bytes.Equal(bytes.Join(out, nil), texels) {
				b.Errorf("a mapped %s has the wrong rows in execution %d", described, seed)
			}
		}
		b.must(images[0].Write(gpu.Visit(kernels.RandomBytes(7))))
		b.must(recording.Run())
		b.holds(fmt.Sprint("a mapped ", described), images[1], kernels.RandomBytes(7))
	}
}

// Each shape is read at its last texel, and one step outside it on each side of each axis.
func guardsTexels(b *bench) {
	if b.info.API != gpu.Vulkan {
		return
	}
	slots := []gpu.Slot{slot(abi.SampledImage, 0), slot(abi.StorageImage, 1), slot(abi.UniformTexels, 2), slot(abi.Storage, 3)}
	slots[2].Format = "r32i"
	kernel := b.kernel(b.written(gpu.Source{Buffers: 4, Slots: slots}, languages{
		glsl: `#extension GL_EXT_samplerless_texture_functions : require
			layout(binding = 0) uniform texture2DArray layers; layout(binding = 1, r32ui) readonly uniform uimage3D volume;
			layout(binding = 2) uniform itextureBuffer line; layout(binding = 3) buffer B { float got[]; };
			float layer(ivec3 p) { return texelFetchOffset(layers, p, 0, ivec2(1, 0)).r; }
			void main() {
				const ivec3 places[] = {{1, 2, 3}, {2, 2, 3}, {1, 3, 3}, {1, 2, 4}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
				for (int i = 0; i < 7; i++) { got[i] = layer(places[i] - ivec3(1, 0, 0)); got[7 + i] = imageLoad(volume, places[i]).r; }
				for (int i = 0; i < 3; i++) got[14 + i] = texelFetch(line, 1 + i % 2 - i / 2 * 2).r;
			}`,
	}))
	layers := b.image(gpu.Image{Shape: abi.Image2DArray, Size: [3]uint32{2, 3, 4}, Format: "r32f", Sampled: true})
	volume := b.image(gpu.Image{Shape: abi.Image3D, Size: [3]uint32{2, 3, 4}, Format: "r32ui", Storage: true})
	b.must(errors.Join(layers.Write(gpu.Visit(words(math.Float32bits(5)))), volume.Write(gpu.Visit(words(5)))))
	got := b.buffer(17*4, gpu.OnDevice)
	dispatch := gpu.Dispatch{Kernel: kernel, Buffers: []gpu.Buffer{layers, volume, b.filled(bytesOf([]int32{4, 5})), got}, Groups: oneGroup}
	b.must(b.record(gpu.Plan{Steps: []gpu.Step{dispatch}, Unclipped: true, GuardsTexels: true}, gpu.NoTimers).Run())
	want := slices.Repeat([]float32{spirv.GuardTexel}, 17)
	want[0], want[7], want[14] = 5, 5, 5
	b.holds("reads outside images", got, content(bytesOf(want)))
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
