package gpu

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestAnInstalledDriverIsNotAdvised(t *testing.T) {
	says := func(installed bool, want string) {
		t.Helper()
		if got := NoDevice(errors.New("no device"), installed, "install it").Error(); !strings.Contains(got, want) || strings.Contains(got, "\n") {
			t.Errorf("got %q, want a line with %q", got, want)
		}
	}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	says(true, "no device: install it")

	t.Setenv("XDG_CACHE_HOME", "/proc/none")
	says(true, "/proc/none")
	says(false, "install it")

	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_AS, &limit); err != nil {
		t.Fatal(err)
	}
	if err := unix.Setrlimit(unix.RLIMIT_AS, &unix.Rlimit{Cur: 1 << 40, Max: limit.Max}); err != nil {
		t.Skip(err)
	}
	says(true, "ulimit -v")
	if err := unix.Setrlimit(unix.RLIMIT_AS, &limit); err != nil {
		t.Fatal(err)
	}
}
