package worker

import (
	"errors"
	"runtime"

	"vkperf/collect/host"
	"vkperf/collect/protocol"
	"vkperf/collect/timing"
	"vkperf/collect/verify"
	"vkperf/gpu"
	"vkperf/kernels"
	"vkperf/kernels/catalog"
)

// A worker does one round on one device.
type worker struct {
	job        protocol.Job
	effort     effort
	workloads  catalog.Catalog
	watch      timing.Stopwatch
	verifier   *verify.Verifier
	references *referenceRunner
	device     *device    // nil on the CPU
	old        *worker    // has the old kernel of a comparison, on the same device
	raceCache  *raceCache // nil until a search needs it
	sampled    bool       // a case has been timed in this process

	checked map[checkKey]error // what each thorough check found
	threads map[checkKey]threads
	stages  map[checkKey]*kernels.Batch // of pipelines, prepared
}

func open(job protocol.Job) (*worker, error) {
	runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), job.Cores) + 1) // spinning threads leave room for the goroutines that talk to the parent
	w, err := newWorker(job)
	if err == nil && !protocol.IsCPU(job.Device) && (!job.CompilesAhead || job.Device.Architecture == "") {
		w.device, err = openDevice(job, w.watch)
	}
	if err == nil && job.Old != nil {
		w.old, err = w.forOldRun(*job.Old)
	}
	return w, err
}

// newWorker opens no device.
func newWorker(job protocol.Job) (*worker, error) {
	workloads, err := catalog.Load(job.Settings.Selection, job.BuildDir)
	if err != nil {
		return nil, err
	}
	w := &worker{
		job: job, effort: effortOf(job), workloads: workloads,
		watch: timing.NewStopwatch(job.Round, job.Started), verifier: verify.New(job.Passed),
		checked: map[checkKey]error{}, threads: map[checkKey]threads{}, stages: map[checkKey]*kernels.Batch{},
	}
	w.verifier.SaveDir, w.references = job.Settings.SaveDir, newReferenceRunner(job)
	return w, nil
}

// do sorts a task's end into skipped, wrong, measured, or an error. Only a case
// that passed both checks returns samples.
func (w *worker) do(t protocol.Task) (protocol.Outcome, error) {
	switch {
	case w.job.CompilesAhead:
		return w.compileAhead(t), nil
	case t.CompileOnly:
		return w.compileOnly(t)
	case t.Race != nil:
		return w.race(t)
	}
	growth, err := w.admit(t)
	if err == nil && !t.AdmitOnly {
		err = w.check(t)
	}
	var m measured
	switch {
	case err != nil || t.AdmitOnly || t.CheckOnly:
	case t.Trial != nil:
		m, err = w.try(t)
	default:
		m, err = w.measure(t)
	}
	o := protocol.Outcome{Set: m.set, TrialNs: m.trialNs, Growth: growth, Passed: w.verifier.TakeFresh(), FullSpeed: w.device.fullSpeed()}
	if m.fastest > 0 {
		o.Growth = growth.With(t.Size, m.fastest)
	}
	host.ReleaseMemory()
	return sortError(t, o, err)
}

// sortError moves into a task's outcome the errors after which the process can go on.
func sortError(t protocol.Task, o protocol.Outcome, err error) (protocol.Outcome, error) {
	if unsupported, is := errors.AsType[gpu.UnsupportedError](err); is {
		o.Skipped, err = unsupported.Error(), nil
	}
	if mismatch, is := errors.AsType[verify.Mismatch](err); is {
		o.Mismatch, err = mismatch.Error(), nil
	}
	if refusal, is := errors.AsType[gpu.CompileError](err); is && t.MayNotCompile {
		o.CompileError, o.Skipped, err = refusal.Brief(), "it does not compile: "+refusal.Brief(), nil
	}
	if errors.Is(err, errOneCoreOnly) {
		o.Omitted, err = true, nil
	}
	// The plain case has passed, so chunks that are wrong from the start show only that the units depend on each other.
	if o.Mismatch != "" && t.Way.Transfer.Chunks > 0 && t.Trial == nil && !t.Admitted {
		o.Skipped, o.Mismatch = "a batch cannot be split into chunks: they give another answer than the whole", ""
	}
	return o, err
}
