package view

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample/lists"
)

// An Axis maps figures to places along a line.
type Axis struct {
	Lo, Hi float64
	Log    bool
	Ticks  []Tick

	vertical bool
}

// An axis begins as one of these.
var (
	horizontal = Axis{}
	vertical   = Axis{vertical: true}
)

// A Tick is a labelled value on an axis.
type Tick struct {
	Value   float64
	Label   string // may have two lines
	Percent float64
}

// The shares of the shortest axis, on a phone or on paper, that one character
// and one line of a label may take.
const (
	charPercent = 2.9
	linePercent = 10
)

// Holds reports whether the axis has a place for a value.
func (a Axis) Holds(value float64) bool { return stats.IsFinite(value) && (value > 0 || !a.Log) }

// Percent returns a value's place along the axis. One beyond an end sits at that end.
func (a Axis) Percent(value float64) float64 {
	value = min(max(value, a.Lo), a.Hi)
	share := (value - a.Lo) / (a.Hi - a.Lo)
	if a.Log {
		share = math.Log(value/a.Lo) / math.Log(a.Hi/a.Lo)
	}
	return math.Round(share*1000) / 10
}

// At returns the value that lies a share of the way along the axis.
func (a Axis) At(share float64) float64 {
	if a.Log {
		return a.Lo * math.Pow(a.Hi/a.Lo, share)
	}
	return a.Lo + share*(a.Hi-a.Lo)
}

// extent returns the least and the greatest of the values that the axis holds, or 1 and 1.
func (a Axis) extent(values []float64) (lo, hi float64) {
	held := lists.Filter(values, a.Holds)
	if len(held) == 0 {
		return 1, 1
	}
	return slices.Min(held), slices.Max(held)
}

// withTicks labels the first of the choices, from fine to coarse, whose labels
// all have room. Failing that it thins one, and keeps its earlier values.
func (a Axis) withTicks(label func(float64) string, choices ...[]float64) Axis {
	for _, values := range choices {
		var ticks []Tick
		inside := lists.Filter(values, func(value float64) bool { return value >= a.Lo && value <= a.Hi })
		for _, value := range inside {
			t := Tick{value, label(value), a.Percent(value)}
			if !slices.ContainsFunc(ticks, func(other Tick) bool { return a.collide(t, other) }) {
				ticks = append(ticks, t)
			}
		}
		if len(ticks) < min(2, len(a.Ticks)) {
			break
		}
		a.Ticks = ticks
		if len(ticks) == len(inside) {
			break
		}
	}
	slices.SortFunc(a.Ticks, func(x, y Tick) int { return cmp.Compare(x.Value, y.Value) })
	return a
}

// width is the number of characters in the label's longest line.
func (t Tick) width() (longest int) {
	for text := range strings.SplitSeq(t.Label, "\n") {
		longest = max(longest, utf8.RuneCountInString(text))
	}
	return longest
}

func (a Axis) collide(x, y Tick) bool {
	room := (float64(x.width()+y.width())/2 + 1) * charPercent
	if a.vertical {
		room = linePercent
	}
	return x.Label == y.Label || math.Abs(x.Percent-y.Percent) < room
}

// linear spans the values, with a little room at each end that is not 0.
func (a Axis) linear(label func(float64) string, values ...float64) Axis {
	a.Lo, a.Hi = a.extent(values)
	if a.Lo == a.Hi {
		a.Hi += max(1, math.Abs(a.Lo))
	}
	room := (a.Hi - a.Lo) * 0.03
	a.Hi += room
	if a.Lo != 0 {
		a.Lo -= room
	}
	return a.withEvenTicks(label)
}

// logarithmic spans the positive values, with a little room at each end.
func (a Axis) logarithmic(label func(float64) string, values ...float64) Axis {
	a = a.logSpan(values)
	if a.Hi/a.Lo < 6 {
		return a.withEvenTicks(label)
	}
	return a.withTicks(label, a.powers(10, 1, 2, 5), a.powers(10, 1, 3), a.powers(10, 1), a.powers(100, 1), a.powers(1e3, 1), a.powers(1e6, 1))
}

// sizes is logarithmic for batch sizes, which are mostly powers of two.
func (a Axis) sizes(unit string, sizes ...float64) Axis {
	a = a.logSpan(sizes)
	if a.Hi/a.Lo < 4 {
		return a.withTicks(analyze.FormatCount, sizes)
	}
	label := func(size float64) string { return shortSize(size, unit) }
	whole := a
	whole.Lo = max(a.Lo, 1)
	return a.withTicks(label, whole.powers(2, 1), whole.powers(4, 1), whole.powers(16, 1), whole.powers(32, 1), whole.powers(1<<10, 1))
}

func (a Axis) logSpan(values []float64) Axis {
	a.Log = true
	lo, hi := a.extent(values)
	room := max(math.Pow(hi/lo, 0.04), 1.04)
	a.Lo, a.Hi = lo/room, hi*room
	return a
}

func (a Axis) withEvenTicks(label func(float64) string) Axis {
	fine := roundStep((a.Hi - a.Lo) / 7)
	coarse := roundStep(fine * 1.5)
	return a.withTicks(label, a.multiples(fine), a.multiples(coarse), a.multiples(roundStep(coarse*1.5)))
}

func (a Axis) multiples(step float64) []float64 {
	var values []float64
	for i, first := 0.0, math.Ceil(a.Lo/step-1e-9); i < 20; i++ {
		values = append(values, Tidy((first+i)*step))
	}
	return values
}

// powers returns each factor times each power of base near the axis's range.
func (a Axis) powers(base float64, factors ...float64) []float64 {
	var values []float64
	for n := math.Floor(math.Log(a.Lo) / math.Log(base)); math.Pow(base, n) <= a.Hi; n++ {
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

// Tidy keeps six figures, which is more than a screen can show. It keeps the
// page small, and the errors of binary fractions out of it.
func Tidy(value float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 6, 64), 64) // what was just formatted parses
	return rounded
}
