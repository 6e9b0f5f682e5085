package worker

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"vkperf/collect/host"
	"vkperf/collect/protocol"
	"vkperf/collect/route"
	"vkperf/collect/sample"
	"vkperf/collect/sample/placement"
	"vkperf/collect/timing"
	"vkperf/collect/verify"
	"vkperf/gpu"
	"vkperf/kernels"
)

// A pipelinePart is one frame's buffers in a placed pipeline, with the actions that take the frame through it.
type pipelinePart struct {
	partSpec partSpec
	placed   *route.Pipeline
	device   *device
	cleanup  gpu.Cleanup
	stages   []placedStage

	actions  []action
	lapNames []string // the series of each lap of an execution
	laps     timing.Laps
	restore  *gpu.Recording // of inputs that a stage overwrites; nil where there is no need
	restores []gpu.HostCopy // likewise, by the host
	accessNs map[string]float64
}

// A placedStage is a stage that is ready to run on its side.
type placedStage struct {
	partSpec
	batch *kernels.Batch
	share kernels.Share // on the CPU
}

// pipelineSpecs gives a part for each frame that is under way at once.
func (w *worker) pipelineSpecs(t protocol.Task, spec partSpec) []partSpec {
	spec.placed, spec.route.Rewritten = t.Placed, t.FPS > 0
	// The cores sleep while the GPU works, as they would in a program. Spinning, they would hold up its driver.
	spec.layout = host.Layout{Workers: w.job.Cores, Cores: w.job.Cores, Sleeps: true}
	frames := 1
	if t.Variant == sample.Overlapped {
		frames = len(t.Placed.Graph.Segments(t.Placed.On))
	}
	return slices.Repeat([]partSpec{spec}, frames)
}

// submitsFit holds each submit to the limit for one dispatch, since a watchdog may count it as one.
func (w *worker) submitsFit(spec partSpec) error {
	const mappedSlowdown = 40 // a discrete GPU's own memory over its bus
	placed := spec.placed
	for _, segment := range placed.Graph.Segments(placed.On) {
		var took time.Duration
		for _, step := range segment.Steps {
			if step.Kind == placement.OnGPU {
				took += placed.KernelTimes[step.Index]
			}
		}
		if w.job.Device.Type == gpu.Discrete && slices.ContainsFunc(segment.Steps, func(s placement.Step) bool { return placed.Routes[s] == placement.Mapped }) {
			took *= mappedSlowdown
		}
		if took > w.effort.maxDispatch {
			return gpu.Unsupported("one of its submits could take %v; the cap is %v, to stay clear of drivers' watchdogs (--max-dispatch raises it)", threeDigits(took), w.effort.maxDispatch)
		}
	}
	return nil
}

func (w *worker) setUpPipeline(specs []partSpec) (subject, error) {
	var frames overlapped
	for _, spec := range specs {
		p, err := w.newPipelinePart(spec)
		if err == nil {
			frames = append(frames, p)
			err = p.plan(spec.request.Variant == sample.Steps)
		}
		if err != nil {
			return nil, closeUnlessBroken(frames, err)
		}
	}
	if specs[0].request.Variant == sample.Overlapped {
		return frames, nil
	}
	return frames[0], nil
}

// newPipelinePart gives it no actions.
func (w *worker) newPipelinePart(spec partSpec) (_ *pipelinePart, err error) {
	p := &pipelinePart{partSpec: spec, device: w.device, accessNs: map[string]float64{}}
	defer p.cleanup.CloseIf(&err)
	how := route.Placing{Pipeline: spec.workload.Pipeline, Graph: spec.placed.Graph, On: spec.placed.On, Routes: spec.placed.Routes, Rewritten: spec.route.Rewritten}
	for i, stage := range how.Pipeline.Stages {
		s, err := w.placeStage(spec, stage, how.On.Of(placement.Node(i)))
		if err != nil {
			return nil, inStage(stage, err)
		}
		p.stages, how.Stages = append(p.stages, s), append(how.Stages, s.batch)
	}
	p.placed, err = route.PlacePipeline(how, w.device.Device)
	if err != nil {
		return nil, err
	}
	p.cleanup.Add(p.placed.Close)
	if slices.ContainsFunc(how.Stages, func(b *kernels.Batch) bool { return !verify.Possible(b) }) {
		p.placed.Unanswered()
	}
	for i := range p.stages {
		if s := &p.stages[i]; s.request.Device == nil {
			s.share, err = s.batch.CPU(p.placed.HostBytesOf(i), s.layout.Workers)
		}
		if err != nil {
			return nil, err
		}
	}
	for handover := range how.Routes {
		p.accessNs[how.Graph.Name(handover)], err = p.placed.AccessNs(handover, w.device.hostCost)
		if err != nil {
			return nil, err
		}
	}
	var onDevice []gpu.Step
	onDevice, p.restores = p.placed.Restores()
	if onDevice != nil {
		p.restore, err = p.record(gpu.Plan{Steps: onDevice})
	}
	return p, err
}

