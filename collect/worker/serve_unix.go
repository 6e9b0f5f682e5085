//go:build !windows

package worker

import "syscall"

func closeOnExec(descriptor uintptr) { syscall.CloseOnExec(int(descriptor)) }
