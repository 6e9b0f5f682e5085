package starter

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"vkperf/gpu"
	"vkperf/gpu/abi"
	"vkperf/kernels/file"
	"vkperf/kernels/file/source"
)

// A Shader is the user's source, and how it is compiled. Paths are relative to the working directory.
type Shader struct {
	Path    string
	Entry   string
	Defines []string // NAME or NAME=TEXT
	Include []string
}

const stubName = "reference.c"

// WriteFor writes a kernel file that binds a shader, and a C stub for its
// reference, into dir. It returns the kernel file's path. The shader stays where it is.
func WriteFor(dir string, shader Shader) (_ string, err error) {
	buildDir, err := os.MkdirTemp("", "vkperf-init")
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(buildDir)) }()
	here, err := filepath.Abs(file.UsualName)
	if err != nil {
		return "", err
	}
	src, takes, err := shader.read(source.Folder{KernelFile: here, BuildDir: buildDir})
	if err != nil {
		return "", err
	}
	if i := slices.IndexFunc(takes.Arguments, func(a abi.Argument) bool { return a.Kind == abi.Unknown }); i >= 0 {
		return "", fmt.Errorf("%s takes %s (%s): vkperf cannot bind that", shader.Path, takes.Arguments[i].Name(), takes.Arguments[i].Declared)
	}
	d := newDraft(src.API, takes)
	if len(d.buffers) == 0 {
		return "", fmt.Errorf("%s: kernel %s takes no buffer and no image, so it has nothing to measure", shader.Path, takes.Entry)
	}
	return write(dir, map[string][]byte{file.UsualName: []byte(top(dir, src, takes) + d.kernelFile()), stubName: []byte(d.stub())})
}

func (s Shader) api() (gpu.API, error) {
	if info, err := os.Stat(s.Path); err != nil || !info.Mode().IsRegular() {
		return "", fmt.Errorf("there is no file %s", s.Path)
	}
	if api, ok := map[string]gpu.API{".cl": gpu.OpenCL, ".cu": gpu.CUDA, ".cuh": gpu.CUDA, ".hip": gpu.HIP}[strings.ToLower(filepath.Ext(s.Path))]; ok {
		return api, nil
	}
	text, err := source.ReadText(s.Path, source.MaxBytes)
	switch {
	case regexp.MustCompile(`\b__global__\b`).Match(text):
		return gpu.CUDA, err
	case regexp.MustCompile(`\b(__)?kernel\s+(void|__attribute__)\b`).Match(text):
		return gpu.OpenCL, err
	}
	return gpu.Vulkan, err
}

func (s Shader) read(folder source.Folder) (*source.Source, *abi.Interface, error) {
	api, err := s.api()
	if err != nil {
		return nil, nil, err
	}
	settings := source.Settings{Include: s.Include}
	for _, define := range s.Defines {
		name, text, hasText := strings.Cut(define, "=")
		if !hasText {
			text = "1"
		}
		if !source.IsMacroName(name) {
			return nil, nil, fmt.Errorf("-D %q: write NAME or NAME=TEXT", define)
		}
		settings.Macros = slices.DeleteFunc(settings.Macros, func(m source.Macro) bool { return m.Name == name })
		settings.Macros = append(settings.Macros, source.Macro{Name: name, Text: text})
	}
	src, err := folder.Open(api, s.Path, settings)
	if err != nil {
		return nil, nil, err
	}
	program, err := s.build(src)
	if err != nil {
		return nil, nil, err
	}
	kernels := cmp.Or(strings.Join(program.Entries(), ", "), "none that is plain to see")
	entry := program.Entry(s.Entry, "")
	if entry == "" {
		return nil, nil, fmt.Errorf("say which kernel of %s to take with --entry: it has %s", s.Path, kernels)
	}
	takes, err := program.Interface(entry, nil)
	if err != nil {
		return nil, nil, fmt.Errorf("%s %w: choose with --entry from %s", s.Path, err, kernels)
	}
	return src, takes, nil
}

// openGLOptions make glslang take OpenGL's GLSL, with its loose uniforms and its resources that have no binding.
var openGLOptions = []string{"-R", "--auto-map-bindings"}

// build finds the settings under which a source compiles, and leaves them in it.
func (s Shader) build(src *source.Source) (program *source.Program, err error) {
	for _, version := range []string{"", "1.2", "1.3"} { // the oldest that takes it runs on the most devices
		src.VulkanVersion = version
		program, err = src.Build(s.Entry, "", nil)
		if err != nil && regexp.MustCompile(`non-opaque uniforms outside a block|requires? layout\(binding=X\)`).MatchString(err.Error()) {
			src.Options = openGLOptions
			program, err = src.Build(s.Entry, "", nil)
		}
		if err == nil {
			break
		}
	}
	return program, err
}

// top is the part of the kernel file that says what is compiled.
func top(dir string, src *source.Source, takes *abi.Interface) string {
	var t text
	t.line("# Check each line that says \"guess\": the shader does not tell.")
	t.line("format = 2")
	t.line("%s = %s", src.API, quote(relative(dir, src.Name)))
	if takes.Entry != "main" {
		t.line("entry = %s", quote(takes.Entry))
	}
	if src.VulkanVersion != "" {
		t.line("vulkan_version = %s", quote(src.VulkanVersion))
	}
	if src.Options != nil {
		t.noted("options = "+quote(strings.Join(src.Options, " ")), "for OpenGL's GLSL")
	}
	var folders, defines []string
	for _, folder := range src.Include {
		folders = append(folders, quote(relative(dir, folder)))
	}
	for _, macro := range src.Macros {
		defines = append(defines, key(macro.Name)+" = "+quote(macro.Text))
	}
	if folders != nil {
		t.line("include = [%s]", strings.Join(folders, ", "))
	}
	if defines != nil {
		t.line("defines = { %s }", strings.Join(defines, ", "))
	}
	return t.String()
}

// relative spells a path as the kernel file in dir must. An absolute one stays so.
func relative(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.ToSlash(path)
	}
	from, _ := filepath.Abs(dir) // WriteFor has found the working directory
	to, _ := filepath.Abs(path)
	if between, err := filepath.Rel(from, to); err == nil {
		to = between
	}
	return filepath.ToSlash(to)
}
