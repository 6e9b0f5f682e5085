package starter

import (
	"fmt"
	"slices"

	"vkperf/gpu/abi"
	"vkperf/kernels/file"
)

// stub is a C function with a pointer of the right type to each buffer, and the values listed.
func (d *draft) stub() string {
	var t text
	unit := "units"
	if d.inFrames {
		unit = "rows"
	}
	t.line(`#include "vkperf.h" // vkperf writes it from the kernel file` + "\n")
	for _, b := range d.buffers {
		if b.record != nil {
			t.line("typedef %s;\n", laidOut(b.record, b.name+"_record", ""))
		}
	}
	t.line("// Gives the right answer for the %s from first to first + count - 1.", unit)
	t.line("void reference(void *const *buffers, const void *push, uint64_t first, uint64_t count) {")
	t.line("    const vkperf_batch *batch = (const vkperf_batch *)push;")
	for i, b := range d.buffers {
		name, pointer := b.name, file.CType(b.scalar)+" *"
		if b.record != nil {
			pointer = b.name + "_record *"
		}
		if slices.Contains([]string{"buffers", "push", "first", "count", "batch", "i", "x", "y"}, name) {
			name += "_"
		}
		if b.role == "in" {
			pointer = "const " + pointer
		}
		about := b.about
		if b.record == nil && b.scalar.Bytes == 2 && b.scalar.Class >= abi.Float {
			about += ", as their bits"
		}
		t.line("    %s%s = (%[1]s)buffers[%[3]d]; // %[4]s", pointer, name, i, plain(about))
	}
	for _, v := range d.values {
		if v.t != nil {
			t.line("    // batch->values.%s is %s", plain(v.key), plain(v.t.String()))
		}
	}
	if d.inFrames {
		t.line("\n    for (uint64_t y = first; y < first + count; y++) {\n        for (uint64_t x = 0; x < batch->w; x++) {")
		t.line("            // Do what the kernel does for pixel (x, y).\n        }\n    }\n}")
	} else {
		t.line("\n    for (uint64_t i = first; i < first + count; i++) {\n        // Do what the kernel does for unit i, of batch->n.\n    }\n}")
	}
	return t.String()
}

// recordOf returns the struct that a buffer holds one of, or an array of, with
// its padding. It is nil for a buffer of plain numbers, and for a layout that C cannot spell.
func recordOf(t *abi.Type) *abi.Type {
	for t != nil && len(t.Fields) == 1 && t.Fields[0].Offset == 0 && !t.Fields[0].Type.IsScalar() {
		t = t.Fields[0].Type
	}
	switch {
	case t == nil || !canSpell(t):
		return nil
	case t.Class == abi.Array && t.Elem.Class == abi.Struct:
		return padded(t.Elem, t.Stride)
	case len(t.Fields) > 1:
		return t
	}
	return nil
}

// canSpell is false for row-major matrices, and for members that overlap or are out of order.
func canSpell(t *abi.Type) bool {
	var end uint64
	for _, field := range t.Fields {
		if field.Offset < end || !canSpell(field.Type) {
			return false
		}
		end = field.Offset + cBytes(field.Type)
	}
	return t.Class != abi.Opaque && (t.Class != abi.Array || t.Stride >= cBytes(t.Elem) && canSpell(t.Elem))
}

// cBytes is the size of what laidOut writes, which pads an array's last element too.
func cBytes(t *abi.Type) uint64 {
	if t.Class == abi.Array {
		return t.Count * t.Stride
	}
	bytes := t.Bytes
	for _, field := range t.Fields {
		bytes = max(bytes, field.Offset+cBytes(field.Type))
	}
	return bytes
}

func padded(t *abi.Type, bytes uint64) *abi.Type {
	if cBytes(t) == bytes {
		return t
	}
	if t.Class == abi.Struct {
		return &abi.Type{Class: abi.Struct, Bytes: bytes, Fields: t.Fields}
	}
	return &abi.Type{Class: abi.Struct, Bytes: bytes, Fields: []abi.Field{{Name: "value", Type: t}}}
}

// laidOut declares name in C, with every member where the kernel has it.
func laidOut(t *abi.Type, name, indent string) string {
	switch {
	case t.Class == abi.Array && t.Count == 0:
		return laidOut(padded(t.Elem, t.Stride), name+"[]", indent)
	case t.Class == abi.Array:
		return laidOut(padded(t.Elem, t.Stride), fmt.Sprintf("%s[%d]", name, t.Count), indent)
	case t.Class != abi.Struct:
		return file.CType(t) + " " + name
	}
	var body text
	var end uint64
	padTo := func(offset uint64) {
		if offset > end {
			body.line("%s    uint8_t padding%d[%d];", indent, end, offset-end)
		}
	}
	for _, field := range t.Fields {
		padTo(field.Offset)
		body.line("%s    %s;", indent, laidOut(field.Type, file.CName(field.Name), indent+"    "))
		end = field.Offset + cBytes(field.Type)
	}
	padTo(t.Bytes)
	return "struct __attribute__((packed)) {\n" + body.String() + indent + "} " + name
}
