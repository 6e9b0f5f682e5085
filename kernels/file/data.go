package file

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"sync"

	"vkperf/kernels"
)

// data is what a job holds in memory. Slices parallel the buffers.
type data struct {
	fillers   []kernels.Range
	inputs    [][]byte // from files and fill functions; nil for what is made in ranges
	expected  [][]byte // from files
	reference step

	mutex   sync.Mutex
	answers [][]byte // the reference's, under marker
	marker  byte
	fault   error // why the answers cannot be trusted
}

// fileAnswers reports whether a buffer's expected-output file holds for this size.
func (j *job) fileAnswers(index int) bool {
	b := j.buffers[index]
	if b.expect.text == "" || j.Varied || j.bytes[index] > b.expect.length {
		return false
	}
	largest := j.listed[len(j.listed)-1]
	return j.extent == largest && j.bytes[index] == b.expect.length || j.Size < largest.n && b.prefix
}

// answered reports whether all of the output has a right answer. A part of it is not enough.
func (j *job) answered() bool {
	for i, b := range j.buffers {
		if b.checked() && !j.fileAnswers(i) && !j.hasReference() {
			return false
		}
	}
	return true
}

func (j *job) hostBytes() (total uint64) {
	runsC := j.hasReference() || slices.ContainsFunc(j.buffers, func(b buffer) bool { return b.fill.function.text != "" })
	for i, b := range j.buffers {
		for _, held := range []bool{runsC, b.fill.file.text != "" || b.fill.function.text != "", j.fileAnswers(i)} {
			if held {
				total += j.padded(i) + 2*guardBytes
			}
		}
	}
	return total
}

func (j *job) prepare() (err error) {
	if j.inputs != nil {
		return nil
	}
	j.inputs, j.expected = make([][]byte, len(j.buffers)), make([][]byte, len(j.buffers))
	defer func() {
		if err != nil {
			j.inputs = nil
		}
	}()
	for i, b := range j.buffers {
		if b.fill.file.text != "" {
			j.inputs[i], err = j.read(b.fill.file, i)
			if err != nil {
				return err
			}
		}
		if j.fileAnswers(i) {
			j.expected[i], err = j.read(b.expect, i)
			if err != nil {
				return err
			}
			if err := refuseNaN(b.expect.text, b, j.expected[i], 0); err != nil {
				return err
			}
		}
	}
	switch {
	case j.referenceKernel != nil:
		j.reference = step{j.referenceKernel.String(), j.runReferenceKernel}
	case j.cpu.reference.text != "":
		j.reference, err = j.stepOf(j.cpu.reference.text)
		if err != nil {
			return err
		}
	}
	if err := j.takeGivenInputs(); err != nil {
		return err
	}
	if err := j.runFillFunctions(); err != nil {
		return err
	}
	if j.Varied {
		j.repeatLastButOne()
	}
	return j.takeGivenInputs() // the two steps above may have changed them
}

func (j *job) takeGivenInputs() error {
	for i := 0; j.Input != nil && i < len(j.buffers); i++ {
		given, err := j.Input(i)
		if err != nil {
			return err
		}
		if given != nil {
			j.inputs[i] = slices.Clone(given)
		}
	}
	return nil
}

// repeatLastButOne varies the inputs that are held whole, and have a part for each unit.
func (j *job) repeatLastButOne() {
	for i, growth := range j.perUnit(j.extent, j.paramValues()) {
		each, end := uint64(growth), j.bytes[i]
		if j.inputs[i] != nil && j.buffers[i].role != kernels.Scratch && j.Size > 1 && each*j.Size == end && !wouldLoop(j.inputs[i][:end], each) {
			copy(j.inputs[i][end-each:end], j.inputs[i][end-2*each:])
		}
	}
}

// wouldLoop reports whether some word of each unit, taken as the index of the next unit, leads from the
// last but one to the last. Repeating that unit would make a ring of a linked list, which its code may follow for ever.
func wouldLoop(data []byte, unitBytes uint64) bool {
	n := uint64(len(data)) / unitBytes
	for word := uint64(0); word+4 <= unitBytes; word += 4 {
		at := n - 2
		for step := uint64(0); step < n && at < n-1; step++ {
			at = uint64(binary.LittleEndian.Uint32(data[at*unitBytes+word:]))
		}
		if at == n-1 {
			return true
		}
	}
	return false
}

func (j *job) fill(index int) kernels.Range {
	return func(offset uint64, data []byte) {
		if held := j.inputs[index]; held != nil {
			clear(data[copy(data, held[offset:]):])
		} else {
			j.fillers[index](offset, data)
		}
	}
}

// runFillFunctions calls each function once, in the order of the buffers.
func (j *job) runFillFunctions() error {
	var m *memory
	var done []string
	for _, b := range j.buffers {
		name := b.fill.function.text
		if name == "" || slices.Contains(done, name) {
			continue
		}
		done = append(done, name)
		f, err := j.stepOf(name)
		if err != nil {
			return err
		}
		if m == nil {
			m = j.newMemory(0)
		}
		changed, err := j.call(f, m)
		if err != nil {
			return err
		}
		for i, other := range j.buffers {
			switch {
			case other.fill.function.text == name:
				j.inputs[i] = m.buffers[i]
			case changed[i]:
				return fmt.Errorf(`%s also wrote to %s: give that buffer fill = "%[1]s()" too`, name, other.name)
			}
		}
	}
	return nil
}

func (j *job) expect(index int) kernels.Range {
	b := j.buffers[index]
	return func(offset uint64, data []byte) {
		if j.fileAnswers(index) {
			if b.role == kernels.InPlace {
				j.fill(index)(offset, data) // the padding stays as it was
			}
			copy(data, j.expected[index][offset:])
			return
		}
		j.mutex.Lock()
		if j.answers == nil || b.role == kernels.Out && j.marker != data[0] {
			j.answers, j.marker = nil, data[0] // the old answers can be freed first
			var err error
			j.answers, err = j.runReference()
			j.fault = cmp.Or(j.fault, err)
		}
		answer := j.answers[index]
		j.mutex.Unlock()
		copy(data, answer[offset:])
	}
}

// idleBytes is how much output a reference must leave alone before that cannot be chance.
const idleBytes = 4096

// runReference returns answers even with an error, which says why they prove nothing.
func (j *job) runReference() ([][]byte, error) {
	m := j.newMemory(j.marker)
	changed, err := j.call(j.reference, m)
	answers := make([][]byte, len(j.buffers))
	var output uint64
	var wrote bool
	for i, b := range j.buffers {
		switch {
		case b.checked():
			answers[i], output, wrote = m.buffers[i], output+j.bytes[i], wrote || changed[i]
			err = cmp.Or(err, refuseNaN(j.reference.name, b, answers[i], j.marker))
		case b.role == kernels.In && changed[i]:
			err = cmp.Or(err, fmt.Errorf(`%s wrote to %s, whose role is "in": use role = "inplace" or "out"`, j.reference.name, b.name))
		}
	}
	if !wrote && output >= idleBytes {
		err = cmp.Or(err, fmt.Errorf("%s changed no output, so a kernel that does nothing would pass: mend it, or fill the input with data that it acts on", j.reference.name))
	}
	return answers, err
}

// refuseNaN keeps two sides that both went wrong from agreeing on a NaN.
func refuseNaN(from string, b buffer, answer []byte, marker byte) error {
	if index := b.element.firstNaN(answer, marker); index >= 0 {
		return fmt.Errorf(`%s gives NaN for value %d of %s, which proves nothing: give float inputs their type, or compare bits with an integer type`, from, index, b.name)
	}
	return nil
}
