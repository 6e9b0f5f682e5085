package collect

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"vkperf/collect/protocol"
	"vkperf/collect/route"
	"vkperf/collect/sample"
	"vkperf/collect/sample/placement"
	"vkperf/collect/timing"
	"vkperf/gpu"
	"vkperf/kernels"
)

// placePipelines replaces each pipeline of the list by the placements that scouting finds worth running.
func (t *turn) placePipelines(ctx context.Context) error {
	list := t.list
	for _, u := range list.unplaced {
		list.tasks = slices.DeleteFunc(list.tasks, func(listed *task) bool { return slices.Contains(u.checks, listed) })
		tasks, err := (&pipelineScout{turn: t, unplaced: u, config: t.of.run.config}).tasks(ctx)
		if err != nil {
			return err
		}
		list.tasks = append(list.tasks, tasks...)
	}
	list.unplaced = nil
	list.movePacedLast()
	return nil
}

// A pipelineScout finds how one pipeline should run on one device. As with any scouting, its times are not written.
type pipelineScout struct {
	*turn
	*unplaced
	config    Config
	anyFailed bool
}

// tasks is empty where a stage fails, or can run on neither side. An error ends the round.
func (s *pipelineScout) tasks(ctx context.Context) (tasks []*task, _ error) {
	choices, err := s.checkStages(ctx)
	if choices == nil {
		return nil, err
	}
	probes := s.graph.Probes(choices)
	forced, _ := s.forced(s.config, choices) // they have been checked
	way := pipelineWay{routeOf: s.routesIn(s.memories()[0])}
	if s.config.VerifyOnly {
		for _, on := range distinct(slices.Concat(probes, forced)) {
			tasks = append(tasks, s.task(sample.Pipeline, on, way, 0))
		}
		tasks[0].Save = s.config.SaveDir != ""
		return tasks, nil
	}
	way.submit, err = s.bestSubmit(ctx, choices)
	if err != nil {
		return nil, err
	}
	model, err := s.model(ctx, probes, way.submit)
	if err != nil || s.anyFailed {
		return nil, err
	}
	fallback := way.routeOf
	way.routeOf = func(handover placement.Step) string { return cmp.Or(model.Routes[handover], fallback(handover)) }

	// Where frames are paced, those times decide, so the runner-up is theirs.
	rates, ranked := s.config.frameRates(s.workload, s.whole.Size), model.Best()
	candidates := slices.Concat([]placement.Placement{choices.Most(placement.CPU), choices.Most(placement.GPU)}, forced)
	for _, fps := range rates {
		paced, err := s.probe(ctx, probes, way, fps)
		if err != nil || s.anyFailed {
			return nil, err
		}
		candidates, ranked = append(candidates, placement.Fit(s.graph, paced).Best()...), ranked[:min(len(ranked), 1)]
	}
	candidates = distinct(append(candidates, ranked...))
	for _, fps := range append([]float64{0}, rates...) {
		for _, on := range probes {
			tasks = append(tasks, s.task(sample.Steps, on, way, fps))
		}
		for _, on := range candidates {
			tasks = append(tasks, s.task(sample.Pipeline, on, way, fps))
			if fps == 0 && len(s.graph.Segments(on)) > 1 {
				tasks = append(tasks, s.task(sample.Overlapped, on, way, 0))
			}
		}
	}
	tasks[0].Save = s.config.SaveDir != ""
	return tasks, nil
}

func distinct(placements []placement.Placement) []placement.Placement {
	return slices.Compact(slices.Sorted(slices.Values(placements)))
}

// bestSubmit tries the ways of submitting on the quickest stage, where they show most.
func (s *pipelineScout) bestSubmit(ctx context.Context, choices placement.Choices) (protocol.Submit, error) {
	quickest := -1
	for i, sides := range choices {
		if slices.Contains(sides, placement.GPU) && (quickest < 0 || s.kernelTimes[i] < s.kernelTimes[quickest]) {
			quickest = i
		}
	}
	submits := submitsOn(s.list.device, s.workload)
	if ways, forced := forcedWays(s.workload, sample.Resident, s.list.device, s.config.Params); forced {
		submits = slices.DeleteFunc(submits, func(submit protocol.Submit) bool {
			if submit == (protocol.Submit{}) { // forcedWays leaves the plain way out
				return ways != nil && !slices.Contains(s.config.Params[sample.ParamWait], string(gpu.WaitIdle))
			}
			return !slices.Contains(ways, protocol.Way{Submit: submit})
		})
	}
	if quickest < 0 || len(submits) == 1 {
		return submits[0], nil
	}
	trial := *s.checks[quickest]
	trial.Admitted, trial.Deciding, trial.Trial = true, true, &protocol.Trial{Submits: submits, BestNs: 2 * float64(s.kernelTimes[quickest]+time.Microsecond)}
	times, err := s.scout.try(ctx, &trial)
	if times == nil {
		return protocol.Submit{}, err
	}
	best, _ := choose([]contender{{&trial, times}})
	return best.Submit, nil
}

