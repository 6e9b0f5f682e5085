package host

import (
	"errors"
	"runtime"
	"time"
)

// The system adds to a running thread's CPU time only at its ticks, which may be 10 ms apart.
const (
	enoughCPUTime = 12 * time.Millisecond
	longestWatch  = 300 * time.Millisecond // LLVM's OpenMP spins for 200 ms after its last work
)

// UsesOtherThreads calls work for some milliseconds, and reports whether threads
// other than the caller's did a fair part of it.
func UsesOtherThreads(work func()) (bool, error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	work() // it may start threads only to set itself up
	Progress.Add(1)
	// On a busy machine, a thread that still spins after earlier work may look asleep, and be counted. It gives up soon.
	used, err := watchOtherThreads(work)
	if used && err == nil {
		return watchOtherThreads(work)
	}
	return used, err
}

func watchOtherThreads(work func()) (bool, error) {
	if err := awaitOtherThreads(); err != nil {
		return false, err
	}
	before, err := readCPUTimes()
	if err != nil {
		return false, err
	}
	for begin := time.Now(); ; {
		for burst := time.Now(); time.Since(burst) < time.Millisecond; {
			work()
		}
		Progress.Add(1)
		now, err := readCPUTimes()
		own, others := now.own-before.own, now.others-before.others
		if err != nil || own+others >= enoughCPUTime || time.Since(begin) > longestWatch {
			return others > own/4, err
		}
	}
}

// awaitOtherThreads waits for threads that still spin after earlier work, such as a reference's.
func awaitOtherThreads() error {
	const nap = 5 * time.Millisecond
	last, err := readCPUTimes()
	for begin := time.Now(); err == nil && time.Since(begin) < longestWatch; {
		time.Sleep(nap)
		var now cpuTimes
		now, err = readCPUTimes()
		if now.others-last.others < nap/10 {
			break
		}
		last = now
	}
	return err
}

// cpuTimes is what the calling thread has used, and the rest of the process.
type cpuTimes struct{ own, others time.Duration }

func readCPUTimes() (cpuTimes, error) {
	own, ownErr := threadCPUTime()
	all, allErr := CPUTime()
	return cpuTimes{own, all - own}, errors.Join(ownErr, allErr)
}
