package file

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"vkperf/gpu"
	"vkperf/gpu/abi"
	"vkperf/gpu/spirv"
	"vkperf/kernels/file/source"
)

// resource binds an argument that takes buffers or images.
func (b *binder) resource(a abi.Argument) {
	g := b.pass.value(a.Names...)
	own := slices.IndexFunc(a.Names, func(name string) bool { return indexOf(b.buffers, name) >= 0 })
	switch position, placed := b.position(a); {
	case g != nil && g.namesBuffers():
		b.attach(a, b.named(a, b.take(a.Names...)))
	case g != nil && a.Count == 0 && a.Type != nil && !a.Writes && !a.Kind.IsImage() && !a.Kind.IsTexels() && !isBareWord(g):
		b.constantData(a)
	case g != nil:
		b.refuseAt(g.line, a, "%s must be the name of %s, and the file has %s", g.key, tableFor(a), b.bufferNames())
	case placed:
		b.next++
		b.attach(a, []int{position})
	case b.pass.buffers == nil && own >= 0:
		b.attach(a, []int{indexOf(b.buffers, a.Names[own])})
	case a.Kind == abi.Uniform && a.Count == 0:
		b.constantData(a)
	case a.Kind == abi.Symbol:
		b.refuse(a, "add %s = %s under [values], or a [[buffer]] of that name", a.Name(), example(a.Type))
	case b.pass.buffers != nil && b.api == gpu.Vulkan && a.Kind == abi.Storage && a.Set == 0:
		b.fail(mistakeAt(b.file.line, "%s: the shader uses binding %d, but %d buffers are bound: add a [[buffer]] for %s, or write format = 2 to bind by name",
			b.file.text, a.Binding, len(b.pass.buffers), a.Name()))
	case !b.byName:
		b.refuse(a, "write format = 2 at the top of the file, and add %s with name = %q", tableFor(a), a.Name())
	default:
		b.refuse(a, "add %s with name = %q, or give it one of the file's (%s) under [values], as %[2]s = \"name\"", tableFor(a), a.Name(), b.bufferNames())
	}
}

// isBareWord reports whether g looks like a name that was misspelt.
func isBareWord(g *given) bool { return g.notNumber != nil && isName(g.text) }

func tableFor(a abi.Argument) string {
	if a.Kind.IsImage() || a.Kind.IsTexels() {
		return "an [[image]]"
	}
	return "a [[buffer]]"
}

func (b *binder) bufferNames() string {
	var names []string
	for _, buffer := range b.buffers {
		names = append(names, buffer.name)
	}
	return strings.Join(names, ", ")
}

// position returns the buffer that an argument gets by its place: its binding in set 0, or its turn.
func (b *binder) position(a abi.Argument) (buffer int, ok bool) {
	place := uint64(b.next)
	if b.api == gpu.Vulkan {
		place = uint64(a.Binding)
	}
	if a.Set != 0 || a.Kind == abi.Symbol || place >= uint64(len(b.pass.buffers)) {
		return 0, false
	}
	return b.pass.buffers[place], true
}

func (b *binder) named(a abi.Argument, g *given) (indices []int) {
	for _, name := range g.list() {
		if name.buffer < 0 {
			b.refuseAt(name.line, a, "the file has nothing called %q, only %s", name.text, b.bufferNames())
			return nil
		}
		indices = append(indices, name.buffer)
	}
	return indices
}

func (b *binder) attach(a abi.Argument, indices []int) {
	if a.Count >= 0 && len(indices) != max(a.Count, 1) {
		b.refuse(a, "it holds %d, and %d are given: list their names under [values], as %s = [\"first\", ...]", max(a.Count, 1), len(indices), a.Name())
	}
	slot := slotOf(a, len(indices))
	for _, index := range indices {
		buffer := b.buffers[index]
		if remedy := mismatch(a, buffer); remedy != "" {
			b.refuseAt(buffer.line, a, "%s", remedy)
			return
		}
		switch {
		case a.Kind == abi.CombinedImage:
			slot.Samplers = append(slot.Samplers, buffer.image.sampler)
		case a.Kind.IsTexels():
			slot.Format = cmp.Or(buffer.image.format, gpu.Format(a.Format))
		case a.Kind == abi.Uniform && b.memory != nil && b.memory[index] != nil && b.memory[index].Size() < a.Type.Bytes:
			b.refuseAt(buffer.line, a, "it has %d bytes, and %s only %d", a.Type.Bytes, buffer.name, b.memory[index].Size())
		}
		b.dispatch.Buffers, b.uses = append(b.dispatch.Buffers, b.buffer(index)), append(b.uses, use{index, a})
	}
	b.source.Slots = append(b.source.Slots, slot)
}

