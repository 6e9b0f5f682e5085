//go:build !windows

package native

import (
	"runtime"
	"strings"

	"github.com/ebitengine/purego"
)

func open(name string) (uintptr, error) {
	return purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

// notFound tells a library that is missing from one that is there and does not load, for which dlopen has only words.
func notFound(name string, err error) bool {
	text := err.Error()
	return strings.Contains(text, name) && strings.Contains(strings.ToLower(text), "no such file")
}

func openApart(name string) (uintptr, error) {
	if runtime.GOOS != "linux" {
		return open(name) // macOS binds each symbol to its library when it links
	}
	const deepBind = 8 // RTLD_DEEPBIND
	return purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL|deepBind)
}

func symbol(library uintptr, name string) (uintptr, error) {
	return purego.Dlsym(library, name)
}
