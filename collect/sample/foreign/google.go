package foreign

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"vkperf/collect/sample"
)

// A googleRow is one result of Google Benchmark, in any of its three formats.
type googleRow struct {
	name           string
	aggregate      string // such as "mean"; empty for a repetition
	iterations     uint64
	realTime       float64 // the wall clock's, or the manual time; never the CPU time beside it
	unit           string
	error, skipped string
}

// addGoogleRows keeps a benchmark's repetitions. Where only their aggregates were printed, it keeps one of those.
func (f *File) addGoogleRows(rows []*googleRow) error {
	preference := func(r *googleRow) int { return slices.Index([]string{"mean", "median", ""}, r.aggregate) }
	best := map[string]int{}
	for _, r := range rows {
		best[r.name] = max(best[r.name], preference(r))
	}
	for _, r := range rows {
		if preference(r) != best[r.name] {
			continue
		}
		parts := googleParts(r.name)
		t, err := f.add(parts)
		if err != nil {
			return err
		}
		t.Error, t.Skipped, t.UnitNs = r.error, r.skipped, UnitNs(r.unit)
		t.Manual = slices.ContainsFunc(parts, func(p Part) bool { return p.Value == "manual_time" })
		if r.error == "" && r.skipped == "" {
			t.Host = r.realTime
		}
		if r.aggregate == "" { // an aggregate's iterations are its repetitions
			t.Reps = r.iterations
		}
	}
	f.sizesFromNames()
	return nil
}

func googleParts(name string) []Part {
	parts := splitName(name)
	for i, p := range parts {
		switch {
		case p.Role != Argument:
		case p.Key == "threads":
			parts[i].Role = Setting
		case slices.Contains([]string{"iterations", "repeats", "min_time", "min_warmup_time"}, p.Key),
			p.Key == "" && slices.Contains([]string{"real_time", "manual_time", "process_time"}, p.Value):
			parts[i].Role = Option
		}
	}
	return parts
}

// markAggregates finds them by name, where nothing else says. They follow one another from NAME_mean on,
// all with the same iterations, which tells them from benchmarks that are merely called so.
func markAggregates(rows []*googleRow) {
	for i := range rows {
		name, isMean := strings.CutSuffix(rows[i].name, "_mean")
		if !isMean || i+1 == len(rows) || rows[i+1].name != name+"_median" && rows[i+1].name != name+"_stddev" {
			continue
		}
		for _, r := range rows[i:] {
			aggregate, found := strings.CutPrefix(r.name, name+"_")
			if !found || r.iterations != rows[i].iterations && r.iterations != 0 || strings.Contains(aggregate, "/") {
				break
			}
			r.name, r.aggregate = name, aggregate
		}
	}
	for _, r := range rows {
		if m := loneAggregate().FindStringSubmatch(r.name); m != nil {
			r.name, r.aggregate = m[1], m[2]
		}
	}
}

// loneAggregate matches one that was picked out with grep, where what precedes it leaves no doubt.
var loneAggregate = lazyRegexp(`^(.*/(?:[^/]*\d|\w+_time))_(mean|median|stddev|cv)$`)

// isComplexity reports whether a row is a fit over all sizes.
func isComplexity(name string) bool {
	return strings.HasSuffix(name, "_BigO") || strings.HasSuffix(name, "_RMS")
}

func isGoogleJSON(opening string) bool { return hasKey(opening, "real_time", "num_cpus") }

func (f *File) readGoogleJSON(text string) error {
	documents, err := decodeJSON[struct {
		Benchmarks []struct {
			Name         string
			RunName      string   `json:"run_name"`
			Aggregate    string   `json:"aggregate_name"`
			Iterations   float64  `json:"iterations"`
			RealTime     *float64 `json:"real_time"`
			TimeUnit     string   `json:"time_unit"`
			Failed       bool     `json:"error_occurred"`
			ErrorMessage string   `json:"error_message"`
			Skipped      bool     `json:"skipped"`
			SkipMessage  string   `json:"skip_message"`
		}
	}](f, text)
	if err != nil {
		return err
	}
	var rows, unmarked []*googleRow
	for _, document := range documents {
		for _, b := range document.Benchmarks {
			r := &googleRow{name: cmp.Or(b.RunName, b.Name), aggregate: b.Aggregate, iterations: uint64(max(b.Iterations, 0)), realTime: math.NaN(), unit: b.TimeUnit}
			if b.RealTime != nil {
				r.realTime = *b.RealTime
			}
			if b.Failed {
				r.error = cmp.Or(b.ErrorMessage, noReason)
			}
			if b.Skipped {
				r.skipped = cmp.Or(b.SkipMessage, noReason)
			}
			if b.RunName == "" { // before version 1.5
				unmarked = append(unmarked, r)
			}
			if !isComplexity(b.Name) {
				rows = append(rows, r)
			}
		}
	}
	markAggregates(unmarked)
	return f.addGoogleRows(rows)
}

