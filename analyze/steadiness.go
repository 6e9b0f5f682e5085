package analyze

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

const (
	leastDrift   = 1.18 // the factor between early and late times from which they drift
	leastTrend   = 0.9  // the correlation of time with round from which noise is an unlikely cause
	leastScatter = 1.4  // the factor between a round's quartiles from which its median says too little
)

// fewRounds is the warning of a case that has no interval.
func fewRounds(c sample.Case, facts *Facts) Warning {
	remedy := "collect with --rounds 7"
	if facts.Value(c, sample.FactImported) != "" {
		remedy = "import six files of separate runs with --separate-runs"
	}
	return Warning{WarnFewRounds, fmt.Sprintf("fewer than %d rounds, so there is no interval", stats.MinRounds), remedy}
}

// A steadiness describes the course of a typical round's host times.
type steadiness struct {
	drift   float64 // its last quarter over its first
	late    float64 // its last quarter over its median
	scatter float64 // its upper quartile over its lower
}

// fewestInQuarter keeps one stray sample from standing for a quarter.
const fewestInQuarter = 3

// steadinessOf takes the median over the rounds. Its figures are NaN where every round is too short.
func (m *measurer) steadinessOf(points []sample.Point) steadiness {
	var drifts, lates, scatters []float64
	for round := range lists.Consecutive(points, roundOf) {
		m.times = HostClock.appendTimes(m.times[:0], round)
		n := len(m.times)
		if n/4 < fewestInQuarter {
			continue
		}
		first, last := stats.SelectQuantile(m.times[:n/4], 0.5), stats.SelectQuantile(m.times[n-n/4:], 0.5)
		drifts, lates = append(drifts, last/first), append(lates, last/stats.SelectQuantile(m.times, 0.5))
		scatters = append(scatters, stats.SelectQuantile(m.times, 0.75)/stats.SelectQuantile(m.times, 0.25))
	}
	return steadiness{stats.Median(drifts).Value, stats.Median(lates).Value, stats.Median(scatters).Value}
}

// lastQuarterNs returns the median host time of the last quarter of the points, or orElse where there are too few.
func (m *measurer) lastQuarterNs(points []sample.Point, orElse float64) float64 {
	n := max(len(points)/4, fewestInQuarter)
	if len(points) < 2*n {
		return orElse
	}
	m.times = HostClock.appendTimes(m.times[:0], points[len(points)-n:])
	if len(m.times) == 0 {
		return orElse
	}
	return stats.SelectQuantile(m.times, 0.5)
}

// steadinessWarnings says where one median does not describe the host's times.
func steadinessWarnings(host Timing, within steadiness) []Warning {
	drifts := func(factor float64) bool { return max(factor, 1/factor) >= leastDrift }
	switch over := trend(host.Medians()); {
	case !(host.Min > 0):
	case drifts(over):
		return []Warning{{WarnDrift, "times drift " + upOrDown(over) + " from the first round to the last", "check cooling and other load, and collect again"}}
	case drifts(within.drift) && within.drift > 1:
		return []Warning{{WarnDrift, "times drift " + upOrDown(within.drift) + " within a round", "check cooling, and use --sustain to see where it ends"}}
	case drifts(within.drift):
		return []Warning{{WarnDrift, "times drift " + upOrDown(within.drift) + " within a round", "raise --warmup so that clocks settle first"}}
	case within.scatter >= leastScatter:
		problem := fmt.Sprintf("samples scatter widely, with quartiles %.1f times apart", within.scatter)
		return []Warning{{WarnScatter, problem, "stop other work and fix the clocks, or plan for the p99"}}
	}
	return nil
}

// trend returns the last round's time over the first's where the rounds follow a line, and otherwise 1.
func trend(medians []float64) float64 {
	order := make([]float64, len(medians))
	for i := range order {
		order[i] = float64(i)
	}
	if len(medians) < stats.MinRounds || !(math.Abs(stat.Correlation(order, medians, nil)) >= leastTrend) {
		return 1
	}
	return medians[len(medians)-1] / medians[0]
}

func upOrDown(factor float64) string {
	if factor < 1 {
		return fmt.Sprintf("down %.0f%%", 100*(1-factor))
	}
	return fmt.Sprintf("up %.0f%%", 100*(factor-1))
}
