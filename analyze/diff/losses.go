package diff

import (
	"slices"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// A Loss is something that gates, which the old side had and the new side lacks.
type Loss struct {
	Kind            LossKind
	*analyze.Device        // the old side's
	Workload        string // empty for the whole device
	// For LostCases and LostVerification, the old series of one params and variant, ascending by size.
	Series []*analyze.Series
	Reason string // what the new side has in its place, or says of it; may be empty
}

// A LossKind says what was lost.
type LossKind string

// The kinds of loss.
const (
	LostDevice       LossKind = "device"
	LostWorkload     LossKind = "workload" // or none of its cases could be matched
	LostCases        LossKind = "cases"    // a variant, or some of its sizes
	LostVerification LossKind = "verification"
)

// losses leaves out what failed, which is reported as that. Like their changes,
// the CPU's losses count only where the old side has no GPU, or the sides took turns.
func (d *Result) losses() []Loss {
	measured := lists.Filter(d.Old.Series, func(s *analyze.Series) bool { return d.Old.compares(s.Backend) })
	if !d.Paired && slices.ContainsFunc(measured, isGPUCase) {
		measured = lists.Filter(measured, func(s *analyze.Series) bool { return s.Backend != sample.BackendCPU })
	}
	tried, heldAgainst := map[sample.Case]bool{}, map[*analyze.Series]*analyze.Series{}
	for _, s := range d.New.Series {
		tried[workloadOf(s)] = true
	}
	for _, c := range d.Changes {
		if heldAgainst[c.Old] == nil || !c.New.Verified {
			heldAgainst[c.Old] = c.New
		}
	}
	missing := map[*analyze.Series]Unpaired{}
	for _, u := range d.OnlyOld {
		missing[u.Series] = u
	}
	var losses []Loss
	for ofDevice := range lists.Consecutive(measured, func(s *analyze.Series) analyze.Target { return analyze.TargetOf(s.Case) }) {
		device := d.Old.device(analyze.TargetOf(ofDevice[0].Case))
		partner, paired := d.Old.partners[device.Target]
		if !paired {
			losses = append(losses, Loss{Kind: LostDevice, Device: device, Reason: d.New.insteadOf(device)})
			continue
		}
		for ofWorkload := range lists.Consecutive(ofDevice, workloadOf) {
			gating := gatingOf(ofWorkload)
			first := gating[0]
			if !slices.ContainsFunc(gating, func(s *analyze.Series) bool { return heldAgainst[s] != nil }) {
				reason := d.New.whyNot(d.Old.across(first.Case))
				if reason == "" && tried[d.Old.across(workloadOf(first))] {
					reason = "the two sides have no case of it in common"
				}
				if reason != itFailed {
					losses = append(losses, Loss{Kind: LostWorkload, Device: device, Workload: first.Workload, Reason: reason})
				}
				continue
			}
			// Two APIs offer different cases, so one that only one has is no loss.
			gone := lists.Filter(gating, func(s *analyze.Series) bool { return partner.Backend == s.Backend && d.isLost(missing[s]) })
			for _, series := range d.byVariant(gone) {
				losses = append(losses, Loss{LostCases, device, first.Workload, series, missing[series[0]].Reason})
			}
			unchecked := lists.Filter(gating, func(s *analyze.Series) bool { return s.Verified && heldAgainst[s] != nil && !heldAgainst[s].Verified })
			for _, series := range d.byVariant(unchecked) {
				losses = append(losses, Loss{LostVerification, device, first.Workload, series, "it is no longer verified"})
			}
		}
	}
	return losses
}

// gatingOf picks the wholes of a workload, other than its mixed windows. Where there are none, everything stands for it.
func gatingOf(series []*analyze.Series) []*analyze.Series {
	wholes := lists.Filter(series, isMainCase)
	if len(wholes) == 0 {
		return series
	}
	return wholes
}

// isLost excuses the end of a default sweep, which moves from run to run, unless a frame or --batch asks for that size.
func (d *Result) isLost(u Unpaired) bool {
	if u.Series == nil || u.Reason == itFailed || u.Reason == notAFinalist {
		return false
	}
	return !strings.HasPrefix(u.Reason, itWasSkipped+sample.SkippedPastSweep) || slices.ContainsFunc(d.Old.Kernels, func(k *verdict.Kernel) bool {
		return k.Workload == u.Workload && k.SizeFrom != verdict.SizeFromLargest && k.Size == u.Size
	})
}

// byVariant groups series by their own params, variant and frame rate, with one for each size.
func (d *Result) byVariant(series []*analyze.Series) [][]*analyze.Series {
	groups := lists.GroupBy(series, func(s *analyze.Series) slot { key := d.slotOf(s); key.Size, key.name = 0, ""; return key })
	for i, group := range groups {
		slices.SortStableFunc(group, analyze.BySizeAndSpeed)
		groups[i] = slices.CompactFunc(group, func(a, b *analyze.Series) bool { return a.Size == b.Size })
	}
	return groups
}

// workloadOf gives the case that stands for a series' workload on its device.
func workloadOf(s *analyze.Series) sample.Case {
	c := analyze.TargetOf(s.Case).Case()
	c.Workload = s.Workload
	return c
}
