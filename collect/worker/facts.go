package worker

import "vkperf/collect/sample"

// partFacts says what was found of a part while it was verified and sampled.
func (w *worker) partFacts(p part) []sample.Fact {
	spec := p.spec()
	facts := append(spec.threads.facts(), droppedFacts(p)...)
	if share := w.verifier.Differing(spec.workload, spec.request); share > 0 {
		facts = append(facts, sample.Number(sample.FactDiffering, share))
	}
	return facts
}

// droppedFacts counts a part's executions whose device times were impossible, and so were left out.
func droppedFacts(p part) []sample.Fact {
	dropped := 0
	if onGPU, is := p.(*gpuPart); is {
		for _, recording := range onGPU.recorded {
			dropped += recording.Dropped
		}
	}
	if dropped == 0 {
		return nil
	}
	return []sample.Fact{sample.Number(sample.FactDropped, float64(dropped))}
}
