package source

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vkperf/gpu"
	"vkperf/gpu/testenv"
)

// build compiles the file called name with only one compiler on PATH, and returns its arguments' names.
func build(t *testing.T, compiler, name string, settings Settings, files map[string]string) (string, error) {
	t.Helper()
	folder, tools := Folder{KernelFile: filepath.Join(t.TempDir(), "kernel.toml"), BuildDir: t.TempDir()}, t.TempDir()
	if err := os.Symlink(testenv.Tool(t, compiler), filepath.Join(tools, compiler)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", tools)
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(folder.Path(name)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(folder.Path(name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	src, err := folder.Open(gpu.Vulkan, name, settings)
	if err != nil {
		t.Fatal(err)
	}
	program, err := src.Build("", "", nil)
	if err != nil {
		return "", err
	}
	takes, err := program.Interface(program.Entry("", ""), nil)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, a := range takes.Arguments {
		names = append(names, a.Name())
	}
	return strings.Join(names, " "), nil
}

func TestIncludesAndMacrosWorkWithEitherGLSLCompiler(t *testing.T) {
	settings := Settings{Include: []string{"common"}, Macros: []Macro{{"TYPE", "highp vec4"}, {"TWICE(x)", "(2 * (x))"}}, VulkanVersion: "1.2"}
	files := map[string]string{
		"src/k.comp": "// It has no version.\n#if 0\n#include <data.glsl>\n#endif\n/*\n#include \"near.glsl\"\n*/\n" +
			"#include <data.glsl> /* a comment\nthat goes on */\n#include \"near.glsl\"\nvoid main() { data[0] = TWICE(data[1]); }\n",
		"src/near.glsl":    "/* once more */\n#include \"data.glsl\"\n",
		"common/data.glsl": "#pragma once\nlayout(binding = 0) buffer Data { TYPE data[]; };\n",
		"src/bad.comp":     "#version 450\n#include \"near.glsl\"\nvoid main() { nonsense; }\n",
	}
	for _, compiler := range []string{"glslangValidator", "glslc"} {
		t.Run(compiler, func(t *testing.T) {
			if got, err := build(t, compiler, "src/k.comp", settings, files); got != "data" {
				t.Errorf("got %q, %v", got, err)
			}
			if _, err := build(t, compiler, "src/bad.comp", settings, files); err == nil || !strings.Contains(err.Error(), "bad.comp:3") {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestHLSL(t *testing.T) {
	const shader = "RWStructuredBuffer<float> data : register(u0);\ncbuffer Look : register(b1) { float gain, bias; };\n" +
		"[numthreads(8, 1, 1)]\nvoid main(uint3 id : SV_DispatchThreadID) { data[id.x] *= gain; }\n"
	if got, err := build(t, "glslc", "k.comp", Settings{}, map[string]string{"k.comp": shader}); got != "data Look" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAMacroMayNameAHeader(t *testing.T) {
	folder := Folder{KernelFile: filepath.Join(t.TempDir(), "kernel.toml"), BuildDir: t.TempDir()}
	for name, text := range map[string]string{
		"k.cl":     "#include \"choose.h\"\nkernel void f(ARGUMENTS) {}\n",
		"choose.h": "#pragma once\n#define TEXT(x) #x\n#define HEADER(x) TEXT(x.h)\n#ifndef WIDTH\n#define WIDTH narrow\n#endif\n#if 1\n#include HEADER(WIDTH) // why\n#endif\n",
		"narrow.h": "#define ARGUMENTS global short *narrow\n",
		"wide.h":   "#define ARGUMENTS global long *wide\n",
	} {
		if err := os.WriteFile(folder.Path(name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	src, err := folder.Open(gpu.OpenCL, "k.cl", Settings{})
	if err != nil {
		t.Fatal(err)
	}
	for want, macros := range map[string][]Macro{"narrow": nil, "wide": {{"WIDTH", "wide"}}} {
		program, err := src.Build("", "", macros)
		if err != nil {
			t.Fatal(err)
		}
		if takes, err := program.Interface("f", nil); err != nil || takes.Arguments[0].Name() != want {
			t.Errorf("with %v: got %+v, %v", macros, takes, err)
		}
	}
}
