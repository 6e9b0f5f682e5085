package host

import "golang.org/x/sys/unix"

// pin binds the calling thread to core number core of cores, and returns the undoing.
func pin(core, cores int) (unpin func()) {
	if !canPin(cores) {
		return func() {}
	}
	var one, before unix.CPUSet
	one.Set(processCPUs[core])
	// A sandbox may refuse, and the thread then runs where the scheduler puts it.
	_ = unix.SchedGetaffinity(0, &before)
	_ = unix.SchedSetaffinity(0, &one)
	return func() { _ = unix.SchedSetaffinity(0, &before) }
}

// avoid keeps the calling thread off one core, where it has others.
func avoid(core int) {
	others := processAffinity
	others.Clear(processCPUs[core])
	_ = unix.SchedSetaffinity(0, &others) // an empty set is refused, and changes nothing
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
