// Package abitest holds a raw binding against the vendor's C headers, with a C++
// compiler. It reads the binding's source, so nothing in it can be forgotten.
package abitest

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"vkperf/gpu/native"
	"vkperf/gpu/testenv"
)

// A Check is a C++ file of assertions in the making.
type Check struct {
	t       *testing.T
	flags   []string
	source  strings.Builder
	asserts int
}

const helpers = `
#include <cstddef>
#include <tuple>
#include <type_traits>
#define SPELL(name) #name
#define EXPANDED(name) SPELL(name)
template <class> struct shape;
template <class R, class... A> struct shape<R (*)(A...)> {
  using result = R;
  template <int i> using argument = std::tuple_element_t<i, std::tuple<A...>>;
  static constexpr int arity = sizeof...(A);
  static constexpr bool words = (!std::is_floating_point_v<A> && ...) && ((sizeof(A) <= 8) && ...);
};
template <class T> constexpr int bytes = sizeof(T);
template <> constexpr int bytes<void> = 0;
template <class T> constexpr int pointee = bytes<std::remove_cv_t<std::remove_pointer_t<T>>>;
`

// New begins a check against headers, and skips where they are missing.
func New(t *testing.T, install string, flags []string, headers ...string) *Check {
	c := &Check{t: t, flags: flags}
	for _, header := range headers {
		fmt.Fprintf(&c.source, "#include <%s>\n", header)
	}
	if c.compiler("-E").Run() != nil {
		testenv.Missing(t, install)
	}
	c.source.WriteString(helpers)
	return c
}

func (c *Check) compiler(mode string) *exec.Cmd {
	command := exec.Command(testenv.Tool(c.t, "c++"), append(c.flags, "-std=c++17", "-w", mode, "-x", "c++", "-")...)
	command.Stdin = strings.NewReader(c.source.String())
	return command
}

// Assert adds a condition.
func (c *Check) Assert(format string, args ...any) {
	condition := fmt.Sprintf(format, args...)
	fmt.Fprintf(&c.source, "static_assert(%s, %q);\n", condition, condition)
	c.asserts++
}

// IfDefined adds the conditions that add does, for headers that define a macro.
func (c *Check) IfDefined(macro string, add func()) {
	fmt.Fprintf(&c.source, "#ifdef %s\n", macro)
	add()
	c.source.WriteString("#endif\n")
}

// Run compiles the assertions, of which there must be at least fewest.
func (c *Check) Run(fewest int) {
	if c.asserts < fewest {
		c.t.Fatalf("only %d things were checked", c.asserts)
	}
	testenv.Output(c.t, c.compiler("-fsyntax-only"))
}

// declarations type-checks the package in the current folder, as far as can be done without its imports.
func (c *Check) declarations(pattern string) *types.Scope {
	set := token.NewFileSet()
	paths, err := filepath.Glob(pattern)
	var files []*ast.File
	for _, path := range paths {
		if err == nil && !strings.HasSuffix(path, "_test.go") {
			var file *ast.File
			file, err = parser.ParseFile(set, path, nil, 0)
			files = append(files, file)
		}
	}
	if err != nil {
		c.t.Fatal(err)
	}
	config := types.Config{Importer: unsafeOnly{}, IgnoreFuncBodies: true, Error: func(error) {}}
	pkg, _ := config.Check("binding", set, files, nil) // the missing imports are errors
	return pkg.Scope()
}

type unsafeOnly struct{}

func (unsafeOnly) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	return nil, fmt.Errorf("%s is not needed", path)
}

// Constants checks every exported number but Null, under the C name that name gives it.
func (c *Check) Constants(name func(string) string) {
	scope := c.declarations("*.go")
	for _, goName := range scope.Names() {
		if constant, ok := scope.Lookup(goName).(*types.Const); ok && constant.Exported() && goName != "Null" {
			c.Assert("(unsigned long long)(long long)(%s) == %sull", name(goName), constant.Val().ExactString())
		}
	}
}

// Structs checks the size, alignment and fields of every struct that holds no function, but for those named in own.
func (c *Check) Structs(prefix string, own ...string) {
	scope, sizes := c.declarations("*.go"), types.SizesFor("gc", "amd64")
	for _, goName := range scope.Names() {
		s, ok := scope.Lookup(goName).Type().Underlying().(*types.Struct)
		if !ok || strings.Contains(s.String(), "func(") || slices.Contains(own, goName) {
			continue
		}
		name := prefix + goName
		c.Assert("sizeof(%s) == %d && alignof(%[1]s) == %[3]d", name, sizes.Sizeof(s), sizes.Alignof(s))
		var fields []*types.Var
		for field := range s.Fields() {
			fields = append(fields, field)
		}
		for i, offset := range sizes.Offsetsof(fields) {
			if field := fields[i].Name(); field != "_" {
				field = strings.ToLower(field[:1]) + field[1:]
				c.Assert("offsetof(%s, %s) == %d && sizeof(%[1]s::%[2]s) == %[4]d", name, field, offset, sizes.Sizeof(fields[i].Type()))
			}
		}
	}
}

// Functions checks a table's signatures: the size of each argument, of what it
// points to, and of the result. Functions named in absent are not in the headers.
func Functions[Table any](c *Check, prefix string, absent ...string) {
	for field := range reflect.TypeFor[Table]().Fields() {
		name := native.CName(prefix, field)
		if slices.Contains(absent, name) {
			continue
		}
		shape := fmt.Sprintf("shape<decltype(&%s)>", name)
		if field.Type == reflect.TypeFor[native.Func]() {
			arity, void := native.Shape(field)
			c.Assert("%s::arity == %d && %[1]s::words && std::is_void_v<%[1]s::result> == %[3]t", shape, arity, void)
			continue
		}
		signature, resultBytes := native.CType(field.Type), 0
		if signature.NumOut() == 1 {
			resultBytes = bytesOf(signature.Out(0))
		}
		c.Assert("%s::arity == %d && %[1]s::words && bytes<%[1]s::result> == %[3]d", shape, signature.NumIn(), resultBytes)
		for i := range signature.NumIn() {
			argument, goType := fmt.Sprintf("%s::argument<%d>", shape, i), signature.In(i)
			c.Assert("bytes<%s> == %d", argument, bytesOf(goType))
			if goType.Kind() == reflect.Pointer {
				c.Assert("pointee<%s> == %d || pointee<%[1]s> == 0", argument, goType.Elem().Size())
			}
		}
	}
}

func bytesOf(t reflect.Type) int {
	if t.Kind() == reflect.String {
		return 8
	}
	return int(t.Size())
}

// NewCUDA begins a check against headers of the CUDA toolkit at CUDA_PATH.
func NewCUDA(t *testing.T, headers ...string) *Check {
	include := filepath.Join(cmp.Or(os.Getenv("CUDA_PATH"), "/usr/local/cuda"), "include")
	return New(t, "the CUDA toolkit's headers (set CUDA_PATH)", []string{"-I" + include}, headers...)
}
