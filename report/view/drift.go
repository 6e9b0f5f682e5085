package view

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample/lists"
)

const (
	tracePoints = 140 // however many samples there are
	mostTraces  = 24
)

func (r report) drift() Section {
	return Section{ID: "drift", Tab: "Drift", Title: "Did the timings hold steady?",
		Guide: "Samples in the order in which they were taken, with a line at each round's median. A slope within a round is warm-up or heat; " +
			"steps between rounds are what the intervals allow for. Where there are many samples, a dot is the median of a few in a row.",
		Blocks: []Block{withPlots(Block{}, r.tracedSeries(), r.driftPlot)}}
}

// tracedSeries returns the series that the verdicts rest on, then those that
// drifted, and then the other devices' floors and kernels.
func (r report) tracedSeries() []*analyze.Series {
	var series []*analyze.Series
	add := func(s *analyze.Series) {
		if len(series) < mostTraces && s != nil && s.Host.Known() && s.Samples > 1 && !slices.Contains(series, s) {
			series = append(series, s)
		}
	}
	deciding := func(k *verdict.Kernel, curves ...*analyze.Curve) {
		for _, c := range curves {
			if c != nil {
				add(c.Around(k.Headline.Size)[0])
			}
		}
	}
	for _, k := range r.Headlines {
		for _, c := range k.Choices {
			if c.Paced != nil && (c.Variant == k.Recommendation.Variant || c.Variant == k.Recommendation.Against) {
				add(c.Paced.Series)
			}
		}
		deciding(k, k.Curve(k.Recommendation.Variant), k.Curve(k.Recommendation.Against))
	}
	for _, k := range r.Headlines {
		deciding(k, kernelCurves(k)...)
	}
	for _, f := range r.Floors {
		if f.Wait == analyze.WaitIdle {
			add(f.Noop)
		}
	}
	for _, s := range r.Series {
		if analyze.HasWarning(s.Warnings, analyze.WarnDrift) {
			add(s)
		}
	}
	for _, b := range r.Bandwidths {
		if b.Peak {
			add(b.Largest)
		}
	}
	return series
}

// reading returns a device's condition in a round, with unknown figures where the system gave none.
func (r report) reading(s *analyze.Series, round int32) analyze.Reading {
	for _, d := range r.Devices {
		if i := slices.IndexFunc(d.Readings, func(r analyze.Reading) bool { return r.Round == round }); i >= 0 && d.Target == analyze.TargetOf(s.Case) {
			return d.Readings[i]
		}
	}
	return analyze.Reading{TemperatureC: math.NaN(), ClockMHz: math.NaN()}
}

func withUnit(unit string) func(float64) string {
	return func(value float64) string {
		if !stats.IsFinite(value) {
			return unknown
		}
		return analyze.FormatCount(value) + unit
	}
}

// driftPlot gives each round the same width, whatever its number of samples.
func (r report) driftPlot(s *analyze.Series) *Plot {
	style, rounds := r.style(s.Case), s.Host.Rounds
	p := &Plot{Caption: r.caseHeading(s.Case, join(between, s.Variant, sizeNamesOf(r.Facts, s.Case, s.Unit).name(s.Size), s.Name)).Lines, XTitle: "Round", YTitle: "Time for one execution"}
	p.Table = &Table{Kind: Grid, Columns: []Column{{Title: "Round"}, {Title: "Median"}, {Title: "Samples"}, {Title: "Temperature"}, {Title: "Clock"}, {Title: "Throttled", Prose: true}}}
	samples, medians := Curve{Name: "Samples", Style: style, Dash: NoLine}, Curve{Name: "Round's median", Style: style, Dash: Solid, Bare: true}

	for _, stretch := range lists.GroupBy(s.Trace(analyze.HostClock, tracePoints), func(t analyze.TracePoint) int32 { return t.Round }) {
		place := float64(slices.IndexFunc(rounds, func(r analyze.RoundTime) bool { return r.Round >= stretch[0].Round }))
		for i, t := range stretch {
			samples.Points = append(samples.Points, Point{X: place - 0.4 + 0.8*(float64(i)+0.5)/float64(len(stretch)), Y: t.Ns})
		}
	}
	var places []float64
	labels := map[float64]string{}
	for i := 0; i < len(rounds); i += 1 + len(rounds)/tracePoints {
		round, place := rounds[i], float64(i)
		reading := r.reading(s, round.Round)
		medians.Points = append(medians.Points, Point{X: place - 0.45, Y: round.Ns}, Point{X: place + 0.45, Y: round.Ns}, Point{})
		places, labels[place] = append(places, place), strconv.Itoa(int(round.Round))
		p.Table.add("", words(labels[place]), words(formatTime(round.Ns)), words(strconv.Itoa(round.Samples)),
			words(withUnit(" °C")(reading.TemperatureC)), words(withUnit(" MHz")(reading.ClockMHz)), words(reading.Throttled))
		if stats.IsFinite(reading.TemperatureC) {
			p.XTitle, labels[place] = "Round, and temperature in °C", fmt.Sprintf("%d\n%s", round.Round, withUnit("°")(reading.TemperatureC))
		}
	}
	p.Table.add("", words("All"), estimate(s.Host.Estimate, formatTime, s.HostWarnings()...), words(strconv.Itoa(s.Samples)), Cell{}, Cell{}, Cell{})
	p.Curves = []Curve{samples, medians}
	_, ys := p.values()
	p.X = Axis{Lo: -0.5, Hi: float64(len(rounds)) - 0.5}.withTicks(func(place float64) string { return labels[place] }, places)
	p.Y = vertical.logarithmic(brief(formatTime), ys...)
	return p
}
