package strategy

import (
	"encoding/csv"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"vkperf/kernels"
)

var (
	recorded = flag.String("recorded", "", "a `PATTERN` of CSV files, each with a column for every param and then the time, which is empty for a failure")
	atOnce   = flag.Int("at-once", 4, "`N` combinations are proposed at a time")
)

// A landscape is a space with the time of every allowed combination, by its number.
type landscape struct {
	space kernels.Space
	times map[int]float64
}

// trialsNeeded gives the mean number of trials until one is within 5% of the best: the strategy's over some seeds, and random choice's exactly.
func (l landscape) trialsNeeded(seeds int) (strategy, chance float64) {
	best, good := math.Inf(1), 0
	for _, ns := range l.times {
		best = min(best, ns)
	}
	for _, ns := range l.times {
		if ns <= 1.05*best {
			good++
		}
	}
	for seed := range seeds {
		s := New(l.space, uint64(seed))
		for found := false; !found; {
			for _, number := range s.Next(*atOnce) {
				if !found {
					strategy++
				}
				s.Tell(number, l.times[number])
				found = found || l.times[number] <= 1.05*best
			}
		}
	}
	return strategy / float64(seeds), float64(len(l.times)+1) / float64(good+1)
}

func numbered(name string, count int) kernels.Param {
	p := kernels.Param{Name: name}
	for i := range count {
		p.Values = append(p.Values, strconv.Itoa(i+1))
	}
	return p
}

func TestItNeedsUnderHalfTheTrialsOfChance(t *testing.T) {
	l := landscape{times: map[int]float64{}, space: kernels.Space{Params: []kernels.Param{
		numbered("X", 16), numbered("Y", 16), numbered("TILE", 8), {Name: "T", Values: []string{"float", "half", "int"}}, numbered("IDLE", 4),
	}}}
	c := make([]int, 5)
	for number := range l.space.Size() {
		l.space.Choices(number, c)
		x, y, tile := float64(c[0]+1), float64(c[1]+1), float64(c[2]+1)
		ns := (1 + math.Abs(math.Log(x*y/48))) * (tile/5 + 5/tile) * []float64{1.4, 1, 1.2}[c[3]] * (1 + float64(kernels.Random(1, uint64(number))%100)/1000)
		switch {
		case x*y*tile > 800:
			ns = math.Inf(1)
		case int(x)%4 != 0:
			ns *= 1.3
		}
		l.times[number] = ns
	}
	if strategy, chance := l.trialsNeeded(20); strategy > chance/2 {
		t.Errorf("it needs %.0f trials, and chance %.0f", strategy, chance)
	}
}

func TestEveryAllowedCombinationIsProposedOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var space kernels.Space
		for i, count := range rapid.SliceOfN(rapid.IntRange(1, 5), 1, 3).Draw(t, "values") {
			space.Params = append(space.Params, numbered(fmt.Sprint("P", i), count))
		}
		barred := strconv.Itoa(rapid.IntRange(0, 3).Draw(t, "barred"))
		space.Constraints = []kernels.Constraint{{Params: []string{"P0"}, Holds: func(v map[string]string) bool { return v["P0"] != barred }}}
		s, allowed := New(space, rapid.Uint64().Draw(t, "seed")), slices.Collect(space.Allowed())
		var proposed []int
		for s.Left() > 0 {
			for _, number := range s.Next(rapid.IntRange(1, 40).Draw(t, "count")) {
				proposed = append(proposed, number)
				s.Tell(number, rapid.SampledFrom([]float64{1, 2, 3, math.Inf(1)}).Draw(t, "ns"))
			}
		}
		if !slices.Equal(slices.Sorted(slices.Values(proposed)), allowed) || allowed != nil && proposed[0] != allowed[0] || s.Next(1) != nil {
			t.Fatalf("proposed %v of %v", proposed, allowed)
		}
	})
}

// TestRecordedSpaces prints the figures of docs/search.md.
func TestRecordedSpaces(t *testing.T) {
	paths, _ := filepath.Glob(*recorded)
	if paths == nil {
		t.Skip("-recorded names no files")
	}
	for _, path := range paths {
		l := readLandscape(t, path)
		strategy, chance := l.trialsNeeded(100)
		t.Logf("%-32s %6d combinations: %6.1f trials, against %6.1f by chance (%.2f)", filepath.Base(path), len(l.times), strategy, chance, strategy/chance)
	}
}

// readLandscape allows only the combinations that a file has.
func readLandscape(t *testing.T, path string) landscape {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	l, names := landscape{times: map[int]float64{}}, rows[0][:len(rows[0])-1]
	for i, name := range names {
		p := kernels.Param{Name: name}
		for _, row := range rows[1:] {
			if !slices.Contains(p.Values, row[i]) {
				p.Values = append(p.Values, row[i])
			}
		}
		l.space.Params = append(l.space.Params, p)
	}
	numberOf := func(value func(param int) string) int {
		choices := make([]int, len(names))
		for i, p := range l.space.Params {
			choices[i] = slices.Index(p.Values, value(i))
		}
		return l.space.Number(choices)
	}
	for _, row := range rows[1:] {
		ns, err := strconv.ParseFloat(row[len(names)], 64)
		if err != nil {
			ns = math.Inf(1)
		}
		l.times[numberOf(func(i int) string { return row[i] })] = ns
	}
	l.space.Constraints = []kernels.Constraint{{Params: names, Holds: func(v map[string]string) bool {
		return l.times[numberOf(func(i int) string { return v[names[i]] })] > 0
	}}}
	return l
}
