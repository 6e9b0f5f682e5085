package sample

import (
	"cmp"
	"hash/maphash"
	"math"
	"slices"
)

// A run gathers the rows of one run id while files are read.
type run struct {
	id     string // empty until a run that the file does not name is given the file's name
	series []*Series
	byHash map[uint64]*Series // see slot
	facts  []*Fact
	first  Point // the first sample, in file order, of the first series

	warned bool // of the chance that it is several runs
}

// A seriesKey tells the series of one run apart. Its Run is empty.
type seriesKey struct {
	Case
	name string
}

func keyOf(c Case, name string) seriesKey {
	c.Run = ""
	return seriesKey{c, name}
}

func newRun(id string) *run { return &run{id: id, byHash: map[uint64]*Series{}} }

// seriesOf finds or starts the series whose next sample is next.
func (r *run) seriesOf(c Case, name string, next Point) *Series {
	if len(r.series) == 0 {
		r.first = next
	}
	hash, s := r.slot(keyOf(c, name))
	if s == nil {
		s = &Series{Case: c, Name: name}
		r.byHash[hash], r.series = s, append(r.series, s)
	}
	return s
}

var hashSeed = maphash.MakeSeed()

// slot gives a key's place in byHash, and the series there or nil. A key whose hash is taken
// has the next free number. Whole keys would make the map eight times larger, and slow to grow.
func (r *run) slot(key seriesKey) (uint64, *Series) {
	for hash := maphash.Comparable(hashSeed, key); ; hash++ {
		if s := r.byHash[hash]; s == nil || keyOf(s.Case, s.Name) == key {
			return hash, s
		}
	}
}

// find gives r's series of the same case and name as s, or nil.
func (r *run) find(s *Series) *Series {
	_, found := r.slot(keyOf(s.Case, s.Name))
	return found
}

func (r *run) hasFact(name string) bool { return r.countFacts(name) > 0 }

// countFacts counts the facts of that name about the run as a whole.
func (r *run) countFacts(name string) int {
	n := 0
	for _, fact := range r.facts {
		if fact.Name == name && keyOf(fact.Case, "") == (seriesKey{}) {
			n++
		}
	}
	return n
}

func (r *run) incomplete() bool { return r.hasFact(FactStarted) && !r.hasFact(FactFinished) }

// extend adds the rows of more to r.
func (r *run) extend(more *run) {
	for _, s := range more.series {
		mine := r.seriesOf(s.Case, s.Name, s.Points[0])
		mine.Points = append(mine.Points, s.Points...)
	}
	r.facts = append(r.facts, more.facts...)
}

// absorbCopy reports whether one of the runs is a copy, perhaps cut off, of
// the other. If so, r is left with the fuller one.
func (r *run) absorbCopy(other *run) bool {
	switch {
	case r.holds(other):
	case other.holds(r):
		r.series, r.byHash, r.first = other.series, other.byHash, other.first
	default:
		return false
	}
	r.facts = append(r.facts, other.facts...)
	return true
}

// holds reports whether r has every sample of other, in any order.
func (r *run) holds(other *run) bool {
	for _, s := range other.series {
		mine := r.find(s)
		if mine == nil || !holdsAll(mine.Points, s.Points) {
			return false
		}
	}
	return true
}

func holdsAll(all, some []Point) bool {
	if len(some) > len(all) {
		return false
	}
	if slices.EqualFunc(all[:len(some)], some, samePoint) {
		return true
	}
	all, some = slices.Clone(all), slices.Clone(some)
	slices.SortFunc(all, comparePoints)
	slices.SortFunc(some, comparePoints)
	for _, p := range all {
		if len(some) > 0 && samePoint(p, some[0]) {
			some = some[1:]
		}
	}
	return len(some) == 0
}

// overlaps reports whether both runs have samples of one series in one round.
func (r *run) overlaps(other *run) bool {
	for _, s := range other.series {
		mine := r.find(s)
		if mine == nil {
			continue
		}
		rounds := map[int32]bool{}
		for _, p := range mine.Points {
			rounds[p.Round] = true
		}
		if slices.ContainsFunc(s.Points, func(p Point) bool { return rounds[p.Round] }) {
			return true
		}
	}
	return false
}

// restartedBy reports whether next opens with the series and round that r opened with.
func (r *run) restartedBy(next *run) bool {
	return len(r.series) > 0 && len(next.series) > 0 &&
		r.find(next.series[0]) == r.series[0] && r.first.Round == next.first.Round
}

// movedOn reports whether r went on from its first series and round.
func (r *run) movedOn() bool {
	points := r.series[0].Points
	return len(r.series) > 1 || points[len(points)-1].Round != r.first.Round
}

// distinctive reports whether r's samples vary enough that an equal run must be a copy of it.
func (r *run) distinctive() bool {
	return len(r.series) > 1 || !math.IsNaN(r.first.AtUs) || slices.ContainsFunc(r.series, func(s *Series) bool {
		return slices.ContainsFunc(s.Points, func(p Point) bool { return !samePoint(p, s.Points[0]) })
	})
}

// comparePoints orders by time. It breaks ties by the other fields, so that the order of rows has no effect.
func comparePoints(a, b Point) int {
	if order := cmp.Compare(a.AtUs, b.AtUs); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.Round, b.Round), cmp.Compare(a.HostNs, b.HostNs),
		cmp.Compare(a.DeviceNs, b.DeviceNs), cmp.Compare(a.Reps, b.Reps))
}

func samePoint(a, b Point) bool { return comparePoints(a, b) == 0 }

// appendTo puts the run in set, under its id, in time order and with each fact once.
func (r *run) appendTo(set *Set) {
	// If a run was appended to itself with no header between, its start is stated twice.
	repeated := r.countFacts(FactStarted) > 1
	start, allTimed := len(set.Series), true
	for _, s := range r.series {
		if slices.ContainsFunc(s.Points, func(p Point) bool { return math.IsNaN(p.AtUs) }) {
			allTimed = false
		} else {
			slices.SortFunc(s.Points, comparePoints)
			if repeated {
				s.Points = slices.CompactFunc(s.Points, samePoint)
			}
		}
		s.Run = r.id
		set.Series = append(set.Series, *s)
	}
	if allTimed {
		slices.SortFunc(set.Series[start:], compareSeries)
	}
	seen := make(map[Fact]bool, len(r.facts))
	for _, shared := range r.facts {
		fact := *shared
		fact.Run = r.id
		if !seen[fact] {
			seen[fact], set.Facts = true, append(set.Facts, fact)
		}
	}
}

func compareSeries(a, b Series) int {
	return cmp.Or(cmp.Compare(a.Points[0].AtUs, b.Points[0].AtUs),
		cmp.Compare(a.Backend, b.Backend), cmp.Compare(a.Device, b.Device), cmp.Compare(a.Workload, b.Workload),
		cmp.Compare(a.Params, b.Params), cmp.Compare(a.Variant, b.Variant), cmp.Compare(a.Size, b.Size), cmp.Compare(a.Name, b.Name))
}

// equals reports whether the runs have the same samples and facts.
func (r *run) equals(other *run) bool {
	return len(r.series) == len(other.series) && r.holds(other) && other.holds(r) &&
		slices.EqualFunc(r.facts, other.facts, func(a, b *Fact) bool { return *a == *b })
}
