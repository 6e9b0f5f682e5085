package file

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"vkperf/gpu"
	"vkperf/gpu/testenv"
	"vkperf/kernels"
)

const (
	// plainFile adds 1 to every byte. Tests edit it, and count on its line numbers.
	plainFile = `name = "plain"
opencl = "k.cl"
workgroup = 4
grid = "ceil(n / 4)"
push = ["n"]
[[buffer]]
name = "a"
role = "in"
bytes = "n"
[[buffer]]
name = "b"
role = "out"
bytes = "n"
[cpu]
sources = ["k.c"]
reference = "add"
`
	plainShader = `#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer A { uint a[]; };
layout(binding = 1) buffer B { uint b[]; };
layout(push_constant) uniform P { uint n; };
void main() { b[0] = a[0] + n; }
`
)

type files map[string]string

// cFunction defines a function that runs a statement for every unit i.
func cFunction(name, statement string) string {
	return fmt.Sprintf("#include <stdint.h>\nvoid %s%s { void *const *b = buffers; uint8_t *in = b[0], *out = b[1]; for (uint64_t i = first; i < first + count; i++) %s; }\n", name, signature, statement)
}

// edit applies pairs of old and new text, each to the first place that has it.
func edit(t *testing.T, text string, pairs ...string) string {
	t.Helper()
	for ; len(pairs) > 0; pairs = pairs[2:] {
		if !strings.Contains(text, pairs[0]) {
			t.Fatalf("there is no %q to replace", pairs[0])
		}
		text = strings.Replace(text, pairs[0], pairs[1], 1)
	}
	return text
}

