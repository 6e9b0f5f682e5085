package analyze

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// gatherSeries orders the series, joins those that came in parts, and puts
// their points in order. Points that are in order already are not copied.
func gatherSeries(input []sample.Series) []*Series {
	var parts []*Series
	for i, s := range input {
		if len(s.Points) > 0 {
			parts = append(parts, &Series{Case: s.Case, Name: s.Name, points: s.Points, position: i})
		}
	}
	slices.SortFunc(parts, func(a, b *Series) int {
		return cmp.Or(CompareCases(a.Case, b.Case), strings.Compare(a.Name, b.Name), a.position-b.position)
	})
	type key struct {
		sample.Case
		name string
	}
	var all []*Series
	for same := range lists.Consecutive(parts, func(s *Series) key { return key{s.Case, s.Name} }) {
		s := same[0]
		if len(same) > 1 || !slices.IsSortedFunc(s.points, inTimeOrder) {
			s.points = slices.Clone(s.points)
			for _, part := range same[1:] {
				s.points = append(s.points, part.points...)
			}
			slices.SortStableFunc(s.points, inTimeOrder)
		}
		all = append(all, s)
	}
	return all
}

func inTimeOrder(a, b sample.Point) int {
	if a.Round != b.Round {
		return cmp.Compare(a.Round, b.Round)
	}
	return cmp.Compare(a.AtUs, b.AtUs)
}

// A measurer computes series' statistics in one buffer that they all share.
type measurer struct{ times []float64 }

// measureCase fills in the series of one case. The whole, if there is one, comes first.
func (m *measurer) measureCase(series []*Series, facts *Facts) []*Series {
	c := series[0].Case
	verified := strings.EqualFold(facts.Value(c, sample.FactVerified), sample.VerifiedOK)
	software, timerWorks := facts.isSoftware(c), true
	for _, s := range series {
		s.Verified, s.Software, s.Samples, s.Unit = verified, software, len(s.points), facts.unit(c)
		for range lists.Consecutive(s.points, roundOf) {
			s.Rounds++
		}
		s.Host, s.GPU = m.timing(s.points, HostClock), m.timing(s.points, DeviceClock)
		s.Rate, s.BytesPerSecond, s.CPUTimeNs, s.LateNs = stats.Unknown, stats.Unknown, nan, nan
		if s.Name == "" {
			s.CPUTimeNs = facts.Number(c, sample.FactCPUTime)
			timerWorks = s.judgeTimer(facts)
			s.countDropped(facts)
			within := m.steadinessOf(s.points)
			s.LateNs = max(m.lastQuarterNs(s.points, s.Host.Value), stats.OrElse(within.late, 0)*s.Host.Value)
			if s.Host.Known() && !s.Host.HasInterval() {
				s.Warnings = append(s.Warnings, fewRounds(c, facts))
			}
			s.Warnings = append(s.Warnings, steadinessWarnings(s.Host, within)...)
			s.doubtResolution(facts)
		}
		if s.Name != "" && timerWorks && s.GPU.Max > longestPlausibleNs {
			s.warnImpossible(s.count(func(p sample.Point) bool { return DeviceClock.ns(p) > longestPlausibleNs }))
		}
		if !timerWorks || s.GPU.Max > longestPlausibleNs {
			s.GPU = noTiming
		}
		s.deriveRates(facts)
	}
	return series
}

func (s *Series) deriveRates(facts *Facts) {
	if s.Name != "" && s.Name != sample.SideGPU && s.Name != sample.SideCPU {
		return
	}
	c := s.Case
	if with := sample.ParseParams(c.Params)[sample.ParamWith]; with != "" && s.Name == sample.SideCPU {
		c.Workload = with
		s.Unit = facts.unit(c)
	}
	s.Rate = s.Host.Per(float64(s.Size) * 1e9)
	s.BytesPerSecond = s.Rate.Times(facts.Positive(c, sample.FactBytesPerUnit))
}

func (f *Facts) unit(c sample.Case) string {
	if c.Workload == Dispatch {
		return cmp.Or(f.Value(c, sample.FactUnit), Dispatch)
	}
	return cmp.Or(f.Value(c, sample.FactUnit), "unit")
}

var noTiming = Timing{Estimate: stats.Unknown, Min: nan, Mean: nan, P99: nan, Max: nan}

func (m *measurer) timing(points []sample.Point, clock Clock) Timing {
	var t Timing
	var medians []float64
	m.times = slices.Grow(m.times[:0], len(points))
	for round := range lists.Consecutive(points, roundOf) {
		start := len(m.times)
		m.times = clock.appendTimes(m.times, round)
		if times := m.times[start:]; len(times) > 0 {
			median := stats.SelectQuantile(times, 0.5)
			medians = append(medians, median)
			t.Rounds = append(t.Rounds, RoundTime{round[0].Round, len(times), median})
		}
	}
	if len(medians) == 0 {
		return noTiming
	}
	t.Estimate = stats.Median(medians)
	t.Min, t.Max = math.Inf(1), 0
	for _, ns := range m.times {
		t.Min, t.Max, t.Mean = min(t.Min, ns), max(t.Max, ns), t.Mean+ns
	}
	t.Samples = len(m.times)
	t.Mean /= float64(t.Samples)
	t.P99 = stats.SelectQuantile(m.times, 0.99)
	return t
}

// Reps is the number of executions in the first sample.
func (s *Series) Reps() uint32 { return max(s.points[0].Reps, 1) }
