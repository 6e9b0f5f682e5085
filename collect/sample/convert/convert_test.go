package convert

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"vkperf/collect/sample"
	"vkperf/collect/sample/foreign"
)

// An example is files called 1.txt, 2.txt and so on, and how they are imported.
type example struct {
	name    string
	texts   []string
	as      string // rules between semicolons
	size    string
	options Options
	want    string // as describe gives it, or part of the error
}

// run imports, writes the sample file and reads it again, as a user's next command would.
func (e example) run() (sample.Set, error) {
	var files []*foreign.File
	for i, text := range e.texts {
		f, err := foreign.Read(fmt.Sprintf("%d.txt", i+1), strings.NewReader(text), e.size)
		if err != nil {
			return sample.Set{}, err
		}
		files = append(files, f)
	}
	for text := range strings.SplitSeq(e.as, ";") {
		rule, err := ParseRule(text)
		if err != nil {
			return sample.Set{}, err
		}
		e.options.Rules = append(e.options.Rules, rule)
	}
	result, err := Convert(files, e.options)
	if err != nil {
		return sample.Set{}, err
	}
	var written bytes.Buffer
	if err := sample.NewWriter(&written, false).Write(result.Set); err != nil {
		return sample.Set{}, err
	}
	return sample.Read("out.csv", &written)
}

// describe gives a sorted line for each case: its name, each sample's ns an execution, and its telling facts.
func describe(set sample.Set) string {
	lines := map[sample.Case]string{}
	for _, s := range set.Series {
		for _, p := range s.Points {
			lines[s.Case] += fmt.Sprintf(" %.6g", p.HostNs/float64(p.Reps))
			if !math.IsNaN(p.DeviceNs) && p.DeviceNs != p.HostNs {
				lines[s.Case] += fmt.Sprintf("/%.6g", p.DeviceNs/float64(p.Reps))
			}
			if p.Round > 1 {
				lines[s.Case] += fmt.Sprint("@", p.Round)
			}
		}
	}
	for _, f := range set.Facts {
		if f.Size > 0 && f.Name != sample.FactSource {
			lines[f.Case] += " " + f.Name + "=" + f.Value
		}
	}
	var all []string
	for c, line := range lines {
		all = append(all, strings.Join(strings.Fields(fmt.Sprintln(c.Workload, c.Variant, c.Device, c.Params, c.Size)), " ")+":"+line)
	}
	slices.Sort(all)
	return strings.Join(all, "\n")
}

func check(t *testing.T, examples ...example) {
	t.Helper()
	for _, e := range examples {
		set, err := e.run()
		if want := strings.TrimSpace(strings.ReplaceAll(e.want, "\t", "")); err != nil || describe(set) != want {
			t.Errorf("%s: %v\ngot\n%s\nwant\n%s", e.name, err, describe(set), want)
		}
	}
}

func checkErrors(t *testing.T, examples ...example) {
	t.Helper()
	for _, e := range examples {
		if set, err := e.run(); err == nil || !strings.Contains(err.Error(), e.want) {
			t.Errorf("%s: got %v, want %s\n%s", e.name, err, e.want, describe(set))
		}
	}
}

// console makes Google Benchmark's output of "NAME NS" pairs.
func console(results ...string) []string {
	var text strings.Builder
	for _, result := range results {
		at := strings.LastIndexByte(result, ' ')
		fmt.Fprintf(&text, "%s  %s ns  1 ns  10\n", result[:at], result[at:])
	}
	return []string{text.String()}
}

const bothSides = "1-core=cpu;resident=gpu"

