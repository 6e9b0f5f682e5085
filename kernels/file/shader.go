package file

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"vkperf/gpu"
	"vkperf/gpu/abi"
	"vkperf/gpu/spirv"
)

// A shader is a SPIR-V binary and what it declares.
type shader struct {
	*spirv.Module
	code string
}

func (src *source) addShader(defines string, code []byte) error {
	module, err := spirv.Parse(code)
	if err != nil {
		return mistakeAt(src.file.line, "%s: %v", src.file.text, err)
	}
	if src.shaders == nil {
		src.shaders = map[string]shader{}
	}
	src.shaders[defines] = shader{Module: module, code: string(code)}
	return nil
}

func (src *source) defines(params variables) (options []string) {
	for _, p := range src.macros {
		options = append(options, fmt.Sprintf("-D%s=%d", p.text, params[p.text]))
	}
	return options
}

func (src *source) shader(params variables) (shader, bool) {
	sh, ok := src.shaders[strings.Join(src.defines(params), " ")]
	return sh, ok
}

// compileGLSL builds a shader for each combination of the macros that it uses.
func (k *kernel) compileGLSL(src *source) error {
	for _, p := range k.params {
		if !p.specialised && src.mentions(p.text) {
			src.macros = append(src.macros, p)
		}
	}
	for _, params := range combinations(src.macros) {
		defines := strings.Join(src.defines(params), " ")
		path, err := k.product("glsl "+defines+" "+src.file.text, ".spv", func(path string) error {
			return k.runGLSLCompiler(src.file, append(src.defines(params), "-o", path, argument(src.file.text)))
		})
		if err != nil {
			return err
		}
		code, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if err := src.addShader(defines, code); err != nil {
			return err
		}
	}
	return nil
}

// noCompiler stops only Vulkan, where the file has a source for another API too.
type noCompiler struct{ error }

func (e noCompiler) Unwrap() error { return e.error }

func (k *kernel) runGLSLCompiler(file word, args []string) error {
	compiler := findProgram("glslangValidator", "glslang", "glslc")
	options := []string{"-V", "--target-env", "vulkan1.1", "-S", "comp"}
	switch {
	case compiler == "":
		return noCompiler{mistakeAt(file.line, "%s needs glslangValidator or glslc on PATH: install one (glslang-tools on Debian), or name a prebuilt .spv file", file.text)}
	case strings.HasPrefix(filepath.Base(compiler), "glslc"):
		options = []string{"--target-env=vulkan1.1", "-fshader-stage=compute"}
	}
	if err := k.run(compiler, append(options, args...)...); err != nil {
		return mistakeAt(file.line, "%s does not compile:\n%v", file.text, err)
	}
	return nil
}

// fit returns the entry point of a pass's shader, once it is sure that the file describes that shader.
func (k *kernel) fit(p pass, src *source, l launch, params variables) (shader, string, error) {
	sh, ok := src.shader(params)
	if !ok {
		return sh, "", mistakeAt(src.file.line, "%s was not compiled for these values: list them under [params]", src.file.text)
	}
	// GLSL's one entry point is always main, whatever the other APIs call theirs.
	entry := sh.Entries[0]
	if len(sh.Entries) > 1 {
		entry = cmp.Or(p.entry.text, p.name)
	}
	values := map[uint32]uint64{}
	for _, c := range k.constants(gpu.Vulkan, params) {
		values[c.ID] = c.Value
	}
	takes, err := sh.Reflect(entry, values)
	if err != nil {
		return sh, "", mistakeAt(src.file.line, `%s: %v: name one with entry = "function"`, src.file.text, err)
	}
	given := gpu.Source{Name: src.file.text, Code: sh.code, Entry: entry, Buffers: len(p.buffers), PushWords: len(l.push), Group: takes.Group, Constants: k.constants(gpu.Vulkan, params)}
	if _, err := given.SPIRV(); err != nil {
		return sh, "", mistakeAt(src.file.line, "%v: the file needs a [[buffer]] for each binding from 0, and a value in push for each 4 bytes", err)
	}
	if declared := takes.Group; declared != l.workgroup {
		return sh, "", mistakeAt(p.workgroup[0].line, "workgroup is %v, but %s declares %v: make them agree; to sweep it, use local_size_x_id in the shader and that constant_id in [params]",
			l.workgroup, src.file.text, declared)
	}
	return sh, entry, nil
}

func (k *kernel) constants(api gpu.API, params variables) (list []gpu.Constant) {
	for _, p := range k.params {
		if p.specialised || api != gpu.Vulkan {
			list = append(list, gpu.Constant{ID: p.constantID, Name: p.text, Value: params[p.text]})
		}
	}
	return list
}

// checkShaders holds every shader against the file, for every combination of the params.
func (k *kernel) checkShaders() error {
	if sources := k.sources[gpu.Vulkan]; sources == nil || slices.ContainsFunc(sources, func(src *source) bool { return src.shaders == nil }) {
		return nil
	}
	var ids []uint32
	handed, declared := make([]bool, len(k.buffers)), make([]bool, len(k.buffers))
	for _, params := range combinations(k.params) {
		shape, err := k.shape(k.granule, params)
		if err != nil {
			return err
		}
		for i, p := range k.passes {
			sh, entry, err := k.fit(p, k.sources[gpu.Vulkan][i], shape.launches[i], params)
			if err != nil {
				return err
			}
			takes, err := sh.Reflect(entry, nil)
			if err != nil {
				return err
			}
			last := -1
			for _, a := range slices.Concat(takes.Arguments, takes.Unused) {
				if a.Kind == abi.Constant {
					ids = append(ids, a.Binding)
				} else if a.Kind.TakesBuffer() {
					last = max(last, int(a.Binding))
				}
			}
			for binding, index := range p.buffers {
				// A gap among the bindings is an unused one that an optimiser took out.
				handed[index] = true
				declared[index] = declared[index] || binding <= last
			}
		}
	}
	for i, b := range k.buffers {
		if handed[i] && !declared[i] {
			return mistakeAt(b.line, "no shader has a binding for the buffer %s: remove it, or leave it out of buffers = [...] in a [[pass]]", b.name)
		}
	}
	for _, p := range k.params {
		if p.specialised && !slices.Contains(ids, p.constantID) {
			return mistakeAt(p.line, "no shader has constant_id %d, so %s would change nothing: use the number in the shader's layout()", p.constantID, p.text)
		}
	}
	return nil
}
