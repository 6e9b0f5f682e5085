package file

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

//go:embed starter
var starter embed.FS

// WriteStarter writes a working kernel file and its sources into dir, and
// returns the kernel file's path. It writes nothing if any of them is there.
func WriteStarter(dir string) (string, error) {
	files, errSub := fs.Sub(starter, "starter")
	entries, errRead := starter.ReadDir("starter")
	if err := errors.Join(errSub, errRead); err != nil {
		return "", err
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if _, err := os.Lstat(path); err == nil {
			return "", fmt.Errorf("%s is already there, and nothing was written: name another folder", path)
		}
	}
	return filepath.Join(dir, UsualName), os.CopyFS(dir, files)
}
