package file

import (
	"math"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"vkperf/kernels"
	"vkperf/kernels/file/media"
)

// A fill says what a buffer starts with. Its zero value is zeros.
type fill struct {
	random   bool
	bounds   []expression // the least and the greatest random value, where they are given
	function word         // rewrites the random data
	pattern  []expression // values that repeat
	file     dataFile
}

// A dataFile holds input or a right answer.
type dataFile struct {
	word
	media.Options
	plane    string // the channels to take from a picture
	hasFrame bool   // the file names one frame

	length uint64 // of the data in bytes, which Load finds
}

func (f dataFile) isPicture() bool { return media.IsPicture(f.text, f.Options) }

func (r *reader) fill(v *value, role kernels.Role) fill {
	switch {
	case v == nil:
		return fill{random: role == kernels.In || role == kernels.InPlace}
	case role == kernels.Out:
		r.fail(v, `an out buffer starts full of a marker: remove fill, or use role = "inplace"`)
		return fill{}
	case v.get("min") != nil || v.get("max") != nil:
		r.table(v, "min", "max")
		return fill{random: true, bounds: []expression{r.expression(r.need(v, "min", "0")), r.expression(r.need(v, "max", `"n - 1"`))}}
	case v.kind != unstable.String && v.kind != unstable.Table:
		return fill{pattern: r.expressions(v, maxFileBytes)}
	case v.text == "zeros" || v.text == "random":
		return fill{random: v.text == "random"}
	case strings.HasSuffix(v.text, "()"):
		return fill{random: true, function: r.identifier(v)}
	}
	return fill{file: r.dataFile(v)}
}

func (r *reader) dataFile(v *value) dataFile {
	if v == nil || v.kind != unstable.Table {
		return dataFile{word: r.word(v)}
	}
	r.table(v, "file", "plane", "frame", "size", "pixels")
	f := dataFile{word: r.word(r.need(v, "file", `"clip.y4m"`)), plane: r.word(v.get("plane")).text, hasFrame: v.get("frame") != nil}
	f.Frame = int(r.whole(v.get("frame"), 0, math.MaxInt32))
	if f.isPicture() {
		r.table(v, "file", "plane", "frame")
		return f
	}
	f.Pixels = r.word(r.need(v, "pixels", `"yuv420p"`)).text
	size, err := kernels.ParseFrame(r.word(r.need(v, "size", `"1920x1080"`)).text)
	if err != nil {
		r.fail(v, "%v", err)
	}
	f.Width, f.Height = int(size.Width), int(size.Height)
	return f
}
