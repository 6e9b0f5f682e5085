//go:build !windows

package collect

import (
	"os"
	"os/exec"
	"syscall"
)

// handOver lets a child inherit pipe, and returns its descriptor there. The child
// gets a process group of its own, so that Ctrl-C reaches only the parent.
func handOver(process *exec.Cmd, pipe *os.File) (uintptr, error) {
	process.ExtraFiles = []*os.File{pipe}
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return 3, nil
}

// killFamily kills a child and whatever its driver started.
func killFamily(process *os.Process) {
	_ = syscall.Kill(-process.Pid, syscall.SIGKILL) // it may be gone already
}
