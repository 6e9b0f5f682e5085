package file

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"vkperf/kernels"
)

const clip = "YUV4MPEG2 W2 H2 C420\nFRAME\nabcdUVFRAME\nefghXY"

func filled(t *testing.T, top, table string, size uint64) ([]byte, error) {
	t.Helper()
	text := "opencl = 'k.cl'\nworkgroup = 1\ngrid = 'n'\n" + top + "\n" + table + "\nname = 'a'\nrole = 'in'\n"
	w, err := Load(write(t, text, files{"k.cl": "kernel void f(global uchar *a) {}", "clip.y4m": clip, "clip.yuv": "abcdUV"}), t.TempDir())
	if err != nil {
		return nil, err
	}
	batch := newBatch(t, w, size)
	if err := batch.Prepare(); err != nil {
		return nil, err
	}
	b := batch.Buffers[0]
	return contents(b, b.Fill, marker)[:b.Bytes-b.Padding], nil
}

func TestFills(t *testing.T) {
	for _, c := range []struct {
		top, table string
		size       uint64
		want       string
	}{
		{"", "[[buffer]]\nbytes = 'n'\nfill = 'clip.y4m'", 9, "abcdUVefg"},
		{"", "[[buffer]]\nbytes = 'n'\nfill = { file = 'clip.y4m', plane = 'y' }", 6, "abcdef"},
		{"sizes = '4x2'", "[[buffer]]\nbytes = '3 * n / 2'\nfill = 'clip.y4m'", 8, "ababcdcdUUVV"},
		{"sizes = '3x1'", "[[image]]\nformat = 'r8'\nfill = { file = 'clip.y4m', frame = 1 }", 3, "efe"},
		{"sizes = '1x1'", "[[image]]\nformat = 'r16'\nfill = 'clip.y4m'", 1, "aa"},
		{"sizes = '1x1'", "[[image]]\nformat = 'r32f'\nfill = 'clip.y4m'", 1, string(bytesOf(float32('a') / 255))},
		{"sizes = '1x2'", "[[image]]\nformat = 'rg8ui'\nfill = { file = 'clip.yuv', size = '2x2', pixels = 'yuv420p', plane = 'uv' }", 2, "UVUV"},
		{"", "[[buffer]]\nbytes = 'n'\nfill = 'clip.yuv'", 5, "abcdU"},
		{"", "[[buffer]]\nbytes = '2 * n'\ntype = 'i16'\nfill = [-1, 'n']", 3, string(bytesOf([]int16{-1, 3, -1}))},
		{"", "[[buffer]]\nbytes = '2 * n'\ntype = 'f16'\nfill = 1.5", 1, "\x00\x3e"},
		{"", "[[buffer]]\nbytes = '2 * n'\ntype = 'bf16'\nfill = 1.5", 1, "\xc0\x3f"},

		{"sizes = '2x2'", "[[image]]\nformat = 'rgba8'\nfill = 'clip.y4m'", 4, "error: takes 4 of the channels of clip.y4m (y, u, v)"},
		{"sizes = '2x2'", "[[buffer]]\nbytes = '2 * n'\nfill = 'clip.y4m'", 4, "error: a has 8 bytes at 2x2, and clip.y4m gives 6"},
		{"", "[[buffer]]\nbytes = 'n'\nfill = { file = 'clip.yuv', plane = 'y' }", 1, "error: pixels is missing"},
		{"sizes = '1x2'", "[[image]]\nformat = 'r8'\nfill = 'clip.yuv'", 2, "error: clip.yuv does not tell its size"},
		{"sizes = '1x2'", "[[buffer]]\nbytes = 'n'\nfill = 'frame.JPG'", 2, "error: does not decode frame.JPG"},
		{"", "[[buffer]]\nbytes = 'n'\nfill = { min = 2, max = 1 }", 1, "error: is less than min"},
	} {
		got, err := filled(t, c.top, c.table, c.size)
		if problem, isError := strings.CutPrefix(c.want, "error: "); isError && (err == nil || !strings.Contains(err.Error(), problem)) || !isError && string(got) != c.want {
			t.Errorf("%s: got %q, %v", c.table, got, err)
		}
	}
}

func TestRandomValuesKeepToTheirBounds(t *testing.T) {
	data, err := filled(t, "", "[[buffer]]\nbytes = 'n'\ntype = 'i8'\nfill = { min = -1, max = 1 }", 100)
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(data)
	equal(t, "values", slices.Compact(data), []byte{0, 1, 0xff})
}

func TestRankFollowsTheOrderOfValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := rapid.SampledFrom(elements).Draw(t, "type")
		a, b := bytesOf(rapid.Uint64().Draw(t, "a")), bytesOf(kernels.Random(rapid.Uint64().Draw(t, "b"), 0))
		if e.number(a) < e.number(b) && e.rank(a) >= e.rank(b) || e.number(a) > e.number(b) && e.rank(a) <= e.rank(b) {
			t.Fatalf("%s and %s have the ranks %d and %d", e.show(a), e.show(b), e.rank(a), e.rank(b))
		}
	})
}

func TestToleranceOfIntegersAndInULPs(t *testing.T) {
	i16, f16 := elements[3], elements[8]
	for _, c := range []struct {
		tolerance
		element
		want, got any
		near      bool
	}{
		{tolerance{absolute: 1}, u8, uint8(0), uint8(1), true},
		{tolerance{absolute: 1}, u8, uint8(0), uint8(255), false},
		{tolerance{absolute: 1}, i16, int16(0), int16(-1), true},
		{tolerance{absolute: 1}, i64, int64(1 << 62), int64(1<<62 + 2), false},
		{tolerance{ulps: 2}, f32, uint32(0x3f800000), uint32(0x3f7ffffe), true},
		{tolerance{ulps: 2}, f32, uint32(0x3f800000), uint32(0x3f800003), false},
		{tolerance{ulps: 2}, f16, uint16(0x0001), uint16(0x8001), true},
		{tolerance{ulps: 2}, f16, uint16(0x7bff), uint16(0x7c00), false}, // the largest, and infinity
	} {
		if got := c.tolerance.near(c.element, bytesOf(c.want), bytesOf(c.got)); got != c.near {
			t.Errorf("%+v", c)
		}
	}
}
