// Package collect is the parent process of a run. It lists the cases, starts a
// child for each round on each device, sends it one case at a time, and alone
// writes the results. It loads no driver and runs no user's code: the children,
// in package worker, do that.
package collect

import (
	"cmp"
	"time"

	"vkperf/collect/protocol"
	"vkperf/kernels"
)

// Defaults of Config.
const (
	DefaultRounds  = 7
	QuickRounds    = 3
	DefaultSeed    = 1
	DefaultSearch  = time.Minute
	QuickSearch    = 5 * time.Second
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
	Search     time.Duration // for all of the run's searches together
	Timeout    time.Duration // how long a child may make no progress

	Label, Version, Command string
}

func (c Config) searchTime() time.Duration {
	if c.Quick {
		return cmp.Or(c.Search, QuickSearch)
	}
	return cmp.Or(c.Search, DefaultSearch)
}
