package verdict

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
)

func (r *Result) budgets() []*Budget {
	type key struct{ backend, device, group string }
	framed := analyze.Filter(r.Kernels, func(k *Kernel) bool { return k.Best && k.Headline.Margin.Known() })
	var budgets []*Budget
	for _, kernels := range analyze.GroupBy(framed, func(k *Kernel) key { return key{k.Backend, k.Device, k.Group} }) {
		first := kernels[0]
		b := &Budget{Backend: first.Backend, Device: first.Device, Group: first.Group, Software: first.Software, DeadlineNs: r.Options.DeadlineNs()}
		for _, rivals := range analyze.GroupBy(kernels, func(k *Kernel) string { return k.Workload }) {
			b.add(r.budgeted(rivals))
		}
		slices.SortFunc(b.Items, func(a, b BudgetItem) int { return strings.Compare(a.Kernel.Workload, b.Kernel.Workload) })
		for _, p := range []*Placement{&b.AllCPU, &b.AllGPU, &b.AllRoundtrip, &b.Best} {
			p.Margin = b.DeadlineNs / p.Ns
		}
		if b.Missing = r.missingFrom(b); len(b.Missing) > 0 {
			problem := "the frame budget leaves out " + strings.Join(b.Missing, ", ") + ", which has no figure"
			b.Warnings = append(b.Warnings, analyze.Warning{Kind: analyze.WarnFailedSizes, Problem: problem, Remedy: "the whole frame takes longer than it shows"})
		}
		budgets = append(budgets, b)
	}
	return budgets
}

// budgeted counts a workload once: from the latest run, on its hardest input.
func (r *Result) budgeted(kernels []*Kernel) *Kernel {
	age := func(k *Kernel) int {
		return slices.IndexFunc(r.Runs, func(run *analyze.Run) bool { return run.ID == k.Run })
	}
	return slices.MaxFunc(kernels, func(a, b *Kernel) int {
		return cmp.Or(age(a)-age(b), cmp.Compare(a.Headline.Margin.FrameNs, b.Headline.Margin.FrameNs))
	})
}

func (b *Budget) add(k *Kernel) {
	item := BudgetItem{Kernel: k, CPUNs: k.againstFastest(k.Headline.Variant).CPUMargin.FrameNs, GPUNs: nan, RoundtripNs: nan}
	if k.Curve(sample.Resident) != nil {
		item.GPUNs = k.Headline.Margin.FrameNs
	}
	if k.Curve(sample.Roundtrip) != nil {
		item.RoundtripNs = k.WithTransfers.Margin.FrameNs
	}
	item.BestNs = item.CPUNs
	if item.OnGPU = item.RoundtripNs < stats.OrElse(item.CPUNs, math.Inf(1)); item.OnGPU {
		item.BestNs = item.RoundtripNs
	}
	b.Items = append(b.Items, item)
	b.AllCPU.Ns += item.CPUNs
	b.AllGPU.Ns += item.GPUNs
	b.AllRoundtrip.Ns += item.RoundtripNs
	b.Best.Ns += item.BestNs
}

// missingFrom names the frame workloads of the budget's group that its device failed or skipped outright.
func (r *Result) missingFrom(b *Budget) []string {
	var missing []string
	consider := func(c sample.Case) {
		if c.Workload != "" && covers(c.Backend, b.Backend) && covers(c.Device, b.Device) &&
			r.Facts.Positive(c, sample.FactUnitsPerFrame) > 0 && r.Facts.Value(c, sample.FactGroup) == b.Group &&
			!slices.ContainsFunc(b.Items, func(item BudgetItem) bool { return item.Kernel.Workload == c.Workload }) {
			missing = append(missing, c.Workload)
		}
	}
	for _, f := range r.Failures {
		consider(f.Case)
	}
	for _, s := range r.Skips {
		consider(s.Case)
	}
	slices.Sort(missing)
	return slices.Compact(missing)
}
