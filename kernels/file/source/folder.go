// Package source finds the files that a kernel file names, joins sources with
// their includes, and runs the compilers that make SPIR-V of them.
package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes limits a GPU source, with all that it includes.
const MaxBytes = 16 << 20

// A Folder finds the files that a kernel file names, and keeps what is made of
// them. Sources are kept too, so an edit during a run does not reach its later rounds.
type Folder struct {
	KernelFile string // absolute
	BuildDir   string // absolute
}

// Dir is the folder that paths are relative to.
func (f Folder) Dir() string { return filepath.Dir(f.KernelFile) }

// Path makes a name from the kernel file absolute.
func (f Folder) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(f.Dir(), name)
}

// Length also finds out whether a file can be read.
func (f Folder) Length(name string) (uint64, error) {
	info, err := os.Stat(f.Path(name))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return 0, fmt.Errorf("there is no file %s (paths are relative to the kernel file)", name)
	case err != nil:
		return 0, err
	case !info.Mode().IsRegular() || info.Size() == 0:
		return 0, fmt.Errorf("%s is empty or not a file", name)
	}
	_, err = ReadStart(f.Path(name), 1)
	return uint64(info.Size()), err
}

// Product returns the path of the file that key names, and has build make it the
// first time. build gets a folder of its own and a path in it, so that builds can run at once.
func (f Folder) Product(key, extension string, build func(dir, path string) error) (string, error) {
	name := fmt.Sprintf("kernel-%x%s", xxh3.HashString128(f.KernelFile+"\x00"+key).Bytes(), extension)
	path := filepath.Join(f.BuildDir, name)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	dir, err := os.MkdirTemp(f.BuildDir, "build")
	if err != nil {
		return "", err
	}
	err = build(dir, filepath.Join(dir, name))
	if err == nil {
		err = os.Rename(filepath.Join(dir, name), path)
	}
	return path, errors.Join(err, os.RemoveAll(dir))
}

// Keep returns what read returned the first time.
func (f Folder) Keep(key string, read func() ([]byte, error)) ([]byte, error) {
	path, err := f.Product(key, "", func(_, path string) error {
		content, err := read()
		if err != nil {
			return err
		}
		return os.WriteFile(path, content, 0o600)
	})
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// Run starts a compiler in the kernel file's folder. Its error is what the compiler said.
func (f Folder) Run(program string, args ...string) error {
	command := exec.Command(program, args...)
	command.Dir = f.Dir()
	output, err := command.CombinedOutput()
	if said := bytes.TrimSpace(output); err != nil && len(said) > 0 {
		return errors.New(string(said))
	}
	return err
}

// FindProgram returns the absolute path of a program on PATH, or "".
func FindProgram(name string) string {
	path, errFind := exec.LookPath(name)
	path, errAbs := filepath.Abs(path)
	if errFind != nil || errAbs != nil {
		return ""
	}
	return path
}

// ReadStart returns a file's first bytes, all of which must be there.
func ReadStart(path string, length uint64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	content := make([]byte, length)
	_, err = io.ReadFull(file, content)
	return content, errors.Join(err, file.Close())
}

func readAtMost(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(content)) > limit {
		err = fmt.Errorf("%s is over the limit of %d KiB", filepath.Base(path), limit>>10)
	}
	return content, errors.Join(err, file.Close())
}

// ReadText returns a file as UTF-8, with no byte order mark.
func ReadText(path string, limit int64) ([]byte, error) {
	content, err := readAtMost(path, limit)
	if err != nil {
		return nil, err
	}
	content, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	return content, err
}
