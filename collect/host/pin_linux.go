package host

import "golang.org/x/sys/unix"

// pin binds the calling thread to core number core of cores, and returns the undoing.
func pin(core, cores int) (unpin func()) {
	if !canPin(cores) {
		return func() {}
	}
	var one unix.CPUSet
	one.Set(processCPUs[core])
	// A sandbox may refuse, and the thread then runs where the scheduler puts it.
	_ = unix.SchedSetaffinity(0, &one)
	return func() { _ = unix.SchedSetaffinity(0, &processAffinity) }
}

// These are read before any thread is pinned. processCPUs has the system's number for each core.
var processAffinity, processCPUs = func() (set unix.CPUSet, cpus []int) {
	_ = unix.SchedGetaffinity(0, &set) // an empty set pins nothing
	for cpu := 0; len(cpus) < set.Count(); cpu++ {
		if set.IsSet(cpu) {
			cpus = append(cpus, cpu)
		}
	}
	return set, cpus
}()

// YieldThread offers the calling thread's core to another thread that is ready to run.
func YieldThread() { _, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) }