// memories lists those to try, as a round trip's param memory names them. Mapping
// one direction at a time shows which of a stage's hand-overs slows it down.
func (s *pipelineScout) memories() []string {
	if given := s.config.Params[sample.ParamMemory]; given != nil {
		return given
	}
	return []string{protocol.Pinned, protocol.Pageable, protocol.MappedIn, protocol.MappedOut}
}

// routesIn gives each hand-over a memory's route, or pinned memory where it cannot take that.
func (s *pipelineScout) routesIn(memory string) func(placement.Step) string {
	return func(handover placement.Step) string {
		f := s.workload.Pipeline.Flows[route.FlowOf(s.workload.Pipeline, s.graph, handover)]
		mapped := memory == protocol.Mapped || memory == protocol.MappedIn && handover.Kind == placement.Upload ||
			memory == protocol.MappedOut && handover.Kind == placement.Download
		switch {
		case memory == protocol.Pageable && (!f.InPlace || len(s.memories()) == 1): // flows that share their memory must agree on its kind
			return placement.Pageable
		case mapped && !f.Image && !f.InPlace && f.Start != kernels.OnGPU && f.End != kernels.OnGPU:
			return placement.Mapped
		}
		return placement.Pinned
	}
}

// model probes the pipeline in each memory, back to back.
func (s *pipelineScout) model(ctx context.Context, probes []placement.Placement, submit protocol.Submit) (placement.Model, error) {
	var all []placement.Probe
	for _, memory := range s.memories() {
		way := pipelineWay{submit, s.routesIn(memory)}
		untried := slices.DeleteFunc(slices.Clone(probes), func(on placement.Placement) bool {
			routes := s.task(sample.Steps, on, way, 0).Placed.Routes
			return slices.ContainsFunc(all, func(p placement.Probe) bool { return p.On == on && maps.Equal(p.Routes, routes) })
		})
		timed, err := s.probe(ctx, untried, way, 0)
		if err != nil || s.anyFailed {
			return placement.Model{}, err
		}
		all = append(all, timed...)
	}
	return placement.Fit(s.graph, all), nil
}

// probe times placements step by step. One that is skipped is left out. One that is wrong or
// crashes in mapped memory only rules that route out; any other fails the pipeline.
func (s *pipelineScout) probe(ctx context.Context, placements []placement.Placement, way pipelineWay, fps float64) (probes []placement.Probe, _ error) {
	for _, on := range placements {
		steps := s.task(sample.Steps, on, way, fps)
		outcome, cause := s.worker.do(ctx, steps)
		switch fault := cmp.Or(outcome.Mismatch, errorText(cause)); {
		case endsRound(ctx, cause):
			return nil, cause
		case fault != "" && fps == 0 && len(s.memories()) > 1 && slices.Contains(slices.Collect(maps.Values(steps.Placed.Routes)), placement.Mapped):
			if err := s.results.skip(steps.Case, "this way of running is left out, because it failed: "+fault, false); err != nil {
				return nil, err
			}
		case fault != "":
			s.anyFailed = true
			return nil, s.results.record(steps, s.round, outcome, cause)
		case outcome.Skipped == "":
			probes = append(probes, probeOf(steps.Placed, outcome.Set))
		}
	}
	return probes, nil
}

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

func probeOf(placed *protocol.Placed, set sample.Set) placement.Probe {
	probe := placement.Probe{On: placed.On, Routes: placed.Routes, Ns: map[string]float64{}}
	for _, series := range set.Series {
		probe.Ns[series.Name] = timing.MedianNs(series.Points)
	}
	return probe
}
