package data

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"

	"vkperf/analyze"
	"vkperf/analyze/analyzetest"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

func csvRows(t *testing.T, r *verdict.Result) []map[string]string {
	t.Helper()
	return rowsOf(t, written(t, r, CSV))
}

func rowsOf(t *testing.T, text string) []map[string]string {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return lists.Map(records[1:], func(record []string) map[string]string {
		row := map[string]string{}
		for i, title := range records[0] {
			row[title] = record[i]
		}
		if len(row) != len(record) {
			t.Fatalf("a title repeats: %q", records[0])
		}
		return row
	})
}

func TestCSVHoldsNoFormula(t *testing.T) {
	for _, row := range csvRows(t, hostileRun("=1+1")) {
		for title, cell := range row {
			if strings.HasPrefix(title, "=") || strings.HasPrefix(cell, "=") {
				t.Errorf("%q is %q", title, cell)
			}
		}
	}
}

func TestBothCSVsHaveEveryVerdict(t *testing.T) {
	set, err := sample.ReadFiles([]string{"../../analyze/testdata/pipeline-vulkan.csv.gz", "../../analyze/testdata/h100-format1.csv.gz"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	r := verdict.Analyze(set, verdict.Options{})
	download := rowsOf(t, written(t, r, VerdictsCSV))
	series := lists.Filter(csvRows(t, r), func(row map[string]string) bool { return row["recommendation"] != "" })
	if len(r.Headlines) == 0 || len(download) != len(r.Headlines)+1 || len(series) != len(download) {
		t.Fatalf("%d kernels and a pipeline give %d and %d verdicts", len(r.Headlines), len(download), len(series))
	}
	for _, want := range download {
		if !slices.ContainsFunc(series, func(row map[string]string) bool {
			return row["workload"] == want["workload"] && row["variant"] == want["deciding_variant"] && row["reason"] == want["reason"] &&
				row["recommendation"] == want["recommendation"] && (row["size"] != want["deciding_size"] || row["host_median_ns"] == want["gpu_ns"])
		}) {
			t.Errorf("no series has the verdict %v", want)
		}
	}
	pipeline := download[len(download)-1]
	for title, want := range map[string]string{
		"workload": "preview", "params": "on=ggcc", "against": "on=cccc", "recommendation": "unsure", "leans": "split", "basis": "paced",
		"gpu_ns": "91", "cpu_ns": "99", "deciding_ratio": "1.08", "reason": "Unsure, leaning to convert and sharpen on the GPU",
	} {
		if !strings.HasPrefix(pipeline[title], want) {
			t.Errorf("%s is %q, which should begin with %q", title, pipeline[title], want)
		}
	}
}

func TestCSVHasParamsAndFactsAsColumns(t *testing.T) {
	lab := analyzetest.NewLab(1)
	c := lab.GPU("order", sample.Resident)
	c.Params = "layout=slab size=big"
	lab.Line(c, 0, 2, 1000)
	lab.Fact(lab.GPU("", ""), sample.FactDriver, "1.2")
	lab.Fact(c, "padded_input", "1024", "layout", "32x32")
	row := csvRows(t, verdict.Analyze(lab.Set, verdict.Options{}))[0]
	for title, want := range map[string]string{
		"size": "1000", "param_size": "big", "layout": "slab", "fact_layout": "32x32", "driver": "1.2", "padded_input": "1024",
		"verified": "true", "samples": "35", "host_mean_ns": "2000", "host_min_ns": "2000", "rate": "500000000", "device_median_ns": "",
	} {
		if got, ok := row[title]; !ok || got != want {
			t.Errorf("%s is %q, want %q", title, got, want)
		}
	}
}

func TestJSONHasTheContractsKeysAndNullForTheUnknown(t *testing.T) {
	lab := analyzetest.NewLab(1)
	lab.Rounds, lab.Samples = 1, 1
	lab.Time(lab.GPU(analyze.Dispatch, sample.Noop), 1, "", 1000)
	lab.Time(lab.GPU("k", sample.Resident), 1, "", 1000)
	var document map[string]any
	if err := json.Unmarshal([]byte(written(t, verdict.Analyze(lab.Set, verdict.Options{}), JSON)), &document); err != nil {
		t.Fatal(err)
	}
	for list, keys := range map[string]struct{ known, unknown string }{
		"series": {"run backend device workload params variant size name rounds samples verified software host_ns rate warnings", "device_ns bytes_per_s"},
		"floors": {"run backend device wait noop_ns", "empty_ns delta_ns per_dispatch_ns per_dispatch_barrier_ns"},
		"decisions": {"run backend device workload params variant size rate certain break_even_kind warnings",
			"baseline cpu_rate ratio ratio_lo ratio_hi band break_even break_even_lo break_even_hi margin cpu_margin"},
		"recommendations": {"run backend device workload params recommendation reason", "mixed_gain mixed_gain_lo mixed_gain_hi"},
	} {
		first := document[list].([]any)[0].(map[string]any)
		for key := range strings.FieldsSeq(keys.known) {
			if first[key] == nil {
				t.Errorf("%s has no %s", list, key)
			}
		}
		for key := range strings.FieldsSeq(keys.unknown) {
			if value, ok := first[key]; !ok || value != nil {
				t.Errorf("%s has %s = %v, want null", list, key, value)
			}
		}
	}
	if failures, ok := document["failures"].([]any); !ok || len(failures) != 0 || document["format"] != 1.0 {
		t.Errorf("failures = %v, format = %v", document["failures"], document["format"])
	}
}

func TestADeviceNameSurvivesEveryFormat(t *testing.T) {
	const name = "llvmpipe (LLVM 15.0.6, 256 bits)"
	r := hostileRun(name)
	var document struct{ Series []struct{ Device string } }
	if err := json.Unmarshal([]byte(written(t, r, JSON)), &document); err != nil || document.Series[0].Device != name {
		t.Errorf("JSON has %+v (%v)", document, err)
	}
	if got := csvRows(t, r)[0]["device"]; got != name {
		t.Errorf("CSV has %q", got)
	}
}

func written(t *testing.T, r *verdict.Result, write func(io.Writer, *verdict.Result) error) string {
	t.Helper()
	var out bytes.Buffer
	if err := write(&out, r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func hostileRun(text string) *verdict.Result {
	return verdict.Analyze(analyzetest.Hostile(text), verdict.Options{})
}

func TestOutputsDoNotDependOnRowOrder(t *testing.T) {
	lab := analyzetest.NoisyMachine()
	outputs := func() string {
		r := verdict.Analyze(lab.Set, verdict.Options{})
		return written(t, r, JSON) + written(t, r, CSV)
	}
	want := outputs()
	slices.Reverse(lab.Series)
	slices.Reverse(lab.Facts)
	for _, s := range lab.Series {
		slices.Reverse(s.Points)
	}
	if outputs() != want {
		t.Error("reversing the rows changed the output")
	}
}

func TestControlCharactersReachNoOutput(t *testing.T) {
	r := hostileRun("a\x1b[2J\u009b\u202e\x7f\rb")
	for _, write := range []func(io.Writer, *verdict.Result) error{JSON, CSV, VerdictsCSV} {
		if out := written(t, r, write); strings.ContainsAny(out, "\x1b\u009b\u202e\x7f\r") {
			t.Errorf("a control character got out:\n%q", out)
		}
	}
}

func TestANegativeFigureStaysANumber(t *testing.T) {
	s := newSheet(textColumn("name"), figureColumn("change"))
	s.add("-1", "-0.5")
	s.add("=a", "-x")
	var out strings.Builder
	if err := s.write(&out); err != nil || !strings.HasSuffix(out.String(), ",-0.5\n'=a,'-x\n") {
		t.Errorf("got %q, %v", out.String(), err)
	}
}
