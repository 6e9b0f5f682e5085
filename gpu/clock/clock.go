// Package clock is the host's monotonic clock, fine enough for microseconds.
package clock

import "time"

// Resolution is the smallest step that Now was seen to take.
func Resolution() time.Duration {
	least := time.Hour
	for range 100 {
		begin := Now()
		end := Now()
		for end == begin {
			end = Now()
		}
		least = min(least, end-begin)
	}
	return least
}
