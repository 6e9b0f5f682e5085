package spirv

import (
	"fmt"
	"slices"
)

// A rewriter copies a module, and lets an edit add code to its functions.
type rewriter struct {
	header, declarations, functions []uint32

	globals  map[uint32]instruction // types and constants, by id
	typeOf   map[uint32]uint32      // of values
	declared map[string]uint32      // the ids of types and constants, by their words
}

// rewrite puts what edit returns in place of each instruction of the functions. words is a module that Parse accepts.
func rewrite(words []uint32, edit func(*rewriter, instruction) instruction) []uint32 {
	r := &rewriter{header: slices.Clone(words[:headerWords]), globals: map[uint32]instruction{}, typeOf: map[uint32]uint32{}, declared: map[string]uint32{}}
	for _, in := range instructions(words) {
		if in.opcode != opFunction && r.functions == nil {
			r.declare(in)
			continue
		}
		r.noteType(in)
		in = edit(r, in)
		r.functions = appendInstruction(r.functions, in.opcode, in.operands...)
	}
	return slices.Concat(r.header, r.declarations, r.functions)
}

func appendInstruction(code []uint32, opcode uint32, operands ...uint32) []uint32 {
	return append(append(code, uint32(len(operands)+1)<<16|opcode), operands...)
}

func (r *rewriter) newID() uint32 {
	r.header[boundWord]++
	return r.header[boundWord] - 1
}

func (r *rewriter) declare(in instruction) {
	r.declarations = appendInstruction(r.declarations, in.opcode, in.operands...)
	switch {
	case in.opcode >= opTypeBool && in.opcode <= opTypePointer:
		r.globals[in.at(0)], r.declared[fmt.Sprint(in.opcode, in.from(1))] = in, in.at(0)
	case in.opcode == opConstant:
		r.globals[in.at(1)], r.declared[fmt.Sprint(in.opcode, in.at(0), in.from(2))] = in, in.at(1)
	}
	r.noteType(in)
}

// noteType relies on this: once a type is declared, only an instruction with a result begins with it.
func (r *rewriter) noteType(in instruction) {
	if kind := r.globals[in.at(0)].opcode; kind != 0 && kind != opConstant && kind != in.opcode {
		r.typeOf[in.at(1)] = in.at(0)
	}
}

// typeFor finds a type or declares it. A module must not have the same one twice.
func (r *rewriter) typeFor(opcode uint32, operands ...uint32) uint32 {
	key := fmt.Sprint(opcode, operands)
	if r.declared[key] == 0 {
		r.declare(instruction{opcode, append([]uint32{r.newID()}, operands...)})
	}
	return r.declared[key]
}

// constant finds or declares one of a type of 32 bits.
func (r *rewriter) constant(ofType, bits uint32) uint32 {
	key := fmt.Sprint(opConstant, ofType, []uint32{bits})
	if r.declared[key] == 0 {
		r.declare(instruction{opConstant, []uint32{ofType, r.newID(), bits}})
	}
	return r.declared[key]
}

// compute adds an instruction to the function, and returns its result.
func (r *rewriter) compute(opcode, resultType uint32, operands ...uint32) uint32 {
	result := r.newID()
	r.functions = appendInstruction(r.functions, opcode, slices.Concat([]uint32{resultType, result}, operands)...)
	return result
}
