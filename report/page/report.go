package page

import (
	"cmp"
	"io"
	"slices"

	"vkperf/analyze"
	"vkperf/analyze/verdict"
	"vkperf/collect/sample"
	"vkperf/report"
)

// DefaultTitle heads a report that was given no title.
const DefaultTitle = "Should it run on the GPU?"

// A layout builds the sections for one result.
type layout struct {
	*verdict.Result
	roster
}

func newLayout(result *verdict.Result) layout {
	return layout{result, newRoster(result.Runs, result.Devices)}
}

// HTML writes the whole report. An empty title means DefaultTitle.
func HTML(w io.Writer, result *verdict.Result, title string) error {
	l := newLayout(result)
	d := document{Title: cmp.Or(title, DefaultTitle), Intro: l.intro()}
	d.add(l.answer(), l.floors(), l.batches(), l.ratios(), l.frame(), l.mixed(), l.bandwidth(),
		l.sections(), l.sweeps(), l.drift(), l.setup(), method())
	var err error
	if d.Switch, err = l.frameSwitch(d.Sections); err != nil {
		return err
	}
	return d.write(w)
}

// intro says what was measured, and when.
func (l layout) intro() string {
	const namesShown = 3
	var labels, gpus, cpus, starts []string
	for _, run := range l.Runs {
		label := run.Label
		if label != "" && len(l.Runs) > 1 {
			label = run.ID + ": " + label
		}
		labels, starts = append(labels, label), append(starts, when(run.Started))
	}
	for _, c := range l.Curves {
		if c.Backend == sample.BackendCPU {
			cpus = append(cpus, c.Device)
		} else {
			gpus = append(gpus, report.DeviceName("", c.Device, c.Largest().Software))
		}
	}
	list := func(names []string, noun string) string {
		if names = distinct(names); len(names) > namesShown {
			return counted(len(names), noun)
		}
		return report.Join(", ", names...)
	}
	if starts = distinct(starts); len(starts) > 1 {
		starts = []string{starts[0], starts[len(starts)-1]}
	}
	return report.Join(between, report.Join(" against ", list(gpus, "GPU"), list(cpus, "CPU")), report.Join(" to ", starts...), list(labels, "labelled run"))
}

// bestKernels returns each workload's best params on each device, by workload,
// with its headlines first and then the fastest.
func (l layout) bestKernels() []*verdict.Kernel {
	others := analyze.Filter(l.Kernels, func(k *verdict.Kernel) bool { return k.Best && !slices.Contains(l.Headlines, k) })
	slices.SortStableFunc(others, func(a, b *verdict.Kernel) int {
		return cmp.Or(cmp.Compare(a.CPUParams, b.CPUParams), cmp.Compare(b.Headline.Rate.Value, a.Headline.Rate.Value))
	})
	return slices.Concat(byWorkload(slices.Concat(l.Headlines, others))...)
}

func byWorkload(kernels []*verdict.Kernel) [][]*verdict.Kernel {
	return analyze.GroupBy(kernels, func(k *verdict.Kernel) string { return k.Workload })
}
