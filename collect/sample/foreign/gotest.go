package foreign

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"
)

var (
	goResult  = lazyRegexp(`(?m)^[ \t]*Benchmark\S*\s+\d+\s.*\bns/op|^goarch: `)
	goNoTime  = lazyRegexp(`--- (FAIL|SKIP): (Benchmark\S*)`)
	goIndent  = lazyRegexp(`(?m)^[ \t]+Benchmark`)
	goMaxProc = lazyRegexp(`-\d+$`)
)

func isGoTest(opening string) bool { return goResult().MatchString(opening) }

// A goResultName is a benchmark's name, and what go test says beside it.
type goResultName struct{ name, procs, pkg string }

func newGoResultName(full, pkg string) goResultName {
	procs := goMaxProc().FindString(full)
	if isSizeWord(path.Base(strings.TrimSuffix(full, procs))) { // size-1024: with one processor, and for a failure, go test adds no number
		procs = ""
	}
	return goResultName{strings.TrimSuffix(full, procs), strings.TrimPrefix(procs, "-"), pkg}
}

func (f *File) readGoTest(text string) error {
	var names []goResultName // of each timing
	lines := strings.Split(text, "\n")
	reader := benchfmt.NewReader(strings.NewReader(goIndent().ReplaceAllString(text, "Benchmark")), f.Name)
	for reader.Scan() {
		switch record := reader.Result().(type) {
		case *benchfmt.SyntaxError:
			if !goNoTime().MatchString(lines[record.Line-1]) {
				f.note(record.Line, "the line is left out: "+record.Msg)
			}
		case *benchfmt.Result:
			at := slices.IndexFunc(record.Values, func(v benchfmt.Value) bool { return cmp.Or(v.OrigUnit, v.Unit) == "ns/op" })
			if at < 0 {
				continue
			}
			t, err := f.add(nil)
			if err != nil {
				return err
			}
			t.Host, t.UnitNs, t.Reps = record.Values[at].OrigValue, 1, uint64(max(record.Iters, 1))
			names = append(names, newGoResultName("Benchmark"+record.Name.String(), record.GetConfig("pkg")))
			f.CPU = cmp.Or(f.CPU, strings.TrimSpace(record.GetConfig("cpu")))
		}
	}
	if err := reader.Err(); err != nil {
		return fmt.Errorf("%w; a line may have at most 64 KiB", err)
	}
	failed, err := f.addGoFailures(lines, names)
	if err != nil {
		return err
	}
	f.nameGoTimings(append(names, failed...))
	f.sizesFromNames()
	return nil
}

// addGoFailures adds the benchmarks that failed or were skipped, of which benchfmt says nothing.
func (f *File) addGoFailures(lines []string, results []goResultName) ([]goResultName, error) {
	var found []goResultName
	var outcomes []string
	pkg, parents := "", map[string]bool{}
	for _, line := range lines {
		if name, ok := strings.CutPrefix(line, "pkg: "); ok {
			pkg = strings.TrimSpace(name)
		} else if m := goNoTime().FindStringSubmatch(line); m != nil {
			found, outcomes = append(found, newGoResultName(m[2], pkg)), append(outcomes, m[1])
		}
	}
	for _, n := range slices.Concat(results, found) {
		for i := range len(n.name) {
			if n.name[i] == '/' {
				parents[n.name[:i]] = true
			}
		}
	}
	var names []goResultName
	for i, n := range found {
		if parents[n.name] { // it is listed again for each sub-benchmark that fails
			continue
		}
		t, err := f.add(nil)
		if err != nil {
			return nil, err
		}
		if outcomes[i] == "FAIL" {
			t.Error = "the benchmark failed"
		} else {
			t.Skipped = "the benchmark was skipped"
		}
		names = append(names, n)
	}
	return names, nil
}

// nameGoTimings makes params of GOMAXPROCS and the package only where the results differ in them.
func (f *File) nameGoTimings(names []goResultName) {
	procs, pkgs := map[string]bool{}, map[string]bool{}
	for i, n := range names {
		if t := f.timings[i]; t.Error == "" && t.Skipped == "" { // a failure is not always printed with its GOMAXPROCS
			procs[n.procs], pkgs[n.pkg] = true, true
		}
	}
	for i, n := range names {
		parts := splitName(n.name)
		if len(procs) > 1 {
			parts = append(parts, Part{Role: Setting, Key: "gomaxprocs", Before: "-", Value: cmp.Or(n.procs, "1")})
		} else if len(procs) == 1 && !procs[""] {
			parts = append(parts, Part{Role: Option, Before: "-", Value: names[0].procs})
		}
		if len(pkgs) > 1 {
			parts = append(parts, namedPart(Setting, "pkg", n.pkg))
		}
		f.timings[i].parts = parts
	}
}
