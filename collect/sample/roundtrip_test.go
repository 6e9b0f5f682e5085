package sample

import (
	"bufio"
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// awkwardText has what CSV, spreadsheets and the reader give a meaning, and no padding.
var awkwardText = rapid.StringMatching(`[a-c=+@'",;é-]([a-c=+@'",;\t\n é-]{0,6}[a-c'"])?`)

func drawSet(t *rapid.T) Set {
	times := rapid.OneOf(rapid.Float64Range(0, 1e15), rapid.Map(rapid.IntRange(0, 999_999), func(n int) float64 { return float64(n) / 1000 }))
	var set Set
	run, at := awkwardText.Draw(t, "run"), 0.0
	for i := range rapid.IntRange(1, 4).Draw(t, "series") {
		s := Series{Case: Case{
			Run: run, Backend: awkwardText.Draw(t, "backend"), Device: awkwardText.Draw(t, "device"), Workload: awkwardText.Draw(t, "workload"),
			Params: rapid.SampledFrom([]string{"", "a=1", "-a=1,2 b="}).Draw(t, "params"), Variant: awkwardText.Draw(t, "variant"),
			Size: rapid.Uint64Range(0, math.MaxUint64/4-1).Draw(t, "size")*4 + uint64(i) + 1,
		}}
		for range rapid.IntRange(1, 5).Draw(t, "points") {
			at += 0.125
			s.Points = append(s.Points, Point{
				Round: rapid.Int32Min(1).Draw(t, "round"), Reps: rapid.Uint32Min(1).Draw(t, "reps"), AtUs: at,
				HostNs: times.Draw(t, "host"), DeviceNs: rapid.OneOf(times, rapid.Just(notRecorded)).Draw(t, "device"),
			})
		}
		set.Series = append(set.Series, s)
		set.Facts = append(set.Facts, Fact{s.Case, rapid.Int32Min(0).Draw(t, "round"), awkwardText.Draw(t, "name"), awkwardText.Draw(t, "value")})
	}
	return set
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		set := drawSet(t)
		// Each sample and fact is written alone, in any order.
		var parts []Set
		for i, s := range set.Series {
			parts = append(parts, Set{Facts: set.Facts[i : i+1]})
			for point := range slices.Chunk(s.Points, 1) {
				parts = append(parts, Set{Series: []Series{{s.Case, s.Name, point}}})
			}
		}
		var file bytes.Buffer
		w := NewWriter(&file, rapid.Bool().Draw(t, "gzip"))
		for _, part := range rapid.Permutation(parts).Draw(t, "order") {
			if err := w.Write(part); err != nil {
				t.Fatal(err)
			}
		}
		got, err := Read("in.csv", strings.NewReader(strings.Repeat(file.String(), rapid.IntRange(1, 2).Draw(t, "copies"))))
		if err != nil || describe(got) != describe(set) {
			t.Fatalf("got %v\n%s\nwant\n%s", err, describe(got), describe(set))
		}
	})
}

// Whatever is read keeps the promises of Read, and an error is one safe line that names the file.
func FuzzRead(f *testing.F) {
	for _, text := range spellings(f) {
		f.Add([]byte(text))
	}
	f.Add([]byte(minimal + "cpu,k,5\n" + minimal + "cpu,k,\"2,174\"\ncpu,k,1.5"))
	f.Fuzz(func(t *testing.T, data []byte) {
		set, err := Read("in.csv", bytes.NewReader(data))
		if err != nil {
			if text := err.Error(); !strings.HasPrefix(text, "in.csv:") || Printable(text) != text {
				t.Fatalf("error %q", text)
			}
			return
		}
		for _, s := range set.Series {
			if s.Run == "" || s.Backend == "" || s.Workload == "" || s.Variant == "" || s.Size == 0 || len(s.Points) == 0 {
				t.Fatalf("series %v", s)
			}
			for _, p := range s.Points {
				if p.Reps == 0 || p.Round < 0 || p.HostNs < 0 || p.HostNs > maxTime || p.DeviceNs < 0 || p.DeviceNs > maxTime ||
					(math.IsNaN(p.HostNs) && (s.Name == "" || math.IsNaN(p.DeviceNs))) {
					t.Fatalf("point %v of %v", p, s)
				}
			}
		}
	})
}

func TestRowsAreThoseOfEncodingCSV(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.SliceOf(rapid.SampledFrom([]string{"a,b\n", ",\r\n", "\n", "\r\n", "\"x\ny\",z\n", "z,\"x\r\n\ny\"\n", "\"a,\"\"\",\n", "c"})).Draw(t, "rows")
		text := strings.Join(rows, "")
		want, buffered := newCSVReader(strings.NewReader(text), ','), bufio.NewReader(strings.NewReader(text))
		got := rowReader{text: buffered, quoted: newCSVReader(buffered, ',')}
		for {
			wantFields, wantErr := want.Read()
			fields, line, err := got.next()
			for len(fields) == 1 && fields[0] == "" {
				fields, line, err = got.next()
			}
			if wantErr != nil && err != nil {
				return
			}
			if wantErr != nil || err != nil {
				t.Fatalf("got %v, want %v", err, wantErr)
			}
			if wantLine, _ := want.FieldPos(0); !slices.Equal(fields, wantFields) || line != wantLine || got.offset() != want.InputOffset() {
				t.Fatalf("got %q at line %d, want %q at %d", fields, line, wantFields, wantLine)
			}
		}
	})
}
