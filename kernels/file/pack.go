package file

import (
	"slices"
	"strings"

	"vkperf/gpu/abi"
)

// A packer lays values out as bytes, in the types that a kernel declares.
type packer struct {
	evaluator
	// address is where a kernel finds a buffer of the file's. t is what it expects there, or nil.
	address func(buffer int, t *abi.Type) uint64
	// lenient leaves out a struct's members that are not given, which the shader was seen not to use.
	lenient bool
}

// pack writes g at the start of data, as a t.
func (p *packer) pack(data []byte, t *abi.Type, g *given) {
	hasTables := slices.ContainsFunc(g.list(), (*given).isTable)
	switch {
	case t.Class == abi.Struct && g.isTable():
		p.members(data, t, g, nil, func(name string) *given { return find(g.parts, name) })
	case t.Class == abi.Struct && hasTables && len(t.Fields) == 1:
		p.pack(data[t.Fields[0].Offset:], t.Fields[0].Type, g)
	case t.Class == abi.Array && hasTables && (len(g.list()) == 1 || uint64(len(g.list())) == t.Count):
		for i := range t.Count {
			p.pack(data[i*t.Stride:], t.Elem, g.list()[int(i)%len(g.list())])
		}
	case hasTables:
		p.fail(mistakeAt(g.line, "%s is %s: write it as %s", g.key, t, example(t)))
	default:
		p.flat(data, t, g)
	}
}

// members packs a struct, whose members lookup finds. table holds some or all of them, and may be nil.
func (p *packer) members(data []byte, t *abi.Type, table *given, unused []string, lookup func(name string) *given) {
	var names []string
	for _, field := range t.Fields {
		names = append(names, field.Name)
	}
	if table != nil {
		for _, part := range table.parts {
			if !slices.Contains(names, part.key) {
				p.fail(mistakeAt(part.line, "%s has no member %s, only %s", table.key, part.key, strings.Join(names, ", ")))
			}
		}
	}
	for _, field := range t.Fields {
		switch g := lookup(field.Name); {
		case g != nil:
			p.pack(data[field.Offset:], field.Type, g)
		case !p.lenient && !slices.Contains(unused, field.Name) && table != nil:
			p.fail(mistakeAt(table.line, "%s lacks its member %s (%s): add %[2]s = %[4]s", table.key, field.Name, field.Type, example(field.Type)))
		}
	}
}

// flat deals a list out to t's numbers in their order. A single value goes to all of them.
func (p *packer) flat(data []byte, t *abi.Type, g *given) {
	leaves, count := g.leaves(), countScalars(t)
	single := len(leaves) == 1 && leaves[0] == g
	if !single && len(leaves) != count {
		p.fail(mistakeAt(g.line, "%s is %s, which holds %d values, and %d are given", g.key, t, count, len(leaves)))
		return
	}
	i := 0
	for offset, scalar := range t.Scalars() {
		elementOf(scalar).store(data[offset:], p.scalar(scalar, leaves[i%len(leaves)]))
		i++
	}
}

func (p *packer) scalar(t *abi.Type, g *given) uint64 {
	isAddress := t.Class == abi.Pointer || t.Class == abi.Unsigned && t.Bytes == 8 && g.notNumber != nil
	switch {
	case isAddress && g.buffer >= 0:
		return p.address(g.buffer, t.Elem)
	case t.Class == abi.Pointer && g.text == "0":
		return 0
	case t.Class == abi.Pointer:
		p.fail(mistakeAt(g.line, "%s is the address of a buffer, and no [[buffer]] is called %q: add one, or write 0 if the kernel never follows it", g.key, g.text))
	case g.notNumber != nil:
		p.fail(g.notNumber)
	default:
		return p.bits(g.expression, elementOf(t))
	}
	return 0
}

func countScalars(t *abi.Type) (count int) {
	for range t.Scalars() {
		count++
	}
	return count
}

// sized returns t, with its open-ended array as long as g needs.
func sized(t *abi.Type, g *given) *abi.Type {
	array, _ := t.Tail()
	if array == nil {
		return t
	}
	result := *t
	if t == array {
		result.Count = uint64(max(1, len(g.list())))
		if !slices.ContainsFunc(g.list(), (*given).isTable) {
			result.Count = uint64(max(1, len(g.leaves())/max(1, countScalars(t.Elem))))
		}
		result.Bytes = result.Count * result.Stride
		return &result
	}
	result.Fields = slices.Clone(t.Fields)
	last := &result.Fields[len(t.Fields)-1]
	if member := find(g.parts, last.Name); g.isTable() && member != nil {
		g = member
	}
	last.Type = sized(last.Type, g)
	result.Bytes = last.Offset + last.Type.Bytes
	return &result
}

// typeOfText is the C type that a value has by the way it is written, for want of
// a declaration: each number's cast, or else fallback's choice. A list is a struct.
func typeOfText(g *given, fallback func(*given) element) *abi.Type {
	if len(g.parts) == 0 {
		if g.expression.cast != (element{}) {
			return g.expression.cast.scalar()
		}
		return fallback(g).scalar()
	}
	var fields []abi.Field
	for i, part := range g.parts {
		field := abi.Field{Name: part.key, Type: typeOfText(part, fallback)}
		if !g.isTable() {
			field.Name = "member" + itoa(uint64(i))
		}
		fields = append(fields, field)
	}
	t := abi.StructOf("", fields)
	if e := elementIn(t); !g.isTable() && e != (element{}) && !slices.ContainsFunc(g.parts, (*given).isTable) {
		return abi.ArrayOf(e.scalar(), uint64(len(g.leaves())))
	}
	return t
}

// example writes a value of a type, for a remedy.
func example(t *abi.Type) string {
	switch t.Class {
	case abi.Float, abi.BFloat:
		return "1.0"
	case abi.Bool:
		return "true"
	case abi.Pointer:
		return `"a buffer's name"`
	case abi.Array:
		return "[" + example(t.Elem) + ", ...]"
	case abi.Struct:
		if len(t.Fields) > 0 {
			return "{ " + t.Fields[0].Name + " = " + example(t.Fields[0].Type) + ", ... }"
		}
	case abi.Opaque:
		return `["u32(n)", "f32(0.5)"]`
	}
	return "1"
}
