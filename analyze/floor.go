package analyze

import (
	"cmp"
	"slices"

	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// WaitIdle is the API's usual blocking wait, which a case with no wait param uses.
const WaitIdle = "idle"

func floorsOf(all []*Curve) []*Floor {
	type key struct {
		Target
		wait, params string
	}
	keyOf := func(c *Curve) key {
		wait := cmp.Or(sample.ParseParams(c.Params)[sample.ParamWait], WaitIdle)
		return key{TargetOf(c.Case), wait, Without(c.Params, sample.ParamWait, sample.ParamBarrier)}
	}
	curves := lists.Filter(all, func(c *Curve) bool {
		return c.Workload == Dispatch && (c.Variant == sample.Empty || c.Variant == sample.Noop || c.Variant == sample.Chain)
	})
	var floors []*Floor
	for _, group := range lists.GroupBy(curves, keyOf) {
		k := keyOf(group[0])
		floor := &Floor{Target: k.Target, Wait: k.wait, Params: k.params}
		floor.fill(group)
		floors = append(floors, floor)
	}
	slices.SortStableFunc(floors, func(a, b *Floor) int {
		return cmp.Or(CompareCases(a.Case(), b.Case()), cmp.Compare(a.Params, b.Params),
			FalseFirst(a.Wait != WaitIdle, b.Wait != WaitIdle), cmp.Compare(a.Wait, b.Wait))
	})
	measured := lists.Filter(floors, func(f *Floor) bool { return f.Noop != nil })
	for rivals := range lists.Consecutive(measured, func(f *Floor) Target { return f.Target }) {
		slices.MinFunc(rivals, func(a, b *Floor) int { return cmp.Compare(a.NoopNs.Value, b.NoopNs.Value) }).Lowest = true
	}
	return floors
}

func (f *Floor) fill(curves []*Curve) {
	f.EmptyNs, f.NoopNs = stats.Unknown, stats.Unknown
	for _, c := range curves {
		switch first := c.Series[0]; {
		case c.Variant == sample.Empty:
			f.Empty, f.EmptyNs = first, first.Host.Estimate
		case c.Variant == sample.Noop:
			f.Noop, f.NoopNs = first, first.Host.Estimate
		case sample.ParseParams(c.Params)[sample.ParamBarrier] == "on":
			f.BarrierChain = c
		default:
			f.Chain = c
		}
	}
	f.DeltaNs = f.NoopNs.Value - f.EmptyNs.Value
	f.PerDispatchNs, f.PerDispatchBarrierNs = f.perDispatch(f.Chain), f.perDispatch(f.BarrierChain)
}

// Beats reports whether the floor is lower than another by more than any known noise.
func (f *Floor) Beats(other *Floor) bool {
	return f.NoopNs.Value < other.NoopNs.Value && (f.NoopNs.Apart(other.NoopNs) || !other.NoopNs.HasInterval())
}

// Amortise gives the batches that amortise the floor, for a kernel whose units take unitNs each.
func (f *Floor) Amortise(unitNs float64) Amortise { return amortise(f.NoopNs.Value, unitNs) }

// perDispatch is a chain's slope from end to end. The no-op is a chain of one
// where only one length was measured.
func (f *Floor) perDispatch(chain *Curve) float64 {
	if chain == nil {
		return nan
	}
	shortest, longest := chain.Series[0], chain.Largest()
	if shortest == longest {
		shortest = f.Noop
	}
	if shortest == nil || shortest.Size >= longest.Size || slope(shortest, longest) < 0 {
		return nan
	}
	return slope(shortest, longest)
}

// FloorOf returns the floor that a kernel on the target pays with a way of waiting, or nil. No wait means the usual one.
func (r *Result) FloorOf(t Target, wait string) *Floor {
	for _, f := range r.Floors {
		if f.Target == t && f.Wait == cmp.Or(wait, WaitIdle) && f.Noop != nil {
			return f
		}
	}
	return nil
}

func amortise(fixedNs, unitNs float64) Amortise {
	if !(fixedNs > 0 && unitNs > 0) {
		return Amortise{nan, nan, nan, nan}
	}
	return Amortise{fixedNs, unitNs, fixedNs / unitNs, 9 * fixedNs / unitNs}
}

// Amortise takes the cost of a unit from the two largest sizes, and the fixed
// cost from what that leaves of the smallest. The floor stands in for a fixed
// cost that the curve cannot give.
func (c *Curve) Amortise(floor *Floor) Amortise {
	floorNs := nan
	if floor != nil {
		floorNs = floor.NoopNs.Value
	}
	first, last := c.Series[0], c.Largest()
	if first == last {
		return amortise(floorNs, (last.Host.Value-floorNs)/float64(last.Size))
	}
	before := c.Series[len(c.Series)-2]
	if last.Host.Lo <= before.Host.Hi {
		return amortise(nan, nan) // the work is lost in the noise
	}
	unitNs := slope(before, last)
	if fixedNs := first.Host.Value - unitNs*float64(first.Size); fixedNs > 0 {
		return amortise(fixedNs, unitNs)
	}
	return amortise(floorNs, unitNs)
}
