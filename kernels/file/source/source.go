package source

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"vkperf/gpu"
	"vkperf/gpu/abi"
	"vkperf/gpu/spirv"
	"vkperf/kernels/file/cdecl"
)

// Settings say how a source is compiled.
type Settings struct {
	Macros        []Macro
	Include       []string // folders
	Options       []string // for the compiler
	GLSLVersion   string   // in place of the source's #version
	VulkanVersion string   // 1.1 when empty
}

// A Macro is a #define.
type Macro struct{ Name, Text string }

// IsMacroName reports whether a macro can have a name, which may end in its parameters.
func IsMacroName(name string) bool {
	return regexp.MustCompile(`^[A-Za-z_]\w*(\([\w, .]*\))?$`).MatchString(name)
}

// A Source is one file of GPU code, for one API.
type Source struct {
	Name string // as the kernel file has it
	API  gpu.API
	Text string // with its includes; for prebuilt SPIR-V, the binary
	Settings

	folder   Folder
	language language // on Vulkan
}

// Open reads a source and its includes.
func (f Folder) Open(api gpu.API, name string, settings Settings) (*Source, error) {
	s := &Source{Name: name, API: api, Settings: settings, folder: f}
	if api == gpu.Vulkan && slices.Contains([]string{".spv", ".spirv"}, strings.ToLower(filepath.Ext(name))) {
		binary, err := f.Keep("binary "+name, func() ([]byte, error) {
			if _, err := f.Length(name); err != nil {
				return nil, err
			}
			return readAtMost(f.Path(name), MaxBytes)
		})
		s.Text, s.language = string(binary), spirV
		return s, err
	}
	var err error
	s.Text, err = s.join(s.defines(nil))
	switch {
	case err != nil:
		return nil, err
	case strings.ContainsRune(s.Text, 0):
		return nil, fmt.Errorf("%s is not source text: SPIR-V goes under vulkan, in a file whose name ends in .spv", name)
	case api == gpu.Vulkan:
		s.language = languageOf(name, s.Text)
	}
	return s, nil
}

// Mentions reports whether a macro of that name could change the source.
func (s *Source) Mentions(name string) bool {
	word := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`)
	return s.language != spirV && (word.MatchString(s.Text) || slices.ContainsFunc(s.Macros, func(m Macro) bool { return word.MatchString(m.Text) }))
}

// A Program is a source with its macros set: what a back end takes, and what it declares.
type Program struct {
	Code   string
	module *spirv.Module
	file   *cdecl.File
}

// defines returns the lines that set the source's macros, and some more.
func (s *Source) defines(more []Macro) string {
	var lines strings.Builder
	for _, m := range slices.Concat(s.Macros, more) {
		lines.WriteString("#define " + m.Name + " " + strings.ReplaceAll(m.Text, "\n", " \\\n") + "\n")
	}
	return lines.String()
}

// Build sets more macros. On Vulkan it runs the compiler, once for each set of
// them in all the processes of a run. wanted and preferred are as for
// Program.Entry, in the languages that compile one kernel at a time.
func (s *Source) Build(wanted, preferred string, macros []Macro) (*Program, error) {
	if s.API != gpu.Vulkan {
		return s.buildC(s.defines(macros))
	}
	entry, err := s.entry(wanted, preferred)
	if err != nil {
		return nil, err
	}
	code, err := s.compile(entry, macros)
	if err != nil {
		return nil, err
	}
	module, err := parseSeparated(code)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Name, err)
	}
	words := module.Words
	if s.language == wgsl { // older validators do not know its number
		words = module.WithoutSourceText()
	}
	return &Program{Code: string(spirv.Bytes(words)), module: module}, nil
}

// parseSeparated reads a module, and gives each of its resources a binding of its own.
func parseSeparated(code []byte) (*spirv.Module, error) {
	module, err := spirv.Parse(code)
	if err != nil {
		return nil, err
	}
	if separated := module.SeparateBindings(); separated != nil {
		return spirv.Parse(spirv.Bytes(separated))
	}
	return module, nil
}

// WithFormats returns SPIR-V whose storage images have the formats that they are given, where the compiler only assumed theirs.
func (p *Program) WithFormats(given map[spirv.Place][]string) (code string, err error) {
	words, err := p.module.WithFormats(given)
	return string(spirv.Bytes(words)), err
}

func (s *Source) buildC(defines string) (_ *Program, err error) {
	text := s.Text
	if computedInclude.MatchString(text) { // other macros may name other headers
		text, err = s.join(defines)
		if err != nil {
			return nil, err
		}
	}
	return &Program{Code: defines + text, file: cdecl.Parse(s.API, defines+text, s.Options)}, nil
}

// Entries lists the program's kernels.
func (p *Program) Entries() []string {
	if p.module != nil {
		return p.module.Entries
	}
	return p.file.Kernels()
}

// Entry chooses among the program's kernels: the one that is wanted, the one
// that is preferred, or the only one. It returns "" if that leaves a choice.
func (p *Program) Entry(wanted, preferred string) string {
	entries := p.Entries()
	wanted = qualified(wanted, entries)
	switch {
	case p.module != nil && len(entries) == 1: // GLSL's is main, whatever the other APIs call theirs
		return entries[0]
	case slices.Contains(entries, preferred):
		return cmp.Or(wanted, preferred)
	case len(entries) == 1:
		name, _, _ := strings.Cut(entries[0], "<")
		return cmp.Or(wanted, name)
	}
	return wanted
}

// qualified puts a kernel's namespaces before its name, where only one kernel has that name.
func qualified(entry string, entries []string) string {
	name, _, _ := strings.Cut(entry, "<")
	var namespaces []string
	for _, other := range entries {
		full, _, _ := strings.Cut(other, "<")
		if full == name || strings.HasSuffix(full, "::"+name) {
			namespaces = append(namespaces, strings.TrimSuffix(full, name))
		}
	}
	if len(namespaces) == 1 {
		return namespaces[0] + entry
	}
	return entry
}

// Interface returns what a kernel takes. constants are Vulkan's specialisation constants, by id.
func (p *Program) Interface(entry string, constants map[uint32]uint64) (*abi.Interface, error) {
	if p.module != nil {
		return p.module.Reflect(entry, constants)
	}
	return p.file.Interface(entry)
}
