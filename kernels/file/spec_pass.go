package file

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"vkperf/gpu"
	"vkperf/kernels/file/source"
)

var apis = []gpu.API{gpu.Vulkan, gpu.OpenCL, gpu.CUDA, gpu.HIP}

// A pass is one dispatch.
type pass struct {
	name     string // empty in a file with no [[pass]]
	line     int
	sources  map[gpu.API]word
	settings map[gpu.API]source.Settings
	entry    word

	workgroup         []expression // empty where the shader has it
	grid, invocations []expression // one of the two

	// What the kernel's arguments get: a value of their name, or else the next of these lists, or else a buffer of their name.
	topValues, ownValues []*given
	push                 []expression
	buffers              []int // indices into the spec's; nil where they are bound by name
}

// value returns what the pass, or else the top of the file, gives under one of the names.
func (p pass) value(names ...string) *given {
	return cmp.Or(find(p.ownValues, names...), find(p.topValues, names...))
}

func (r *reader) passes(s *spec, root *value) (passes []pass) {
	topValues := r.values(s, root.get("values"))
	list := root.get("pass").list()
	if len(list) == 0 {
		return []pass{r.pass(s, &value{line: root.line}, root, topValues)}
	}
	for _, v := range list {
		r.table(v, slices.Concat([]string{"name"}, passKeys, []string{"buffers"})...)
		name := r.name(r.need(v, "name", `"rows"`))
		if slices.ContainsFunc(passes, func(p pass) bool { return p.name == name }) {
			r.fail(v, "two passes are called %s: give each its own name", name)
		}
		p := r.pass(s, v, root, topValues)
		p.name = name
		passes = append(passes, p)
		for _, api := range apis {
			if first := passes[0]; (first.sources[api].text == "") != (p.sources[api].text == "") {
				r.fail(v, "only one of the passes %s and %s has a source for %s: give every pass one, or none", first.name, p.name, api)
			}
		}
	}
	return passes
}

// pass reads a table, which takes what it leaves out from the top of the file.
func (r *reader) pass(s *spec, v, root *value, topValues []*given) pass {
	get := func(key string) *value { return cmp.Or(v.get(key), root.get(key)) }
	p := pass{
		line: v.line, sources: map[gpu.API]word{}, settings: map[gpu.API]source.Settings{}, entry: r.word(get("entry")),
		workgroup: r.expressions(get("workgroup"), 3), push: r.push(get("push")), topValues: topValues, ownValues: r.values(s, v.get("values")),
	}
	p.entry.text = strings.TrimSuffix(p.entry.text, "()")
	for _, api := range apis {
		file := get(string(api))
		if api == gpu.HIP {
			file = cmp.Or(file, get("cuda"))
		}
		if file != nil {
			p.sources[api], p.settings[api] = r.word(file), r.settings(api, v, root)
		}
	}
	if len(p.sources) == 0 && root.get("cpu") != nil && cmp.Or(root.get("pass"), get("grid"), get("invocations")) == nil {
		return p // work that only the CPU does
	}
	if len(p.sources) == 0 {
		r.fail(v, `there is no source: add vulkan = "kernel.spv", or a file for opencl, cuda or hip`)
	}
	launch := root
	if v.get("grid") != nil || v.get("invocations") != nil {
		launch = v
	}
	p.grid, p.invocations = r.expressions(launch.get("grid"), 3), r.expressions(launch.get("invocations"), 3)
	switch {
	case p.grid == nil && p.invocations == nil:
		r.fail(v, `grid is missing: add a line such as grid = "ceil(n / 256)", which counts workgroups, or invocations = "n"`)
	case p.grid != nil && p.invocations != nil:
		r.fail(launch.get("invocations"), "grid and invocations both give the size of the dispatch: remove one")
	}
	p.buffers = r.passBuffers(s, v.get("buffers"))
	return p
}

func (r *reader) passBuffers(s *spec, v *value) []int {
	if v == nil && s.byName {
		return nil
	}
	indices := []int{}
	for _, name := range r.words(v) {
		index := indexOf(s.buffers, name.text)
		if index < 0 {
			r.fail(v, "no buffer is called %q: use the name of a [[buffer]]", name.text)
		}
		indices = append(indices, index)
	}
	for index := 0; v == nil && index < len(s.buffers); index++ {
		indices = append(indices, index)
	}
	return indices
}

// settings reads how a pass is compiled. Its defines add to those at the top of the file.
func (r *reader) settings(api gpu.API, v, root *value) source.Settings {
	get := func(key string) *value { return cmp.Or(v.get(key), root.get(key)) }
	s := source.Settings{
		GLSLVersion:   r.version(get("glsl_version"), `^\d{3}( es| core)?$`, "460"),
		VulkanVersion: r.version(get("vulkan_version"), `^1\.\d$`, `"1.3"`),
	}
	for _, folder := range r.words(get("include")) {
		s.Include = append(s.Include, folder.text)
	}
	if options := get("options"); options != nil && options.kind == unstable.Table {
		r.table(options, "vulkan", "opencl", "cuda", "hip")
		s.Options = r.options(options.get(string(api)))
	} else {
		s.Options = r.options(options)
	}
	for _, table := range []*value{root.get("defines"), v.get("defines")} {
		if !r.is(table, `a table, such as { TYPE = "float" }`, unstable.Table) {
			continue
		}
		for _, item := range table.items {
			if !source.IsMacroName(item.key) {
				r.fail(item, "%q needs a name that a macro can have, such as TILE_ROWS", item.key)
			}
			if item.kind == unstable.Bool && item.text == "false" {
				r.fail(item, "%s = false would still define it, for #ifdef: remove it, or write 0", item.key)
			}
			s.Macros = slices.DeleteFunc(s.Macros, func(m source.Macro) bool { return m.Name == item.key })
			s.Macros = append(s.Macros, source.Macro{Name: item.key, Text: r.macroText(item)})
		}
	}
	return s
}

func (r *reader) version(v *value, pattern, example string) string {
	if v == nil {
		return ""
	}
	if !regexp.MustCompile(pattern).MatchString(v.text) {
		r.fail(v, "%s must be a version, such as %s", v.key, example)
	}
	return v.text
}

func (r *reader) push(v *value) []expression {
	words := r.expressions(v, maxPushWords)
	for i, item := range v.list() {
		if item.kind == unstable.Float {
			words[i].cast = f32
		}
	}
	return words
}
