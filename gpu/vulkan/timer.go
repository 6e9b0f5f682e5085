package vulkan

import "math"

// timer turns a queue's timestamps into time.
type timer struct {
	validBits uint32 // 0 when there is no timer
	periodNs  float32
}

func (t timer) resolutionNs() float64 {
	if t.validBits == 0 {
		return 0
	}
	return float64(t.periodNs)
}

// elapsedNs allows for a counter that wraps. A gap of over half its range is an
// end before its beginning, and is unknown.
func (t timer) elapsedNs(begin, end uint64) float64 {
	mask := uint64(math.MaxUint64) >> (64 - min(t.validBits, 64))
	ticks := (end - begin) & mask
	if t.resolutionNs() <= 0 || ticks > mask/2 {
		return math.NaN()
	}
	return float64(ticks) * float64(t.periodNs)
}
