package file

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxSourceBytes limits a GPU source, with all that it includes.
const maxSourceBytes = 16 << 20

// A folder finds the files that a kernel file names, and keeps what is made of
// them. Sources are kept too, so an edit during a run does not reach its later rounds.
type folder struct {
	kernelFile string // absolute
	buildDir   string
}

func (f folder) dir() string { return filepath.Dir(f.kernelFile) }

func (f folder) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(f.dir(), name)
}

// argument spells a file's name so that no compiler takes it for an option.
func argument(name string) string {
	if strings.HasPrefix(name, "-") || strings.HasPrefix(name, "@") {
		return "./" + name
	}
	return name
}

// length also finds out whether a file can be read.
func (f folder) length(name string) (uint64, error) {
	info, err := os.Stat(f.path(name))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return 0, fmt.Errorf("there is no file %s (paths are relative to the kernel file)", name)
	case err != nil:
		return 0, err
	case !info.Mode().IsRegular() || info.Size() == 0:
		return 0, fmt.Errorf("%s is empty or not a file", name)
	}
	_, err = readStart(f.path(name), 1)
	return uint64(info.Size()), err
}

// product returns the path of the file that key names, and has build write it the first time.
func (f folder) product(key, extension string, build func(path string) error) (string, error) {
	path := filepath.Join(f.buildDir, fmt.Sprintf("kernel-%x%s", xxh3.HashString128(f.kernelFile+"\x00"+key).Bytes(), extension))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	return path, build(path)
}

// keep returns what read returned the first time.
func (f folder) keep(key string, read func() ([]byte, error)) ([]byte, error) {
	path, err := f.product(key, "", func(path string) error {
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

// run starts a compiler in the kernel file's folder. Its error is what the compiler said.
func (f folder) run(program string, args ...string) error {
	command := exec.Command(program, args...)
	command.Dir = f.dir()
	output, err := command.CombinedOutput()
	if output = bytes.TrimSpace(output); err != nil && len(output) > 0 {
		return errors.New(string(output))
	}
	return err
}

// findProgram returns the absolute path of the first of names that is installed, or "".
func findProgram(names ...string) string {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			if path, err = filepath.Abs(path); err == nil {
				return path
			}
		}
	}
	return ""
}

// readStart returns a file's first bytes, all of which must be there.
func readStart(path string, length uint64) ([]byte, error) {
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

// readText returns a file as UTF-8, with no byte order mark.
func readText(path string, limit int64) ([]byte, error) {
	content, err := readAtMost(path, limit)
	if err != nil {
		return nil, err
	}
	content, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	return content, err
}
