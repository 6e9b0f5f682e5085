package file

import (
	"bytes"
	"fmt"

	"github.com/zeebo/xxh3"

	"vkperf/gpu"
	"vkperf/kernels"
)

// guardBytes lie on both sides of a buffer that a fill function or the reference
// gets. They catch a write that is a little astray, which would otherwise spoil other data.
const (
	guardBytes = 4096
	guardByte  = 0xc3
)

// memory is a copy of all of a job's buffers, as a kernel finds them.
type memory struct {
	buffers, guarded [][]byte
}

func (j *job) newMemory(marker byte) *memory {
	m := &memory{}
	guard := bytes.Repeat([]byte{guardByte}, guardBytes)
	for i, b := range j.buffers {
		guarded := gpu.NewHostBuffer(j.padded(i) + 2*guardBytes)
		data := guarded[guardBytes:][:j.padded(i)]
		copy(guarded, guard)
		copy(guarded[guardBytes+len(data):], guard)
		if b.role == kernels.Out {
			for at := range data {
				data[at] = marker
			}
		} else {
			j.fill(i)(0, data)
		}
		m.buffers, m.guarded = append(m.buffers, data), append(m.guarded, guarded)
	}
	return m
}

// A step works on all of a batch: it is a fill function or the reference.
type step struct {
	name string
	run  func(buffers [][]byte) error
}

func (j *job) stepOf(function string) (step, error) {
	f, err := j.library.function(function)
	return step{function, func(buffers [][]byte) error {
		bindCall(f, buffers, j.forC, 0, j.extent.rows()).Status()
		return nil
	}}, err
}

// call runs a step, and reports which buffers it changed.
func (j *job) call(f step, m *memory) (changed []bool, err error) {
	var before []uint64
	for _, data := range m.buffers {
		before = append(before, xxh3.Hash(data))
	}
	err = f.run(m.buffers)
	for i, guarded := range m.guarded {
		changed = append(changed, xxh3.Hash(m.buffers[i]) != before[i])
		for _, guard := range [][]byte{guarded[:guardBytes], guarded[len(guarded)-guardBytes:]} {
			if bytes.Count(guard, []byte{guardByte}) != guardBytes {
				err = fmt.Errorf("%s wrote outside the %d bytes of %s: mend it, or the buffer's bytes", f.name, j.bytes[i], j.buffers[i].name)
			}
		}
	}
	return changed, err
}
