// Package starter writes a kernel file to begin with: a working example, or one for the user's own shader.
package starter

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"vkperf/kernels/file"
)

//go:embed example
var example embed.FS

// WriteExample writes a working kernel file and its sources into dir, and returns the kernel file's path.
func WriteExample(dir string) (string, error) {
	entries, err := example.ReadDir("example")
	if err != nil {
		return "", err
	}
	files := map[string][]byte{}
	for _, entry := range entries {
		files[entry.Name()], err = fs.ReadFile(example, "example/"+entry.Name())
		if err != nil {
			return "", err
		}
	}
	return write(dir, files)
}

// write writes nothing if any of the files is there.
func write(dir string, files map[string][]byte) (string, error) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, name)
		if _, err := os.Lstat(path); err == nil {
			return "", fmt.Errorf("%s is already there, and nothing was written: name another folder", path)
		}
	}
	err := os.MkdirAll(dir, 0o777)
	for name, content := range files {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), content, 0o666)
		}
	}
	return filepath.Join(dir, file.UsualName), err
}
