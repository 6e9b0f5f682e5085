package host

import (
	"runtime"
	"sync"
	"sync/atomic"

	"vkperf/kernels"
)

// A Layout says how many threads a Team has, and on which cores they run.
type Layout struct {
	Workers, Cores int
	Unpinned       bool // leaves a team of one to the scheduler, which knows the fast cores
	// Sleeps has the threads sleep between runs, wherever the system puts them, as an OpenMP team does between frames.
	Sleeps bool
	Feeder int // with fewer workers than cores, the core that is left for the thread that feeds a GPU
}

// coreOf puts the workers on the last cores. One that would land on the feeder's core takes core 0.
func (l Layout) coreOf(worker int) int {
	if core := l.Cores - l.Workers + worker; core != l.Feeder {
		return core
	}
	return 0
}

// A Team runs a CPU baseline on several cores. Unless its Layout sleeps, its threads
// are pinned, and spin between batches, as the best thread pool would. The
// goroutine that starts it is its worker 0, and makes all calls on it.
type Team struct {
	workers int
	sleeps  bool
	gate    gate // where the others sleep
	others  sync.WaitGroup
	leave   func()
	meet    func() // barrier, bound once so that a run allocates nothing

	share kernels.Share
	reps  int // of the next run; negative ends the team

	_       [64]byte // the counters have cache lines of their own
	arrived atomic.Int32
	_       [64]byte
	phase   atomic.Uint32
	_       [64]byte
}

// StartTeam starts the threads, which use their cores until Stop.
func StartTeam(layout Layout) *Team {
	t := &Team{workers: layout.Workers, sleeps: layout.Sleeps, leave: func() {}}
	t.meet = t.barrier
	for worker := 1; worker < layout.Workers; worker++ {
		t.others.Go(func() {
			// A goroutine that is locked to its thread is slow to resume if Go preempts it, as it does after a long sleep.
			if !layout.Sleeps {
				defer Occupy(layout.coreOf(worker), layout.Cores)()
			}
			for runs := uint32(0); t.awaitRun(runs); runs++ {
				t.work(worker, t.reps)
			}
		})
	}
	if !layout.Unpinned && !layout.Sleeps {
		t.leave = Occupy(layout.coreOf(0), layout.Cores)
	}
	return t
}

// Stop ends the threads.
func (t *Team) Stop() {
	t.reps = -1
	t.startRun()
	t.others.Wait()
	t.leave()
}

// Run does reps batches, one after another.
func (t *Team) Run(share kernels.Share, reps int) {
	t.share, t.reps = share, reps
	t.startRun()
	t.work(0, reps)
}

func (t *Team) startRun() {
	if t.sleeps && t.workers > 1 {
		t.gate.open()
	} else {
		t.barrier()
	}
}

// awaitRun waits for the run that follows done of them. It is false when the team ends instead.
func (t *Team) awaitRun(done uint32) bool {
	if t.sleeps {
		t.gate.await(done)
	} else {
		t.barrier()
	}
	return t.reps >= 0
}

func (t *Team) work(worker, reps int) {
	share, meet := t.share, t.meet
	for range reps {
		share(worker, meet)
		t.barrier()
	}
}

// barrier returns once every worker has called it.
func (t *Team) barrier() {
	if t.workers > 1 {
		t.spin()
	}
}

func (t *Team) spin() {
	const spinsBeforeYield = 1 << 16 // by then the worker that is awaited has probably lost its core
	phase := t.phase.Load()
	if int(t.arrived.Add(1)) == t.workers {
		t.arrived.Store(0)
		t.phase.Add(1)
		return
	}
	for spins := 1; t.phase.Load() == phase; spins++ {
		if spins%spinsBeforeYield == 0 {
			YieldThread()
		}
	}
}

// canPin is false where a quota, not the affinity, limits the cores: they are then not ours to choose.
func canPin(cores int) bool { return len(processCPUs) == cores }

// Occupy keeps the calling goroutine on core number core of cores, until leave is called.
func Occupy(core, cores int) (leave func()) {
	runtime.LockOSThread()
	unpin := pin(core, cores)
	return func() {
		unpin()
		runtime.UnlockOSThread()
	}
}
