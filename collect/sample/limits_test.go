package sample

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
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

// Each file has a bad row, which shows whether it was refused before its rows were decoded.
func TestAFilePastALimitIsRefusedUndecoded(t *testing.T) {
	const limit, bad = 1000, "1x"
	path := filepath.Join(t.TempDir(), "in.csv")
	for i, format := range []string{"cpu,k,1,%[2]s,,\n", "cpu,k,%d,%s,,\n", "cpu,k,%d,,cores,%s\n"} {
		for _, rows := range []int{limit, limit + maxTitleLines} {
			all := newReading()
			q := []*quota{&all.quotas.rows, &all.quotas.series, &all.quotas.facts}[i]
			q.limit = limit
			text := []byte("backend,workload,size,host_ns,name,value\n")
			for row := 1; row <= rows; row++ {
				text = fmt.Appendf(text, format, row, map[bool]string{true: bad, false: "5"}[row == limit/2])
			}
			if err := os.WriteFile(path, text, 0o666); err != nil {
				t.Fatal(err)
			}
			want := "is not a number"
			if rows > limit {
				want = "more than the limit of 1000 " + q.what
			}
			if err := all.readPath(path, nil); err == nil || !strings.HasSuffix(err.Error(), want) {
				t.Errorf("%d %s: got %v, want %s", rows, q.what, err, want)
			}
		}
	}
}