// write makes a folder with a kernel file and its sources, and returns the file's path.
func write(t *testing.T, text string, more files) string {
	t.Helper()
	testenv.Tool(t, "cc")
	testenv.Tool(t, "glslangValidator")
	all := files{
		"kernel.toml": text, "k.comp": plainShader, "k.c": cFunction("add", "out[i] = in[i] + 1"),
		"k.cl": "kernel void add(global uchar *a, global uchar *b, uint n) {}\n",
	}
	maps.Copy(all, more)
	dir := filepath.Join(t.TempDir(), "my kernels; $HOME")
	for name, content := range all {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(dir, "kernel.toml")
}

func mustLoad(t *testing.T, path string) *kernels.Workload {
	t.Helper()
	w, err := Load(path, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func runIn(t *testing.T, kernelFile string, command ...string) {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = filepath.Dir(kernelFile)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", command, err, output)
	}
}

func TestMistakesHaveALineAndARemedy(t *testing.T) {
	vulkan := []string{`opencl = "k.cl"`, `vulkan = "k.comp"`}
	params := func(line string) []string { return []string{"[[buffer]]", "[params]\n" + line + "\n[[buffer]]"} }
	onOut := func(lines string) []string { return []string{"[cpu]", lines + "\n[cpu]"} }
	onIn := func(lines string) []string { return []string{`role = "in"`, `role = "in"` + "\n" + lines} }
	shader := func(pairs ...string) files { return files{"k.comp": edit(t, plainShader, pairs...)} }
	for _, c := range []struct {
		edits []string
		files files
		want  string
	}{
		{[]string{`name = "plain"`, "format = 3\nnovelty = 1"}, nil, "1: this file has format 3, and this vkperf reads up to 2"},
		{[]string{`"plain"`, "plain"}, nil, "1: this is not TOML"},
		{[]string{`"k.cl"`, `"src\k.cl"`}, nil, "2: this is not TOML|write paths with /"},
		{[]string{"= 4", "=\u00a04"}, nil, "3: this is not TOML|no-break space"},
		{[]string{"workgroup = 4", "workgroup = 4\nworkgroup = 8"}, nil, "4: this is not TOML|once for each key"},
		{[]string{"workgroup", "work_group"}, nil, `3: unknown key "work_group"|workgroup`},
		{[]string{`role = "in"`, `roll = "in"`}, nil, `8: unknown key "roll": buffer takes name, role`},
		{onOut("sizes = [4]"), nil, `14: unknown key "sizes" in buffer: move it to the top`},
		{[]string{`"plain"`, `"a\u001b[2J"`}, nil, `1: name "a\x1b[2J" must be`},
		{[]string{`name = "plain"`, `group = "vp9"`}, nil, "1: a group shares one frame"},
		{[]string{`name = "plain"`, "sizes = [\n4,\n0]"}, nil, "3: sizes is 0"},
		{[]string{`name = "plain"`, "granule = 4\nsizes = [6]"}, nil, "2: size 6 must be a multiple"},
		{[]string{`name = "plain"`, "sizes = '4K..1K'"}, nil, "1: sizes: the range"},
		{[]string{`name = "plain"`, "sizes = [4294967297]"}, nil, `5: at n = 4294967297, push "n" is 4294967297, over the limit`},
		{[]string{`"out"`, `"output"`}, nil, `12: role is "output": choose from in, out`},
		{[]string{`role = "out"`, ""}, nil, "10: role is missing"},
		{[]string{`name = "b"`, `name = "a"`}, nil, "10: two buffers are called a"},
		{[]string{`bytes = "n"`, `bytes = "8 * blocks"`}, nil, `9: bytes "8 * blocks": blocks is unknown`},
		{[]string{`bytes = "n"`, `bytes = "n - 1"`}, nil, `9: at n = 1, bytes "n - 1" is 0`},
		{[]string{"ceil(n / 4)", "(n + 3) / 4"}, nil, "4: at n = 2|round it with ceil()"},
		{[]string{`grid = "ceil(n / 4)"`, ""}, nil, "1: grid is missing"},
		{[]string{"ceil(n / 4)", "1", `"n"`, "4", `"n"`, "4", `"n"`, "4"}, nil, "1: nothing depends on n"},
		{onIn(`type = "f32"`), nil, "10: at n = 1|it counts bytes"},
		{onIn(`fill = "zero"`), nil, `9: there is no file zero|"zeros"`},
		{append(onIn(`fill = "k.cl"`), `name = "plain"`, "sizes = [1000]"), nil, "10: at n = 1000|k.cl holds only"},
		{onOut(`fill = "zeros"`), nil, `14: an out buffer|"inplace"`},
		{onOut("tolerance = 1e-5"), nil, "14: tolerance must be a table"},
		{onOut("tolerance.share = 5"), nil, "14: share is the fraction"},
		{onOut("type = 'f32'\ntolerance.relative = 5"), nil, "15: a relative tolerance of 5"},
		{onOut("type = 'f32'\ntolerance.absolute = nan"), nil, "15: absolute is nan"},
		{onOut(`expect = "k.cl"`), nil, "14: expect holds the answer for the largest of sizes"},
		{append(onOut(`expect = "k.cl"`), `name = "plain"`, "sizes = 4"), nil, "6: a is random"},
		{slices.Concat(onOut(`expect = "k.cl"`), onIn(`fill = "zeros"`), []string{`name = "plain"`, "sizes = 4"}), nil, "15: k.cl has 61 bytes, but b has 4"},
		{[]string{`"out"`, `"scratch"`}, nil, "16: the reference has nothing to check"},
		{params("cache = [1]"), nil, "7: the name cache is taken"},
		{params("WG = []"), nil, "7: WG has no values"},
		{params("WG = [1, 2]"), nil, "7: no source and no expression uses WG"},
		{onOut("[[pass]]\nname = 'p'\nbuffers = ['c']"), nil, `16: no buffer is called "c"`},
		{onOut("[[pass]]\nname = 'p'\n[[pass]]\nname = 'q'\ncuda = 'k.cl'"), nil, "16: only one of the passes p and q has a source for cuda"},
		{[]string{`opencl = "k.cl"`, ""}, nil, "1: there is no source"},
		{[]string{"k.cl", "gone.cl"}, nil, "2: there is no file gone.cl (paths are relative"},
		{[]string{"k.cl", "."}, nil, "2: . is empty or not a file"},
		{[]string{`name = "plain"`, `entry = "sub"`}, nil, "1: k.cl has no kernel sub: it has add"},
		{nil, files{"k.cl": "kernel void f(int a) {}\n// kernel void no() {}\n__kernel void g(int a) {}"}, "2: add entry|it has f, g"},
		{[]string{`opencl = "k.cl"`, `vulkan = "k.spv"`}, files{"k.spv": plainShader}, "2: k.spv: not a SPIR-V binary"},
		{vulkan, shader("b[0] =", "c[0] ="), "2: k.comp does not compile|k.comp:6"},
		{vulkan, shader("binding = 1", "binding = 2"), "2: k.comp: the shader uses binding 2, but 2 buffers are bound"},
		{vulkan, shader("binding = 1", "binding = 0"), "10: no shader has a binding for the buffer b"},
		{vulkan, shader("uint n;", "uint n, m;"), "2: k.comp: the shader declares 8 bytes of push constants"},
		{vulkan, shader("x = 4", "x = 8"), "3: workgroup is [4 1 1], but k.comp declares [8 1 1]"},
		{append(params("WG = { values = [4], constant_id = 7 }"), vulkan...), nil, "7: no shader has constant_id 7"},
		{slices.Concat(params("WG = [4, 8]"), vulkan, []string{"workgroup = 4", `workgroup = "WG"`}), nil, "3: workgroup is [8 1 1]|local_size_x_id"},
		{[]string{`sources = ["k.c"]`, ""}, nil, "16: nothing says where add is"},
		{[]string{`reference = "add"`, ""}, nil, "14: [cpu] names no function"},
		{[]string{`"add"`, `"add); evil("`}, nil, "16: reference must name a function"},
		{[]string{`"add"`, `"ad"`}, nil, "16: the sources and libraries have no function ad:"},
		{[]string{`"k.c"`, "\"k.c\",\n\"bad.c\""}, files{"bad.c": "\nint x = ;"}, "16: bad.c does not build|bad.c:2"},
		{[]string{`"k.c"`, `"k.c", "more.c"`}, files{"more.c": "void gone(void); void f(void) { gone(); }"}, "14: the C code does not build|gone"},
		{[]string{"[cpu]", "[cpu]\nflags = '-fno-such-flag'"}, nil, "14: the C code does not build|no-such-flag"},
	} {
		t.Run(c.want, func(t *testing.T) {
			path := write(t, edit(t, plainFile, c.edits...), c.files)
			_, err := Load(path, t.TempDir())
			start, rest, _ := strings.Cut(c.want, "|")
			if err == nil || !strings.HasPrefix(err.Error(), path+":"+start) || !strings.Contains(err.Error(), rest) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAHugeFileIsRefused(t *testing.T) {
	_, err := Load(write(t, plainFile+strings.Repeat("#\n", maxFileBytes), nil), t.TempDir())
	if err == nil || !strings.Contains(err.Error(), "over the limit of 64 KiB") {
		t.Errorf("got %v", err)
	}
}

func TestWorkloadOfTheStarter(t *testing.T) {
	testenv.Tool(t, "cc")
	w := mustLoad(t, "starter/example")
	for _, api := range apis {
		if w.Hash(api) == "" {
			t.Errorf("no source for %s", api)
		}
	}
	equal(t, "bytes a unit", w.BytesPerUnit, 192)
	equal(t, "baseline", w.Baseline, &kernels.Baseline{Name: "average_fast"})
	equal(t, "params", w.Params, []kernels.Param{{Name: "WG", Values: []string{"64", "256"}, Open: true, Swept: true, SameAnswer: true, ConstantID: "0"}})
}

func TestDefaults(t *testing.T) {
	path := write(t, edit(t, plainFile, `name = "plain"`, "units_per_frame = 1001\ngranule = 4", `bytes = "n"`, `bytes = "1000 * n + 64"`), nil)
	renamed := filepath.Join(filepath.Dir(path), "my idct.toml")
	if err := os.Rename(path, renamed); err != nil {
		t.Fatal(err)
	}
	w := mustLoad(t, renamed)
	equal(t, "name", w.Name, "my-idct")
	equal(t, "sizes", w.Sizes, []uint64{4, 16, 64, 256, 1004, 1024, 4096, 16384, 65536, 262144})
	equal(t, "bytes a unit", w.BytesPerUnit, 1001)
	equal(t, "baseline", w.Baseline, &kernels.Baseline{Name: "add", Reference: true})
	equal(t, "the hash of no source", w.Hash(gpu.Vulkan), "")
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plainFile)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{utf16, "\ufeff" + strings.ReplaceAll(plainFile, "\n", "\r\n")} {
		equal(t, "name", mustLoad(t, write(t, text, nil)).Name, "plain")
	}
}

func TestLaterLoadsBuildNothingAndMissLaterEdits(t *testing.T) {
	path, buildDir := write(t, "vulkan = 'k.comp'\n"+plainFile, nil), t.TempDir()
	first, err := Load(path, buildDir)
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", "")
	if err := os.RemoveAll(filepath.Dir(path)); err != nil {
		t.Fatal(err)
	}
	second, err := Load(path, buildDir)
	if err != nil {
		t.Fatal(err)
	}
	for _, api := range apis {
		equal(t, "hash", second.Hash(api), first.Hash(api))
	}
	checkBaseline(t, second, 10, 1)
}

func TestLoadRunsNoCodeOfTheUsers(t *testing.T) {
	w := mustLoad(t, write(t, plainFile, files{"k.c": cFunction("add", "{}") + "__attribute__((constructor)) static void die(void) { __builtin_trap(); }"}))
	equal(t, "buffers", len(newBatch(t, w, 5).Buffers), 2)
}

func TestNoGLSLCompilerStopsOnlyVulkan(t *testing.T) {
	gpuOnly, _, _ := strings.Cut("vulkan = 'k.comp'\n"+plainFile, "[cpu]")
	both, alone := write(t, gpuOnly, nil), write(t, edit(t, gpuOnly, `opencl = "k.cl"`, ""), nil)
	t.Setenv("PATH", "")
	w := mustLoad(t, both)
	if _, err := w.Batch(kernels.Request{Size: 1, Device: &gpu.Info{API: gpu.OpenCL}}); err != nil {
		t.Error(err)
	}
	_, errBatch := w.Batch(kernels.Request{Size: 1, Device: &gpu.Info{API: gpu.Vulkan}})
	_, errLoad := Load(alone, t.TempDir())
	for _, err := range []error{errBatch, errLoad} {
		if err == nil || !strings.Contains(err.Error(), "1: k.comp needs glslangValidator or glslc") {
			t.Errorf("got %v", err)
		}
	}
}

func TestIncludesAreJoinedAndHashed(t *testing.T) {
	text := edit(t, plainFile, "k.cl", "cl/k.cl")
	sources := files{
		"cl/k.cl": "#include \"../a.h\"\n#include \"../a.h\"\n#include \"absent.h\"\nkernel void f(int a) {}",
		"a.h":     "#pragma once\n#include \"b.h\"", "b.h": "#include \"a.h\"\nint once;",
	}
	w := mustLoad(t, write(t, text, sources))
	code := compiled(t, w, kernels.Request{Size: 1, Device: &gpu.Info{API: gpu.OpenCL}})[0].Code
	if strings.Count(code, "int once;") != 1 || !strings.Contains(code, "#line 2 \"k.cl\"\n\n#include \"absent.h\"") {
		t.Errorf("got:\n%s", code)
	}
	sources["b.h"] += "int more;"
	if mustLoad(t, write(t, text, sources)).Hash(gpu.OpenCL) == w.Hash(gpu.OpenCL) {
		t.Error("a changed header left the hash as it was")
	}
}
