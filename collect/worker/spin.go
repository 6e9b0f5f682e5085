package worker

import (
	"time"

	"vkperf/collect/host"
	"vkperf/collect/timing"
	"vkperf/gpu"
	"vkperf/gpu/clock"
	"vkperf/kernels/builtin"
)

// hasClock is false for the CPU, whose device is nil, and for a software device.
func (d *device) hasClock() bool { return d != nil && d.info.Type != gpu.Software }

func (d *device) fullSpeed() timing.FullSpeed {
	if !d.hasClock() {
		return timing.FullSpeed{}
	}
	return d.known
}

// findFullSpeed comes before a run's first case, since a device that has just been opened is at its most awake.
func (d *device) findFullSpeed() error {
	if d.fullSpeed().Size > 0 {
		return nil
	}
	return d.wake()
}

// wake brings a GPU to its highest clock.
func (d *device) wake() (err error) {
	if !d.hasClock() {
		return nil
	}
	if d.spinner == nil { // the first time in this process
		if err := host.AvoidInterrupts(d.submitMany); err != nil {
			return err
		}
	}
	d.known, err = timing.Wake(d.known, d.spin)
	d.noteLoad()
	return err
}

// submitMany makes enough short submits for their interrupts to stand out.
func (d *device) submitMany() (submits uint32, err error) {
	for ; submits < 100 && err == nil; submits++ {
		_, err = d.spin(1, false)
	}
	return submits, err
}

const (
	// clockFalls is how long a GPU may keep a high clock after a load. An H100 under Vulkan keeps it for 2.7 s.
	clockFalls = 3200 * time.Millisecond
	// clockFollows is how long a governor gets to answer the frames themselves.
	clockFollows = 200 * time.Millisecond
)

// noteLoad follows work that may have raised the clock.
func (d *device) noteLoad() {
	if d != nil {
		d.loadedAt, d.settled = clock.Now(), false
	}
}

// untilClockSettles is how long frames must run before the last load no longer shows in the clock.
func (d *device) untilClockSettles() time.Duration {
	switch {
	case !d.hasClock() || d.settled:
		return 0
	case d.known.Kept:
		return clockFollows
	}
	return max(d.loadedAt+clockFalls-clock.Now(), clockFollows)
}

// noteFrames follows a paced case. The first one of a run also finds out whether
// the clock falls at all, since later rounds need not wait for one that does not.
func (d *device) noteFrames(round int32) (err error) {
	if !d.hasClock() || d.settled {
		return nil
	}
	d.settled = true
	if round == 1 {
		d.known, err = timing.AfterRest(d.known, d.spin)
	}
	return err
}

// A spinner holds the kernel of known cost, at one size.
type spinner struct {
	part         *gpuPart
	single, load *gpuExecutor
}

// spin implements timing.Spin.
func (d *device) spin(size uint64, load bool) (float64, error) {
	s, err := d.spinnerOf(size)
	if err != nil {
		return 0, err
	}
	if load {
		if _, err := d.watch.Once(s.load); err != nil {
			return 0, err
		}
	}
	p, err := d.watch.Once(s.single)
	if p.DeviceNs > 0 {
		return p.DeviceNs, err
	}
	return p.HostNs, err
}

// spinnerOf keeps the spinner of the last size that was asked for.
func (d *device) spinnerOf(size uint64) (_ *spinner, err error) {
	old := d.spinner
	if old != nil && old.part.partSpec.request.Size == size {
		return old, nil
	}
	d.spinner = nil
	if old != nil {
		if err := old.part.Close(); err != nil {
			return nil, err
		}
	}
	s := &spinner{}
	s.part, err = d.newOwnPart(builtin.Spin(), size)
	if err == nil {
		s.single, err = s.part.record(gpu.WholeTimer, 1)
	}
	if err == nil {
		s.load, err = s.part.record(gpu.NoTimers, 2)
	}
	if err == nil {
		d.spinner = s
	}
	return s, err
}
