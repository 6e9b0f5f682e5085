package verdict

import (
	"cmp"
	"slices"

	"vkperf/analyze"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// A LeftOut is a member of a budget's group that has no time in it.
type LeftOut struct {
	Workload string
	Why      Absence
}

// An Absence says why a workload is left out. It completes "which ...".
type Absence string

// The reasons to be left out.
const (
	ItFailed       Absence = "failed"
	ItWasSkipped   Absence = "was skipped"
	OnOtherDevice  Absence = "was measured on another device"
	OnOtherMachine Absence = "was measured on another machine"
	NoFrameSize    Absence = "has no units_per_frame"
	NotMeasured    Absence = "was not measured"
)

// groups lists the workloads of each group, sorted. Frame workloads with no group are under "".
func (r *Result) groups(rows *rowIndex) map[string][]string {
	scopes := r.Unmeasured()
	for _, fact := range slices.Concat(r.Facts.Named(sample.FactGroup), r.Facts.Named(sample.FactUnitsPerFrame)) {
		scopes = append(scopes, fact.Case)
	}
	for _, job := range rows.jobs {
		if curves := slices.Concat(job.gpu, job.cpu, job.other); len(curves) > 0 {
			scopes = append(scopes, curves[0].Largest().Case)
		}
	}
	groups := map[string][]string{}
	for _, c := range scopes {
		group := r.Facts.Value(c, sample.FactGroup)
		if c.Workload != "" && !r.Facts.MeasuresDevice(c) && !r.Facts.IsPipeline(c) && (group != "" || r.Facts.Positive(c, sample.FactUnitsPerFrame) > 0) {
			groups[group] = append(groups[group], c.Workload)
		}
	}
	for group, workloads := range groups {
		slices.Sort(workloads)
		groups[group] = slices.Compact(workloads)
	}
	return groups
}

// members finds a time for each workload of a group, given the group's kernels on one device
// and API. A member with no GPU version is a Kernel with only baselines.
func (r *Result) members(m *Machine, onDevice []*Kernel, rows *rowIndex, workloads []string) (members []*Kernel, leftOut []LeftOut) {
	on := onDevice[0]
	for _, k := range onDevice {
		workloads = append(slices.Clip(workloads), k.Workload)
	}
	for _, workload := range slices.Compact(slices.Sorted(slices.Values(workloads))) {
		named := func(k *Kernel) bool { return k.Workload == workload && k.Best }
		if own := lists.Filter(onDevice, named); len(own) > 0 {
			members = append(members, hardest(own))
			continue
		}
		elsewhere := lists.Filter(m.kernels, named)
		if len(elsewhere) > 0 && elsewhere[0].Group != on.Group {
			continue // it has changed its group, or has another on this machine
		}
		k, why := r.findMember(m, on, workload, elsewhere, rows)
		if k != nil && !(k.UnitsPerFrame > 0) {
			k, why = nil, NoFrameSize
		}
		if k != nil {
			members = append(members, k)
		} else {
			leftOut = append(leftOut, LeftOut{workload, why})
		}
	}
	return members, leftOut
}

// hardest counts a workload once, on its slowest input.
func hardest(kernels []*Kernel) *Kernel {
	return slices.MaxFunc(kernels, func(a, b *Kernel) int { return cmp.Compare(a.Headline.Margin.FrameNs, b.Headline.Margin.FrameNs) })
}

// findMember looks for a workload that has no kernel on the budget's device and API: through another API, and then on the CPU alone.
func (r *Result) findMember(m *Machine, on *Kernel, workload string, elsewhere []*Kernel, rows *rowIndex) (*Kernel, Absence) {
	var runs []string
	for _, run := range m.Runs {
		runs = append(runs, run.ID)
	}
	here := func(scope sample.Case) bool {
		return scope.Workload == workload && allows(scope.Backend, on.Backend) && allows(scope.Device, on.Device)
	}
	failures := rows.failuresOf(workload, runs...)
	if slices.ContainsFunc(failures, func(f analyze.Failure) bool { return here(f.Case) }) {
		return nil, ItFailed
	}
	if sameDevice := lists.Filter(elsewhere, func(k *Kernel) bool { return k.Device == on.Device }); len(sameDevice) > 0 {
		return hardest(lists.Filter(sameDevice, func(k *Kernel) bool { return k.Backend == sameDevice[0].Backend })), ""
	}
	switch {
	case slices.ContainsFunc(rows.skipsOf(workload, runs...), func(s analyze.Skip) bool { return here(s.Case) }):
		return nil, ItWasSkipped
	case len(elsewhere) > 0:
		return nil, OnOtherDevice
	case slices.ContainsFunc(failures, func(f analyze.Failure) bool { return f.Workload == workload }):
		return nil, ItFailed
	}
	for _, job := range slices.Backward(rows.byWorkload[workload]) {
		onMachine := slices.Contains(runs, job.Run) || !rows.hasGPU[job.Run] && sameCPU(rows.cpuNames[job.Run], cmp.Or(m.CPU, on.CPUDevice))
		if onMachine && len(job.cpu) > 0 {
			return r.cpuMember(job), ""
		}
	}
	if slices.ContainsFunc(rows.byWorkload[workload], func(job *jobRows) bool { return !slices.Contains(runs, job.Run) }) {
		return nil, OnOtherMachine
	}
	return nil, NotMeasured
}

func (r *Result) cpuMember(job *jobRows) *Kernel {
	k := r.newKernel(job.cpu[0].Largest())
	k.Params, k.Size = "", cmp.Or(r.Options.Batch, k.frameSize())
	if rate, given := r.Options.Baselines[k.Workload]; given {
		k.baselines = []baseline{{name: BaselineGiven, rate: rate}}
		return k
	}
	k.setBaselines(r.sideOf(job.cpu, job.paced))
	if k.UnitsPerFrame > 0 {
		k.Warnings = outsideWarnings("the CPU", k.CPU[0], k.Size)
	}
	return k
}
