package cdecl

import (
	"cmp"
	"go/constant"
	gotoken "go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"vkperf/gpu"
	"vkperf/gpu/abi"
)

// A scope holds the names of types and of whole numbers. All namespaces share one.
type scope struct {
	api     gpu.API
	types   map[string]*abi.Type
	numbers map[string]int64
}

func newScope(api gpu.API) scope {
	s := scope{api: api, types: map[string]*abi.Type{}, numbers: map[string]int64{"true": 1, "false": 0}}
	for _, scalar := range []struct {
		class abi.Class
		bytes uint64
		names string // the first has vectors
	}{
		{abi.Signed, 1, "char int8_t"}, {abi.Unsigned, 1, "uchar uint8_t"}, {abi.Signed, 2, "short int16_t"}, {abi.Unsigned, 2, "ushort uint16_t"},
		{abi.Signed, 4, "int int32_t"}, {abi.Unsigned, 4, "uint uint32_t"},
		{abi.Signed, 8, "long int64_t ptrdiff_t intptr_t"}, {abi.Unsigned, 8, "ulong uint64_t size_t uintptr_t"},
		{abi.Signed, 8, "longlong"}, {abi.Unsigned, 8, "ulonglong"},
		{abi.Float, 2, "half _Float16"}, {abi.Float, 2, "__half"}, {abi.Float, 4, "float"}, {abi.Float, 8, "double"},
		{abi.BFloat, 2, "__nv_bfloat16 __hip_bfloat16"}, {abi.BFloat, 2, "nv_bfloat16"}, {abi.Bool, 1, "bool"},
	} {
		t, names := abi.Scalar(scalar.class, scalar.bytes), strings.Fields(scalar.names)
		for _, name := range names {
			s.types[name], s.types["atomic_"+name] = t, t
		}
		for _, count := range []uint64{1, 2, 3, 4, 8, 16} {
			s.types[names[0]+strconv.FormatUint(count, 10)] = s.vector(t, count)
		}
	}
	s.types["dim3"] = s.types["uint3"]
	return s
}

// vector follows each language's rule: OpenCL's vectors of 3 are as large as
// those of 4, and CUDA's are plain structs.
func (s scope) vector(elem *abi.Type, count uint64) *abi.Type {
	t := abi.ArrayOf(elem, count)
	switch {
	case s.api == gpu.OpenCL:
		t.Bytes = abi.RoundUp(count, min(count, 2)) * elem.Bytes
		t.Align = t.Bytes
	case count != 3:
		t.Align = min(t.Bytes, 16)
	}
	return t
}

func opaque(name string) *abi.Type { return &abi.Type{Class: abi.Opaque, Name: name} }

// number works out a constant expression, whose operators Go shares with C.
func (s scope) number(list tokens) (int64, bool) {
	text := regexp.MustCompile(`\w+`).ReplaceAllStringFunc(list.String(), func(word string) string {
		if n, ok := s.numbers[word]; ok {
			return "(" + strconv.FormatInt(n, 10) + ")"
		}
		return strings.TrimRight(word, "uUlL")
	})
	result, err := types.Eval(gotoken.NewFileSet(), nil, gotoken.NoPos, text)
	if err != nil || result.Value == nil || result.Value.Kind() != constant.Int {
		return 0, false
	}
	return constant.Int64Val(result.Value)
}

var (
	qualifiers = strings.Fields(`const volatile restrict static extern inline typedef register constexpr typename mutable
		global local constant private generic read_only write_only read_write shared device managed grid_constant`)
	integerWords = []string{"unsigned", "signed", "char", "short", "int", "long"}
)

// isQualifier knows that OpenCL's words are plain names in CUDA, and the reverse.
func (s scope) isQualifier(t token) bool {
	word := strings.Trim(t.text, "_")
	index := slices.Index(qualifiers, word)
	switch {
	case t.text == attribute || t.text == `"C"`:
		return true
	case index < 0 || word != t.text:
		return index >= 0
	case s.api == gpu.OpenCL:
		return index <= slices.Index(qualifiers, "read_write")
	}
	return index <= slices.Index(qualifiers, "mutable")
}

// A variable is one declared name.
type variable struct {
	name       string
	t          *abi.Type
	qualifiers []string // before the name or the first *, with no underscores around them
	value      tokens   // its initialiser
}

func (v variable) is(qualifier string) bool { return slices.Contains(v.qualifiers, qualifier) }

// variables reads a declaration, and enters the structs and enums that it defines.
func (s scope) variables(list tokens) (all []variable) {
	base, words, rest := s.baseType(list)
	for _, item := range rest.split() {
		declared, value := item.cut()
		name, t := s.declarator(declared, base)
		if !list.has("{") { // a struct's own attributes are in its type already
			t = s.withAttributes(t, list)
		}
		all = append(all, variable{name, t, words, value})
	}
	if all == nil {
		all = []variable{{t: base, qualifiers: words}}
	}
	return all
}

// baseType reads the start of a declaration, up to its first declarator.
func (s scope) baseType(list tokens) (t *abi.Type, words []string, rest tokens) {
	var integer tokens
	for rest = list; len(rest) > 0; {
		switch first := rest[0]; {
		case s.isQualifier(first):
			words, rest = append(words, strings.Trim(first.text, "_")), rest[1:]
		case slices.Contains(integerWords, first.text):
			integer, rest = append(integer, first), rest[1:]
			t = integerType(integer)
		case t != nil || !first.isName() && first.text != "::":
			return cmp.Or(t, opaque(first.text)), words, rest
		case slices.Contains([]string{"struct", "class", "union", "enum"}, first.text):
			t, rest = s.tagged(rest)
		default:
			t, rest = s.named(rest)
		}
	}
	return cmp.Or(t, opaque("")), words, nil
}

func integerType(words tokens) *abi.Type {
	t := abi.Scalar(abi.Signed, 4)
	for word, bytes := range map[string]uint64{"char": 1, "short": 2, "long": 8} {
		if words.has(word) {
			t = abi.Scalar(abi.Signed, bytes)
		}
	}
	if words.has("unsigned") {
		t.Class = abi.Unsigned
	}
	return t
}

// named reads a type's name, which may have namespaces and template arguments.
func (s scope) named(list tokens) (*abi.Type, tokens) {
	for list.at(0).text == "::" || list.at(1).text == "::" {
		list = list[1:]
	}
	name := list.at(0).text
	if list.at(1).text != "<" {
		return cmp.Or(s.types[name], opaque(name)), list.from(1)
	}
	arguments, rest := list[1:].angles()
	if rest.at(0).text == "::" {
		rest = rest.from(2)
	}
	return opaque(name + "<" + arguments.String() + ">"), rest
}

// declarator applies pointers and array lengths to a type.
func (s scope) declarator(list tokens, t *abi.Type) (name string, _ *abi.Type) {
	for list.at(0).text == "*" || s.isQualifier(list.at(0)) {
		if list[0].text == "*" {
			t = pointerTo(t)
		}
		list = list[1:]
	}
	for _, suffix := range slices.Backward(list) {
		if suffix.text != "[" {
			continue
		}
		count, _ := s.number(suffix.inner) // an unknown length reads as none
		t = abi.ArrayOf(t, uint64(max(count, 0)))
	}
	if list.at(0).text == "(" {
		return s.declarator(list[0].inner, t)
	}
	if list.at(0).isName() {
		name = list[0].text
	}
	return name, t
}

func pointerTo(elem *abi.Type) *abi.Type {
	return &abi.Type{Class: abi.Pointer, Bytes: 8, Align: 8, Elem: elem}
}
