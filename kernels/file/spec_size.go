package file

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"vkperf/kernels"
)

// sizing is what the file says of its batches' sizes.
type sizing struct {
	inFrames  bool     // sizes are WxH, and a unit is a pixel
	granule   uint64   // of n, or of both sides of a frame
	listed    []extent // ascending; empty for the default sweep
	sizesLine int
}

// An extent is the size of one batch.
type extent struct {
	n     uint64
	frame kernels.Frame // zero unless the file's sizes are frames
}

func extentOf(frame kernels.Frame) extent { return extent{frame.Pixels(), frame} }

func (e extent) String() string {
	if e.frame.Width != 0 {
		return e.frame.String()
	}
	return "n = " + strconv.FormatUint(e.n, 10)
}

// with returns the variables of a case.
func (e extent) with(params variables) variables {
	all := variables{sizeVariable: strconv.FormatUint(e.n, 10)}
	if e.frame.Width != 0 {
		all[widthVariable], all[heightVariable] = strconv.FormatUint(e.frame.Width, 10), strconv.FormatUint(e.frame.Height, 10)
	}
	maps.Copy(all, params)
	return all
}

// rows counts what the C functions' first and count do: a frame's rows, or else units.
func (e extent) rows() uint64 { return cmp.Or(e.frame.Height, e.n) }

func (s sizing) fits(e extent) bool { return e.rows()%s.granule == 0 && e.frame.Width%s.granule == 0 }

// samePixels is the format of the message that refuses two frames.
const samePixels = "%s and %s have as many pixels, and the sample file tells sizes apart by that: measure them in separate runs"

func bySize(a, b extent) int { return cmp.Compare(a.n, b.n) }

func (r *reader) sizing(s *spec, root *value) sizing {
	z := sizing{granule: max(1, r.whole(root.get("granule"), 1, maxSize)), sizesLine: 1}
	v := root.get("sizes")
	for _, item := range v.list() {
		z.sizesLine = v.line
		for _, size := range r.sizeRange(item) {
			if size.n > maxSize || !z.fits(size) {
				r.fail(item, "size %s must be a multiple of the granule, %d, and at most 2^40", strings.TrimPrefix(size.String(), "n = "), z.granule)
			}
			z.listed, z.inFrames = append(z.listed, size), z.inFrames || size.frame.Width != 0
		}
		if len(z.listed) > maxSizes {
			r.fail(item, "a kernel file has at most %d sizes", maxSizes)
			return z
		}
	}
	slices.SortStableFunc(z.listed, bySize)
	z.listed = slices.Compact(z.listed)

	for _, side := range []string{widthVariable, heightVariable} {
		isParam := slices.ContainsFunc(s.params, func(p param) bool { return p.text == side })
		z.inFrames = z.inFrames || !isParam && uses(s.expressions, side)
	}
	if z.inFrames {
		r.checkFrames(s, z, root)
	}
	return z
}

func (r *reader) checkFrames(s *spec, z sizing, root *value) {
	for i, size := range z.listed {
		if size.frame.Width == 0 {
			r.fail(root.get("sizes"), `the file uses w and h, so size %d needs a width and a height: write sizes as "1920x1080"`, size.n)
		} else if i > 0 && z.listed[i-1].n == size.n {
			r.fail(root.get("sizes"), samePixels, z.listed[i-1], size)
		}
	}
	for _, p := range s.params {
		if p.text == widthVariable || p.text == heightVariable {
			r.fail(&value{line: p.line}, "%s is a side of the frame here: call the param something else", p.text)
		}
	}
	for _, key := range []string{"unit", "units_per_frame"} {
		if root.get(key) != nil {
			r.fail(root.get(key), "the file's sizes are frames, so its unit is the pixel: remove %s", key)
		}
	}
	if z.granule > maxFrameGranule {
		r.fail(root.get("granule"), "granule is for each side of a frame here, and at most %d", maxFrameGranule)
	}
}

const maxFrameGranule = 4096

// sizeRange reads a number, or text as --sizes takes it.
func (r *reader) sizeRange(v *value) (list []extent) {
	if v.kind != unstable.String {
		return []extent{{n: r.whole(v, 1, maxSize)}}
	}
	sizes, frames, err := kernels.ParseSizesAndFrames(v.text)
	if err != nil {
		r.fail(v, "sizes: %v", err)
	}
	for _, n := range sizes {
		list = append(list, extent{n: n})
	}
	for _, frame := range frames {
		list = append(list, extentOf(frame))
	}
	return list
}
