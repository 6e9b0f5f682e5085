package collect

import (
	"fmt"
	"os"
	"regexp"

	"vkperf/gpu"
)

// leastAddressSpace is what a process needs, beyond what it has when it starts,
// for a few more threads: the C library reserves 72 MiB for each.
const leastAddressSpace = 320 << 20

// CheckAddressSpace returns an error where ulimit -v leaves no room for a run.
// Call it before anything starts a thread, since failing to start one ends the process.
func CheckAddressSpace() error {
	if limit := gpu.AddressSpaceLimit(); limit > 0 && limit < addressSpaceUsed()+leastAddressSpace {
		return addressSpaceError(limit)
	}
	return nil
}

func addressSpaceError(limit uint64) error {
	return fmt.Errorf("ulimit -v allows %d MiB of address space, which is too little: threads and drivers reserve gigabytes that they never use; "+
		"lift it, and bound the memory with --max-memory", limit>>20)
}

// outOfSpace finds how Go's runtime and C++'s say that they got no memory, or no thread.
var outOfSpace = regexp.MustCompile(`out of memory|cannot allocate memory|pthread_create failed|failed to reserve|bad_alloc`)

// starved returns an error where what a child printed as it died is explained by ulimit -v.
func starved(printed []byte) error {
	if limit := gpu.AddressSpaceLimit(); limit > 0 && outOfSpace.Match(printed) {
		return addressSpaceError(limit)
	}
	return nil
}

// addressSpaceUsed is 0 where the system does not say.
func addressSpaceUsed() uint64 {
	var pages uint64
	text, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(text), &pages)
	return pages * uint64(os.Getpagesize())
}
