package convert

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"vkperf/gpu/testenv"
)

func TestRealGoogleBenchmark(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("/usr/include/benchmark/benchmark.h"); err != nil {
		testenv.Missing(t, "libbenchmark-dev")
	}
	program := filepath.Join(t.TempDir(), "google")
	testenv.Output(t, exec.Command(testenv.Tool(t, "c++"), "-o", program, "testdata/google.cc", "-lbenchmark", "-lpthread"))
	measured := regexp.MustCompile(`(1-core type=float 1000:)( [1-9]\S*)+`)
	for flags, samples := range map[string]int{
		"--benchmark_color=true":    1,
		"--benchmark_repetitions=3": 3,
		"--benchmark_repetitions=3 --benchmark_report_aggregates_only=true": 1,
	} {
		for _, format := range []string{"console", "json", "csv"} {
			output, err := exec.Command(program, append(strings.Fields(flags), "--benchmark_format="+format)...).CombinedOutput()
			if err != nil {
				t.Fatal(err, string(output))
			}
			set, err := example{as: bothSides, texts: []string{string(output)}}.run()
			want := `scale 1-core type=float 1000: measured` + "\n" + `scale 1-core type=float 3000: error=too large, by "NaN"`
			for _, c := range [][3]string{{"double", "1000", " 10000"}, {"double", "2000", " 18000"}, {"float", "1000", " 6000"}, {"float", "2000", " 10000"}} {
				want += fmt.Sprintf("\nscale resident type=%s %s:%s timed_by=device", c[0], c[1], strings.Repeat(c[2], samples))
			}
			if got := measured.ReplaceAllString(describe(set), "$1 measured"); err != nil || got != want {
				t.Errorf("%s %s: %v\ngot\n%s\nwant\n%s\nfrom\n%s", format, flags, err, got, want, output)
			}
		}
	}
}

func TestRealGoTest(t *testing.T) {
	t.Parallel()
	program := filepath.Join(t.TempDir(), "gobench")
	testenv.Output(t, exec.Command("go", "test", "-c", "-o", program, "./testdata/gobench"))
	for flags, want := range map[string]string{
		"-test.cpu=4 -test.count=2": `
			Scale 1-core order=random 1024: 1500 1500
			Scale 1-core order=random 2048: 3000 3000
			Scale resident order=random 1024: 250.5 250.5
			Scale resident order=random 2048: 501 501
			Scale resident order=random 3072: error=the benchmark failed`,
		"-test.cpu=1 -test.v": `
			Scale 1-core order=random 1024: 1500
			Scale 1-core order=random 2048: 3000
			Scale 1-core order=random 3072: skipped=the benchmark was skipped
			Scale resident order=random 1024: 250.5
			Scale resident order=random 2048: 501
			Scale resident order=random 3072: error=the benchmark failed`,
		"-test.cpu=1,2 -test.bench=Scale/././n=1K": `
			Scale 1-core gomaxprocs=1 order=random 1024: 1500
			Scale 1-core gomaxprocs=2 order=random 1024: 1500
			Scale resident gomaxprocs=1 order=random 1024: 250.5
			Scale resident gomaxprocs=2 order=random 1024: 250.5`,
	} {
		output, _ := exec.Command(program, strings.Fields("-test.bench=. -test.benchtime=3x "+flags)...).Output() // one benchmark fails
		text := regexp.MustCompile(`(?m)^cpu: .*$`).ReplaceAllString(string(output), "")
		check(t, example{name: flags + "\n" + text, as: bothSides, texts: []string{text}, want: want})
	}
}

// The figures in the nvbench and HotSort files are invented, and their layout is the tools'.

func nvbenchState(device int, elements, summaries string) string {
	var list []string
	for pair := range strings.FieldsSeq(summaries) {
		tag, value, _ := strings.Cut(pair, "=")
		list = append(list, fmt.Sprintf(`{"tag": "nv/%s", "data": [{"name": "value", "type": "float64", "value": "%s"}]}`, tag, value))
	}
	return fmt.Sprintf(`{"device": %d, "is_skipped": %t, "skip_reason": "No room.", "summaries": [%s], "axis_values": [
		{"name": "T{ct}", "type": "string", "value": "I32"}, {"name": "Block", "type": "int64", "value": "256"},
		{"name": "Elements{io}", "type": "int64", "value": "%s"}]}`, device, summaries == "", strings.Join(list, ","), elements)
}

