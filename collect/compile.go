package collect

import (
	"context"
	"errors"
	"fmt"

	"vkperf/collect/protocol"
	"vkperf/gpu"
)

// tryCompiling has each GPU compile each kernel file, with its first params, so that a
// mistake in a source ends the run before anything is written. Any other fault is left to the rounds.
func (r *Run) tryCompiling(ctx context.Context) error {
	for _, list := range r.lists {
		if !protocol.IsCPU(list.device) {
			if err := r.tryCompilingOn(ctx, list); err != nil {
				return err
			}
		}
	}
	return context.Cause(ctx)
}

func (r *Run) tryCompilingOn(ctx context.Context, list *caseList) error {
	compiler := &remote{
		job:     protocol.Job{Settings: r.config.Settings, Device: list.device, Cores: r.cores, BuildDir: r.buildDir, Nonce: r.nonce},
		timeout: r.config.Timeout, learnt: newLearnt(), relay: func(gpu.Info, string) {},
	}
	defer compiler.stop()
	tried := map[string]bool{}
	for _, t := range list.tasks {
		if tried[t.Workload] || !t.workload.FromFile {
			continue
		}
		tried[t.Workload] = true
		trial := *t
		trial.CompileOnly = true
		outcome, err := compiler.do(ctx, &trial)
		if _, lost := errors.AsType[openError](err); lost {
			return nil
		}
		if outcome.CompileError != "" {
			return fmt.Errorf("%s on %s (%s): %s", t.Workload, list.device.Name, list.device.API, outcome.CompileError)
		}
	}
	return nil
}
