// Package collect measures workloads and writes raw samples. It holds the only
// timing loop: verify, warm up, sample, verify again, write.
//
// The process that calls Prepare and Run loads no driver and runs no user's
// code. It starts a child for each round on each device, sends it one case at a
// time, and alone writes the results.
package collect

import (
	"cmp"
	"time"

	"vkperf/gpu"
)

// Defaults of Config.
const (
	DefaultRounds  = 7
	QuickRounds    = 3
	DefaultSeed    = 1
	DefaultTimeout = time.Minute

	// A Raspberry Pi 5 resets its GPU after 500 ms, and Windows after 2 s.
	DefaultMaxDispatch = 400 * time.Millisecond
	maxOffGPU          = 10 * time.Second // where there is no watchdog
)

// Config says what to measure.
type Config struct {
	Settings
	Backends []string            // all when empty
	Devices  []string            // parts of names, or indexes; all hardware when empty
	Sizes    []uint64            // each workload's own when empty
	Params   map[string][]string // values to sweep, by name
	Rounds   int
	Timeout  time.Duration // how long a child may make no progress

	Label, Version, Command string
}

// Settings are the part of a Config that children need.
type Settings struct {
	Workloads []string // built-in names and paths of kernel files; all built-in ones when empty
	With      string   // the workload that the cores run in a mixed window
	Shader    string   // the path of SPIR-V to swap into the one workload

	Seed        uint64
	Iters       int // samples a round; 0 samples until the median is tight
	Warmup      int // negative warms up until times settle
	Quick       bool
	VerifyOnly  bool
	Sustain     time.Duration
	MaxDispatch time.Duration // 0 is the default for the device
	MaxMemory   uint64        // of the host's, for one case; 0 follows what is free
}

// effort is what a run may spend.
type effort struct {
	sampling time.Duration // on one case in one round
	window   time.Duration // one sample of a mixed case

	// A default sweep ends before a case that would take longer than slowest an
	// execution, or need more than these bytes: on the host, on the device, for its reference.
	slowest                                time.Duration
	hostBytes, deviceBytes, referenceBytes uint64
}

func (s Settings) effortOn(device gpu.Info) effort {
	e := effort{
		sampling: 10 * time.Millisecond, window: 20 * time.Millisecond, slowest: 60 * time.Millisecond,
		hostBytes: 900 << 20, deviceBytes: 4 << 30, referenceBytes: 900 << 20,
	}
	if s.Quick {
		e = effort{
			sampling: 2 * time.Millisecond, window: 5 * time.Millisecond, slowest: 8 * time.Millisecond,
			hostBytes: 300 << 20, deviceBytes: 512 << 20, referenceBytes: 48 << 20,
		}
	}
	if device.Type == gpu.Software { // it decides nothing, and is slow to set up
		e.sampling, e.slowest, e.hostBytes = e.sampling/2, e.slowest/2, e.hostBytes/3
	}
	return e
}

func (s Settings) maxDispatch(device gpu.Info) time.Duration {
	if device.Type == gpu.Software || isCPU(device) {
		return cmp.Or(s.MaxDispatch, maxOffGPU)
	}
	return cmp.Or(s.MaxDispatch, DefaultMaxDispatch)
}
