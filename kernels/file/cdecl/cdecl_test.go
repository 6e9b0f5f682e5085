package cdecl

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"vkperf/gpu"
	"vkperf/gpu/testenv"
)

func describe(t *testing.T, api gpu.API, code, entry string, options ...string) string {
	t.Helper()
	takes, err := Parse(api, code, options).Interface(entry)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, a := range takes.Arguments {
		line := fmt.Sprint(a.Name(), ": ", a.Kind)
		if a.Type != nil {
			line += fmt.Sprintf(", %s of %d", a.Type, a.Type.Bytes)
		}
		if a.Writes {
			line += ", written"
		}
		lines = append(lines, line)
	}
	return fmt.Sprint(takes.Group, "\n", strings.Join(lines, "\n"))
}

func TestOpenCL(t *testing.T) {
	got := describe(t, gpu.OpenCL, `
#include <missing.h>
#ifdef DOUBLE
typedef double real;
#else
typedef float real;
#endif
enum { TAPS = 2 + 1 };
typedef enum { SOFT, HARD } mode_t;
typedef struct { char on; float3 colour; real taps[TAPS]; } look_t;
#define KERNEL(name) __kernel __attribute__((reqd_work_group_size(TAPS, 2, 1))) void name
constant sampler_t fixed = CLK_FILTER_NEAREST | f(1);
// kernel void commented(int no) {}
KERNEL(k)(const long n, __global real *restrict out, global const uchar (*const pattern)[6], look_t look, mode_t mode,
          constant look_t *looks, local float4 *tile, read_only image2d_t in, __write_only image3d_t volume, sampler_t s,
          image1d_buffer_t table, unsigned short shared, struct unknown u) { read_imageui(in, s, (int2)(0)); }`, "k", "-D", "DOUBLE")
	want := `[3 2 1]
n: value, i64 of 8
out: storage buffer, f64[] of 0, written
pattern: storage buffer, u8[][6] of 0
look: value, struct look_t of 64
mode: value, i32 of 4
looks: storage buffer, struct look_t[] of 0
tile: shared array, f32[][4] of 0, written
in: sampled image, u32 of 4
volume: storage image, written
s: sampler
table: uniform texel buffer
shared: value, u16 of 2
u: value, unknown of 0`
	if got != want {
		t.Errorf("got:\n%s", got)
	}
}

const cudaSource = `
__constant__ float taps[4], unused[2];
__constant__ int preset = 3;
struct __align__(16) Box { public: int *cells; float3 at; __device__ int size() const { return 1; } };
using Index = unsigned long long;
__device__ float tap(int i) { return taps[i] + preset; }
namespace image { namespace {
template <typename T, int N = 2>
__global__ void __launch_bounds__(256) scale(const T *__restrict__ in, T *out, Box box, Index local, bool fast, std::size_t n, float2 by) {
    extern __shared__ __align__(8) T tile[];
    out[0] = tap(N) < 1;
}
} }
extern "C" { __global__ void plain(void) {} }`

func TestCUDA(t *testing.T) {
	want := `[0 0 0]
in: storage buffer, f16[] of 0
out: storage buffer, f16[] of 0, written
box: value, struct Box of 32
local: value, u64 of 8
fast: value, bool of 1
n: value, u64 of 8
by: value, f32[2] of 8
taps: __constant__ variable, f32[4] of 16
tile: shared array, f16[] of 0`
	if got := describe(t, gpu.CUDA, cudaSource, "image::scale<__half>"); got != want {
		t.Errorf("got:\n%s", got)
	}
	file := Parse(gpu.CUDA, cudaSource, nil)
	if got := fmt.Sprint(file.Kernels()); got != "[image::scale<typename T, int N=2> plain]" {
		t.Errorf("the kernels are %s", got)
	}
	if _, err := file.Interface("image::scale"); err == nil || !strings.Contains(err.Error(), "arguments must be given") {
		t.Errorf("a template with no arguments gave %v", err)
	}
}

func TestStructsAreLaidOutAsTheCCompilerDoes(t *testing.T) {
	cc, path := testenv.Tool(t, "cc"), filepath.Join(t.TempDir(), "check.c")
	var program strings.Builder
	serial := 0
	rapid.Check(t, func(t *rapid.T) {
		types := []string{"unsigned char", "short int", "int", "long long", "float", "double", "void *"}
		var code string
		for range 3 {
			serial++
			name := fmt.Sprint("t", serial)
			code += "typedef " + rapid.SampledFrom([]string{"struct", "struct", "union", "struct __attribute__((packed))", "struct __attribute__((aligned(16)))"}).Draw(t, "kind") + " {"
			for i := range rapid.IntRange(1, 4).Draw(t, "members") {
				code += fmt.Sprintf(" %s m%d%s;", rapid.SampledFrom(types).Draw(t, "type"), i, rapid.SampledFrom([]string{"", "", "[3]", "[2][1 << 1]"}).Draw(t, "lengths"))
			}
			code, types = code+" } "+name+";\n", append(types, name)
		}
		name := types[len(types)-1]
		takes, err := Parse(gpu.CUDA, code+"__global__ void k("+name+" v) {}", nil).Interface("k")
		if err != nil {
			t.Fatal(err)
		}
		got := takes.Arguments[0].Type
		fmt.Fprintf(&program, "%s_Static_assert(sizeof(%s) == %d, \"size\");\n", code, name, got.Bytes)
		for _, field := range got.Fields {
			fmt.Fprintf(&program, "_Static_assert(__builtin_offsetof(%s, %s) == %d, \"offset\");\n", name, field.Name, field.Offset)
		}
	})
	if err := os.WriteFile(path, []byte(program.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	testenv.Output(t, exec.Command(cc, "-fsyntax-only", path))
}

func FuzzParse(f *testing.F) {
	f.Add(cudaSource)
	f.Fuzz(func(t *testing.T, code string) {
		file := Parse(gpu.CUDA, code, nil)
		for _, name := range file.Kernels() {
			if _, err := file.Interface(name); err != nil && !strings.Contains(name, "<") {
				t.Errorf("it lists %q, and then %v", name, err)
			}
		}
	})
}
