package spirv

import "slices"

// FixArraySizes returns code with plain constants as the sizes of its arrays, in place of
// specialisation constants, which have values by their ids. Code has the module's declarations.
func (m *Module) FixArraySizes(code []uint32, values map[uint32]uint64) []uint32 {
	r := m.newReflector(values, nil)
	r.readDeclarations()
	fixed := slices.Clone(code[:headerWords])
	special := map[uint32]uint32{} // their types, by id
	for words, in := range instructions(code) {
		switch {
		case in.opcode == opSpecConstant || in.opcode == opSpecConstantOp:
			special[in.at(1)] = in.at(0)
		case in.opcode == opTypeArray && special[in.at(2)] != 0 && r.constants[in.at(2)].bytes == 4 && r.constants[in.at(2)].bits > 0:
			id := fixed[boundWord]
			fixed[boundWord]++
			words = []uint32{4<<16 | opConstant, special[in.at(2)], id, uint32(r.constants[in.at(2)].bits), words[0], in.at(0), in.at(1), id}
		}
		fixed = append(fixed, words...)
	}
	return fixed
}
