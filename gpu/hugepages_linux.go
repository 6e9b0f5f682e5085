package gpu

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for what many systems give unasked, so that a CPU baseline
// is not slowed by that setting, and large buffers are quick to set up.
func preferHugePages(memory []byte) {
	if len(memory) >= 4<<20 {
		toPage := -uintptr(unsafe.Pointer(&memory[0])) % uintptr(os.Getpagesize())
		_ = unix.Madvise(memory[toPage:], unix.MADV_HUGEPAGE) // it is only advice
	}
}
