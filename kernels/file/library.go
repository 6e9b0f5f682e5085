package file

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"vkperf/gpu"
	"vkperf/gpu/native"
	"vkperf/kernels/file/source"
)

// wrapperPrefix begins the names that the built library exports. Calling the
// user's functions from wrappers pulls them out of static libraries, reaches
// hidden ones, and makes a misspelt name an error of the build.
const wrapperPrefix = "vkperf_call_"

// A library is where the user's C functions are.
type library struct {
	shared []string // the user's own shared libraries
	built  string   // empty when there was nothing to build, and nothing to build with
}

func isSystemLibrary(name word) bool { return strings.HasPrefix(name.text, "-l") }

func isSharedLibrary(name word) bool {
	return regexp.MustCompile(`(?i)\.(so(\.\d+)*|dylib|dll)$`).MatchString(name.text)
}

func (k *kernel) buildLibrary() error {
	if k.cpu.line == 0 {
		return nil
	}
	inputs := slices.Concat(k.cpu.sources, k.cpu.libraries)
	for _, input := range inputs {
		if isSharedLibrary(input) {
			k.library.shared = append(k.library.shared, k.Path(input.text))
		}
	}
	extension := ".so"
	if runtime.GOOS == "windows" {
		extension = ".dll"
	}
	var err error
	k.library.built, err = k.Product("library", extension, func(dir, path string) error { return k.runCCompiler(dir, path, inputs) })
	if errors.Is(err, errNothingToBuild) {
		k.library.built, err = "", nil
	}
	return err
}

// errNothingToBuild lets a board with no compiler run prebuilt shared libraries.
var errNothingToBuild = errors.New("nothing to build")

func (k *kernel) runCCompiler(dir, output string, inputs []word) error {
	command := strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv("CC")), "cc"))
	wrappers, runtimeLibraries := filepath.Join(dir, "wrappers.c"), []string{"-lm"}
	if slices.ContainsFunc(k.cpu.sources, isCPlusPlus) { // flags such as -std=c++20 must suit the wrappers too
		wrappers, runtimeLibraries = wrappers+"pp", []string{"-lstdc++", "-lm"}
	}
	args := slices.Concat(command[1:], []string{"-O3", "-fPIC", "-shared", "-I" + dir, "-o", output, wrappers})
	for _, input := range inputs {
		if isSystemLibrary(input) {
			args = append(args, input.text)
			continue
		}
		if _, err := k.Length(input.text); err != nil {
			return onLine(input.line, err)
		}
		if isSharedLibrary(input) {
			args = append(args, k.Path(input.text)) // the library records this name, to load it by
		} else {
			args = append(args, argument(input.text))
		}
	}
	compiler := source.FindProgram(command[0])
	switch {
	case compiler == "" && len(k.library.shared) == len(inputs):
		return errNothingToBuild
	case compiler == "":
		return mistakeAt(inputs[0].line, "there is no C compiler %s: install one (gcc on Debian), or set CC", command[0])
	}
	if runtime.GOOS == "linux" {
		// Missing symbols fail the build; the user's own win over libc's, and need no
		// GOT in assembly; and a .S file with no stack note can still be loaded.
		args = append(args, "-Wl,-z,defs,-Bsymbolic,-z,noexecstack")
	}
	if err := errors.Join(os.WriteFile(wrappers, []byte(k.wrappers()), 0o600), os.WriteFile(filepath.Join(dir, headerName), []byte(k.header()), 0o600)); err != nil {
		return err
	}
	if err := k.Run(compiler, slices.Concat(args, k.cpu.flags, runtimeLibraries)...); err != nil {
		return k.buildMistake(err.Error(), inputs)
	}
	return nil
}

func isCPlusPlus(name word) bool {
	return slices.Contains([]string{".cpp", ".cc", ".cxx", ".c++", ".C"}, filepath.Ext(name.text))
}

// argument spells a file's name so that no compiler takes it for an option.
func argument(name string) string {
	if strings.HasPrefix(name, "-") || strings.HasPrefix(name, "@") {
		return "./" + name
	}
	return name
}