func TestNamesBecomeWorkloadsAndParams(t *testing.T) {
	check(t,
		example{name: "two jobs", as: bothSides, texts: console("BM_sort_cpu/8 1", "BM_sort_gpu/8 2", "BM_scan_cpu/8 3", "BM_scan_gpu/8 4", "BM_scan_gpu_tiled/8 5"), want: `
			scan 1-core 8: 3
			scan resident series=scan 8: 4
			scan resident series=scan_tiled 8: 5
			sort 1-core 8: 1
			sort resident 8: 2`},
		example{name: "a job with no CPU version", as: bothSides, texts: console("SortCPU/8 1", "SortGPU/8 2", "ScanGPU/8 4"), want: `
			Scan resident 8: 4
			Sort 1-core 8: 1
			Sort resident 8: 2`},
		example{name: "the narrower pattern wins", as: bothSides + ";roundtrip=copies", texts: console("f_cpu/8 1", "f_gpu/8 2", "f_gpu_copies/8 3"), want: `
			f 1-core 8: 1
			f resident 8: 2
			f roundtrip 8: 3`},
		example{name: "the side is an argument", as: bothSides, texts: console("f<CPU, long int>/random_8 1", "f<GPU, long int>/random_8 2", "f<GPU, long int>/sorted_8 3"), want: `
			f 1-core case=random type=long_int 8: 1
			f resident case=random type=long_int 8: 2
			f resident case=sorted type=long_int 8: 3`},
		example{name: "a pattern keeps a shared argument", as: "1-core=cpu;resident=gpu<int>", texts: console("f_cpu<int>/8 1", "f_cpu<long>/8 2", "f_gpu<int>/8 3"), want: `
			f 1-core type=int 8: 1
			f 1-core type=long 8: 2
			f resident type=int 8: 3`},
		example{name: "one position with two meanings", as: "all-cores=cpu;resident=gpu", size: "1", texts: console("f_cpu/8/4 1", "f_gpu/8/128 2", "f_gpu/8/256 3"), want: `
			f all-cores cpu_arg=4 8: 1
			f resident arg=128 8: 2
			f resident arg=256 8: 3`},
		example{name: "one meaning in two positions", as: bothSides, texts: console("f_cpu<int>/8 1", "f_cpu<long>/8 2", "f_gpu<Tiled, long>/8 3"), want: `
			f 1-core type2=int 8: 1
			f 1-core type2=long 8: 2
			f resident type=Tiled type2=long 8: 3`},
		example{name: "a product", as: "resident=f", size: "w*h", texts: console("f/w:4/h:3/threads:2 1"), want: "f resident threads=2 12: 1"},
		example{name: "sizes in titles", as: "1-core=Sort", texts: console("Sort10 1", "Sort1K 2", "Sort8x8 3"), want: "Sort 1-core 1024: 2\nSort 1-core 10: 1\nSort 1-core 64: 3"},
		example{name: "types in titles", as: "1-core=Sort32", texts: console("Sort32 1", "Sort64 2"), want: "Sort32 1-core 1: 1"},
		example{name: "the side is the file", as: "1-core=1.txt;resident=2.txt:f", texts: append(console("f/8 1"), console("f/8 2")...), want: "f 1-core 8: 1\nf resident 8: 2"},
		example{name: "medians alone", as: "resident=f", texts: console("f/8/real_time_median 1", "f/8/real_time_stddev 2"), want: "f resident 8: 1"},
		example{name: "merely called mean", as: "resident=f_mean", texts: console("f/8 1", "f_mean/8 2", "f_median/8 3"), want: "f_mean resident 8: 2"},
	)
}

func TestFilesAreRoundsOnlyIfTheUserSaysSo(t *testing.T) {
	texts := slices.Concat(console("gpu/8 1", "gpu/8 2"), console("cpu/8 3"), console("gpu/8 4"), console("cpu/8 5"))
	check(t,
		example{name: "pooled", as: bothSides, texts: texts, want: "1 1-core 8: 3 5\n1 resident 8: 1 2 4"},
		example{name: "separate", as: bothSides, texts: texts, options: Options{SeparateRuns: true}, want: "1 1-core 8: 3 5@2\n1 resident 8: 1 2 4@2"},
	)
}

func TestClocks(t *testing.T) {
	texts := console("cpu/8/manual_time 1", "gpu/8/manual_time 2", "gpu/16 3")
	manual, wall := console("cpu/8/manual_time 1", "gpu/8/manual_time 2")[0], "n,cpu_ns,gpu_ns\n8,1,2\n"
	const host, device = "1 1-core 8: 1\n1 resident 8: 2", "1 1-core 8: 1\n1 resident 8: 2 timed_by=device"
	check(t,
		example{name: "manual", as: bothSides, texts: []string{manual}, want: device},
		example{name: "manual by the host", as: bothSides, texts: []string{manual}, options: Options{Clock: HostClock}, want: host},
		example{name: "table", as: bothSides, texts: []string{wall}, want: host},
		example{name: "table by the device", as: bothSides, texts: []string{wall}, options: Options{Clock: DeviceClock}, want: device},
	)
	checkErrors(t, example{name: "both", as: bothSides, texts: texts, want: "gpu/*/manual_time, gpu/* would become one series"})
}

func TestNothingIsGuessed(t *testing.T) {
	checkErrors(t,
		example{name: "variant", as: "gpu=gpu", texts: console("gpu/8 1"), want: "one of resident, roundtrip, 1-core, all-cores"},
		example{name: "no match", as: "resident=cuda", texts: console("gpu/8 1"), want: "--as resident=cuda matches no series"},
		example{name: "two rules", as: bothSides, texts: console("gpu_to_cpu/8 1"), want: "both match gpu_to_cpu/*"},
		example{name: "which size", as: "resident=f", texts: console("f/8/1 1", "f/16/2 1"), want: "--size 1 (8 to 16) or --size 2 (1 to 2)"},
		example{name: "only the block varies", as: "resident=f", texts: console("f/4096/64 1", "f/4096/128 1"), want: "say which is the size"},
		example{name: "which pairs", as: bothSides, texts: console("cpu_a/8 1", "cpu_b/8 1", "gpu_c/8 1", "gpu_d/8 1"), want: "cannot tell which CPU series"},
		example{name: "one run twice", as: "resident=f", texts: append(console("f/8 1"), console("f/8 1")...), options: Options{SeparateRuns: true}, want: "are not separate runs"},
		example{name: "no times", as: "resident=f", texts: console("f/8 0.000"), want: "have no times"},
	)
}

func TestABenchmarksOwnParamsAreNotWaysOfRunning(t *testing.T) {
	set, err := example{as: "resident=f", texts: console("f/8/memory:pinned 1")}.run()
	if err != nil || !slices.ContainsFunc(set.Facts, func(f sample.Fact) bool { return f.Name == sample.FactOwnParams && f.Value == "memory" }) {
		t.Error(err, set.Facts)
	}
}
