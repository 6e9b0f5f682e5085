//go:build !windows

package host

import (
	"syscall"
	"time"
)

// CPUTime is what all threads of this process have used.
func CPUTime() (time.Duration, error) {
	var usage syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), err
}

// CPUTimeStep is how far CPUTime moves at once. It is too little to matter here.
const CPUTimeStep = 0
