package kernels

import (
	"sync"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"
)

func TestEveryUnitIsDoneOnceAnExecution(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count, workers := rapid.Uint64Range(1, 2000).Draw(t, "count"), rapid.IntRange(1, 9).Draw(t, "workers")
		done := make([]atomic.Int32, count)
		share := ShareUnits(count, count<<rapid.IntRange(0, 20).Draw(t, "log2 of a unit's bytes"), workers, func(first, n uint64) func() {
			return func() {
				for unit := first; unit < first+n; unit++ {
					done[unit].Add(1)
				}
			}
		})
		for execution := range int32(5) {
			var team sync.WaitGroup
			for worker := range workers {
				team.Go(func() { share(worker, nil) })
			}
			team.Wait()
			for unit := range done {
				if times := done[unit].Load(); times != execution+1 {
					t.Fatalf("unit %d was done %d times in %d executions", unit, times, execution+1)
				}
			}
		}
	})
}

func TestALateWorkerHoldsNothingUp(t *testing.T) {
	const count = 1000
	var done uint64
	share := ShareUnits(count, 1<<30, 3, func(_, n uint64) func() { return func() { done += n } })
	for early := range 3 {
		done = 0
		if share(early, nil); done != count {
			t.Errorf("worker %d stopped after %d units of %d", early, done, count)
		}
		share((early+1)%3, nil)
		share((early+2)%3, nil)
	}
}
