package analyze

import (
	"fmt"
	"math"
	"slices"

	"vkperf/analyze/stats"
	"vkperf/collect/sample"
)

var fewRounds = Warning{
	WarnFewRounds, fmt.Sprintf("fewer than %d rounds, so there is no interval", stats.MinRounds),
	"collect with --rounds 7",
}

// doubtSteadiness warns where one median does not describe a whole's host times.
func (s *Series) doubtSteadiness(m *measurer) {
	if !s.Host.Known() {
		return
	}
	if !s.Host.HasInterval() {
		s.Warnings = append(s.Warnings, fewRounds)
	}
	if s.Host.Min <= 0 {
		return
	}
	if change, ok := slide(s.Host.Medians()); ok {
		s.warn(WarnDrift, "times drift "+upOrDown(change)+" from the first round to the last", "check cooling and other load, and collect again")
	} else if change, ok := slide(m.roundProfile(s.points)); ok {
		remedy := "raise --warmup so that clocks settle first"
		if change > 0 {
			remedy = "check cooling, and use --sustain to see where it ends"
		}
		s.warn(WarnDrift, "times drift "+upOrDown(change)+" within a round", remedy)
	} else if apart, ok := m.twoHumps(s); ok {
		s.warn(WarnTwoHumps, fmt.Sprintf("samples form two humps, one %.1f times the other", apart), "stop other work and fix the clocks, or plan for the p99")
	}
}

func upOrDown(change float64) string {
	if change < 0 {
		return fmt.Sprintf("down %.0f%%", -100*change)
	}
	return fmt.Sprintf("up %.0f%%", 100*change)
}

// A slide is large, is not a few stray values at an end, and seldom turns back.
// Noise, however wide, rarely does all three.
const (
	slideSteps       = 5    // the fewest values in which to look for one
	leastSlide       = 1.18 // between the ends
	leastInnerSlide  = 1.07 // between their neighbours
	leastMiddleShare = 0.05 // the part of it that passes through the middle, where the median is
	leastDirectness  = 0.8  // the distance between the ends over the distance travelled
)

// slide returns the change from the first time to the last, and whether it is a drift.
func slide(times []float64) (change float64, ok bool) {
	if len(times) < slideSteps {
		return 0, false
	}
	// Over many values the noise alone travels far, so medians stand for stretches of them.
	if len(times) > 2*slideSteps {
		times = stretchMedians(times, slideSteps+2)
	}
	last := len(times) - 1
	net, inner, travelled := math.Log(times[last]/times[0]), math.Log(times[last-1]/times[1]), 0.0
	for i := range last {
		travelled += math.Abs(math.Log(times[i+1] / times[i]))
	}
	middle := math.Log(times[last/2+1] / times[(last-1)/2])
	ok = middle/net >= leastMiddleShare && math.Abs(net) >= math.Log(leastSlide) && math.Copysign(1, net)*inner >= math.Log(leastInnerSlide) &&
		math.Abs(net) >= leastDirectness*travelled
	return math.Expm1(net), ok
}

// stretchMedians returns the medians of n equal stretches of times, and shuffles each.
func stretchMedians(times []float64, n int) []float64 {
	medians := make([]float64, n)
	for i := range medians {
		medians[i] = stats.SelectQuantile(times[i*len(times)/n:(i+1)*len(times)/n], 0.5)
	}
	return medians
}

// roundProfile returns the course of a typical round: for each fifth, the
// median over the rounds of its time relative to its round's.
func (m *measurer) roundProfile(points []sample.Point) []float64 {
	var relative [slideSteps][]float64
	for round := range Consecutive(points, roundOf) {
		if m.times = HostClock.appendTimes(m.times[:0], round); len(m.times) < 2*slideSteps {
			continue
		}
		medians := stretchMedians(m.times, slideSteps)
		level := stats.SelectQuantile(slices.Clone(medians), 0.5)
		for i, median := range medians {
			relative[i] = append(relative[i], median/level)
		}
	}
	var profile []float64
	for _, values := range relative {
		if len(values) > 0 {
			profile = append(profile, stats.SelectQuantile(values, 0.5))
		}
	}
	return profile
}

const (
	fewestForHumps  = 30
	mostForHumps    = 300 // more samples are thinned to this many
	leastHumpShare  = 0.2
	leastHumpsApart = 1.25
)

// twoHumps reports whether the samples crowd at two times with few between
// them, in most rounds. Rounds that differ from each other are no such case:
// the interval shows that.
func (m *measurer) twoHumps(s *Series) (apart float64, ok bool) {
	if s.Samples < fewestForHumps || s.Host.Max < leastHumpsApart*s.Host.Min {
		return 0, false
	}
	logs := m.times[:0]
	for i := range min(s.Samples, mostForHumps) {
		if s.Samples > mostForHumps {
			// Steps of the golden ratio cannot fall in with a pattern that repeats.
			_, fraction := math.Modf(float64(i) * math.Phi)
			i = int(fraction * float64(s.Samples))
		}
		if ns := HostClock.ns(s.points[i]); ns > 0 {
			logs = append(logs, math.Log(ns))
		}
	}
	if len(logs) < fewestForHumps {
		return 0, false
	}
	slices.Sort(logs)

	split, widest := 0.0, -1.0
	for q := leastHumpShare; q < 1.001-leastHumpShare; q += 0.01 {
		if gap := stats.Quantile(logs, q+0.02) - stats.Quantile(logs, q-0.02); gap > widest {
			split, widest = q, gap
		}
	}
	low, high := stats.Quantile(logs, split/2), stats.Quantile(logs, (1+split)/2)
	near := func(at float64) int {
		from, _ := slices.BinarySearch(logs, at-(high-low)/6)
		to, _ := slices.BinarySearch(logs, at+(high-low)/6)
		return to - from
	}
	valley, lesserHump := near((low+high)/2), min(near(low), near(high))
	apart = math.Exp(high - low)
	return apart, apart >= leastHumpsApart && lesserHump > 4*valley && lesserHump >= len(logs)/8 &&
		2*roundsAstride(s.points, math.Exp((low+high)/2)) > s.Rounds
}

// roundsAstride counts the rounds with a good share of samples on each side of a time.
func roundsAstride(points []sample.Point, ns float64) (count int) {
	for round := range Consecutive(points, roundOf) {
		below := 0
		for _, p := range round {
			if HostClock.ns(p) < ns {
				below++
			}
		}
		if float64(min(below, len(round)-below)) >= 0.75*leastHumpShare*float64(len(round)) {
			count++
		}
	}
	return count
}