// wrappers have parameters that cannot hide a function of the user's, which may well be called count.
func (k *kernel) wrappers() string {
	text := "#include \"" + headerName + "\"\n"
	const exported = `VKPERF_C __attribute__((visibility("default"))) `
	for _, f := range k.cpu.functions(k.buffers) {
		text += fmt.Sprintf(exported+`void %[2]s%[1]s%[3]s;
void %[2]s%[1]s(void *const *vkperf_a, const void *vkperf_b, uint64_t vkperf_c, uint64_t vkperf_d) { %[1]s(vkperf_a, vkperf_b, vkperf_c, vkperf_d); }
`, f.text, wrapperPrefix, signature)
	}
	for _, f := range comparers(k.buffers) {
		text += fmt.Sprintf(exported+`int %[2]s%[1]s%[3]s;
int %[2]s%[1]s(const void *vkperf_a, const void *vkperf_b, uint64_t vkperf_c, const void *vkperf_d) { return %[1]s(vkperf_a, vkperf_b, vkperf_c, vkperf_d); }
`, f.text, wrapperPrefix, comparerSignature)
	}
	return text
}

// buildMistake finds the line that a compiler's complaint is about.
func (k *kernel) buildMistake(said string, inputs []word) error {
	for _, f := range slices.Concat(k.cpu.functions(k.buffers), comparers(k.buffers)) {
		if regexp.MustCompile(`(?i)undefined (reference to|symbol:|symbols for.*\n)\W+_?` + f.text + `\b`).MatchString(said) {
			return mistakeAt(f.line, `the sources and libraries have no function %s: check its spelling, and that it is not static (in C++, make it extern "C")`, f.text)
		}
	}
	for _, input := range inputs {
		if regexp.MustCompile(regexp.QuoteMeta(input.text) + `(:\d.*(?i:error)|\(.*-fPIC)`).MatchString(said) {
			return mistakeAt(input.line, "%s does not build:\n%s", input.text, said)
		}
	}
	return mistakeAt(k.cpu.line, "the C code does not build; check sources, libraries and flags:\n%s", said)
}

// function loads the user's code, which may then do anything.
func (l library) function(name string) (native.Func, error) {
	// The user's libraries go first, so that the built one finds them wherever they are.
	var found native.Func
	for _, path := range l.shared {
		opened, err := openLibrary(path)
		if err != nil {
			return found, err
		}
		if found.Address == 0 {
			found = native.Func{Name: name, Address: opened.Lookup(name)}
		}
	}
	if l.built == "" {
		if found.Address == 0 {
			return found, fmt.Errorf("the libraries have no function %s: check its spelling, and that it is exported", name)
		}
		return found, nil
	}
	opened, err := openLibrary(l.built)
	if err != nil {
		return found, err
	}
	found, err = opened.Func(wrapperPrefix + name)
	found.Name = name
	return found, err
}

func openLibrary(path string) (*native.Library, error) {
	opened, err := native.OpenApart(path)
	if err != nil {
		// The error is recorded with the samples, which hold no paths of this machine.
		return nil, errors.New(strings.ReplaceAll(err.Error(), path, filepath.Base(path)))
	}
	return opened, nil
}

// bindCall prepares a call of one of the user's functions.
func bindCall(f native.Func, buffers [][]byte, push []byte, first, count uint64) *native.Call {
	pointers := make([]*byte, len(buffers))
	for i, data := range buffers {
		pointers[i] = &data[0]
	}
	return f.With(native.Ptr(&pointers[0]), alignedCopy(push), native.Word(first), native.Word(count))
}

// alignedCopy has zeros after a short push, as a shader's may have.
func alignedCopy(data []byte) native.Arg {
	aligned := gpu.NewHostBuffer(uint64(max(len(data), 4*gpu.MaxPushWords)))
	copy(aligned, data)
	return native.Ptr(&aligned[0])
}
