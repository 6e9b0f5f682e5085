package host

import (
	"math"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A gate holds sleeping threads until it is opened. One call wakes them all, as in
// an OpenMP runtime; Go's own scheduler would wake them one after another.
type gate struct{ openings atomic.Uint32 }

const futexWaitPrivate, futexWakePrivate = 128, 129

// await sleeps until the gate has been opened more often than seen.
func (g *gate) await(seen uint32) {
	for g.openings.Load() == seen {
		// Whatever ends the wait, the loop looks again.
		_, _, _ = unix.Syscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(&g.openings)), futexWaitPrivate, uintptr(seen), 0, 0, 0)
	}
}

func (g *gate) open() {
	g.openings.Add(1)
	_, _, _ = unix.RawSyscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(&g.openings)), futexWakePrivate, math.MaxInt32, 0, 0, 0) // it cannot fail
}

// Nap sleeps for about a tenth of a millisecond, and uses next to no CPU time.
func Nap() {
	length := unix.Timespec{Nsec: 100_000}
	_, _, _ = unix.RawSyscall(unix.SYS_NANOSLEEP, uintptr(unsafe.Pointer(&length)), 0, 0) // a shorter nap does no harm
}
