package verdict

import (
	"cmp"
	"maps"
	"slices"

	"vkperf/analyze"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// A Machine is the runs that share a CPU and a GPU, by their names, and the verdicts that follow from them.
type Machine struct {
	CPU       string         // empty where no run names it
	GPUs      []string       // the names of its GPUs, hardware first; a name may be empty
	Runs      []*analyze.Run // the earliest first
	Headlines []*Kernel      // each workload on its best device and params
	Budgets   []*Budget

	hardware []string // those of GPUs that are not software
	kernels  []*Kernel
}

// machines sorts the runs that have a GPU, and their kernels, by machine.
func (r *Result) machines(rows *rowIndex) []*Machine {
	gpus := map[string][]*analyze.Device{}
	for _, d := range r.Devices {
		if d.Backend != sample.BackendCPU {
			gpus[d.Run] = append(gpus[d.Run], d)
		}
	}
	var machines []*Machine
	ofRun, withGPU := map[string]*Machine{}, map[string][]*Machine{}
	for _, run := range r.Runs {
		if len(gpus[run.ID]) == 0 {
			continue
		}
		seen := &Machine{CPU: rows.cpuNames[run.ID]}
		var candidates []*Machine
		for _, d := range gpus[run.ID] {
			seen.GPUs, candidates = append(seen.GPUs, d.Device), append(candidates, withGPU[d.Device]...)
			if !d.Software {
				seen.hardware = append(seen.hardware, d.Device)
			}
		}
		if len(seen.hardware) == 0 {
			candidates = machines
		}
		m := &Machine{}
		if i := slices.IndexFunc(candidates, seen.mayBe); i >= 0 {
			m = candidates[i]
		} else {
			machines = append(machines, m)
		}
		for _, name := range seen.GPUs {
			if !slices.Contains(withGPU[name], m) {
				withGPU[name] = append(withGPU[name], m)
			}
		}
		m.CPU, m.Runs = cmp.Or(m.CPU, seen.CPU), append(m.Runs, run)
		m.hardware = lists.Distinct(append(m.hardware, seen.hardware...))
		m.GPUs = lists.Distinct(slices.Concat(m.hardware, m.GPUs, seen.GPUs))
		ofRun[run.ID] = m
	}
	for _, k := range r.Kernels {
		ofRun[k.Run].kernels = append(ofRun[k.Run].kernels, k)
	}
	return machines
}

// mayBe reports whether two descriptions fit one machine. Software drivers are
// the same everywhere, so they say nothing where both have hardware.
func (m *Machine) mayBe(other *Machine) bool {
	share := func(a, b []string) bool {
		return slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
	}
	switch {
	case !sameCPU(m.CPU, other.CPU):
		return false
	case len(m.hardware) > 0 && len(other.hardware) > 0:
		return share(m.hardware, other.hardware)
	}
	return share(m.GPUs, other.GPUs) || m.CPU != "" && m.CPU == other.CPU
}

// sameCPU takes a CPU with no name for any other.
func sameCPU(a, b string) bool { return a == "" || b == "" || a == b }

// markReplaced lets the later run decide, wherever a device of the machine ran a kernel twice.
func (r *Result) markReplaced(m *Machine, rows *rowIndex) {
	if len(m.Runs) < 2 {
		return
	}
	withoutRun := func(k *Kernel) sample.Case {
		return sample.Case{Backend: k.Backend, Device: k.Device, Workload: k.Workload}
	}
	for _, same := range lists.GroupBy(m.kernels, withoutRun) {
		byRun := map[string][]*Kernel{}
		for _, k := range same {
			byRun[k.Run] = append(byRun[k.Run], k)
		}
		for _, k := range same {
			for _, run := range slices.Backward(m.Runs) {
				if run.ID == k.Run {
					break
				}
				replacements := lists.Filter(byRun[run.ID], func(later *Kernel) bool { return r.replaces(later, k) })
				if len(replacements) > 0 || r.gaveNothing(run.ID, k, rows) {
					k.replaceBy(run.ID, replacements)
					break
				}
			}
		}
	}
}

// replaces reports whether a later kernel is the earlier again, or a new version of it. Other
// values of the same params, for the same source, are rivals and replace nothing.
func (r *Result) replaces(later, earlier *Kernel) bool {
	hash := func(k *Kernel) string { return r.Facts.Value(k.Ways[0].Largest().Case, sample.FactKernelHash) }
	keys := func(k *Kernel) []string { return slices.Sorted(maps.Keys(sample.ParseParams(k.Params))) }
	return later.Params == earlier.Params ||
		!conflict(later.CPUParams, earlier.CPUParams) && (hash(later) != hash(earlier) || !slices.Equal(keys(later), keys(earlier)))
}

// gaveNothing reports whether a run tried a kernel of another run, and it failed or was skipped.
func (r *Result) gaveNothing(run string, k *Kernel, rows *rowIndex) bool {
	job := rows.job(analyze.Job{Run: run, Workload: k.Workload})
	tried := func(scope sample.Case) bool {
		return scope.Run == run && scope.Backend != sample.BackendCPU && allows(scope.Backend, k.Backend) && allows(scope.Device, k.Device) &&
			(scope.Workload == k.Workload || scope.Workload == "" && len(job.cpu)+len(job.gpu) > 0) && !conflict(r.OwnParams(scope), k.Params)
	}
	ranAny := slices.ContainsFunc(job.gpu, func(c *analyze.Curve) bool { return c.Backend == k.Backend && c.Device == k.Device })
	return slices.ContainsFunc(rows.failuresOf(k.Workload, run), func(f analyze.Failure) bool { return tried(f.Case) }) ||
		!ranAny && slices.ContainsFunc(rows.skipsOf(k.Workload, run), func(s analyze.Skip) bool { return tried(s.Case) })
}

func (k *Kernel) replaceBy(run string, replacements []*Kernel) {
	k.ReplacedBy, k.Recommendation.Advice = run, Unsure
	k.Recommendation.Doubts = slices.Insert(k.Recommendation.Doubts, 0, Doubt{Kind: DoubtReplaced})
	for _, later := range replacements {
		if n := len(later.Replaces); n == 0 || later.Replaces[n-1] != k.Run { // a run's kernels come together
			later.Replaces = append(later.Replaces, k.Run)
		}
	}
}

// current returns the kernels that no later run has replaced.
func (m *Machine) current() []*Kernel {
	return lists.Filter(m.kernels, func(k *Kernel) bool { return k.ReplacedBy == "" })
}
