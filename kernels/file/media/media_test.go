package media

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func encoded(t *testing.T, picture image.Image) string {
	t.Helper()
	var data bytes.Buffer
	if err := png.Encode(&data, picture); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestRead(t *testing.T) {
	translucent, deep := image.NewNRGBA(image.Rect(0, 0, 1, 1)), image.NewGray16(image.Rect(0, 0, 1, 1))
	translucent.Set(0, 0, color.NRGBA{R: 200, G: 101, B: 3, A: 1})
	deep.Set(0, 0, color.Gray16{Y: 0x1234})
	const odd = "YUV4MPEG2 W3 H1 F30:1 Ip C420jpeg XYSCSS=420JPEG\nFRAME\nabcdefgFRAME Ip\nABCDEFG"
	for _, c := range []struct {
		name, content string
		options       Options
		plane, want   string
	}{
		{"a.png", encoded(t, translucent), Options{}, "bgra", "1x1 [3 101 200 1]"},
		{"a.PNG", encoded(t, deep), Options{}, "yy1", "1x1 [4660 4660 65535]"},
		{"a.y4m", odd, Options{}, "y", "3x1 [97 98 99]"},
		{"a.y4m", odd, Options{Frame: 1}, "vu", "2x1 [70 68 71 69]"},
		{"a.y4m", "YUV4MPEG2 W1 H1 C444p10\nFRAME\n\x01\x02\x03\x00\x04\x00", Options{}, "yuv", "1x1 [513 3 4]"},
		{"a.yuv", "abcdefABCDEF", Options{Frame: 1, Width: 2, Height: 2, Pixels: "nv12"}, "v", "1x1 [70]"},

		{"a.y4m", odd, Options{Frame: 2}, "y", "has no frame 2: it has 2"},
		{"a.y4m", odd, Options{}, "yu", "planes of different sizes"},
		{"a.y4m", odd, Options{}, "r", "has no channel r, only y, u, v"},
		{"a.y4m", odd[:len(odd)-1], Options{Frame: 1}, "y", "ends in the middle of a frame"},
		{"a.y4m", "YUV4MPEG2 W999999 H999999\nFRAME\n", Options{}, "y", "has frames of 999999x999999"},
		{"a.y4m", "abc", Options{}, "y", "is not a y4m file"},
		{"a.png", "abc", Options{}, "y", "is not a PNG file"},
		{"a.yuv", "abcdefg", Options{Width: 2, Height: 2, Pixels: "yuv420p"}, "y", "no whole number of 2x2 yuv420p frames"},
		{"a.yuv", "abcdef", Options{Width: 2, Height: 2, Pixels: "yuyv"}, "y", `has pixels "yuyv"`},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		if err := os.WriteFile(path, []byte(c.content), 0o600); err != nil {
			t.Fatal(err)
		}
		var plane Plane
		picture, err := Read(path, c.options)
		if err == nil {
			plane, err = picture.Plane(c.plane)
		}
		if got := fmt.Sprintf("%dx%d %v %v", plane.Width, plane.Height, plane.Samples, err); !strings.Contains(got, c.want) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
