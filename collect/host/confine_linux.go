package host

import (
	"os"
	"slices"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Confine keeps every thread of the process, and any that they start, on a number
// of cores, until free is called. The calling thread stays where it is.
func Confine(cores int) (free func()) {
	var current uint32
	_, _, _ = unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&current)), 0, 0) // on failure any core will do
	first := max(slices.Index(processCPUs, int(current)), 0)
	var allowed unix.CPUSet
	for i := range min(cores, len(processCPUs)) {
		allowed.Set(processCPUs[(first+i)%len(processCPUs)])
	}
	bindAllThreads(&allowed)
	return func() { bindAllThreads(&processAffinity) }
}

// bindAllThreads ignores errors: a thread may have ended, and a sandbox may refuse.
func bindAllThreads(cpus *unix.CPUSet) {
	threads, _ := os.ReadDir("/proc/self/task")
	for _, thread := range threads {
		if id, err := strconv.Atoi(thread.Name()); err == nil {
			_ = unix.SchedSetaffinity(id, cpus)
		}
	}
}
