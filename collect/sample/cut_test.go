package sample

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// A cut at any byte gives only rows of the whole file, and loses at most the row that it falls in.
func TestCutAnywhere(t *testing.T) {
	const opening = fullHeader + "r1,fact,,,,,,,,,,,,started,2027-01-02T00:00:00Z\n"
	text := opening + "r1,fact,,,sort,,,,,,,,,error,\"two\nlines\"\n" + strings.TrimPrefix(clean, fullHeader)
	whole := mustRead(t, text)
	check := func(cut string, wantWarning bool) Set {
		set := mustRead(t, cut)
		for _, fact := range set.Facts {
			if !slices.Contains(whole.Facts, fact) {
				t.Fatalf("%q: invented %v", cut, fact)
			}
		}
		for _, s := range set.Series {
			i := slices.IndexFunc(whole.Series, func(w Series) bool { return w.Case == s.Case && w.Name == s.Name })
			if i < 0 || !holdsAll(whole.Series[i].Points, s.Points) {
				t.Fatalf("%q: invented %v", cut, s)
			}
		}
		if wantWarning != (len(set.Warnings) > 0) {
			t.Fatalf("%q: warnings %q", cut, set.Warnings)
		}
		return set
	}
	for n := len(opening); n < len(text); n++ {
		cut := text[:n]
		betweenRows := strings.HasSuffix(cut, "\n") && !strings.HasSuffix(cut, "two\n")
		wholeSample := strings.HasPrefix(text[n-1:], ",\n")
		samples := 0
		for _, s := range check(cut, !betweenRows && !wholeSample).Series {
			samples += len(s.Points)
		}
		if want := strings.Count(text[:n+1], ",\n"); samples != want {
			t.Fatalf("%q: %d samples, want %d", cut, samples, want)
		}
	}
	first := zipped(opening)
	packed := first + zipped(strings.TrimPrefix(text, opening))
	for n := len(first) + 1; n < len(packed); n++ {
		check(packed[:n], true)
	}
}

func TestLastRowWithNoLineEnd(t *testing.T) {
	const rows = minimal + "cpu,k,2174\ncpu,k,2190\n"
	for _, tc := range []struct{ last, samples, warning string }{
		{"cpu,k,2181", "in:3", ""},
		{"cpu,k,218", "in:2", "in.csv:4: " + cutShort},
		{"cpu, k,218", "in:2", cutShort},
		{"cpu,k,", "in:2", cutShort},
		{"cpu,k\n", "in:2", cutShort},
		{"cpu,\"k", "in:2", cutShort},
		{"vulkan,k,218", "in:3", "has no line end"},
		{"cpu,k,21" + minimal + "vulkan,k,5\n", "in:3", cutShort},
	} {
		set := mustRead(t, rows+tc.last)
		warnings := strings.Join(set.Warnings, "\n")
		if samplesByRun(set) != tc.samples || !strings.Contains(warnings, tc.warning) || (tc.warning == "") != (warnings == "") {
			t.Errorf("%q: got %s and %q", tc.last, samplesByRun(set), warnings)
		}
	}
}

func TestACutRowIsKnownAmongVeryManySeries(t *testing.T) {
	var text strings.Builder
	text.WriteString(minimal)
	for i := range mostSpellings {
		fmt.Fprintf(&text, "cpu,k%d,2174\n", i)
	}
	set := mustRead(t, text.String()+"cpu,late,2174\ncpu,k0,2190\ncpu,late,218")
	if got := strings.Join(set.Warnings, "\n"); !strings.Contains(got, cutShort) {
		t.Errorf("the warnings are %q", got)
	}
}

func TestReadErrorIsNotACut(t *testing.T) {
	broken := errors.New("the disk is gone")
	if _, err := Read("in.csv", io.MultiReader(strings.NewReader(clean), iotest.ErrReader(broken))); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}
