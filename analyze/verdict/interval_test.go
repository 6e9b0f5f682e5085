package verdict

import (
	"math"
	"testing"

	"vkperf/analyze/analyzetest"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
)

func holds(e stats.Estimate, truth float64) bool {
	return e.Lo <= truth*(1+exact) && truth*(1-exact) <= e.Hi
}

// The GPU takes 50 µs + 2 ns a unit and the CPU 10 ns a unit, so they break even at 6,250.
func TestIntervalsHoldTheTruth(t *testing.T) {
	const trials, fixedNs, gpuNs, cpuNs, breakEven = 500, 50000, 2, 10, 6250
	for i, c := range []struct {
		name               string
		rounds             int
		gpuNoise, cpuNoise float64
		largest, batch     uint64
		strays             bool
	}{
		{"equal noise", 7, 0.05, 0.05, 65536, 16384, false},
		{"a noisy GPU and a steady CPU", 7, 0.09, 0.001, 65536, 16384, false},
		{"hardly any noise, between sizes", 7, 0.001, 0.001, 65536, 10000, false},
		{"the rounds with the least spare coverage", 17, 0.05, 0.05, 65536, 16384, false},
		{"the fewest rounds", stats.MinRounds, 0.05, 0.02, 65536, 4096, false},
		{"an extrapolated break-even", 7, 0.03, 0.03, 4096, 4096, false},
		{"stray processes", 7, 0.03, 0.03, 65536, 16384, true},
	} {
		lab := analyzetest.NewLab(uint64(i))
		lab.Rounds, lab.SampleNoise = c.rounds, c.cpuNoise
		held := map[string]int{"time": 0, "R": 0, "break-even": 0}
		var widths []float64
		for range trials {
			lab.Set = sample.Set{}
			lab.RoundNoise = c.gpuNoise
			lab.Line(lab.GPU("k", sample.Resident), fixedNs, gpuNs, analyzetest.Sizes(1024, c.largest)...)
			if stray := int32(lab.Random.IntN(3 * c.rounds)); c.strays {
				analyzetest.ScaleTimes(lab.Series, func(_ int, p sample.Point) float64 { return map[bool]float64{true: 3, false: 1}[p.Round == stray] })
			}
			lab.RoundNoise = c.cpuNoise
			lab.Line(lab.CPU("k", sample.OneCore), 0, cpuNs, analyzetest.Sizes(1024, c.largest)...)
			d := onlyKernel(t, lab, Options{Batch: c.batch}).Headline
			trueNs := fixedNs + gpuNs*float64(c.batch)
			for figure, ok := range map[string]bool{
				"time": holds(d.TimeNs, trueNs), "R": holds(d.Ratio, cpuNs*float64(c.batch)/trueNs), "break-even": holds(d.BreakEven.Estimate, breakEven),
			} {
				if ok {
					held[figure]++
				}
			}
			widths = append(widths, math.Log(d.Ratio.Hi/d.Ratio.Lo))
		}
		t.Logf("%s: of %d, %v", c.name, trials, held)
		for figure, count := range held {
			if count < trials*93/100 {
				t.Errorf("%s: the interval of %s held the truth in %d of %d trials", c.name, figure, count, trials)
			}
		}
		// An interval from 0 to infinity would hold it too.
		if width := stats.SelectQuantile(widths, 0.5); !(width < 4*math.Hypot(c.gpuNoise, c.cpuNoise)+0.06) {
			t.Errorf("%s: R's interval is typically %.2f wide", c.name, width)
		}
	}
}
