package file

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"

	"vkperf/gpu"
	"vkperf/gpu/abi"
	"vkperf/kernels"
)

// A binding is one pass made ready for one API and one case.
type binding struct {
	source   gpu.Source
	dispatch gpu.Dispatch // with no Kernel yet

	takes *abi.Interface       // nil where the source's signature could not be read
	uses  []use                // of the file's buffers
	types map[*given]*abi.Type // of the values that it took; nil for those that are no data
}

// A use is an argument that takes one of the file's buffers.
type use struct {
	buffer   int
	argument abi.Argument
}

// A binder gives each argument of a kernel what the file has for it.
type binder struct {
	packer
	binding
	*spec
	pass     pass
	file     word // the source
	api      gpu.API
	launch   launch
	memory   []gpu.Buffer // parallel to the file's buffers; nil when the file is only being checked
	next     int          // of the pass's buffers
	nextWord int          // of its push
	payload  []byte       // becomes the dispatch's Push
}

// bind prepares pass number index. memory may be nil.
func (k *kernel) bind(api gpu.API, index int, values variables, memory []gpu.Buffer) (binding, error) {
	p := k.passes[index]
	b := &binder{spec: k.spec, pass: p, file: p.sources[api], api: api, memory: memory}
	b.variables, b.address, b.types = values, b.addressOf, map[*given]*abi.Type{}
	b.launch = b.evaluator.launch(p)
	program, entry, err := k.program(api, index, values)
	if err := cmp.Or(b.err, err); err != nil {
		return binding{}, err
	}
	b.source = gpu.Source{Name: filepath.Base(b.file.text), Code: program.Code, Entry: entry, Slots: []gpu.Slot{}}
	if api != gpu.Vulkan {
		b.source.Options = p.settings[api].Options
	}
	b.takes, err = program.Interface(entry, nil)
	if err == nil && api == gpu.Vulkan {
		b.takes, err = program.Interface(entry, b.specialise())
	}
	if err != nil {
		b.fail(mistakeAt(cmp.Or(p.entry.line, b.file.line), `%s %v: name one with entry = "function"`, b.file.text, err))
	} else {
		b.arguments()
		b.declareFormats(program)
	}
	if b.err != nil && b.mayBindBlindly() {
		return b.blindly(), blindMistake{b.err}
	}
	return b.binding, b.err
}

// A blindMistake comes with a binding that is made by position alone. vkperf's
// reading of C may differ from the compiler's, so the driver has the last word on
// a file that binds by position, and the mistake is told only if the driver refuses too.
type blindMistake struct{ error }

func (e blindMistake) Unwrap() error { return e.error }

// mayBindBlindly is false where the kernel surely takes something that a position cannot give.
func (b *binder) mayBindBlindly() bool {
	if b.api == gpu.Vulkan || b.byName || b.pass.workgroup == nil {
		return false
	}
	typesAreSure := !regexp.MustCompile(`#\s*if`).MatchString(b.source.Code)
	return b.takes == nil || !slices.ContainsFunc(b.takes.Arguments, func(a abi.Argument) bool {
		if a.Kind == abi.Value {
			return typesAreSure && a.Type.IsScalar() && a.Type.Bytes != 4
		}
		return b.api == gpu.OpenCL && a.Kind != abi.Storage
	})
}

func (b *binder) blindly() binding {
	blind := binding{source: b.source, dispatch: gpu.Dispatch{Push: b.launch.push, Groups: b.groups(b.launch.workgroup)}}
	blind.source.Slots, blind.source.Buffers, blind.source.PushWords, blind.source.Group = nil, len(b.pass.buffers), len(b.launch.push), b.launch.workgroup
	for _, index := range b.pass.buffers {
		blind.dispatch.Buffers, blind.uses = append(blind.dispatch.Buffers, b.buffer(index)), append(blind.uses, use{buffer: index})
	}
	return blind
}

