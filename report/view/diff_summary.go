package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/diff"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
)

var causeWording = map[diff.CauseKind]struct{ one, many string }{
	diff.NewFailures:   {"case now fails", "cases now fail"},
	diff.LostDevices:   {"device is lost", "devices are lost"},
	diff.LostWorkloads: {"workload is lost", "workloads are lost"},
	diff.LostVariants:  {"variant has lost cases", "variants have lost cases"},
	diff.Unverified:    {"variant is no longer verified", "variants are no longer verified"},
	diff.CutShort:      {"run was cut short", "runs were cut short"},
	diff.SlowerTimes:   {"timing got slower", "timings got slower"},
	diff.UnsureTimes:   {"timing is unsure", "timings are unsure"},
}

func causeClause(c diff.Cause) string {
	if c.Count == 1 {
		return "1 " + causeWording[c.Kind].one
	}
	return formatCount(uint64(c.Count)) + " " + causeWording[c.Kind].many
}

func formatThreshold(d *diff.Result) string { return fmt.Sprintf("%.4g%%", 100*d.Options.Threshold) }

// DiffSummary gives a comparison's outcome and its causes, in one sentence.
func DiffSummary(d *diff.Result) string {
	because := strings.Join(each(d.Causes, causeClause), ", ")
	switch {
	case d.Outcome == diff.Failed:
		return "Failed: " + because + "."
	case d.Outcome == diff.NothingCompared && len(d.Changes) > 0:
		return "Nothing could be compared on the GPU: the two sides have no case in common there."
	case d.Outcome == diff.NothingCompared:
		return "Nothing could be compared: " + cmp.Or(because, "the two sides have no measured case in common") + "."
	}
	subject := "nothing"
	if slices.ContainsFunc(d.Changes, func(c diff.Change) bool { return !c.Gates }) {
		subject = "no GPU case"
	}
	return "Passed: " + subject + " is shown to be more than " + formatThreshold(d) + " slower."
}

// tally counts only the timings that can fail the comparison, as the summary does.
func (c comparison) tally() string {
	var counts []string
	total := 0
	for _, direction := range diff.Directions {
		_, gating := c.Count(direction)
		counts, total = append(counts, formatCount(uint64(gating))+" "+map[stats.Direction]string{
			stats.Slower: "slower", stats.Faster: "faster", stats.Unsettled: "unsure", stats.Same: "the same"}[direction]), total+gating
	}
	if total == 0 {
		return ""
	}
	text := fmt.Sprintf("of %s judged at a threshold of %s: %s.", counted(total, "timing"), formatThreshold(c.Result), strings.Join(counts, ", "))
	if c.oldName != "Old" {
		return c.newName + " against " + c.oldName + ", " + text
	}
	return capital(text)
}

// conditions says whether the kernels, the drivers and the machine were the same.
func (c comparison) conditions() []Term {
	if len(c.Pairs) == 0 {
		return nil
	}
	var drivers, machine []string
	for _, pair := range c.Pairs {
		if pair.Old.Driver != pair.New.Driver {
			drivers = append(drivers, c.changed(pair.Old.Driver, pair.New.Driver))
		}
		if pair.Old.Device != pair.New.Device {
			machine = append(machine, c.changed(pair.Old.Device, pair.New.Device))
		}
	}
	var kernels []string
	for _, f := range c.Facts {
		switch {
		case f.Name == sample.FactKernelHash:
			kernels = append(kernels, cmp.Or(f.Workload, "all"))
		case f.Name == sample.FactOS || f.Name == sample.FactCores:
			machine = append(machine, f.Name+" "+c.changed(f.Old, f.New))
		}
	}
	state := func(differences []string, recorded bool) string {
		switch {
		case len(differences) > 0:
			return "different: " + listSome(distinct(differences))
		case recorded:
			return "the same"
		}
		return "not recorded"
	}
	hashed := slices.ContainsFunc(c.Changes, func(change diff.Change) bool { return c.New.Facts.Value(change.New.Case, sample.FactKernelHash) != "" })
	return []Term{
		{"Kernels", state(kernels, hashed)},
		{"Driver", state(drivers, slices.ContainsFunc(c.Pairs, func(p diff.DevicePair) bool { return p.New.Driver != "" }))},
		{"Machine", state(machine, slices.ContainsFunc(c.New.Devices, func(d *analyze.Device) bool { return d.Device != "" }))},
	}
}

func (comparison) changed(before, after string) string {
	return cmp.Or(before, "(none)") + " → " + cmp.Or(after, "(none)")
}
