package cdecl

import (
	"cmp"
	"slices"
	"strconv"

	"vkperf/gpu/abi"
)

// tagged reads a struct, union or enum, with or without its body.
func (s scope) tagged(list tokens) (*abi.Type, tokens) {
	keyword, at := list[0].text, 1
	for list.at(at).text == attribute || list.at(at).text == "class" {
		at++
	}
	var tag string
	if list.at(at).isName() {
		tag, at = list[at].text, at+1
	}
	body := list.index("{")
	if body < at || body > at && list[at].text != ":" {
		if s.types[tag] == nil {
			s.types[tag] = opaque(tag)
		}
		return s.types[tag], list.from(at)
	}
	parent, t := list[at:body].from(1), opaque(tag)
	switch {
	case keyword == "enum":
		t = s.enum(parent, list[body].inner)
	case len(parent) == 0:
		_, packed := list.attribute("packed")
		t = s.withAttributes(s.structType(tag, list[body].inner, keyword == "union", packed), list)
	}
	if earlier := s.types[tag]; earlier != nil && earlier.Class == abi.Opaque {
		*earlier = *t // a typedef may have named it before its body
	} else if tag != "" {
		s.types[tag] = t
	}
	return t, list[body+1:]
}

func (s scope) enum(parent, body tokens) *abi.Type {
	next, known := int64(0), true
	for _, item := range body.split() {
		if _, value := item.cut(); value != nil {
			next, known = s.number(value)
		}
		if known {
			s.numbers[item.at(0).text] = next
		}
		next++
	}
	if len(parent) == 0 {
		return s.types["int"]
	}
	t, _, _ := s.baseType(parent)
	return t
}

// structType gives a union only its first member, as C's initialisers do.
func (s scope) structType(tag string, body tokens, union, packed bool) *abi.Type {
	var fields []abi.Field
	for _, member := range body.statements() {
		if slices.Contains([]string{"public", "private", "protected"}, member.at(0).text) && member.at(1).text == ":" {
			member = member[2:]
		}
		if len(member) == 0 || member.isFunction() || member.has("static", "typedef", "using") {
			continue
		}
		for _, v := range s.variables(member) {
			if v.t.Bytes == 0 || member.has(":") { // an unknown type, or a bit field
				return opaque(tag)
			}
			t := *v.t
			if packed {
				t.Align = 1
			}
			fields = append(fields, abi.Field{Name: cmp.Or(v.name, "member"+strconv.Itoa(len(fields))), Type: &t})
		}
	}
	if !union || fields == nil {
		return abi.StructOf(tag, fields)
	}
	t := abi.StructOf(tag, fields[:1])
	for _, field := range fields {
		t.Align = max(t.Align, field.Type.Align)
		t.Bytes = abi.RoundUp(max(t.Bytes, field.Type.Bytes), t.Align)
	}
	return t
}

func (s scope) withAttributes(t *abi.Type, list tokens) *abi.Type {
	if arguments, _ := list.attribute("ext_vector_type"); len(arguments) == 1 {
		count, _ := s.number(arguments[0])
		return s.vector(t, uint64(count))
	}
	arguments, _ := list.attribute("aligned", "align", "alignas", "Alignas")
	if len(arguments) != 1 {
		return t
	}
	align, ok := s.number(arguments[0])
	if !ok {
		return opaque(t.Name)
	}
	aligned := *t
	aligned.Align = max(t.Align, uint64(align))
	if t.Class == abi.Struct && list.has("{") {
		aligned.Bytes = abi.RoundUp(t.Bytes, aligned.Align)
	}
	return &aligned
}
