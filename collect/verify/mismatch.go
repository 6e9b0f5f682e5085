package verify

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"vkperf/collect/host"
	"vkperf/kernels"
)

const shownUnits = 3

// differences gathers how a buffer differs from its right answer.
type differences struct {
	kernels.Buffer
	marker byte

	sync.Mutex
	bytes     uint64
	unwritten uint64          // wrong bytes that still hold the marker
	units     uint64          // wrong units that lie within one range
	straddles map[uint64]bool // wrong units that cross the end of a range, by number
	examples  []example
	near      uint64 // values that pass, and are not identical
	refusal   error  // of the buffer's Compare
}

// An example is the first wrong element of a unit, with some that follow it.
type example struct {
	offset    uint64
	want, got []byte
}

func newDifferences(buffer kernels.Buffer, marker byte) *differences {
	buffer.ElementBytes = max(buffer.ElementBytes, 1)
	return &differences{Buffer: buffer, marker: marker, straddles: map[uint64]bool{}}
}

var rangePool = sync.Pool{New: func() any { return new([kernels.RangeBytes]byte) }}

func (d *differences) compare(offset uint64, got []byte) {
	room := rangePool.Get().(*[kernels.RangeBytes]byte)
	defer rangePool.Put(room)
	want := room[:len(got)]
	host.Constant(d.marker)(offset, want)
	d.Expect(offset, want)
	want, got = unpadded(d.Buffer, offset, want), unpadded(d.Buffer, offset, got)
	if bytes.Equal(want, got) {
		return
	}
	near, passes := d.countNear(want, got)
	d.Lock()
	defer d.Unlock()
	if passes {
		d.near += near
		return
	}
	unitBytes := cmp.Or(d.UnitBytes, uint64(d.ElementBytes))
	lastUnit, shown := uint64(math.MaxUint64), 0
	for at := 0; at < len(got); at += d.ElementBytes {
		end := min(at+d.ElementBytes, len(got))
		if !d.tally(want[at:end], got[at:end]) {
			continue
		}
		unit := (offset + uint64(at)) / unitBytes
		if unit == lastUnit {
			continue
		}
		lastUnit = unit
		if unit*unitBytes >= offset && (unit+1)*unitBytes <= offset+uint64(len(got)) {
			d.units++
		} else {
			d.straddles[unit] = true
		}
		shown++
		if shown <= shownUnits {
			if d.ElementBytes == 1 && d.Show == nil {
				end = min(at+8, len(got), int((unit+1)*unitBytes-offset))
			}
			d.examples = append(d.examples, example{offset + uint64(at), bytes.Clone(want[at:end]), bytes.Clone(got[at:end])})
		}
	}
}

// countNear goes through a range up to its first wrong value. It needs no lock, so all cores can share an output that passes.
func (d *differences) countNear(want, got []byte) (near uint64, passes bool) {
	if d.Near == nil || len(got)%d.ElementBytes != 0 {
		return 0, false
	}
	for at := 0; at < len(got); at += d.ElementBytes {
		switch a, b := want[at:][:d.ElementBytes], got[at:][:d.ElementBytes]; {
		case bytes.Equal(a, b):
		case d.Near(a, b):
			near++
		default:
			return 0, false
		}
	}
	return near, true
}

// tally reports whether an element is wrong, and counts its bytes if so.
func (d *differences) tally(want, got []byte) bool {
	if bytes.Equal(want, got) {
		return false
	}
	if d.Near != nil && len(got) == d.ElementBytes && d.Near(want, got) {
		d.near++
		return false
	}
	for i := range got {
		if got[i] != want[i] {
			d.bytes++
			if got[i] == d.marker {
				d.unwritten++
			}
		}
	}
	return true
}

// verdict returns a Mismatch for an output that does not pass.
func (d *differences) verdict(unit string) error {
	switch {
	case d.refusal != nil:
		return d.refusal
	case d.bytes > 0:
		return Mismatch(d.describe(unit))
	case tooManyDiffer(d.Buffer, d.near):
		return Mismatch(fmt.Sprintf("%s: %.3g%% of its values differ, each within the tolerance, which lets only %.3g%% do so",
			d.Name, 100*shareOf(d.Buffer, d.near), 100*d.MostDiffering))
	}
	return nil
}

// describe gives a line with the shares that differ, and one for each example.
func (d *differences) describe(unit string) string {
	share := func(n, of uint64, noun string) string {
		return fmt.Sprintf("%d of %d %ss (%.3g%%)", n, of, noun, 100*float64(n)/float64(of))
	}
	summary := share(d.bytes, d.Bytes-d.Padding, "byte")
	if d.UnitBytes > 0 {
		summary = share(d.units+uint64(len(d.straddles)), (d.Bytes-d.Padding)/d.UnitBytes, unit) + " and " + summary
	}
	summary = fmt.Sprintf("%s: %s differ", d.Name, summary)
	if d.unwritten == d.bytes {
		summary += ", and were never written"
	}
	lines := []string{summary}
	slices.SortFunc(d.examples, func(a, b example) int { return cmp.Compare(a.offset, b.offset) })
	for _, e := range d.examples[:min(len(d.examples), shownUnits)] {
		lines = append(lines, fmt.Sprintf("%s: expected %s, actual %s", d.place(e.offset, unit), d.show(e.want), d.show(e.got)))
	}
	return strings.Join(lines, Separator)
}

// Separator stands between the lines of a Mismatch, which is stored as one.
const Separator = "; "

func (d *differences) place(offset uint64, unit string) string {
	if d.Locate != nil {
		return d.Locate(offset / uint64(d.ElementBytes))
	}
	element := "element"
	if d.ElementBytes == 1 {
		element = "byte"
	}
	if d.UnitBytes == 0 {
		return fmt.Sprint(element, " ", offset/uint64(d.ElementBytes))
	}
	index := offset / d.UnitBytes
	place := fmt.Sprint(unit, " ", index)
	if d.Describe != nil {
		place += " (" + d.Describe(index) + ")"
	}
	if d.UnitBytes > uint64(d.ElementBytes) {
		place += fmt.Sprint(", ", element, " ", offset%d.UnitBytes/uint64(d.ElementBytes))
	}
	return place
}

func (d *differences) show(value []byte) string {
	switch {
	case d.Show != nil && len(value) == d.ElementBytes:
		return d.Show(value)
	case d.ElementBytes == 1:
		return fmt.Sprintf("% x", value)
	}
	var word [8]byte
	copy(word[:], value)
	return fmt.Sprintf("0x%0*x", 2*len(value), binary.LittleEndian.Uint64(word[:]))
}
