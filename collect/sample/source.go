package sample

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const bufferBytes = 64 << 10

// A source gives a file's text as UTF-8, and stops where a row grows too long.
type source struct {
	text     io.Reader
	unpacker *unpacker // nil for plain text
	offset   int64     // bytes given so far
	rowStart int64     // the offset of the row being read, which the caller keeps current
	last     byte
	ended    bool
	crEnds   bool // lines end in a lone CR
}

func newSource(r io.Reader) (*source, error) {
	raw := bufio.NewReaderSize(r, bufferBytes)
	s := &source{text: raw}
	magic, err := raw.Peek(2)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	switch string(magic) {
	case "PK":
		if zip, _ := raw.Peek(4); string(zip) == "PK\x03\x04" {
			return nil, errors.New("this is a zip archive or a workbook; unpack it, or save it as CSV")
		}
	case "\x1f\x8b":
		s.unpacker = &unpacker{packed: counter{Reader: raw}}
		s.unpacker.gzip, err = gzip.NewReader(&s.unpacker.packed)
		if err != nil {
			return nil, fmt.Errorf("the gzip data is damaged: %w", err)
		}
		s.text = s.unpacker
	}
	s.text = transform.NewReader(s.text, unicode.BOMOverride(transform.Nop))
	return s, nil
}

func (s *source) Read(p []byte) (int, error) {
	if s.offset-s.rowStart > maxRowBytes {
		return 0, fmt.Errorf("a row is longer than the limit of %d MiB; is a quote left open?", maxRowBytes>>20)
	}
	n, err := s.text.Read(p)
	s.ended = errors.Is(err, io.EOF)
	if n == 0 {
		return 0, err
	}
	if s.offset == 0 {
		s.crEnds = bytes.IndexByte(p[:n], '\n') < 0 && bytes.IndexByte(p[:n-1], '\r') >= 0
	}
	if s.crEnds {
		copy(p, bytes.ReplaceAll(p[:n], []byte("\r"), []byte("\n")))
	}
	s.offset, s.last = s.offset+int64(n), p[n-1]
	return n, err
}

// cutOff reports whether the file is known to have lost its end.
func (s *source) cutOff() bool { return s.unpacker != nil && s.unpacker.cutOff }

// An unpacker reads gzip members, as far as they go, and refuses data that expands beyond reason.
type unpacker struct {
	gzip     *gzip.Reader
	packed   counter
	unpacked int64
	lines    int
	cutOff   bool
}

func (u *unpacker) Read(p []byte) (int, error) {
	if u.unpacked > maxExpansion*u.packed.bytes && (u.unpacked > freeBytes || u.lines > freeLines) {
		return 0, fmt.Errorf("the gzip data expands more than the limit of %d times; unpack it first if you trust it", maxExpansion)
	}
	n, err := u.gzip.Read(p)
	u.unpacked, u.lines = u.unpacked+int64(n), u.lines+bytes.Count(p[:n], []byte("\n"))
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		u.cutOff, err = true, io.EOF
	case err != nil && !errors.Is(err, io.EOF):
		err = fmt.Errorf("the gzip data is damaged, or joined to something else: %w", err)
	}
	return n, err
}

type counter struct {
	io.Reader
	bytes int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.bytes += int64(n)
	return n, err
}
