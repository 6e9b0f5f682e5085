package file

import (
	"go/token"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"vkperf/kernels"
)

// format is the newest version of the kernel file. Every older one stays readable.
const format = 1

// Limits on a kernel file, far above real use.
const (
	maxFileBytes    = 64 << 10
	maxCombinations = 256 // of the params' values
	maxBuffers      = 32
	maxSizes        = 4096
	maxSize         = 1 << 40 // in units, and a buffer's in bytes
)

var (
	launchKeys = []string{"vulkan", "opencl", "cuda", "hip", "entry", "workgroup", "grid", "push"}
	topKeys    = slices.Concat([]string{"format", "name", "unit", "units_per_frame", "group", "sizes", "granule", "bytes_per_unit"},
		launchKeys, []string{"params", "buffer", "pass", "cpu"})
)

// A spec is what a kernel file says, before any other file has been looked at.
type spec struct {
	name, unit, group string
	unitsPerFrame     uint64
	bytesPerUnit      float64
	granule           uint64
	sizes             []uint64 // ascending; empty for the default sweep
	sizesLine         int

	params  []param
	buffers []buffer
	passes  []pass
	cpu     cpuSpec
}

type param struct {
	word
	values      []uint64
	constantID  uint32
	specialised bool // Vulkan gets it as a specialisation constant, not as a macro
}

type cpuSpec struct {
	line                int
	sources, libraries  []word
	flags               []string
	reference, baseline word
	serial              bool
	push                []expression
}

// parse reads a kernel file's text, and touches nothing else.
func parse(text []byte) (*spec, error) {
	root, err := parseDocument(text)
	if err != nil {
		return nil, err
	}
	r := &reader{variables: []string{sizeVariable}}
	if v := root.get("format"); r.whole(v, 1, math.MaxInt64) > format {
		r.fail(v, "this file has format %s, and this vkperf reads up to %d: use a newer vkperf", v.text, format)
	}
	r.table(root, topKeys...)
	s := &spec{
		name:          r.name(root.get("name")),
		unit:          r.name(root.get("unit")),
		group:         r.name(root.get("group")),
		unitsPerFrame: r.whole(root.get("units_per_frame"), 1, maxSize),
		bytesPerUnit:  r.number(root.get("bytes_per_unit")),
		granule:       max(1, r.whole(root.get("granule"), 1, maxSize)),
	}
	if strings.Contains(s.name, " ") {
		r.fail(root.get("name"), "name %q has a space: use - in its place", s.name)
	}
	if s.group != "" && s.unitsPerFrame == 0 {
		r.fail(root.get("group"), "a group shares one frame: add units_per_frame, the units in a 1920x1080 frame")
	}
	r.sizes(s, root.get("sizes"))
	r.params(s, root.get("params"))
	r.buffers(s, root)
	r.passes(s, root)
	r.cpu(s, root)
	if r.err != nil {
		return nil, r.err
	}
	return s, s.checkAnswers()
}

func (r *reader) sizes(s *spec, v *value) {
	s.sizesLine = 1
	if v == nil {
		return
	}
	for _, item := range v.list() {
		for _, size := range r.sizeRange(item) {
			if size > maxSize || size%s.granule != 0 {
				r.fail(item, "size %d must be a multiple of the granule, %d, and at most 2^40", size, s.granule)
			}
			s.sizes = append(s.sizes, size)
		}
		if len(s.sizes) > maxSizes {
			r.fail(item, "a kernel file has at most %d sizes", maxSizes)
			return
		}
	}
	slices.Sort(s.sizes)
	s.sizes, s.sizesLine = slices.Compact(s.sizes), v.line
}

// sizeRange reads a number, or text as --sizes takes it.
func (r *reader) sizeRange(v *value) []uint64 {
	if v.kind != unstable.String {
		return []uint64{r.whole(v, 1, maxSize)}
	}
	sizes, err := kernels.ParseSizes(v.text)
	if err != nil {
		r.fail(v, "sizes: %v", err)
	}
	return sizes
}

var reservedParams = []string{sizeVariable, "wait", "barrier", "with", "cache", "inflight", "queue"}

