package collect

import (
	"math"
	"time"

	"vkperf/collect/sample"
	"vkperf/gpu"
	"vkperf/gpu/clock"
	"vkperf/kernels"
	"vkperf/kernels/builtin"
)

// A pace is what a run knows of how fast a GPU goes when it is awake.
//
// Drivers lower a GPU's clock while the host makes and checks data, and raise it
// only after a long spell of full load: an H100 under Vulkan is 5 times slower
// after two idle seconds, and stays so for a quarter of a second. Times that
// have settled prove nothing, then. A kernel of known cost has to show the clock.
type pace struct {
	Size     uint64  // of the spin
	BestNs   float64 // its time at the highest clock that could be reached
	Failures int     // how often that clock did not come back
}

const (
	shortestSpin = 200 * time.Microsecond
	firstWaking  = 400 * time.Millisecond
	longestWake  = time.Second
	paceSlack    = 1.04
	mostFailures = 3 // a GPU that is hot only gets slower under load
)

// wake returns once the GPU runs at its best clock, or has shown that it will not.
func (w *worker) wake(p *pace) error {
	if w.device == nil || w.Device.Type == gpu.Software || p.Failures >= mostFailures {
		return nil
	}
	if p.Size == 0 {
		return w.learnPace(p)
	}
	fastest := math.Inf(1)
	for spins, end := 0, clock.Now()+longestWake; fastest > paceSlack*p.BestNs; spins++ {
		if clock.Now() > end {
			p.BestNs = fastest
			p.Failures++
			return nil
		}
		ns, err := w.spin(p.Size, spins >= 2) // one slow spin may be chance
		if err != nil {
			return err
		}
		fastest = min(fastest, ns)
	}
	p.BestNs = min(p.BestNs, fastest)
	return nil
}

// learnPace finds a spin that is long enough to time, and its time after a long load.
func (w *worker) learnPace(p *pace) error {
	size, best := uint64(1), math.Inf(1)
	for end := clock.Now() + firstWaking; clock.Now() < end || math.IsInf(best, 1); {
		ns, err := w.spin(size, !math.IsInf(best, 1))
		if err != nil {
			return err
		}
		if best = min(best, ns); best < float64(shortestSpin) && size < 1<<12 {
			size, best = size*ladderStep, math.Inf(1)
		}
	}
	p.Size, p.BestNs = size, best
	return nil
}

// A spinner holds the spin kernel at one size.
type spinner struct {
	*side
	single, load *gpuExecutor
}

// spin returns the time of one spin, which follows a few milliseconds of them if load is set.
func (w *worker) spin(size uint64, load bool) (float64, error) {
	if w.spinner == nil || w.spinner.request.Size != size {
		if err := w.newSpinner(size); err != nil {
			return 0, err
		}
	}
	if load {
		if _, err := w.once(w.spinner.load); err != nil {
			return 0, err
		}
	}
	p, err := w.once(w.spinner.single)
	if p.DeviceNs > 0 {
		return p.DeviceNs, err
	}
	return p.HostNs, err
}

func (w *worker) newSpinner(size uint64) (err error) {
	if w.spinner != nil {
		if err := w.spinner.Close(); err != nil {
			return err
		}
	}
	w.spinner = nil
	s := &spinner{}
	if s.side, err = w.gpuSide(builtin.Spin(), kernels.Request{Variant: sample.Resident, Size: size, Device: &w.Device}); err != nil {
		return err
	}
	if s.single, err = s.withTimers(gpu.WholeTimer); err != nil {
		return err
	}
	if s.load, err = s.gpuExecutor(s.steps, gpu.NoTimers, 2, nil); err == nil {
		w.spinner = s
	}
	return err
}
