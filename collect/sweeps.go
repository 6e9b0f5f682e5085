package collect

import (
	"context"
	"errors"
	"slices"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
)

// A default sweep ends where a size would take too long or too much memory. A
// ratio needs both sides, so all variants of a kernel end together, and the ends
// are found before anything is measured: the CPU's first, and then each GPU's.

// A sweepKey is a workload with its params.
type sweepKey struct{ workload, params string }

// A sweepEnd is the first size that a sweep leaves out, and why.
type sweepEnd struct {
	size   uint64
	reason string
}

type sweepEnds map[sweepKey]sweepEnd

func (e sweepEnds) excludes(key sweepKey, size uint64) bool {
	end, ends := e[key]
	return ends && size >= end.size
}

// endSweeps finds where a device's sweeps end, and skips the tasks beyond. ofCPU is nil for the CPU itself.
func (t *turn) endSweeps(ctx context.Context, ofCPU sweepEnds) (sweepEnds, error) {
	ends, err := findEnds(ctx, t.worker, t.results, t.list, ofCPU)
	if err != nil {
		return nil, err
	}
	return ends, applyEnds(t.results, t.list, ends)
}

// findEnds has the device admit each optional size of the workloads that have both sides.
func findEnds(ctx context.Context, worker *remote, results *results, list *caseList, ofCPU sweepEnds) (sweepEnds, error) {
	ends := sweepEnds{}
	broken := map[sweepKey]bool{} // the first round will meet the fault too, and name it better
	for _, t := range list.tasks {
		key := sweepKey{t.Workload, t.plain.Params}
		if !t.endsWithOthers() || t.Case != t.plain || t.awaitsScouting() || ends.excludes(key, t.Size) || broken[key] {
			continue
		}
		if onCPU := (sweepKey{t.Workload, protocol.CPUParams(t.workload, sample.ParseParams(t.Params)).String()}); ofCPU.excludes(onCPU, t.Size) {
			ends[key] = sweepEnd{t.Size, ofCPU[onCPU].reason}
			continue
		}
		admission := *t
		admission.AdmitOnly = true
		outcome, cause := worker.do(ctx, &admission)
		if endsRound(ctx, cause) {
			return nil, cause
		}
		broken[key] = cause != nil
		if errors.Is(cause, errHung) { // that is too dear to meet twice
			if err := results.record(t, 1, outcome, cause); err != nil {
				return nil, err
			}
		}
		if outcome.Skipped != "" {
			ends[key] = sweepEnd{t.Size, outcome.Skipped + " (" + t.Variant + " ends the sweep)"}
		}
	}
	return ends, nil
}

func (t *task) endsWithOthers() bool { return t.DefaultOnly && t.workload.Baseline != nil }

// applyEnds skips the tasks beyond the ends. Those within them are no longer optional.
func applyEnds(results *results, list *caseList, ends sweepEnds) error {
	var kept []*task
	for _, t := range list.tasks {
		key := sweepKey{t.Workload, t.plain.Params}
		switch {
		case results.ended(t.Case):
		case !t.endsWithOthers():
			kept = append(kept, t)
		case !ends.excludes(key, t.Size):
			t.Optional = false
			kept = append(kept, t)
		case t.Case == t.plain && !t.awaitsScouting():
			if err := results.skip(t.Case, ends[key].reason, true); err != nil {
				return err
			}
		}
	}
	list.tasks = kept
	return nil
}

// matchGPUs ends the CPU's default sweeps where the GPUs' ended: no ratio could use more.
func matchGPUs(cpu *caseList, gpus []*caseList) {
	largest := map[string]uint64{}
	for _, list := range gpus {
		for _, t := range list.tasks {
			largest[t.Workload] = max(largest[t.Workload], t.Size)
		}
	}
	cpu.tasks = slices.DeleteFunc(cpu.tasks, func(t *task) bool { return t.DefaultOnly && largest[t.Workload] > 0 && t.Size > largest[t.Workload] })
}