func (r *reader) params(s *spec, table *value) {
	if !r.is(table, "one table, [params], with lines such as WG = [64, 128]", unstable.Table) {
		return
	}
	combinations := 1
	for _, v := range table.items {
		p := r.param(v)
		if combinations *= len(p.values); combinations > maxCombinations {
			r.fail(v, "the params make more than %d combinations: sweep fewer values at once", maxCombinations)
		}
		if p.specialised && slices.ContainsFunc(s.params, func(q param) bool { return q.specialised && q.constantID == p.constantID }) {
			r.fail(v, "two params have constant_id %d: give each its own", p.constantID)
		}
		s.params, r.variables = append(s.params, p), append(r.variables, p.text)
	}
}

func (r *reader) param(v *value) param {
	p := param{word: word{text: v.key, line: v.line}}
	switch {
	case slices.Contains(reservedParams, v.key) || token.IsKeyword(v.key):
		r.fail(v, "the name %s is taken: call the param something else", v.key)
	case slices.Contains(topKeys, v.key):
		r.fail(v, "%s is a key of the file: move it above the first [table], or call the param something else", v.key)
	case !regexp.MustCompile(identifierPattern).MatchString(v.key):
		r.fail(v, "param %q needs a name that a macro can have, such as TILE_ROWS", v.key)
	}
	values := v
	if v.kind == unstable.Table {
		r.table(v, "values", "constant_id")
		values = r.need(v, "values", "[64, 128]")
		p.constantID, p.specialised = uint32(r.whole(v.get("constant_id"), 0, math.MaxUint32)), v.get("constant_id") != nil
	}
	for _, item := range values.list() {
		if n := r.whole(item, 0, math.MaxUint32); !slices.Contains(p.values, n) {
			p.values = append(p.values, n)
		}
	}
	if len(p.values) == 0 {
		r.fail(v, "%s has no values: list some, as in %[1]s = [64, 128]", v.key)
	}
	return p
}

func (r *reader) cpu(s *spec, root *value) {
	v := root.get("cpu")
	r.table(v, "sources", "libraries", "flags", "reference", "baseline", "serial")
	s.cpu = cpuSpec{
		sources:   r.words(v.get("sources")),
		libraries: r.words(v.get("libraries")),
		reference: r.identifier(v.get("reference")),
		baseline:  r.identifier(v.get("baseline")),
		serial:    r.boolean(v.get("serial")),
		push:      r.push(root.get("push")),
	}
	if root.get("push") == nil && len(s.passes) > 0 {
		s.cpu.push = s.passes[0].push
	}
	if flags := v.get("flags"); flags != nil && flags.kind == unstable.String {
		s.cpu.flags = strings.Fields(flags.text)
	} else {
		for _, flag := range r.words(flags) {
			s.cpu.flags = append(s.cpu.flags, flag.text)
		}
	}
	functions := s.functions()
	switch {
	case len(functions) > 0 && len(s.cpu.sources)+len(s.cpu.libraries) == 0:
		r.fail(&value{line: functions[0].line}, `nothing says where %s is: add sources = ["file.c"] or libraries = ["libfile.so"] under [cpu]`, functions[0].text)
	case v != nil && len(functions) == 0:
		r.fail(v, `[cpu] names no function: add reference = "function", baseline = "function" or both`)
	case v != nil:
		s.cpu.line = v.line
	}
}

// functions lists the C functions that the file names, each once.
func (s *spec) functions() (list []word) {
	named := []word{s.cpu.reference, s.cpu.baseline}
	for _, b := range s.buffers {
		named = append(named, b.fillFunction)
	}
	for _, f := range named {
		if f.text != "" && !slices.ContainsFunc(list, func(g word) bool { return g.text == f.text }) {
			list = append(list, f)
		}
	}
	return list
}

// expressions lists every expression in the file.
func (s *spec) expressions() []expression {
	list := slices.Clone(s.cpu.push)
	for _, b := range s.buffers {
		list = append(list, b.bytes)
	}
	for _, p := range s.passes {
		list = slices.Concat(list, p.workgroup, p.grid, p.push)
	}
	return list
}

func uses(expressions []expression, variable string) bool {
	return slices.ContainsFunc(expressions, func(e expression) bool { return slices.Contains(e.uses, variable) })
}
