package sample

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

// endless repeats its text for ever, so a test of a limit that does not hold never ends.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func TestEndlessInputIsRefused(t *testing.T) {
	const many = 1 << 16
	for _, tc := range []struct{ name, opening, repeated, want string }{
		{"first line", "", strings.Repeat("x", many), "in.csv:1: a row is longer than the limit of 1 MiB"},
		{"open quote", minimal + "cpu,\"", strings.Repeat("x\n", many), "in.csv:2: a row is longer"},
		{"empty lines", minimal, strings.Repeat("\n", many), "a row is longer"},
		{"no header", "", "x\n", "the header has no column called"},
		{"titles", minimal, "x\n", "in.csv:2: the row has 1 cells"},
		{"gzip of zeros", "", zipped(strings.Repeat("\x00", many)), "a row is longer"},
		{"gzip of rows", zipped(minimal), zipped(strings.Repeat(",\n", 4*many)), "expands more than the limit of 200 times"},
	} {
		_, err := Read("in.csv", io.MultiReader(strings.NewReader(tc.opening), &endless{text: tc.repeated}))
		if err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s: got %v, want %s", tc.name, err, tc.want)
		}
	}
}

func TestQuotasHold(t *testing.T) {
	var text strings.Builder
	for i := range 5 {
		fmt.Fprintf(&text, "%sr%d,fact,,,,,,,,,,,,format,1\nr%[2]d,sample,cpu,,k,,,,,,,5,,,\n", fullHeader, i)
	}
	for i := range 5 {
		all := newReading()
		q := []*quota{&all.quotas.rows, &all.quotas.series, &all.quotas.facts, &all.quotas.runs, &all.quotas.headers}[i]
		q.limit = 4
		if err := all.read("in.csv", strings.NewReader(text.String())); err == nil || !strings.HasSuffix(err.Error(), "more than the limit of 4 "+q.what) {
			t.Errorf("%s: got %v", q.what, err)
		}
	}
}