// mismatch says why a buffer cannot stand behind an argument, and is empty if it can.
func mismatch(a abi.Argument, b buffer) string {
	switch {
	case !a.Kind.IsImage() && !a.Kind.IsTexels(): // a pointer takes an image's texels too
		return ""
	case b.image == nil:
		return fmt.Sprintf(`%s is a [[buffer]]: make it an [[image]], with a format and a size, and name = %q`, b.name, a.Name())
	case len(b.image.size) > a.Shape.Axes():
		return fmt.Sprintf("%s has a size of %d numbers: give it a size of %d", b.name, len(b.image.size), a.Shape.Axes())
	case b.image.format == "":
		return ""
	case a.Format != "" && !a.FormatAssumed && a.Format != string(b.image.format):
		return fmt.Sprintf("it is declared as %s, and %s is %s: remove its format", a.Format, b.name, b.image.format)
	}
	reads := map[gpu.Encoding]abi.Class{gpu.Unorm: abi.Float, gpu.Snorm: abi.Float, gpu.Sfloat: abi.Float, gpu.Sint: abi.Signed}[b.image.format.Texel().Encoding]
	if a.Type != nil && a.Type.Class != reads {
		return fmt.Sprintf("it is used as %s, and %s is %s: give it a format such as %s", a.Type, b.name, b.image.format, UsualFormat(a.Type))
	}
	if b.image.sampler.Linear && reads != abi.Float {
		return fmt.Sprintf(`%s holds integers, which cannot be filtered: use filter = "nearest"`, b.name)
	}
	return ""
}

// declareFormats puts the file's formats in the shader, where its compiler assumed others.
func (b *binder) declareFormats(program *source.Program) {
	given, differs := map[spirv.Place][]string{}, false
	for _, u := range b.uses {
		if a := u.argument; a.FormatAssumed {
			place, format := spirv.Place{Set: a.Set, Binding: a.Binding}, cmp.Or(string(b.buffers[u.buffer].image.format), a.Format)
			given[place], differs = append(given[place], format), differs || format != a.Format
		}
	}
	if !differs {
		return
	}
	code, err := program.WithFormats(given)
	if err != nil {
		b.fail(mistakeAt(b.file.line, "%s %v", b.file.text, err))
	}
	b.source.Code = code
}

// UsualFormat is the likeliest format for an image whose channels a kernel takes as a type, which may be nil.
func UsualFormat(channel *abi.Type) gpu.Format {
	switch {
	case channel == nil || channel.Class == abi.Float:
		return "rgba8"
	case channel.Class == abi.Signed:
		return "r32i"
	}
	return "r32ui"
}

// constantData binds a block or an array that [values] spells out.
func (b *binder) constantData(a abi.Argument) {
	data := b.block(a)
	if a.Kind == abi.Symbol {
		b.source.Symbols = append(b.source.Symbols, gpu.Symbol{Name: a.Name(), Data: data})
		return
	}
	// Blocks are rounded up to 16 bytes. An array keeps its length, which a shader may ask for.
	step := uint64(16)
	if tail, _ := a.Type.Tail(); tail != nil {
		step = 4
	}
	padded := make(gpu.HostBuffer, abi.RoundUp(max(1, uint64(len(data))), step))
	copy(padded, data)
	b.dispatch.Buffers, b.source.Slots = append(b.dispatch.Buffers, padded), append(b.source.Slots, slotOf(a, 1))
}

func (b *binder) samplers(a abi.Argument) {
	g := b.take(a.Names...)
	if g == nil || len(g.list()) == 0 {
		b.refuse(a, `add %s = { filter = "linear", edge = "clamp" } under [values]`, a.Name())
		return
	}
	var r reader
	slot := slotOf(a, max(a.Count, len(g.list())))
	if a.Count >= 0 && len(g.list()) != 1 && len(g.list()) != a.Count {
		b.refuseAt(g.line, a, "it holds %d, and %d are given", max(a.Count, 1), len(g.list()))
	}
	for i := range slot.Count {
		slot.Samplers = append(slot.Samplers, r.sampler(g.list()[i%len(g.list())].value))
	}
	b.fail(r.err)
	b.source.Slots = append(b.source.Slots, slot)
}
