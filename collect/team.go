package collect

import (
	"runtime"
	"sync"
	"sync/atomic"

	"vkperf/kernels"
)

// A team runs a CPU baseline on several cores. Its threads are pinned, and spin
// between batches, as the best thread pool would. The goroutine that starts it
// is its worker 0.
type team struct {
	workers int
	share   kernels.Share
	meet    func()
	reps    int // of the next run; negative ends the team

	_       [64]byte // the counters have cache lines of their own
	arrived atomic.Int32
	_       [64]byte
	phase   atomic.Uint32
	_       [64]byte
}

// A seating says where a team runs.
type seating struct {
	workers, cores int
	alone          bool // a team of one is then left to the scheduler, which knows the fast cores
	feeder         int  // the core that is left for a GPU's thread, where any is left
}

// coreOf puts the workers on the last cores, with the first standing in for the feeder's.
func (s seating) coreOf(worker int) int {
	if core := s.cores - s.workers + worker; core != s.feeder {
		return core
	}
	return 0
}

// startTeam also returns the way to end the team.
func startTeam(seats seating) (t *team, stop func()) {
	workers, cores := seats.workers, seats.cores
	t = &team{workers: workers}
	t.meet = t.barrier
	var others sync.WaitGroup
	for worker := 1; worker < workers; worker++ {
		others.Go(func() {
			defer occupy(seats.coreOf(worker), cores)()
			for t.barrier(); t.reps >= 0; t.barrier() {
				t.work(worker, t.reps)
			}
		})
	}
	leave := func() {}
	if !seats.alone {
		leave = occupy(seats.coreOf(0), cores)
	}
	return t, func() {
		t.reps = -1
		t.barrier()
		others.Wait()
		leave()
	}
}

// canPin is false where a quota, not the affinity, limits the cores: they are then not ours to choose.
func canPin(cores int) bool { return len(processCPUs) == cores }

// occupy keeps the calling goroutine on one core until leave is called.
func occupy(core, cores int) (leave func()) {
	runtime.LockOSThread()
	unpin := pin(core, cores)
	return func() {
		unpin()
		runtime.UnlockOSThread()
	}
}

// run does reps batches, one after another.
func (t *team) run(share kernels.Share, reps int) {
	t.share, t.reps = share, reps
	t.barrier()
	t.work(0, reps)
}

func (t *team) work(worker, reps int) {
	share, meet := t.share, t.meet
	for range reps {
		share(worker, meet)
		t.barrier()
	}
}

func (t *team) barrier() {
	if t.workers > 1 {
		t.spin()
	}
}

func (t *team) spin() {
	const spinsBeforeYield = 1 << 16 // by then the worker that is awaited has probably lost its core
	phase := t.phase.Load()
	if int(t.arrived.Add(1)) == t.workers {
		t.arrived.Store(0)
		t.phase.Add(1)
		return
	}
	for spins := 1; t.phase.Load() == phase; spins++ {
		if spins%spinsBeforeYield == 0 {
			yieldThread()
		}
	}
}
