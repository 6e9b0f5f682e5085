package collect

import (
	"bytes"
	"math"
	"runtime"
	"sync"
	"time"

	"vkperf/collect/sample"
	"vkperf/gpu"
	"vkperf/kernels"
)

// shortestSample is long enough that reading the clock does not count.
const shortestSample = 50 * time.Microsecond

// cpuExecutor runs a rig's CPU baseline, as many times to a sample as fill
// shortestSample, or once where something must happen between executions.
type cpuExecutor struct {
	team   *team // set while it runs
	share  kernels.Share
	before kernels.Share // nil, or what restores the input and evicts the caches
	reps   int
	turn   turn
}

func (r *rig) cpuExecutor(workers int) (*cpuExecutor, error) {
	var buffers [][]byte
	var restore []gpu.HostCopy
	for i, buffer := range r.buffers {
		buffers = append(buffers, buffer.(gpu.HostBuffer))
		if r.pristine[i] != nil {
			restore = append(restore, gpu.HostCopy{Dst: buffers[i], Src: r.pristine[i].(gpu.HostBuffer)})
		}
	}
	var evict []byte
	if r.request.Params[sample.ParamCache] == coldCache {
		evict = evictionMemory()
	}
	share, err := r.CPU(buffers, workers)
	e := &cpuExecutor{share: share, reps: 1}
	if restore != nil || evict != nil {
		// Each worker restores about the part that it will work on, which so stays in its own cache.
		e.before = func(worker int, _ func()) {
			for _, c := range restore {
				first, count := kernels.Split(uint64(len(c.Src)), worker, workers)
				copy(c.Dst[first:], c.Src[first:][:count])
			}
			first, count := kernels.Split(uint64(len(evict)), worker, workers)
			if bytes.IndexByte(evict[first:][:count], 0) >= 0 {
				panic("the eviction memory was overwritten")
			}
		}
	}
	return e, err
}

// evictionMemory is read to push everything else out of the CPU's caches. It is
// written once, or all its pages would be the one page of zeros.
var evictionMemory = sync.OnceValue(func() []byte {
	memory := gpu.NewHostBuffer(evictionBytes(gpu.Info{}))
	inRanges(0, memory, constantBytes(1))
	return memory
})

func (e *cpuExecutor) ready() error {
	if e.before != nil {
		e.team.run(e.before, 1)
	}
	if e.turn.over() {
		e.team.run(func(int, func()) { runtime.Gosched() }, 1)
		e.turn.begin()
	}
	return nil
}

func (e *cpuExecutor) execute() (int, error) {
	e.team.run(e.share, e.reps)
	return e.reps, nil
}

func (e *cpuExecutor) settle(elapsed time.Duration) (float64, error) {
	if e.before == nil && elapsed < shortestSample {
		e.reps = min(e.reps*int(min(shortestSample/max(elapsed, 1), 15)+1), 1<<20)
	}
	return math.NaN(), nil
}
