package sample

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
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

	// A long series' earlier points, until joinBlocks. To grow one slice instead would take three times the memory.
	blocks map[*Series][][]Point

	// Rows nearly always repeat a series, so its cells are decoded once.
	bySpelling   map[spelling]*Series
	lastSpelling spelling
	lastSeries   *Series
}

// A spelling is the cells that name a series, as they were written.
type spelling [colRound]string

func newTable(h header, q *quotas, warn func(line int, text string)) *table {
	return &table{
		warn:   warn,
		header: h, notation: notation{delimiter: h.delimiter}, values: notation{delimiter: h.delimiter}, quotas: q,
		byID: map[string]*run{}, blocks: map[*Series][][]Point{}, bySpelling: map[spelling]*Series{},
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

// add decodes a row. After an error the table holds nothing of it.
func (t *table) add(row *cells, line int) error {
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
		if series, err = t.newSeries(row, p); err != nil {
			return err
		}
	}
	if len(series.Points) == blockPoints {
		t.blocks[series], series.Points = append(t.blocks[series], series.Points), make([]Point, 0, blockPoints)
	}
	series.Points = append(series.Points, p)
	if marks != [3]byte{} {
		t.doubtTimes(series, marks, row, line)
	}
	return nil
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
	if key := (*spelling)(row[:colRound]); t.lastSeries == nil || *key != t.lastSpelling {
		t.lastSpelling, t.lastSeries = *key, t.bySpelling[*key]
	}
	return t.lastSeries
}

func isFact(row *cells) (bool, error) {
	switch record := strings.ToLower(strings.TrimSpace(row[colRecord])); record {
	case "fact", "sample":
		return record == "fact", nil
	case "":
		return !isBlank(row[colValue:]) && isBlank(row[colHostNs:colValue]), nil
	}
	return false, fmt.Errorf("record %s is neither sample nor fact", quote(row[colRecord]))
}

var timeColumns = [3]column{colAtUs, colHostNs, colDeviceNs}

func (p *Point) times() [3]*float64 { return [3]*float64{&p.AtUs, &p.HostNs, &p.DeviceNs} }

// point reads a sample's numbers, and the doubtful mark of each of its times.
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
		if text := strings.TrimSpace(row[c]); !absent(text) {
			if times[i], marks[i], err = t.notation.measure(text); err != nil {
				return p, marks, fmt.Errorf("%s %s %w", c, quote(text), err)
			}
		}
	}
	p = Point{Round: int32(round), Reps: uint32(reps), AtUs: times[0], HostNs: times[1], DeviceNs: times[2]}
	if math.IsNaN(p.HostNs) && (math.IsNaN(p.DeviceNs) || strings.TrimSpace(row[colName]) == "") {
		return p, marks, errors.New("host_ns is missing")
	}
	return p, marks, nil
}

func (t *table) doubtTimes(series *Series, marks [3]byte, row *cells, line int) {
	at := len(t.blocks[series])*blockPoints + len(series.Points) - 1
	for i, mark := range marks {
		if mark != 0 {
			revise := func(grouped float64) { *series.Points[at].times()[i] = grouped }
			text := strings.Clone(strings.TrimSpace(row[timeColumns[i]]))
			t.notation.doubts = append(t.notation.doubts, doubt{line, text, mark, revise})
		}
	}
}

func (t *table) count(row *cells, c column, least, most, fallback uint64) (uint64, error) {
	text := strings.TrimSpace(row[c])
	if absent(text) {
		return fallback, nil
	}
	if value, ok := smallInteger(text); ok && value >= least && value <= most {
		return value, nil
	}
	value, err := t.notation.count(text, least, most)
	if err != nil {
		return 0, fmt.Errorf("%s %s %w", c, quote(text), err)
	}
	return value, nil
}

func (t *table) newSeries(row *cells, first Point) (*Series, error) {
	c, name, err := t.subject(row)
	switch {
	case err != nil:
		return nil, err
	case c.Backend == "":
		return nil, errors.New("backend is missing")
	case c.Workload == "":
		return nil, errors.New("workload is missing")
	case c.Variant == "" && c.Backend == BackendCPU:
		c.Variant = OneCore
	case c.Variant == "":
		c.Variant = Resident
	}
	c.Size = cmp.Or(c.Size, 1)
	if err := t.quotas.series.take(1); err != nil {
		return nil, err
	}
	series := t.run(c.Run).seriesOf(c, name, first)
	t.bySpelling[spelling(row[:colRound])] = series
	return series, nil
}

var variants = []string{Empty, Noop, Chain, Resident, Roundtrip, OneCore, AllCores, Mixed}

// subject reads what a row is about.
func (t *table) subject(row *cells) (c Case, name string, err error) {
	var text cells
	for _, col := range []column{colRun, colBackend, colDevice, colWorkload, colParams, colVariant, colName} {
		if text[col], err = cellText(row, col); err != nil {
			return c, "", err
		}
	}
	c = Case{
		Run: text[colRun], Backend: strings.ToLower(text[colBackend]), Device: text[colDevice],
		Workload: text[colWorkload], Variant: inAnyCase(text[colVariant], variants),
	}
	if c.Params, err = sortedParams(text[colParams]); err != nil {
		return c, "", err
	}
	c.Size, err = t.count(row, colSize, 1, math.MaxUint64, 0)
	return c, text[colName], err
}

// cellText undoes padding and GuardCell, and spells accents one way.
func cellText(row *cells, c column) (string, error) {
	if !utf8.ValidString(row[c]) {
		return "", fmt.Errorf("%s %s is not UTF-8; save the file as CSV UTF-8", c, quote(row[c]))
	}
	padding := func(r rune) bool { return r == 0 || unicode.IsSpace(r) } // C programs pad names with NULs
	return strings.Clone(norm.NFC.String(strings.TrimPrefix(strings.TrimFunc(row[c], padding), "'"))), nil
}

// inAnyCase gives the known word that text spells, or else text.
func inAnyCase(text string, known []string) string {
	if lower := strings.ToLower(text); slices.Contains(known, lower) {
		return lower
	}
	return text
}

func sortedParams(text string) (string, error) {
	params := ParseParams(text)
	for pair := range strings.FieldsSeq(text) {
		key, value, found := strings.Cut(pair, "=")
		if !found || key == "" {
			return "", fmt.Errorf("params %s are not key=value pairs between spaces", quote(text))
		}
		if params[key] != value {
			return "", fmt.Errorf("params %s give %s two values", quote(text), quote(key))
		}
	}
	return params.String(), nil
}
