package verdict

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"vkperf/analyze"
	"vkperf/analyze/stats"
	"vkperf/collect/sample"
	"vkperf/collect/sample/lists"
)

// BaselineGiven is the Baseline of a decision that rests on Options.Baselines.
const BaselineGiven = "given"

// A baseline is the CPU's part in a decision: a measured curve, a given rate, or neither.
type baseline struct {
	name  string
	curve *analyze.Curve
	rate  float64 // where there is no curve; NaN for neither
}

func (b baseline) covers(size uint64) bool { return b.curve == nil || b.curve.Covers(size) }

func (b baseline) timeAt(size uint64) stats.Estimate {
	if b.curve != nil {
		return b.curve.TimeAt(size)
	}
	return stats.Exactly(float64(size) * 1e9 / b.rate)
}

func (b baseline) rateAt(size uint64) stats.Estimate { return b.timeAt(size).Per(float64(size) * 1e9) }

// A cpuSide is what the kernels of one job and task are held against.
type cpuSide struct {
	curves    []*analyze.Curve // each variant, one core first
	paced     []*Paced
	name      string // of the CPU version
	reference bool
	cores     int
}

// cpuRows are the CPU's rows for one job, by the task that each did.
type cpuRows struct {
	keys     []string // of the params that name a task
	curves   []*analyze.Curve
	paced    []*Paced
	taskOf   map[string]string // by a row's own params
	gpuTasks map[string]bool
	sides    map[string]cpuSide // by task, as they are asked for
}

func (rows *rowIndex) cpuRowsOf(job *jobRows) *cpuRows {
	cpu := &cpuRows{curves: job.cpu, paced: job.paced, taskOf: map[string]string{}, gpuTasks: map[string]bool{}, sides: map[string]cpuSide{}}
	if len(cpu.curves) == 0 {
		cpu.curves, cpu.paced = rows.cpuOnly(job.Workload, rows.cpuNames[job.Run])
	}
	cpu.keys = taskKeys(job.gpu, cpu.curves)
	for _, c := range job.gpu {
		cpu.gpuTasks[only(c.Largest().OwnParams, cpu.keys)] = true
	}
	return cpu
}

// pair finds what the kernel is held against. With nothing, that is one baseline of no name.
func (r *Result) pair(k *Kernel, rows *rowIndex) {
	job := rows.job(analyze.JobOf(k.Case))
	if job.against == nil {
		job.against = rows.cpuRowsOf(job)
	}
	k.CPUParams = only(k.Params, job.against.keys)
	if rate, given := r.Options.Baselines[k.Workload]; given {
		k.baselines = []baseline{{name: BaselineGiven, rate: rate}}
		return
	}
	k.setBaselines(r.sideFor(job.against, k.CPUParams))
}

func (k *Kernel) setBaselines(side cpuSide) {
	if len(side.curves) == 0 {
		k.baselines = []baseline{{rate: nan}}
		return
	}
	k.CPU, k.Paced = side.curves, append(k.Paced, side.paced...)
	k.CPUDevice, k.BaselineName, k.ReferenceBaseline, k.Cores = k.CPU[0].Device, side.name, side.reference, side.cores
	for _, c := range k.CPU {
		k.baselines = append(k.baselines, baseline{name: c.Variant, curve: c})
		if c.Run != k.Run {
			k.CPURun = c.Run
		}
	}
}

// sideFor picks the CPU's rows for a task.
func (r *Result) sideFor(cpu *cpuRows, task string) cpuSide {
	if side, known := cpu.sides[task]; known {
		return side
	}
	// A CPU row that says less about the task counts too, unless it is that of another kernel.
	counts := func(s *analyze.Series) bool {
		its, known := cpu.taskOf[s.OwnParams]
		if !known {
			its = only(s.OwnParams, cpu.keys)
			cpu.taskOf[s.OwnParams] = its
		}
		return its == task || len(its) < len(task) && !cpu.gpuTasks[its] && analyze.IsSubset(its, task)
	}
	cpu.sides[task] = r.sideOf(lists.Filter(cpu.curves, func(c *analyze.Curve) bool { return counts(c.Largest()) }),
		lists.Filter(cpu.paced, func(p *Paced) bool { return counts(p.Series) }))
	return cpu.sides[task]
}

