package foreign

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"vkperf/collect/sample"
)

// The fields of a row of HotSort's benchmark. Its header leaves out the two that just say CPU and GPU,
// so the header is not used.
const (
	hotDevice = iota
	_         // the driver
	hotKeyType
	hotLayout
	hotVerified
	hotKeys
	_ // padded in
	_ // padded out
	hotCPU
	hotAlgorithm
	hotCPUMs
	hotCPURate
	hotGPU
	hotTrials
	hotMeanMs
	_ // least
	_ // greatest
	hotMeanRate
	_ // greatest
	hotFields
)

// hotSortRow gives a row's fields, or nil for any other line. A comma in the device's name is not quoted.
func hotSortRow(cells []string) []string {
	for len(cells) > hotFields && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	extra := len(cells) - hotFields
	if extra < 0 || cells[extra+hotCPU] != "CPU" || cells[extra+hotGPU] != "GPU" {
		return nil
	}
	return append([]string{strings.Join(cells[:extra+1], ", ")}, cells[extra+1:]...)
}

func findHotSort(text string) *grid {
	opening := text[:min(len(text), openingBytes)]
	if !strings.Contains(opening, "GPU") {
		return nil
	}
	for _, delimiter := range sample.Delimiters {
		for _, cells := range sample.Rows(opening, delimiter) {
			if hotSortRow(cells) != nil {
				return newGrid(text, delimiter, numberedRow{})
			}
		}
	}
	return nil
}

func isHotSort(opening string) bool { return findHotSort(opening) != nil }

func (f *File) readHotSort(text string) error {
	g := findHotSort(text)
	f.Workload, f.SizeUnit = "sort", "key"
	var times []*hotSortTime
	for line, cells := range g.rows() {
		row := hotSortRow(cells)
		if row == nil {
			if slices.Contains(cells, "CPU") && !slices.Contains(cells, "Keys") {
				f.note(line, "the row does not have HotSort's "+strconv.Itoa(hotFields)+" fields, and is left out")
			}
			continue
		}
		added, err := f.addHotSortRow(g, line, row)
		if err != nil {
			return err
		}
		times = append(times, added...)
	}
	if err := f.settle(g); err != nil {
		return err
	}
	for _, t := range times {
		t.refine()
	}
	return nil
}

// A hotSortTime is printed twice: in ms, and in millions of keys a second.
type hotSortTime struct {
	ms       *float64
	msStep   float64 // of its last digit
	rate     float64
	keyCount uint64
}

// refine takes the time from the rate where that has more digits, as it has beside "0.03 ms".
func (t *hotSortTime) refine() {
	const rateStep = 0.01
	fromRate := float64(t.keyCount) / t.rate / 1e3
	if t.rate/rateStep > *t.ms/t.msStep && math.Abs(fromRate-*t.ms) <= t.msStep/2+fromRate*rateStep/t.rate {
		*t.ms = fromRate
	}
}

func (f *File) addHotSortRow(g *grid, line int, row []string) ([]*hotSortTime, error) {
	keys, keysErr := g.numbers.Count(row[hotKeys])
	trials, trialsErr := g.numbers.Count(row[hotTrials])
	if keysErr != nil || trialsErr != nil {
		return nil, f.errorAt(line, "the keys %s and the trials %s must be whole numbers", sample.Quote(row[hotKeys]), sample.Quote(row[hotTrials]))
	}
	keyType := namedPart(Setting, "type", row[hotKeyType])
	gpu, err := f.add([]Part{{Role: Title, Value: "GPU HotSort"}, keyType, namedPart(Setting, "layout", row[hotLayout])})
	if err != nil {
		return nil, err
	}
	gpu.Size, gpu.sizeFrom, gpu.Reps, gpu.UnitNs, gpu.device = keys, "keys", trials, UnitNs("ms"), row[hotDevice]
	gpu.Verified = map[string]string{"OK": sample.VerifiedOK, "*FAIL*": sample.VerifiedFailed}[row[hotVerified]]
	onGPU := &hotSortTime{ms: &gpu.Device, msStep: 0.001, keyCount: keys} // it uses the device's timestamps
	err = cmp.Or(f.measure(g, "the GPU's mean", row[hotMeanMs], line, onGPU.ms), f.measure(g, "its rate", row[hotMeanRate], line, &onGPU.rate))
	if err != nil || row[hotAlgorithm] == "UNVERIFIED" { // the CPU sorts only to check the GPU
		return []*hotSortTime{onGPU}, err
	}

	cpu, err := f.add([]Part{{Role: Title, Value: "CPU " + row[hotAlgorithm]}, keyType})
	if err != nil {
		return nil, err
	}
	cpu.Size, cpu.sizeFrom, cpu.UnitNs = keys, "keys", UnitNs("ms")
	onCPU := &hotSortTime{ms: &cpu.Host, msStep: 0.01, keyCount: keys}
	err = cmp.Or(f.measure(g, "the CPU's time", row[hotCPUMs], line, onCPU.ms), f.measure(g, "its rate", row[hotCPURate], line, &onCPU.rate))
	return []*hotSortTime{onGPU, onCPU}, err
}
