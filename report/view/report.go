package view

import (
	"cmp"
	"slices"

	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// DefaultTitle heads a report that was given no title.
const DefaultTitle = "Should it run on the GPU?"

// A report builds the sections for one result.
type report struct {
	*verdict.Result
	deviceNames
	detail Detail
	best   []*verdict.Kernel // see bestKernels
}

// Report words a result. An empty title means DefaultTitle.
func Report(result *verdict.Result, title string, detail Detail) Document {
	r := report{result, nameDevices(result.Runs, result.Devices), detail, bestKernels(result)}
	d := Document{Title: cmp.Or(title, DefaultTitle), Intro: r.intro()}
	for _, s := range []struct {
		from  Detail
		build func() Section
	}{
		{Verdicts, r.answer}, {Verdicts, r.search}, {Evidence, r.placements},
		{Evidence, r.floors}, {Evidence, r.batches}, {Evidence, r.routes}, {Evidence, r.ratios}, {Evidence, r.frame},
		{Evidence, r.mixed}, {Evidence, r.bandwidth}, {Evidence, r.limits}, {Evidence, r.sections}, {Evidence, r.sweeps}, {Page, r.drift},
		{Everything, r.everySeries}, {Evidence, r.setup}, {Page, method},
	} {
		if detail >= s.from {
			d.Sections = append(d.Sections, s.build())
		}
	}
	d.Warnings, d.MoreWarnings = warningsAt(result, detail)
	return finisher{detail, numbersOf(d.Warnings)}.finish(d)
}

// Problems words only a result's failures and warnings, to go beside output that is not for people.
func Problems(result *verdict.Result) Document {
	r := report{Result: result, deviceNames: nameDevices(result.Runs, result.Devices)}
	d := Document{Sections: []Section{{Blocks: []Block{{Alerts: r.failureAlerts()}}}}}
	d.Warnings, _ = warningsAt(result, Everything)
	return finisher{}.finish(d)
}

// intro says what was measured, and when.
func (r report) intro() string {
	const namesShown = 3
	var labels, gpus, cpus, starts []string
	for _, run := range r.Runs {
		label := run.Label
		if label != "" && len(r.Runs) > 1 {
			label = run.ID + ": " + label
		}
		labels, starts = append(labels, label), append(starts, when(run.Started))
	}
	for _, c := range r.Curves {
		if c.Backend == sample.BackendCPU {
			cpus = append(cpus, c.Device)
		} else {
			gpus = append(gpus, DeviceName("", c.Device, c.Largest().Software))
		}
	}
	for _, p := range r.Pipelines {
		gpus = append(gpus, DeviceName("", p.Device, p.Chosen.Deciding.Software))
	}
	list := func(names []string, noun string) string {
		names = distinct(names)
		if len(names) > namesShown {
			return counted(len(names), noun)
		}
		return join(", ", names...)
	}
	starts = distinct(starts)
	if len(starts) > 1 {
		starts = []string{starts[0], starts[len(starts)-1]}
	}
	framing := ""
	if slices.ContainsFunc(r.Headlines, hasFrames) && len(r.best) > mostSwitched {
		framing = r.framing() + "; --frame and --fps choose another"
	}
	return join(between, join(" against ", list(gpus, "GPU"), list(cpus, "CPU")), join(" to ", starts...), list(labels, "labelled run"), framing)
}

// bestKernels returns each workload's best params on each device, by workload,
// with those that have a verdict first and then the fastest.
func bestKernels(r *verdict.Result) []*verdict.Kernel {
	others := lists.Filter(r.Kernels, func(k *verdict.Kernel) bool { return k.Best && k.ReplacedBy == "" && !slices.Contains(r.Headlines, k) })
	slices.SortStableFunc(others, func(a, b *verdict.Kernel) int {
		return cmp.Or(cmp.Compare(a.CPUParams, b.CPUParams), cmp.Compare(b.Headline.Rate.Value, a.Headline.Rate.Value))
	})
	return slices.Concat(byWorkload(slices.Concat(r.Headlines, others))...)
}

func byWorkload(kernels []*verdict.Kernel) [][]*verdict.Kernel {
	return lists.GroupBy(kernels, func(k *verdict.Kernel) string { return k.Workload })
}
