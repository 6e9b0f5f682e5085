package file

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"vkperf/gpu"
)

// A source is one pass's code for one API.
type source struct {
	file  word
	text  string // with its includes; empty for prebuilt SPIR-V
	entry string

	macros  []param           // the params that GLSL is compiled for
	shaders map[string]shader // by the options that define those
}

func (k *kernel) loadSource(api gpu.API, p pass) (*source, error) {
	src := &source{file: p.sources[api], entry: p.entry.text}
	prebuilt := api == gpu.Vulkan && slices.Contains([]string{".spv", ".spirv"}, strings.ToLower(filepath.Ext(src.file.text)))
	content, err := k.keep("source "+src.file.text, func() ([]byte, error) {
		if _, err := k.length(src.file.text); err != nil {
			return nil, err
		}
		if prebuilt {
			return readAtMost(k.path(src.file.text), maxSourceBytes)
		}
		in := includer{folder: k.folder, once: map[string]bool{}}
		err := in.include(src.file.text)
		return []byte(in.text.String()), err
	})
	if err != nil {
		return nil, onLine(src.file.line, err)
	}
	if prebuilt {
		return src, src.addShader("", content)
	}
	src.text = string(content)
	if strings.ContainsRune(src.text, 0) {
		return nil, mistakeAt(src.file.line, "%s is not source text: SPIR-V goes under vulkan, in a file whose name ends in .spv", src.file.text)
	}
	if api == gpu.Vulkan {
		return src, k.compileGLSL(src)
	}
	return src, src.findEntry(p)
}

func (src *source) mentions(name string) bool {
	return regexp.MustCompile(`\b` + name + `\b`).MatchString(src.text)
}

// findEntry chooses the kernel function in OpenCL, CUDA or HIP C. Only the
// driver can compile those, so it accepts any name that the text holds.
func (src *source) findEntry(p pass) error {
	code := regexp.MustCompile(`(?s)/\*.*?\*/|(//|#)[^\n]*`).ReplaceAllString(src.text, " ")
	var kernels []string
	for _, match := range regexp.MustCompile(`\b(?:__kernel|kernel|__global__)\b[^;{]*?(\w+)\s*\([^;{()]*\)\s*\{`).FindAllStringSubmatch(code, -1) {
		kernels = append(kernels, match[1])
	}
	found := cmp.Or(strings.Join(kernels, ", "), "none that is plain to see")
	switch {
	case src.entry != "" && !src.mentions(src.entry):
		return mistakeAt(p.entry.line, "%s has no kernel %s: it has %s", src.file.text, src.entry, found)
	case src.entry != "":
	case slices.Contains(kernels, p.name):
		src.entry = p.name
	case len(kernels) == 1:
		src.entry = kernels[0]
	default:
		return mistakeAt(src.file.line, `add entry = "function" to say which kernel of %s to run: it has %s`, src.file.text, found)
	}
	return nil
}

// An includer joins a source and the files that it includes by "name", because
// a driver compiles text and knows no folder.
type includer struct {
	folder
	text strings.Builder
	open []string        // the files being read, outermost first
	once map[string]bool // the files that said #pragma once
}

func (in *includer) include(name string) error {
	content, err := readText(in.path(name), maxSourceBytes)
	if err != nil {
		return err
	}
	in.open = append(in.open, filepath.Clean(name))
	defer func() { in.open = in.open[:len(in.open)-1] }()
	directive := regexp.MustCompile(`^\s*#\s*(?:include\s*"([^"]+)"|pragma\s+once\b)`)
	fmt.Fprintf(&in.text, "#line 1 %q\n", filepath.Base(name))
	for number, line := range strings.Split(string(content), "\n") {
		if in.text.Len() > maxSourceBytes {
			return fmt.Errorf("with its includes, the source is over the limit of %d KiB", maxSourceBytes>>10)
		}
		switch match := directive.FindStringSubmatch(line); {
		case match == nil:
		case match[1] == "":
			in.once[filepath.Clean(name)], line = true, ""
		default:
			header := filepath.Join(filepath.Dir(name), match[1])
			if _, err := os.Stat(in.path(header)); err != nil {
				break // the compiler may have it, or the line may be switched off
			}
			if !in.once[header] && !slices.Contains(in.open, header) {
				if err := in.include(header); err != nil {
					return err
				}
			}
			line = fmt.Sprintf("#line %d %q", number+2, filepath.Base(name))
		}
		in.text.WriteString(line + "\n")
	}
	return nil
}
