//go:build !linux

package host

import "runtime"

// pin leaves threads to the scheduler on systems other than Linux.
func pin(_, _ int) (unpin func()) { return func() {} }

func avoid(int) {}

var processCPUs []int

// YieldThread offers the calling thread's core to another thread that is ready to run.
func YieldThread() { runtime.Gosched() }
