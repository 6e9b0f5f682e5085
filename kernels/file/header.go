package file

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"vkperf/gpu"
	"vkperf/gpu/abi"
)

// headerName is the file that gives the user's C code its types.
const headerName = "vkperf.h"

const (
	signature         = "(void *const *buffers, const void *push, uint64_t first, uint64_t count)"
	comparerSignature = "(const void *expected, const void *actual, uint64_t bytes, const void *push)"
)

// A cValue is a member of the struct that the C functions get.
type cValue struct {
	*given
	abi.Field
}

// sizeBytes is the room of n, w and h, which come before the values.
const sizeBytes = 24

// cValues lays the file's values out for C, in the file's order. Samplers, lengths
// of shared memory and the names of buffers are no data, and are left out.
func (k *kernel) cValues() (values []cValue, all *abi.Type) {
	var fields []abi.Field
	for _, g := range slices.Concat(k.cpu.values, k.cpu.ownValues) {
		t := k.found.types[g]
		if slices.Contains(k.cpu.ownValues, g) {
			t = typeOfText(g, func(number *given) element {
				if number.kind == unstable.Float {
					return f64
				}
				return i64
			})
		}
		for t != nil && len(t.Fields) == 1 && !g.isTable() {
			t = t.Fields[0].Type // a block that only wraps the value
		}
		if t != nil && t.Class != abi.Pointer {
			values, fields = append(values, cValue{given: g}), append(fields, abi.Field{Name: g.key, Type: naturalType(t)})
		}
	}
	all = abi.StructOf("", fields)
	for i := range values {
		values[i].Field = all.Fields[i]
	}
	return values, all
}

// naturalType is t with C's own padding, and with float in place of 16-bit floats.
func naturalType(t *abi.Type) *abi.Type {
	switch {
	case t.Class == abi.Array:
		return abi.ArrayOf(naturalType(t.Elem), t.Count)
	case t.Class == abi.Struct:
		var fields []abi.Field
		for _, field := range t.Fields {
			fields = append(fields, abi.Field{Name: field.Name, Type: naturalType(field.Type)})
		}
		return abi.StructOf(t.Name, fields)
	case elementOf(t).isFloat() && t.Bytes == 2:
		return f32.scalar()
	}
	return abi.Scalar(t.Class, t.Bytes)
}

// forC returns what the C functions' second argument points at.
func (k *kernel) forC(size extent, all variables, push []uint32) ([]byte, error) {
	if k.cpu.getsPush {
		return binary.Append(nil, binary.LittleEndian, push)
	}
	values, t := k.cValues()
	data := make([]byte, sizeBytes+t.Bytes)
	p := packer{evaluator: evaluator{variables: all}, lenient: true, address: func(int, *abi.Type) uint64 { return 0 }}
	for _, v := range values {
		p.pack(data[sizeBytes+v.Offset:], v.Type, v.given)
	}
	_, err := binary.Encode(data, binary.LittleEndian, []uint64{size.n, size.frame.Width, size.frame.Height})
	p.fail(err)
	return data, p.err
}

func (k *kernel) header() string {
	var text strings.Builder
	text.WriteString(`// Written by vkperf from the kernel file, each time that it builds.
#pragma once
#include <stdint.h>
#ifdef __cplusplus
#define VKPERF_C extern "C"
#else
#define VKPERF_C extern
#endif
`)
	if !k.cpu.getsPush {
		text.WriteString("typedef struct {\n    uint64_t n, w, h;\n")
		if _, all := k.cValues(); all.Fields != nil {
			text.WriteString("    " + cDeclaration(all, "values", "    ") + ";\n")
		}
		text.WriteString("} vkperf_batch;\n")
	}
	for _, f := range k.cpu.functions(k.buffers) {
		text.WriteString("VKPERF_C void " + f.text + signature + ";\n")
	}
	for _, f := range comparers(k.buffers) {
		text.WriteString("VKPERF_C int " + f.text + comparerSignature + ";\n")
	}
	return text.String()
}

func cDeclaration(t *abi.Type, name, indent string) string {
	switch t.Class {
	case abi.Array:
		return cDeclaration(t.Elem, fmt.Sprintf("%s[%d]", name, t.Count), indent)
	case abi.Struct:
		text := "struct {\n"
		for _, field := range t.Fields {
			text += indent + "    " + cDeclaration(field.Type, CName(field.Name), indent+"    ") + ";\n"
		}
		return text + indent + "} " + name
	}
	return CType(t) + " " + name
}

// CType is C's name for a scalar. 16-bit floats are their bits.
func CType(scalar *abi.Type) string {
	switch e := elementOf(scalar); {
	case e == f32:
		return "float"
	case e == f64:
		return "double"
	case e.class == abi.Signed:
		return fmt.Sprintf("int%d_t", 8*e.bytes)
	}
	return fmt.Sprintf("uint%d_t", 8*scalar.Bytes)
}

// cKeywords are those of C and C++ that some shader language allows as a name.
const cKeywords = ` auto char class delete double enum explicit export extern float friend goto inline int long namespace new operator private
	protected public register restrict short signed sizeof static template this throw try typedef typename union unsigned using virtual linux unix `

// CName turns a shader's name into one that C takes.
func CName(name string) string {
	name = regexp.MustCompile(`^\d|\W`).ReplaceAllString(name, "_")
	if slices.Contains(strings.Fields(cKeywords), name) {
		return name + "_"
	}
	return name
}

// ChannelType is the type of the values that the C functions find in an image.
func ChannelType(format gpu.Format) *abi.Type { return channelOf(format.Texel()).scalar() }
