package spirv

import (
	"iter"
	"slices"
)

// A Place is where a descriptor is bound.
type Place struct{ Set, Binding uint32 }

const (
	opInBoundsAccessChain = 66
	opCopyObject          = 83
)

// boundWord is the place in the header of the first id that is not in use.
const boundWord = 3

// instructions yields those of code that has been parsed, with their words.
func instructions(code []uint32) iter.Seq2[[]uint32, instruction] {
	return func(yield func([]uint32, instruction) bool) {
		for rest := code[headerWords:]; len(rest) > 0; rest = rest[rest[0]>>16:] {
			if words := rest[:rest[0]>>16]; !yield(words, instruction{words[0] & 0xffff, words[1:]}) {
				return
			}
		}
	}
}

// FixLengths returns the module with constants in place of its questions for the
// lengths of buffers, as if those had the given bytes. The code is nil where the
// module asks none. It fails where one is about a buffer that cannot be told, or has no size.
func (m *Module) FixLengths(sizes map[Place]uint64) (code []uint32, ok bool) {
	header := slices.Clone(m.Words[:headerWords])
	nextID := &header[boundWord]
	var declarations, constants, functions []uint32
	pointers := map[uint32]instruction{} // what made each, by its id
	types := map[uint32]instruction{}
	for words, in := range instructions(m.Words) {
		switch in.opcode {
		case opTypePointer, opTypeStruct:
			types[in.at(0)] = in
		case opVariable, opAccessChain, opInBoundsAccessChain, opCopyObject:
			pointers[in.at(1)] = in
		case opArrayLength:
			length, known := m.lengthOf(in, pointers, types, sizes)
			if !known {
				return nil, false
			}
			constants = append(constants, 4<<16|opConstant, in.at(0), *nextID, length)
			words = []uint32{4<<16 | opCopyObject, in.at(0), in.at(1), *nextID}
			*nextID++
		}
		if in.opcode == opFunction || functions != nil {
			functions = append(functions, words...)
		} else {
			declarations = append(declarations, words...)
		}
	}
	if constants == nil {
		return nil, true
	}
	return slices.Concat(header, declarations, constants, functions), true
}

// lengthOf answers an OpArrayLength.
func (m *Module) lengthOf(question instruction, pointers, types map[uint32]instruction, sizes map[Place]uint64) (length uint32, known bool) {
	pointer, index := pointers[question.at(2)], question.at(3)
	block := types[types[pointer.at(0)].at(2)]
	for range len(pointers) { // a damaged module may go round in a circle
		if pointer.opcode != opVariable {
			pointer = pointers[pointer.at(2)]
		}
	}
	place, bound := m.placeOf(pointer.at(1))
	bytes, sized := sizes[place]
	offset := uint64(m.decorations[decoration{member{block.at(0), index + 1}, decorationOffset}])
	stride, _ := m.decoration(block.at(1+int(index)), decorationArrayStride)
	if !bound || !sized || stride == 0 {
		return 0, false
	}
	return uint32((max(bytes, offset) - offset) / uint64(stride)), true
}
