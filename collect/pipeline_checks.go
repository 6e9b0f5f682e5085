package collect

import (
	"context"
	"time"

	"vkperf/collect/sample"
	"vkperf/collect/sample/placement"
	"vkperf/kernels"
)

// checkStages admits each stage and checks it thoroughly, on the references' input. It returns
// the sides on which each can run, or nil. A case of its own names a stage that fails.
func (s *pipelineScout) checkStages(ctx context.Context) (choices placement.Choices, _ error) {
	s.kernelTimes = make([]time.Duration, len(s.checks))
	for i, stage := range s.workload.Pipeline.Stages {
		var sides []placement.Side
		for _, side := range s.declaredChoices()[i] {
			check := s.checks[i]
			if side == placement.CPU {
				check = s.stageTask(stage, s.variantOnCPU(stage))
			}
			runs, err := s.worker.check(ctx, check, s.results)
			if err != nil || s.results.failed(check.Case) {
				return nil, err
			}
			if runs {
				sides = append(sides, side)
			}
			if runs && side == placement.GPU {
				s.kernelTimes[i] = s.worker.learnt.growth[check.series()].Worst(check.Size)
			}
		}
		if sides == nil {
			return nil, s.results.skip(s.whole, "its stage "+stage.Name+" can run on neither side", false)
		}
		choices = append(choices, sides)
	}
	if choices.Most(placement.GPU).Count(placement.GPU) == 0 && s.declaredChoices().Most(placement.GPU).Count(placement.GPU) > 0 {
		return nil, s.results.skip(s.whole, "none of its stages can run on this GPU", false)
	}
	return choices, nil
}

func (s *pipelineScout) variantOnCPU(stage kernels.Stage) string {
	if stage.Workload.Baseline.Serial {
		return sample.OneCore
	}
	return sample.AllCores
}
