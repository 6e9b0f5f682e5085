package analyze

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

func curvesOf(series []*Series) []*Curve {
	wholes := lists.Filter(series, func(s *Series) bool { return s.Name == "" && s.Rate.Known() && s.FPS == 0 })
	var curves []*Curve
	for along := range lists.Consecutive(wholes, WithoutSize) {
		curves = append(curves, &Curve{WithoutSize(along[0]), along})
	}
	return curves
}

// WithoutSize gives the case of the curve that a series lies on.
func WithoutSize(s *Series) sample.Case {
	c := s.Case
	c.Size = 0
	return c
}

// Largest returns the series of the largest size.
func (c *Curve) Largest() *Series { return c.Series[len(c.Series)-1] }

// Nearest returns the size within the curve's range that is nearest to size.
func (c *Curve) Nearest(size uint64) uint64 {
	return min(max(size, c.Series[0].Size), c.Largest().Size)
}

// Around returns the series that a figure at size rests on: the one measured at
// it or, outside the curve's range, nearest to it; or else the two on either side.
func (c *Curve) Around(size uint64) []*Series {
	i, exact := slices.BinarySearchFunc(c.Series, c.Nearest(size), func(s *Series, size uint64) int { return cmp.Compare(s.Size, size) })
	if exact {
		return c.Series[i : i+1]
	}
	return c.Series[i-1 : i+1]
}

// Has reports whether size was measured.
func (c *Curve) Has(size uint64) bool {
	around := c.Around(size)
	return len(around) == 1 && around[0].Size == size
}

// TimeAt returns the time for a batch of size. Outside the curve's range, the
// nearest size's rate holds. Between sizes the figure is interpolated log-log,
// and the interval also spans the straight line, since the truth may be either.
func (c *Curve) TimeAt(size uint64) stats.Estimate {
	around, n := c.Around(size), float64(size)
	if len(around) == 1 {
		return around[0].Host.Times(n / float64(around[0].Size))
	}
	a, b := around[0].Host, around[1].Host
	from, to := float64(around[0].Size), float64(around[1].Size)
	logLog := func(a, b float64) float64 { return a * math.Pow(b/a, math.Log(n/from)/math.Log(to/from)) }
	straight := func(a, b float64) float64 { return a + (b-a)*(n-from)/(to-from) }
	return stats.Estimate{
		Value: logLog(a.Value, b.Value),
		Lo:    min(logLog(a.Lo, b.Lo), straight(a.Lo, b.Lo)),
		Hi:    max(logLog(a.Hi, b.Hi), straight(a.Hi, b.Hi)),
	}
}

// sizeSlack is how far a size may lie beyond a measured one, and count as measured.
const sizeSlack = 1.05

// NearSize reports whether two sizes are within a few percent of each other.
func NearSize(a, b uint64) bool { return float64(max(a, b)) <= sizeSlack*float64(min(a, b)) }

// Covers reports whether size lies among the measured sizes, or within a few percent of them.
func (c *Curve) Covers(size uint64) bool { return NearSize(size, c.Nearest(size)) }

// Extrapolate is TimeAt where the curve covers size. Elsewhere it follows the line through the
// two nearest sizes, kept between a constant time and a constant rate. That is a guess, never to be quoted.
func (c *Curve) Extrapolate(size uint64) stats.Estimate {
	if c.Covers(size) || len(c.Series) == 1 {
		return c.TimeAt(size)
	}
	end, next := c.Series[0], c.Series[1]
	perUnit := slope(end, next)
	if size > end.Size {
		end, next = c.Largest(), c.Series[len(c.Series)-2]
		perUnit = slope(next, end)
	}
	perUnit = min(max(perUnit, 0), end.Host.Value/float64(end.Size))
	return end.Host.Times(1 + perUnit*(float64(size)-float64(end.Size))/end.Host.Value)
}

// Closest returns the series whose size is nearest to size, on a log scale.
func (c *Curve) Closest(size uint64) *Series {
	distance := func(s *Series) float64 { return math.Abs(math.Log(float64(s.Size) / float64(size))) }
	return slices.MinFunc(c.Around(size), func(a, b *Series) int { return cmp.Compare(distance(a), distance(b)) })
}

// TailAt returns the p99 time over the median, from the worse of the series around size.
func (c *Curve) TailAt(size uint64) (tail float64) {
	for _, s := range c.Around(size) {
		tail = max(tail, s.Host.P99/s.Host.Value)
	}
	return tail
}

// slope returns the time that each further unit takes between two series.
func slope(a, b *Series) float64 { return (b.Host.Value - a.Host.Value) / float64(b.Size-a.Size) }

const (
	flatSpan   = 256 // sizes this many times apart
	flatGrowth = 1.2 // whose times differ by less than this are flat
	// A GPU's floor can hide the work on fewer bytes than this, and a cache can hold them.
	largeBytes = 64 << 20
	// assumedUnitBytes stands in where no fact gives the bytes of a unit.
	assumedUnitBytes = 4
)

// doubtGrowth warns, on the largest size, where far more work takes no more time.
func (c *Curve) doubtGrowth(facts *Facts) {
	first, last := c.Series[0], c.Largest()
	if c.Workload == Dispatch || last.Size/first.Size < flatSpan ||
		last.Host.Value > flatGrowth*first.Host.Value || last.GPU.Value > flatGrowth*first.GPU.Value {
		return
	}
	unitBytes := stats.OrElse(facts.Positive(last.Case, sample.FactBytesPerUnit), assumedUnitBytes)
	if StandardVariant(c.Variant) == sample.OneCore || float64(last.Size)*unitBytes >= largeBytes {
		last.warn(WarnFlat, fmt.Sprintf("time is flat from size %d to %d", first.Size, last.Size),
			"check that the work is not optimised away, and that its output is verified")
	}
}

// BySizeAndSpeed orders series by size, and the fastest of each size first. The plain way wins a tie.
func BySizeAndSpeed(a, b *Series) int {
	return cmp.Or(cmp.Compare(a.Size, b.Size), cmp.Compare(a.Host.Value, b.Host.Value), FalseFirst(!a.Way.Plain(), !b.Way.Plain()))
}

// Fastest returns the fastest series at each size that any of the curves has, ascending by size.
func Fastest(curves []*Curve) []*Series {
	var all []*Series
	for _, c := range curves {
		all = append(all, c.Series...)
	}
	slices.SortStableFunc(all, BySizeAndSpeed)
	return slices.CompactFunc(all, func(a, b *Series) bool { return a.Size == b.Size })
}
