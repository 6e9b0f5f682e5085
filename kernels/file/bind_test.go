package file

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"vkperf/gpu"
	"vkperf/kernels"
)

// namedFile binds by name. Tests edit it, and count on its line numbers.
const (
	namedFile = `vulkan = "k.comp"
invocations = ["w", "h"]
[values]
gain = 0.5
size = ["w", "h"]
[[image]]
name = "src"
role = "in"
[[buffer]]
name = "sums"
role = "out"
count = "h"
`
	namedShader = `#version 450
layout(local_size_x = 8, local_size_y = 4) in;
layout(binding = 3, rgba8) uniform readonly image2D src;
layout(set = 1, binding = 0) writeonly buffer Sums { vec2 sums[]; };
layout(set = 1, binding = 1) uniform Look { int unused; float gain; };
layout(set = 1, binding = 2) buffer Never { float never; };
layout(push_constant) uniform Push { ivec2 size; };
void main() { sums[0] = gain * imageLoad(src, size).xy; }
`
	namedKernel = `typedef struct { short a; float2 b; } pair;
kernel void f(long n, global half *sums, local int4 *tile, pair p, image2d_t src, sampler_t s, constant uchar *table) {}`
)

var forOpenCL = []string{
	`vulkan = "k.comp"`, `opencl = "k.cl"`, "invocations", "workgroup = 4\ngrid", `role = "in"`, "role = 'in'\nformat = 'r8'",
	"gain = 0.5\nsize = [\"w\", \"h\"]", "n = '-n'\ntile.count = 3\np = { a = -2, b = [1, 0.5] }\ns.filter = 'linear'\ntable = [7, 8, 9]",
}

func dispatched(t *testing.T, w *kernels.Workload, api gpu.API, size uint64) (*kernels.Batch, gpu.Source, gpu.Dispatch) {
	t.Helper()
	request := kernels.Request{Size: size, Device: &gpu.Info{API: api}}
	batch, err := w.Batch(request)
	if err != nil {
		t.Fatal(err)
	}
	plan, err := batch.Plan(make([]gpu.Buffer, len(batch.Buffers)), func(gpu.Source) (gpu.Kernel, error) { return nil, nil })
	if err != nil {
		t.Fatal(err)
	}
	return batch, compiled(t, w, request)[0], plan.Steps[0].(gpu.Dispatch)
}

func TestAShaderTellsTypesOffsetsAndItsWorkgroup(t *testing.T) {
	w := mustLoad(t, write(t, namedFile, files{"k.comp": namedShader}))
	equal(t, "unit and frame", fmt.Sprint(w.Unit, w.UnitsPerFrame), "pixel2073600")
	equal(t, "sweep", fmt.Sprint(w.Frames), "[64x64 320x180 640x360 1280x720 1920x1080 2560x1440 3840x2160]")
	batch, source, dispatch := dispatched(t, w, gpu.Vulkan, 320*180)
	equal(t, "image", batch.Buffers[0].Image, &gpu.Image{Shape: "2D", Size: [3]uint32{320, 180, 1}, Format: "rgba8", Storage: true})
	equal(t, "bytes and their type", []int{int(batch.Buffers[1].Bytes), batch.Buffers[1].ElementBytes}, []int{8 * 180, 4})
	equal(t, "workgroup and grid", [][3]uint32{source.Group, dispatch.Groups}, [][3]uint32{{8, 4, 1}, {40, 45, 1}})
	equal(t, "push", dispatch.Push, []uint32{320, 180})
	equal(t, "uniform block", []byte(dispatch.Buffers[2].(gpu.HostBuffer)), bytesOf([]float32{0, 0.5, 0, 0}))
	if _, err := source.SPIRV(); err != nil {
		t.Error(err)
	}
}

func TestOpenCLArgumentsOfAnyOrderAndWidth(t *testing.T) {
	_, source, dispatch := dispatched(t, mustLoad(t, write(t, edit(t, namedFile, forOpenCL...), files{"k.cl": namedKernel})), gpu.OpenCL, 64*64)
	var got []string
	for _, b := range dispatch.Bindings(source.Slots) {
		got = append(got, fmt.Sprintf("%s %x %d %v %v", b.Name, b.Value, b.SharedBytes, b.Samplers, b.Buffers))
	}
	equal(t, "arguments", got, []string{
		"n 00f0ffffffffffff 0 [] []", "sums  0 [] [<nil>]", "tile  48 [] []", "p feff0000000000000000803f0000003f 0 [] []",
		"src  0 [] [<nil>]", "s  0 [{true 0 false}] []", "table  0 [] [[7 8 9 0]]",
	})
}

