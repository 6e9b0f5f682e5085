package page

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"vkperf/analyze"
	"vkperf/report"
)

// A scale maps figures to places along an axis.
type scale struct {
	lo, hi  float64
	log     bool
	upright bool
	ticks   []tick
}

// A scale begins as one of these.
var (
	across  = scale{}
	upright = scale{upright: true}
)

type tick struct {
	Value   float64 `json:"value"`
	Label   string  `json:"label"`
	Percent float64 `json:"-"`
}

// The shares of the shortest axis, on a phone or on paper, that one character
// and one line of a label may take.
const (
	charPercent = 2.9
	linePercent = 10
)

// holds reports whether the scale has a place for a value.
func (s scale) holds(value float64) bool { return report.IsKnown(value) && (value > 0 || !s.log) }

// percent returns a value's place along the axis. One beyond an end sits at that end.
func (s scale) percent(value float64) float64 {
	value = min(max(value, s.lo), s.hi)
	share := (value - s.lo) / (s.hi - s.lo)
	if s.log {
		share = math.Log(value/s.lo) / math.Log(s.hi/s.lo)
	}
	return math.Round(share*1000) / 10
}

// at returns the value that lies a share of the way along the axis.
func (s scale) at(share float64) float64 {
	if s.log {
		return s.lo * math.Pow(s.hi/s.lo, share)
	}
	return s.lo + share*(s.hi-s.lo)
}

// extent returns the least and the greatest of the values that the scale holds, or 1 and 1.
func (s scale) extent(values []float64) (lo, hi float64) {
	held := analyze.Filter(values, s.holds)
	if len(held) == 0 {
		return 1, 1
	}
	return slices.Min(held), slices.Max(held)
}

// withTicks labels the first of the choices, from fine to coarse, whose labels
// all have room. Failing that it thins one, and keeps its earlier values.
func (s scale) withTicks(label func(float64) string, choices ...[]float64) scale {
	for _, values := range choices {
		var ticks []tick
		inside := analyze.Filter(values, func(value float64) bool { return value >= s.lo && value <= s.hi })
		for _, value := range inside {
			t := tick{value, label(value), s.percent(value)}
			if !slices.ContainsFunc(ticks, func(other tick) bool { return s.collide(t, other) }) {
				ticks = append(ticks, t)
			}
		}
		if len(ticks) < min(2, len(s.ticks)) {
			break
		}
		if s.ticks = ticks; len(ticks) == len(inside) {
			break
		}
	}
	slices.SortFunc(s.ticks, func(a, b tick) int { return cmp.Compare(a.Value, b.Value) })
	return s
}

// width is the number of characters in the label's longest line.
func (t tick) width() (longest int) {
	for text := range strings.SplitSeq(t.Label, "\n") {
		longest = max(longest, utf8.RuneCountInString(text))
	}
	return longest
}

func (s scale) collide(a, b tick) bool {
	room := (float64(a.width()+b.width())/2 + 1) * charPercent
	if s.upright {
		room = linePercent
	}
	return a.Label == b.Label || math.Abs(a.Percent-b.Percent) < room
}

// linear spans the values, with a little room at each end that is not 0.
func (s scale) linear(label func(float64) string, values ...float64) scale {
	s.lo, s.hi = s.extent(values)
	if s.lo == s.hi {
		s.hi += max(1, math.Abs(s.lo))
	}
	room := (s.hi - s.lo) * 0.03
	if s.hi += room; s.lo != 0 {
		s.lo -= room
	}
	return s.withEvenTicks(label)
}

// logarithmic spans the positive values, with a little room at each end.
func (s scale) logarithmic(label func(float64) string, values ...float64) scale {
	if s = s.logSpan(values); s.hi/s.lo < 6 {
		return s.withEvenTicks(label)
	}
	return s.withTicks(label, s.powers(10, 1, 2, 5), s.powers(10, 1, 3), s.powers(10, 1), s.powers(100, 1), s.powers(1e3, 1), s.powers(1e6, 1))
}

// sizes is logarithmic for batch sizes, which are mostly powers of two.
func (s scale) sizes(unit string, sizes ...float64) scale {
	if s = s.logSpan(sizes); s.hi/s.lo < 4 {
		return s.withTicks(analyze.FormatCount, sizes)
	}
	label := func(size float64) string { return shortSize(size, unit) }
	whole := s
	whole.lo = max(s.lo, 1)
	return s.withTicks(label, whole.powers(2, 1), whole.powers(4, 1), whole.powers(16, 1), whole.powers(32, 1), whole.powers(1<<10, 1))
}

func (s scale) logSpan(values []float64) scale {
	s.log = true
	lo, hi := s.extent(values)
	room := max(math.Pow(hi/lo, 0.04), 1.04)
	s.lo, s.hi = lo/room, hi*room
	return s
}

func (s scale) withEvenTicks(label func(float64) string) scale {
	fine := roundStep((s.hi - s.lo) / 7)
	coarse := roundStep(fine * 1.5)
	return s.withTicks(label, s.multiples(fine), s.multiples(coarse), s.multiples(roundStep(coarse*1.5)))
}

func (s scale) multiples(step float64) []float64 {
	var values []float64
	for i, first := 0.0, math.Ceil(s.lo/step-1e-9); i < 20; i++ {
		values = append(values, tidy((first+i)*step))
	}
	return values
}

// powers returns each factor times each power of base near the scale's range.
func (s scale) powers(base float64, factors ...float64) []float64 {
	var values []float64
	for n := math.Floor(math.Log(s.lo) / math.Log(base)); math.Pow(base, n) <= s.hi; n++ {
		for _, factor := range factors {
			values = append(values, factor*math.Pow(base, n))
		}
	}
	return values
}

// roundStep returns the least of 1, 2 and 5 times a power of ten that is no less than step.
func roundStep(step float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(step)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= step {
			return factor * power
		}
	}
	return 10 * power
}

// tidy keeps six figures, which is more than a screen can show. It keeps the
// page small, and the errors of binary fractions out of it.
func tidy(value float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 6, 64), 64) // what was just formatted parses
	return rounded
}
