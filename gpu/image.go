package gpu

import (
	"fmt"
	"maps"
	"slices"

	"vkperf/gpu/abi"
)

// An Image describes a Buffer that kernels take as an image. To Copy, Write and
// Read it is its texels, packed row after row with no padding. It has no windows
// and no Fill. It lives OnDevice, or is Mapped, and HostRows then finds its texels.
type Image struct {
	Shape  abi.Shape
	Size   [3]uint32 // 1 on the axes that the shape lacks
	Format Format

	Storage, Sampled bool // how kernels bind it
}

// Bytes is the size of the packed texels, which need not be a multiple of 4.
func (i Image) Bytes() uint64 {
	return uint64(i.Size[0]) * uint64(i.Size[1]) * uint64(i.Size[2]) * uint64(i.Format.Texel().Bytes)
}

// A Box is a block of an image's texels, which begins Skip bytes into a run of packed ones.
type Box struct {
	Origin, Size [3]uint32
	Skip         uint64
}

// Boxes covers a run of the packed bytes, which are whole texels, with at most five boxes.
func (i Image) Boxes(offset, size uint64) (boxes []Box) {
	texel := uint64(i.Format.Texel().Bytes)
	strides := [3]uint64{1, uint64(i.Size[0]), uint64(i.Size[0]) * uint64(i.Size[1])}
	for at, end := offset/texel, (offset+size)/texel; at < end; {
		box := Box{Size: [3]uint32{1, 1, 1}, Skip: at*texel - offset}
		axis := 2 // the coarsest along which a whole step fits
		for at%strides[axis] != 0 || end-at < strides[axis] {
			axis--
		}
		for a, stride := range strides {
			box.Origin[a] = uint32(at / stride % uint64(i.Size[a]))
		}
		copy(box.Size[:axis], i.Size[:])
		box.Size[axis] = uint32(min((end-at)/strides[axis], uint64(i.Size[axis]-box.Origin[axis])))
		boxes = append(boxes, box)
		at += uint64(box.Size[axis]) * strides[axis]
	}
	return boxes
}

func (i Image) String() string {
	sizes := fmt.Sprint(i.Size[0])
	for _, size := range i.Size[1:i.Shape.Axes()] {
		sizes += fmt.Sprint("x", size)
	}
	return fmt.Sprintf("%s %s image of %s", i.Format, i.Shape, sizes)
}

// An ImageDevice is a Device that has images.
type ImageDevice interface {
	// NewImage returns an UnsupportedError for a format or size that the device lacks, or lacks in that memory.
	NewImage(image Image, memory Memory) (Buffer, error)
}

// NewImage allocates an image on a device that has them.
func NewImage(device Device, image Image, memory Memory) (Buffer, error) {
	if maker, ok := device.(ImageDevice); ok {
		return maker.NewImage(image, memory)
	}
	return nil, Unsupported("vkperf binds no images on %s: take a pointer to the texels", device.Info().API)
}

// A Format is GLSL's name of an image format, such as rgba8 or r32f.
type Format string

// An Encoding says what the bits of a channel mean.
type Encoding int

// The encodings of a channel.
const (
	Unorm Encoding = iota // 0 to 1
	Snorm                 // -1 to 1
	Uint
	Sint
	Sfloat
)

// A Texel is the layout of one pixel.
type Texel struct {
	Channels string // in the order of memory: r, rg, rgba or bgra
	Bytes    int
	Encoding Encoding
	Packed   bool // its channels share one 32-bit word
}

// Integers reports whether kernels see the channels as integers, and not as floats.
func (t Texel) Integers() bool { return t.Encoding == Uint || t.Encoding == Sint }

var texels = func() map[Format]Texel {
	all := map[Format]Texel{
		"bgra8":          {"bgra", 4, Unorm, false},
		"rgb10_a2":       {"rgba", 4, Unorm, true},
		"rgb10_a2ui":     {"rgba", 4, Uint, true},
		"r11f_g11f_b10f": {"rgb", 4, Sfloat, true},
		"r64ui":          {"r", 8, Uint, false},
		"r64i":           {"r", 8, Sint, false},
	}
	for suffix, kind := range map[string]struct {
		encoding Encoding
		bits     []int
	}{"": {Unorm, []int{8, 16}}, "_snorm": {Snorm, []int{8, 16}}, "ui": {Uint, []int{8, 16, 32}}, "i": {Sint, []int{8, 16, 32}}, "f": {Sfloat, []int{16, 32}}} {
		for _, channels := range []string{"r", "rg", "rgba"} {
			for _, bits := range kind.bits {
				all[Format(fmt.Sprint(channels, bits, suffix))] = Texel{channels, len(channels) * bits / 8, kind.encoding, false}
			}
		}
	}
	return all
}()

// Formats lists every format.
func Formats() []Format { return slices.Sorted(maps.Keys(texels)) }

// Texel returns the zero value for a name that is no format.
func (f Format) Texel() Texel { return texels[f] }

// A Sampler says how an image is read between and beyond its texels.
type Sampler struct {
	Linear       bool // it filters; otherwise it takes the nearest texel
	Edge         Edge
	Unnormalized bool // coordinates count texels, and do not run from 0 to 1
}

// An Edge is what a Sampler finds outside the image.
type Edge int

// The edges. An Unnormalized sampler takes only the first two.
const (
	ClampToEdge   Edge = iota
	ClampToBorder      // transparent black
	Repeat
	MirroredRepeat
)
