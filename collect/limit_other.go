//go:build !linux

package collect

// Only Linux holds a process to a limit on its address space.
func addressSpaceLimit() uint64 { return 0 }
func addressSpaceUsed() uint64  { return 0 }
