package testenv

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// Fenced returns a page of memory between two that fault when touched, to catch
// assembly that strays.
func Fenced(tb testing.TB) []byte {
	tb.Helper()
	size := os.Getpagesize()
	pages, err := unix.Mmap(-1, 0, 3*size, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = unix.Munmap(pages) })
	page := pages[size : 2*size : 2*size]
	if err := unix.Mprotect(page, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		tb.Fatal(err)
	}
	return page
}
