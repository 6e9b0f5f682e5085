package collect

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// addressSpaceLimit is what ulimit -v allows, in bytes, or 0 where there is no limit.
func addressSpaceLimit() uint64 {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &limit) != nil || limit.Cur == unix.RLIM_INFINITY {
		return 0
	}
	return limit.Cur
}

// addressSpaceUsed is 0 where the system does not say.
func addressSpaceUsed() uint64 {
	var pages uint64
	text, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(text), &pages)
	return pages * uint64(os.Getpagesize())
}
