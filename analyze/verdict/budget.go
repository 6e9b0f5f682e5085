package verdict

import (
	"cmp"
	"math"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// A Budget adds up the frame workloads of one group on one device of one machine, across runs.
// They run one after another, and each pays for its own transfers. A group of one has a budget
// too, which says no more than its margin.
type Budget struct {
	Backend, Device, Group string
	Software               bool
	DeadlineNs             float64
	Basis                  Basis // paced only where every member has paced times
	Late                   bool  // the times are those of the later samples, which miss a deadline that the medians meet
	Items                  []BudgetItem
	LeftOut                []LeftOut // the members of the group that are in no placement

	// A member with no GPU version is on the CPU in every placement.
	AllCPU       Placement         // each on its fastest CPU variant
	AllGPU       Placement         // with the data resident
	AllRoundtrip Placement         // each paying for its transfers, by its best route
	Best         Placement         // each on the quicker of the CPU and the round trip
	Warnings     []analyze.Warning // its own, and its members'
}

// A BudgetItem is one member's time for one frame.
type BudgetItem struct {
	sample.Case                               // its kernel's, whose back end may not be the budget's; or its CPU rows'
	Kernel                            *Kernel // nil for a member with no GPU version
	CPUNs, GPUNs, RoundtripNs, BestNs float64
	OnGPU                             bool // in the best placement
}

// A Placement is the time for a frame with its kernels run one after another.
// It is unknown where that of any kernel is.
type Placement struct {
	Ns     float64
	Margin float64 // the deadline / Ns
}

// Misses reports whether the frame is known to take longer than its deadline.
func (p Placement) Misses() bool { return p.Margin < 1 }

func (b *Budget) placements() []*Placement {
	return []*Placement{&b.AllCPU, &b.AllGPU, &b.AllRoundtrip, &b.Best}
}

// budgets gives one for each device, API and group of a machine. Two APIs that borrow
// all that they lack from each other would have the same one, which is given once.
func (r *Result) budgets(m *Machine, rows *rowIndex, groups map[string][]string) []*Budget {
	type key struct{ backend, device, group string }
	framed := lists.Filter(m.kernels, func(k *Kernel) bool { return k.Best && k.UnitsPerFrame > 0 })
	var budgets []*Budget
	for _, kernels := range lists.GroupBy(framed, func(k *Kernel) key { return key{k.Backend, k.Device, k.Group} }) {
		members, leftOut := r.members(m, kernels, rows, groups[kernels[0].Group])
		b := r.budgetOf(kernels[0], members, cmp.Or(m.CPU, members[0].CPUDevice))
		b.LeftOut, b.Warnings = leftOut, budgetWarnings(members, leftOut)
		if !slices.ContainsFunc(budgets, func(other *Budget) bool {
			return slices.EqualFunc(other.Items, b.Items, func(a, b BudgetItem) bool { return a.Case == b.Case })
		}) {
			budgets = append(budgets, b)
		}
	}
	return budgets
}

// budgetOf adds up the members on the device of one of them. It uses no time from another CPU than the named one.
func (r *Result) budgetOf(on *Kernel, members []*Kernel, cpuName string) *Budget {
	basis := AtFrameRate
	if slices.ContainsFunc(members, func(k *Kernel) bool { return !r.timesOf(k, AtFrameRate, k.frameSize()).whollyPaced() }) {
		basis = BackToBack
	}
	total := func(late bool) *Budget {
		b := &Budget{Backend: on.Backend, Device: on.Device, Group: on.Group, Software: on.Software, DeadlineNs: r.Options.DeadlineNs(), Basis: basis, Late: late}
		for _, k := range members {
			item := r.budgetItem(k, basis, late, sameCPU(k.CPUDevice, cpuName))
			b.Items = append(b.Items, item)
			for i, ns := range []float64{item.CPUNs, item.GPUNs, item.RoundtripNs, item.BestNs} {
				p := b.placements()[i]
				p.Ns += ns
				p.Margin = b.DeadlineNs / p.Ns
			}
		}
		return b
	}
	b, late := total(false), total(true)
	for i, p := range b.placements() {
		if !p.Misses() && late.placements()[i].Misses() {
			return late
		}
	}
	return b
}

// whollyPaced reports whether the fastest CPU variant and every GPU variant have their paced time.
func (times variantTimes) whollyPaced() bool {
	all := append(slices.Clip(times.gpu), times.cpu[0])
	return !slices.ContainsFunc(all, func(c variantTime) bool { return !c.measured }) &&
		slices.ContainsFunc(all, func(c variantTime) bool { return c.paced != nil })
}

func (r *Result) budgetItem(k *Kernel, basis Basis, late, onThisCPU bool) BudgetItem {
	size := k.Size
	if basis == AtFrameRate {
		size = k.frameSize()
	}
	times := r.timesOf(k, basis, size)
	// Outside the measured sizes, a frame goes in batches of the nearest.
	frameNs := func(c variantTime) float64 {
		ns := c.ns.Value
		if c.curve != nil && c.paced == nil {
			ns = c.curve.TimeAt(size).Value
			if late {
				ns *= lateSlowdown(c.curve, size)
			}
		}
		return ns * k.UnitsPerFrame / float64(size)
	}
	item := BudgetItem{Case: k.Case, CPUNs: nan}
	if onThisCPU {
		item.CPUNs = frameNs(times.cpu[0])
	}
	if len(k.GPU) == 0 {
		item.GPUNs, item.RoundtripNs, item.BestNs = item.CPUNs, item.CPUNs, item.CPUNs
		return item
	}
	item.Kernel, item.GPUNs, item.RoundtripNs = k, frameNs(times.onGPU(sample.Resident)), frameNs(times.onGPU(sample.Roundtrip))
	item.BestNs, item.OnGPU = item.CPUNs, item.RoundtripNs < stats.OrElse(item.CPUNs, math.Inf(1))
	if item.OnGPU {
		item.BestNs = item.RoundtripNs
	}
	return item
}

func budgetWarnings(members []*Kernel, leftOut []LeftOut) []analyze.Warning {
	var warnings []analyze.Warning
	for _, out := range leftOut {
		warnings = append(warnings, analyze.Warning{Kind: analyze.WarnLeftOut, Problem: "the frame budget leaves out " + out.Workload + ", which " + string(out.Why), Remedy: "the whole frame takes longer than it shows"})
	}
	for _, k := range members {
		own := k.Warnings
		if k.Deciding != nil {
			own = slices.Concat(own, k.Deciding.Warnings)
		}
		warnings = analyze.AddWarnings(warnings, own...)
	}
	return warnings
}
