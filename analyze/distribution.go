package analyze

import (
	"math"
	"slices"

	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// A Clock is one of the two that time a sample.
type Clock string

// The clocks.
const (
	HostClock   Clock = "host"
	DeviceClock Clock = "device"
)

// ns returns the time of one execution, or NaN where the clock gave none.
func (c Clock) ns(p sample.Point) float64 {
	total := p.HostNs
	if c == DeviceClock {
		total = p.DeviceNs
	}
	if !(total >= 0) || math.IsInf(total, 0) {
		return nan
	}
	return total / float64(max(p.Reps, 1))
}

// appendTimes appends the times that the clock gave for the points.
func (c Clock) appendTimes(times []float64, points []sample.Point) []float64 {
	for _, p := range points {
		if ns := c.ns(p); !math.IsNaN(ns) {
			times = append(times, ns)
		}
	}
	return times
}

// Timing returns the series' time by one clock.
func (s *Series) Timing(clock Clock) Timing {
	if clock == DeviceClock {
		return s.GPU
	}
	return s.Host
}

// TimesByRound returns each round's samples in the order in which they were taken, with NaN where the clock gave none.
func (s *Series) TimesByRound(clock Clock) map[int32][]float64 {
	times := map[int32][]float64{}
	for _, p := range s.points {
		times[p.Round] = append(times[p.Round], clock.ns(p))
	}
	return times
}

// Quantiles returns the time below which each fraction of all the samples
// lies, or nil where the clock recorded nothing.
func (s *Series) Quantiles(clock Clock, fractions ...float64) []float64 {
	if !s.Timing(clock).Known() {
		return nil
	}
	sorted := clock.appendTimes(make([]float64, 0, len(s.points)), s.points)
	slices.Sort(sorted)
	times := make([]float64, len(fractions))
	for i, q := range fractions {
		times[i] = stats.Quantile(sorted, q)
	}
	return times
}

// Histogram returns the share of all the samples that lies between each two
// neighbours of the ascending edges. Samples beyond the edges are in no bin.
func (s *Series) Histogram(clock Clock, edges []float64) []float64 {
	if !s.Timing(clock).Known() || len(edges) < 2 {
		return nil
	}
	shares, total := make([]float64, len(edges)-1), 0.0
	for _, p := range s.points {
		ns := clock.ns(p)
		if math.IsNaN(ns) {
			continue
		}
		total++
		if ns >= edges[0] && ns <= edges[len(edges)-1] {
			above, _ := slices.BinarySearch(edges, ns)
			shares[max(above-1, 0)]++
		}
	}
	for i := range shares {
		shares[i] /= total
	}
	return shares
}

// A TracePoint stands for one or more consecutive samples.
type TracePoint struct {
	Round        int32   // of the first
	Index        int     // of the first, among all the series' samples
	Samples      int     // how many it stands for
	Ns, Min, Max float64 // their median and extremes
}

// Trace returns the samples in time order, thinned to at most limit points. No
// point spans two rounds unless there are more rounds than points.
func (s *Series) Trace(clock Clock, limit int) []TracePoint {
	if !s.Timing(clock).Known() || limit < 1 {
		return nil
	}
	stretches := [][]sample.Point{s.points}
	if s.Rounds <= limit {
		stretches = slices.Collect(lists.Consecutive(s.points, roundOf))
	}
	var trace []TracePoint
	var times []float64
	index := 0
	for _, stretch := range stretches {
		parts := min(limit/len(stretches), len(stretch))
		for i := range parts {
			part := stretch[i*len(stretch)/parts : (i+1)*len(stretch)/parts]
			times = clock.appendTimes(times[:0], part)
			if len(times) > 0 {
				slices.Sort(times)
				trace = append(trace, TracePoint{part[0].Round, index, len(times), stats.Quantile(times, 0.5), times[0], times[len(times)-1]})
			}
			index += len(part)
		}
	}
	return trace
}

func roundOf(p sample.Point) int32 { return p.Round }

// Medians returns the median of each round.
func (t Timing) Medians() []float64 {
	medians := make([]float64, len(t.Rounds))
	for i, round := range t.Rounds {
		medians[i] = round.Ns
	}
	return medians
}
