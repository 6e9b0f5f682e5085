package sample

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const clean = `run,record,backend,device,workload,params,variant,size,round,at_us,reps,host_ns,device_ns,name,value
r1,fact,,,,,,,,,,,,format,1
r1,fact,,,,,,,,,,,,label,'=café
r1,fact,vulkan,"llvmpipe (LLVM 15.0.6, 256 bits)",,,,,,,,,,timer_resolution_ns,52.0833
r1,fact,,,blur,,,,,,,,,units_per_frame,32400
r1,sample,vulkan,"llvmpipe (LLVM 15.0.6, 256 bits)",blur,a=1 b=2,resident,32400,1,100,1,2174,1871,,
r1,sample,vulkan,"llvmpipe (LLVM 15.0.6, 256 bits)",blur,a=1 b=2,resident,32400,1,200,1,12000000,22871.25,,
r1,sample,cpu,A76,blur,,1-core,32400,1,300,4,6172310,,,
r1,sample,vulkan,"llvmpipe (LLVM 15.0.6, 256 bits)",blur,a=1 b=2,resident,32400,2,400,1,,900,pass0/scan,
r1,sample,vulkan,"llvmpipe (LLVM 15.0.6, 256 bits)",blur,a=1 b=2,resident,32400,2,500,1,2200,1900,,
`

const (
	minimal    = "backend,workload,host_ns\n"
	fullHeader = "run,record,backend,device,workload,params,variant,size,round,at_us,reps,host_ns,device_ns,name,value\n"
)

// describe gives a set as text, in which NaN equals NaN and the facts' order does not show.
func describe(set Set) string {
	var facts []string
	for _, fact := range set.Facts {
		facts = append(facts, fmt.Sprintf("%+v", fact))
	}
	slices.Sort(facts)
	return fmt.Sprintf("%+v\n%s\n%q", set.Series, strings.Join(facts, "\n"), set.Warnings)
}

func mustRead(t testing.TB, text string) Set {
	t.Helper()
	set, err := Read("in.csv", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func zipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text)) // a Buffer cannot fail
	_ = w.Close()
	return out.String()
}

