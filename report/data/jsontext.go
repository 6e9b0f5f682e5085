package data

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// A Number is a figure in JSON: null where it is unknown or has no bound.
type Number float64

// MarshalJSON implements json.Marshaler.
func (n Number) MarshalJSON() ([]byte, error) {
	if !stats.IsFinite(float64(n)) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

// Optional is text in JSON: null where it is empty.
type Optional string

// MarshalJSON implements json.Marshaler.
func (o Optional) MarshalJSON() ([]byte, error) {
	if o == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(o))
}

// NullIfZero makes a value null in JSON where zero stands for none. Unlike a Number, a count keeps every digit.
func NullIfZero[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}

// WriteJSON writes a document with indentation. Text keeps its value, but
// whatever in it could drive a terminal is written as an escape.
func WriteJSON(w io.Writer, document any) error {
	text, err := json.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	var out strings.Builder
	out.Grow(len(text) + 1)
	for _, r := range string(text) {
		if r >= unicode.MaxASCII && sample.Printable(string(r)) != string(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	out.WriteByte('\n')
	_, err = io.WriteString(w, out.String())
	return err
}

// warningTexts returns the warnings as sentences. It is never nil, so JSON has [] for none.
func warningTexts(warnings []analyze.Warning) []string {
	return lists.Map(warnings, analyze.Warning.String)
}
