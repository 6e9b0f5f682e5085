package page

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/report"
)

const (
	tracePoints = 140 // however many samples there are
	mostTraces  = 24
)

func (l layout) drift() section {
	var plots []*plot
	for _, s := range l.telling() {
		plots = append(plots, l.driftPlot(s))
	}
	return section{ID: "drift", Tab: "Drift", Title: "Did the timings hold steady?",
		Lead: "Samples in the order in which they were taken, with a line at each round's median. A slope within a round is warm-up or heat; " +
			"steps between rounds are what the intervals allow for. Where there are many samples, a dot is the median of a few in a row.",
		Blocks: []block{block{}.withPlots(plots)}}
}

// telling returns the series that the verdicts rest on, then those that
// drifted, and then the other devices' floors and kernels.
func (l layout) telling() []*analyze.Series {
	var series []*analyze.Series
	add := func(s *analyze.Series) {
		if s != nil && s.Host.Known() && s.Samples > 1 && !slices.Contains(series, s) {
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
	for _, k := range l.Headlines {
		deciding(k, cmp.Or(k.Curve(sample.Resident), k.Curve(sample.Roundtrip)), cmp.Or(k.Curve(sample.OneCore), k.Curve(sample.AllCores)))
	}
	for _, k := range l.Headlines {
		deciding(k, k.Curve(sample.Roundtrip), k.Curve(sample.AllCores))
	}
	for _, f := range l.Floors {
		if f.Wait == analyze.WaitIdle {
			add(f.Noop)
		}
	}
	for _, s := range l.Series {
		if slices.ContainsFunc(s.Warnings, func(w analyze.Warning) bool { return w.Kind == analyze.WarnDrift }) {
			add(s)
		}
	}
	for _, b := range l.Bandwidths {
		if b.Peak {
			add(b.Largest)
		}
	}
	return series[:min(len(series), mostTraces)]
}

// reading returns a device's condition in a round, with unknown figures where the system gave none.
func (l layout) reading(s *analyze.Series, round int32) analyze.Reading {
	for _, d := range l.Devices {
		if i := slices.IndexFunc(d.Readings, func(r analyze.Reading) bool { return r.Round == round }); i >= 0 && d.Target == analyze.TargetOf(s.Case) {
			return d.Readings[i]
		}
	}
	return analyze.Reading{TemperatureC: math.NaN(), ClockMHz: math.NaN()}
}

func withUnit(unit string) func(float64) string {
	return func(value float64) string {
		if !report.IsKnown(value) {
			return report.Unknown
		}
		return analyze.FormatCount(value) + unit
	}
}

// driftPlot gives each round the same width, whatever its number of samples.
func (l layout) driftPlot(s *analyze.Series) *plot {
	k, rounds := l.key(s.Case), s.Host.Rounds
	p := &plot{Caption: l.caseHeading(s.Case, report.Join(between, s.Variant, report.FormatSize(s.Size, s.Unit), s.Name)).Lines, XTitle: "Round", YTitle: "Time for one execution (log scale)"}
	p.Table = &table{Columns: []column{{Title: "Round"}, {Title: "Median"}, {Title: "Samples"}, {Title: "Temperature"}, {Title: "Clock"}, {Title: "Throttled", Prose: true}}}
	samples, medians := curve{Name: "Samples", Key: k, Dash: noLine}, curve{Name: "Round's median", Key: k, Dash: solid, Bare: true}

	for _, stretch := range analyze.GroupBy(s.Trace(analyze.HostClock, tracePoints), func(t analyze.TracePoint) int32 { return t.Round }) {
		place := float64(slices.IndexFunc(rounds, func(r analyze.RoundTime) bool { return r.Round >= stretch[0].Round }))
		for i, t := range stretch {
			samples.points = append(samples.points, point{x: place - 0.4 + 0.8*(float64(i)+0.5)/float64(len(stretch)), y: t.Ns})
		}
	}
	var places []float64
	labels := map[float64]string{}
	for i := 0; i < len(rounds); i += 1 + len(rounds)/tracePoints {
		r, place := rounds[i], float64(i)
		reading := l.reading(s, r.Round)
		medians.points = append(medians.points, point{x: place - 0.45, y: r.Ns}, point{x: place + 0.45, y: r.Ns}, point{y: math.NaN()})
		places, labels[place] = append(places, place), strconv.Itoa(int(r.Round))
		p.Table.add("", words(labels[place]), words(report.FormatTime(r.Ns)), words(strconv.Itoa(r.Samples)),
			words(withUnit(" °C")(reading.TemperatureC)), words(withUnit(" MHz")(reading.ClockMHz)), words(reading.Throttled))
		if report.IsKnown(reading.TemperatureC) {
			p.XTitle, labels[place] = "Round, and temperature in °C", fmt.Sprintf("%d\n%s", r.Round, withUnit("°")(reading.TemperatureC))
		}
	}
	p.Table.add("", words("All"), estimate(s.Host.Estimate, report.FormatTime, s.HostWarnings()...), words(strconv.Itoa(s.Samples)), cell{}, cell{}, cell{})
	p.Curves = []curve{samples, medians}
	_, ys := p.values()
	p.x = scale{lo: -0.5, hi: float64(len(rounds)) - 0.5}.withTicks(func(place float64) string { return labels[place] }, places)
	p.y = upright.logarithmic(brief(report.FormatTime), ys...)
	return p
}
