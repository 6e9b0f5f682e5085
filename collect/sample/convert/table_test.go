package convert

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTablesAsPeopleMakeThem(t *testing.T) {
	const want = "1 1-core 1024: 1.5e+06\n1 1-core 4096: 2.174e+09\n1 resident 1024: 250000\n1 resident 4096: 1.125e+06"
	for name, text := range map[string]string{
		"plain":              "n,cpu_ms,gpu_ms\n1024,1.5,0.25\n4096,2174,1.125\n",
		"comments":           "# blur, 3, 5\n# gcc 12\n\nsize,CPU (ms),GPU + transfer [ms]\n# warm, cached, fast\n1024,1.5,0.25\n\n4096,2174,1.125\nThe end\n",
		"commented header":   "# n,cpuMs,gpuMs\n1.024e+03,1.5e+00,2.5e-01\n4.096e+03,2.174e+03,1.125e+00",
		"German":             "\ufeffMessung;;\r\nN;CPU (ms);GPU (ms)\r\n1.024;1,5;0,25\r\n4.096;2.174;1,125\r\n;;\r\n",
		"grouped":            "n,cpu ms,gpu ms\n\"1,024\",1.5,.25\n\"4,096\",\"2,174\",1.125\n",
		"two units":          "elements\tcpu time/s\tgpu_µs_median\n1K\t0.0015\t250\n2^12\t2.174\t1125\n",
		"units in cells":     "| Size | CPU | GPU |\n|---:|---|---|\n| 32x32 | 1.5 ms | 250us |\n| 64×64 | 2.174 s | 1.125 ms |\n",
		"aligned":            "   n    CPU (ms)   GPU (ms)\n-----  ---------  --------\n1024   1.5   0.25\n4096   2174  1.125\n",
		"single spaces":      "# n cpu_ms gpu_ms\n1024 1.5 0.25\n4096 2174 1.125\n",
		"other columns":      ",label,block,N,cpu_ms,gpu_ms,gpu_std_ms,gpu_speedup,gpu GB/s\n0,small,64,1024,1.5,0.25,0.1,6x,3\n1,large,64,4096,2174,1.125,0.1,1932x,4\n",
		"size last":          "gpu_ms,cpu_ms,pixels\n0.25,1.5,1024\n1.125,2174,4096\n",
		"a row for each":     "impl,size,run,time_ms\ncpu,1024,1,1.5\ngpu,1024,1,0.25\ncpu,4096,1,2174\ngpu,4096,1,1.125\n",
		"a row of units":     "Blur,,\nn,cpu,gpu\n,ms,(ms)\n1024,1.5,0.25\n4096,2174,1.125\n",
		"full width":         "n,cpu（ms）,gpu（ms）\n１０２４,1.5,0.25\n4096,2174,1.125\n",
		"bold and spreads":   "| n | CPU | GPU |\n|---|---|---|\n| 1024 | 1.5 ± 0.1 ms | **0.25 ms** |\n| 4096 | 2.174 s +/- 20 ms | `1.125ms ± 2%` |\n",
		"exponents":          "log2(n),cpu_ms,gpu_ms\n10,1.5,0.25\n12,2174,1.125\n",
		"a column of units":  "impl,n,time,unit\ncpu,1024,1.5,ms\ngpu,1024,250,us\ncpu,4096,2.174,s\ngpu,4096,1.125,ms\n",
		"gaps":               "n,cpu_ms,gpu_ms\n1024,1.5,NA\n1024,-,0.25\nn,cpu_ms,gpu_ms\n4096,2174,1.125\n8192,,nan\n",
		"a bad other column": "n,cpu_ms,gpu_ms,numba_ms\n1024,1.5,0.25,3\n4096,2174,1.125,OOM\n",
	} {
		check(t, example{name: name, as: bothSides, texts: []string{text}, want: want})
	}
}

