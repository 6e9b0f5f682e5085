package sample

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"
)

// A file is the state of reading one file: one table, or several joined.
type file struct {
	name     string
	quotas   *quotas
	runs     []*run
	byID     map[string]*run // the latest run of each id
	warnings []string

	source *source
	rows   rowReader
	line   int // where the current row begins
	table  *table
	stray  *strayRow
}

// A strayRow is too short to be data. Before a header or the end of the file it
// is a title or a cut-off row; before more data it is an error.
type strayRow struct {
	line  int
	title bool
	err   error
}

func (f *file) errorAt(line int, err error) error { return fmt.Errorf("%s:%d: %w", f.name, line, err) }

func (f *file) warn(line int, text string) {
	if len(f.warnings) < maxWarnings {
		f.warnings = append(f.warnings, fmt.Sprintf("%s:%d: %s", f.name, line, text))
	}
}

// open reads up to the end of the first header.
func (f *file) open(r io.Reader) (header, error) {
	source, err := newSource(r)
	if err != nil {
		return header{}, fmt.Errorf("%s: %w", f.name, err)
	}
	f.source, f.rows.text = source, bufio.NewReaderSize(source, bufferBytes)
	h, err := f.findHeader()
	if err == nil {
		f.rows.quoted = newCSVReader(f.rows.text, h.delimiter)
	}
	return h, err
}

func (f *file) read(r io.Reader) error {
	ahead := newSurvey(r, *f.quotas)
	h, err := f.open(r)
	if err != nil {
		return err
	}
	if err := ahead.checkRows(); err != nil {
		return fmt.Errorf("%s: %w", f.name, err)
	}
	if err := f.startTable(h); err != nil {
		return err
	}
	if err := f.readRows(&ahead); err != nil {
		return err
	}
	if err := f.endTable(); err != nil {
		return err
	}
	if f.source.cutOff() {
		f.warn(f.line, "the gzip data is cut off; the whole rows before the cut are used")
	}
	if len(f.runs) == 0 {
		return fmt.Errorf("%s: there is no whole row below the header", f.name)
	}
	return nil
}

// findHeader skips the lines above the header.
func (f *file) findHeader() (header, error) {
	nearest, nearestLine := newHeader(nil, ','), 1
	var opening strings.Builder
	for number := 1; number <= maxTitleLines; number++ {
		f.line = number
		line, err := f.rows.text.ReadString('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return header{}, f.errorAt(f.line, err)
		}
		f.rows.lines, f.rows.bytes = f.line, f.rows.bytes+int64(len(line))
		f.source.rowStart = f.rows.bytes
		if hasInnerNUL(line) {
			return header{}, f.errorAt(f.line, errNotText)
		}
		opening.WriteString(line[:min(len(line), bufferBytes)])
		h := parseHeader(line)
		if len(h.missing()) == 0 {
			return h, nil
		}
		if len(h.missing()) < len(nearest.missing()) {
			nearest, nearestLine = h, f.line
		}
	}
	if f.rows.bytes == 0 {
		return header{}, fmt.Errorf("%s: the file is empty", f.name)
	}
	return header{}, f.errorAt(nearestLine, &NoHeaderError{Path: f.name, Missing: nearest.missing(), Opening: opening.String()})
}

// A NoHeaderError is about text that is not a sample file, or is one with a wrong header.
type NoHeaderError struct {
	Path    string
	Missing []string // the required columns that the likeliest line lacks
	Opening string   // the first lines, from which another format may be recognised
}

func (e *NoHeaderError) Error() string {
	return fmt.Sprintf("the header has no column called %s; a sample file needs backend, workload and host_ns", strings.Join(e.Missing, " or "))
}

func (f *file) readRows(ahead *survey) error {
	var row cells
	for {
		fields, line, err := f.rows.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		f.source.rowStart = f.rows.offset()
		if err != nil {
			return f.unreadable(err)
		}
		f.line = line
		if err := f.quotas.rows.take(1); err != nil {
			return f.errorAt(f.line, err)
		}
		if err := f.take(fields, &row, f.atOpenEnd()); err != nil {
			return err
		}
		if f.stray == nil {
			f.takeAlike()
		}
		if ahead.isDue(f.quotas) {
			if err := ahead.checkSeriesAndFacts(f.name); err != nil {
				return err
			}
		}
	}
}

// atOpenEnd reports whether the row just read ended the file without a line end.
func (f *file) atOpenEnd() bool {
	return f.source.rowStart == f.source.offset && f.source.last != '\n'
}

// unreadable explains an error of the CSV reader. A file that was cut inside quotes is only warned of.
func (f *file) unreadable(err error) error {
	var syntax *csv.ParseError
	if !errors.As(err, &syntax) {
		return f.errorAt(f.line+1, err)
	}
	f.line = f.rows.lines + syntax.StartLine
	// A quote left open in mid-file swallows whole rows, which must not pass for a cut.
	atEnd := f.source.rowStart == f.source.offset && f.source.ended
	if atEnd && errors.Is(err, csv.ErrQuote) && (f.expectsCut() || (f.atOpenEnd() && syntax.Line == syntax.StartLine)) {
		f.warn(f.line, cutShort)
		return f.strayError()
	}
	return f.errorAt(f.line, errors.New(`a quote is out of place; put quotes around the whole cell, and double those inside it ("")`))
}

// take handles a row of any kind. openEnd says that no line end followed it.
func (f *file) take(fields []string, row *cells, openEnd bool) error {
	if IsBlank(fields) {
		return nil
	}
	h := &f.table.header
	h.pick(fields, row)
	var err error
	if len(fields) > len(h.headings) {
		err = h.checkSurplus(fields)
	} else if len(fields) < len(h.headings) {
		err = fmt.Errorf("the row has %d cells and the header %d; give every column a cell, even an empty one", len(fields), len(h.headings))
	}
	if err == nil {
		if openEnd && f.lostItsEnd(fields, row) {
			f.warn(f.line, cutShort)
			return nil
		}
		err = f.table.add(fields, row, f.line)
		if err == nil {
			return f.strayError()
		}
	}
	return f.takeOther(fields, err, openEnd)
}

// takeOther handles a row that failed as data, for the given cause.
func (f *file) takeOther(fields []string, cause error, openEnd bool) error {
	h := f.table.header
	if before, found := h.cutFrom(fields); found {
		if err := f.take(before, new(cells), true); err != nil {
			return err
		}
		return f.nextTable(h)
	}
	if next := parseHeader(strings.Join(fields, string(h.delimiter))); len(next.missing()) == 0 {
		return f.nextTable(next)
	}
	title := IsBlank(fields[1:])
	if !title && len(fields) >= len(h.headings) && (!openEnd || fields[len(fields)-1] != "") {
		return f.errorAt(f.line, cause)
	}
	if f.stray != nil && (!f.stray.title || !title || f.line-f.stray.line > maxTitleLines) {
		return f.strayError()
	}
	if f.stray == nil {
		f.stray = &strayRow{line: f.line, title: title, err: cause}
	}
	return nil
}

func (f *file) strayError() error {
	if f.stray == nil {
		return nil
	}
	return f.errorAt(f.stray.line, f.stray.err)
}