func (b *binder) arguments() {
	b.source.Group = b.workgroup()
	b.dispatch.Groups = b.groups(b.source.Group)
	for _, a := range b.takes.Arguments {
		switch {
		case a.Kind == abi.Constant:
		case a.Kind == abi.Unknown:
			b.refuse(a, "vkperf cannot bind that")
		case a.Kind == abi.Value && b.api == gpu.Vulkan:
			b.pushConstants(a)
		case a.Kind == abi.Value:
			b.value(a)
		case a.Kind == abi.Shared:
			b.shared(a)
		case a.Kind == abi.Sampler:
			b.samplers(a)
		default:
			b.resource(a)
		}
	}
	if b.api != gpu.Vulkan && (b.next < len(b.pass.buffers) || b.nextWord < len(b.launch.push)) {
		b.fail(mistakeAt(b.file.line, "%s: kernel %s has no argument for %d of the buffers and %d of the values in push: remove them, or list a pass's own with buffers = [...]",
			b.file.text, b.source.Entry, max(0, len(b.pass.buffers)-b.next), len(b.launch.push)-b.nextWord))
	}
	b.dispatch.Push = make([]uint32, kernels.CeilDiv(uint64(len(b.payload)), 4))
	_, _ = binary.Decode(append(b.payload, 0, 0, 0), binary.LittleEndian, b.dispatch.Push) // there are enough bytes
	b.source.Buffers, b.source.PushWords = len(b.dispatch.Buffers), len(b.dispatch.Push)
}

// refuse names an argument and its type, and then gives the remedy.
func (b *binder) refuse(a abi.Argument, remedy string, args ...any) {
	b.refuseAt(b.file.line, a, remedy, args...)
}

func (b *binder) refuseAt(line int, a abi.Argument, remedy string, args ...any) {
	b.fail(mistakeAt(line, "%s takes %s (%s): %s", b.file.text, a.Name(), a.Declared, fmt.Sprintf(remedy, args...)))
}

// take finds an argument's entry in [values], and notes that it is used.
func (b *binder) take(names ...string) *given {
	g := b.pass.value(names...)
	if g != nil {
		b.types[g] = nil
	}
	return g
}

func (b *binder) buffer(index int) gpu.Buffer {
	if b.memory == nil {
		return nil
	}
	return b.memory[index]
}

func (b *binder) addressOf(index int, pointee *abi.Type) uint64 {
	a := abi.Argument{Names: []string{b.buffers[index].name}, Kind: abi.Storage, Type: pointee}
	if pointee != nil {
		if tail, _ := pointee.Tail(); tail == nil {
			a.Type = abi.ArrayOf(pointee, 0)
		}
	}
	b.uses = append(b.uses, use{index, a})
	if b.memory == nil {
		return 0
	}
	address, err := gpu.Address(b.memory[index])
	b.fail(err)
	return address
}

func (b *binder) shared(a abi.Argument) {
	g := b.take(a.Names...)
	if g == nil || !g.isTable() || len(g.parts) != 1 || find(g.parts, "count", "bytes") == nil {
		b.refuse(a, "give its length under [values], as %s = { count = 256 } or { bytes = 1024 }", a.Name())
		return
	}
	length, each := g.parts[0], uint64(1)
	if length.key == "count" {
		each = a.Type.Stride
	}
	switch {
	case length.notNumber != nil:
		b.fail(length.notNumber)
	case each == 0:
		b.refuseAt(g.line, a, "the size of that type is not known, so give { bytes = ... }")
	default:
		b.dispatch.SharedBytes = append(b.dispatch.SharedBytes, uint32(each*uint64(b.whole(length.expression, 1, math.MaxUint32/int64(each)))))
		b.source.Slots = append(b.source.Slots, slotOf(a, 1))
	}
}

func slotOf(a abi.Argument, count int) gpu.Slot {
	return gpu.Slot{Name: a.Name(), Kind: a.Kind, Set: a.Set, Binding: a.Binding, Count: count}
}
