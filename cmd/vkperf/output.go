package main

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// An output is where a page goes. A file is replaced whole or not at all.
type output struct {
	name   string    // as the user gave it
	path   string    // with its links followed
	stream io.Writer // in place of a file
}

// newOutput checks, before any work is done, that name can be written and is
// none of the inputs. "-" is standard output, or as an input, standard input.
func newOutput(c *cli.Context, name string, inputs []string) (*output, error) {
	switch name {
	case "":
		return nil, errors.New("-o needs a file's name")
	case "-":
		return &output{stream: c.App.Writer}, nil
	}
	o := &output{name: name, path: followLinks(name)}
	existing, err := os.Stat(name)
	for _, input := range inputs {
		if sameFile(c, existing, input) || samePlace(o.path, followLinks(input)) {
			return nil, fmt.Errorf("%s holds the samples, and a report would overwrite them; name another file with -o", name)
		}
	}
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, o.failed(err)
	case err == nil && existing.IsDir():
		return nil, o.failed(errors.New("it is a folder"))
	case err == nil && !existing.Mode().IsRegular():
		return o, nil
	case isSampleName(name) || isSampleName(o.path):
		return nil, fmt.Errorf("%s is named like a sample file, and a report is not one; name another file with -o", name)
	}
	probe, err := o.createBeside()
	if err != nil {
		return nil, o.failed(err)
	}
	return o, errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// isSampleName catches "report -o *.csv", which would put a page in place of the first run.
func isSampleName(name string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".gz"}, strings.ToLower(filepath.Ext(name)))
}

func sameFile(c *cli.Context, file fs.FileInfo, input string) bool {
	other, err := os.Stat(input)
	if stdin, ok := c.App.Reader.(*os.File); ok && input == "-" {
		other, err = stdin.Stat()
	}
	return file != nil && err == nil && file.Mode().IsRegular() && os.SameFile(file, other)
}

// samePlace compares two paths that need not exist yet.
func samePlace(a, b string) bool {
	folderA, errA := os.Stat(filepath.Dir(a))
	folderB, errB := os.Stat(filepath.Dir(b))
	return errA == nil && errB == nil && os.SameFile(folderA, folderB) && filepath.Base(a) == filepath.Base(b)
}

// followLinks returns the file that a write to path would reach, though it may not exist yet.
func followLinks(path string) string {
	const mostLinks = 40
	for range mostLinks {
		folder, name := filepath.Split(path)
		if folder, err := filepath.EvalSymlinks(cmp.Or(folder, ".")); err == nil {
			path = filepath.Join(folder, name)
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Dir(path) + string(filepath.Separator) + target
		}
		path = target
	}
	return path
}

// createBeside does not use os.CreateTemp, whose files only their owner may read.
func (o *output) createBeside() (*os.File, error) {
	folder, _ := filepath.Split(o.path)
	return os.OpenFile(folder+".vkperf-"+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// failed names the user's file, and not the temporary one.
func (o *output) failed(err error) error {
	return fmt.Errorf("cannot write %s: %w", o.name, cmp.Or(errors.Unwrap(err), err))
}

// replace writes nothing unless write succeeds.
func (o *output) replace(write func(io.Writer) error) error {
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	if o.stream != nil {
		_, err := content.WriteTo(o.stream)
		return err
	}
	if err := o.store(content.Bytes()); err != nil {
		return o.failed(err)
	}
	return nil
}

func (o *output) store(content []byte) error {
	old, statErr := os.Stat(o.name)
	if statErr == nil && !old.Mode().IsRegular() {
		return os.WriteFile(o.name, content, 0o666) // a pipe or a device is written, never replaced
	}
	temp, err := o.createBeside()
	if err != nil {
		return err
	}
	if statErr == nil {
		_ = temp.Chmod(old.Mode().Perm()) // a file system that refuses has no modes to keep
	}
	_, err = temp.Write(content)
	err = cmp.Or(err, temp.Sync(), temp.Close())
	if err == nil {
		err = os.Rename(temp.Name(), o.path)
	}
	if err != nil {
		_ = os.Remove(temp.Name()) // the first error is the one to report
	}
	return err
}
