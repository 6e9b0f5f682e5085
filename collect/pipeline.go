package collect

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"vkperf/collect/protocol"
	"vkperf/collect/route"
	"vkperf/collect/sample"
	"vkperf/collect/sample/placement"
	"vkperf/gpu"
	"vkperf/kernels"
)

// --param on=all runs every placement, of a pipeline that has at most so many stages which can move.
const (
	everyPlacement = "all"
	mostFreeStages = 8
)

// An unplaced is a pipeline at one size on one GPU, which the first round turns into tasks.
type unplaced struct {
	workload *kernels.Workload
	whole    sample.Case // it has no variant and no params
	graph    placement.Graph
	checks   []*task // of each stage on the GPU; nil for one that may not run there

	kernelTimes []time.Duration // once the stages have been checked
}

// addPipeline lists, for now, only the checks of its stages on the GPU. Those let a run find
// a source that does not compile before it begins. Both sides run in the GPU's process.
func (l *caseList) addPipeline(w *kernels.Workload) error {
	if protocol.IsCPU(l.device) {
		return nil
	}
	onlyPipelines := !slices.ContainsFunc(l.run.workloads.Measured, func(other *kernels.Workload) bool { return other.Pipeline == nil })
	for _, name := range []string{sample.ParamCache, sample.ParamInflight, sample.ParamQueue, sample.ParamChunks} {
		if onlyPipelines && l.run.config.Params[name] != nil {
			return fmt.Errorf("--param %s is for a kernel by itself: a pipeline takes on, memory, wait, launch and fps", name)
		}
	}
	for _, size := range l.run.config.sizesOf(w) {
		u := &unplaced{workload: w, whole: l.locate(sample.Case{Workload: w.Name, Size: size})}
		var err error
		u.graph, err = route.GraphOf(w, size)
		if size%w.Granule != 0 {
			err = gpu.Unsupported("the size must be a multiple of %d", w.Granule)
		}
		if _, unsupported := errors.AsType[gpu.UnsupportedError](err); unsupported {
			l.skip(u.whole, err.Error())
			continue
		}
		if err != nil {
			return err
		}
		if _, err := u.forced(l.run.config, u.declaredChoices()); err != nil {
			return err
		}
		for _, stage := range w.Pipeline.Stages {
			var check *task
			if stage.OnGPU {
				check = u.stageTask(stage, sample.Resident)
				l.tasks = append(l.tasks, check)
			}
			u.checks = append(u.checks, check)
		}
		l.unplaced = append(l.unplaced, u)
	}
	return nil
}

func (u *unplaced) stageTask(stage kernels.Stage, variant string) *task {
	t := &task{workload: stage.OnReference, plain: u.whole}
	t.plain.Workload, t.plain.Variant = stage.Workload.Name, variant
	t.Case, t.hostBytes = t.plain, u.bytes()
	return t
}

func (u *unplaced) bytes() (total uint64) {
	for _, f := range u.graph.Flows {
		total += f.Bytes
	}
	return total
}

func (u *unplaced) declaredChoices() (choices placement.Choices) {
	for _, stage := range u.workload.Pipeline.Stages {
		var sides []placement.Side
		if stage.OnCPU {
			sides = append(sides, placement.CPU)
		}
		if stage.OnGPU {
			sides = append(sides, placement.GPU)
		}
		choices = append(choices, sides)
	}
	return choices
}

// forced lists the placements that --param on names. It leaves out those that only this device cannot run.
func (u *unplaced) forced(config Config, choices placement.Choices) (placements []placement.Placement, _ error) {
	declared := u.declaredChoices()
	for _, text := range config.Params[sample.ParamOn] {
		switch {
		case text == everyPlacement && declared.Free() > mostFreeStages:
			return nil, fmt.Errorf("--param on=all: %d stages of %s can move, and it takes at most %d; name the placements", declared.Free(), u.workload.Name, mostFreeStages)
		case text == everyPlacement:
			placements = append(placements, choices.All()...)
		case !u.graph.Fits(text) || !declared.Allow(placement.Placement(text)):
			return nil, fmt.Errorf("--param on=%s: %s takes all, or c or g for each of its %d stages that can run there, from %s to %s",
				text, u.workload.Name, len(declared), declared.Most(placement.CPU), declared.Most(placement.GPU))
		case choices.Allow(placement.Placement(text)):
			placements = append(placements, placement.Placement(text))
		}
	}
	return placements, nil
}

// A pipelineWay is how every placement of a pipeline runs on a device.
type pipelineWay struct {
	submit  protocol.Submit
	routeOf func(handover placement.Step) string
}

// task runs a placement as a variant, at a frame rate unless that is 0.
func (u *unplaced) task(variant string, on placement.Placement, way pipelineWay, fps float64) *task {
	placed := &protocol.Placed{Graph: u.graph, On: on, Routes: placement.Routes{}, KernelTimes: u.kernelTimes}
	for _, handover := range u.graph.Handovers(on) {
		placed.Routes[handover] = way.routeOf(handover)
	}
	params := sample.Params{sample.ParamOn: string(on)}
	if memory := u.graph.Memory(on, placed.Routes); memory != "" {
		params[sample.ParamMemory] = memory
	}
	if len(placed.Routes) == 0 && on.Count(placement.GPU) == 0 {
		way.submit = protocol.Submit{}
	}
	if slices.Contains(slices.Collect(maps.Values(placed.Routes)), placement.Pageable) {
		way.submit.Graph = false // a graph cannot hold such a copy
	}
	t := &task{workload: u.workload, plain: u.whole, hostBytes: u.bytes()}
	t.plain.Variant, t.plain.Params = variant, params.String()
	t.Case, t.Placed, t.Deciding = t.plain, placed, variant == sample.Pipeline
	return t.inWay(protocol.Way{Submit: way.submit}, fps)
}

// pipeline adds nothing for any other workload.
func (s *factSheet) pipeline(w *kernels.Workload, sizes []uint64, cores int) {
	if w.Pipeline == nil {
		return
	}
	s.text(sample.FactKind, sample.KindPipeline)
	s.number(sample.FactCores, float64(cores))
	whole := s.about
	for _, stage := range w.Pipeline.Stages {
		s.about.Workload = stage.Workload.Name
		s.workload(&kernels.Workload{Baseline: stage.Workload.Baseline, Reference: stage.Workload.Reference})
	}
	s.about = whole
	for _, size := range sizes {
		graph, err := route.GraphOf(w, size)
		if err != nil { // that size is skipped
			continue
		}
		stages, flows := graph.Facts()
		s.about.Size = size
		s.text(sample.FactStages, stages)
		s.text(sample.FactFlows, flows)
	}
}
