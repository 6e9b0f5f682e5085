package file

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"vkperf/gpu"
	"vkperf/kernels"
	"vkperf/kernels/file/source"
)

// A passSource is one pass's code for one API, and what has been built of it.
type passSource struct {
	*source.Source
	macros   []param  // the params that change it
	programs sync.Map // of *source.Program, by those params' values
}

func (k *kernel) openSources() error {
	for _, api := range apis {
		for _, p := range k.passes {
			file := p.sources[api]
			if file.text == "" {
				continue
			}
			opened, err := k.Open(api, file.text, p.settings[api])
			if err != nil {
				return onLine(file.line, err)
			}
			src := &passSource{Source: opened}
			for _, param := range k.params {
				isConstant := param.specialised && api == gpu.Vulkan
				if !isConstant && opened.Mentions(param.text) {
					src.macros = append(src.macros, param)
				}
			}
			k.sources[api] = append(k.sources[api], src)
		}
	}
	return nil
}

// program builds a pass's source for a case, the first time that it is asked for, and chooses the kernel in it.
func (k *kernel) program(api gpu.API, index int, values variables) (program *source.Program, entry string, err error) {
	p, src := k.passes[index], k.sources[api][index]
	var macros []source.Macro
	for _, param := range src.macros {
		macros = append(macros, source.Macro{Name: param.text, Text: values[param.text]})
	}
	key := fmt.Sprintf("%q", macros)
	if built, ok := src.programs.Load(key); ok {
		program = built.(*source.Program)
	} else {
		program, err = src.Build(p.entry.text, p.name, macros)
		if err != nil {
			return nil, "", onLine(p.sources[api].line, err)
		}
		src.programs.Store(key, program)
	}
	entry = program.Entry(p.entry.text, p.name)
	found := cmp.Or(strings.Join(program.Entries(), ", "), "none that is plain to see")
	name, _, _ := strings.Cut(entry, "<")
	switch known := slices.ContainsFunc(program.Entries(), func(e string) bool { return e == name || strings.HasPrefix(e, name+"<") }); {
	case entry == "":
		err = mistakeAt(p.sources[api].line, `add entry = "function" to say which kernel of %s to run: it has %s`, src.Name, found)
	case !known && (k.byName || !src.Mentions(name)):
		err = mistakeAt(p.entry.line, "%s has no kernel %s: it has %s", src.Name, name, found)
	}
	return program, entry, err
}

// lacksCompiler reports whether an error is only that a compiler is not installed.
func lacksCompiler(err error) bool {
	_, ok := errors.AsType[source.NoCompilerError](err)
	return ok
}

func (k *kernel) isMacro(name string) bool {
	for _, sources := range k.sources {
		for _, src := range sources {
			if slices.ContainsFunc(src.macros, func(p param) bool { return p.text == name }) {
				return true
			}
		}
	}
	return false
}

func (k *kernel) hash(api gpu.API) string {
	var parts []string
	for i, src := range k.sources[api] {
		parts = append(parts, k.passes[i].entry.text, src.Text, fmt.Sprint(src.Macros, src.Options))
		if program, _, err := k.program(api, i, defaults(k.params)); err == nil && api == gpu.Vulkan {
			parts = append(parts, program.Code) // another compiler makes another kernel
		}
	}
	if parts == nil {
		return ""
	}
	return kernels.HashCode(strings.Join(parts, "\x00"))
}
