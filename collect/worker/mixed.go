package worker

import (
	"errors"
	"math"
	"sync/atomic"
	"time"

	"vkperf/collect/host"
	"vkperf/collect/protocol"
	"vkperf/collect/route"
	"vkperf/collect/sample"
	"vkperf/collect/timing"
)

// mixed is the GPU and the cores at work at once, each on batches of its own.
type mixed struct {
	gpu      part
	cores    *cpuPart
	effort   effort
	sameWork bool // both run one workload, so their batches add up
}

// coresBeside describes the cores' part of a mixed case. It has all cores but the one that feeds the GPU.
func (w *worker) coresBeside(onGPU partSpec) partSpec {
	spec := partSpec{workload: onGPU.workload, request: onGPU.request, harness: onGPU.harness, route: route.Resident}
	if with := w.workloads.With; with != nil {
		spec.workload, spec.request.Params = with, with.DefaultParams()
	}
	spec.request.Device, spec.request.Params = nil, protocol.CPUParams(spec.workload, spec.request.Params)
	spec.layout = host.Layout{Workers: w.job.Cores - 1, Cores: w.job.Cores}
	if spec.workload.Baseline.Serial {
		spec.layout.Workers = 1
	}
	return spec
}

func (m *mixed) parts() []part                        { return []part{m.gpu, m.cores} }
func (m *mixed) profile(profilePlan) (profile, error) { return noProfile, nil }
func (m *mixed) Close() error                         { return errors.Join(m.gpu.Close(), m.cores.Close()) }

func (m *mixed) sample(watch timing.Stopwatch, schedule timing.Schedule, _ profile) (sampled, error) {
	both := &mixedExecutor{watch: watch, length: m.effort.window, windows: make(chan *window), ofCores: make(chan timed)}
	var samples timing.Samples
	err := m.gpu.run(func(onGPU timing.Executor) error {
		both.onGPU = onGPU
		layout, err := m.layoutAround(watch, onGPU)
		if err != nil {
			return err
		}
		ended := make(chan error)
		go func() { ended <- m.cores.runOn(layout, both.serveCores) }()
		defer host.Occupy(layout.Feeder, layout.Cores)()
		samples, err = schedule.Sample(watch, both)
		close(both.windows)
		return errors.Join(err, <-ended)
	})
	if err != nil {
		return sampled{}, err
	}
	s, warmUp := sampled{facts: scheduleFacts(samples)}, len(both.gpuPoints)-len(samples.Points)
	if m.sameWork {
		s.series = append(s.series, sample.Series{Points: samples.Points})
	}
	s.series = append(s.series,
		sample.Series{Name: sample.SideGPU, Points: both.gpuPoints[warmUp:]}, sample.Series{Name: sample.SideCPU, Points: both.cpuPoints[warmUp:]})
	return s, nil
}

// layoutAround leaves the GPU's thread the core that takes the GPU's interrupts.
// They can take most of a core's time, and a worker there would hold up every batch.
func (m *mixed) layoutAround(watch timing.Stopwatch, onGPU timing.Executor) (layout host.Layout, err error) {
	layout = m.cores.partSpec.layout
	layout.Feeder, err = host.InterruptedCore(layout.Cores, func() (uint32, error) {
		p, err := watch.Window(onGPU, m.effort.sampling)
		return p.Reps, err
	})
	return layout, err
}

// A mixedExecutor's execution is one window, in which the calling thread feeds
// the GPU while serveCores runs the cores.
type mixedExecutor struct {
	watch   timing.Stopwatch
	length  time.Duration
	onGPU   timing.Executor
	windows chan *window
	ofCores chan timed

	gpuPoints, cpuPoints []sample.Point // of every window so far
}

type timed struct {
	point sample.Point
	err   error
}

// A window counts the two threads that have started it, and that have finished it.
type window struct{ started, finished atomic.Int32 }

func (e *mixedExecutor) serveCores(onCores timing.Executor) error {
	for w := range e.windows {
		e.ofCores <- e.takePart(w, onCores)
	}
	return nil
}

// takePart starts together with the other thread. When its own time is up it works
// on, uncounted, until the other's is too: every batch that counts ran under the full load.
func (e *mixedExecutor) takePart(w *window, executor timing.Executor) timed {
	for w.started.Add(1); w.started.Load() < 2; {
		host.YieldThread()
	}
	p, err := e.watch.Window(executor, e.length)
	for w.finished.Add(1); err == nil && w.finished.Load() < 2; {
		_, err = e.watch.Once(executor)
	}
	return timed{p, err}
}

func (e *mixedExecutor) Prepare() error { return nil }

func (e *mixedExecutor) Execute() (int, error) {
	w := &window{}
	e.windows <- w
	onGPU := e.takePart(w, e.onGPU)
	onCores := <-e.ofCores
	e.gpuPoints, e.cpuPoints = append(e.gpuPoints, onGPU.point), append(e.cpuPoints, onCores.point)
	return int(onGPU.point.Reps + onCores.point.Reps), errors.Join(onGPU.err, onCores.err)
}

func (e *mixedExecutor) Finish(sample.Point) (sample.Point, error) {
	last := len(e.gpuPoints) - 1
	return combined(e.gpuPoints[last], e.cpuPoints[last]), nil
}

// combined counts the batches of both, over the time that they take at the sum of
// the two rates. That is the window's length without the overrun of the last batches.
func combined(onGPU, onCores sample.Point) sample.Point {
	rate := float64(onGPU.Reps)/onGPU.HostNs + float64(onCores.Reps)/onCores.HostNs
	both := onGPU
	both.Reps += onCores.Reps
	both.HostNs = math.Round(float64(both.Reps) / rate)
	return both
}
