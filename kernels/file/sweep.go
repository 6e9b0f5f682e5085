package file

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"vkperf/kernels"
)

// The default sweep ends at whichever of these it meets first.
const (
	sweepUnits = 1 << 24
	sweepBytes = 256 << 20
)

var usualFrames = []kernels.Frame{
	{Width: 64, Height: 64}, {Width: 320, Height: 180}, {Width: 640, Height: 360}, {Width: 1280, Height: 720},
	kernels.FullHD, {Width: 2560, Height: 1440}, {Width: 3840, Height: 2160},
}

// padded rounds a frame's sides up to the granule, as a codec does.
func (s sizing) padded(frame kernels.Frame) extent {
	return extentOf(frame.RoundUp(s.granule))
}

// smallest is the size at which the file is first tried.
func (s sizing) smallest() extent {
	switch {
	case s.inFrames && len(s.listed) > 0:
		return s.listed[0]
	case s.inFrames:
		return s.padded(usualFrames[0])
	}
	return extent{n: s.granule}
}

// sweep returns the file's sizes, or chooses some, and tries the expressions on them.
func (s *spec) sweep() ([]extent, error) {
	all := s.inFull()
	sizes := s.listed
	if len(sizes) == 0 {
		sizes = s.defaultSizes(all[0])
	}
	largest, tried := sizes[len(sizes)-1], sizes
	if !s.inFrames {
		// Every size is reached by way of smaller ones, so the first multiples of the granule must work too.
		tried = slices.Concat([]extent{{n: s.granule}, {n: min(2*s.granule, largest.n)}, {n: min(3*s.granule, largest.n)}}, sizes)
	}
	for _, size := range tried {
		if _, err := s.shape(size.with(all[0])); err != nil {
			return nil, err
		}
	}
	for _, params := range all {
		_, errSmallest := s.shape(s.smallest().with(params))
		sh, err := s.shape(largest.with(params))
		if err := cmp.Or(errSmallest, err); err != nil {
			return nil, err
		}
		for i, b := range s.buffers {
			if b.expect.text != "" && b.expect.length != sh.bytes[i] {
				return nil, mistakeAt(b.expect.line, "%s has %d bytes, but %s has %d at %s: the largest of sizes must be the one that the file is the answer for",
					b.expect.text, b.expect.length, b.name, sh.bytes[i], largest)
			}
		}
	}
	return sizes, nil
}

// defaultSizes always has the smallest size and a frame.
func (s *spec) defaultSizes(params variables) (sizes []extent) {
	tooBig := func(size extent) bool {
		sh, err := s.shape(size.with(params))
		var total uint64
		for _, bytes := range sh.bytes {
			total += bytes
		}
		_, over := errors.AsType[tooLarge](err)
		return over || total > sweepBytes
	}
	if s.inFrames {
		for _, frame := range usualFrames {
			if size := s.padded(frame); size == s.smallest() || frame == kernels.FullHD || !tooBig(size) {
				sizes = append(sizes, size)
			}
		}
		return slices.Compact(sizes)
	}
	last := s.granule
	for 4*last <= sweepUnits && !tooBig(extent{n: 4 * last}) {
		last *= 4
	}
	for _, n := range kernels.Sweep(s.granule, last, max(s.granule, s.frameUnits())) {
		sizes = append(sizes, extent{n: n})
	}
	return sizes
}

// frameUnits is the smallest size that holds a 1920x1080 frame, or 0.
func (s *spec) frameUnits() uint64 {
	if s.inFrames {
		return s.padded(kernels.FullHD).n
	}
	return kernels.CeilDiv(s.unitsPerFrame, s.granule) * s.granule
}

// knownFrames lists the frames that a case may have: those asked for, the
// sweep's, and the usual ones that work. Of two with as many pixels, the earlier in that order wins.
func (s *spec) knownFrames(asked []kernels.Frame, sweep []extent) ([]extent, error) {
	var known []extent
	for _, frame := range asked {
		size := s.padded(frame)
		if i := slices.IndexFunc(known, func(e extent) bool { return e.n == size.n && e != size }); i >= 0 {
			return nil, fmt.Errorf(samePixels, known[i], size)
		}
		known = append(known, size)
	}
	known = append(known, sweep...)
	for _, frame := range usualFrames {
		if _, err := s.shape(s.padded(frame).with(defaults(s.params))); err == nil && s.dependsOnSize() {
			known = append(known, s.padded(frame))
		}
	}
	slices.SortStableFunc(known, bySize)
	return slices.CompactFunc(known, func(a, b extent) bool { return a.n == b.n }), nil
}
