//go:build !windows

package host

import (
	"time"

	"golang.org/x/sys/unix"
)

func threadCPUTime() (time.Duration, error) {
	var used unix.Timespec
	err := unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &used)
	return time.Duration(used.Nano()), err
}
