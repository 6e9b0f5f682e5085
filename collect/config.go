// Package collect is the parent process of a run. It lists the cases, starts a
// child for each round on each device, sends it one case at a time, and alone
// writes the results. It loads no driver and runs no user's code: the children,
// in package worker, do that.
package collect

import (
	"time"

	"vkperf/collect/protocol"
	"vkperf/kernels"
)

// Defaults of Config.
const (
	DefaultRounds  = 7
	QuickRounds    = 3
	DefaultSeed    = 1
	DefaultTimeout = time.Minute
)

// Config says what to measure.
type Config struct {
	protocol.Settings
	Backends   []string            // all when empty
	Devices    []string            // parts of names, or indexes; all hardware when empty
	Sizes      []uint64            // each workload's own when empty
	FrameSizes []kernels.Frame     // more sizes, as frames
	Params     map[string][]string // values to sweep, by name
	Frame      kernels.Frame       // 1920x1080 when zero
	FPS        float64             // 30 when zero
	Cores      int                 // that the program can spare; all when zero
	Rounds     int
	DryRun     bool          // the run is for Run.DryRun
	Timeout    time.Duration // how long a child may make no progress

	Label, Version, Command string
}
