package host

import (
	"time"

	"golang.org/x/sys/windows"
)

// CPUTime is what all threads of this process have used.
func CPUTime() (time.Duration, error) {
	var created, exited, kernel, user windows.Filetime
	err := windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &kernel, &user)
	ticks := func(t windows.Filetime) time.Duration {
		return time.Duration(t.HighDateTime)<<32 | time.Duration(t.LowDateTime)
	}
	return 100 * (ticks(kernel) + ticks(user)), err
}

// CPUTimeStep is how far CPUTime moves at once: a tick of the scheduler.
const CPUTimeStep = 15625 * time.Microsecond