// respelt writes clean again with another delimiter, after an edit of its rows.
func respelt(t testing.TB, delimiter rune, edit func(rows [][]string) [][]string) string {
	rows, err := csv.NewReader(strings.NewReader(clean)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	w := csv.NewWriter(&out)
	w.Comma = delimiter
	if err := w.WriteAll(edit(rows)); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func eachRow(edit func(row []string) []string) func([][]string) [][]string {
	return func(rows [][]string) [][]string {
		for i, row := range rows {
			rows[i] = edit(row)
		}
		return rows
	}
}

// cellsAs replaces whole cells, given in pairs.
func cellsAs(pairs ...string) func([][]string) [][]string {
	return eachRow(func(row []string) []string {
		for i, cell := range row {
			if at := slices.Index(pairs, cell); at%2 == 0 {
				row[i] = pairs[at+1]
			}
		}
		return row
	})
}

func spellings(t testing.TB) map[string]string {
	utf16 := func(order unicode.Endianness, text string) string {
		encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	lines := strings.SplitAfter(clean, "\n")
	head, tail := strings.Join(lines[:6], ""), strings.Join(lines[6:], "")
	semicolons := respelt(t, ';', cellsAs("22871.25", "22871,25", "52.0833", "52,0833"))
	return map[string]string{
		"BOM":                 byteOrderMark + clean,
		"UTF-16 LE with tabs": utf16(unicode.LittleEndian, respelt(t, '\t', cellsAs())),
		"UTF-16 BE in gzip":   zipped(utf16(unicode.BigEndian, clean)),
		"CRLF":                strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR CR LF":            strings.ReplaceAll(clean, "\n", "\r\r\n"),
		"CR":                  strings.ReplaceAll(clean, "\n", "\r"),
		"no last line end":    strings.TrimSuffix(clean, "\n"),
		"decimal commas":      semicolons,
		"facts left as text":  respelt(t, ';', cellsAs("22871.25", "22871,25")),
		"quoted commas":       respelt(t, ',', cellsAs("22871.25", "22871,25", "52.0833", "52,0833")),
		"exponents":           respelt(t, ',', cellsAs("12000000", "1.2E+07", "32400", "3.24e4")),
		"English thousands":   respelt(t, ',', cellsAs("2174", "2,174", "32400", "32,400", "12000000", "12,000,000")),
		"German thousands":    respelt(t, ';', cellsAs("2174", "2.174", "32400", "32.400", "22871.25", "22.871,25")),
		"French thousands":    respelt(t, ';', cellsAs("2174", "2\u202f174", "32400", "32 400", "22871.25", "22\u00a0871,25")),
		"pandas floats":       respelt(t, ',', cellsAs("32400", "32400.0", "1", "1.0", "2", "2.0")),
		"R's NA":              strings.Replace(clean, "6172310,,", "6172310,NA,", 1),
		"headings":            respelt(t, ',', cellsAs("host_ns", " Host (ns)", "backend", "BACK END", "at_us", "At us")),
		"letter case":         respelt(t, ',', cellsAs("cpu", "CPU", "sample", "Sample", "resident", "RESIDENT", "format", "Format")),
		"accents apart":       strings.Replace(clean, "é", "e\u0301", 1),
		"params unsorted":     strings.Replace(clean, "a=1 b=2", "b=2  a=1", 1),
		"padded with NULs":    respelt(t, ',', eachRow(func(row []string) []string { return strings.Split(strings.Join(row, "\x00\x00|")+"\x00", "|") })) + "\x00\x00\x00",
		"padded cells":        strings.NewReplacer(", 256", ", 256", ",", ",  ").Replace(clean),
		"columns reversed":    respelt(t, ',', eachRow(func(row []string) []string { slices.Reverse(row); return row })),
		"extra columns":       respelt(t, ',', eachRow(func(row []string) []string { return slices.Concat([]string{"x"}, row, []string{"y"}) })),
		"rows reversed":       respelt(t, ',', func(rows [][]string) [][]string { slices.Reverse(rows[1:]); return rows }),
		"empty rows":          "\n" + head + "\n,,,,,,,,,,,,,,\n \n" + tail + ",,\n\x1a",
		"title":               "Results of \"blur\", Monday\nsep=,\n\n" + clean,
		"repeated header":     head + fullHeader + tail,
		"title in between":    head + "Page 2\n" + fullHeader + tail,
		"gzip members":        zipped(head) + zipped(tail),
		"twice":               clean + byteOrderMark + clean,
		"twice in gzip":       zipped(clean) + zipped(clean),
		"twice, respelt":      clean + semicolons,
		"twice, glued":        strings.TrimSuffix(clean, "\n") + clean,
	}
}

func TestReadsTheCleanFile(t *testing.T) {
	gpu := Case{"r1", "vulkan", "llvmpipe (LLVM 15.0.6, 256 bits)", "blur", "a=1 b=2", Resident, 32400}
	want := Set{
		Series: []Series{
			{gpu, "", []Point{{1, 1, 100, 2174, 1871}, {1, 1, 200, 12e6, 22871.25}, {2, 1, 500, 2200, 1900}}},
			{Case{"r1", "cpu", "A76", "blur", "", OneCore, 32400}, "", []Point{{1, 4, 300, 6172310, notRecorded}}},
			{gpu, "pass0/scan", []Point{{2, 1, 400, notRecorded, 900}}},
		},
		Facts: []Fact{
			{Case{Run: "r1"}, 0, FactFormat, "1"},
			{Case{Run: "r1"}, 0, FactLabel, "=café"},
			{Case{Run: "r1", Backend: "vulkan", Device: gpu.Device}, 0, FactTimerResolution, "52.0833"},
			{Case{Run: "r1", Workload: "blur"}, 0, FactUnitsPerFrame, "32400"},
		},
	}
	if got := describe(mustRead(t, clean)); got != describe(want) {
		t.Errorf("got\n%s\nwant\n%s", got, describe(want))
	}
}

func TestSpellingsReadAsTheCleanFile(t *testing.T) {
	want := describe(mustRead(t, clean))
	for name, text := range spellings(t) {
		t.Run(name, func(t *testing.T) {
			if got := describe(mustRead(t, text)); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}

func TestDefaults(t *testing.T) {
	got := describe(mustRead(t, minimal+"cpu,k,30\nvulkan,k,2.5\ncpu,k,10\n"))
	want := describe(Set{Series: []Series{
		{Case{"in", "cpu", "", "k", "", OneCore, 1}, "", []Point{{1, 1, notRecorded, 30, notRecorded}, {1, 1, notRecorded, 10, notRecorded}}},
		{Case{"in", "vulkan", "", "k", "", Resident, 1}, "", []Point{{1, 1, notRecorded, 2.5, notRecorded}}},
	}})
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestOneMarkAndThreeDigits(t *testing.T) {
	for _, tc := range []struct {
		delimiter, first, second string
		want                     float64
	}{
		{",", "2.174", "5", 2.174},
		{"\t", "2.174", "5", 2.174},
		{";", "2,174", "5", 2.174},
		{";", "2,174", "1,000,000", 2174},
		{";", "2.174", "0.5", 2.174},
		{";", "2.174", "0,5", 2174},
		{"\t", "2,174", "0,500", 2.174},
		{",", `"2,174"`, "3.125", 2174},
	} {
		text := strings.ReplaceAll(minimal+"cpu,k,", ",", tc.delimiter) + tc.first + strings.ReplaceAll("\ncpu,k,", ",", tc.delimiter) + tc.second + "\n"
		if got := mustRead(t, text).Series[0].Points[0].HostNs; got != tc.want {
			t.Errorf("%q: got %v, want %v", text, got, tc.want)
		}
	}
}

func TestLongSeriesKeepsItsOrder(t *testing.T) {
	const samples = 2*blockPoints + 10
	text := "backend;workload;host_ns\n"
	for i := range samples {
		text += fmt.Sprintf("cpu;k;1.%03d\n", i%1000)
	}
	points := mustRead(t, text+"vulkan;k;0,5\n").Series[0].Points
	for i := range samples {
		if want := float64(1000 + i%1000); points[i].HostNs != want {
			t.Fatalf("sample %d is %v, want %v", i, points[i].HostNs, want)
		}
	}
}

func TestLargeSizesAreExact(t *testing.T) {
	for text, want := range map[string]uint64{
		"2147483648": 1 << 31, "4294967297": 1<<32 + 1, "4611686018427387905.0": 1<<62 + 1, "4.611686018427387905e18": 1<<62 + 1, "010": 10,
	} {
		if got := mustRead(t, "size,"+minimal+text+",cpu,k,1\n").Series[0].Size; got != want {
			t.Errorf("%s: got %d, want %d", text, got, want)
		}
	}
}

func TestErrorsNameLineAndCause(t *testing.T) {
	const row = "cpu,k,5\n"
	for text, want := range map[string]string{
		"":                             "in.csv: the file is empty",
		minimal:                        "in.csv: there is no whole row",
		"t\nbackend,workload,ms\n":     "in.csv:2: the header has no column called host_ns",
		"PK\x03\x04":                   "in.csv: this is a zip archive",
		"b\x00a\x00":                   "in.csv:1: this is not text",
		"host ns," + minimal:           "in.csv:1: there are two columns called host_ns",
		zipped(minimal) + minimal:      "the gzip data is damaged",
		minimal + "cpu,k,2,174\n":      `in.csv:2: the row has 4 cells and the header 3; if "2,174" is one number`,
		minimal + "cpu,k,2,174":        "in.csv:2: the row has 4 cells",
		minimal + "cpu,a,b,5\n":        "in.csv:2: the row has 4 cells and the header 3; put quotes",
		minimal + "cpu,5\n" + row:      "in.csv:2: the row has 2 cells",
		minimal + "note\n" + row:       "in.csv:2: the row has 1 cells",
		minimal + "cpu,k,\"2,174\"\n":  `in.csv:2: "2,174" is ambiguous`,
		minimal + row + "cpu,k,-5\n":   `in.csv:3: host_ns "-5" is negative`,
		minimal + "cpu,k,NaN\n":        `in.csv:2: host_ns "NaN" is not a number`,
		minimal + "cpu,k,Inf\n":        "is not a number",
		minimal + "cpu,k,0x10\n":       "is not a number",
		minimal + "cpu,k,5 ms":         "is not a number",
		minimal + "cpu,k,1.2.3\n":      "is not a number",
		minimal + "cpu,k,1e999\n":      "is above the limit",
		minimal + "cpu,k,\n":           "in.csv:2: host_ns is missing",
		minimal + ",k,5\n":             "in.csv:2: backend is missing",
		minimal + "cpu,,5\n":           "in.csv:2: workload is missing",
		minimal + "cpu,caf\xe9,5\n":    "in.csv:2: workload \"caf\\xe9\" is not UTF-8",
		minimal + "cpu,k,\x1b[2J\n":    `host_ns "\x1b[2J"`,
		minimal + "cpu,\"k,5\n" + row:  "in.csv:2: a quote is out of place",
		minimal + "cpu,\"k,5\ncpu,k,5": "in.csv:2: a quote is out of place",

		minimal + "cpu,k,1.5\ncpu,k,\"1,5\"\n":              "in.csv:3: host_ns \"1,5\" does not fit",
		"backend;workload;host_ns\ncpu;k;2.174\n":           `in.csv:2: "2.174" is ambiguous`,
		"size;backend;workload;host_ns\n1.000;cpu;k;5\n":    `in.csv:2: size "1.000" is ambiguous`,
		"size," + minimal + "1.5," + row:                    "is not a whole number",
		"size," + minimal + "0," + row:                      "must be at least 1",
		"size," + minimal + "18446744073709551616," + row:   "is above the limit of 18446744073709551615",
		"reps," + minimal + "4294967296," + row:             "is above the limit of 4294967295",
		"reps," + minimal + "0," + row:                      "must be at least 1",
		"params," + minimal + "fast," + row:                 "are not key=value pairs",
		"params," + minimal + "a=1 a=2," + row:              "two values",
		"record," + minimal + "total," + row:                "is neither sample nor fact",
		fullHeader + "r,sample,cpu,,k,,,,,,,2,174,,,\n":     `in.csv:2: the row has 16 cells and the header 15; if "2,174"`,
		fullHeader + "r,sample,cpu,,k,,,,,,,,174,,\n":       "in.csv:2: host_ns is missing",
		fullHeader + "r,fact,,,,,,,,,,,,format,2\n":         "in.csv:2: format \"2\" is not the format 1",
		fullHeader + "r,fact,,,,,,,,,,,,verified,no\n":      "is neither ok nor failed",
		fullHeader + "r,fact,,,,,,,,,,,,units_per_frame,\n": "is not a number",
	} {
		if _, err := Read("in.csv", strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestWarnsOfLikelySlips(t *testing.T) {
	for text, want := range map[string]string{
		"iterations," + minimal + "100,cpu,k,5\n":                                                       `in.csv:1: the column "iterations" is ignored; if it holds reps`,
		minimal + "cpu,blur,5\ncpu.,blur,5\n":                                                           `"cpu" and "cpu." are kept apart`,
		minimal + "cpu,blur,5\nvulkan,Blur,5\n":                                                         `"blur" and "Blur" are kept apart`,
		minimal + "cpu,k,5\n" + minimal + "cpu,k,6\n":                                                   "are read as one run",
		"record,backend,workload,host_ns,name,value\nfact,vulkan,,,type,sofware\nsample,vulkan,k,5,,\n": `in.csv:2: type "sofware" has no effect`,
	} {
		if got := mustRead(t, text).Warnings; len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("%q: got %q, want %s", text, got, want)
		}
	}
}

// samplesByRun gives each run's name and count of samples, in order.
func samplesByRun(set Set) string {
	var runs []string
	counts := map[string]int{}
	for _, s := range set.Series {
		if counts[s.Run] == 0 {
			runs = append(runs, s.Run)
		}
		counts[s.Run] += len(s.Points)
	}
	for i, run := range runs {
		runs[i] = fmt.Sprintf("%s:%d", run, counts[run])
	}
	return strings.Join(runs, ", ")
}

func TestRunsAcrossFiles(t *testing.T) {
	const (
		one   = minimal + "vulkan,k,5\ncpu,k,7\n"
		other = minimal + "vulkan,k,6\ncpu,k,7\n"
		named = "run," + minimal
	)
	lines := strings.SplitAfter(clean, "\n")
	started := clean + "r1,fact,,,,,,,,,,,,started,2027-01-02T00:00:00Z\n"
	for _, tc := range []struct {
		name  string
		files []string // pairs of path and content
		want  string
	}{
		{"one base name", []string{"a/run.csv", one, "b/run.csv", other}, "a/run:2, b/run:2"},
		{"one base and folder name", []string{"a/x/run.csv", one, "b/x/run.csv.gz", zipped(other)}, "x/run:2, x/run #2:2"},
		{"a copy", []string{"a.csv", one, "b.csv", one}, "a:2"},
		{"one file begins the other", []string{"a.csv", one, "b.csv", one + "cpu,k,8\n"}, "a:2, b:3"},
		{"joined with no run column", []string{"a.csv", one + other}, "a:2, a #2:2"},
		{"a file named as another's run", []string{"r1.csv", one, "b.csv", clean}, "r1 #2:2, r1:5"},
		{"joined runs", []string{"a.csv", clean + strings.ReplaceAll(clean, "r1", "r2")}, "r1:5, r2:5"},
		{"a cut copy first", []string{"a.csv", strings.Join(lines[:7], ""), "b.csv", clean}, "r1:5"},
		{"a run in two files", []string{"a.csv", named + "1,vulkan,k,5\n", "b.csv", named + "1,cpu,k,5\n"}, "1:2"},
		{"one id for two runs", []string{"a.csv", named + "1,cpu,k,5\n", "b.csv", named + "1,cpu,k,6\n"}, "1:1, 1 #2:1"},
		{"twice with no header between", []string{"a.csv", started + strings.TrimPrefix(started, fullHeader)}, "r1:5"},
		{"equal samples are not copies", []string{"a.csv", named + "1,cpu,k,5\n1,cpu,k,5\n" + named + "1,cpu,k,5\n"}, "1:3"},
		{"standard input", []string{Stdin, one, Stdin, ""}, "stdin:2"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			var paths []string
			for file := range slices.Chunk(tc.files, 2) {
				paths = append(paths, file[0])
				if err := os.MkdirAll(filepath.Dir(file[0]), 0o755); err != nil {
					t.Fatal(err)
				}
				if err := os.WriteFile(file[0], []byte(file[1]), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			set, err := ReadFiles(paths, strings.NewReader(tc.files[1]))
			if got := samplesByRun(set); err != nil || got != tc.want {
				t.Errorf("got %s (%v), want %s", got, err, tc.want)
			}
		})
	}
}

func TestFactsWithNoRunStayInTheirFile(t *testing.T) {
	const header = "run,backend,workload,host_ns,name,value\n"
	set := mustRead(t, header+",,,,verified,ok\na,cpu,k,5,,\nb,cpu,k,6,,\n"+header+"c,cpu,k,7,,\n")
	want := []Fact{{Case{Run: "a"}, 0, FactVerified, VerifiedOK}, {Case{Run: "b"}, 0, FactVerified, VerifiedOK}}
	if !slices.Equal(set.Facts, want) {
		t.Errorf("got %v, want %v", set.Facts, want)
	}
}

func TestReadsRealFiles(t *testing.T) {
	const data = "../../analyze/testdata/"
	set, err := ReadFiles([]string{data + "h100-a.csv.gz", data + "h100-b.csv.gz", data + "./h100-a.csv.gz", data + "pi5-published.csv"}, nil)
	if got := samplesByRun(set); err != nil || got != "rh100a:7175, rh100b:7175, pi5-published:12" || len(set.Warnings) > 0 {
		t.Errorf("got %s, %v, warnings %q", got, err, set.Warnings)
	}
}

// The file is one that collect wrote, and must never be made again: users keep
// such files. The figures are those of Python's csv module.
func TestReadsFormat1AsCollectWroteIt(t *testing.T) {
	set, err := ReadFiles([]string{"testdata/format1.csv.gz"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var reps, hostNs, deviceNs float64
	for _, s := range set.Series {
		for _, p := range s.Points {
			reps += float64(p.Reps)
			if p.HostNs > 0 {
				hostNs += p.HostNs
			}
			if p.DeviceNs > 0 {
				deviceNs += p.DeviceNs
			}
		}
	}
	got := fmt.Sprintf("%s, %d series, %d facts, %.0f reps, %.0f and %.0f ns, %q", samplesByRun(set), len(set.Series), len(set.Facts), reps, hostNs, deviceNs, set.Warnings)
	if want := "reaac130e:85, 17 series, 46 facts, 26583 reps, 534310310 and 11093798 ns, []"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func BenchmarkRead(b *testing.B) {
	const samples, perRound = 100_000, 100
	text := []byte(fullHeader)
	for i := range samples {
		text = fmt.Appendf(text, "r7c1e09ab,sample,vulkan,NVIDIA H100 80GB HBM3,vp9-mc,,resident,%d,%d,%d,1,%d,%d,,\n",
			1+i/perRound%100, 1+i/perRound/100, 50*i, 48000+i*i%997, 2000+i*i%991)
	}
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Read("in.csv", bytes.NewReader(text)); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*samples), "ns/sample")
}

func TestAFactAboutAMisspeltWorkloadGetsAWarning(t *testing.T) {
	set := mustRead(t, "backend,workload,host_ns,name,value\ncpu,blur,5,,\n,Blur,,units_per_frame,100\n")
	if len(set.Warnings) != 1 || !strings.HasPrefix(set.Warnings[0], `"blur" and "Blur" are kept apart`) {
		t.Errorf("got %q", set.Warnings)
	}
}
