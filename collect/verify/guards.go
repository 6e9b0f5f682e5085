package verify

import (
	"bytes"
	"fmt"

	"vkperf/collect/host"
	"vkperf/gpu"
	"vkperf/kernels"
)

const (
	guardBytes = 64 << 10
	farBytes   = 8 << 20 // after the guard, for a wide stride
	tailBytes  = 4 << 10 // at the very end, where gpu.Plan.Clamped sends a wild index
)

// patterns are the bytes that guards hold in turn. Between them they give the
// greatest and the least value of every integer type, huge floats of both signs,
// and a NaN, so a stray read shows even through a max, a min or a mask.
var patterns = [...]byte{0xff, 0x7f, 0x80, 0x00, 0xfe}

// farPattern is the first of the bytes that the far guards hold, one for each buffer.
const farPattern = 0xc3

// patternOf gives a buffer every pattern in len(patterns) turns. Two of the first
// twenty buffers share a pattern in one turn at most, so a stray copy between them shows too.
func patternOf(buffer, turn int) byte {
	n := len(patterns)
	return patterns[(buffer+turn*(1+buffer/n%(n-1)))%n]
}

// A side says where a guard lies, in messages.
type side string

const (
	beforeStart side = "before its start"
	pastEnd     side = "past its end"
	atTail      side = "far past its end, or at an index below zero"
)

// A guard is a run of bytes beside a buffer, which no kernel may read or write.
type guard struct {
	memory  gpu.Buffer
	buffer  int // the index in the batch
	side    side
	gap     uint64 // between it and the user's data
	pattern byte
}

func (g *guard) set(pattern byte) error {
	g.pattern = pattern
	return host.Fill(g.memory, host.Constant(pattern))
}

// intact returns a Mismatch if the guard was written to. writer is "the kernel" or "the baseline".
func (g *guard) intact(declared kernels.Buffer, writer string) error {
	var first, end uint64 // of the changed bytes
	err := g.memory.Read(func(offset uint64, data []byte) {
		if bytes.Count(data, []byte{g.pattern}) == len(data) {
			return
		}
		for i, value := range data {
			if value == g.pattern {
				continue
			}
			if end == 0 {
				first = offset + uint64(i)
			}
			end = offset + uint64(i) + 1
		}
	})
	if err != nil || end == 0 {
		return err
	}
	where := string(g.side)
	switch g.side {
	case beforeStart:
		where = fmt.Sprintf("up to %d bytes %s", g.memory.Size()-first, g.side)
	case pastEnd:
		where = fmt.Sprintf("up to %d bytes %s", g.gap+end, g.side)
	}
	if g.side == pastEnd && end == g.memory.Size() {
		where = fmt.Sprintf("%d bytes or more %s", g.gap+end, g.side)
	}
	return Mismatch(fmt.Sprintf("%s: %s wrote outside its %d bytes, %s: check the index against the size, or make the buffer larger",
		declared.Name, writer, declared.Bytes-declared.Padding, where))
}
