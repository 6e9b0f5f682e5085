package worker

import (
	"cmp"
	"time"

	"vkperf/collect/protocol"
	"vkperf/collect/sample"
	"vkperf/collect/timing"
	"vkperf/gpu"
	"vkperf/kernels"
)

// effort is what a run may spend on one device.
type effort struct {
	sampling    time.Duration // on one case in one round
	window      time.Duration // one sample of a mixed case
	maxDispatch time.Duration // one execution of any case

	// A default sweep ends before a case that would take longer than slowest an
	// execution, or need more than these bytes: on the host, on the device, for its reference.
	slowest                                time.Duration
	hostBytes, deviceBytes, referenceBytes uint64
}

// maxOffGPU is the longest execution where no watchdog resets the device.
const maxOffGPU = 10 * time.Second

func effortOf(job protocol.Job) effort {
	e := effort{
		sampling: 10 * time.Millisecond, window: 20 * time.Millisecond, slowest: 60 * time.Millisecond,
		hostBytes: 900 << 20, deviceBytes: 4 << 30, referenceBytes: 900 << 20,
	}
	if job.Settings.Quick {
		e = effort{
			sampling: 2 * time.Millisecond, window: 5 * time.Millisecond, slowest: 8 * time.Millisecond,
			hostBytes: 300 << 20, deviceBytes: 512 << 20, referenceBytes: 48 << 20,
		}
	}
	if job.Device.Type == gpu.Software { // it decides nothing, and is slow to set up
		e.sampling, e.slowest, e.hostBytes = e.sampling/2, e.slowest/2, e.hostBytes/3
	}
	e.maxDispatch = protocol.DefaultMaxDispatch
	if job.Device.Type == gpu.Software || protocol.IsCPU(job.Device) {
		e.maxDispatch = maxOffGPU
	}
	e.maxDispatch = cmp.Or(job.Settings.MaxDispatch, e.maxDispatch)
	return e
}

// scheduleFor says when a task's executions happen. warm says that the executions
// which have just ended were long enough to be its warm-up.
func (w *worker) scheduleFor(t protocol.Task, workload *kernels.Workload, warm bool) timing.Schedule {
	var window time.Duration
	if t.Variant == sample.AllCores && t.Deciding && workload.UnitsPerFrame > 0 {
		window = w.effort.window // as in the mixed case that it is compared with
	}
	if t.Deciding && w.job.Settings.Sustain > 0 {
		return timing.Sustained{WarmUp: w.warmUpRule(t, warm), Length: w.job.Settings.Sustain, Window: window}
	}
	return timing.BackToBack{WarmUp: w.warmUpRule(t, warm), Until: w.burstRule(t), Window: window}
}

// warmUpRule gives longer to a process's first case. So it does to the floor,
// whose last few percent settle only after some thousand submits.
func (w *worker) warmUpRule(t protocol.Task, warm bool) timing.Rule {
	switch sampling := w.effort.sampling; {
	case w.job.Settings.Warmup >= 0:
		return timing.Exactly(w.job.Settings.Warmup)
	case !w.sampled || t.Variant == sample.Noop:
		return timing.UntilSettled{Least: 3 * sampling, Budget: 6 * sampling}
	case warm:
		return timing.Exactly(0)
	default:
		return timing.UntilSettled{Budget: sampling / 2}
	}
}

// burstRule ends the samples of a case that is not sustained.
func (w *worker) burstRule(t protocol.Task) timing.Rule {
	switch {
	case w.job.Settings.Iters > 0:
		return timing.Exactly(w.job.Settings.Iters)
	case t.Deciding, t.Variant == sample.Noop: // their tails are reported too
		return timing.UntilPrecise{Fewest: 3, Wanted: 200, Most: 400, Budget: 4 * w.effort.sampling}
	}
	return timing.UntilPrecise{Fewest: 3, Wanted: 20, Most: 100, Budget: w.effort.sampling}
}
