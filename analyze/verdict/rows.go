package verdict

import (
	"cmp"
	"slices"

	"vkperf/analyze"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// A rowIndex sorts the measurements by what verdicts need them for. It leaves out
// the workloads that measure the device.
type rowIndex struct {
	jobs       map[analyze.Job]*jobRows
	byWorkload map[string][]*jobRows             // the earliest run first
	failures   map[analyze.Job][]analyze.Failure // an empty run or workload means any
	skips      map[analyze.Job][]analyze.Skip
	cpuNames   map[string]string // by run
	hasGPU     map[string]bool   // by run
}

// jobRows are the rows of one workload in one run.
type jobRows struct {
	analyze.Job
	gpu, cpu []*analyze.Curve
	other    []*analyze.Curve // on a GPU, in a variant that no decision knows
	mixed    []*analyze.Series
	paced    []*Paced
	against  *cpuRows // set by the first of its kernels that is judged
}

func (r *Result) indexRows() *rowIndex {
	rows := &rowIndex{
		jobs: map[analyze.Job]*jobRows{}, byWorkload: map[string][]*jobRows{},
		failures: map[analyze.Job][]analyze.Failure{}, skips: map[analyze.Job][]analyze.Skip{}, cpuNames: map[string]string{}, hasGPU: map[string]bool{},
	}
	for _, c := range r.Curves {
		if r.Facts.MeasuresDevice(c.Largest().Case) {
			continue
		}
		job := rows.job(analyze.JobOf(c.Case))
		rows.jobs[job.Job] = job
		switch variant := analyze.StandardVariant(c.Variant); {
		case c.Backend == sample.BackendCPU:
			job.cpu = append(job.cpu, c)
		case variant == sample.Resident || variant == sample.Roundtrip:
			job.gpu = append(job.gpu, c)
		case variant != sample.Mixed:
			job.other = append(job.other, c)
		}
	}
	for _, s := range r.Series {
		if job := rows.jobs[analyze.JobOf(s.Case)]; job != nil && analyze.StandardVariant(s.Variant) == sample.Mixed && s.Rate.Known() && s.FPS == 0 {
			job.mixed = append(job.mixed, s)
		}
	}
	for _, p := range r.Paced {
		if job := rows.jobs[analyze.JobOf(p.Case)]; job != nil {
			job.paced = append(job.paced, p)
		}
	}
	for _, job := range rows.jobs {
		rows.byWorkload[job.Workload] = append(rows.byWorkload[job.Workload], job)
	}
	for _, jobs := range rows.byWorkload {
		slices.SortFunc(jobs, func(a, b *jobRows) int { return r.runOrder[a.Run] - r.runOrder[b.Run] })
	}
	for _, f := range r.Failures {
		rows.failures[analyze.JobOf(f.Case)] = append(rows.failures[analyze.JobOf(f.Case)], f)
	}
	for _, s := range r.Skips {
		rows.skips[analyze.JobOf(s.Case)] = append(rows.skips[analyze.JobOf(s.Case)], s)
	}
	for _, d := range r.Devices {
		if d.Backend == sample.BackendCPU {
			rows.cpuNames[d.Run] = cmp.Or(rows.cpuNames[d.Run], d.Device)
		} else {
			rows.hasGPU[d.Run] = true
		}
	}
	return rows
}

// job returns no rows, and never nil, for a job that was not measured.
func (rows *rowIndex) job(job analyze.Job) *jobRows {
	return cmp.Or(rows.jobs[job], &jobRows{Job: job})
}

func (rows *rowIndex) failuresOf(workload string, runs ...string) []analyze.Failure {
	return ofJobs(rows.failures, workload, runs)
}

func (rows *rowIndex) skipsOf(workload string, runs ...string) []analyze.Skip {
	return ofJobs(rows.skips, workload, runs)
}

// ofJobs gathers the items of a workload in some runs, and those that hold for any run or any workload.
func ofJobs[T any](byJob map[analyze.Job][]T, workload string, runs []string) (items []T) {
	for _, run := range lists.Distinct(append([]string{""}, runs...)) {
		items = append(append(items, byJob[analyze.Job{Run: run}]...), byJob[analyze.Job{Run: run, Workload: workload}]...)
	}
	return items
}

// kernels judges every kernel, in the order of their cases.
func (r *Result) kernels(rows *rowIndex) []*Kernel {
	var kernels []*Kernel
	for _, job := range rows.jobs {
		for _, ways := range lists.GroupBy(job.gpu, func(c *analyze.Curve) sample.Case { return kernelOf(c.Largest()) }) {
			kernels = append(kernels, r.judgeKernel(ways, rows))
		}
	}
	slices.SortFunc(kernels, func(a, b *Kernel) int { return analyze.CompareCases(a.Case, b.Case) })
	return kernels
}
