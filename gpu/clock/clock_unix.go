//go:build !windows

package clock

import "time"

var origin = time.Now()

// Now is the time since an arbitrary moment of this process.
func Now() time.Duration { return time.Since(origin) }
