package file

import (
	"cmp"
	"slices"

	"vkperf/gpu"
	"vkperf/gpu/abi"
	"vkperf/kernels"
)

// A buffer is a [[buffer]] or an [[image]]. What the file leaves out, Load takes from the shaders.
type buffer struct {
	name    string
	line    int
	role    kernels.Role
	element element
	typed   bool // the file gives the element's type
	fill    fill

	// At most one of these is given. With neither, the fill file or the shader has the length.
	bytes, count expression
	holds        *abi.Type // as the first shader to take it declares it

	image *image // nil for a plain buffer

	expect    dataFile
	prefix    bool // the start of expect is the answer for smaller sizes
	tolerance *tolerance
	unordered *unordered
	compare   word // the user's function
}

type image struct {
	size    []expression
	format  gpu.Format
	sampler gpu.Sampler // where the shader takes the two as one
}

// checked reports whether the buffer is a part of the kernel's result.
func (b buffer) checked() bool { return b.role == kernels.Out || b.role == kernels.InPlace }

// expressions lists those that decide its size and its contents.
func (b buffer) expressions() []expression {
	list := slices.Concat([]expression{b.bytes, b.count}, b.fill.pattern, b.fill.bounds)
	if b.image != nil {
		list = append(list, b.image.size...)
	}
	return list
}

var roles = map[string]kernels.Role{"in": kernels.In, "out": kernels.Out, "inplace": kernels.InPlace, "scratch": kernels.Scratch}

// buffers reads the buffers and the images, in the file's order.
func (r *reader) buffers(root *value, byName bool) (buffers []buffer) {
	list := slices.Concat(root.get("buffer").list(), root.get("image").list())
	slices.SortStableFunc(list, func(a, b *value) int { return cmp.Compare(a.line, b.line) })
	switch {
	case len(list) == 0:
		r.fail(root, "there is no buffer: add a [[buffer]] or an [[image]] for each that the kernel takes; 'vkperf init DIR --from SHADER' writes them")
	case len(list) > maxBuffers:
		r.fail(list[maxBuffers], "a kernel file has at most %d buffers", maxBuffers)
		return nil
	}
	for _, v := range list {
		b := r.buffer(v)
		if b.image == nil && b.fill.file.text == "" && v.get("count") == nil && !byName {
			r.need(v, "bytes", `"64 * n"`)
		}
		if indexOf(buffers, b.name) >= 0 {
			r.fail(v, "two buffers are called %s: give each its own name", b.name)
		}
		buffers = append(buffers, b)
	}
	return buffers
}

func indexOf(buffers []buffer, name string) int {
	return slices.IndexFunc(buffers, func(b buffer) bool { return b.name == name })
}

var answerKeys = []string{"expect", "prefix", "tolerance", "any_order", "compare"}

func (r *reader) buffer(v *value) buffer {
	var b buffer
	if v.key == "image" {
		r.table(v, slices.Concat([]string{"name", "role", "size", "format", "sampler", "fill"}, answerKeys)...)
		b.image = r.image(v)
	} else {
		r.table(v, slices.Concat([]string{"name", "role", "bytes", "count", "type", "fill"}, answerKeys)...)
	}
	b.name, b.line = r.name(r.need(v, "name", `"source"`)), v.line
	b.role = roles[r.choice(r.need(v, "role", `"in"`), "in", "out", "inplace", "scratch")]
	b.element, _ = elementNamed(r.choice(v.get("type"), elementNames...))
	b.typed = v.get("type") != nil
	b.bytes, b.count = r.expression(v.get("bytes")), r.expression(v.get("count"))
	if v.get("bytes") != nil && v.get("count") != nil {
		r.fail(v.get("count"), "bytes and count both give the length: remove one")
	}
	b.fill = r.fill(v.get("fill"), b.role)
	b.expect, b.prefix, b.tolerance = r.dataFile(v.get("expect")), r.boolean(v.get("prefix")), r.tolerance(v.get("tolerance"))
	b.unordered, b.compare = r.unordered(v.get("any_order")), r.identifier(v.get("compare"))
	if b.tolerance != nil && b.compare.text != "" {
		r.fail(v.get("compare"), "a compare function judges in place of a tolerance: remove one")
	}
	if b.prefix && b.expect.text == "" {
		r.fail(v.get("prefix"), `prefix describes an expected-output file: add expect = "file", or remove it`)
	}
	if b.prefix && b.expect.isPicture() {
		r.fail(v.get("prefix"), "a picture is the answer for its own size only: remove prefix")
	}
	for _, key := range answerKeys {
		if v.get(key) != nil && key != "prefix" && !b.checked() {
			r.fail(v.get(key), `%s is for a buffer that is checked: remove it, or use role = "out" or "inplace"`, key)
		}
	}
	return b
}

func (r *reader) image(v *value) *image {
	var formats []string
	for _, format := range gpu.Formats() {
		formats = append(formats, string(format))
	}
	size := cmp.Or(v.get("size"), listOf("size", v.line, widthVariable, heightVariable))
	if frame, err := kernels.ParseFrame(size.text); err == nil {
		size = listOf("size", size.line, itoa(frame.Width), itoa(frame.Height))
	}
	if len(size.list()) == 0 {
		r.fail(size, `size is empty: write one such as ["w", "h"]`)
	}
	return &image{size: r.expressions(size, 3), format: gpu.Format(r.choice(v.get("format"), formats...)), sampler: r.sampler(v.get("sampler"))}
}

var edges = []string{"clamp", "border", "repeat", "mirror"} // in the order of gpu.Edge

// sampler reads a table. What it leaves out is nearest, clamp and normalized.
func (r *reader) sampler(v *value) gpu.Sampler {
	r.table(v, "filter", "edge", "normalized")
	sampler := gpu.Sampler{
		Linear:       r.choice(v.get("filter"), "nearest", "linear") == "linear",
		Edge:         gpu.Edge(max(0, slices.Index(edges, r.choice(v.get("edge"), edges...)))),
		Unnormalized: v.get("normalized") != nil && !r.boolean(v.get("normalized")),
	}
	if sampler.Unnormalized && sampler.Edge > gpu.ClampToBorder {
		r.fail(v, `a sampler that repeats needs coordinates from 0 to 1: use edge = "clamp" or "border", or remove normalized`)
	}
	return sampler
}
