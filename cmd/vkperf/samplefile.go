package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

func isGzipName(name string) bool { return strings.HasSuffix(strings.ToLower(name), ".gz") }

// createSampleFile opens where samples go. Without force, it refuses a file that holds anything.
func createSampleFile(name string, force bool, stdout io.Writer) (io.WriteCloser, error) {
	if name == "-" {
		return unclosed{stdout}, nil
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", name, errors.Unwrap(err))
	}
	info, err := file.Stat()
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		return file, nil
	case info.Size() > 0 && !force:
		err = fmt.Errorf("%s exists: name another file with -o, or overwrite it with --force", name)
	case info.Size() > 0:
		err = os.Truncate(name, 0)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &wholeWrites{file: file}, nil
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// wholeWrites takes back a write that a full disk cut short, so that the file ends with a whole case.
type wholeWrites struct {
	file *os.File
	size int64
}

func (w *wholeWrites) Write(data []byte) (int, error) {
	if _, err := w.file.Write(data); err != nil {
		return 0, errors.Join(err, os.Truncate(w.file.Name(), w.size))
	}
	w.size += int64(len(data))
	return len(data), nil
}

func (w *wholeWrites) Close() error { return errors.Join(w.file.Sync(), w.file.Close()) }
