package worker

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"vkperf/collect/protocol"
	"vkperf/collect/route"
	"vkperf/collect/sample"
	"vkperf/collect/timing"
	"vkperf/gpu"
)

// A gpuPart is a batch on the GPU, with its plan.
type gpuPart struct {
	partSpec partSpec
	placed   *route.Data
	device   *device
	cleanup  gpu.Cleanup
	recorded []*gpu.Recording

	plan     gpu.Plan
	kernels  []*compiledKernel
	firstUse bool             // one of the kernels had not run when the part was set up
	before   []*gpu.Recording // precede each execution: they restore the input, and evict the cache
	restores []gpu.HostCopy   // likewise, by the host
	accessNs float64          // what the route's memory costs the host, for each execution
	untimed  *gpuExecutor     // has none of the device's timers
}

func (d *device) newPart(spec partSpec) (*gpuPart, error) {
	placed, err := spec.route.PlaceBeside(spec.beside, spec.workload, spec.request, d.Device)
	if err != nil {
		return nil, err
	}
	return d.partOn(placed, spec)
}

// partOn makes a part of data that has been placed, and takes that over.
func (d *device) partOn(placed *route.Data, spec partSpec) (_ *gpuPart, err error) {
	p := &gpuPart{partSpec: spec, placed: placed, device: d, cleanup: gpu.Cleanup{placed.Close}}
	defer p.cleanup.CloseIf(&err)
	p.plan, err = placed.Plan(func(source gpu.Source) (gpu.Kernel, error) {
		k, err := d.compile(source)
		if err != nil {
			return nil, err
		}
		p.kernels, p.firstUse = append(p.kernels, k), p.firstUse || !k.executed
		return k.kernel, nil
	})
	if err != nil {
		return nil, err
	}
	p.plan.OutOfOrder = p.plan.OutOfOrder || spec.harness.OutOfOrder
	p.accessNs, err = placed.HostAccessNs(d.hostCost)
	if err != nil {
		return nil, err
	}
	onDevice, onHost := placed.Restores()
	p.restores = onHost
	p.before, err = p.recordPreparation(onDevice)
	if err != nil {
		return nil, err
	}
	p.untimed, err = p.record(gpu.NoTimers, spec.harness.Inflight)
	return p, err
}

func (p *gpuPart) recordPreparation(restore []gpu.Step) (before []*gpu.Recording, err error) {
	if restore != nil {
		recording, err := p.recordOne(gpu.Plan{Steps: restore}, gpu.NoTimers)
		if err != nil {
			return nil, err
		}
		before = append(before, recording)
	}
	if !p.partSpec.harness.ColdCache {
		return before, nil
	}
	evict, err := p.device.eviction()
	return append(before, evict), err
}

// record returns an executor of the part's plan that keeps inflight submits in flight.
func (p *gpuPart) record(timers gpu.Timers, inflight int) (*gpuExecutor, error) {
	return p.recordAs(p.partSpec.submit, timers, inflight)
}

// recordAs is record for any way of submitting.
func (p *gpuPart) recordAs(submit protocol.Submit, timers gpu.Timers, inflight int) (*gpuExecutor, error) {
	plan := p.plan
	plan.Wait, plan.Graph = cmp.Or(submit.Wait, plan.Wait), submit.Graph
	if inflight > 1 {
		if p.prepares() {
			return nil, gpu.Unsupported("submits cannot stay in flight when buffers are restored or the cache is evicted between them")
		}
		plan.Wait, plan.Steps = cmp.Or(submit.Wait, gpu.WaitFence), slices.Concat([]gpu.Step{gpu.Barrier{}}, plan.Steps)
	}
	e := &gpuExecutor{before: p.before, restores: p.restores, accessNs: p.accessNs}
	for range inflight {
		recording, err := p.recordOne(plan, timers)
		if err != nil {
			return nil, err
		}
		e.recordings = append(e.recordings, recording)
	}
	return e, nil
}

func (p *gpuPart) recordOne(plan gpu.Plan, timers gpu.Timers) (*gpu.Recording, error) {
	recording, err := gpu.Record(p.device.Device, plan, timers)
	if err == nil {
		p.cleanup.Add(recording.Close)
		p.recorded = append(p.recorded, recording)
	}
	return recording, err
}

func (p *gpuPart) parts() []part     { return []part{p} }
func (p *gpuPart) spec() partSpec    { return p.partSpec }
func (p *gpuPart) data() *route.Data { return p.placed }
func (p *gpuPart) prepares() bool    { return p.before != nil || p.restores != nil }
func (p *gpuPart) Close() error      { return p.cleanup.Close() }

func (p *gpuPart) run(work func(timing.Executor) error) error {
	for _, k := range p.kernels {
		k.executed = true
	}
	return work(p.untimed)
}

func (p *gpuPart) sample(watch timing.Stopwatch, schedule timing.Schedule, prof profile) (sampled, error) {
	e := p.untimed
	if prof.timed != nil {
		e = prof.timed
	}
	samples, err := schedule.Sample(watch, e)
	for i, separate := range prof.wholes[:min(len(prof.wholes), len(samples.Points))] {
		point := &samples.Points[i]
		point.DeviceNs = math.Round(separate.DeviceNs / float64(separate.Reps) * float64(point.Reps))
	}
	s := wholeSeries(samples, p.accessNs)
	if copied := p.placed.CopiedImages(); copied != nil {
		s.facts = append(s.facts, sample.Fact{Name: sample.FactCopiedImages, Value: strings.Join(copied, ", ")})
	}
	if prof.wholes != nil {
		s.facts = append(s.facts, sample.Fact{Name: sample.FactDeviceTime, Value: sample.DeviceTimeSeparate})
	}
	return s, err
}
