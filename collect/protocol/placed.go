package protocol

import (
	"time"

	"vkperf/collect/sample/placement"
)

// Placed says how a Task runs a pipeline.
type Placed struct {
	Graph  placement.Graph
	On     placement.Placement
	Routes placement.Routes // of the hand-overs that On has
	// KernelTimes has about how long each stage takes on the GPU, in its own memory.
	KernelTimes []time.Duration
}
