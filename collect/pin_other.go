//go:build !linux

package collect

import "runtime"

// pin leaves threads to the scheduler on systems other than Linux.
func pin(_, _ int) (unpin func()) { return func() {} }

var processCPUs []int

func yieldThread() { runtime.Gosched() }
