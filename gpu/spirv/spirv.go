// Package spirv reads what a host must know of a compute shader before it can
// run it safely: a driver given a module that does not fit its pipeline may do anything.
package spirv

import (
	"encoding/binary"
	"errors"
	"slices"
	"strings"
)

// A Module describes a SPIR-V binary.
type Module struct {
	Words        []uint32
	Version      uint32 // 0x00010300 is 1.3
	Capabilities []uint32
	Extensions   []string
	Entries      []string // the compute entry points

	hlsl        bool // it says that it comes from HLSL, or from Slang
	entryIDs    []uint32
	modes       []instruction
	names       map[member]string
	decorations map[decoration]uint32
	globals     []instruction            // types, constants and variables, each before its uses
	functions   map[uint32][]instruction // their bodies
}

// An instruction's operands follow its first word.
type instruction struct {
	opcode   uint32
	operands []uint32
}

// at reads a missing operand as 0, which is no id.
func (in instruction) at(index int) uint32 {
	if index < len(in.operands) {
		return in.operands[index]
	}
	return 0
}

func (in instruction) from(index int) []uint32 { return in.operands[min(index, len(in.operands)):] }

// A member's index counts from 1, and is 0 for the id itself.
type member struct{ id, index uint32 }

type decoration struct {
	member
	kind uint32
}

const (
	magic       = 0x07230203
	headerWords = 5
)

var errCutShort = errors.New("the SPIR-V is cut short or damaged: compile it again")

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
	m := &Module{
		Words: words, Version: words[1],
		names: map[member]string{}, decorations: map[decoration]uint32{}, functions: map[uint32][]instruction{},
	}
	var in instruction
	var function uint32
	for rest := words[headerWords:]; len(rest) > 0; {
		count := int(rest[0] >> 16)
		if count == 0 || count > len(rest) {
			return nil, errCutShort
		}
		in, rest = instruction{rest[0] & 0xffff, rest[1:count]}, rest[count:]
		switch {
		case in.opcode == opFunction:
			function = in.at(1)
		case function != 0:
			m.functions[function] = append(m.functions[function], in)
		default:
			m.declare(in)
		}
	}
	if in.opcode != opFunctionEnd && in.opcode != opExtInst {
		return nil, errCutShort
	}
	if len(m.Entries) == 0 {
		return nil, errors.New("the SPIR-V has no compute entry point")
	}
	return m, nil
}

// Bytes is the binary that has these words.
func Bytes(words []uint32) []byte {
	code, _ := binary.Append(nil, binary.LittleEndian, words) // it cannot fail on words
	return code
}

// WithoutSourceText returns the module with no word of its source's language and text. Names stay.
func (m *Module) WithoutSourceText() []uint32 {
	words := slices.Clone(m.Words[:headerWords])
	for own, in := range instructions(m.Words) {
		if in.opcode != opSource && in.opcode != opSourceContinued {
			words = append(words, own...)
		}
	}
	return words
}

func (m *Module) declare(in instruction) {
	switch in.opcode {
	case opCapability:
		m.Capabilities = append(m.Capabilities, in.at(0))
	case opSource:
		m.hlsl = m.hlsl || in.at(0) == languageHLSL || in.at(0) == languageSlang
	case opExtension:
		m.Extensions = append(m.Extensions, text(in.operands))
	case opEntryPoint:
		if in.at(0) == modelGLCompute {
			m.entryIDs, m.Entries = append(m.entryIDs, in.at(1)), append(m.Entries, text(in.from(2)))
		}
	case opExecutionMode, opExecutionModeID:
		m.modes = append(m.modes, in)
	case opName:
		m.names[member{in.at(0), 0}] = text(in.from(1))
	case opMemberName:
		m.names[member{in.at(0), in.at(1) + 1}] = text(in.from(2))
	case opDecorate:
		m.decorations[decoration{member{in.at(0), 0}, in.at(1)}] = in.at(2)
	case opMemberDecorate:
		m.decorations[decoration{member{in.at(0), in.at(1) + 1}, in.at(2)}] = in.at(3)
	default:
		m.globals = append(m.globals, in)
	}
}

func (m *Module) decoration(id, kind uint32) (value uint32, ok bool) {
	value, ok = m.decorations[decoration{member{id, 0}, kind}]
	return value, ok
}

func (m *Module) has(of member, kind uint32) bool {
	_, ok := m.decorations[decoration{of, kind}]
	return ok
}

// used has the ids that a function, or one that it calls, takes as pointers. With
// each are the ids of the first indices into it, and 0 where it is taken whole.
func (m *Module) used(entry uint32) map[uint32][]uint32 {
	used := map[uint32][]uint32{entry: {0}}
	for pending := []uint32{entry}; len(pending) > 0; pending = pending[1:] {
		for _, in := range m.functions[pending[0]] {
			if in.opcode == opFunctionCall && used[in.at(2)] == nil {
				pending = append(pending, in.at(2))
			}
			if in.opcode == opAccessChain {
				used[in.at(2)] = append(used[in.at(2)], in.at(3))
			}
			for _, id := range in.pointers() {
				used[id] = append(used[id], 0)
			}
		}
	}
	return used
}

// pointers returns the operands that may name a variable. Others may be
// literal numbers, which would be taken for ids.
func (in instruction) pointers() []uint32 {
	switch op := in.opcode; {
	case op == opStore, op == opCopyMemory, op == opCopyMemorySized:
		return []uint32{in.at(0), in.at(1)}
	case op == opLoad, op == opArrayLength:
		return []uint32{in.at(2)}
	case op == opExtInst:
		return in.from(4)
	case op >= opAtomicLoad && op <= opAtomicXor, op >= firstExtensionOp, slices.Contains(opsOfIDs, op):
		return in.operands
	}
	return nil
}

func text(words []uint32) string {
	s, _, _ := strings.Cut(string(Bytes(words)), "\x00")
	return s
}
