package foreign

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"vkperf/collect/sample/lists"
)

// nvbench times each execution by both clocks, with a cold cache, and calls the host's time "CPU Time".
// Its batch time, of executions back to back by the device's clock, is used only where it is all there is.

const secondNs = 1e9

// axisPart drops the mark of an axis's kind, as in Elements{io}.
func axisPart(axis, value string) Part {
	p := namedPart(Argument, axis, value)
	p.Key, _, _ = strings.Cut(axis, "{")
	return p
}

// deviceNames numbers a second device of the same name, as collect does.
type deviceNames map[string][]string // the ids that have each name

func (d deviceNames) of(id, name string) string {
	if !slices.Contains(d[name], id) {
		d[name] = append(d[name], id)
	}
	if at := slices.Index(d[name], id); at > 0 {
		return fmt.Sprintf("%s #%d", name, at+1)
	}
	return name
}

func isNVBenchJSON(opening string) bool {
	return hasKey(opening, "sm_version", "axis_values", "nvbench")
}

// An nvbenchValue's Value is a string, or in some files a number.
type nvbenchValue struct {
	Name  string
	Value json.RawMessage
}

func (v nvbenchValue) text() string {
	var text string
	if json.Unmarshal(v.Value, &text) != nil {
		return string(v.Value)
	}
	return text
}

type nvbenchState struct {
	Device     int
	AxisValues []nvbenchValue `json:"axis_values"`
	IsSkipped  bool           `json:"is_skipped"`
	SkipReason string         `json:"skip_reason"`
	Summaries  []struct {
		Tag  string
		Data []nvbenchValue
	}
}

// summary gives the value of the first of the tags that the state has, or the fallback.
func (s *nvbenchState) summary(fallback float64, tags ...string) float64 {
	for _, tag := range tags {
		for _, summary := range s.Summaries {
			at := slices.IndexFunc(summary.Data, func(v nvbenchValue) bool { return v.Name == "value" })
			if summary.Tag != tag || at < 0 {
				continue
			}
			if value, err := strconv.ParseFloat(summary.Data[at].text(), 64); err == nil {
				return value
			}
		}
	}
	return fallback
}

func (f *File) readNVBenchJSON(text string) error {
	documents, err := decodeJSON[struct {
		Devices []struct {
			ID   int
			Name string
		}
		Benchmarks []struct {
			Name   string
			States []nvbenchState
		}
	}](f, text)
	if err != nil {
		return err
	}
	f.Backend = "cuda"
	for _, document := range documents {
		names, devices := deviceNames{}, map[int]string{}
		for _, device := range document.Devices {
			devices[device.ID] = names.of(strconv.Itoa(device.ID), device.Name)
		}
		for _, b := range document.Benchmarks {
			for _, state := range b.States {
				if err := f.addNVBenchState(b.Name, devices[state.Device], &state); err != nil {
					return err
				}
			}
		}
	}
	f.sizesFromNames()
	return nil
}

func (f *File) addNVBenchState(benchmark, device string, state *nvbenchState) error {
	parts := []Part{{Role: Title, Value: benchmark}}
	for _, axis := range state.AxisValues {
		parts = append(parts, axisPart(axis.Name, axis.text()))
	}
	t, err := f.add(parts)
	if err != nil {
		return err
	}
	t.device, t.UnitNs = device, secondNs
	if state.IsSkipped {
		t.Skipped = cmp.Or(state.SkipReason, noReason)
		return nil
	}
	t.Host = state.summary(t.Host, "nv/cold/time/cpu/mean", "nv/cpu_only/time/cpu/mean")
	t.Device = state.summary(t.Device, "nv/cold/time/gpu/mean", "nv/batch/time/gpu/mean")
	t.Reps = uint64(max(state.summary(1, "nv/cold/sample_size", "nv/cpu_only/sample_size", "nv/batch/sample_size"), 1))
	return nil
}

var (
	nvbenchCSV     = knownHeader{"Benchmark", "Device", "Device Name"}
	nvbenchSummary = lazyRegexp(`^(Skipped|Samples|Noise|BWUtil|Rel IQR|Clock Rate|Clock Scaling)$| \((sec|bytes|elem/sec|bytes/sec|pow2)\)$`)
)

func (f *File) readNVBenchCSV(text string) error {
	g := nvbenchCSV.find(text)
	var names []string
	byName := map[string][]numberedRow{}
	for line, cells := range g.rows() {
		if len(cells) != len(g.header) {
			return f.errorAt(line, "the row has %d cells and the header %d; nvbench does not quote a name that holds a comma, so use its --json", len(cells), len(g.header))
		}
		if byName[cells[0]] == nil {
			names = append(names, cells[0])
		}
		byName[cells[0]] = append(byName[cells[0]], numberedRow{line, cells})
	}
	f.Backend = "cuda"
	devices, summaries := deviceNames{}, map[int]bool{}
	for i, name := range names {
		axes := nvbenchAxes(g.header, byName[name], i == 0, summaries)
		for _, row := range byName[name] {
			if err := f.addNVBenchRow(g, row, axes, devices.of(row.cells[1], row.cells[2])); err != nil {
				return err
			}
		}
	}
	f.sizesFromNames()
	return f.settle(g)
}

// nvbenchAxes gives the columns of one benchmark's axes. The first benchmark's stand before Skipped. A later
// one's new axes stand among the summaries, and are known by being constant or by telling its rows apart.
// summaries holds the columns that earlier benchmarks showed to be no axes, and gains this one's.
func nvbenchAxes(header []string, rows []numberedRow, isFirst bool, summaries map[int]bool) []int {
	distinct := func(columns ...int) int {
		seen := map[string]bool{}
		for _, row := range rows {
			var key strings.Builder
			for _, column := range columns {
				key.WriteString(row.cells[column] + "\n")
			}
			seen[key.String()] = true
		}
		return len(seen)
	}
	const deviceColumn = 1
	known, skipped := []int{deviceColumn}, slices.Index(header, "Skipped")
	for column := len(nvbenchCSV); column < len(header); column++ {
		filled := len(lists.Filter(rows, func(r numberedRow) bool { return r.cells[column] != "" }))
		if filled == 0 || summaries[column] || nvbenchSummary().MatchString(header[column]) {
			continue
		}
		isNewAxis := header[column-1] == header[column]+" (pow2)" || distinct(column) == 1 || distinct(append(known, column)...) > distinct(known...)
		if filled == len(rows) && (column < skipped || !isFirst && isNewAxis) { // a skipped row has its axes too
			known = append(known, column)
		} else {
			summaries[column] = true
		}
	}
	return known[1:]
}

func (f *File) addNVBenchRow(g *grid, row numberedRow, axes []int, device string) error {
	parts := []Part{{Role: Title, Value: row.cells[0]}}
	for _, column := range axes {
		parts = append(parts, axisPart(g.header[column], row.cells[column]))
	}
	t, err := f.add(parts)
	if err != nil {
		return err
	}
	t.device, t.UnitNs = device, secondNs
	if g.cell(row.cells, "Skipped") == "Yes" {
		t.Skipped = noReason
		return nil
	}
	if samples, err := g.numbers.Count(g.cell(row.cells, "Samples")); err == nil {
		t.Reps = samples
	}
	onDevice := cmp.Or(g.cell(row.cells, "GPU Time (sec)"), g.cell(row.cells, "Batch GPU (sec)"))
	return cmp.Or(f.measure(g, "CPU Time", g.cell(row.cells, "CPU Time (sec)"), row.line, &t.Host), f.measure(g, "GPU Time", onDevice, row.line, &t.Device))
}
