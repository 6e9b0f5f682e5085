package file

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"

	"vkperf/gpu"
	"vkperf/gpu/abi"
	"vkperf/gpu/native"
	"vkperf/kernels"
)

// A tolerance says how far a value may be from the right one, and how many may be.
type tolerance struct {
	relative, absolute float64
	ulps               uint64
	share              float64 // 0 when all may differ
	unbounded          bool    // only the share is given
}

func (r *reader) tolerance(v *value) *tolerance {
	if !r.is(v, "a table, such as { relative = 1e-5, absolute = 1e-9 }", unstable.Table) {
		return nil
	}
	r.table(v, "relative", "absolute", "ulps", "share")
	t := &tolerance{
		relative: r.number(v.get("relative")), absolute: r.number(v.get("absolute")), ulps: r.whole(v.get("ulps"), 0, math.MaxInt64),
		share: r.number(v.get("share")), unbounded: len(v.items) == 1 && v.get("share") != nil,
	}
	if t.relative >= 1 {
		r.fail(v, "a relative tolerance of %g would pass an output of zeros: give a fraction, such as 1e-5", t.relative)
	}
	if v.get("share") != nil && (t.share == 0 || t.share >= 1) {
		r.fail(v, "share is the fraction of the values that may differ, above 0 and below 1: for 1%%, write 0.01")
	}
	return t
}

// near holds for no NaN and no infinity, so an infinity passes only when it is identical.
func (t *tolerance) near(e element, want, got []byte) bool {
	x, a, b := e.number(want), e.rank(want), e.rank(got)
	steps := max(a, b) - min(a, b)
	gap := float64(steps)
	if e.isFloat() {
		gap = math.Abs(e.number(got) - x)
	}
	return gap <= math.MaxFloat64 && (t.unbounded || steps <= t.ulps || gap <= t.absolute+t.relative*math.Abs(x))
}

// unordered describes an output whose records may come in any order. It counts values.
type unordered struct{ header, record uint64 }

func (r *reader) unordered(v *value) *unordered {
	if v == nil || v.kind != unstable.Table {
		if !r.boolean(v) {
			return nil
		}
		return &unordered{record: 1}
	}
	r.table(v, "header", "record")
	return &unordered{header: r.whole(v.get("header"), 0, maxSize), record: max(1, r.whole(v.get("record"), 1, maxSize))}
}

// sort orders records by their values, so that records which are near stay near. The header, and a last part of a record, stay in place.
func (u *unordered) sort(e element, data []byte) {
	data = data[min(u.header*uint64(e.bytes), uint64(len(data))):]
	size := int(u.record) * e.bytes
	records := slices.Collect(slices.Chunk(bytes.Clone(data[:len(data)/size*size]), size))
	slices.SortFunc(records, func(a, b []byte) (order int) {
		for at := 0; at < size && order == 0; at += e.bytes {
			order = cmp.Or(cmp.Compare(e.rank(a[at:]), e.rank(b[at:])), cmp.Compare(e.load(a[at:]), e.load(b[at:])))
		}
		return order
	})
	for i, record := range records {
		copy(data[i*size:], record)
	}
}

// describeComparison says how an output is held against its right answer, and how a difference is told.
func (j *job) describeComparison(declared *kernels.Buffer, index int) {
	b := j.buffers[index]
	if b.element.isFloat() || b.element.class == abi.Signed || b.image != nil || b.tolerance != nil {
		declared.Show = b.element.show
	}
	if b.tolerance != nil {
		declared.Near = func(want, got []byte) bool { return b.tolerance.near(b.element, want, got) }
		declared.MostDiffering = b.tolerance.share
	}
	if b.unordered != nil {
		declared.Sort = func(data []byte) { b.unordered.sort(b.element, data) }
	}
	if b.compare.text != "" {
		declared.Compare = func(want, got []byte) error { return j.compare(b, want, got) }
	}
	if b.image != nil {
		declared.Pixels = &gpu.Image{Size: j.texels[index], Format: b.image.format}
	}
	switch {
	case b.unordered != nil:
		declared.Locate = func(value uint64) string { return fmt.Sprint("value ", value, " in sorted order") }
	case b.image != nil:
		declared.Locate = func(value uint64) string { return locate(*declared.Pixels, value) }
	}
}

func locate(image gpu.Image, value uint64) string {
	texel, channel := image.Format.Texel(), ""
	if count := uint64(len(texel.Channels)); !texel.Packed {
		value, channel = value/count, ", channel "+string(texel.Channels[value%count])
	}
	width, height := uint64(image.Size[0]), uint64(image.Size[1])
	place := fmt.Sprintf("x %d, y %d", value%width, value/width%height)
	if image.Size[2] > 1 {
		place += fmt.Sprint(", z ", value/width/height)
	}
	return place + channel
}

func (j *job) compare(b buffer, want, got []byte) error {
	f, err := j.library.function(b.compare.text)
	if err != nil {
		return err
	}
	if result := f.With(alignedCopy(want), alignedCopy(got), native.Word(len(want)), alignedCopy(j.forC)).Status(); result != 0 {
		return fmt.Errorf("%s returned %d", f.Name, result)
	}
	return nil
}
