package file

import (
	"math"
	"slices"
	"strings"

	"vkperf/kernels"
)

// format is the newest version of the kernel file. Every older one stays readable.
const format = 2

// Limits on a kernel file, far above real use.
const (
	maxFileBytes  = 64 << 10
	maxBuffers    = 256
	maxPushWords  = 1024
	maxValueBytes = 1 << 20 // of one argument
	maxSizes      = 4096
	maxSize       = 1 << 40 // in units, and a buffer's in bytes
)

var (
	// A pass takes these from the top of the file, unless it has its own.
	passKeys = []string{
		"vulkan", "opencl", "cuda", "hip", "entry", "workgroup", "grid", "invocations", "push", "values",
		"defines", "include", "options", "glsl_version", "vulkan_version",
	}
	topKeys = slices.Concat([]string{"format", "name", "unit", "units_per_frame", "group", "sizes", "granule", "bytes_per_unit", "operations_per_unit", "operation_type"},
		passKeys, []string{"params", constraintsKey, "buffer", "image", "pass", "cpu", "reference", "robust_images"})
)

// A spec is what a kernel file says, before any other file has been looked at.
type spec struct {
	name, unit, group string
	unitsPerFrame     uint64
	bytesPerUnit      float64
	operations        float64 // a unit
	operationType     string
	robustImages      bool
	sizing

	// byName binds buffers by the shader's names. Otherwise they go in the file's order.
	byName bool

	params          []param
	constraints     []kernels.Constraint
	constraintsLine int
	spread          []variables // allowed combinations, with which the file is tried; the first has the first values
	buffers         []buffer    // images too
	passes          []pass
	cpu             cpuSpec
	referenceSpec   *referenceSpec // nil unless a GPU kernel is the reference
	expressions     []expression   // every one in the file
}

type cpuSpec struct {
	line                int
	sources, libraries  []word
	flags               []string
	reference, baseline word
	serial              bool

	// The C functions get push if the file has one or binds by position, and otherwise the values.
	push      []expression
	getsPush  bool
	values    []*given // that a shader takes too
	ownValues []*given
}

// parse reads a kernel file's text, and touches nothing else.
func parse(text []byte) (*spec, error) {
	root, err := parseDocument(text)
	if err != nil {
		return nil, err
	}
	r := &reader{variables: []string{sizeVariable, widthVariable, heightVariable}}
	version := r.whole(root.get("format"), 1, math.MaxInt64)
	if version > format {
		r.fail(root.get("format"), "this file has format %d, and this vkperf reads up to %d: use a newer vkperf", version, format)
	}
	r.table(root, topKeys...)
	hasValues := func(table *value) bool { return table.get("values") != nil }
	s := &spec{
		name:          r.name(root.get("name")),
		unit:          r.name(root.get("unit")),
		group:         r.name(root.get("group")),
		unitsPerFrame: r.whole(root.get("units_per_frame"), 1, maxSize),
		bytesPerUnit:  r.number(root.get("bytes_per_unit")),
		operations:    r.number(root.get("operations_per_unit")),
		operationType: r.choice(root.get("operation_type"), "fp32", "fp16", "fp64", "int32"),
		robustImages:  r.boolean(root.get("robust_images")),
		byName:        version >= 2 || root.get("image") != nil || hasValues(root) || slices.ContainsFunc(root.get("pass").list(), hasValues),
	}
	if strings.Contains(s.name, " ") {
		r.fail(root.get("name"), "name %q has a space: use - in its place", s.name)
	}
	s.params = r.params(root.get("params"))
	s.constraints, s.constraintsLine = r.constraints(root, s.params)
	s.buffers = r.buffers(root, s.byName)
	s.passes = r.passes(s, root)
	s.cpu = r.cpu(s, root)
	s.referenceSpec = r.reference(root.get("reference"))
	s.expressions = r.seen
	s.sizing = r.sizing(s, root)
	if s.group != "" && s.unitsPerFrame == 0 && !s.inFrames {
		r.fail(root.get("group"), "a group shares one frame: add units_per_frame, the units in a 1920x1080 frame")
	}
	if r.err != nil {
		return nil, r.err
	}
	return s, s.checkAnswers()
}

