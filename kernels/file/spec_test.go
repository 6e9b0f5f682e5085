package file

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"vkperf/gpu"
	"vkperf/gpu/abi"
	"vkperf/kernels"
)

func readFile(tb testing.TB, path string) string {
	tb.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return string(content)
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestFormat1KeepsItsMeaning(t *testing.T) {
	s, err := parse([]byte(readFile(t, "testdata/format1.toml")))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "names", []string{s.name, s.unit, s.group}, []string{"every-key", "row", "codec"})
	equal(t, "numbers", []uint64{s.unitsPerFrame, s.granule}, []uint64{1080, 2})
	equal(t, "sizes", s.listed, []extent{{n: 4}, {n: 8}})
	equal(t, "binding by name", s.byName, false)
	equal(t, "bytes_per_unit", s.bytesPerUnit, 12.5)
	equal(t, "params", s.params, []param{{word{"WG", 21}, []string{"4", "8"}, true, 3, true}, {word{"UNROLL", 22}, []string{"1", "2"}, true, 0, false}})

	for i := range s.buffers {
		s.buffers[i].fill.file.length = 100
		s.buffers[i], err = (survey{}).complete(s.buffers[i], i, s.byName)
		if err != nil {
			t.Fatal(err)
		}
	}
	got, err := s.shape(variables{"n": "8", "WG": "4"})
	if err != nil {
		t.Fatal(err)
	}
	push := []uint32{8, math.MaxUint32, 255, math.Float32bits(0.5), math.Float32bits(0.125)}
	equal(t, "shape", got, shape{
		bytes:    []uint64{100, 48, 4, 32, 7},
		texels:   make([][3]uint32, 5),
		launches: []launch{{[3]uint32{4, 2, 1}, [3]uint32{2, 1, 1}, push}, {[3]uint32{1, 1, 1}, [3]uint32{1, 8, 3}, nil}},
		push:     push,
	})

	type summary struct {
		role                   kernels.Role
		element                element
		random                 bool
		function, file, expect string
	}
	var buffers []summary
	for _, b := range s.buffers {
		buffers = append(buffers, summary{b.role, b.element, b.fill.random, b.fill.function.text, b.fill.file.text, b.expect.text})
	}
	equal(t, "buffers", buffers, []summary{
		{kernels.In, u8, false, "", "a.bin", ""},
		{kernels.InPlace, element{abi.Signed, 2}, true, "make_b", "", ""},
		{kernels.Scratch, u8, true, "", "", ""},
		{kernels.Out, f32, false, "", "", "d.bin"},
		{kernels.In, u8, false, "", "", ""},
	})
	equal(t, "tolerance", s.buffers[3].tolerance, &tolerance{relative: 1e-5, absolute: 1e-9})
	equal(t, "prefix and serial", s.buffers[3].prefix && s.cpu.serial, true)

	one, two := s.passes[0], s.passes[1]
	equal(t, "passes", []string{one.name, one.entry.text, two.name, two.entry.text}, []string{"one", "first", "two", "second"})
	equal(t, "bindings", [][]int{one.buffers, two.buffers}, [][]int{{0, 1, 2, 3, 4}, {3, 1}})
	equal(t, "sources", one.sources, map[gpu.API]word{gpu.Vulkan: {"k.spv", 11}, gpu.OpenCL: {"k.cl", 12}, gpu.CUDA: {"k.cu", 13}, gpu.HIP: {"k.hip", 14}})
	equal(t, "a pass's own source", two.sources[gpu.HIP].text, "two.hip")
	equal(t, "C files", append(s.cpu.sources, s.cpu.libraries...), []word{{"k.c", 73}, {"k.S", 73}, {"libk.a", 74}, {"libk.so", 74}, {"-lz", 74}})
	equal(t, "flags", s.cpu.flags, []string{"-O2", "-DFAST"})
	equal(t, "functions", s.cpu.functions(s.buffers), []word{{"k_c", 76}, {"k_simd", 77}, {"make_b", 34}})
}

// FuzzParse builds and runs nothing.
func FuzzParse(f *testing.F) {
	examples, err := filepath.Glob("../../docs/examples/*/kernel.toml")
	if err != nil {
		f.Fatal(err)
	}
	for _, path := range append(examples, "testdata/format1.toml", "starter/example/kernel.toml") {
		f.Add(readFile(f, path))
	}
	f.Add("opencl='k'\nworkgroup=1\ngrid='n/(n-2)'\nbuffer=[{name='a',role='out',bytes='n*n*n*n'}]\ncpu.sources='a'\ncpu.baseline='f'")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := parse([]byte(text))
		for i := 0; err == nil && i < len(s.buffers); i++ {
			s.buffers[i], err = survey{}.complete(s.buffers[i], i, s.byName)
		}
		if err == nil {
			var sizes []extent
			sizes, err = s.sweep()
			if err == nil {
				s.perUnit(sizes[0], defaults(s.params))
				return
			}
		}
		if m, ok := errors.AsType[*mistake](err); !ok || m.line < 1 || m.line > 1+strings.Count(text, "\n") {
			t.Fatalf("the error is on no line of the file: %v", err)
		}
	})
}
