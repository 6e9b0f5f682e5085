package sample

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

type column int

// The columns that name a series come first.
const (
	colRun column = iota
	colRecord
	colBackend
	colDevice
	colWorkload
	colParams
	colVariant
	colSize
	colName
	colRound
	colAtUs
	colReps
	colHostNs
	colDeviceNs
	colValue
	columnCount
)

var columnNames = [columnCount]string{
	"run", "record", "backend", "device", "workload", "params", "variant", "size", "name",
	"round", "at_us", "reps", "host_ns", "device_ns", "value",
}

func (c column) String() string { return columnNames[c] }

var requiredColumns = []column{colBackend, colWorkload, colHostNs}

// lookalikes are headings that were probably meant as one of our columns. They get
// a warning, because that column's default would otherwise be used in silence.
var lookalikes = map[string]column{
	"sizes": colSize, "batch": colSize, "batchsize": colSize, "rounds": colRound,
	"rep": colReps, "repetitions": colReps, "iters": colReps, "iterations": colReps,
	"param": colParams, "parameters": colParams, "deviceus": colDeviceNs, "devicems": colDeviceNs,
}

// cells is a row by column. A column that the file lacks is empty.
type cells [columnCount]string

// A header says where each column is in a row.
type header struct {
	delimiter rune
	headings  []string
	index     [columnCount]int // -1 where the file has no such column
}

// Plain reduces a heading to its letters and digits, so that "Host (ns)" is host_ns.
func Plain(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

func newHeader(headings []string, delimiter rune) header {
	h := header{delimiter: delimiter, headings: slices.Clone(headings)}
	names := make([]string, len(headings))
	for i, heading := range headings {
		names[i] = Plain(heading)
	}
	for c, name := range columnNames {
		h.index[c] = slices.Index(names, Plain(name))
	}
	return h
}

// parseHeader reads a line with the delimiter that finds most of the required columns.
func parseHeader(line string) header {
	best := newHeader(nil, ',')
	for _, delimiter := range Delimiters {
		reader := newCSVReader(strings.NewReader(strings.TrimLeft(line, byteOrderMark)), delimiter)
		reader.LazyQuotes = true
		if headings, err := reader.Read(); err == nil {
			if h := newHeader(headings, delimiter); len(h.missing()) < len(best.missing()) {
				best = h
			}
		}
	}
	return best
}

// Delimiters may stand between cells.
const Delimiters = ",;\t|"

const byteOrderMark = "\ufeff"

func (h *header) has(c column) bool { return h.index[c] >= 0 }

// missing names the required columns that h lacks.
func (h *header) missing() []string {
	var names []string
	for _, c := range requiredColumns {
		if !h.has(c) {
			names = append(names, c.String())
		}
	}
	return names
}

// check refuses a column that appears twice, and warns of misspelt ones.
func (h *header) check() (warnings []string, err error) {
	for i, heading := range h.headings {
		name := Plain(heading)
		for c, at := range h.index {
			if at >= 0 && at < i && name == Plain(columnNames[c]) {
				return nil, fmt.Errorf("there are two columns called %s; remove one", column(c))
			}
		}
		if c, ok := lookalikes[name]; ok && !h.has(c) {
			warnings = append(warnings, fmt.Sprintf("the column %s is ignored; if it holds %s, call it that", Quote(heading), c))
		}
	}
	return warnings, nil
}

// pick sorts a row's fields into their columns.
func (h *header) pick(fields []string, into *cells) {
	for c, at := range h.index {
		into[c] = ""
		if at >= 0 && at < len(fields) {
			into[c] = fields[at]
		}
	}
}

// checkSurplus accepts empty cells beyond the header's, unless an unquoted
// comma in a number could have pushed them there.
func (h *header) checkSurplus(fields []string) error {
	count := fmt.Sprintf("the row has %d cells and the header %d", len(fields), len(h.headings))
	for _, c := range []column{colHostNs, colDeviceNs, colAtUs, colSize, colReps, colValue} {
		if at := h.index[c]; h.delimiter == ',' && at >= 0 && isDigits(Trim(fields[at])) && startsWithDigit(fields[at+1]) {
			return fmt.Errorf("%s; if %s is one number, write it with a decimal point and no other mark",
				count, Quote(fields[at]+","+fields[at+1]))
		}
	}
	if !IsBlank(fields[len(h.headings):]) {
		return fmt.Errorf("%s; put quotes around text that holds %q", count, h.delimiter)
	}
	return nil
}

// IsBlank reports whether no cell holds anything.
func IsBlank(fields []string) bool {
	for _, field := range fields {
		if field != "" && (field[0] > ' ' && field[0] < utf8.RuneSelf || strings.Trim(field, padding) != "") {
			return false
		}
	}
	return true
}

// padding is what editors and exports leave in an empty cell, DOS's end-of-file mark included.
const padding = " \t\r\u00a0\x00\x1a" + byteOrderMark

// Quote shows a cell in a message, briefly and with control characters escaped.
func Quote(cell string) string {
	const most = 60
	if len(cell) > most {
		cell = strings.ToValidUTF8(cell[:most], "") + "..."
	}
	return fmt.Sprintf("%q", cell)
}