func TestATablesOtherColumns(t *testing.T) {
	check(t,
		example{name: "a round thousand", as: "1-core=cpu", texts: []string{"n;cpu_ns\n1.000;2\n10.000;2,5\n"}, want: "1 1-core 10000: 2.5\n1 1-core 1000: 2"},
		example{name: "a whole heading", as: "1-core=total_ns", texts: []string{"n,k,total_ns,subtotal_ns\n8,a,3,1\n8,b,4,2\n"}, want: "1 1-core k=a 8: 3\n1 1-core k=b 8: 4"},
		example{name: "repeats", as: bothSides, options: Options{UnitNs: 1}, texts: []string{"n,cpu,gpu\n8,5,1\n8,6,2\n"}, want: "1 1-core 8: 5 6\n1 resident 8: 1 2"},
		example{name: "params and checks", as: "resident=gpu", texts: []string{"n,block,gpu_ns,dtype,correct\n8,64,1,f32,PASS\n8,128,2,f64,FAIL\n"},
			want: "1 resident block=128 dtype=f64 8: 2 verified=failed\n1 resident block=64 dtype=f32 8: 1 verified=ok"},
		example{name: "a check for faults", as: "resident=gpu", texts: []string{"n,gpu_ns,mismatch\n8,1,no\n9,2,yes\n"},
			want: "1 resident 8: 1 verified=ok\n1 resident 9: 2 verified=failed"},
		example{name: "a wrong output with no time", as: "resident=gpu", texts: []string{"n,gpu_ns,check\n8,1,ok\n9,-,FAIL\n"},
			want: "1 resident 8: 1 verified=ok\n1 resident 9: verified=failed skipped=its time is missing, or was printed as 0"},
		example{name: "the standard library", as: "1-core=std::sort;all-cores=std_par", texts: []string{"n,std::sort (ns),std::sort std (ns),std_par_ns\n8,5,1,2\n"},
			want: "1 1-core 8: 5\n1 all-cores 8: 2"},
		example{name: "a status", as: "resident=gpu", texts: []string{"n,gpu_ns,Status\n8,1,OK\n9,2,FAIL\n"}, want: "1 resident 8: 1\n1 resident 9: 2 verified=failed"},
		example{name: "a heading inside another", as: "resident=CUDA;roundtrip=transfer", texts: []string{"size,CUDA (ns),CUDA + transfer (ns)\n8,1,2\n"},
			want: "1 resident 8: 1\n1 roundtrip 8: 2"},
	)
}

func TestBadTablesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"size,cpu_ms,gpu_ms\n1920x1080,1,2\n4K,4,3\n":      `the size "4K" is ambiguous`,
		"float\nn,cpu_ms,gpu_ms\n8,1,2\ndouble\n8,2,9\n":   "1.txt:4: this line seems to start another table",
		"n,cpu,gpu\n8,1,2\n":                               "1.txt does not say what unit cpu is in; give --unit",
		"n,cpu_ms,MS gpu\n8,1,2\n":                         "what unit MS gpu is in",
		"n,cpu_ms,gpu (?s)\n8,1,2\n":                       "what unit gpu (?s) is in",
		"n,cpu_ms,gpu (\xb5s)\n8,1,2\n":                    "is not UTF-8",
		"n,cpu_ms,gpu ns/element\n8,1,2\n":                 "resident=gpu matches no series",
		"n,cpu_ms,gpu_ms\n8,1,2\n16,2,OOM\n":               `1.txt:3: gpu_ms "OOM" is not a number`,
		"n,cpu_ms,gpu_ms\n8,1,2\n16,-2,3\n":                `1.txt:3: cpu_ms "-2" is negative`,
		"n,cpu_ms,gpu_ms\n8,1,2\n16,2,174,3\n":             "1.txt:3: the row has 4 cells",
		"n,cpu_ms,gpu_ms\n8,1,2\n16,2":                     "1.txt:3: the row has 2 cells",
		"n,cpu_ms,gpu_ms\n8,1,2\nMean,1,2\n":               `1.txt:3: the size "Mean" is not a number`,
		"n,cpu_ms,gpu_ms\n8,\"1,500\",2\n":                 "is ambiguous",
		"n,cpu_ms,gpu_ms,gpu_ms\n8,1,2,3\n":                "two columns called",
		"n,cpu_ms,gpu_copy_ms,gpu_kernel_ms\n8,1,2,3\n":    "matches several columns: gpu_copy, gpu_kernel",
		"nodes,docs,cpu_ms,gpu_ms\n1,8,1,2\n2,16,1,2\n":    "--size nodes (1 to 2) or --size docs (8 to 16)",
		"cpu_ms,gpu_ms\n1,2\n":                             "no column holds sizes",
		"backend,workload,size,host_ns\ncpu,k,8,5\n":       "is a sample file already",
		"Dear diary\n":                                     "is not the output of",
		"n\x00,\x00c\x00p\x00u\x00\n\x008\x00,\x001\x00\n": "this is not text",
		" \n": "the file is empty",
	} {
		checkErrors(t, example{name: text, as: bothSides, texts: []string{text}, want: want})
	}
}

