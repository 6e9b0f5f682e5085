package gpu

import "golang.org/x/sys/unix"

// AddressSpaceLimit is what ulimit -v has set, in bytes, or 0.
func AddressSpaceLimit() uint64 {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &limit) != nil || limit.Cur == unix.RLIM_INFINITY {
		return 0
	}
	return limit.Cur
}
