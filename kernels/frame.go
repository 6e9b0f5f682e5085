package kernels

import (
	"fmt"
	"strconv"
	"strings"
)

// A Frame is the size of a picture.
type Frame struct{ Width, Height uint64 }

// FullHD is the frame that a workload's UnitsPerFrame is for.
var FullHD = Frame{Width: 1920, Height: 1080}

const maxFrameSide = 1 << 20

// Pixels is the frame's size as one number.
func (f Frame) Pixels() uint64 { return f.Width * f.Height }

// RoundUp makes both sides a multiple of granule.
func (f Frame) RoundUp(granule uint64) Frame {
	return Frame{granule * CeilDiv(f.Width, granule), granule * CeilDiv(f.Height, granule)}
}

func (f Frame) String() string { return fmt.Sprintf("%dx%d", f.Width, f.Height) }

// IsFrame reports whether a size is written as a width and a height.
func IsFrame(text string) bool { return strings.ContainsAny(text, "xX×") }

// ParseFrame reads a size such as 1920x1080.
func ParseFrame(text string) (Frame, error) {
	width, height, _ := strings.Cut(strings.NewReplacer("X", "x", "×", "x", " ", "").Replace(text), "x")
	w, errWidth := strconv.ParseUint(width, 10, 64)
	h, errHeight := strconv.ParseUint(height, 10, 64)
	if errWidth != nil || errHeight != nil || min(w, h) < 1 || max(w, h) > maxFrameSide {
		return Frame{}, fmt.Errorf("%q is not a frame's size: write one such as 1920x1080, with sides from 1 to %d", text, maxFrameSide)
	}
	return Frame{w, h}, nil
}

// ParseSizesAndFrames reads a list whose items are frames, or are as ParseSizes takes them.
func ParseSizesAndFrames(text string) (sizes []uint64, frames []Frame, err error) {
	var others []string
	for item := range strings.SplitSeq(text, ",") {
		if !IsFrame(item) {
			others = append(others, item)
			continue
		}
		frame, err := ParseFrame(item)
		if err != nil {
			return nil, nil, err
		}
		frames = append(frames, frame)
	}
	if others != nil {
		sizes, err = ParseSizes(strings.Join(others, ","))
	}
	return sizes, frames, err
}

// FrameOf returns the frame that a size stands for, in a workload whose sizes are frames.
func (w *Workload) FrameOf(size uint64) (Frame, bool) {
	for _, frame := range w.Frames {
		if frame.Pixels() == size {
			return frame, true
		}
	}
	return Frame{}, false
}

// SizeFrom returns the least size that the workload has from n up, or n if it has none.
func (w *Workload) SizeFrom(n uint64) uint64 {
	for _, frame := range w.Frames {
		if frame.Pixels() >= n {
			return frame.Pixels()
		}
	}
	return n
}

// SizeName writes a size as its frame, or else as its number.
func (w *Workload) SizeName(size uint64) string {
	if frame, ok := w.FrameOf(size); ok {
		return frame.String()
	}
	return strconv.FormatUint(size, 10)
}
