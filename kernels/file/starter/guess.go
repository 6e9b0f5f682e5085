package starter

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/x448/float16"

	"vkperf/gpu"
	"vkperf/gpu/abi"
)

// words cuts a name such as srcWidth or d_num_rows into its words, in lower case and between spaces.
func words(name string) string {
	parts := regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+|\d+`).FindAllString(name, -1)
	return " " + strings.ToLower(strings.Join(parts, " ")) + " "
}

func hasWord(name, pattern string) bool {
	return regexp.MustCompile(" (" + pattern + ") ").MatchString(words(name))
}

// sizeNamed returns the variable that a name suggests, or "".
func sizeNamed(name string) string {
	switch {
	case hasWord(name, "width|w|cols|columns|stride|pitch"):
		return "w"
	case hasWord(name, "height|h|rows"):
		return "h"
	case words(name) == " ne " || hasWord(name, "n|count|size|len|length|num|numel|elements|total"):
		return "n"
	}
	return ""
}

func (d *draft) guessValue(name string, t *abi.Type) string {
	size := sizeNamed(name)
	switch {
	case t.Class == abi.Pointer:
		pointee := t.Elem
		if pointee != nil {
			if tail, _ := pointee.Tail(); tail == nil {
				pointee = abi.ArrayOf(pointee, 0)
			}
		}
		return quote(d.addBuffer(name, abi.Argument{Names: []string{name}, Declared: "by its address", Type: pointee, Reads: true, Writes: true}))
	case t.Class == abi.Struct:
		var members []string
		for _, field := range t.Fields {
			members = append(members, key(field.Name)+" = "+d.guessValue(field.Name, field.Type))
		}
		return "{ " + strings.Join(members, ", ") + " }"
	case t.Class == abi.Array && t.Count == 2 && t.Elem.Class == abi.Float && d.inFrames && hasWord(name, "inv|inverse|rcp|texel"):
		return `["1 / w", "1 / h"]`
	case t.Class == abi.Array && t.Count == 2 && t.Elem.IsScalar() && t.Elem.Bytes > 1 && d.inFrames && hasWord(name, "size|dims?|resolution|extent"):
		return `["w", "h"]`
	case t.Class == abi.Array && t.Elem.IsScalar() && t.Elem.Class != abi.Pointer && t.Count > 0 && t.Count <= 4:
		return "[" + strings.Join(slices.Repeat([]string{d.guessValue("", t.Elem)}, int(t.Count)), ", ") + "]"
	case t.Class == abi.Array && t.Elem.Class == abi.Pointer:
		return d.guessValue(name, t.Elem)
	case t.Class == abi.Array: // one value stands for all
		for t.Elem.Class == abi.Array && t.Elem.Elem.Class != abi.Struct {
			t = t.Elem
		}
		return d.guessValue("", t.Elem)
	case t.Class == abi.Opaque:
		return `["u32(0)"]`
	case t.Class == abi.Bool:
		return "false"
	case t.Class == abi.Float || t.Class == abi.BFloat:
		return "1.0"
	case hasWord(name, "offsets?|off|start|first|base|index|idx|x|y"):
		return "0"
	case size == "n" && t.Bytes >= 4, size != "" && size != "n" && d.inFrames && t.Bytes >= 2:
		return quote(size)
	}
	return "1"
}

// literal writes a constant's bits, and is empty for what a kernel file cannot hold.
func literal(t *abi.Type, bits uint64) string {
	switch t.Class {
	case abi.Bool:
		return strconv.FormatBool(bits != 0)
	case abi.Signed:
		return strconv.FormatInt(int64(bits)<<(64-8*t.Bytes)>>(64-8*t.Bytes), 10)
	case abi.Unsigned:
		if bits > math.MaxInt64 {
			return quote(strconv.FormatUint(bits, 10))
		}
		return strconv.FormatUint(bits, 10)
	}
	x := map[uint64]float64{
		2: float64(float16.Frombits(uint16(bits)).Float32()), 4: float64(math.Float32frombits(uint32(bits))), 8: math.Float64frombits(bits),
	}[t.Bytes]
	if t.Class != abi.Float || !(math.Abs(x) < 1e99) || x != 0 && math.Abs(x) < 1e-99 {
		return ""
	}
	return strconv.FormatFloat(x, 'g', -1, max(32, 8*int(t.Bytes)))
}

func guessRole(a abi.Argument) (role, note string) {
	switch {
	case !a.Writes:
		return "in", ""
	case !a.Reads:
		return "out", ""
	case hasWord(a.Name(), "out|output|dst|dest|results?"):
		role = "out"
	case hasWord(a.Name(), "in|input|src|source"):
		role = "in"
	default:
		role = "inplace"
	}
	return role, "guess: in, out, inplace or scratch"
}

func (d *draft) guessSampler(name string, channel *abi.Type) string {
	switch {
	case d.api == gpu.OpenCL:
		return `{ filter = "nearest", edge = "clamp", normalized = false }`
	case channel != nil && channel.Class == abi.Float, channel == nil && hasWord(name, "(bi)?linear"):
		return `{ filter = "linear", edge = "clamp" }`
	}
	return `{ filter = "nearest", edge = "clamp" }`
}

// guessWorkgroup keeps what the source says, and chooses the axes that it leaves to the host.
func (d *draft) guessWorkgroup() [3]uint32 {
	group, ids := d.takes.Group, d.takes.GroupIDs
	for _, a := range d.takes.Arguments {
		for axis, id := range ids {
			if a.Kind == abi.Constant && int64(a.Binding) == id {
				group[axis] = max(group[axis], uint32(a.Default), 1)
			}
		}
	}
	open := func(axis int) bool { return ids[axis] >= 0 || group[axis] == 0 }
	switch {
	case group[0]*group[1]*group[2] > 1 || !open(0):
		return group
	case d.inFrames && open(1):
		return [3]uint32{16, 16, 1}
	}
	return [3]uint32{64, 1, 1}
}

// mainScalar returns the type of the numbers in t. Where they differ it guesses: a float, since those need valid values.
func mainScalar(t *abi.Type) (scalar *abi.Type, sure bool) {
	var kinds []*abi.Type
	var visit func(t *abi.Type)
	visit = func(t *abi.Type) {
		for t.Class == abi.Array {
			t = t.Elem
		}
		for _, field := range t.Fields {
			visit(field.Type)
		}
		if t.Fields == nil && !slices.ContainsFunc(kinds, func(k *abi.Type) bool { return k.String() == t.String() }) {
			kinds = append(kinds, t)
		}
	}
	visit(t)
	if slices.ContainsFunc(kinds, func(k *abi.Type) bool { return k.Class > abi.BFloat || k.Bytes != kinds[0].Bytes }) {
		return abi.Scalar(abi.Unsigned, 1), false
	}
	return kinds[max(0, slices.IndexFunc(kinds, func(k *abi.Type) bool { return k.Class >= abi.Float }))], len(kinds) == 1
}
