package worker

import (
	"errors"
	"time"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/collect/timing"
	"vkperf/collect/verify"
	"vkperf/gpu"
	"vkperf/kernels"
)

// largestChecked is the bytes of buffers up to which a size that only a default
// sweep asks for is checked thoroughly. A larger one rests on the sizes below it.
const largestChecked = 4 << 20

// A checkKey is what a thorough check's result depends on, within one process.
// Variants and ways of running share it.
type checkKey struct {
	workload, params string
	size             uint64 // 0 stands for all sizes so far
	workers          int    // 0 on the GPU
}

func checkKeyOf(spec partSpec) checkKey {
	own := sample.Params{}
	for _, p := range spec.workload.Params {
		own[p.Name] = spec.request.Params[p.Name]
	}
	return checkKey{spec.workload.Name, own.String(), spec.request.Size, spec.layout.Workers}
}

// check examines each part of a task thoroughly, in the first round and on a set-up that is never timed.
func (w *worker) check(t protocol.Task) error {
	if t.Admitted || t.Placed != nil {
		return nil
	}
	for _, spec := range w.specsFor(t) {
		if err := w.usesAllCores(spec); err != nil {
			return err
		}
		if err := w.checkOnce(spec, t.DefaultOnly); err != nil {
			return err
		}
	}
	return nil
}

func (w *worker) checkOnce(spec partSpec, defaultOnly bool) error {
	key := checkKeyOf(spec)
	if result, done := w.checked[key]; done {
		return result
	}
	batch, err := spec.workload.Batch(spec.request)
	if err != nil {
		return err
	}
	var bytes uint64
	hasOutput := false
	for _, b := range batch.Buffers {
		bytes, hasOutput = bytes+b.Bytes, hasOutput || b.IsOutput()
	}
	series := key
	series.size = 0
	earlier, hasEarlier := w.checked[series]
	if !hasOutput || defaultOnly && bytes > largestChecked && hasEarlier && earlier == nil {
		return nil
	}
	err = w.checkThoroughly(spec, defaultOnly)
	if _, wrong := errors.AsType[verify.Mismatch](err); wrong || err == nil {
		w.checked[key], w.checked[series] = err, errors.Join(earlier, err)
	}
	return err
}

func (w *worker) checkThoroughly(spec partSpec, defaultOnly bool) (err error) {
	g, err := w.setUpGuarded(spec, !defaultOnly)
	if err != nil {
		return err
	}
	defer func() { err = closeUnlessBroken(g, err) }()
	return w.verifier.Thoroughly(g)
}

// probe times a part without checking it. It runs between guards, since a kernel
// that strays would otherwise crash before its fault could be named. A route's
// transfers count, though, and on mapped memory a kernel may be far slower, so a route
// is probed as it is, unless a check has found the kernel wrong.
func (w *worker) probe(spec partSpec) (time.Duration, error) {
	series := checkKeyOf(spec)
	series.size = 0
	if spec.route.Transfers() && w.checked[series] == nil {
		p, err := w.device.newPart(spec)
		if err != nil {
			return 0, err
		}
		took, err := betterOfTwo(func() (time.Duration, error) { return executeOnce(w.watch, p) })
		return took, closeUnlessBroken(p, err)
	}
	g, err := w.setUpGuarded(spec, true)
	if err != nil {
		return 0, err
	}
	took, err := betterOfTwo(g.Run)
	return took, closeUnlessBroken(g, err)
}

// betterOfTwo allows for a first execution that compiles.
func betterOfTwo(run func() (time.Duration, error)) (time.Duration, error) {
	best := timing.Never
	for range 2 {
		took, err := run()
		if err != nil {
			return 0, err
		}
		best = min(best, took)
	}
	return best, nil
}

// setUpGuarded sets a part up between guards, with its data resident.
func (w *worker) setUpGuarded(spec partSpec, far bool) (*verify.Guarded, error) {
	if spec.request.Device != nil {
		return verify.NewGuarded(w.device.guardedSubject(spec, far))
	}
	spec, err := w.withThreads(spec)
	if err != nil {
		return nil, err
	}
	ready := func(batch *kernels.Batch, buffers []gpu.Buffer) (verify.Execution, error) {
		share, err := batch.CPU(verify.HostBytes(buffers), spec.layout.Workers)
		p := &cpuPart{partSpec: spec, share: share}
		return verify.Execution{Run: func() (time.Duration, error) { return executeOnce(w.watch, p) }}, err
	}
	return verify.NewGuarded(verify.Subject{Workload: spec.workload, Request: spec.request, Far: far, Shared: spec.layout.Workers > 1, Ready: ready})
}

func (d *device) guardedSubject(spec partSpec, far bool) verify.Subject {
	s := verify.Subject{Workload: spec.workload, Request: spec.request, Device: d.Device, Far: far}
	s.Ready = func(batch *kernels.Batch, buffers []gpu.Buffer) (verify.Execution, error) {
		return d.readyUnclipped(batch, buffers, gpu.Plan{Clamped: far})
	}
	if spec.request.Device.API == gpu.Vulkan && !spec.workload.RobustImages {
		s.ReadyGuardingTexels = func(batch *kernels.Batch, buffers []gpu.Buffer) (verify.Execution, error) {
			return d.readyUnclipped(batch, buffers, gpu.Plan{GuardsTexels: true})
		}
	}
	return s
}

// readyUnclipped records a batch so that its kernels can reach the guards. It takes Clamped and GuardsTexels from how.
func (d *device) readyUnclipped(batch *kernels.Batch, buffers []gpu.Buffer, how gpu.Plan) (verify.Execution, error) {
	var used []*compiledKernel
	plan, err := batch.Plan(buffers, func(source gpu.Source) (gpu.Kernel, error) {
		k, err := d.compile(source)
		if err != nil {
			return nil, err
		}
		used = append(used, k)
		return k.kernel, nil
	})
	if err != nil {
		return verify.Execution{}, err
	}
	plan.Unclipped, plan.Clamped, plan.GuardsTexels = true, how.Clamped, how.GuardsTexels
	recording, err := gpu.Record(d.Device, plan, gpu.NoTimers)
	if err != nil {
		return verify.Execution{}, err
	}
	executor := &gpuExecutor{recordings: []*gpu.Recording{recording}}
	return verify.Execution{Close: recording.Close, Run: func() (time.Duration, error) {
		for _, k := range used {
			k.executed = true
		}
		point, err := d.watch.Once(executor)
		return timing.Fastest(point), err
	}}, nil
}
