package sample

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

var variants = []string{Empty, Noop, Chain, Resident, Roundtrip, OneCore, AllCores, Mixed}

// subject reads the case and the name that a row is about.
func (t *table) subject(row *cells) (c Case, name string, err error) {
	text := &t.lastDecoded
	for _, col := range []column{colRun, colBackend, colDevice, colWorkload, colParams, colVariant, colName} {
		if row[col] == t.lastWritten[col] {
			continue
		}
		decoded, err := cellText(row, col)
		if err == nil && col == colParams {
			decoded, err = sortedParams(decoded)
		}
		if err != nil {
			return c, "", err
		}
		t.lastWritten[col], text[col] = row[col], decoded
	}
	c = Case{
		Run: text[colRun], Backend: strings.ToLower(text[colBackend]), Device: text[colDevice],
		Workload: text[colWorkload], Params: text[colParams], Variant: inAnyCase(text[colVariant], variants),
	}
	c.Size, err = t.count(row, colSize, 1, math.MaxUint64, 0)
	return c, text[colName], err
}

// cellText removes a cell's padding and the quote that GuardCell adds, and normalises its Unicode.
func cellText(row *cells, c column) (string, error) {
	if !utf8.ValidString(row[c]) {
		return "", fmt.Errorf("%s %s is not UTF-8; save the file as CSV UTF-8", c, Quote(row[c]))
	}
	return strings.Clone(norm.NFC.String(strings.TrimPrefix(Trim(row[c]), "'"))), nil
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
			return "", fmt.Errorf("params %s are not key=value pairs between spaces", Quote(text))
		}
		if params[key] != value {
			return "", fmt.Errorf("params %s give %s two values", Quote(text), Quote(key))
		}
	}
	return params.String(), nil
}
