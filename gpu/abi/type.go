package abi

import (
	"fmt"
	"iter"
)

// A Class is the sort of a Type.
type Class int

// The classes of type.
const (
	Unsigned Class = iota
	Signed
	Float
	BFloat
	Bool
	Pointer // a device address
	Array   // vectors and matrices too
	Struct
	Opaque // a type whose layout is not known
)

// A Type is the layout of a value in memory.
type Type struct {
	Class Class
	Name  string // of a Struct or an Opaque type
	Bytes uint64 // up to the end of the last element or field, or in C its sizeof
	Align uint64 // in C

	Elem   *Type  // of an Array, or what a Pointer points at; nil where that is not known
	Count  uint64 // 0 for an array that is as long as its buffer
	Stride uint64

	Fields []Field
}

// A Field is a member of a Struct.
type Field struct {
	Name   string
	Offset uint64
	Type   *Type
}

// Scalar returns a type of one number.
func Scalar(class Class, bytes uint64) *Type { return &Type{Class: class, Bytes: bytes, Align: bytes} }

// ArrayOf returns a C array.
func ArrayOf(elem *Type, count uint64) *Type {
	return &Type{Class: Array, Elem: elem, Count: count, Stride: elem.Bytes, Bytes: count * elem.Bytes, Align: elem.Align}
}

// StructOf lays fields out as C does, and ignores the offsets that they come with.
func StructOf(name string, fields []Field) *Type {
	t := &Type{Class: Struct, Name: name, Align: 1}
	for _, field := range fields {
		field.Offset = RoundUp(t.Bytes, field.Type.Align)
		t.Fields = append(t.Fields, field)
		t.Bytes, t.Align = field.Offset+field.Type.Bytes, max(t.Align, field.Type.Align)
	}
	t.Bytes = RoundUp(t.Bytes, t.Align)
	return t
}

// RoundUp returns the first multiple of step that is not below n. A step of 0 counts as 1.
func RoundUp(n, step uint64) uint64 {
	step = max(step, 1)
	return (n + step - 1) / step * step
}

// IsScalar reports whether the type is one number or one address.
func (t *Type) IsScalar() bool { return t.Class <= Pointer }

// Scalars yields the offset and type of each number in t, in the order of its declaration.
func (t *Type) Scalars() iter.Seq2[uint64, *Type] {
	return func(yield func(uint64, *Type) bool) { t.walk(0, yield) }
}

func (t *Type) walk(offset uint64, yield func(uint64, *Type) bool) bool {
	if t.IsScalar() {
		return yield(offset, t)
	}
	for i := range t.Count {
		if !t.Elem.walk(offset+i*t.Stride, yield) {
			return false
		}
	}
	for _, field := range t.Fields {
		if !field.Type.walk(offset+field.Offset, yield) {
			return false
		}
	}
	return true
}

// Tail returns the array that is as long as its buffer, and its offset, or nil if t does not end in one.
func (t *Type) Tail() (array *Type, offset uint64) {
	switch {
	case t.Class == Array && t.Count == 0:
		return t, 0
	case len(t.Fields) > 0:
		last := t.Fields[len(t.Fields)-1]
		array, offset = last.Type.Tail()
		return array, last.Offset + offset
	}
	return nil, 0
}

// String spells scalars as a kernel file does: f32, u8[4].
func (t *Type) String() string {
	switch t.Class {
	case Unsigned, Signed, Float, BFloat:
		return fmt.Sprint([]string{"u", "i", "f", "bf"}[t.Class], 8*t.Bytes)
	case Bool:
		return "bool"
	case Pointer:
		return "address"
	case Array:
		counts := ""
		for ; t.Class == Array; t = t.Elem {
			if t.Count == 0 {
				counts += "[]"
			} else {
				counts += fmt.Sprintf("[%d]", t.Count)
			}
		}
		return t.String() + counts
	case Struct:
		return "struct " + t.Name
	}
	return t.Name
}