func TestAnyTableGivesItsTimes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		style := rapid.SampledFrom([][2]string{{",", "."}, {";", ","}, {"\t", "."}, {" | ", "."}, {"   ", "."}}).Draw(t, "delimiter and decimal mark")
		unit := rapid.IntRange(0, 3).Draw(t, "unit")
		heading := rapid.SampledFrom([]string{"%s_%s", "%s (%s)", "%s time [%s]"}).Draw(t, "heading")
		order := rapid.Permutation([]int{0, 1, 2}).Draw(t, "order")
		line := func(cells ...string) string {
			return strings.Join([]string{cells[order[0]], cells[order[1]], cells[order[2]]}, style[0]) + "\n"
		}
		unitName, unitNs := []string{"ns", "us", "ms", "s"}[unit], []float64{1, 1e3, 1e6, 1e9}[unit]
		text := line("size", fmt.Sprintf(heading, "cpu", unitName), fmt.Sprintf(heading, "gpu", unitName))
		var want []string
		for _, size := range rapid.SliceOfNDistinct(rapid.IntRange(1, 1<<40), 1, 6, rapid.ID).Draw(t, "sizes") {
			cells := []string{fmt.Sprint(size)}
			for _, variant := range []string{"1-core", "resident"} {
				time := float64(rapid.IntRange(1, 999_999).Draw(t, "time")) / 1000
				cells = append(cells, strings.Replace(fmt.Sprint(time), ".", style[1], 1))
				want = append(want, fmt.Sprintf("1 %s %d: %.6g", variant, size, time*unitNs))
			}
			text += line(cells...)
		}
		slices.Sort(want)
		if set, err := (example{as: bothSides, texts: []string{text}}).run(); err != nil || describe(set) != strings.Join(want, "\n") {
			t.Fatalf("%v\n%s\ngave\n%s", err, text, describe(set))
		}
	})
}

// A damaged file of any format is refused or read, and what is written is always a sample file.
func TestDamageNeverPanics(t *testing.T) {
	texts := []string{
		"# x\nn,kind,cpu_ms,gpu (us)\n8,a,1.5,2\n16,b,3,4\n", console("f<a, b>/gpu/n:8_mean 1", "f<a, b>/gpu/n:8_median 1", "f_cpu/4_x/real_time 2")[0],
		"pkg: a\nBenchmarkF/cpu/8-4 1 5 ns/op\nBenchmarkF/gpu/8-4 1 6 ns/op\n--- FAIL: BenchmarkF/gpu/9\n",
		"name,iterations,real_time,cpu_time,time_unit\ncpu/8,1,2,3,ns\ngpu/8,1,2,3,ns\n",
		"Benchmark,Device,Device Name,N,Skipped,CPU Time (sec)\ncpu,0,G,8,No,1\ngpu,0,G,8,No,1\n",
		`{"benchmarks": [{"name": "cpu/8", "real_time": 1, "time_unit": "ns"}, {"name": "gpu/8", "real_time": NaN}]}`,
		"G, 1, uint, slab, OK, 8, 8, 8, CPU, s, 1, 1, GPU, 1, 1, 1, 1, 1, 1\n",
	}
	pieces := []string{"", "\n", ",", "/", "<", ">", "\"", " ", "0", "-", "=", "1e99", "\xff", "\r", "#", "_"}
	rapid.Check(t, func(t *rapid.T) {
		for _, text := range texts {
			for range 2 {
				at := rapid.IntRange(0, len(text)).Draw(t, "at")
				text = text[:at] + rapid.SampledFrom(pieces).Draw(t, "piece") + text[min(at+rapid.IntRange(0, 5).Draw(t, "cut"), len(text)):]
			}
			if _, err := (example{as: bothSides, texts: []string{text}}).run(); err != nil && strings.Contains(err.Error(), "out.csv") {
				t.Fatalf("%q: %v", text, err)
			}
		}
	})
}