// placeStage prepares a stage's batch once in a process, since that may decode a picture.
func (w *worker) placeStage(of partSpec, stage kernels.Stage, side placement.Side) (s placedStage, err error) {
	s.partSpec = partSpec{workload: stage.OnReference, request: of.request}
	s.request.Variant = sample.Resident
	if side == placement.CPU {
		s.request.Variant, s.request.Device, s.layout = sample.AllCores, nil, of.layout
		s.partSpec, err = w.withThreads(s.partSpec)
		if err != nil {
			return s, err
		}
		if stage.Workload.Baseline.Serial {
			s.layout.Workers = 1
		}
	}
	s.workload = stage.Workload
	key := checkKeyOf(s.partSpec)
	if w.stages[key] == nil {
		batch, err := s.workload.Batch(s.request)
		if err == nil {
			err = batch.Prepare()
		}
		if err != nil {
			return s, err
		}
		w.stages[key] = batch
	}
	s.batch = w.stages[key]
	return s, nil
}

// inStage names the stage in an error, and keeps its kind.
func inStage(stage kernels.Stage, err error) error {
	if wrong, is := errors.AsType[verify.Mismatch](err); is {
		return verify.Mismatch(fmt.Sprintf("stage %s, %s", stage.Name, wrong))
	}
	if unsupported, is := errors.AsType[gpu.UnsupportedError](err); is {
		return gpu.Unsupported("stage %s: %s", stage.Name, unsupported)
	}
	if err != nil {
		return fmt.Errorf("stage %s: %w", stage.Name, err)
	}
	return nil
}

func (p *pipelinePart) parts() []part                        { return []part{p} }
func (p *pipelinePart) spec() partSpec                       { return p.partSpec }
func (p *pipelinePart) data() *route.Data                    { return p.placed.Data }
func (p *pipelinePart) prepares() bool                       { return p.restore != nil || p.restores != nil }
func (p *pipelinePart) profile(profilePlan) (profile, error) { return noProfile, nil }
func (p *pipelinePart) Close() error                         { return p.cleanup.Close() }

// withTeam keeps the cores' threads for as long as work takes.
func (p *pipelinePart) withTeam(work func(*host.Team) error) error {
	for _, s := range p.stages {
		defer s.threads.hold()()
	}
	team := host.StartTeam(p.partSpec.layout)
	defer team.Stop()
	return work(team)
}

func (p *pipelinePart) run(work func(timing.Executor) error) error {
	return p.withTeam(func(team *host.Team) error { return work(&pipelineExecutor{part: p, team: team}) })
}

func (p *pipelinePart) sample(watch timing.Stopwatch, schedule timing.Schedule, _ profile) (s sampled, _ error) {
	err := p.withTeam(func(team *host.Team) error {
		e := &pipelineExecutor{part: p, team: team, keepsLaps: p.partSpec.request.Variant == sample.Steps}
		samples, err := schedule.Sample(watch, e)
		s = wholeSeries(samples, p.hostAccessNs())
		s.series = append(s.series, e.lapSeries(len(samples.Points))...)
		return err
	})
	return s, err
}

func (p *pipelinePart) hostAccessNs() (total float64) {
	for _, ns := range p.accessNs {
		total += ns
	}
	return total
}
