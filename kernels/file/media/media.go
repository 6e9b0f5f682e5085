// Package media reads pictures from PNG, y4m and raw planar YUV files.
package media

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxPixels refuses a header that would take more memory than any frame does.
const maxPixels = 1 << 28

// A Plane is a grid of pixels, each of one or more samples.
type Plane struct {
	Name           string // a letter for each channel: y, uv, rgba
	Width, Height  int
	ShiftX, ShiftY int // how many times the picture's size is halved
	Depth          int // bits in a sample
	Samples        []uint16
}

// A Picture is one frame.
type Picture struct {
	Width, Height int
	Planes        []Plane
	Frames        int // in its file
}

// Options say what a file does not.
type Options struct {
	Frame         int    // counted from 0
	Width, Height int    // of raw YUV
	Pixels        string // of raw YUV, in FFmpeg's words: yuv420p, yuv422p10le, nv12, gray
}

// IsPicture reports whether a file is read as pictures, rather than as bytes.
func IsPicture(name string, options Options) bool {
	return options.Pixels != "" || slices.Contains([]string{".png", ".y4m"}, strings.ToLower(filepath.Ext(name)))
}

func noFrame(frame, frames int) error {
	return fmt.Errorf("has no frame %d: it has %d, which count from 0", frame, frames)
}

// Read returns one frame of a file. Errors read as the rest of a sentence that begins with the file's name.
func Read(path string, options Options) (_ *Picture, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot be opened: %w", errors.Unwrap(err))
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case extension == ".png" && options.Frame > 0:
		return nil, noFrame(options.Frame, 1)
	case extension == ".png":
		return readPNG(file)
	case extension == ".y4m":
		return readY4M(file, options.Frame)
	}
	return readRaw(file, options)
}

func checkSize(width, height int) error {
	if width < 1 || height < 1 || width > maxPixels/height {
		return fmt.Errorf("has frames of %dx%d: they must have from 1 to %d pixels", width, height, maxPixels)
	}
	return nil
}

func readPNG(file io.ReadSeeker) (*Picture, error) {
	config, err := png.DecodeConfig(file)
	if err != nil {
		return nil, fmt.Errorf("is not a PNG file (%w)", err)
	}
	if err := checkSize(config.Width, config.Height); err != nil {
		return nil, err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	decoded, err := png.Decode(file)
	if err != nil {
		return nil, fmt.Errorf("is damaged (%w)", err)
	}
	plane := Plane{Name: "rgba", Width: config.Width, Height: config.Height, Depth: 8}
	switch decoded.(type) {
	case *image.Gray:
		plane.Name = "y"
	case *image.Gray16:
		plane.Name, plane.Depth = "y", 16
	case *image.RGBA64, *image.NRGBA64:
		plane.Depth = 16
	}
	plane.Samples = make([]uint16, 0, plane.Width*plane.Height*len(plane.Name))
	for y := range plane.Height {
		for x := range plane.Width {
			samples := straight(decoded.At(x, y))
			for _, sample := range samples[:len(plane.Name)] {
				plane.Samples = append(plane.Samples, sample>>(16-plane.Depth))
			}
		}
	}
	return &Picture{plane.Width, plane.Height, []Plane{plane}, 1}, nil
}

// straight gives 16-bit channels as the file has them. Color.RGBA would multiply them by alpha.
func straight(c color.Color) [4]uint16 {
	if c, ok := c.(color.NRGBA); ok {
		return [4]uint16{257 * uint16(c.R), 257 * uint16(c.G), 257 * uint16(c.B), 257 * uint16(c.A)}
	}
	wide := color.NRGBA64Model.Convert(c).(color.NRGBA64)
	return [4]uint16{wide.R, wide.G, wide.B, wide.A}
}

// Plane interleaves the channels that name has a letter for, such as "y", "uv" or "bgra".
// A 1 after the first stands for a channel at its greatest value.
func (p *Picture) Plane(name string) (Plane, error) {
	var result Plane
	for i, letter := range name {
		if letter == '1' && i > 0 {
			for at := i; at < len(result.Samples); at += len(name) {
				result.Samples[at] = 1<<result.Depth - 1
			}
			continue
		}
		index := slices.IndexFunc(p.Planes, func(plane Plane) bool { return strings.ContainsRune(plane.Name, letter) })
		if index < 0 {
			return result, fmt.Errorf("has no channel %c, only %s", letter, p.Channels())
		}
		from := p.Planes[index]
		if i == 0 {
			result = from
			result.Name, result.Samples = name, make([]uint16, from.Width*from.Height*len(name))
		} else if from.Width != result.Width || from.Height != result.Height {
			return result, fmt.Errorf("has planes of different sizes, so %s cannot share one", name)
		}
		channel := strings.IndexRune(from.Name, letter)
		for pixel := range from.Width * from.Height {
			result.Samples[pixel*len(name)+i] = from.Samples[pixel*len(from.Name)+channel]
		}
	}
	return result, nil
}

// Channels lists the picture's letters, for a message.
func (p *Picture) Channels() (letters string) {
	for _, plane := range p.Planes {
		letters += plane.Name
	}
	return strings.Join(strings.Split(letters, ""), ", ")
}

// Pixel returns the samples at a place. The plane repeats beyond its edges.
func (p *Plane) Pixel(x, y int) []uint16 {
	return p.Samples[(y%p.Height*p.Width+x%p.Width)*len(p.Name):][:len(p.Name)]
}

// SizeIn returns the plane's size in a picture of another size.
func (p *Plane) SizeIn(width, height int) (int, int) {
	return -(-width >> p.ShiftX), -(-height >> p.ShiftY)
}
