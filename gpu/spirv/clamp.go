package spirv

import "slices"

// ClampIndexes returns a module in which an index beyond the bound part of a
// buffer, or below zero, goes to its last element, where a driver would drop the
// access. It covers 32-bit indexes into the open array that ends a buffer's block.
// words is a module that Parse accepts.
func ClampIndexes(words []uint32) []uint32 { return rewrite(words, (*rewriter).clamped) }

// clamped returns an access chain with its index clamped, and adds the code that does that.
func (r *rewriter) clamped(chain instruction) instruction {
	if chain.opcode != opAccessChain && chain.opcode != opInBoundsAccessChain {
		return chain
	}
	base, member, index := chain.at(2), r.globals[chain.at(3)], chain.at(4)
	pointer, indexType := r.globals[r.typeOf[base]], r.globals[r.typeOf[index]]
	block := r.globals[pointer.at(2)]
	bound := pointer.opcode == opTypePointer && (pointer.at(1) == classUniform || pointer.at(1) == classStorageBuffer)
	if !bound || block.opcode != opTypeStruct || member.opcode != opConstant || indexType.opcode != opTypeInt || indexType.at(1) != 32 ||
		r.globals[block.at(1+int(member.at(2)))].opcode != opTypeRuntimeArray {
		return chain
	}
	uintType := r.typeFor(opTypeInt, 32, 0)
	if r.typeOf[index] != uintType {
		index = r.compute(opBitcast, uintType, index)
	}
	last := r.compute(opISub, uintType, r.compute(opArrayLength, uintType, base, member.at(2)), r.constant(uintType, 1))
	operands := slices.Clone(chain.operands)
	operands[4] = r.compute(opSelect, uintType, r.compute(opULessThan, r.typeFor(opTypeBool), index, last), index, last)
	return instruction{chain.opcode, operands}
}
