package collect

import (
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

// handOver lets a child inherit pipe, and returns its handle there. The child
// gets a process group of its own, so that Ctrl-C reaches only the parent.
func handOver(process *exec.Cmd, pipe *os.File) (uintptr, error) {
	handle := pipe.Fd()
	process.SysProcAttr = &syscall.SysProcAttr{
		AdditionalInheritedHandles: []syscall.Handle{syscall.Handle(handle)}, CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP,
	}
	return handle, windows.SetHandleInformation(windows.Handle(handle), windows.HANDLE_FLAG_INHERIT, windows.HANDLE_FLAG_INHERIT)
}

func keepFromChildren(handle uintptr) { windows.CloseOnExec(windows.Handle(handle)) }

func killFamily(process *os.Process) {
	_ = process.Kill() // it may be gone already
}

// cpuTime is what all threads of this process have used.
func cpuTime() (time.Duration, error) {
	var created, exited, kernel, user windows.Filetime
	err := windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &kernel, &user)
	ticks := func(t windows.Filetime) time.Duration {
		return time.Duration(t.HighDateTime)<<32 | time.Duration(t.LowDateTime)
	}
	return 100 * (ticks(kernel) + ticks(user)), err
}