const noReason = "the benchmark gave no reason"

var googleCSV = knownHeader{"name", "iterations", "real_time"}

func (f *File) readGoogleCSV(text string) error {
	g := googleCSV.find(text)
	var rows []*googleRow
	for line, cells := range g.rows() {
		if len(cells) <= len(googleCSV) || isComplexity(cells[0]) { // the context, or the program's own output
			continue
		}
		r := &googleRow{name: cells[0], realTime: math.NaN(), unit: g.cell(cells, "time_unit")}
		switch message := cmp.Or(g.cell(cells, "error_message"), noReason); strings.ToLower(g.cell(cells, "error_occurred")) {
		case "true":
			r.error = message
		case "false":
			r.skipped = message
		default:
			iterations, err := g.numbers.Count(cells[1])
			if err != nil || len(cells) < min(len(g.header), 5) {
				f.note(line, "the line is not a whole result, and is left out")
				continue
			}
			r.iterations = iterations
			if err := f.measure(g, "real_time", cells[2], line, &r.realTime); err != nil {
				return err
			}
		}
		rows = append(rows, r)
	}
	if err := f.settle(g); err != nil {
		return err
	}
	markAggregates(rows)
	return f.addGoogleRows(rows)
}

var (
	consoleHeader = lazyRegexp(`(?m)^\s*Benchmark +Time(?:\((\w+)\))? +CPU(?:\(\w+\))? +Iterations|^Run on \(\d+ X `)
	consoleResult = lazyRegexp(`(?m)^[ \t]*(\S.*?)[ \t]+(\d[\d.e+-]*) (ns|us|ms|s|%)[ \t]+\d[\d.e+-]* (?:ns|us|ms|s|%)[ \t]+(\d+)(?:$|\s)`)
	consoleNoTime = lazyRegexp(`^\s*(\S.*?)\s+(ERROR OCCURRED|SKIPPED): '(.*?)'?\s*$`)
	consoleTime   = lazyRegexp(`\s\d[\d.]* (ns|us|ms|s)\b`)
)

func isGoogleConsole(opening string) bool {
	return consoleHeader().MatchString(opening) || consoleResult().MatchString(opening) && !isTable(opening)
}

func (f *File) readGoogleConsole(text string) error {
	var rows []*googleRow
	number := 0
	for line := range strings.Lines(text) {
		number++
		if m := consoleResult().FindStringSubmatch(line); m != nil && !consoleTime().MatchString(m[1]) {
			realTime, timeErr := strconv.ParseFloat(m[2], 64)
			iterations, countErr := strconv.ParseUint(m[4], 10, 64)
			if timeErr != nil || countErr != nil {
				return f.errorAt(number, "%s or %s is not a number", sample.Quote(m[2]), sample.Quote(m[4]))
			}
			rows = append(rows, &googleRow{name: m[1], realTime: realTime, unit: m[3], iterations: iterations})
		} else if m := consoleNoTime().FindStringSubmatch(line); m != nil && m[2] == "SKIPPED" {
			rows = append(rows, &googleRow{name: m[1], skipped: cmp.Or(m[3], noReason)})
		} else if m != nil {
			rows = append(rows, &googleRow{name: m[1], error: cmp.Or(m[3], noReason)})
		} else if consoleTime().MatchString(line) {
			f.note(number, "the line is not a result as Google Benchmark prints it, and is left out")
		}
	}
	markAggregates(rows)
	return f.addGoogleRows(rows)
}