func (r *reader) cpu(s *spec, root *value) cpuSpec {
	v := root.get("cpu")
	r.table(v, "sources", "libraries", "flags", "reference", "baseline", "serial", "values")
	cpu := cpuSpec{
		sources:   r.words(v.get("sources")),
		libraries: r.words(v.get("libraries")),
		flags:     r.options(v.get("flags")),
		reference: r.identifier(v.get("reference")),
		baseline:  r.identifier(v.get("baseline")),
		serial:    r.boolean(v.get("serial")),
		push:      r.push(root.get("push")),
		ownValues: r.values(s, v.get("values")),
	}
	if root.get("push") == nil {
		cpu.push = s.passes[0].push
	}
	cpu.getsPush = !s.byName || cpu.push != nil
	// The top of the file comes first, and then what only the first pass has.
	for _, g := range slices.Concat(s.passes[0].topValues, s.passes[0].ownValues) {
		if find(cpu.values, g.key) == nil && find(cpu.ownValues, g.key) == nil {
			cpu.values = append(cpu.values, g)
		}
	}
	functions := slices.Concat(cpu.functions(s.buffers), comparers(s.buffers))
	switch {
	case len(functions) > 0 && len(cpu.sources)+len(cpu.libraries) == 0:
		r.fail(&value{line: functions[0].line}, `nothing says where %s is: add sources = ["file.c"] or libraries = ["libfile.so"] under [cpu]`, functions[0].text)
	case v != nil && len(functions) == 0:
		r.fail(v, `[cpu] names no function: add reference = "function", baseline = "function" or both`)
	case cpu.getsPush && cpu.ownValues != nil:
		r.fail(v.get("values"), "the C functions get push here, and not values: add these to push, or write format = 2 and use [values] in its place")
	case v != nil:
		cpu.line = v.line
	}
	return cpu
}

// functions lists the C functions that the file names, each once.
func (c cpuSpec) functions(buffers []buffer) []word {
	named := []word{c.reference, c.baseline}
	for _, b := range buffers {
		named = append(named, b.fill.function)
	}
	return distinct(named)
}

// comparers lists the functions that judge outputs, which have a signature of their own.
func comparers(buffers []buffer) []word {
	var named []word
	for _, b := range buffers {
		named = append(named, b.compare)
	}
	return distinct(named)
}

func distinct(named []word) (list []word) {
	for _, f := range named {
		if f.text != "" && !slices.ContainsFunc(list, func(g word) bool { return g.text == f.text }) {
			list = append(list, f)
		}
	}
	return list
}

func uses(expressions []expression, variable string) bool {
	return slices.ContainsFunc(expressions, func(e expression) bool { return slices.Contains(e.uses, variable) })
}

// checkAnswers refuses a file whose check would mean less than it seems to.
func (s *spec) checkAnswers() error {
	first := func(match func(buffer) bool) *buffer {
		if i := slices.IndexFunc(s.buffers, match); i >= 0 {
			return &s.buffers[i]
		}
		return nil
	}
	referenceLine := s.cpu.reference.line
	if s.referenceSpec != nil {
		if referenceLine != 0 {
			return mistakeAt(s.referenceSpec.line, "[cpu] has a reference too: remove one, or make that function the baseline")
		}
		referenceLine = s.referenceSpec.line
	}
	if referenceLine != 0 && first(buffer.checked) == nil {
		return mistakeAt(referenceLine, `the reference has nothing to check: give a buffer role = "out" or "inplace"`)
	}
	expected := first(func(b buffer) bool { return b.expect.text != "" })
	if expected == nil {
		return nil
	}
	if len(s.listed) == 0 {
		return mistakeAt(expected.expect.line, "expect holds the answer for the largest of sizes: add sizes = [N] to the top of the file")
	}
	if b := first(func(b buffer) bool { return b.role != kernels.Scratch && b.fill.random && b.fill.function.text == "" }); b != nil {
		return mistakeAt(b.line, "%s is random, so %s cannot be the answer for every seed: fill it from a file, with zeros or by a function", b.name, expected.expect.text)
	}
	if b := first(func(b buffer) bool { return b.checked() && b.expect.text == "" }); b != nil && referenceLine == 0 {
		return mistakeAt(b.line, `%s has no right answer, though %s has: add expect = "file", or use role = "scratch"`, b.name, expected.name)
	}
	return nil
}
