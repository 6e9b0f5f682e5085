//go:build !linux

package host

// Confine leaves threads to the scheduler on systems other than Linux.
func Confine(int) (free func()) { return func() {} }
