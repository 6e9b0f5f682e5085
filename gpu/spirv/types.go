package spirv

import (
	"cmp"
	"fmt"

	"vkperf/gpu/abi"
)

func (r *reflector) typeOf(id uint32) *abi.Type {
	return cmp.Or(r.types[id], &abi.Type{Class: abi.Opaque, Name: "an opaque type"})
}

// dataType returns the layout that an instruction declares, or nil if it declares none.
func (r *reflector) dataType(in instruction) *abi.Type {
	id, elem := in.at(0), r.typeOf(in.at(1))
	switch in.opcode {
	case opTypeBool:
		return abi.Scalar(abi.Bool, 4)
	case opTypeInt:
		if in.at(2) != 0 {
			return abi.Scalar(abi.Signed, uint64(in.at(1)/8))
		}
		return abi.Scalar(abi.Unsigned, uint64(in.at(1)/8))
	case opTypeFloat:
		if len(in.operands) > 2 && in.at(1) == 16 { // the only other encoding of 16 bits
			return abi.Scalar(abi.BFloat, 2)
		}
		return abi.Scalar(abi.Float, uint64(in.at(1)/8))
	case opTypeVector, opTypeMatrix:
		return abi.ArrayOf(elem, uint64(in.at(2)))
	case opTypeArray, opTypeRuntimeArray:
		stride, _ := r.decoration(id, decorationArrayStride)
		return strided(elem, r.constants[in.at(2)].bits, cmp.Or(uint64(stride), elem.Bytes))
	case opTypeStruct:
		return r.structType(id, in.from(1))
	case opTypePointer, opTypeForwardPointer:
		// A block of a buffer reference may be declared after the pointer's first use.
		pointer := cmp.Or(r.types[id], abi.Scalar(abi.Pointer, 8))
		if pointer.Class == abi.Pointer {
			pointer.Elem = r.types[in.at(2)]
		}
		return pointer
	}
	return nil
}

func strided(elem *abi.Type, count, stride uint64) *abi.Type {
	t := &abi.Type{Class: abi.Array, Elem: elem, Count: count, Stride: stride}
	if count > 0 {
		t.Bytes = (count-1)*stride + elem.Bytes
	}
	return t
}

func (r *reflector) structType(id uint32, members []uint32) *abi.Type {
	t := &abi.Type{Class: abi.Struct, Name: r.names[member{id, 0}]}
	for i, typeID := range members {
		m := member{id, uint32(i) + 1}
		field := abi.Field{Name: cmp.Or(r.names[m], fmt.Sprint("member", i)), Offset: t.Bytes, Type: r.typeOf(typeID)}
		if offset, ok := r.decorations[decoration{m, decorationOffset}]; ok {
			field.Offset = uint64(offset)
		}
		if stride, ok := r.decorations[decoration{m, decorationMatrixStride}]; ok {
			field.Type = matrices(field.Type, uint64(stride), r.has(m, decorationRowMajor))
		}
		t.Fields, t.Bytes = append(t.Fields, field), max(t.Bytes, field.Offset+field.Type.Bytes)
	}
	return t
}

// matrices lays out a matrix, or arrays of them. Its elements stay its columns, however they are stored.
func matrices(t *abi.Type, stride uint64, rowMajor bool) *abi.Type {
	switch column := t.Elem; {
	case t.Class != abi.Array || column.Class != abi.Array:
		return t
	case column.Elem.Class == abi.Array:
		return strided(matrices(column, stride, rowMajor), t.Count, t.Stride)
	case rowMajor:
		return strided(strided(column.Elem, column.Count, stride), t.Count, column.Elem.Bytes)
	default:
		return strided(column, t.Count, stride)
	}
}
