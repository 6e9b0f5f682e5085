package collect

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"vkperf/kernels"
)

// checkLibraries refuses two kernels whose C code needs different shared libraries of one name.
// A process loads only the first of those, so both baselines would run the same code.
func checkLibraries(before, after *kernels.Workload) error {
	olds, news := map[string]string{}, map[string]string{}
	addLibraries(olds, before.Libraries...)
	addLibraries(news, after.Libraries...)
	for _, name := range slices.Sorted(maps.Keys(olds)) {
		if news[name] == "" {
			continue
		}
		oldCode, errOld := os.ReadFile(olds[name])
		newCode, errNew := os.ReadFile(news[name])
		if err := errors.Join(errOld, errNew); err != nil {
			return err
		}
		if !bytes.Equal(oldCode, newCode) {
			return fmt.Errorf("%s and %s differ, but are both loaded as %s, and a process can hold only one library of a name: "+
				"list their sources or static libraries in [cpu], or link them with different sonames", olds[name], news[name], name)
		}
	}
	return nil
}

// addLibraries notes the path of each library under the name that the loader knows it by, and those of the libraries
// that it finds through its own run path. Only ELF's loader goes by names, so other files add nothing.
func addLibraries(found map[string]string, paths ...string) {
	for _, path := range paths {
		file, err := elf.Open(path)
		if err != nil {
			continue
		}
		entries := func(tag elf.DynTag) []string {
			values, _ := file.DynString(tag) // the loader will report a library that is broken
			return values
		}
		for _, name := range entries(elf.DT_SONAME) {
			found[name] = path
		}
		runPath := strings.Join(slices.Concat(entries(elf.DT_RUNPATH), entries(elf.DT_RPATH)), ":")
		folders := filepath.SplitList(strings.NewReplacer("$ORIGIN", filepath.Dir(path), "${ORIGIN}", filepath.Dir(path)).Replace(runPath))
		for _, name := range entries(elf.DT_NEEDED) {
			for _, folder := range folders {
				needed := filepath.Join(folder, name)
				if _, err := os.Stat(needed); err == nil && found[name] == "" {
					found[name] = needed
					addLibraries(found, needed)
				}
			}
		}
		_ = file.Close() // it was only read
	}
}
