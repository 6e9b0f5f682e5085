// Package shaders holds the built-in kernels. Each is written once, in src, in
// the subset that GLSL, OpenCL C and CUDA/HIP C share, over a prelude for each
// language. Their SPIR-V is generated and committed.
package shaders

import (
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

//go:generate go run ./gen

//go:embed src spirv
var files embed.FS

// A Language is the file extension of a prelude.
type Language string

// The languages that kernels are given in.
const (
	GLSL    Language = "glsl"
	OpenCLC Language = "cl"
	CUDAC   Language = "cu"
)

// A Program is a kernel's source with the choices that must be made before it
// is compiled to SPIR-V. Other numbers are constants, set when it is loaded.
type Program struct {
	File     string
	KeyWords int    // 1 or 2 for the sort's kernels
	Ballots  bool   // it uses subgroups
	Chained  bool   // its workgroups wait on each other
	Number   string // one of NumberTypes, for Compute
}

// The programs that have no choices.
var (
	Noop  = Program{File: "noop"}
	Fill  = Program{File: "fill"}
	Spin  = Program{File: "spin"}
	Copy  = Program{File: "copy"}
	Read  = Program{File: "read"}
	VP9MC = Program{File: "vp9_mc"}
)

// NumberTypes are those that Compute works in.
var NumberTypes = []string{"fp32", "fp16", "fp64", "int32"}

// Compute returns the program that does arithmetic in a type.
func Compute(number string) Program { return Program{File: "compute", Number: number} }

// Sort holds the sort's programs for one width of key.
type Sort struct {
	Rank, Tile, Merge, Count, Scan, Histogram, Scatter Program

	Survey, Ties Program // for 64-bit keys only
}

// SortOf returns the programs for keys of 1 or 2 words. Scatter may be given Ballots and Chained.
func SortOf(keyWords int) Sort {
	of := func(file string) Program { return Program{File: file, KeyWords: keyWords} }
	return Sort{
		Rank: of("sort_rank"), Tile: of("sort_tile"), Merge: of("sort_merge"),
		Count: of("sort_count"), Scan: of("sort_scan"), Histogram: of("sort_histogram"), Scatter: of("sort_scatter"),
		Survey: of("sort_survey"), Ties: of("sort_ties"),
	}
}

// Programs lists them, with every kind of Scatter.
func (s Sort) Programs() []Program {
	programs := []Program{s.Rank, s.Tile, s.Merge, s.Count, s.Scan, s.Histogram}
	if s.Ties.KeyWords == 2 {
		programs = append(programs, s.Survey, s.Ties)
	}
	for kind := range 4 {
		s.Scatter.Ballots, s.Scatter.Chained = kind%2 == 1, kind/2 == 1
		programs = append(programs, s.Scatter)
	}
	return programs
}

// All lists every program.
func All() []Program {
	programs := []Program{Noop, Spin, Fill, Copy, Read, VP9MC}
	for _, number := range NumberTypes {
		programs = append(programs, Compute(number))
	}
	return slices.Concat(programs, SortOf(1).Programs(), SortOf(2).Programs())
}

// Name is unique, and names the program's SPIR-V file.
func (p Program) Name() string {
	name := p.File
	if p.KeyWords > 0 {
		name += "_u" + strconv.Itoa(32*p.KeyWords)
	}
	if p.Number != "" {
		name += "_" + p.Number
	}
	if p.Ballots {
		name += "_ballots"
	}
	if p.Chained {
		name += "_chained"
	}
	return name
}

// Text is the whole program in one language. Its entry point is main in GLSL,
// and run elsewhere.
func (p Program) Text(language Language) string {
	var text strings.Builder
	if language == GLSL {
		text.WriteString("#version 450\n")
	}
	if language == GLSL && p.Number == "fp16" {
		text.WriteString("#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require\n")
	}
	flag := map[bool]int{true: 1}
	fmt.Fprintf(&text, "#define KEY_WORDS %d\n#define BALLOTS %d\n#define CHAINED %d\n", p.KeyWords, flag[p.Ballots], flag[p.Chained])
	text.WriteString(read("src/prelude." + string(language)))
	if p.Ballots && language != GLSL {
		text.WriteString(read("src/prelude.ptx"))
	}
	if p.KeyWords > 0 {
		text.WriteString(read("src/sort.header"))
	}
	if p.Number != "" {
		fmt.Fprintf(&text, "#define %s\n", p.Number)
		text.WriteString(read(map[bool]string{true: "src/numbers.glsl", false: "src/numbers.header"}[language == GLSL]))
	}
	return text.String() + read("src/"+p.File+".kernel")
}

// SPIRV is the compiled GLSL.
func (p Program) SPIRV() string { return read("spirv/" + p.Name() + ".spv") }

// ConstantID is the specialisation id of one of the program's constants.
// GROUP_SIZE is 0 in all of them.
func (p Program) ConstantID(name string) uint32 {
	if name == "GROUP_SIZE" {
		return 0
	}
	declaration := regexp.MustCompile(`CONSTANT\((\d), ` + name + `\)`).FindStringSubmatch(read("src/" + p.File + ".kernel"))
	return uint32(declaration[1][0] - '0')
}

// read panics, because what is embedded is fixed when the program is built.
func read(name string) string {
	data, err := files.ReadFile(name)
	if err != nil {
		panic(err)
	}
	return string(data)
}
