// Package protocol is what the parent and its children agree on: the run's
// settings, and the messages that they exchange, one request at a time.
package protocol

import (
	"time"

	"vkperf/collect/sample"
	"vkperf/collect/timing"
	"vkperf/collect/verify"
	"vkperf/gpu"
	"vkperf/kernels/catalog"
)

// ChildVariable names the environment variable that marks a child. It holds the
// descriptor that the child replies on; requests come on its standard input.
const ChildVariable = "VKPERF_CHILD"

// Heartbeat is how often a child that makes progress says so.
const Heartbeat = 500 * time.Millisecond

// A Request goes from parent to child. One field is set.
type Request struct {
	List    gpu.API   // for Reply.Devices
	Sense   *gpu.Info // for Reply.Sensed
	Open    *Job
	Compare *Pair // for Reply.Outcome
	Measure *Task // for Reply.Outcome
}

// A Reply answers a Request. Any number of replies that only say Alive may come before it.
type Reply struct {
	Alive   bool
	Error   string
	Devices []gpu.Info
	Sensed  Sensed
	Outcome Outcome
}

// Sensed is a device's condition. What the system does not give is zero.
type Sensed struct {
	TemperatureC, ClockMHz, MemoryClockMHz float64
	Throttled                              string // the cause
}

// A Job readies a child for one round on one device.
type Job struct {
	Settings  Settings
	Device    gpu.Info
	Cores     int
	BuildDir  string
	Nonce     uint64
	Started   time.Time
	Round     int32
	Passed    []verify.Pass // in any child
	FullSpeed timing.FullSpeed

	CompilesAhead bool // the child only compiles its tasks' kernels, for another that times them

	Old *OldRun // in a comparison, where the fields above are the new kernel's
}

// An OldRun is the old kernel of a comparison. It shares the new one's children, which know its tasks by their run.
type OldRun struct {
	ID        string
	Selection catalog.Selection
	Nonce     uint64
}

// A Task is one case.
type Task struct {
	sample.Case // its Params include those of Way and FPS
	Way         Way
	FPS         float64 // paces it; 0 for back to back
	Placed      *Placed // for a pipeline

	Deciding      bool          // verdicts rest on this size, so it gets more samples
	DefaultOnly   bool          // only a default sweep asked for this size
	Optional      bool          // and that sweep may still end before it
	Admitted      bool          // an earlier task found that it fits
	Rivals        int           // how many other combinations of params the GPU runs too; they share the time of a default run
	MayNotCompile bool          // other params do, so a compiler's refusal only skips it
	Save          bool          // its outputs go to Settings.SaveDir even if they are right
	Growth        timing.Growth // of the case's series, so far

	// At most one of these is set, for less than a measurement.
	CompileOnly bool // for Outcome.CompileError; nothing is executed
	AdmitOnly   bool
	CheckOnly   bool // it is admitted and checked thoroughly
	Trial       *Trial
	Race        *Race
}

// A Race asks for a Task's time with other params, for a search. It gives no samples.
type Race struct {
	Params []string // each takes its turn, and has its time in Outcome.TrialNs
	BestNs float64  // as in a Trial
}

// A Trial asks for a Task's time in several ways of submitting it, for scouting. It gives no samples.
type Trial struct {
	Submits []Submit
	BestNs  float64 // of any candidate so far; one that is clearly slower is given up early
}

// A Pair is one case of an old and a new kernel, which take turns.
type Pair struct {
	Old, New Task
	Extra    bool // the round was added because the answer is open, so it samples for longer
}

// An Outcome is what came of a Task that did not end in an error.
type Outcome struct {
	Skipped  string // the reason
	Mismatch string // how the output was wrong
	Omitted  bool   // the case has turned out to mean nothing, and gets no row
	OfRun    string // for a Pair, the run whose case was skipped, wrong or failed; empty for both
	Set      sample.Set
	TrialNs  []float64 // for each of a Trial's Submits; infinite for one that the device lacks

	CompileError string // the compiler's words, for a Task that is CompileOnly or MayNotCompile

	// What the child has learnt, for the tasks and children after it.
	Passed    []verify.Pass
	Growth    timing.Growth
	FullSpeed timing.FullSpeed
}

// IsCPU tells the device that stands for the host's cores from a GPU.
func IsCPU(device gpu.Info) bool { return device.API == sample.BackendCPU }
