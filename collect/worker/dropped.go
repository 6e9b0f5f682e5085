package worker

import "vkperf/collect/sample"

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
