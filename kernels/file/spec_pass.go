package file

import (
	"cmp"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"

	"vkperf/gpu"
)

var apis = []gpu.API{gpu.Vulkan, gpu.OpenCL, gpu.CUDA, gpu.HIP}

// A pass is one dispatch.
type pass struct {
	name                  string // empty in a file with no [[pass]]
	line                  int
	sources               map[gpu.API]word
	entry                 word
	workgroup, grid, push []expression
	buffers               []int // of the spec, in binding order
}

func (r *reader) passes(s *spec, root *value) {
	list := root.get("pass").list()
	if len(list) == 0 {
		s.passes = []pass{r.pass(s, root, root)}
	}
	for _, v := range list {
		r.table(v, slices.Concat([]string{"name"}, launchKeys, []string{"buffers"})...)
		name := r.name(r.need(v, "name", `"rows"`))
		if slices.ContainsFunc(s.passes, func(p pass) bool { return p.name == name }) {
			r.fail(v, "two passes are called %s: give each its own name", name)
		}
		p := r.pass(s, v, root)
		p.name = name
		s.passes = append(s.passes, p)
		for _, api := range apis {
			if first := s.passes[0]; (first.sources[api].text == "") != (p.sources[api].text == "") {
				r.fail(v, "only one of the passes %s and %s has a source for %s: give every pass one, or none", first.name, p.name, api)
			}
		}
	}
}

// pass reads a table, which takes what it leaves out from the top of the file.
func (r *reader) pass(s *spec, v, root *value) pass {
	get := func(key string) *value { return cmp.Or(v.get(key), root.get(key)) }
	axes := func(key, example string) []expression {
		if len(get(key).list()) == 0 {
			r.fail(v, "%s is missing: add a line such as %[1]s = %s", key, example)
		}
		return r.expressions(get(key), 3)
	}
	p := pass{line: v.line, sources: map[gpu.API]word{}, entry: r.identifier(get("entry"))}
	for _, api := range apis {
		if source := get(string(api)); source != nil {
			p.sources[api] = r.word(source)
		}
	}
	if cuda, ok := p.sources[gpu.CUDA]; ok && get("hip") == nil {
		p.sources[gpu.HIP] = cuda
	}
	if len(p.sources) == 0 {
		r.fail(v, `there is no source: add vulkan = "kernel.spv", or a file for opencl, cuda or hip`)
	}
	p.workgroup, p.grid, p.push = axes("workgroup", "256"), axes("grid", `"ceil(n / 256)"`), r.push(get("push"))
	for _, name := range r.words(v.get("buffers")) {
		index := s.bufferNamed(name.text)
		if index < 0 {
			r.fail(v.get("buffers"), "no buffer is called %q: use the name of a [[buffer]]", name.text)
		}
		p.buffers = append(p.buffers, index)
	}
	if v.get("buffers") == nil {
		for index := range s.buffers {
			p.buffers = append(p.buffers, index)
		}
	}
	return p
}

func (r *reader) push(v *value) []expression {
	words := r.expressions(v, gpu.MaxPushWords)
	for i, item := range v.list() {
		words[i].float = words[i].float || item.kind == unstable.Float
	}
	return words
}
