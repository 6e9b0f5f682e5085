package sample

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A table holds the rows under one header.
type table struct {
	header   header
	notation notation
	values   notation // of facts, which a spreadsheet may leave as text while it respells the other columns
	quotas   *quotas
	warn     func(line int, text string)
	runs     []*run
	byID     map[string]*run // "" holds the rows that name no run

	// A long series is read in blocks of points, which joinBlocks puts together.
	// Growing one slice by appending would take three times the memory.
	blocks map[*Series][][]Point

	// Rows nearly always repeat a series, so its cells are decoded once.
	bySpelling   map[string]*Series // by the spelling's key
	lastSpelling spelling
	lastKey      []byte
	lastSeries   *Series

	// A row becomes the pattern where the rows have been coming a series at a time.
	lastAdded *Series
	pattern   pattern

	// New series and facts mostly repeat the cells of the one before, so each column's last is kept decoded.
	lastWritten, lastDecoded cells
}

// mostSpellings are remembered. A larger map is slower to search than a row is to decode.
const mostSpellings = 1 << 16

// A spelling is the cells that name a series, as they were written.
type spelling [colRound]string

// appendKey joins the cells with a byte that is never in UTF-8.
func (s *spelling) appendKey(key []byte) []byte {
	for _, cell := range s {
		key = append(append(key, cell...), 0xff)
	}
	return key
}

func newTable(h header, q *quotas, warn func(line int, text string)) *table {
	return &table{
		warn:   warn,
		header: h, notation: notation{delimiter: h.delimiter}, values: notation{delimiter: h.delimiter}, quotas: q,
		byID: map[string]*run{}, blocks: map[*Series][][]Point{}, bySpelling: map[string]*Series{},
	}
}

func (t *table) run(id string) *run {
	r := t.byID[id]
	if r == nil {
		r = newRun(id)
		t.byID[id], t.runs = r, append(t.runs, r)
	}
	return r
}

// add decodes a row, whose fields have been picked. After an error the table holds nothing of it.
func (t *table) add(fields []string, row *cells, line int) error {
	series := t.knownSeries(row)
	if series == nil {
		isFact, err := isFact(row)
		if err != nil {
			return err
		}
		if isFact {
			return t.addFact(row, line)
		}
	}
	p, marks, err := t.point(row)
	if err != nil {
		return err
	}
	if series == nil {
		series, err = t.newSeries(row, p)
		if err != nil {
			return err
		}
	}
	t.addPoint(series, p)
	if marks != [3]byte{} {
		t.noteAmbiguous(series, marks, row, line)
	}
	if series != t.pattern.series && (series == t.lastAdded || t.pattern.fitted) {
		t.pattern.follow(&t.header, fields, series)
	}
	t.lastAdded = series
	return nil
}

func (t *table) addPoint(series *Series, p Point) {
	if len(series.Points) == blockPoints {
		t.blocks[series], series.Points = append(t.blocks[series], series.Points), make([]Point, 0, blockPoints)
	}
	series.Points = append(series.Points, p)
}

const blockPoints = 1024

func (t *table) joinBlocks() {
	for series, blocks := range t.blocks {
		series.Points = slices.Concat(append(blocks, series.Points)...)
		delete(t.blocks, series)
	}
}

func (t *table) knownSeries(row *cells) *Series {
	if row[colValue] != "" && row[colRecord] == "" {
		return nil // only the rest of the row tells a fact from a sample
	}
	if spelt := (*spelling)(row[:colRound]); t.lastSeries == nil || *spelt != t.lastSpelling {
		t.lastSpelling, t.lastKey = *spelt, spelt.appendKey(t.lastKey[:0])
		t.lastSeries = t.bySpelling[string(t.lastKey)]
	}
	return t.lastSeries
}

func isFact(row *cells) (bool, error) {
	switch record := strings.ToLower(Trim(row[colRecord])); record {
	case "fact", "sample":
		return record == "fact", nil
	case "":
		return !IsBlank(row[colValue:]) && IsBlank(row[colHostNs:colValue]), nil
	}
	return false, fmt.Errorf("record %s is neither sample nor fact", Quote(row[colRecord]))
}

