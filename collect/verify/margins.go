package verify

import (
	"vkperf/collect/route"
	"vkperf/gpu"
)

// WatchMargins makes guards of the nearest bytes in the margins of a batch on the GPU. The function that
// it returns gives a Mismatch if one has been written to since. That is far quicker than the thorough check, and finds less.
func WatchMargins(data *route.Data) (intact func() error, _ error) {
	var guards []*guard
	for i, bound := range data.Bound() {
		whole, start := gpu.Locate(bound)
		if end := start + bound.Size(); whole.Size()-end >= guardBytes {
			guards = append(guards, &guard{memory: gpu.Window(whole, end, guardBytes), buffer: i, side: pastEnd, gap: data.Batch.Buffers[i].Padding})
		}
		if start >= guardBytes {
			guards = append(guards, &guard{memory: gpu.Window(whole, start-guardBytes, guardBytes), buffer: i, side: beforeStart})
		}
	}
	return func() error {
		for _, g := range guards {
			if err := g.intact(data.Batch.Buffers[g.buffer], "the kernel"); err != nil {
				return err
			}
		}
		return nil
	}, setGuards(guards, 0)
}
