package worker

import (
	"bytes"
	"errors"
	"runtime"
	"sync"
	"time"

	"vkperf/collect/host"
	"vkperf/collect/route"
	"vkperf/collect/sample"
	"vkperf/collect/timing"
	"vkperf/collect/verify"
	"vkperf/gpu"
	"vkperf/kernels"
)

// A cpuPart is a batch with the CPU baseline that works on it.
type cpuPart struct {
	partSpec partSpec
	placed   *route.Data
	share    kernels.Share
	before   kernels.Share // restores the input and evicts the caches; nil where there is no need
}

func (w *worker) newCPUPart(spec partSpec) (*cpuPart, error) {
	spec, err := w.withThreads(spec)
	if err != nil {
		return nil, err
	}
	placed, err := spec.route.PlaceBeside(spec.beside, spec.workload, spec.request, nil)
	if err != nil {
		return nil, err
	}
	share, err := placed.Batch.CPU(verify.HostBytes(placed.Bound()), spec.layout.Workers)
	if err != nil {
		return nil, errors.Join(err, placed.Close())
	}
	_, restore := placed.Restores()
	var evict []byte
	if spec.harness.ColdCache {
		evict = evictionMemory()
	}
	return &cpuPart{partSpec: spec, placed: placed, share: share, before: preparation(restore, evict, spec.layout.Workers)}, nil
}

// preparation has each worker restore about the part that it will work on, which so stays in its own cache.
func preparation(restore []gpu.HostCopy, evict []byte, workers int) kernels.Share {
	if restore == nil && evict == nil {
		return nil
	}
	return func(worker int, _ func()) {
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

// evictionMemory is read to push everything else out of the CPU's caches. It is
// written once, because pages that were never written all share one page of zeros.
var evictionMemory = sync.OnceValue(func() []byte {
	memory := gpu.NewHostBuffer(evictionBytes(gpu.Info{}))
	_ = host.Fill(memory, host.Constant(1)) // a HostBuffer's Write cannot fail
	return memory
})

func (p *cpuPart) parts() []part                        { return []part{p} }
func (p *cpuPart) spec() partSpec                       { return p.partSpec }
func (p *cpuPart) data() *route.Data                    { return p.placed }
func (p *cpuPart) prepares() bool                       { return p.before != nil }
func (p *cpuPart) Close() error                         { return p.placed.Close() }
func (p *cpuPart) profile(profilePlan) (profile, error) { return noProfile, nil }

func (p *cpuPart) run(work func(timing.Executor) error) error {
	return p.runOn(p.partSpec.layout, work)
}

// runOn keeps a team's threads for as long as work takes.
func (p *cpuPart) runOn(layout host.Layout, work func(timing.Executor) error) error {
	team, stop := p.startTeam(layout)
	defer stop()
	return work(p.executorOn(team, layout))
}

func (p *cpuPart) startTeam(layout host.Layout) (team *host.Team, stop func()) {
	release := p.partSpec.threads.hold()
	team = host.StartTeam(layout)
	return team, func() {
		team.Stop()
		release()
	}
}

func (p *cpuPart) executorOn(team *host.Team, layout host.Layout) *cpuExecutor {
	return &cpuExecutor{team: team, share: p.share, before: p.before, sleeps: layout.Sleeps, reps: 1}
}

func (p *cpuPart) sample(watch timing.Stopwatch, schedule timing.Schedule, _ profile) (sampled, error) {
	var samples timing.Samples
	err := p.run(func(e timing.Executor) (err error) {
		samples, err = schedule.Sample(watch, e)
		return err
	})
	return wholeSeries(samples, 0), err
}

// shortestSample is long enough that reading the clock does not count.
const shortestSample = 50 * time.Microsecond

// A cpuExecutor runs a baseline as many times to a sample as fill shortestSample,
// or once where something must happen between executions.
type cpuExecutor struct {
	team          *host.Team
	share, before kernels.Share
	sleeps        bool // the team does, between executions
	reps          int
	slice         timing.TimeSlice
}

func (e *cpuExecutor) Prepare() error {
	if e.before != nil {
		e.team.Run(e.before, 1)
	}
	if !e.sleeps && e.slice.Over() {
		e.team.Run(func(int, func()) { runtime.Gosched() }, 1)
		e.slice.Restart()
	}
	return nil
}

func (e *cpuExecutor) Execute() (int, error) {
	e.team.Run(e.share, e.reps)
	return e.reps, nil
}

func (e *cpuExecutor) Finish(timed sample.Point) (sample.Point, error) {
	if elapsed := time.Duration(timed.HostNs); e.before == nil && !e.sleeps && elapsed < shortestSample {
		e.reps = min(e.reps*int(min(shortestSample/max(elapsed, 1), 15)+1), 1<<20)
	}
	return timed, nil
}
