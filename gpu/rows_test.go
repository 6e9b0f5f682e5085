package gpu

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"
)

func TestRowsHoldAnyPartAndLeaveTheirGaps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width, gap, height := rapid.IntRange(1, 9).Draw(t, "width"), rapid.IntRange(1, 5).Draw(t, "gap"), rapid.IntRange(1, 6).Draw(t, "height")
		offset := rapid.IntRange(0, width*height-1).Draw(t, "offset")
		part := rapid.SliceOfN(rapid.ByteMin(1), 1, width*height-offset).Draw(t, "part")
		memory, want := make([]byte, (width+gap)*height), make([]byte, (width+gap)*height)
		var rows Rows
		for y := range height {
			rows = append(rows, memory[y*(width+gap):][:width])
		}
		for i, value := range part {
			want[offset+i+(offset+i)/width*gap] = value
		}
		var read []byte
		rows.WritePart(uint64(offset), uint64(len(part)), func(at uint64, data []byte) { copy(data, part[at:]) })
		rows.ReadPart(uint64(offset), uint64(len(part)), func(_ uint64, data []byte) { read = append(read, data...) })
		if !bytes.Equal(memory, want) || !bytes.Equal(read, part) {
			t.Fatalf("the memory is %v, and %v was read", memory, read)
		}
	})
}
