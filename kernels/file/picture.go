package file

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"vkperf/gpu"
	"vkperf/kernels/file/media"
	"vkperf/kernels/file/source"
)

// undecoded are the endings of picture and video files whose bytes are not their pixels.
var undecoded = strings.Fields(".jpg .jpeg .bmp .gif .tif .tiff .tga .webp .avif .heic .jxl .exr .hdr .dpx .pgm .ppm .pnm .pam .pfm .dds .ktx .ktx2 .npy " +
	".mp4 .mov .mkv .webm .avi .ivf")

// checkIsPixels refuses a file that would give a frame noise or sheared rows, on which the kernel would still verify.
func (f dataFile) checkIsPixels() error {
	const ownBytes = "To give the kernel the file's own bytes, rename it to end in .bin"
	switch ending := strings.ToLower(filepath.Ext(f.text)); {
	case slices.Contains(undecoded, ending):
		return mistakeAt(f.line, "vkperf does not decode %s: convert it to PNG or y4m. %s", f.text, ownBytes)
	case !f.isPicture() && slices.Contains([]string{".yuv", ".nv12"}, ending):
		return mistakeAt(f.line, `%s does not tell its size or its layout: write fill = { file = %[1]q, size = "1920x1080", pixels = "yuv420p" }. %s`, f.text, ownBytes)
	}
	return nil
}

// measure finds a data file's length, and any reason that it cannot serve a buffer.
func (k *kernel) measure(file dataFile, b buffer) (dataFile, error) {
	length, err := k.Length(file.text)
	if err != nil || !file.isPicture() {
		file.length = length
		return file, err
	}
	// A picture is decoded once in a run to learn this, and not in every process.
	kept, err := k.Keep(fmt.Sprintf("length %+v %s", file, b.name), func() ([]byte, error) {
		picture, planes, err := k.planes(file, b, file.Frame)
		if err != nil {
			return nil, err
		}
		var bytes uint64
		for _, plane := range planes {
			bytes += uint64(len(plane.Samples) * b.element.bytes)
		}
		if k.takesAllFrames(file, b) {
			bytes *= uint64(picture.Frames)
		}
		return []byte(itoa(bytes)), nil
	})
	if err != nil {
		return file, err
	}
	file.length, err = strconv.ParseUint(string(kept), 10, 64)
	return file, err
}

// takesAllFrames reports whether a buffer is a run of samples, which goes on from one frame into the next.
func (k *kernel) takesAllFrames(file dataFile, b buffer) bool {
	return b.image == nil && !k.inFrames && !file.hasFrame
}

// decode reads a frame. With keep, the process's later cases find it decoded.
func (k *kernel) decode(file dataFile, keep bool) (*media.Picture, error) {
	if kept, ok := k.pictures.Load(file); ok {
		return kept.(*media.Picture), nil
	}
	picture, err := media.Read(k.Path(file.text), file.Options)
	if err == nil && keep {
		k.pictures.Store(file, picture)
	}
	return picture, err
}

// planes returns the parts of one frame that a buffer takes, in their order.
func (k *kernel) planes(file dataFile, b buffer, frame int) (*media.Picture, []media.Plane, error) {
	file.Frame = frame
	picture, err := k.decode(file, !k.takesAllFrames(file, b))
	if err != nil {
		return nil, nil, fmt.Errorf("%s %w", file.text, err)
	}
	if b.image == nil && file.plane == "" {
		return picture, picture.Planes, nil
	}
	channels := file.plane
	if b.image != nil {
		texel := b.image.format.Texel()
		channels = cmp.Or(channels, usualChannels(picture, texel))
		switch {
		case texel.Packed || texel.Encoding == gpu.Snorm:
			return nil, nil, fmt.Errorf("%s cannot fill an image of format %s: use a fill function, or a file of its bytes", file.text, b.image.format)
		case len(channels) != len(texel.Channels):
			return nil, nil, fmt.Errorf(`%s is %s, which takes %d of the channels of %s (%s): choose them, as in { file = %[4]q, plane = %[6]q }`,
				b.name, b.image.format, len(texel.Channels), file.text, picture.Channels(), strings.Repeat(picture.Planes[0].Name, 4)[:len(texel.Channels)])
		}
	}
	plane, err := picture.Plane(channels)
	if err != nil {
		return nil, nil, fmt.Errorf("%s %w", file.text, err)
	}
	return picture, []media.Plane{plane}, nil
}

// usualChannels are those that an image takes where the file names none, or "" if that is not plain.
func usualChannels(picture *media.Picture, texel gpu.Texel) string {
	switch first := picture.Planes[0].Name; {
	case first == "rgba" && len(texel.Channels) == 4:
		return texel.Channels
	case first == "y" && len(texel.Channels) == 1:
		return "y"
	case first == "y" && len(picture.Planes) == 1 && len(texel.Channels) == 4:
		return "yyy1"
	}
	return ""
}

// read returns a buffer's bytes from a data file. A picture is cut or repeated to
// the size of an image, or of the frame, so that one file serves a whole sweep.
func (j *job) read(file dataFile, index int) ([]byte, error) {
	b, length := j.buffers[index], j.bytes[index]
	if !file.isPicture() {
		content, err := source.ReadStart(j.Path(file.text), length)
		if located, ok := errors.AsType[*fs.PathError](err); ok {
			err = located.Err
		}
		if err != nil {
			return nil, fmt.Errorf("%s changed during the run: %w", filepath.Base(file.text), err)
		}
		return content, nil
	}
	data := make([]byte, 0, length)
	for frame := file.Frame; uint64(len(data)) < length; frame++ {
		picture, planes, err := j.planes(file, b, frame)
		if err != nil {
			return nil, err
		}
		for _, plane := range planes {
			width, height := plane.Width, plane.Height
			if size := j.texels[index]; b.image != nil {
				width, height = int(size[0]), int(size[1])*int(size[2])
			} else if j.inFrames {
				width, height = plane.SizeIn(int(j.extent.frame.Width), int(j.extent.frame.Height))
			}
			data = appendSamples(data, &plane, width, height, b)
		}
		if uint64(len(data)) < length && (!j.takesAllFrames(file, b) || frame+1 == picture.Frames) {
			return nil, fmt.Errorf("%s has %d bytes at %s, and %s gives %d: correct its length, its type or the plane", b.name, length, j.extent, file.text, len(data))
		}
	}
	return data[:length], nil
}

// appendSamples writes samples as a buffer's values. Floats run from 0 to 1.
// Integers keep their codes, but for two cases: a narrower type takes the high
// bits, and 8 bits fill all of a normalised 16.
func appendSamples(data []byte, plane *media.Plane, width, height int, b buffer) []byte {
	e := b.element
	codes := make([]uint64, 1<<plane.Depth)
	for code := range codes {
		switch {
		case e.isFloat():
			codes[code] = e.bitsOf(float64(code) / float64(len(codes)-1))
		case b.image != nil && b.image.format.Texel().Encoding == gpu.Unorm && plane.Depth == 8 && e.bytes == 2:
			codes[code] = 257 * uint64(code)
		default:
			codes[code] = uint64(code) >> max(0, plane.Depth-8*e.bytes)
		}
	}
	var value [8]byte
	for y := range height {
		for x := range width {
			for _, sample := range plane.Pixel(x, y) {
				e.store(value[:], codes[min(int(sample), len(codes)-1)])
				data = append(data, value[:e.bytes]...)
			}
		}
	}
	return data
}
