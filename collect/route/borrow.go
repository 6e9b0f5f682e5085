package route

import (
	"bytes"
	"reflect"
	"slices"
	"sync/atomic"

	"vkperf/collect/host"
	"vkperf/kernels"
)

// borrow finds a buffer of the other batch that can serve as this one's too: it has the same role and layout,
// holds the same input, and is not borrowed yet. Without one it returns no copies.
// Scratch is never borrowed, since a kernel may count on what it left there.
func (d *Data) borrow(other *Data, declared kernels.Buffer) (copies, error) {
	if other == nil || declared.Role == kernels.Scratch {
		return copies{}, nil
	}
	for i, theirs := range other.Batch.Buffers {
		c := other.buffers[i]
		if theirs.Role != declared.Role || theirs.Bytes != declared.Bytes || !reflect.DeepEqual(theirs.Image, declared.Image) ||
			other.route.layoutOf(theirs) != d.route.layoutOf(declared) || slices.Contains(d.buffers, c) {
			continue
		}
		if !declared.IsInput() {
			return c, nil
		}
		if same, err := c.input().holds(declared.Fill); same || err != nil {
			return c, err
		}
	}
	return copies{}, nil
}

// holds reports whether an allocation has the bytes that fill writes, or zeros where that is nil.
func (a *allocation) holds(fill kernels.Range) (bool, error) {
	var differs atomic.Bool
	err := host.Scan(a.buffer, func(offset uint64, data []byte) {
		want := make([]byte, len(data))
		if fill != nil {
			fill(offset, want)
		}
		if !bytes.Equal(data, want) {
			differs.Store(true)
		}
	})
	return !differs.Load(), err
}
