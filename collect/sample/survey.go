package sample

import (
	"bytes"
	"errors"
	"hash/maphash"
	"io"
	"os"
)

// A survey looks ahead in a file on disk, to refuse one that is past a limit without
// first decoding and storing all that the limit allows. A pipe cannot be read twice,
// so it meets the limits as it is decoded.
type survey struct {
	content *io.SectionReader // nil for a pipe, and once the series have been counted
	before  quotas            // as they stood before this file
}

func newSurvey(r io.Reader, before quotas) survey {
	s := survey{before: before}
	if file, ok := r.(*os.File); ok {
		start, seekErr := file.Seek(0, io.SeekCurrent)
		info, statErr := file.Stat()
		if seekErr == nil && statErr == nil && info.Mode().IsRegular() {
			s.content = io.NewSectionReader(file, start, info.Size()-start)
		}
	}
	return s
}

// checkRows counts lines, for as long as the bytes that are left could hold too many.
func (s *survey) checkRows() error {
	if s.content == nil {
		return nil
	}
	allowed := int64(s.before.rows.limit - s.before.rows.used + maxTitleLines)
	buffer := make([]byte, bufferBytes)
	for at := int64(0); s.content.Size()-at > allowed; at += bufferBytes {
		n, err := s.content.ReadAt(buffer, at)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		allowed -= int64(bytes.Count(buffer[:n], []byte("\n")))
		if allowed < 0 {
			return s.before.rows.exceeded()
		}
	}
	return nil
}

// isDue reports whether the file has so many series or facts that to count them is worth a second pass.
func (s *survey) isDue(now *quotas) bool {
	const share = 16
	return s.content != nil &&
		(now.series.used-s.before.series.used > now.series.limit/share || now.facts.used-s.before.facts.used > now.facts.limit/share)
}

// checkSeriesAndFacts counts those under the first header. It stops at the first row that
// is not plainly data, and leaves that to the reader.
func (s *survey) checkSeriesAndFacts(name string) error {
	f := file{name: name}
	h, err := f.open(s.content)
	s.content = nil
	if err != nil {
		return err
	}
	seen := map[uint64]struct{}{}
	var row cells
	var key []byte
	for {
		fields, line, err := f.rows.next()
		f.source.rowStart = f.rows.offset()
		h.pick(fields, &row)
		fact, kindErr := isFact(&row)
		if time := Trim(row[colHostNs]); err != nil || kindErr != nil || !absent(time) && !startsWithDigit(time) {
			return nil //nolint:nilerr // the reader reports it
		}
		known := len(seen)
		if fact {
			err = s.before.facts.take(1)
		} else if !IsBlank(fields) {
			key = (*spelling)(row[:colRound]).appendKey(key[:0])
			seen[maphash.Bytes(hashSeed, key)] = struct{}{}
			err = s.before.series.take(len(seen) - known)
		}
		if err != nil {
			return f.errorAt(line, err)
		}
	}
}
