package worker

import (
	"vkperf/collect/host"
	"vkperf/collect/sample/placement"
	"vkperf/collect/verify"
	"vkperf/gpu"
	"vkperf/kernels"
)

// findAnswers gives a pipeline's outputs their right answers, unless the same bytes have passed before.
//
// Errors that each stage's tolerance allows add up along a chain, and a later stage may
// magnify them, so no tolerance for the whole follows from those of the parts. The placement
// is therefore run once more, a step at a time. Each stage is held against its reference
// on the very data that the stages before it wrote, and the last ones give the answers.
func (w *worker) findAnswers(of part, marker byte) (err error) {
	p, isPipeline := of.(*pipelinePart)
	if !isPipeline || !verify.Possible(p.data().Batch) {
		return nil
	}
	spec := p.partSpec
	known, err := w.verifier.Knows(spec.workload, spec.request, p.data())
	if err != nil || known && w.verifier.SaveDir == "" {
		return err
	}
	traced, err := w.newPipelinePart(spec)
	if err != nil {
		return err
	}
	defer func() { err = closeUnlessBroken(traced, err) }()
	answered, err := w.trace(traced, marker)
	if err == nil {
		p.placed.Answered(answered)
	}
	return err
}

// trace returns each stage's batch, with the inputs that it really got.
func (w *worker) trace(p *pipelinePart, marker byte) (answered []*kernels.Batch, _ error) {
	if err := p.data().Mark(marker); err != nil {
		return nil, err
	}
	if err := p.restoreInputs(); err != nil {
		return nil, err
	}
	pipeline, placed := p.partSpec.workload.Pipeline, p.partSpec.placed
	written := make([][]byte, len(pipeline.Flows)) // by whoever made them, so a hand-over that loses data shows too
	keep := func(wanted func(kernels.Flow) bool) (err error) {
		for i, f := range pipeline.Flows {
			if err == nil && wanted(f) {
				written[i], err = contentsOf(p.placed.Source(i))
			}
		}
		return err
	}
	if err := keep(func(f kernels.Flow) bool { return f.Start != "" }); err != nil {
		return nil, err
	}
	for _, step := range placed.Graph.Steps(placed.On) {
		if err := p.take(step); err != nil {
			return nil, err
		}
		if step.HandsOver() {
			continue
		}
		batch, err := w.checkStage(p, step.Index, written, marker)
		if err == nil {
			err = keep(func(f kernels.Flow) bool { return f.Start == "" && f.From.Stage == step.Index })
		}
		if err != nil {
			return nil, inStage(pipeline.Stages[step.Index], err)
		}
		answered = append(answered, batch)
	}
	return answered, nil
}

// take executes one step by itself.
func (p *pipelinePart) take(step placement.Step) error {
	p.actions = nil
	if err := p.addActions(0, []placement.Step{step}); err != nil {
		return err
	}
	return p.withTeam(func(team *host.Team) error {
		if _, err := (&pipelineExecutor{part: p, team: team}).Execute(); err != nil {
			return err
		}
		host.Progress.Add(1)
		return finishAll(p.actions)
	})
}

func (w *worker) checkStage(p *pipelinePart, stage int, written [][]byte, marker byte) (*kernels.Batch, error) {
	s := p.stages[stage]
	s.request.Input = func(buffer int) ([]byte, error) {
		if flow := p.partSpec.workload.Pipeline.Feeding(kernels.Port{Stage: stage, Buffer: buffer}); flow >= 0 {
			return written[flow], nil
		}
		return nil, nil
	}
	batch, err := s.workload.Batch(s.request)
	if err == nil {
		err = batch.Prepare()
	}
	if err != nil {
		return nil, err
	}
	return batch, w.verifier.OnGivenInputs(s.workload, s.request, batch, p.placed.BoundBy(stage), marker)
}

func contentsOf(buffer gpu.Buffer) ([]byte, error) {
	contents := make([]byte, buffer.Size())
	return contents, host.CopyOut(contents, buffer)
}
