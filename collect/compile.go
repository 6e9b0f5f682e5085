package collect

import (
	"context"
	"fmt"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/gpu"
	"vkperf/kernels"
)

// An Attempt is one kernel that a GPU was asked to compile and bind.
type Attempt struct {
	Workload, Params string
	Device           gpu.Info
	Skipped, Failure string // both are empty when it worked
}

// DryRun compiles and binds each workload, with each of its params, at its smallest size on each GPU. It executes nothing.
func (r *Run) DryRun(ctx context.Context) ([]Attempt, error) {
	return r.attempt(ctx, func(c sample.Case) string { return c.Workload + " " + c.Params })
}

// tryCompiling has each GPU compile each kernel file, with its first params, so that a
// mistake in a source ends the run before anything is written. Any other fault is left to the rounds.
func (r *Run) tryCompiling(ctx context.Context) error {
	if r.config.DryRun {
		return nil
	}
	_, err := r.attempt(ctx, func(c sample.Case) string {
		if !r.workloads.Named(c.Workload).FromFile {
			return ""
		}
		return c.Workload
	})
	return err
}

// attempt tries the first case that has each key, and none whose key is empty. A source that does not compile is its error.
func (r *Run) attempt(ctx context.Context, keyOf func(sample.Case) string) (all []Attempt, err error) {
	for _, list := range r.lists {
		if protocol.IsCPU(list.device) {
			continue
		}
		attempts, err := r.attemptOn(ctx, list, keyOf)
		all = append(all, attempts...)
		if err != nil {
			return all, err
		}
	}
	return all, context.Cause(ctx)
}

func (r *Run) attemptOn(ctx context.Context, list *caseList, keyOf func(sample.Case) string) (attempts []Attempt, _ error) {
	compiler := r.newRemote(list.device)
	defer compiler.stop()
	tried := map[string]bool{"": true}
	for _, t := range list.tasks {
		if tried[keyOf(t.plain)] {
			continue
		}
		tried[keyOf(t.plain)] = true
		trial := *t
		trial.CompileOnly = true
		outcome, err := compiler.do(ctx, &trial)
		if outcome.CompileError != "" && r.otherParamsCompile(ctx, compiler, trial) {
			outcome.Skipped = "it does not compile: " + gpu.CompileError{Log: outcome.CompileError}.Brief()
		} else if outcome.CompileError != "" {
			return attempts, fmt.Errorf("%s on %s (%s): %s", t.Workload, list.device.Name, list.device.API, outcome.CompileError)
		}
		attempt := Attempt{Workload: t.Workload, Params: t.Params, Device: list.device, Skipped: outcome.Skipped}
		if err != nil {
			attempt.Failure = err.Error()
		}
		attempts = append(attempts, attempt)
		if isOpenError(err) {
			return attempts, nil
		}
	}
	for _, skipped := range list.skipped {
		if key := keyOf(skipped.Case); !tried[key] {
			tried[key], attempts = true, append(attempts, Attempt{Workload: skipped.Workload, Params: skipped.Params, Device: list.device, Skipped: skipped.Value})
		}
	}
	return attempts, nil
}

// otherParamsCompile tells a combination that a source refuses, as with #error, from a mistake in the source.
func (r *Run) otherParamsCompile(ctx context.Context, compiler *remote, t task) bool {
	for _, params := range spaceOf(t.workload, r.config.Params).Spread(kernels.CompileAttempts) {
		t.Params = sample.Params(params).String()
		if outcome, err := compiler.ask(ctx, protocol.Request{Measure: &t.Task}, 0); err == nil && outcome.CompileError == "" && outcome.Skipped == "" {
			return true
		}
	}
	return false
}
