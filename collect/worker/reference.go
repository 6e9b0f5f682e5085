package worker

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"

	"vkperf/collect/host"
	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/collect/timing"
	"vkperf/gpu"
	"vkperf/kernels"
	"vkperf/kernels/catalog"
)

// A referenceRunner executes the GPU kernels that give other kernels their right
// answers. Answers are asked for from any goroutine, and a device belongs to one
// thread, so it has a thread of its own, and opens its devices there.
type referenceRunner struct {
	job     protocol.Job
	calls   chan func()
	workers map[gpu.API]*worker
	growth  map[sample.Case]timing.Growth
}

func newReferenceRunner(job protocol.Job) *referenceRunner {
	r := &referenceRunner{job: job, calls: make(chan func()), workers: map[gpu.API]*worker{}, growth: map[sample.Case]timing.Growth{}}
	go func() {
		for call := range r.calls {
			runtime.LockOSThread() // for good, from the first call
			call()
		}
	}()
	return r
}

// runKernel is kernels.Request.RunKernel.
func (r *referenceRunner) runKernel(api gpu.API, workload *kernels.Workload, request kernels.Request, marker byte) (outputs [][]byte, err error) {
	done := make(chan struct{})
	r.calls <- func() {
		defer close(done)
		outputs, err = r.run(api, workload, request, marker)
	}
	<-done
	return outputs, err
}

func (r *referenceRunner) run(api gpu.API, workload *kernels.Workload, request kernels.Request, marker byte) (_ [][]byte, err error) {
	w, err := r.workerFor(api)
	if err != nil {
		return nil, err
	}
	w.workloads, w.job.Settings.Seed = catalog.Catalog{Measured: []*kernels.Workload{workload}}, request.Seed
	series := sample.Case{Backend: string(api), Workload: workload.Name, Params: sample.Params(request.Params).String(), Variant: request.Variant}
	t := protocol.Task{Case: series, Growth: r.growth[series]}
	t.Size = request.Size
	r.growth[series], err = w.admit(t)
	if err != nil {
		return nil, err
	}
	p, err := w.setUpPart(w.specsFor(t)[0])
	if err != nil {
		return nil, err
	}
	defer func() { err = closeUnlessBroken(p, err) }()
	if err := p.data().Mark(marker); err != nil {
		return nil, err
	}
	if _, err := executeOnce(w.watch, p); err != nil {
		return nil, err
	}
	outputs := make([][]byte, len(p.data().Batch.Buffers))
	for i, declared := range p.data().Batch.Buffers {
		if declared.IsOutput() {
			outputs[i] = make([]byte, declared.Bytes)
			if err := host.CopyOut(outputs[i], p.data().Output(i)); err != nil {
				return nil, err
			}
		}
	}
	return outputs, nil
}

// workerFor opens an API's first device, and prefers hardware.
func (r *referenceRunner) workerFor(api gpu.API) (*worker, error) {
	if w := r.workers[api]; w != nil {
		return w, nil
	}
	devices, err := driverOf(api).List()
	if len(devices) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("there is no %s device", api))
	}
	job := r.job
	job.Device = devices[max(0, slices.IndexFunc(devices, func(d gpu.Info) bool { return d.Type != gpu.Software }))]
	job.Settings.VerifyOnly, job.FullSpeed = true, timing.FullSpeed{}
	w := &worker{job: job, effort: effortOf(job), watch: timing.NewStopwatch(job.Round, job.Started)}
	w.device, err = openDevice(job, w.watch)
	if err != nil {
		return nil, err
	}
	r.workers[api] = w
	return w, nil
}
