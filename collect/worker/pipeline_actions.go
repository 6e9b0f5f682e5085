package worker

import (
	"maps"
	"slices"

	"vkperf/collect/host"
	"vkperf/collect/sample"
	"vkperf/collect/sample/placement"
	"vkperf/collect/timing"
	"vkperf/gpu"
	"vkperf/kernels"
	"vkperf/kernels/builtin"
)

// An action is a submit, or one call of the CPU's stages.
type action struct {
	segment   int
	recording *gpu.Recording
	share     kernels.Share
	alone     bool // the share is for the calling thread, and the team sleeps on
}

// plan makes the actions. Step by step, each step on the GPU is a submit of its own.
func (p *pipelinePart) plan(stepByStep bool) error {
	placed, submitted := p.partSpec.placed, false
	for i, segment := range placed.Graph.Segments(placed.On) {
		groups := [][]placement.Step{segment.Steps}
		if stepByStep && segment.Side == placement.GPU {
			groups = slices.Collect(slices.Chunk(segment.Steps, 1))
			if !submitted {
				if err := p.addIdleSubmits(); err != nil {
					return err
				}
			}
			submitted = true
		}
		for _, steps := range groups {
			if err := p.addActions(i, steps); err != nil {
				return err
			}
		}
	}
	return nil
}

// addActions adds steps that are all on one side.
func (p *pipelinePart) addActions(segment int, steps []placement.Step) error {
	graph := p.partSpec.placed.Graph
	if len(steps) == 0 || steps[0].Kind != placement.OnCPU {
		plan, err := p.planOf(steps)
		if err != nil || plan.Steps == nil {
			return err
		}
		return p.addSubmit(segment, graph.Name(steps[0]), plan)
	}
	for len(steps) > 0 {
		alone := func(s placement.Step) bool { return p.stages[s.Index].layout.Workers == 1 }
		count := 1
		for count < len(steps) && alone(steps[count]) == alone(steps[0]) {
			count++
		}
		var shares []kernels.Share
		for _, s := range steps[:count] {
			shares, p.lapNames = append(shares, p.stages[s.Index].share), append(p.lapNames, graph.Name(s))
		}
		p.actions, steps = append(p.actions, action{segment: segment, share: p.inTurn(shares), alone: alone(steps[0])}), steps[count:]
	}
	return nil
}

// inTurn has every worker finish a stage before any begins the next, which may read what the others wrote.
func (p *pipelinePart) inTurn(shares []kernels.Share) kernels.Share {
	return func(worker int, meet func()) {
		for _, share := range shares {
			share(worker, meet)
			meet()
			if worker == 0 {
				p.laps.Next()
			}
		}
	}
}

// planOf puts a barrier before each step, but for a copy that follows one in the same direction.
func (p *pipelinePart) planOf(steps []placement.Step) (plan gpu.Plan, _ error) {
	var last placement.Kind
	for _, s := range steps {
		var own []gpu.Step
		if !s.HandsOver() {
			stage, err := p.stages[s.Index].batch.Plan(p.placed.BoundBy(s.Index), p.device.kernelOf)
			if err != nil {
				return plan, inStage(p.partSpec.workload.Pipeline.Stages[s.Index], err)
			}
			own = stage.Steps
		} else if step, copies := p.placed.Copy(s); copies {
			own = []gpu.Step{step}
		} else {
			continue
		}
		if s.Kind != last || !s.HandsOver() {
			plan.Steps = append(plan.Steps, gpu.Barrier{})
		}
		plan.Steps, last = append(plan.Steps, own...), s.Kind
	}
	return plan, nil
}

// addIdleSubmits adds the two submits that show what a submit costs by itself.
func (p *pipelinePart) addIdleSubmits() error {
	noop, err := builtin.Named("dispatch").Batch(kernels.Request{Variant: sample.Noop, Size: 1, Device: &p.device.info})
	if err != nil {
		return err
	}
	plan, err := noop.Plan(nil, p.device.kernelOf)
	for _, name := range []string{placement.FirstSubmit, placement.NextSubmit} {
		if err == nil {
			err = p.addSubmit(0, name, plan)
		}
	}
	return err
}

func (p *pipelinePart) addSubmit(segment int, name string, plan gpu.Plan) error {
	plan.Wait, plan.Graph = p.partSpec.submit.Wait, p.partSpec.submit.Graph
	recording, err := p.record(plan)
	p.actions, p.lapNames = append(p.actions, action{segment: segment, recording: recording}), append(p.lapNames, name)
	return err
}

func (p *pipelinePart) record(plan gpu.Plan) (*gpu.Recording, error) {
	recording, err := gpu.Record(p.device.Device, plan, gpu.NoTimers)
	if err == nil {
		p.cleanup.Add(recording.Close)
	}
	return recording, err
}

// begin does a call of the CPU's stages, or starts a submit.
func (a action) begin(team *host.Team) error {
	switch {
	case a.recording != nil:
		return a.recording.Submit()
	case a.alone:
		a.share(0, func() {})
	default:
		team.Run(a.share, 1)
	}
	return nil
}

// restoreInputs comes before each frame, outside the timed span.
func (p *pipelinePart) restoreInputs() error {
	for _, restore := range p.restores {
		copy(restore.Dst, restore.Src)
	}
	if p.restore == nil {
		return nil
	}
	return p.restore.Run()
}

// A pipelineExecutor takes one frame through a pipeline.
type pipelineExecutor struct {
	part      *pipelinePart
	team      *host.Team
	slice     timing.TimeSlice
	keepsLaps bool
	laps      map[string][]sample.Point // of every execution so far
}

func (e *pipelineExecutor) Prepare() error {
	e.slice.YieldIfOver()
	return e.part.restoreInputs()
}

func (e *pipelineExecutor) Execute() (int, error) {
	e.part.laps.Start()
	for _, a := range e.part.actions {
		if err := a.begin(e.team); err != nil {
			return 0, err
		}
		if a.recording == nil {
			continue
		}
		if err := a.recording.Wait(); err != nil {
			return 0, err
		}
		e.part.laps.Next()
	}
	return 1, nil
}

func (e *pipelineExecutor) Finish(timed sample.Point) (sample.Point, error) {
	if e.keepsLaps {
		e.keepLaps(timed)
	}
	timed.HostNs += e.part.hostAccessNs()
	return timed, finishAll(e.part.actions)
}

func finishAll(actions []action) error {
	for _, a := range actions {
		if a.recording == nil {
			continue
		}
		if err := a.recording.Finish(); err != nil {
			return err
		}
	}
	return nil
}

func (e *pipelineExecutor) keepLaps(whole sample.Point) {
	times := maps.Clone(e.part.accessNs)
	for i, name := range e.part.lapNames {
		times[name] += max(e.part.laps.Ns[i], 1)
	}
	if e.laps == nil {
		e.laps = map[string][]sample.Point{}
	}
	for name, ns := range times {
		if ns > 0 {
			whole.HostNs = ns
			e.laps[name] = append(e.laps[name], whole)
		}
	}
}

// lapSeries gives the laps of the last executions, which leaves out the warm-up.
func (e *pipelineExecutor) lapSeries(executions int) (series []sample.Series) {
	for _, name := range slices.Sorted(maps.Keys(e.laps)) {
		points := e.laps[name]
		series = append(series, sample.Series{Name: name, Points: points[len(points)-executions:]})
	}
	return series
}
