package spirv

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
)

// Numbers from the SPIR-V specification.
const (
	opExtension             = 10
	opExtInst               = 12
	opEntryPoint            = 15
	opExecutionMode         = 16
	opCapability            = 17
	opTypeInt               = 21
	opTypeFloat             = 22
	opTypeVector            = 23
	opTypeMatrix            = 24
	opTypeArray             = 28
	opTypeStruct            = 30
	opTypePointer           = 32
	opConstant              = 43
	opConstantComposite     = 44
	opSpecConstant          = 50
	opSpecConstantComposite = 51
	opFunctionEnd           = 56
	opVariable              = 59
	opDecorate              = 71
	opMemberDecorate        = 72
	opExecutionModeID       = 331

	modelGLCompute       = 5
	modeLocalSize        = 17
	modeLocalSizeID      = 38
	builtInWorkgroupSize = 25

	decorationSpecID        = 1
	decorationBufferBlock   = 3
	decorationArrayStride   = 6
	decorationMatrixStride  = 7
	decorationBuiltIn       = 11
	decorationBinding       = 33
	decorationDescriptorSet = 34
	decorationOffset        = 35

	classUniform       = 2
	classPushConstant  = 9
	classStorageBuffer = 12
)

// A decoration is keyed by its target; member is 0 for the whole and counts from 1.
type decoration struct{ id, member, kind uint32 }

// parser relies on the order that SPIR-V prescribes: decorations, then types
// and constants before their uses.
type parser struct {
	module      *Module
	decorations map[decoration]uint32
	constants   map[uint32]constant
	bytes       map[uint32]uint32 // of a type
	columns     map[uint32]uint32 // of a matrix type
	pointee     map[uint32]uint32
	structs     map[uint32]bool
	entryIDs    []uint32
	groups      map[uint32][3]constant // by entry
	groupIDs    map[uint32][]uint32    // by entry
	builtIn     []uint32               // the constants of gl_WorkGroupSize, which wins over both
}

func newParser(module *Module) *parser {
	return &parser{
		module: module, decorations: map[decoration]uint32{}, constants: map[uint32]constant{},
		bytes: map[uint32]uint32{}, columns: map[uint32]uint32{}, pointee: map[uint32]uint32{}, structs: map[uint32]bool{},
		groups: map[uint32][3]constant{}, groupIDs: map[uint32][]uint32{},
	}
}

func (p *parser) instruction(opcode uint32, operands []uint32) {
	var a [5]uint32 // the first operands; missing ones read as 0
	copy(a[:], operands)
	after := func(n int) []uint32 { return operands[min(n, len(operands)):] }
	switch opcode {
	case opCapability:
		p.module.Capabilities = append(p.module.Capabilities, a[0])
	case opExtension:
		p.module.Extensions = append(p.module.Extensions, text(operands))
	case opEntryPoint:
		if a[0] == modelGLCompute {
			p.entryIDs = append(p.entryIDs, a[1])
			p.module.Entries = append(p.module.Entries, Entry{Name: text(after(2))})
		}
	case opExecutionMode, opExecutionModeID:
		switch a[1] {
		case modeLocalSize:
			p.groups[a[0]] = [3]constant{{value: a[2]}, {value: a[3]}, {value: a[4]}}
		case modeLocalSizeID:
			p.groupIDs[a[0]] = a[2:]
		}
	case opDecorate:
		p.decorations[decoration{a[0], 0, a[1]}] = a[2]
		if a[1] == decorationSpecID {
			p.module.SpecIDs = append(p.module.SpecIDs, a[2])
		}
	case opMemberDecorate:
		p.decorations[decoration{a[0], a[1] + 1, a[2]}] = a[3]
	case opConstant, opSpecConstant:
		specID, special := p.decorations[decoration{a[1], 0, decorationSpecID}]
		p.constants[a[1]] = constant{a[2], specID, special}
	case opConstantComposite, opSpecConstantComposite:
		if p.decorations[decoration{a[1], 0, decorationBuiltIn}] == builtInWorkgroupSize {
			p.builtIn = a[2:]
		}
	case opTypeInt, opTypeFloat:
		p.bytes[a[0]] = a[1] / 8
	case opTypeVector:
		p.bytes[a[0]] = p.bytes[a[1]] * a[2]
	case opTypeMatrix:
		p.columns[a[0]] = a[2]
	case opTypeArray:
		p.bytes[a[0]] = p.decorations[decoration{a[0], 0, decorationArrayStride}] * p.constants[a[2]].value
	case opTypeStruct:
		p.structType(a[0], after(1))
	case opTypePointer:
		p.pointee[a[0]], p.bytes[a[0]] = a[2], 8
	case opVariable:
		p.variable(a[1], p.pointee[a[0]], a[2])
	}
}

func (p *parser) structType(id uint32, members []uint32) {
	p.structs[id] = true
	for i, member := range members {
		of := func(kind uint32) uint32 { return p.decorations[decoration{id, uint32(i) + 1, kind}] }
		p.bytes[id] = max(p.bytes[id], of(decorationOffset)+p.bytes[member]+p.columns[member]*of(decorationMatrixStride))
	}
}

func (p *parser) variable(id, typeID, class uint32) {
	if class == classPushConstant {
		p.module.PushBytes = max(p.module.PushBytes, p.bytes[typeID])
	}
	if number, bound := p.decorations[decoration{id, 0, decorationBinding}]; bound {
		_, bufferBlock := p.decorations[decoration{typeID, 0, decorationBufferBlock}]
		p.module.Bindings = append(p.module.Bindings, Binding{
			Set: p.decorations[decoration{id, 0, decorationDescriptorSet}], Number: number,
			StorageBuffer: p.structs[typeID] && (class == classStorageBuffer || class == classUniform && bufferBlock),
		})
	}
}

func (p *parser) finish() *Module {
	m := p.module
	for i, id := range p.entryIDs {
		m.Entries[i].group = p.groups[id]
		for _, ids := range [][]uint32{p.groupIDs[id], p.builtIn} {
			for axis, constantID := range ids {
				m.Entries[i].group[axis] = p.constants[constantID]
			}
		}
	}
	slices.SortStableFunc(m.Bindings, func(a, b Binding) int {
		return cmp.Or(cmp.Compare(a.Set, b.Set), cmp.Compare(a.Number, b.Number))
	})
	m.Bindings = slices.Compact(m.Bindings) // one buffer may be declared with several types
	return m
}

func text(words []uint32) string {
	var raw []byte
	for _, word := range words {
		raw = binary.LittleEndian.AppendUint32(raw, word)
	}
	s, _, _ := strings.Cut(string(raw), "\x00")
	return s
}
