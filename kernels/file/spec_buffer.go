package file

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"vkperf/kernels"
)

type buffer struct {
	name    string
	line    int
	role    kernels.Role
	bytes   expression // no term when it is the length of fillFile
	element element

	random       bool // it starts as random data, which fillFunction may then rewrite
	fillFunction word
	fillFile     dataFile

	expect    dataFile
	prefix    bool // the start of expect is the answer for smaller sizes
	tolerance *tolerance
}

// A dataFile holds input or a right answer. Load finds its length.
type dataFile struct {
	word
	length uint64
}

// checked reports whether the buffer is a part of the kernel's result.
func (b *buffer) checked() bool { return b.role == kernels.Out || b.role == kernels.InPlace }

var roles = map[string]kernels.Role{"in": kernels.In, "out": kernels.Out, "inplace": kernels.InPlace, "scratch": kernels.Scratch}

func (r *reader) buffers(s *spec, root *value) {
	list := root.get("buffer").list()
	switch {
	case len(list) == 0:
		r.fail(root, "there is no buffer: add a [[buffer]] with a name, a role and bytes for each binding; 'vkperf init DIR' writes an example")
	case len(list) > maxBuffers:
		r.fail(list[maxBuffers], "a kernel file has at most %d buffers", maxBuffers)
		return
	}
	for _, v := range list {
		b := r.buffer(v)
		if s.bufferNamed(b.name) >= 0 {
			r.fail(v, "two buffers are called %s: give each its own name", b.name)
		}
		s.buffers = append(s.buffers, b)
	}
}

func (s *spec) bufferNamed(name string) int {
	return slices.IndexFunc(s.buffers, func(b buffer) bool { return b.name == name })
}

func (r *reader) buffer(v *value) buffer {
	r.table(v, "name", "role", "bytes", "type", "fill", "expect", "prefix", "tolerance")
	b := buffer{
		name:    r.name(r.need(v, "name", `"source"`)),
		line:    v.line,
		role:    roles[r.choice(r.need(v, "role", `"in"`), "in", "out", "inplace", "scratch")],
		element: elementNamed(r.choice(v.get("type"), elementNames...)),
		expect:  dataFile{word: r.word(v.get("expect"))},
		prefix:  r.boolean(v.get("prefix")),
	}
	r.fill(&b, v.get("fill"))
	if b.fillFile.text == "" {
		r.need(v, "bytes", `"64 * n"`)
	}
	b.bytes = r.expression(v.get("bytes"))
	for _, key := range []string{"expect", "tolerance"} {
		if v.get(key) != nil && !b.checked() {
			r.fail(v.get(key), `%s is for a buffer that is checked: remove it, or use role = "out" or "inplace"`, key)
		}
	}
	if b.prefix && b.expect.text == "" {
		r.fail(v.get("prefix"), `prefix describes an expected-output file: add expect = "file", or remove it`)
	}
	r.tolerance(&b, v.get("tolerance"))
	return b
}

func (r *reader) fill(b *buffer, v *value) {
	switch fill := r.word(v); {
	case v == nil:
		b.random = b.role == kernels.In || b.role == kernels.InPlace
	case b.role == kernels.Out:
		r.fail(v, `an out buffer starts full of a marker: remove fill, or use role = "inplace"`)
	case fill.text == "zeros":
	case fill.text == "random":
		b.random = true
	case strings.HasSuffix(fill.text, "()"):
		b.random, b.fillFunction = true, r.identifier(v)
	default:
		b.fillFile.word = fill
	}
}

func (r *reader) tolerance(b *buffer, v *value) {
	if !r.is(v, "a table, such as { relative = 1e-5, absolute = 1e-9 }", unstable.Table) {
		return
	}
	r.table(v, "relative", "absolute")
	b.tolerance = &tolerance{relative: r.number(v.get("relative")), absolute: r.number(v.get("absolute"))}
	if !b.element.float {
		r.fail(v, `tolerance is for floats: add type = "f32" or "f64"`)
	}
	if b.tolerance.relative >= 1 {
		r.fail(v, "a relative tolerance of %g would pass an output of zeros: give a fraction, such as 1e-5", b.tolerance.relative)
	}
}

// checkAnswers refuses a file whose check would mean less than it seems to.
func (s *spec) checkAnswers() error {
	first := func(match func(buffer) bool) *buffer {
		if i := slices.IndexFunc(s.buffers, match); i >= 0 {
			return &s.buffers[i]
		}
		return nil
	}
	if s.cpu.reference.text != "" && first(func(b buffer) bool { return b.checked() }) == nil {
		return mistakeAt(s.cpu.reference.line, `the reference has nothing to check: give a buffer role = "out" or "inplace"`)
	}
	expected := first(func(b buffer) bool { return b.expect.text != "" })
	if expected == nil {
		return nil
	}
	if len(s.sizes) == 0 {
		return mistakeAt(expected.expect.line, "expect holds the answer for the largest of sizes: add sizes = [N] to the top of the file")
	}
	if b := first(func(b buffer) bool { return b.role != kernels.Scratch && b.random && b.fillFunction.text == "" }); b != nil {
		return mistakeAt(b.line, "%s is random, so %s cannot be the answer for every seed: fill it from a file, with zeros or by a function", b.name, expected.expect.text)
	}
	if b := first(func(b buffer) bool { return b.checked() && b.expect.text == "" }); b != nil && s.cpu.reference.text == "" {
		return mistakeAt(b.line, `%s has no right answer, though %s has: add expect = "file", or use role = "scratch"`, b.name, expected.name)
	}
	return nil
}
