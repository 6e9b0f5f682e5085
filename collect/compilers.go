package collect

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"vkperf/collect/host"
	"vkperf/collect/protocol"
	"vkperf/gpu"
)

// compilers are children that compile a search's candidates, one on each core, while nothing is timed.
// They are processes, because compilers hold locks, and may crash.
type compilers []*remote

func (r *Run) newCompilers(device gpu.Info) (all compilers) {
	const eachNeeds = 512 << 20
	count := uint64(r.cpuList().device.Cores)
	if spare, err := host.SpareMemory(); err == nil {
		count = min(count, spare/eachNeeds)
	}
	if device.Architecture == "" { // each opens the device, and its driver takes memory there
		count = min(count, device.MemoryBytes/(2*eachNeeds))
	}
	for range max(count, 1) {
		compiler := r.newRemote(device)
		compiler.job.CompilesAhead = true
		all = append(all, compiler)
	}
	return all
}

// compile begins the tasks in order, none but the first after lastStart, and returns the outcomes of those that it began.
// One that ends in an error gets an empty outcome: whoever times it will meet the error again.
func (c compilers) compile(ctx context.Context, tasks []*task, lastStart time.Time) []protocol.Outcome {
	outcomes := make([]protocol.Outcome, len(tasks))
	var begun atomic.Int64
	var running sync.WaitGroup
	for _, compiler := range c {
		running.Go(func() {
			for ctx.Err() == nil && (begun.Load() == 0 || time.Now().Before(lastStart)) {
				i := int(begun.Add(1)) - 1
				if i >= len(tasks) {
					return
				}
				outcomes[i], _ = compiler.ask(ctx, protocol.Request{Measure: &tasks[i].Task}, 0)
			}
		})
	}
	running.Wait()
	return outcomes[:min(int(begun.Load()), len(tasks))]
}

func (c compilers) stop() {
	var stopping sync.WaitGroup
	for _, compiler := range c {
		stopping.Go(compiler.stop)
	}
	stopping.Wait()
}
