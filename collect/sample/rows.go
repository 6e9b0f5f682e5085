package sample

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"io"
	"strings"
)

// A rowReader gives the rows of CSV text. It splits lines that hold no quote
// itself, which is quicker, and leaves the rest to encoding/csv.
type rowReader struct {
	text   *bufio.Reader
	quoted *csv.Reader // reads from text, with no buffer of its own
	plain  string      // a copy of the next whole lines of text, which hold no quote
	fields []string

	// The lines and bytes that were read without quoted, which its positions leave out.
	lines int
	bytes int64

	quotedLines int // the lines that quoted has read
}

// next returns a row, which is valid until the next call, and the line on which it begins.
func (r *rowReader) next() (fields []string, line int, err error) {
	if r.plain == "" {
		r.takePlain()
	}
	if r.plain == "" {
		fields, err = r.quoted.Read()
		if err != nil {
			return nil, 0, err
		}
		line, _ = r.quoted.FieldPos(0)
		last, _ := r.quoted.FieldPos(len(fields) - 1)
		r.quotedLines = last + strings.Count(fields[len(fields)-1], "\n")
		return fields, r.lines + line, nil
	}
	end := strings.IndexByte(r.plain, '\n')
	row, delimiter := strings.TrimSuffix(r.plain[:end], "\r"), byte(r.quoted.Comma)
	line = r.skip(end+1, 1)
	fields, start := r.fields[:0], 0
	for i := range len(row) {
		if row[i] == delimiter {
			fields, start = append(fields, row[start:i]), i+1
		} else if i == start && row[i] == ' ' && r.quoted.TrimLeadingSpace { // so that both ways give a cell one spelling
			start++
		}
	}
	fields = append(fields, row[start:])
	r.fields = fields
	return fields, line, nil
}

// buffered returns the text that follows the last row, as far as it has been read.
func (r *rowReader) buffered() []byte {
	ahead, _ := r.text.Peek(r.text.Buffered())
	return ahead
}

// skip passes over whole lines of the buffered text, and returns the number of the last.
func (r *rowReader) skip(length, lines int) (line int) {
	_, _ = r.text.Discard(length)
	r.plain, r.lines, r.bytes = r.plain[min(length, len(r.plain)):], r.lines+lines, r.bytes+int64(length)
	return r.lines + r.quotedLines
}

// takePlain copies the buffered lines before the first that holds a quote.
func (r *rowReader) takePlain() {
	// Cells are substrings of these lines, so keeping one cell keeps all the lines in memory.
	const most = 1 << 10
	ahead, _ := r.text.Peek(min(r.text.Buffered(), most))
	if quote := bytes.IndexByte(ahead, '"'); quote >= 0 {
		ahead = ahead[:quote]
	}
	if len(ahead) > 0 && ahead[0] != '\n' && ahead[0] != '\r' { // encoding/csv skips empty lines faster
		r.plain = string(ahead[:bytes.LastIndexByte(ahead, '\n')+1])
	}
}

// offset is the number of bytes up to the end of the last row.
func (r *rowReader) offset() int64 { return r.bytes + r.quoted.InputOffset() }

func newCSVReader(r io.Reader, delimiter rune) *csv.Reader {
	reader := csv.NewReader(r)
	reader.FieldsPerRecord, reader.ReuseRecord = -1, true
	setDelimiter(reader, delimiter)
	return reader
}

func setDelimiter(reader *csv.Reader, delimiter rune) {
	reader.Comma, reader.TrimLeadingSpace = delimiter, delimiter != '\t'
}
