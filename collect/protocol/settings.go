package protocol

import (
	"time"

	"vkperf/kernels/catalog"
)

// Settings are the user's choices that children need.
type Settings struct {
	catalog.Selection

	Seed        uint64
	Iters       int // samples a round; 0 samples until the median is precise
	Warmup      int // negative warms up until times settle
	Quick       bool
	VerifyOnly  bool
	SaveDir     string // where outputs are written for the user; nowhere when empty
	Sustain     time.Duration
	MaxDispatch time.Duration // 0 is the default for the device
	MaxMemory   uint64        // of the host's, for one case; 0 follows what is free
}

// DefaultMaxDispatch is the longest execution on a GPU. A Raspberry Pi 5 resets
// its GPU after 500 ms, and Windows after 2 s.
const DefaultMaxDispatch = 400 * time.Millisecond
