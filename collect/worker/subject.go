package worker

import (
	"errors"
	"math"
	"time"

	"vkperf/collect/host"
	"vkperf/collect/protocol"
	"vkperf/collect/route"
	"vkperf/collect/sample"
	"vkperf/collect/timing"
	"vkperf/kernels"
)

// A subject is what a case times: a batch on the GPU, a batch on the cores, both at once, or a placed pipeline.
type subject interface {
	// parts lists its batches, each of which is verified.
	parts() []part
	// profile takes the measurements that need the device's timers. It comes before the samples.
	profile(plan profilePlan) (profile, error)
	// sample executes it by a schedule, and names what that gave.
	sample(watch timing.Stopwatch, schedule timing.Schedule, p profile) (sampled, error)
	Close() error
}

// A part is one batch that is ready to run, on the GPU or on the cores.
type part interface {
	subject
	spec() partSpec
	data() *route.Data
	// prepares reports whether work is done between its executions, which a program would not do.
	prepares() bool
	// run calls work with an executor, which is valid for that long.
	run(work func(timing.Executor) error) error
}

// sampled is a subject's samples, and the facts that go with them. Neither has its case yet.
type sampled struct {
	series []sample.Series
	facts  []sample.Fact
}

// A partSpec describes a part before it is set up.
type partSpec struct {
	workload *kernels.Workload
	request  kernels.Request // has no Device on the cores
	harness  protocol.Harness
	route    route.Route
	beside   *route.Data      // whose memory it shares, where their buffers agree
	submit   protocol.Submit  // on the GPU
	layout   host.Layout      // on the cores
	threads  threads          // likewise
	placed   *protocol.Placed // of a pipeline
}

// specsFor lists the parts of a case: usually one, for a mixed case the GPU's and then the cores',
// and for a pipeline one for each frame that is under way.
func (w *worker) specsFor(t protocol.Task) []partSpec {
	c := t.Case
	params, cores := sample.ParseParams(c.Params), w.job.Cores
	first := partSpec{
		workload: w.workloads.Named(c.Workload), harness: protocol.HarnessOf(params), route: route.Resident, submit: t.Way.Submit,
		request: kernels.Request{Variant: c.Variant, Size: c.Size, Params: params, Seed: w.job.Settings.Seed, Nonce: w.job.Nonce, RunKernel: w.references.runKernel},
	}
	if w.device != nil && c.Variant != sample.OneCore && c.Variant != sample.AllCores { // a pipeline's stages are checked on both
		first.request.Device = &w.job.Device
	}
	if c.Variant == sample.Roundtrip || t.Way.Transfer != (protocol.Transfer{}) {
		first.route = t.Way.Transfer.Route()
	}
	if t.Placed != nil {
		return w.pipelineSpecs(t, first)
	}
	paced := t.FPS > 0
	first.route.Rewritten = paced && (first.route.Transfers() || w.device == nil)
	switch c.Variant {
	case sample.OneCore:
		first.layout = host.Layout{Workers: 1, Cores: cores, Unpinned: true, Sleeps: paced}
	case sample.AllCores:
		first.layout = host.Layout{Workers: cores, Cores: cores, Sleeps: paced}
	case sample.Mixed:
		return []partSpec{first, w.coresBeside(first)}
	}
	return []partSpec{first}
}

// setUp allocates and fills a case's parts, and records the GPU's plan.
func (w *worker) setUp(specs []partSpec) (subject, error) {
	if specs[0].placed != nil {
		return w.setUpPipeline(specs)
	}
	first, err := w.setUpPart(specs[0])
	if err != nil || len(specs) == 1 {
		return first, err
	}
	cores, err := w.newCPUPart(specs[1])
	if err != nil {
		return nil, errors.Join(err, first.Close())
	}
	return &mixed{gpu: first, cores: cores, effort: w.effort, sameWork: w.workloads.With == nil}, nil
}

func (w *worker) setUpPart(spec partSpec) (part, error) {
	if spec.request.Device == nil {
		return w.newCPUPart(spec)
	}
	return w.device.newPart(spec)
}

// executeOnce runs a part outside any series, and returns the time of one execution.
func executeOnce(watch timing.Stopwatch, p part) (took time.Duration, err error) {
	err = p.run(func(e timing.Executor) error {
		point, err := watch.Once(e)
		took = timing.Fastest(point)
		return err
	})
	return took, err
}

// wholeSeries names the samples of a single part. accessNs is what its route's memory costs the host, for each execution.
func wholeSeries(samples timing.Samples, accessNs float64) sampled {
	facts := scheduleFacts(samples)
	if !math.IsNaN(samples.CPUNs) {
		facts = append(facts, sample.Number(sample.FactCPUTime, samples.CPUNs+accessNs))
	}
	if accessNs > 0 {
		facts = append(facts, sample.Number(sample.FactHostAccess, accessNs))
	}
	return sampled{series: []sample.Series{{Points: samples.Points}}, facts: facts}
}

func scheduleFacts(samples timing.Samples) []sample.Fact {
	if samples.Sustained == 0 {
		return nil
	}
	return []sample.Fact{sample.Number(sample.FactSustained, samples.Sustained.Seconds())}
}
