package sample

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"strings"
)

// This file lends the sample reader's handling of text, cells and numbers to the readers of other tools' files.

// maxTextBytes is the limit of ReadText.
const maxTextBytes = 128 << 20

// ReadText reads a whole file in any of a sample file's encodings, and ends its lines with LF.
func ReadText(r io.Reader) (string, error) {
	source, err := newSource(r)
	if err != nil {
		return "", err
	}
	source.rowStart = maxTextBytes // lifts the limit on a row, since JSON may be all one line
	var all strings.Builder
	size, err := io.Copy(&all, io.LimitReader(source, maxTextBytes+1))
	text := all.String()
	switch {
	case err != nil:
		return "", err
	case size > maxTextBytes:
		return "", fmt.Errorf("the text is longer than the limit of %d MiB", maxTextBytes>>20)
	case source.cutOff():
		return "", errors.New("the gzip data is cut off")
	case hasInnerNUL(text):
		return "", errNotText
	case strings.Trim(text, padding+"\n") == "":
		return "", errors.New("the file is empty")
	}
	for _, end := range []string{"\r\r\n", "\r\n"} {
		text = strings.ReplaceAll(text, end, "\n")
	}
	return strings.ReplaceAll(text, byteOrderMark, ""), nil
}

// Rows gives the rows of CSV text that are not blank, each with its line. The cells are trimmed.
func Rows(text string, delimiter rune) iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		reader := newCSVReader(strings.NewReader(text), delimiter)
		reader.LazyQuotes, reader.ReuseRecord = true, false
		for {
			row, err := reader.Read()
			if err != nil { // with lazy quotes, only the end of the text
				return
			}
			for i, cell := range row {
				row[i] = Trim(cell)
			}
			if line, _ := reader.FieldPos(0); !IsBlank(row) && !yield(line, row) {
				return
			}
		}
	}
}

// Numbers reads the numbers of one table, with whichever decimal and grouping marks it uses.
// An error completes a sentence that begins with the cell, as in "is negative".
type Numbers struct{ notation notation }

// NewNumbers is for a table with that delimiter.
func NewNumbers(delimiter rune) *Numbers { return &Numbers{notation{delimiter: delimiter}} }

// Measure reads a quantity. Settle may still change *into, where the cell is like 2,174.
func (n *Numbers) Measure(cell string, line int, into *float64) error {
	value, mark, err := n.notation.measure(cell)
	if err != nil {
		return err
	}
	*into = value
	if mark != 0 {
		n.notation.doubts = append(n.notation.doubts, doubt{line, cell, mark, func(grouped float64) { *into = grouped }})
	}
	return nil
}

// Learn takes note of the decimal mark that a cell shows, if it is a number that shows one.
func (n *Numbers) Learn(cell string) { _, _, _ = n.notation.measure(cell) }

// Count reads a whole number.
func (n *Numbers) Count(cell string) (uint64, error) {
	return n.notation.count(cell, 0, math.MaxUint64)
}

// Settle must follow the last number. It fails, with the line, at a number that is still ambiguous.
func (n *Numbers) Settle() (line int, err error) {
	return n.notation.settle(n.notation.likelyDecimal())
}

// IsNumber reports whether a cell is a number in some notation.
func IsNumber(cell string) bool {
	_, _, err := new(notation).measure(cell)
	return err == nil
}