func TestConstantsOfAnyTypeMayFollowTheSize(t *testing.T) {
	shader := edit(t, namedShader, "local_size_x = 8", "local_size_x_id = 9", "void main() {",
		"layout(constant_id = 0) const float SCALE = 1;\nlayout(constant_id = 1) const bool FAST = false;\nlayout(constant_id = 2) const double KEPT = 1;\nvoid main() {")
	text := edit(t, namedFile, "[values]", "workgroup = ['w / 32', 4]\nsizes = '640x360'\n[values]\nSCALE = '1 / w'\nFAST = true")
	_, source, _ := dispatched(t, mustLoad(t, write(t, text, files{"k.comp": shader})), gpu.Vulkan, 64*64)
	equal(t, "constants", source.Constants, []gpu.Constant{
		{ID: 0, Name: "SCALE", Value: uint64(math.Float32bits(1.0 / 64))}, {ID: 1, Name: "FAST", Value: 1}, {ID: 9, Name: "constant9", Value: 2},
	})
}

func TestAMistakeNamesTheArgumentItsTypeAndTheRemedy(t *testing.T) {
	openCL := func(pairs ...string) []string { return slices.Concat(forOpenCL, pairs) }
	for _, c := range []struct {
		edits []string
		want  string
	}{
		{[]string{"gain = 0.5\n", ""}, "1: k.comp takes gain (f32, in its uniform buffer): add gain = 1.0 under [values]"},
		{[]string{"gain", "gian = 1\ngain"}, "4: no kernel takes a value called gian, only|gain"},
		{[]string{"gain", "sizes = '64x64'\ngain"}, "4: sizes is a key of the file: move it"},
		{[]string{"0.5", "'much'"}, `4: gain "much": much is unknown`},
		{[]string{`size = ["w", "h"]`, "size = [1, 2, 3]"}, "5: size is i32[2], which holds 2 values, and 3 are given"},
		{[]string{`size = ["w", "h"]`, "size = [1, 0.5]"}, `5: size (i32) "0.5" is 1/2: round it`},
		{[]string{`"src"`, `"source"`}, `1: k.comp takes src (2D storage image): add an [[image]] with name = "src"`},
		{[]string{"[[image]]", "[[buffer]]"}, "6: k.comp takes src (2D storage image): src is a [[buffer]]: make it an [[image]]"},
		{[]string{`role = "in"`, "role = 'in'\nformat = 'r8'"}, "6: k.comp takes src|declared as rgba8, and src is r8"},
		{[]string{`count = "h"`, ""}, "9: sums needs a length"},
		{[]string{`count = "h"`, "count = 1\n[[buffer]]\nname = 'extra'\nrole = 'in'\nbytes = 4"}, "13: no kernel takes extra"},
		{[]string{"[values]", "sizes = [100]\n[values]"}, "3: the file uses w and h, so size 100 needs a width and a height"},
		{[]string{"[values]", "sizes = ['4x8', '8x4']\n[values]"}, "3: 4x8 and 8x4 have as many pixels"},
		{[]string{`"k.comp"`, `"k.slang"`}, "1: k.slang needs slangc on PATH"},
		{openCL("tile.count = 3\n", ""), "1: k.cl takes tile (local int4 *): give its length"},
		{openCL("s.filter = 'linear'\n", ""), "1: k.cl takes s (sampler_t): add s = { filter"},
		{openCL("a = -2", "a = 40000"), `7: a (i16) "40000" is 40000, over the limit of 32767`},
		{openCL("a = -2, ", ""), "7: p lacks its member a (i16)"},
		{openCL("a = -2", "c = -2"), "7: p has no member c, only a, b"},
		{openCL("workgroup = 4\n", ""), "1: workgroup is missing, and k.cl leaves it to the host"},
		{openCL("format = 'r8'\n", ""), "10: no shader says what format src has"},
	} {
		t.Run(c.want, func(t *testing.T) {
			path := write(t, edit(t, namedFile, c.edits...), files{"k.comp": namedShader, "k.cl": namedKernel, "k.slang": "void main() {}"})
			if strings.Contains(c.want, "on PATH") {
				t.Setenv("PATH", "")
			}
			_, err := Load(path, t.TempDir())
			start, rest, _ := strings.Cut(c.want, "|")
			if err == nil || !strings.HasPrefix(err.Error(), path+":"+start) || !strings.Contains(err.Error(), rest) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAFileThatBindsByPositionIsToldOfWhatNeedsAName(t *testing.T) {
	for want, change := range map[string]files{
		"k.cl takes a (read_only image2d_t): a is a [[buffer]]: make it an [[image]]": {"k.cl": "kernel void f(read_only image2d_t a, global int *b, int n) {}"},
		"k.comp takes m (f32, in its uniform buffer): add m = 1.0 under [values]": {
			"k.comp": edit(t, plainShader, "void main() {", "layout(binding = 2) uniform U { float m, o; };\nvoid main() { b[1] = uint(m);"),
		},
	} {
		if _, err := Load(write(t, "vulkan = 'k.comp'\n"+plainFile, change), t.TempDir()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestFormat1BindsByPositionWhateverTheNames(t *testing.T) {
	for _, code := range []string{
		"kernel void add(global uchar *b, global uchar *a, uint n) {}",
		"#ifndef __A_VENDORS_MACRO__\nkernel void add(int a) {}\n#else\nkernel void add(global uchar *b, global uchar *a, uint n) {}\n#endif",
	} {
		batch, err := mustLoad(t, write(t, plainFile, files{"k.cl": code})).Batch(kernels.Request{Size: 4, Device: &gpu.Info{API: gpu.OpenCL}})
		if err != nil {
			t.Fatal(err)
		}
		buffers := []gpu.Buffer{gpu.HostBuffer{1}, gpu.HostBuffer{2}}
		plan, err := batch.Plan(buffers, func(gpu.Source) (gpu.Kernel, error) { return nil, nil })
		if err != nil {
			t.Fatal(err)
		}
		equal(t, "dispatch", plan.Steps[0], gpu.Step(gpu.Dispatch{Buffers: buffers, Push: []uint32{4}, Groups: [3]uint32{1, 1, 1}}))
	}
}

func TestTheCFunctionsGetTheValuesInTheShadersTypes(t *testing.T) {
	text := edit(t, namedFile, forOpenCL...) + "[cpu]\nsources = 'k.c'\nreference = 'note'\nflags = '-Wall -Werror'\nvalues = { own = 2.5 }\n"
	code := `#include "vkperf.h"
void note(void *const *buffers, const void *push, uint64_t first, uint64_t count) {
    const vkperf_batch *b = push;
    _Static_assert(sizeof b->values.p.a == 2 && sizeof b->values.own == 8, "types");
    int16_t seen[] = {b->w, b->h, b->values.n / 64, b->values.p.a, 10 * b->values.p.b[1], b->values.table[2], 10 * b->values.own, first, count};
    __builtin_memcpy(buffers[1], seen, sizeof seen);
}`
	sums := checkBaseline(t, mustLoad(t, write(t, text, files{"k.cl": namedKernel, "k.c": code})), 320*180, 1)[1]
	equal(t, "what it saw", sums[:18], bytesOf([]int16{320, 180, -900, -2, 5, 9, 25, 0, 180}))
}

func TestABlocksOnlyMemberMayBeAnArrayOfStructs(t *testing.T) {
	shader := edit(t, namedShader, "uniform Look { int unused; float gain; };", "uniform Look { Light lights[2]; };",
		"layout(binding = 3", "struct Light { float gain, bias; };\nlayout(binding = 3", "= gain", "= lights[1].gain")
	text := edit(t, namedFile, "gain = 0.5", "lights = { gain = 0.5, bias = 2 }")
	_, _, dispatch := dispatched(t, mustLoad(t, write(t, text, files{"k.comp": shader})), gpu.Vulkan, 64*64)
	equal(t, "uniform block", []byte(dispatch.Buffers[2].(gpu.HostBuffer)), bytesOf([]float32{0.5, 2, 0, 0, 0.5, 2, 0, 0}))
}