func TestNVBench(t *testing.T) {
	json := fmt.Sprintf(`{"devices": [{"id": 0, "name": "G", "sm_version": 900}, {"id": 1, "name": "G"}], "benchmarks": [
		{"name": "sum_gpu", "states": [%s, %s, %s]}, {"name": "sum_cpu", "states": [%s]}]}`,
		nvbenchState(0, "16", "cold/sample_size=10 cold/time/cpu/mean=9e-6 cold/time/gpu/mean=4e-6 batch/time/gpu/mean=2e-6"),
		nvbenchState(0, "32", ""), nvbenchState(1, "16", "batch/time/gpu/mean=3e-6"),
		nvbenchState(0, "16", "cold/time/cpu/mean=5e-6 cold/time/gpu/mean=1e-6"))
	check(t,
		example{name: "JSON", as: bothSides, texts: []string{json}, want: `
			sum 1-core Block=256 T=I32 16: 5000
			sum resident G #2 Block=256 T=I32 16: 3000 timed_by=device
			sum resident G Block=256 T=I32 16: 9000/4000
			sum resident G Block=256 T=I32 32: skipped=No room.`},
		example{name: "CSV, where a later benchmark's axes follow the summaries", as: bothSides, want: `
			sum 1-core Order=up 16: 5000
			sum 1-core Order=up 32: 6000
			sum resident G 16: 9000/4000
			sum resident G 32: skipped=the benchmark gave no reason`, texts: []string{`
Benchmark,Device,Device Name,Size (pow2),Size,Skipped,Touched,Samples,CPU Time (sec),Noise,GPU Time (sec),Noise,Samples,Batch GPU (sec),Items,Order,Peak
sum_gpu,0,G,2^4,16,No,7,10,9e-06,0.1,4e-06,0.1,20,2e-06,,,
sum_gpu,0,G,2^5,32,Yes,,,,,,,,,,,
sum_cpu,0,G,,,No,7,10,5e-06,0.1,1e-06,0.1,,,16,up,64
sum_cpu,0,G,,,No,7,10,6e-06,0.1,1e-06,0.1,,,32,up,128
`}})
	checkErrors(t,
		example{name: "cut off", as: bothSides, texts: []string{json[:len(json)/2]}, want: "1.txt:1: the JSON that starts here is cut off"},
		example{name: "damaged", as: bothSides, texts: []string{strings.Replace(json, `"sum_gpu",`, `"sum_gpu"`, 1)}, want: "1.txt:2: the JSON is damaged"})
}

func TestHotSort(t *testing.T) {
	check(t, example{as: bothSides, want: `
		sort 1-core type=uint 1024: 34133.3
		sort 1-core type=uint 2048: 80000
		sort resident Some GPU, rev 2 layout=linear type=uint 1024: 12400.1 verified=ok timed_by=device
		sort resident Some GPU, rev 2 layout=linear type=uint 2048: 20000 verified=failed timed_by=device
		sort resident Some GPU, rev 2 layout=slab type=ulong 4096: 50000 timed_by=device`, texts: []string{`
Device, Driver, Type, Slab/Linear, Verified?, Keys, Keys Padded In, Keys Padded Out, CPU Algorithm, CPU Msecs, CPU Mkeys/s, Trials, Avg. Msecs, Min Msecs, Max Msecs, Avg. Mkeys/s, Max. Mkeys/s
Some GPU, rev 2, 1.2.3.4, uint, linear,   OK  ,     1024,     1024,     1024, CPU, std::sort(),      0.03,  30.00, GPU,       100,   0.012,   0.011,   0.015,  82.58,  93.09
Some GPU, rev 2, 1.2.3.4, uint, linear, *FAIL*,     2048,     2048,     2048, CPU, std::sort(),      0.08,  25.60, GPU,       100,   0.020,   0.019,   0.025, 999.99, 999.99
Some GPU, rev 2, 1.2.3.4, ulong, slab, UNVERIFIED,  4096,     4096,     4096, CPU, UNVERIFIED,       0.00,   0.00, GPU,       100,   0.050,   0.049,   0.055,  81.92,  83.59
`}})
}

func TestASizeIsNotTakenForGOMAXPROCS(t *testing.T) {
	check(t, example{name: "one processor", as: "1-core=Sort", want: "Sort 1-core 1024: 7\nSort 1-core 64: 5",
		texts: []string{"BenchmarkSort/size-64 10 5 ns/op\nBenchmarkSort/size-1024 10 7 ns/op\n"}})
}
