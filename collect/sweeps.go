package collect

import (
	"context"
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

// findEnds has the device admit each optional size of the workloads that have both sides. ofCPU is nil for the CPU itself.
func (c *coordinator) findEnds(ctx context.Context, worker *remote, list *caseList, ofCPU sweepEnds) (sweepEnds, error) {
	ends := sweepEnds{}
	for _, t := range list.tasks {
		key := sweepKey{t.Workload, t.plain.Params}
		if !t.endsWithOthers() || t.Case != t.plain || t.bestOf != (sample.Case{}) || ends.excludes(key, t.Size) {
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
		if cause != nil || outcome.Mismatch != "" {
			if err := c.results.record(t, 1, outcome, cause); err != nil {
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

// endSweeps skips the tasks beyond the ends. Those within them are no longer optional.
func (c *coordinator) endSweeps(list *caseList, ends sweepEnds) error {
	var kept []*task
	for _, t := range list.tasks {
		key := sweepKey{t.Workload, t.plain.Params}
		switch {
		case c.results.ended(t.Case):
		case !t.endsWithOthers():
			kept = append(kept, t)
		case !ends.excludes(key, t.Size):
			t.Optional = false
			kept = append(kept, t)
		case t.Case == t.plain && t.bestOf == sample.Case{}:
			if err := c.results.skip(t.Case, ends[key].reason, true); err != nil {
				return err
			}
		}
	}
	list.tasks = kept
	return nil
}

// matchGPUs ends the CPU's default sweeps where the GPUs' ended: no ratio could use more.
func (c *coordinator) matchGPUs(cpu *caseList) {
	largest := map[string]uint64{}
	for _, list := range c.run.gpuLists() {
		for _, t := range list.tasks {
			largest[t.Workload] = max(largest[t.Workload], t.Size)
		}
	}
	cpu.tasks = slices.DeleteFunc(cpu.tasks, func(t *task) bool { return t.DefaultOnly && largest[t.Workload] > 0 && t.Size > largest[t.Workload] })
}
