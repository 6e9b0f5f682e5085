package file

import (
	"encoding/binary"
	"slices"

	"vkperf/gpu/abi"
)

// packed returns an entry of [values] as the bytes of an argument.
func (b *binder) packed(a abi.Argument, g *given) []byte {
	t := sized(a.Type, g)
	if hasOpaque(t) {
		t = typeOfText(g, func(bare *given) element {
			b.refuseAt(bare.line, a, "vkperf cannot lay that type out, so list its members with their types, as %s = %s", g.key, example(&abi.Type{Class: abi.Opaque}))
			return u32
		})
	}
	data := b.room(a, t)
	if b.err == nil {
		b.pack(data, t, g)
	}
	b.types[g] = t
	return data
}

func hasOpaque(t *abi.Type) bool {
	return t.Class == abi.Opaque || t.Class == abi.Array && hasOpaque(t.Elem)
}

func (b *binder) room(a abi.Argument, t *abi.Type) []byte {
	if t.Bytes > maxValueBytes {
		b.refuse(a, "that is over the limit of %d KiB for a value", maxValueBytes>>10)
		return make([]byte, 8)
	}
	return make([]byte, t.Bytes)
}

// block packs push constants or a uniform block. Its members are found in a
// table under the block's name, or by their own names.
func (b *binder) block(a abi.Argument) []byte {
	table := b.take(a.Names...)
	tail, _ := a.Type.Tail()
	if tail == nil && isOnlyMember(table, a.Type) {
		table = nil
	}
	if table != nil && (tail != nil || !table.isTable() || a.Type.Class != abi.Struct) {
		return b.packed(a, table)
	}
	data := b.room(a, a.Type)
	if b.err != nil {
		return data
	}
	if table != nil {
		b.types[table] = a.Type
	}
	b.members(data, a.Type, table, a.UnusedMembers, func(name string) *given {
		if table != nil && find(table.parts, name) != nil {
			return find(table.parts, name)
		}
		g, t := b.pass.value(name), fieldType(a.Type, name)
		if g != nil && g != table {
			b.types[g] = t
			return g
		}
		if table == nil && !slices.Contains(a.UnusedMembers, name) {
			b.refuse(abi.Argument{Names: []string{name}, Declared: t.String() + ", in its " + a.Declared}, "add %s = %s under [values]", name, example(t))
		}
		return nil
	})
	return data
}

// isOnlyMember reports whether g is for a block's one member, whose name the block goes by too.
func isOnlyMember(g *given, block *abi.Type) bool {
	return g != nil && len(block.Fields) == 1 && block.Fields[0].Name == g.key && find(g.parts, g.key) == nil
}

func fieldType(t *abi.Type, name string) *abi.Type {
	return t.Fields[slices.IndexFunc(t.Fields, func(f abi.Field) bool { return f.Name == name })].Type
}

// pushConstants takes them from push if the pass has one, and otherwise by their names.
func (b *binder) pushConstants(a abi.Argument) {
	if b.pass.push == nil && b.byName {
		b.payload = b.block(a)
		return
	}
	b.payload, _ = binary.Append(nil, binary.LittleEndian, b.launch.push) // it cannot fail on words
	if uint64(len(b.payload)) < a.Type.Bytes {
		b.fail(mistakeAt(b.file.line, "%s: the shader declares %d bytes of push constants, but %d are given: push needs a value for each 4 bytes, or give them by name under [values]",
			b.file.text, a.Type.Bytes, len(b.payload)))
	}
}

// value binds an argument of a C kernel that is passed by value.
func (b *binder) value(a abi.Argument) {
	var data []byte
	switch g := b.take(a.Names...); {
	case g != nil:
		data = b.packed(a, g)
	case b.nextWord < len(b.launch.push) && (a.Type.Bytes == 4 || a.Type.Class == abi.Opaque):
		data = binary.LittleEndian.AppendUint32(nil, b.launch.push[b.nextWord])
		b.nextWord++
	default:
		b.refuse(a, "add %s = %s under [values]", a.Name(), example(a.Type))
	}
	slot := slotOf(a, 1)
	slot.Offset, slot.Size = int(abi.RoundUp(uint64(len(b.payload)), min(max(a.Type.Align, 4), 16))), len(data)
	b.payload = slices.Concat(b.payload, make([]byte, slot.Offset-len(b.payload)), data)
	b.source.Slots = append(b.source.Slots, slot)
}
