package worker

import (
	"cmp"
	"time"

	"vkperf/collect/protocol"
	"vkperf/gpu"
)

// effort is what a run may spend on one device.
type effort struct {
	sampling    time.Duration // on one case in one round
	window      time.Duration // one sample of a mixed case
	pacing      time.Duration // on one paced case in one round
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
		sampling: 10 * time.Millisecond, window: 20 * time.Millisecond, pacing: 320 * time.Millisecond, slowest: 60 * time.Millisecond,
		hostBytes: 900 << 20, deviceBytes: 4 << 30, referenceBytes: 900 << 20,
	}
	if job.Settings.Quick {
		e = effort{
			sampling: 2 * time.Millisecond, window: 5 * time.Millisecond, pacing: 100 * time.Millisecond, slowest: 8 * time.Millisecond,
			hostBytes: 300 << 20, deviceBytes: 512 << 20, referenceBytes: 48 << 20,
		}
	}
	if job.Device.Type == gpu.Software { // it decides nothing, and is slow to set up
		e.sampling, e.pacing, e.slowest, e.hostBytes = e.sampling/2, e.pacing/2, e.slowest/2, e.hostBytes/3
	}
	e.maxDispatch = protocol.DefaultMaxDispatch
	if job.Device.Type == gpu.Software || protocol.IsCPU(job.Device) {
		e.maxDispatch = maxOffGPU
	}
	e.maxDispatch = cmp.Or(job.Settings.MaxDispatch, e.maxDispatch)
	return e
}
