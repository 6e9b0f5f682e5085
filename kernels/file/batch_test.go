package file

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vkperf/gpu"
	"vkperf/gpu/testenv"
	"vkperf/kernels"
)

const marker = 0xa5

func newBatch(t *testing.T, w *kernels.Workload, size uint64) *kernels.Batch {
	t.Helper()
	batch, err := w.Batch(kernels.Request{Size: size, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return batch
}

// contents gives a buffer as its Fill or Expect makes it, over a marker.
func contents(b kernels.Buffer, write kernels.Range, marker byte) []byte {
	data := bytes.Repeat([]byte{marker}, int(b.Bytes))
	for offset := uint64(0); write != nil && offset < b.Bytes; offset += kernels.RangeBytes {
		write(offset, data[offset:min(offset+kernels.RangeBytes, b.Bytes)])
	}
	return data
}

// checkBaseline runs the CPU version, holds it against the right answer, and returns its buffers.
func checkBaseline(t *testing.T, w *kernels.Workload, size uint64, workers int) [][]byte {
	t.Helper()
	batch := newBatch(t, w, size)
	if err := batch.Prepare(); err != nil {
		t.Fatal(err)
	}
	var buffers [][]byte
	for _, b := range batch.Buffers {
		buffers = append(buffers, contents(b, b.Fill, marker))
	}
	share, err := batch.CPU(buffers, workers)
	if err != nil {
		t.Fatal(err)
	}
	for worker := range workers {
		share(worker, nil)
	}
	for i, b := range batch.Buffers {
		if b.Role == kernels.Out || b.Role == kernels.InPlace {
			if want := contents(b, b.Expect, marker); !bytes.Equal(buffers[i], want) {
				t.Errorf("%s at size %d is not the right answer", b.Name, size)
			}
		}
	}
	return buffers
}

func compiled(t *testing.T, w *kernels.Workload, request kernels.Request) (sources []gpu.Source) {
	t.Helper()
	batch, err := w.Batch(request)
	if err != nil {
		t.Fatal(err)
	}
	_, err = batch.Plan(make([]gpu.Buffer, len(batch.Buffers)), func(source gpu.Source) (gpu.Kernel, error) {
		sources = append(sources, source)
		return nil, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return sources
}

func TestTheReferenceRunsUnderEachMarker(t *testing.T) {
	w := mustLoad(t, write(t, plainFile, nil))
	const size = 2*kernels.RangeBytes + 1
	buffers := checkBaseline(t, w, size, 3)
	batch := newBatch(t, w, size)
	if err := batch.Prepare(); err != nil {
		t.Fatal(err)
	}
	for _, marker := range []byte{1, 2} {
		want := contents(batch.Buffers[1], batch.Buffers[1].Expect, marker)
		equal(t, "the last unit and its padding", want[size-1:], []byte{buffers[0][size-1] + 1, marker, marker, marker})
	}
}

func TestWorkersGetWholeGranules(t *testing.T) {
	text := "granule = 4\n" + plainFile + "baseline = 'note'\n"
	source := files{"k.c": cFunction("add", "{}") + cFunction("note", "out[i] = first")}
	for serial, want := range map[string][]byte{"": {0, 0, 0, 0, 4, 4, 4, 4}, "serial = true": make([]byte, 8)} {
		buffers := [][]byte{make([]byte, 8), bytes.Repeat([]byte{marker}, 8)}
		share, err := newBatch(t, mustLoad(t, write(t, text+serial, source)), 8).CPU(buffers, 3)
		if err != nil {
			t.Fatal(err)
		}
		allocations := testing.AllocsPerRun(100, func() {
			for worker := range 3 {
				share(worker, nil)
			}
		})
		equal(t, "each unit's first", buffers[1], want)
		equal(t, "allocations", allocations, 0)
	}
}

func TestFillFunctionsGetSeededDataAndThePush(t *testing.T) {
	text := edit(t, plainFile, `role = "in"`, "role = 'in'\nfill = 'mask()'", `["n"]`, `["n", 15]`)
	source := cFunction("add", "out[i] = in[i] + 1") + cFunction("mask", "in[i] &= ((const uint32_t *)push)[1]")
	masked := checkBaseline(t, mustLoad(t, write(t, text, files{"k.c": source})), 64, 2)[0]
	random := checkBaseline(t, mustLoad(t, write(t, plainFile, nil)), 64, 2)[0]
	for i := range random {
		random[i] &= 15
	}
	equal(t, "input", masked, random)
}

func TestCodeThatCannotBeTrusted(t *testing.T) {
	filled := []string{`role = "in"`, "role = 'in'\nfill = 'add()'"}
	floats := []string{"role = \"out\"\nbytes = \"n\"", "role = 'out'\nbytes = '4 * n'\ntype = 'f32'"}
	for _, c := range []struct {
		edits           []string
		statement, want string
	}{
		{nil, "out[i + 1] = 0", "add wrote outside the 8192 bytes of b"},
		{nil, "*(out + i - 1) = 0", "add wrote outside the 8192 bytes of b"},
		{nil, "out[i] = in[i]++", `add wrote to a, whose role is "in"`},
		{nil, "{}", "add changed no output"},
		{floats, `((float *)out)[i] = i == 5 ? __builtin_nanf("") : 1`, "add gives NaN for value 5 of b"},
		{filled, "out[i] = 1", "add also wrote to b"},
	} {
		batch := newBatch(t, mustLoad(t, write(t, edit(t, plainFile, c.edits...), files{"k.c": cFunction("add", c.statement)})), 8192)
		err := batch.Prepare()
		if err == nil {
			contents(batch.Buffers[1], batch.Buffers[1].Expect, marker)
			err = batch.Fault()
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.statement, err, c.want)
		}
	}
}

func TestAnExpectedFileAnswersOnlyItsOwnSize(t *testing.T) {
	text := "sizes = [2, 6]\n" + edit(t, plainFile, `role = "in"`, "role = 'in'\nfill = 'in.bin'", `role = "out"`, "role = 'out'\nexpect = 'out.bin'", "reference", "baseline")
	data := files{"in.bin": "abcdefg", "out.bin": "bcdefg"}
	answered := func(w *kernels.Workload) (sizes []uint64) {
		for size := uint64(1); size <= 7; size++ {
			if newBatch(t, w, size).Buffers[1].Expect != nil {
				checkBaseline(t, w, size, 1)
				sizes = append(sizes, size)
			}
		}
		return sizes
	}
	equal(t, "alone", answered(mustLoad(t, write(t, text, data))), []uint64{6})
	equal(t, "with prefix", answered(mustLoad(t, write(t, edit(t, text, "expect", "prefix = true\nexpect"), data))), []uint64{1, 2, 3, 4, 5, 6})
	equal(t, "with a reference", answered(mustLoad(t, write(t, text+"reference = 'add'", data))), []uint64{1, 2, 3, 4, 5, 6, 7})
}

func TestCasesThatAreSkipped(t *testing.T) {
	plain := mustLoad(t, write(t, plainFile, nil))
	fixed := mustLoad(t, write(t, "sizes = [4]\n"+edit(t, plainFile, "ceil(n / 4)", "1", `"n"`, "4", `"n"`, "4", `"n"`, "4"), nil))
	short := mustLoad(t, write(t, edit(t, plainFile, `role = "in"`, "role = 'in'\nfill = 'in.bin'"), files{"in.bin": "abcdefg"}))
	equal(t, "bytes at 2^31", newBatch(t, plain, 1<<31).Buffers[0].Bytes, 1<<31)
	equal(t, "the sweep of a short file", short.Sizes, []uint64{1, 4})
	for _, c := range []struct {
		w       *kernels.Workload
		request kernels.Request
		want    string
	}{
		{plain, kernels.Request{Size: 1<<32 + 1}, "over the limit of 4294967295"},
		{plain, kernels.Request{Size: 1 << 62}, "sizes up to 1099511627776"},
		{plain, kernels.Request{Size: 1, Device: &gpu.Info{API: gpu.CUDA}}, "no source for cuda"},
		{fixed, kernels.Request{Size: 8}, "its only size is 4"},
		{short, kernels.Request{Size: 8}, "in.bin holds only 7 bytes"},
	} {
		_, err := c.w.Batch(c.request)
		if reason, ok := errors.AsType[gpu.UnsupportedError](err); !ok || !strings.Contains(string(reason), c.want) {
			t.Errorf("got %v, want a skip with %q", err, c.want)
		}
	}
}

func TestParamsReachEachAPI(t *testing.T) {
	text := "vulkan = 'k.comp'\nparams = { ADD = [1, 2], WG = { values = [4], constant_id = 5 }, STEP = [3] }\n" +
		edit(t, plainFile, "workgroup = 4", "workgroup = 'WG'", `["n"]`, `["n", "STEP"]`)
	path := write(t, text, files{"k.comp": edit(t, plainShader, "x = 4", "x_id = 5", "+ n", "+ ADD"), "k.cl": "kernel void f(global int *a, global int *b, int n, int step) { b[WG] = ADD; }"})
	for _, compiler := range []string{"glslangValidator", "glslc"} {
		t.Run(compiler, func(t *testing.T) {
			tools := t.TempDir()
			for _, name := range []string{compiler, "cc", "as", "ld"} {
				if err := os.Symlink(testenv.Tool(t, name), filepath.Join(tools, name)); err != nil {
					t.Fatal(err)
				}
			}
			t.Setenv("PATH", tools)
			w := mustLoad(t, path)
			equal(t, "params", w.Params, []kernels.Param{
				{Name: "ADD", Values: []string{"1", "2"}, Swept: true, Open: true, SameAnswer: true},
				{Name: "WG", Values: []string{"4"}, Swept: true, Open: true, SameAnswer: true, ConstantID: "5"},
				{Name: "STEP", Values: []string{"3"}, Swept: true, Open: true, OnCPU: true},
			})
			source := func(api gpu.API, params map[string]string) gpu.Source {
				return compiled(t, w, kernels.Request{Size: 1, Params: params, Device: &gpu.Info{API: api}})[0]
			}
			vulkan := source(gpu.Vulkan, map[string]string{"ADD": "2", "WG": "16"})
			equal(t, "group", vulkan.Group, [3]uint32{16, 1, 1})
			equal(t, "Vulkan's constants", vulkan.Constants, []gpu.Constant{{ID: 5, Name: "constant5", Value: 16}})
			equal(t, "a macro changes the SPIR-V", vulkan.Code != source(gpu.Vulkan, map[string]string{"ADD": "1"}).Code, true)
			equal(t, "OpenCL's macros", strings.HasPrefix(source(gpu.OpenCL, map[string]string{"ADD": "2"}).Code, "#define ADD 2\n#define WG 4\n#line"), true)
		})
	}
}

func TestLibraries(t *testing.T) {
	add := cFunction("add", "out[i] = in[i] + 1")
	check := func(t *testing.T, path string) {
		t.Helper()
		buffers := checkBaseline(t, mustLoad(t, path), 9, 2)
		equal(t, "the last byte", buffers[1][8], buffers[0][8]+1)
	}
	t.Run("static and hidden", func(t *testing.T) {
		path := write(t, edit(t, plainFile, `sources = ["k.c"]`, `libraries = ["libk.a", "-lm"]`), nil)
		runIn(t, path, "cc", "-c", "-fvisibility=hidden", "k.c")
		runIn(t, path, "ar", "rc", "libk.a", "k.o")
		check(t, path)
	})
	t.Run("shared, under another name, with and without a compiler", func(t *testing.T) {
		path := write(t, edit(t, plainFile, `sources = ["k.c"]`, `libraries = "libk.so"`), nil)
		runIn(t, path, "cc", "-shared", "-fPIC", "-Wl,-soname,libk.so.7", "-o", "libk.so", "k.c")
		check(t, path)
		t.Setenv("PATH", "")
		check(t, path)
	})
	t.Run("C++ with its standard library, beside the header", func(t *testing.T) {
		testenv.Tool(t, "c++")
		const code = `#include <algorithm>
#include <span>
#include <vector>
#include "vkperf.h"
void add(void *const *buffers, const void *, uint64_t first, uint64_t count) {
    std::span in(static_cast<uint8_t *>(buffers[0]) + first, count);
    std::vector<uint8_t> copy(in.begin(), in.end());
    try { copy.at(count); } catch (const std::exception &) {
        std::ranges::transform(copy, static_cast<uint8_t *>(buffers[1]) + first, [](uint8_t x) { return x + 1; });
    }
}`
		check(t, write(t, edit(t, plainFile, `"k.c"`, `"k.cpp"`)+`flags = "-std=c++20"`, files{"k.cpp": code}))
	})
	for crateType, library := range map[string]string{"staticlib": "libk.a", "cdylib": "libk.so"} {
		t.Run("Rust "+crateType, func(t *testing.T) {
			const code = `#[repr(C)] pub struct Batch { n: u64, w: u64, h: u64, size: u32, step: i64 }
#[no_mangle]
pub unsafe extern "C" fn add(buffers: *const *mut u8, push: *const Batch, first: u64, count: u64) {
    let part = |i| std::slice::from_raw_parts_mut((*buffers.add(i)).add(first as usize), count as usize);
    let sums: Vec<u8> = part(0).iter().map(|x| x.wrapping_add(((*push).step + (*push).size as i64) as u8)).collect();
    part(1).copy_from_slice(&sums);
}`
			text := edit(t, plainFile, `sources = ["k.c"]`, "values.step = -8\nlibraries = '"+library+"'", `push = ["n"]`, "values.argument2 = 'n'")
			path := write(t, text, files{"k.rs": code, "k.cl": "kernel void add(global uchar *a, global uchar *b, uint) {}"})
			runIn(t, path, testenv.Tool(t, "rustc"), "-O", "--crate-type", crateType, "k.rs")
			check(t, path)
		})
	}
	t.Run("odd names, flags and CC", func(t *testing.T) {
		t.Setenv("CC", "cc -DONE=1")
		text := edit(t, plainFile, `["k.c"]`, `["-o $(x).c"]`) + `flags = ["-Iinc", "-DZERO=(0 * 2)", "-Wall", "-Werror"]`
		check(t, write(t, text, files{"-o $(x).c": "#include <h.h>\n" + edit(t, add, "+ 1", "+ STEP"), "inc/h.h": "#define STEP (ONE + ZERO)"}))
	})
}

func bytesOf(value any) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, value)
	return data
}

func TestTolerance(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for _, c := range []struct {
		want, got float64
		near      bool
	}{
		{100, 101, true}, {100, 102, false}, {-100, -101, true}, {0, 0.5, true}, {0, -0.6, false},
		{1, nan, false}, {nan, 1, false}, {nan, nan, false}, {inf, 1, false}, {1, inf, false}, {inf, -inf, false},
	} {
		if got := (&tolerance{relative: 0.01, absolute: 0.5}).near(f64, bytesOf(c.want), bytesOf(c.got)); got != c.near {
			t.Errorf("near(%g, %g) = %t", c.want, c.got, got)
		}
	}
}

func TestRandomFloatsSpreadFromZeroToOne(t *testing.T) {
	for _, name := range []string{"f16", "bf16", "f32", "f64"} {
		e, _ := elementNamed(name)
		sum := 0.0
		const count = 10000
		data := make([]byte, count*e.bytes)
		e.random(1)(0, data)
		for ; len(data) > 0; data = data[e.bytes:] {
			x := e.number(data)
			sum += x
			if !(x >= 0 && x < 1) {
				t.Fatalf("%s: %g", name, x)
			}
		}
		if math.Abs(sum/count-0.5) > 0.02 {
			t.Errorf("%s: the mean is %g", name, sum/count)
		}
	}
}
