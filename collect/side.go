package collect

import (
	"errors"
	"math"
	"slices"
	"time"

	"vkperf/collect/sample"
	"vkperf/gpu"
	"vkperf/kernels"
)

// A side is a rig with the means to run it. A case has one, and a mixed case two.
type side struct {
	*rig
	executor

	// On a GPU:
	steps   gpu.Plan
	kernels map[*compiledKernel]bool
	evict   *gpu.Recording

	seats seating // on the CPU
}

// run calls work while the side can execute. A CPU side's threads spin for that long.
func (s *side) run(work func() error) error {
	if e, onCPU := s.executor.(*cpuExecutor); onCPU {
		var stop func()
		e.team, stop = startTeam(s.seats)
		defer stop()
	}
	return work()
}

func (w *worker) requestFor(t *task) kernels.Request {
	request := kernels.Request{Variant: t.Variant, Size: t.Size, Params: sample.ParseParams(t.Params), Seed: w.Seed, Nonce: w.Nonce}
	if !isCPU(w.Device) {
		request.Device = &w.Device
	}
	return request
}

// mainSide sets up a task on the worker's own device.
func (w *worker) mainSide(t *task, workload *kernels.Workload) (*side, error) {
	request := w.requestFor(t)
	switch t.Variant {
	case sample.OneCore:
		return w.cpuSide(workload, request, 1)
	case sample.AllCores:
		return w.cpuSide(workload, request, w.Cores)
	}
	return w.gpuSide(workload, request)
}

func (w *worker) cpuSide(workload *kernels.Workload, request kernels.Request, workers int) (_ *side, err error) {
	s := &side{seats: seating{workers: workers, cores: w.Cores, alone: request.Variant == sample.OneCore}}
	if s.rig, err = newRig(workload, request, nil); err != nil {
		return nil, err
	}
	s.executor, err = s.cpuExecutor(workers)
	return s, err
}

func (w *worker) gpuSide(workload *kernels.Workload, request kernels.Request) (_ *side, err error) {
	s := &side{kernels: map[*compiledKernel]bool{}}
	if s.rig, err = newRig(workload, request, w.device); err != nil {
		return nil, err
	}
	defer s.CloseIf(&err)
	if s.steps, err = s.plan(w.compiler(s.kernels)); err != nil {
		return nil, err
	}
	if request.Params[sample.ParamCache] == coldCache {
		if s.evict, err = w.eviction(); err != nil {
			return nil, err
		}
	}
	s.executor, err = s.withTimers(gpu.NoTimers)
	return s, err
}

// withTimers records a GPU side's plan once more.
func (s *side) withTimers(timers gpu.Timers) (*gpuExecutor, error) {
	inflight := inflightOf(s.request.Params)
	if timers == gpu.SectionTimers {
		inflight = 1
	}
	return s.gpuExecutor(s.steps, timers, inflight, s.evict)
}

// executeOnce runs a side outside any series, and returns the time of one execution.
func (w *worker) executeOnce(s *side) (ns float64, err error) {
	err = s.run(func() error {
		p, err := w.once(s.executor)
		ns = p.HostNs / float64(p.Reps)
		return err
	})
	for kernel := range s.kernels {
		kernel.executed = true
	}
	return ns, err
}

// probe times a task without checking it. A first execution may compile, so it takes the better of two.
func (w *worker) probe(t *task, workload *kernels.Workload) (_ time.Duration, err error) {
	s, err := w.mainSide(t, workload)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	best := math.Inf(1)
	for range 2 {
		ns, err := w.executeOnce(s)
		if err != nil {
			return 0, err
		}
		best = min(best, ns)
	}
	return time.Duration(best), nil
}

// preparesEach reports whether work is done between executions.
func (s *side) preparesEach() bool {
	return s.request.Params[sample.ParamCache] == coldCache || slices.ContainsFunc(s.pristine, func(b gpu.Buffer) bool { return b != nil })
}
