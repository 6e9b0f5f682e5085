// Package spirv reads what a host must know of a compute shader before it can
// run it safely: a driver given a module that does not fit its pipeline may do anything.
package spirv

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Module describes a SPIR-V binary.
type Module struct {
	Words        []uint32
	Version      uint32 // 0x00010300 is 1.3
	Capabilities []uint32
	Extensions   []string
	Entries      []Entry   // the compute ones
	Bindings     []Binding // by set, then number
	PushBytes    uint32
	SpecIDs      []uint32
}

// An Entry is a compute entry point.
type Entry struct {
	Name  string
	group [3]constant
}

// A Binding is a resource that the module declares.
type Binding struct {
	Set, Number   uint32
	StorageBuffer bool
}

// constant is a 32-bit value that specialisation may replace.
type constant struct {
	value, specID uint32
	special       bool
}

// Group gives the workgroup's size, with values by specialisation id.
func (e Entry) Group(values map[uint32]uint32) (size [3]uint32) {
	for axis, c := range e.group {
		size[axis] = c.value
		if value, ok := values[c.specID]; ok && c.special {
			size[axis] = value
		}
	}
	return size
}

// Entry finds a compute entry point.
func (m *Module) Entry(name string) (Entry, error) {
	var names []string
	for _, entry := range m.Entries {
		if entry.Name == name {
			return entry, nil
		}
		names = append(names, entry.Name)
	}
	return Entry{}, fmt.Errorf("the shader has no entry point %q, only %s", name, strings.Join(names, ", "))
}

// Fits reports why the module cannot run with storage buffers at bindings 0 to
// buffers-1 of set 0, and that many 32-bit push constants.
func (m *Module) Fits(buffers, pushWords int) error {
	for _, b := range m.Bindings {
		switch {
		case b.Set != 0:
			return fmt.Errorf("the shader uses descriptor set %d; only set 0 is bound", b.Set)
		case !b.StorageBuffer:
			return fmt.Errorf("the shader's binding %d is not a storage buffer; only storage buffers are bound", b.Number)
		case uint64(b.Number) >= uint64(buffers):
			return fmt.Errorf("the shader uses binding %d, but %d buffers are bound", b.Number, buffers)
		}
	}
	if uint64(m.PushBytes) > 4*uint64(pushWords) {
		return fmt.Errorf("the shader declares %d bytes of push constants, but %d are given", m.PushBytes, 4*pushWords)
	}
	return nil
}

const (
	magic       = 0x07230203
	headerWords = 5
)

// Parse reads a module. It checks the binary's structure, not its meaning.
func Parse(code []byte) (*Module, error) {
	if len(code) < 4*headerWords || binary.LittleEndian.Uint32(code) != magic {
		return nil, errors.New("not a SPIR-V binary: compile the shader with glslangValidator -V or glslc")
	}
	if len(code)%4 != 0 {
		return nil, errCutShort
	}
	words := make([]uint32, len(code)/4)
	if _, err := binary.Decode(code, binary.LittleEndian, words); err != nil {
		return nil, err
	}
	p := newParser(&Module{Words: words, Version: words[1]})
	var opcode uint32
	for rest := words[headerWords:]; len(rest) > 0; {
		count := int(rest[0] >> 16)
		if count == 0 || count > len(rest) {
			return nil, errCutShort
		}
		opcode = rest[0] & 0xffff
		p.instruction(opcode, rest[1:count])
		rest = rest[count:]
	}
	if opcode != opFunctionEnd && opcode != opExtInst {
		return nil, errCutShort
	}
	module := p.finish()
	if len(module.Entries) == 0 {
		return nil, errors.New("the SPIR-V has no compute entry point")
	}
	slices.Sort(module.SpecIDs)
	return module, nil
}

var errCutShort = errors.New("the SPIR-V is cut short or damaged: compile it again")
