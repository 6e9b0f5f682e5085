package verify

import (
	"bytes"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"vkperf/gpu"
	"vkperf/kernels"
)

func TestAWrongImageIsSavedWithAPictureOfWhereItDiffers(t *testing.T) {
	want, got := []byte{10, 20, 30, 40}, gpu.HostBuffer{10, 21, 30, 90}
	declared := kernels.Buffer{
		Name: "out", Role: kernels.Out, Bytes: 4, ElementBytes: 1, Pixels: &gpu.Image{Size: [3]uint32{2, 2, 1}, Format: "r8"},
		Expect: func(_ uint64, data []byte) { copy(data, want) },
		Near:   func(want, got []byte) bool { return got[0]-want[0] == 1 },
	}
	v := New(nil)
	v.SaveDir = t.TempDir()
	if _, _, err := v.check(output{&kernels.Workload{Name: "k"}, kernels.Request{Size: 4}, &kernels.Batch{}, declared, got, FirstMarker}); err == nil {
		t.Fatal("it passed")
	}
	read := func(ending string) []byte {
		name := "k-cpu-4-out." + ending
		data, err := os.ReadFile(filepath.Join(v.SaveDir, name))
		if err != nil || !IsSaved(name) {
			t.Fatal(name, err)
		}
		return data
	}
	if !bytes.Equal(read("expected.bin"), want) || !bytes.Equal(read("actual.bin"), got) {
		t.Error("the saved bytes are not the outputs")
	}
	grey := func(level uint8) color.RGBA { return color.RGBA{R: level, G: level, B: level, A: 255} }
	for ending, pixels := range map[string][]color.RGBA{
		"differences.png": {differenceColours[0], differenceColours[1], differenceColours[0], differenceColours[2]},
		"actual.png":      {grey(10), grey(21), grey(30), grey(90)},
	} {
		picture, err := png.Decode(bytes.NewReader(read(ending)))
		if err != nil {
			t.Fatal(err)
		}
		for i, pixel := range pixels {
			if picture.At(i%2, i/2) != pixel {
				t.Errorf("%s has %v at pixel %d", ending, picture.At(i%2, i/2), i)
			}
		}
	}
}
