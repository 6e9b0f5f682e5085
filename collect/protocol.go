package collect

import (
	"time"

	"vkperf/collect/sample"
	"vkperf/gpu"
	"vkperf/gpu/sensors"
)

// A request goes from parent to child. One field is set.
type request struct {
	List    gpu.API
	Sense   *gpu.Info
	Open    *job
	Measure *task
}

// A reply answers a request. Before it may come any number that only say Alive.
type reply struct {
	Alive   bool
	Error   string
	Devices []gpu.Info
	Reading sensors.Reading
	Outcome outcome
}

// A job readies a child for one round on one device.
type job struct {
	Settings
	Device   gpu.Info
	Cores    int
	BuildDir string
	Nonce    uint64
	Started  time.Time
	Round    int32
	Passed   []digest // of outputs that were found right, in any child
}

func (j *job) effort() effort { return j.effortOn(j.Device) }

// A task is one case.
type task struct {
	sample.Case
	Deciding bool // verdicts rest on this size, so it gets more samples
	Optional bool // only a default sweep asked for it
	Admitted bool // an earlier round found that it fits
	Ladder   ladder
	Pace     pace

	hostBytes uint64 // that its reference works on
}

// An outcome is what came of a task that did not end in an error.
type outcome struct {
	Skipped  string
	Mismatch string
	Set      sample.Set
	Passed   []digest
	Ladder   ladder
	Pace     pace
}
