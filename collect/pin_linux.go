package collect

import "golang.org/x/sys/unix"

// pin binds the calling thread to core number core of cores, and returns the undoing.
// Where a quota, not the affinity, limits the cores, they are not ours to choose.
func pin(core, cores int) (unpin func()) {
	allowed := processCores
	if allowed.Count() != cores {
		return func() {}
	}
	var one unix.CPUSet
	for id := 0; one.Count() == 0; id++ {
		if !allowed.IsSet(id) {
			continue
		}
		if core--; core < 0 {
			one.Set(id)
		}
	}
	// A sandbox may refuse, and the thread then runs where the scheduler puts it.
	_ = unix.SchedSetaffinity(0, &one)
	return func() { _ = unix.SchedSetaffinity(0, &allowed) }
}

// processCores is read before any thread is pinned.
var processCores = func() (set unix.CPUSet) {
	_ = unix.SchedGetaffinity(0, &set) // an empty set pins nothing
	return set
}()

func yieldThread() { _, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) }
