package view

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"vkperf/analyze/stats"
)

func TestFormats(t *testing.T) {
	nan := math.NaN()
	for _, c := range [][2]string{
		{formatRate(1413000, "block"), "1.41 Mblock/s"},
		{formatRate(999700, ""), "1.00 M/s"},
		{formatRate(math.Inf(1), ""), unknown},
		{formatBandwidth(2988e9), "2,988 GB/s"},
		{formatSize(256<<20, "byte"), "256 MiB"},
		{formatSize(1025, "byte"), "1,025 B"},
		{formatSize(2, "query"), "2 queries"},
		{formatCount(1<<62 + 1), "4,611,686,018,427,387,905"},
		{formatEstimate(stats.Estimate{Value: 1000, Lo: 900, Hi: 1100}, formatTime), "1.00 µs (900 ns to 1.10 µs)"},
		{formatEstimate(stats.Estimate{Value: 20, Lo: 10, Hi: math.Inf(1)}, formatBatch), "20 (10 or more)"},
		{formatEstimate(stats.Estimate{Value: -0.195, Lo: nan, Hi: nan}, formatChange), "-19.5%"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestTicksLieWithinTheirScaleAndApart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lo := math.Pow(10, rapid.Float64Range(-1, 11).Draw(t, "least"))
		hi := lo * math.Pow(10, rapid.Float64Range(0, 9).Draw(t, "decades"))
		label := brief(formatTime)
		for _, s := range []Axis{horizontal.linear(label, 0, hi), horizontal.logarithmic(label, lo, hi), vertical.logarithmic(label, lo, hi)} {
			if len(s.Ticks) < 2 || s.Lo > lo || s.Hi < hi {
				t.Fatalf("%+v does not show %g to %g", s, lo, hi)
			}
			for i, each := range s.Ticks {
				if each.Value < s.Lo || each.Value > s.Hi || slices.ContainsFunc(s.Ticks[:i], func(other Tick) bool { return s.collide(each, other) }) {
					t.Fatalf("tick %d of %+v is misplaced", i, s)
				}
			}
		}
	})
}
