package gpu

import (
	"fmt"
	"os"
)

// hindrance names what about this process may keep an installed driver from starting, or is empty.
func hindrance() string {
	if limit := AddressSpaceLimit(); limit > 0 {
		return fmt.Sprintf("this process may use only %d MiB of address space, and drivers reserve gigabytes: raise ulimit -v", limit>>20)
	}
	cache, err := os.UserCacheDir()
	if err == nil {
		err = canWrite(cache)
	}
	if err != nil {
		return fmt.Sprintf("drivers keep compiled kernels in the user's cache folder, and there is none to write to (%v): set HOME or XDG_CACHE_HOME", err)
	}
	return ""
}

func canWrite(folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	probe, err := os.MkdirTemp(folder, "vkperf")
	if err != nil {
		return err
	}
	return os.Remove(probe)
}

// NoDevice explains why a back end has no device. Where a driver or library is
// installed and something hinders it, that is the cause; otherwise advice is given.
func NoDevice(err error, installed bool, advice string) error {
	if installed {
		if cause := hindrance(); cause != "" {
			return fmt.Errorf("the driver is installed, but did not start: %s", cause)
		}
	}
	return fmt.Errorf("%w: %s", err, advice)
}
