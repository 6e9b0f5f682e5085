package collect

import (
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// Go's runtime may die of a small limit before any code runs, so the limit is set here, for a moment.
func TestALimitOnAddressSpaceIsNamed(t *testing.T) {
	var before unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_AS, &before); err != nil || before.Cur != unix.RLIM_INFINITY {
		t.Skip("there is a limit already", err)
	}
	under := func(spare uint64, check func() error) error {
		if err := unix.Setrlimit(unix.RLIMIT_AS, &unix.Rlimit{Cur: addressSpaceUsed() + spare, Max: before.Max}); err != nil {
			t.Fatal(err)
		}
		found := check()
		if err := unix.Setrlimit(unix.RLIMIT_AS, &before); err != nil {
			t.Fatal(err)
		}
		return found
	}
	died := func(printed string) func() error { return func() error { return starved([]byte(printed)) } }
	for _, err := range []error{under(250<<20, CheckAddressSpace), under(8<<30, died("fakecgo: pthread_create failed: 11\nSIGABRT: abort"))} {
		if err == nil || !strings.Contains(err.Error(), "ulimit -v") || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v", err)
		}
	}
	for _, err := range []error{under(8<<30, CheckAddressSpace), under(8<<30, died("SIGSEGV: segmentation violation")), died("fatal error: out of memory")()} {
		if err != nil {
			t.Errorf("blamed the limit: %v", err)
		}
	}
}
