package native

import (
	"errors"
	"fmt"
	"path/filepath"

	"golang.org/x/sys/windows"
)

func open(name string) (uintptr, error) {
	if filepath.IsAbs(name) { // NVRTC and hiprtc load more libraries from their own folder
		if err := windows.SetDllDirectory(filepath.Dir(name)); err != nil {
			return 0, fmt.Errorf("%s: %w", name, err)
		}
	}
	handle, err := windows.LoadLibrary(name)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", name, err)
	}
	return uintptr(handle), nil
}

func notFound(_ string, err error) bool { return errors.Is(err, windows.ERROR_MOD_NOT_FOUND) }

func openApart(name string) (uintptr, error) { return open(name) }

func symbol(library uintptr, name string) (uintptr, error) {
	return windows.GetProcAddress(windows.Handle(library), name)
}