var timeColumns = [3]column{colAtUs, colHostNs, colDeviceNs}

func (p *Point) times() [3]*float64 { return [3]*float64{&p.AtUs, &p.HostNs, &p.DeviceNs} }

// point reads a sample's numbers. marks holds the mark of each time that is ambiguous, as in 2,174.
func (t *table) point(row *cells) (p Point, marks [3]byte, err error) {
	round, err := t.count(row, colRound, 0, math.MaxInt32, 1)
	if err != nil {
		return p, marks, err
	}
	reps, err := t.count(row, colReps, 1, math.MaxUint32, 1)
	if err != nil {
		return p, marks, err
	}
	times := [3]float64{notRecorded, notRecorded, notRecorded}
	for i, c := range timeColumns {
		if text := Trim(row[c]); !absent(text) {
			times[i], marks[i], err = t.notation.measure(text)
			if err != nil {
				return p, marks, fmt.Errorf("%s %s %w", c, Quote(text), err)
			}
		}
	}
	p = Point{Round: int32(round), Reps: uint32(reps), AtUs: times[0], HostNs: times[1], DeviceNs: times[2]}
	if math.IsNaN(p.HostNs) && (math.IsNaN(p.DeviceNs) || Trim(row[colName]) == "") {
		return p, marks, errors.New("host_ns is missing")
	}
	return p, marks, nil
}

// noteAmbiguous arranges for the newest point's ambiguous times to be corrected, if their marks prove to group digits.
func (t *table) noteAmbiguous(series *Series, marks [3]byte, row *cells, line int) {
	at := len(t.blocks[series])*blockPoints + len(series.Points) - 1
	for i, mark := range marks {
		if mark != 0 {
			revise := func(grouped float64) { *series.Points[at].times()[i] = grouped }
			text := strings.Clone(Trim(row[timeColumns[i]]))
			t.notation.doubts = append(t.notation.doubts, doubt{line, text, mark, revise})
		}
	}
}

func (t *table) count(row *cells, c column, least, most, fallback uint64) (uint64, error) {
	text := Trim(row[c])
	if absent(text) {
		return fallback, nil
	}
	if value, ok := smallInteger(text); ok && value >= least && value <= most {
		return value, nil
	}
	value, err := t.notation.count(text, least, most)
	if err != nil {
		return 0, fmt.Errorf("%s %s %w", c, Quote(text), err)
	}
	return value, nil
}

// sampleSubject decodes the cells that name a series, and fills in their defaults.
func (t *table) sampleSubject(row *cells) (Case, string, error) {
	c, name, err := t.subject(row)
	switch {
	case err != nil:
		return c, name, err
	case c.Backend == "":
		return c, name, errors.New("backend is missing")
	case c.Workload == "":
		return c, name, errors.New("workload is missing")
	case c.Variant == "" && c.Backend == BackendCPU:
		c.Variant = OneCore
	case c.Variant == "":
		c.Variant = Resident
	}
	c.Size = cmp.Or(c.Size, 1)
	return c, name, nil
}

// earlierSeries finds the series that a sample's row continues, however that was spelt, or gives nil.
func (t *table) earlierSeries(row *cells) *Series {
	c, name, err := t.sampleSubject(row)
	if err != nil || t.byID[c.Run] == nil {
		return nil
	}
	return t.byID[c.Run].find(&Series{Case: c, Name: name})
}

// newSeries gives the series of a spelling that is not remembered. It may have points already.
func (t *table) newSeries(row *cells, first Point) (*Series, error) {
	c, name, err := t.sampleSubject(row)
	if err != nil {
		return nil, err
	}
	series := t.run(c.Run).seriesOf(c, name, first)
	if len(series.Points) == 0 {
		if err := t.quotas.series.take(1); err != nil {
			return nil, err
		}
	}
	t.lastSpelling, t.lastSeries = spelling(row[:colRound]), series
	if len(t.bySpelling) < mostSpellings {
		t.lastKey = t.lastSpelling.appendKey(t.lastKey[:0])
		t.bySpelling[string(t.lastKey)] = series
	}
	return series, nil
}
