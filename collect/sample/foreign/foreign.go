// Package foreign reads the timings that other tools wrote. It keeps what a file says and
// assumes nothing more: package convert adds what the user says, and makes samples.
package foreign

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"vkperf/collect/sample"
)

// A Format is a kind of file, worded to follow "is".
type Format string

// The formats that are read.
const (
	GoogleJSON    Format = "Google Benchmark's JSON"
	GoogleCSV     Format = "Google Benchmark's CSV"
	GoogleConsole Format = "Google Benchmark's console output"
	NVBenchJSON   Format = "nvbench's JSON"
	NVBenchCSV    Format = "nvbench's CSV"
	GoTest        Format = "the output of go test -bench"
	HotSort       Format = "the output of HotSort's benchmark"
	Table         Format = "a table of times"
)

// formats are tried in order. recognises is given only the start of a file.
var formats = []struct {
	Format
	recognises func(opening string) bool
	read       func(f *File, text string) error
}{
	{NVBenchJSON, isNVBenchJSON, (*File).readNVBenchJSON},
	{GoogleJSON, isGoogleJSON, (*File).readGoogleJSON},
	{NVBenchCSV, nvbenchCSV.isIn, (*File).readNVBenchCSV},
	{GoogleCSV, googleCSV.isIn, (*File).readGoogleCSV},
	{GoogleConsole, isGoogleConsole, (*File).readGoogleConsole},
	{GoTest, isGoTest, (*File).readGoTest},
	{HotSort, isHotSort, (*File).readHotSort},
	{Table, isTable, (*File).readTable},
}

const (
	openingBytes = 1 << 20
	maxTimings   = 1_000_000
	maxNotes     = 10
)

// A File is what one file says.
type File struct {
	Name   string
	Format Format
	Digest [sha256.Size]byte // of its text
	Series []*Series
	Notes  []string // what was left out or assumed

	// Each is empty where the file does not say.
	Backend, CPU, Workload, SizeUnit string

	HasSize bool // the size that Read was asked for is in it

	wantedSize string
	timings    []*Timing
}

// A Series is the timings of one benchmark, or one column, that differ only in size.
type Series struct {
	Name     string // as the file spells it, with * for the size
	Parts    []Part // of Name
	Device   string
	SizeFrom string // the argument, axis or column; empty if there is none, and the size is 1
	Timings  []*Timing
	Err      error // why it cannot be imported, which matters only if it is chosen
}

// A Timing is the mean time of Reps executions, or the reason that there is none.
type Timing struct {
	Size         uint64
	Reps         uint64
	Host, Device float64 // by each clock, in the unit; NaN where there is none
	UnitNs       float64 // 0 where the file does not say
	Manual       bool    // Host is by a clock of the benchmark's own choosing

	Verified       string // sample.VerifiedOK, sample.VerifiedFailed or empty
	Error, Skipped string

	parts    []Part
	device   string
	sizeFrom string
	err      error
}

// Detect names the format of a file that starts with opening, or returns "".
func Detect(opening string) Format {
	for _, format := range formats {
		if format.recognises(opening) {
			return format.Format
		}
	}
	return ""
}

// Read reads a file of any format. size names the argument, axis or column that is the
// size, or several with * between them for their product. If empty, the file must show which it is.
func Read(name string, r io.Reader, size string) (*File, error) {
	text, err := sample.ReadText(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	f := &File{Name: name, Digest: sha256.Sum256([]byte(text)), wantedSize: size}
	text = withoutColours(text)
	for _, format := range formats {
		if !format.recognises(text[:min(len(text), openingBytes)]) {
			continue
		}
		f.Format = format.Format
		if err := format.read(f, text); err != nil {
			return nil, err
		}
		if len(f.timings) == 0 {
			return nil, fmt.Errorf("%s is %s, but it holds no timings", name, f.Format)
		}
		f.groupSeries()
		return f, nil
	}
	return nil, fmt.Errorf("%s is not the output of Google Benchmark, nvbench (JSON or CSV), go test -bench or HotSort, "+
		"nor a table with a header such as n,cpu_ms,gpu_ms over rows of as many numbers", name)
}

var errTooMany = errors.New("more than the limit of 1,000,000 timings")

// add starts a timing with no time.
func (f *File) add(parts []Part) (*Timing, error) {
	if len(f.timings) == maxTimings {
		return nil, fmt.Errorf("%s: %w", f.Name, errTooMany)
	}
	t := &Timing{Size: 1, Reps: 1, Host: math.NaN(), Device: math.NaN(), parts: parts}
	f.timings = append(f.timings, t)
	return t, nil
}

func (f *File) groupSeries() {
	type key struct{ name, device string }
	byKey := map[key]*Series{}
	for _, t := range f.timings {
		k := key{nameOf(t.parts), t.device}
		s := byKey[k]
		if s == nil {
			s = &Series{Name: k.name, Parts: t.parts, Device: t.device, SizeFrom: t.sizeFrom}
			byKey[k], f.Series = s, append(f.Series, s)
		}
		s.Timings = append(s.Timings, t)
		if s.Err == nil {
			s.Err = t.err
		}
	}
}

func (f *File) errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", f.Name, line, fmt.Errorf(format, args...))
}

func (f *File) note(line int, text string) {
	if len(f.Notes) < maxNotes {
		f.Notes = append(f.Notes, fmt.Sprintf("%s:%d: %s", f.Name, line, text))
	}
}

// withoutColours removes the escape sequences of output that was copied from a terminal.
func withoutColours(text string) string {
	if !strings.Contains(text, "\x1b[") {
		return text
	}
	return colours().ReplaceAllString(text, "")
}

var colours = lazyRegexp(`\x1b\[[0-9;]*[mK]`)
