package media

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
)

// emptyPicture returns the planes of a frame, with no samples yet.
func emptyPicture(width, height int, pixels string) (*Picture, error) {
	if err := checkSize(width, height); err != nil {
		return nil, err
	}
	alias := map[string]string{"nv12": "nv420p", "nv16": "nv422p", "p010": "nv420p16", "p010le": "nv420p16"}[pixels]
	match := regexp.MustCompile(`^(?:gray|(yuv|yuva|nv)(420|422|444|411|440)p)(9|10|12|14|16)?(?:le)?$`).FindStringSubmatch(cmp.Or(alias, pixels))
	if match == nil {
		return nil, fmt.Errorf("has pixels %q, which vkperf cannot read: it takes yuv420p, yuv422p, yuv444p and gray, with a depth as in yuv420p10le, and nv12, nv16 and p010", pixels)
	}
	depth, _ := strconv.Atoi(cmp.Or(match[3], "8")) // the pattern has only digits there
	shift := map[string][2]int{"420": {1, 1}, "422": {1, 0}, "411": {2, 0}, "440": {0, 1}}[match[2]]
	p := &Picture{Width: width, Height: height}
	for _, name := range map[string][]string{"": {"y"}, "yuv": {"y", "u", "v"}, "yuva": {"y", "u", "v", "a"}, "nv": {"y", "uv"}}[match[1]] {
		plane := Plane{Name: name, Depth: depth}
		if strings.ContainsAny(name, "uv") {
			plane.ShiftX, plane.ShiftY = shift[0], shift[1]
		}
		plane.Width, plane.Height = plane.SizeIn(width, height)
		p.Planes = append(p.Planes, plane)
	}
	return p, nil
}

func (p *Plane) bytes() int64 { return int64(p.Width * p.Height * len(p.Name) * ((p.Depth + 7) / 8)) }

func (p *Picture) bytes() (total int64) {
	for _, plane := range p.Planes {
		total += plane.bytes()
	}
	return total
}

var errCutShort = errors.New("ends in the middle of a frame")

// read takes the samples from a file, at an offset.
func (p *Picture) read(file *os.File, offset int64) error {
	if info, err := file.Stat(); err != nil || info.Size() < offset+p.bytes() {
		return cmp.Or(err, errCutShort)
	}
	for i := range p.Planes {
		plane := &p.Planes[i]
		raw := make([]byte, plane.bytes())
		if _, err := file.ReadAt(raw, offset); err != nil {
			return err
		}
		offset += plane.bytes()
		plane.Samples = make([]uint16, plane.Width*plane.Height*len(plane.Name))
		for at := range plane.Samples {
			if plane.Depth > 8 {
				plane.Samples[at] = binary.LittleEndian.Uint16(raw[2*at:])
			} else {
				plane.Samples[at] = uint16(raw[at])
			}
		}
	}
	return nil
}

func readRaw(file *os.File, options Options) (*Picture, error) {
	p, err := emptyPicture(options.Width, options.Height, options.Pixels)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.Size()%p.bytes() != 0:
		return nil, fmt.Errorf("has %d bytes, which is no whole number of %dx%d %s frames of %d bytes: check its size and pixels", info.Size(), p.Width, p.Height, options.Pixels, p.bytes())
	case int64(options.Frame) >= info.Size()/p.bytes():
		return nil, noFrame(options.Frame, int(info.Size()/p.bytes()))
	}
	p.Frames = int(info.Size() / p.bytes())
	return p, p.read(file, int64(options.Frame)*p.bytes())
}

func readY4M(file *os.File, frame int) (*Picture, error) {
	// lineAt returns a header, which ends with its newline.
	lineAt := func(offset int64) string {
		line, _ := bufio.NewReader(io.NewSectionReader(file, offset, 1024)).ReadString('\n') // a short one is judged by its text
		return line
	}
	header := lineAt(0)
	if !strings.HasPrefix(header, "YUV4MPEG2 ") {
		return nil, errors.New("is not a y4m file: it does not begin with YUV4MPEG2")
	}
	tags := map[byte]string{'C': "420"}
	for _, tag := range strings.Fields(header)[1:] {
		tags[tag[0]] = tag[1:]
	}
	width, _ := strconv.Atoi(tags['W']) // emptyPicture refuses a 0
	height, _ := strconv.Atoi(tags['H'])
	p, err := emptyPicture(width, height, pixelsOfY4M(tags['C']))
	if err != nil {
		return nil, err
	}
	var starts []int64 // of each frame's samples
	for offset := int64(len(header)); ; offset += p.bytes() {
		line := lineAt(offset)
		if line == "" {
			break
		}
		if !strings.HasPrefix(line, "FRAME") {
			return nil, fmt.Errorf("is damaged: no frame begins at byte %d", offset)
		}
		offset += int64(len(line))
		starts = append(starts, offset)
	}
	p.Frames = len(starts)
	if frame >= p.Frames {
		return nil, noFrame(frame, p.Frames)
	}
	return p, p.read(file, starts[frame])
}

// pixelsOfY4M turns a colour space, such as 420jpeg, 422p10 or mono12, into FFmpeg's word.
func pixelsOfY4M(space string) string {
	match := regexp.MustCompile(`^(\d{3})(?:p(\d+)|jpeg|mpeg2|paldv)?$`).FindStringSubmatch(space)
	switch {
	case match != nil:
		return "yuv" + match[1] + "p" + match[2]
	case space == "444alpha":
		return "yuva444p"
	}
	return strings.Replace(space, "mono", "gray", 1)
}
