package collect

import (
	"os"
	"os/exec"
	"syscall"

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

func killFamily(process *os.Process) {
	_ = process.Kill() // it may be gone already
}