// sideOf makes one curve of each variant among the CPU's.
func (r *Result) sideOf(curves []*analyze.Curve, paced []*Paced) cpuSide {
	side := cpuSide{paced: lists.Filter(paced, func(p *Paced) bool { return p.Backend == sample.BackendCPU }), reference: true}
	for _, same := range lists.GroupBy(curves, func(c *analyze.Curve) string { return variantOf(c.Case) }) {
		side.curves = append(side.curves, fastestRows(same))
	}
	slices.SortStableFunc(side.curves, func(a, b *analyze.Curve) int {
		return cmp.Or(analyze.FalseFirst(a.Variant != sample.OneCore, b.Variant != sample.OneCore),
			analyze.FalseFirst(a.Variant != sample.AllCores, b.Variant != sample.AllCores))
	})
	for _, c := range side.curves {
		largest := c.Largest().Case
		side.name = cmp.Or(side.name, r.Facts.Value(largest, sample.FactBaseline))
		side.reference = side.reference && strings.EqualFold(r.Facts.Value(largest, sample.FactBaselineKind), sample.BaselineReference)
		if c.Variant == sample.AllCores {
			side.cores = r.coresOf(largest)
		}
	}
	return side
}

// coreParams are those by which a CPU row may say how many cores it had. A GPU row means something else by them.
var coreParams = []string{"threads", "cores"}

func (r *Result) coresOf(c sample.Case) int {
	for _, key := range coreParams {
		if n, err := strconv.Atoi(sample.ParseParams(c.Params)[key]); err == nil && n > 0 {
			return n
		}
	}
	return r.Facts.Cores(c)
}

// variantOf spells a variant as collect does, and keeps a CPU's from being taken for a GPU's.
func variantOf(c sample.Case) string {
	variant := analyze.StandardVariant(c.Variant)
	if c.Backend == sample.BackendCPU && (variant == sample.Resident || variant == sample.Roundtrip || variant == sample.Mixed) {
		return "cpu " + variant
	}
	return variant
}

// fastestRows makes one curve from the CPU's rows of a variant. It leaves out a size at which
// another row, not measured there, would be clearly faster: no slow row may stand in for a fast one.
func fastestRows(curves []*analyze.Curve) *analyze.Curve {
	const clearly = 0.9
	series := analyze.Fastest(curves)
	unbeaten := lists.Filter(series, func(s *analyze.Series) bool {
		return !slices.ContainsFunc(curves, func(c *analyze.Curve) bool { return c.Extrapolate(s.Size).Value < clearly*s.Host.Value })
	})
	if len(unbeaten) > 0 {
		series = unbeaten
	}
	c := analyze.WithoutSize(series[len(series)-1])
	c.Variant = variantOf(c)
	return &analyze.Curve{Case: c, Series: series}
}

// cpuOnly gathers the rows of a workload from the runs that timed it on no GPU. Of equal
// rows it takes the latest, and it keeps to the named CPU where any row is from that.
func (rows *rowIndex) cpuOnly(workload, cpuName string) (curves []*analyze.Curve, paced []*Paced) {
	jobs := lists.Filter(rows.byWorkload[workload], func(job *jobRows) bool {
		return len(job.gpu)+len(job.other) == 0 && !slices.ContainsFunc(rows.failuresOf(workload, job.Run), func(f analyze.Failure) bool {
			return f.Workload == workload && f.Backend != sample.BackendCPU
		})
	})
	if same := lists.Filter(jobs, func(job *jobRows) bool { return rows.cpuNames[job.Run] == cpuName }); len(same) > 0 && cpuName != "" {
		jobs = same
	}
	seen := map[sample.Case]bool{}
	isLatest := func(c sample.Case) bool {
		c.Run, c.Variant = "", variantOf(c)
		first := !seen[c]
		seen[c] = true
		return first
	}
	for _, job := range slices.Backward(jobs) {
		curves = append(curves, lists.Filter(job.cpu, func(c *analyze.Curve) bool { return isLatest(c.Case) })...)
		paced = append(paced, lists.Filter(job.paced, func(p *Paced) bool { return isLatest(p.Case) })...)
	}
	return curves, paced
}

// taskKeys are the params that change the work itself, such as the order of a sort's input: a GPU row and
// a CPU row agree on them. Any other param only tunes the GPU's code or the CPU's.
func taskKeys(gpu, cpu []*analyze.Curve) []string {
	onGPU := map[string]bool{}
	for _, c := range gpu {
		for pair := range strings.FieldsSeq(c.Largest().OwnParams) {
			onGPU[pair] = true
		}
	}
	var keys []string
	for _, c := range cpu {
		for pair := range strings.FieldsSeq(c.Largest().OwnParams) {
			if key, _, _ := strings.Cut(pair, "="); onGPU[pair] && !slices.Contains(keys, key) && !slices.Contains(coreParams, key) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// only returns the params that have one of the keys.
func only(params string, keys []string) string {
	return strings.Join(lists.Filter(strings.Fields(params), func(pair string) bool {
		key, _, _ := strings.Cut(pair, "=")
		return slices.Contains(keys, key)
	}), " ")
}

// conflict reports whether two sets of params give one key two values.
func conflict(a, b string) bool {
	others := sample.ParseParams(b)
	for key, value := range sample.ParseParams(a) {
		if other, has := others[key]; has && other != value {
			return true
		}
	}
	return false
}
