package spirv

import "slices"

const (
	opBitcast   = 124
	opISub      = 130
	opSelect    = 169
	opULessThan = 176
)

// ClampIndexes returns a module in which an index beyond the bound part of a
// buffer, or below zero, goes to its last element, where a driver would drop the
// access. It covers 32-bit indexes into the open array that ends a buffer's block.
// words is a module that Parse accepts.
func ClampIndexes(words []uint32) []uint32 {
	c := clamper{header: slices.Clone(words[:headerWords]), globals: map[uint32]instruction{}, typeOf: map[uint32]uint32{}}
	for _, in := range instructions(words) {
		if in.opcode != opFunction && c.functions == nil {
			c.declare(in)
			continue
		}
		if c.functions == nil {
			c.declareMissing()
		}
		c.noteType(in)
		if in.opcode == opAccessChain || in.opcode == opInBoundsAccessChain {
			in = c.clamped(in)
		}
		c.functions = appendInstruction(c.functions, in.opcode, in.operands...)
	}
	return slices.Concat(c.header, c.declarations, c.functions)
}

type clamper struct {
	header, declarations, functions []uint32

	globals map[uint32]instruction // types and constants, by id
	typeOf  map[uint32]uint32      // of values

	boolType, uintType, one uint32
}

func appendInstruction(code []uint32, opcode uint32, operands ...uint32) []uint32 {
	return append(append(code, uint32(len(operands)+1)<<16|opcode), operands...)
}

func (c *clamper) newID() uint32 {
	c.header[3]++
	return c.header[3] - 1
}

func (c *clamper) declare(in instruction) {
	c.declarations = appendInstruction(c.declarations, in.opcode, in.operands...)
	switch in.opcode {
	case opTypeBool:
		c.boolType = in.at(0)
	case opTypeInt, opTypePointer, opTypeStruct, opTypeRuntimeArray:
		c.globals[in.at(0)] = in
		if in.opcode == opTypeInt && in.at(1) == 32 && in.at(2) == 0 {
			c.uintType = in.at(0)
		}
	case opConstant:
		c.globals[in.at(1)] = in
		c.noteType(in)
	case opSpecConstant, opSpecConstantOp, opVariable:
		c.noteType(in)
	}
}

// noteType relies on this: within a function, only an instruction with a result begins with a type.
func (c *clamper) noteType(in instruction) {
	if kind := c.globals[in.at(0)].opcode; kind == opTypeInt || kind == opTypePointer {
		c.typeOf[in.at(1)] = in.at(0)
	}
}

func (c *clamper) declareMissing() {
	if c.boolType == 0 {
		c.declare(instruction{opTypeBool, []uint32{c.newID()}})
	}
	if c.uintType == 0 {
		c.declare(instruction{opTypeInt, []uint32{c.newID(), 32, 0}})
	}
	c.one = c.newID()
	c.declare(instruction{opConstant, []uint32{c.uintType, c.one, 1}})
}

// clamped returns an access chain with its index clamped, and adds the code that does that.
func (c *clamper) clamped(chain instruction) instruction {
	base, member, index := chain.at(2), c.globals[chain.at(3)], chain.at(4)
	pointer, indexType := c.globals[c.typeOf[base]], c.globals[c.typeOf[index]]
	block := c.globals[pointer.at(2)]
	bound := pointer.opcode == opTypePointer && (pointer.at(1) == classUniform || pointer.at(1) == classStorageBuffer)
	if !bound || block.opcode != opTypeStruct || member.opcode != opConstant || indexType.opcode != opTypeInt || indexType.at(1) != 32 ||
		c.globals[block.at(1+int(member.at(2)))].opcode != opTypeRuntimeArray {
		return chain
	}
	if c.typeOf[index] != c.uintType {
		index = c.compute(opBitcast, c.uintType, index)
	}
	last := c.compute(opISub, c.uintType, c.compute(opArrayLength, c.uintType, base, member.at(2)), c.one)
	operands := slices.Clone(chain.operands)
	operands[4] = c.compute(opSelect, c.uintType, c.compute(opULessThan, c.boolType, index, last), index, last)
	return instruction{chain.opcode, operands}
}

// compute adds an instruction to the function, and returns its result.
func (c *clamper) compute(opcode, resultType uint32, operands ...uint32) uint32 {
	result := c.newID()
	c.functions = appendInstruction(c.functions, opcode, slices.Concat([]uint32{resultType, result}, operands)...)
	return result
}
