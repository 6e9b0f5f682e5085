package source

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"vkperf/gpu"
)

// A language is one that becomes SPIR-V.
type language string

const (
	spirV language = "SPIR-V"
	glsl  language = "GLSL"
	hlsl  language = "HLSL"
	slang language = "Slang"
	wgsl  language = "WGSL"
)

// languageOf looks at the text too, because HLSL is often kept in .comp files.
func languageOf(name, text string) language {
	switch extension := strings.ToLower(filepath.Ext(name)); {
	case extension == ".slang":
		return slang
	case extension == ".wgsl":
		return wgsl
	case extension == ".hlsl" || regexp.MustCompile(`(?m)^\s*\[\s*numthreads\s*\(`).MatchString(text) && !regexp.MustCompile(versionPattern).MatchString(text):
		return hlsl
	}
	return glsl
}

// entry names the function that HLSL's or Slang's compiler starts from, and is empty for other languages.
func (s *Source) entry(wanted, preferred string) (string, error) {
	if s.language != hlsl && s.language != slang {
		return "", nil
	}
	var kernels []string
	kernel := regexp.MustCompile(`(?i)\[\s*numthreads\s*\([^\]]*\][^{;]*?\bvoid\s+(\w+)\s*\(`)
	for _, match := range kernel.FindAllStringSubmatch(withoutComments(s.Text), -1) {
		kernels = append(kernels, match[1])
	}
	kernels = slices.Compact(slices.Sorted(slices.Values(kernels)))
	switch {
	case slices.Contains(kernels, cmp.Or(wanted, preferred)):
		return cmp.Or(wanted, preferred), nil
	case len(kernels) == 1 && (wanted == "" || !s.Mentions(wanted)): // wanted may be another API's
		return kernels[0], nil
	case wanted == "" && len(kernels) > 1 && !slices.Contains(kernels, "main"):
		return "", fmt.Errorf(`%s has the kernels %s: choose one with entry = "function", or init's --entry`, s.Name, strings.Join(kernels, ", "))
	}
	return cmp.Or(wanted, "main"), nil // a macro may hide it
}

// A compiler is a program, and its arguments with names in braces to fill in.
type compiler struct{ program, arguments string }

const glslangArguments = "-V --quiet --target-env vulkan{version} -S comp {include} {options} -o {out} {in}"

// compilers has each language's in the order of preference.
var compilers = map[language][]compiler{
	glsl: {
		{"glslangValidator", glslangArguments},
		{"glslang", glslangArguments},
		{"glslc", "--target-env=vulkan{version} -fshader-stage=compute {include} {options} -o {out} {in}"},
	},
	hlsl: {
		{"dxc", "-spirv -T cs_6_6 -E {entry} -fspv-target-env=vulkan{version} {include} {options} -Fo {out} {in}"},
		{"glslc", "-x hlsl -fentry-point={entry} -fauto-bind-uniforms --target-env=vulkan{version} -fshader-stage=compute {include} {options} -o {out} {in}"},
	},
	slang: {{"slangc", "{in} -target spirv -entry {entry} -stage compute -fvk-use-entrypoint-name {include} {options} -o {out}"}},
	wgsl:  {{"naga", "-g {overrides} {options} {in} {out}"}}, // only -g keeps the names
}

// A NoCompilerError says which program a source needs.
type NoCompilerError string

func (e NoCompilerError) Error() string { return string(e) }

func (s *Source) findCompiler() (compiler, error) {
	for _, c := range compilers[s.language] {
		if path := FindProgram(c.program); path != "" {
			return compiler{path, c.arguments}, nil
		}
	}
	needs := map[language]string{
		glsl:  "glslangValidator or glslc on PATH: install one (glslang-tools on Debian)",
		hlsl:  "dxc (or glslc, for older HLSL) on PATH: install the Vulkan SDK",
		slang: "slangc on PATH: install Slang or the Vulkan SDK",
		wgsl:  "naga on PATH: install it (cargo install naga-cli)",
	}[s.language]
	return compiler{}, NoCompilerError(fmt.Sprintf("%s needs %s, or name a prebuilt .spv file", s.Name, needs))
}

func (s *Source) compile(entry string, macros []Macro) ([]byte, error) {
	defines := s.defines(macros)
	switch {
	case s.language == spirV && defines != "":
		return nil, fmt.Errorf("%s is %s, which has no macros: set its constants under [values]", s.Name, s.language)
	case s.language == spirV:
		return []byte(s.Text), nil
	}
	key := fmt.Sprintf("SPIR-V %q %q %q %q", s.Name, entry, defines, s.Settings)
	path, err := s.folder.Product(key, ".spv", func(dir, output string) error {
		c, err := s.findCompiler()
		if err != nil {
			return err
		}
		input := filepath.Join(dir, "source."+strings.ToLower(string(s.language)))
		if err := os.WriteFile(input, []byte(s.wholeText(defines)), 0o600); err != nil {
			return err
		}
		if err := s.folder.Run(c.program, s.arguments(c, entry, macros, input, output)...); err != nil {
			return os.WriteFile(output, []byte(refusal+strings.ReplaceAll(err.Error(), input, filepath.Base(s.Name))), 0o600)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	code, err := os.ReadFile(path)
	if log, refused := bytes.CutPrefix(code, []byte(refusal)); refused {
		return nil, gpu.CompileError{Name: s.Name, Log: string(log)}
	}
	return code, err
}

// refusal begins a compiler's log where it is kept in place of SPIR-V, so that a failure too is met only once a run.
const refusal = "refused\n"

func (s *Source) arguments(c compiler, entry string, macros []Macro, input, output string) (arguments []string) {
	fill := strings.NewReplacer("{version}", cmp.Or(s.VulkanVersion, "1.1"), "{entry}", entry, "{in}", input, "{out}", output)
	for _, word := range strings.Fields(c.arguments) {
		switch word {
		case "{options}":
			arguments = append(arguments, s.Options...)
		case "{overrides}": // WGSL has no macros, and naga leaves no constant for Vulkan to set
			for _, m := range slices.Concat(s.Macros, macros) {
				arguments = append(arguments, "--override", m.Name+"="+m.Text)
			}
		case "{include}": // for modules, and for includes that a macro names
			for _, folder := range slices.Concat([]string{filepath.Dir(s.Name)}, s.Include) {
				arguments = append(arguments, "-I"+s.folder.Path(folder))
			}
		default:
			arguments = append(arguments, fill.Replace(word))
		}
	}
	return arguments
}

const versionPattern = `(?m)^[ \t]*#[ \t]*version[ \t]+(\d+(?:[ \t]+(?:es|core|compatibility))?)`

// wholeText is what the compiler reads.
func (s *Source) wholeText(defines string) string {
	switch s.language {
	case wgsl: // it has no #line
		return regexp.MustCompile(`(?m)^#line .*\n`).ReplaceAllString(s.Text, "")
	case glsl: // #version must come first
		directive, version := regexp.MustCompile(versionPattern), "460"
		if match := directive.FindStringSubmatch(withoutComments(s.Text)); match != nil {
			version = match[1]
		}
		return "#version " + cmp.Or(s.GLSLVersion, version) + "\n#extension GL_GOOGLE_include_directive : enable\n" + defines + directive.ReplaceAllString(s.Text, "")
	}
	return defines + s.Text
}
