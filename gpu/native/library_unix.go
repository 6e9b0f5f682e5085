//go:build !windows

package native

import (
	"runtime"

	"github.com/ebitengine/purego"
)

func open(name string) (uintptr, error) {
	return purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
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
