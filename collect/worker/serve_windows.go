package worker

import "golang.org/x/sys/windows"

func closeOnExec(handle uintptr) { windows.CloseOnExec(windows.Handle(handle)) }
