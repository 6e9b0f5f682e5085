package timing

import (
	"math"
	"time"

	"vkperf/gpu/clock"
)

// FullSpeed is what a run knows of a GPU at its highest clock. The zero value knows nothing yet.
//
// Drivers lower a GPU's clock while the host makes and checks data, and raise it
// again only under a long load. An H100 under Vulkan is 5 times slower after two
// idle seconds, and stays that slow, steadily, for a quarter of a second. Steady
// times thus say nothing about the clock, and a kernel of known cost has to show it.
type FullSpeed struct {
	Size     uint64  // of that kernel
	Ns       float64 // its time at the highest clock that could be reached
	Kept     bool    // it has been seen to keep that clock through seconds of next to no work
	Failures int     // how often that clock did not come back
}

// A Spin runs the kernel of known cost at a size, and returns its time. With load,
// it keeps the GPU busy for a few milliseconds first.
type Spin func(size uint64, load bool) (ns float64, err error)

const (
	shortestSpin = 200 * time.Microsecond
	largestSpin  = 1 << 12
	firstWake    = 400 * time.Millisecond
	longestWake  = time.Second
	wakeSlack    = 1.04
	mostFailures = 3 // a GPU that is hot only gets slower under load
)

// Wake returns once the GPU runs at its highest clock, or has shown that it will
// not. It returns what is known afterwards.
func Wake(known FullSpeed, spin Spin) (FullSpeed, error) {
	if known.Failures >= mostFailures {
		return known, nil
	}
	if known.Size == 0 {
		return findFullSpeed(spin)
	}
	fastest := math.Inf(1)
	for spins, end := 0, clock.Now()+longestWake; fastest > wakeSlack*known.Ns; spins++ {
		if clock.Now() > end {
			return FullSpeed{Size: known.Size, Ns: fastest, Kept: known.Kept, Failures: known.Failures + 1}, nil
		}
		ns, err := spin(known.Size, spins >= 2) // one slow spin may be chance
		if err != nil {
			return known, err
		}
		fastest = min(fastest, ns)
	}
	known.Ns = min(known.Ns, fastest)
	return known, nil
}

// AfterRest is called on a GPU that has had next to no work for seconds. It returns what is known with Kept set accordingly.
func AfterRest(known FullSpeed, spin Spin) (FullSpeed, error) {
	const tries = 3 // the first is slowed by a cold host, and so few do not raise the clock
	for range tries {
		ns, err := spin(known.Size, false)
		if err != nil {
			return known, err
		}
		known.Kept = known.Kept || ns <= wakeSlack*known.Ns
	}
	return known, nil
}

// findFullSpeed finds a size that is long enough to time, and its time after a long load.
func findFullSpeed(spin Spin) (FullSpeed, error) {
	size, best := uint64(1), math.Inf(1)
	for end := clock.Now() + firstWake; clock.Now() < end || math.IsInf(best, 1); {
		ns, err := spin(size, !math.IsInf(best, 1))
		if err != nil {
			return FullSpeed{}, err
		}
		best = min(best, ns)
		if best < float64(shortestSpin) && size < largestSpin {
			size, best = 4*size, math.Inf(1)
		}
	}
	return FullSpeed{Size: size, Ns: best}, nil
}
