// Package analyze turns samples into series, floors, bandwidths and sections, with
// their warnings. It reads no file and prints nothing; docs/method.md gives its formulas.
//
// Times are nanoseconds for one execution, rates are units a second, and gains
// and shares are fractions. A figure that is unknown is NaN, never 0. Every
// list is in an order that depends only on the content of the samples.
package analyze

import (
	"math"

	"vkperf/analyze/stats"
	"vkperf/collect/sample"
)

var nan = math.NaN()

// Dispatch is the workload that measures the floor, and the only one known by name.
const Dispatch = "dispatch"

// A Result is what was measured. Treat it as read-only: its parts point at each other.
type Result struct {
	Facts      *Facts
	Runs       []*Run // the earliest first
	Devices    []*Device
	Series     []*Series // without those of failed cases
	Curves     []*Curve
	Floors     []*Floor
	Bandwidths []*Bandwidth
	Arithmetic []*Arithmetic
	Trees      []*Tree
	Searches   []*Search
	Failures   []Failure
	Skips      []Skip
	Warnings   []Warning // about the input as a whole; each series has its own

	ways wayKeys
}

// A Run is one invocation of collect, or one file from another benchmark.
// Its text fields are empty where the facts are absent.
type Run struct {
	ID, Label, Command, Version, OS, Seed string
	Started, Finished                     string // RFC 3339
	PairedWith                            string // the run that it took turns with
	Incomplete                            bool   // it started and never finished
}

// A Target is one device, through one API, in one run.
type Target struct{ Run, Backend, Device string }

// A Device is a GPU or a CPU that a run measured or tried to.
type Device struct {
	Target
	Type     string // one of sample's Type values, or empty
	Driver   string
	Software bool
	Facts    []NamedValue // those that hold for the whole device, by name
	Readings []Reading    // by round; empty where the system gave none
}

// A NamedValue is a fact, once it is known what it is about.
type NamedValue struct{ Name, Value string }

// A Reading is a device's condition in one round.
type Reading struct {
	Round                  int32
	TemperatureC, ClockMHz float64
	Throttled              string // the cause, or empty
}

// A Failure is a case that has no figure because it gave a wrong result or an
// error. Its empty fields mean any: a device that would not open has no workload.
type Failure struct {
	sample.Case
	Wrong  bool   // it ran, and its output was wrong
	Reason string // may hold several lines
}

// A Skip is a case that was not run. Its empty fields mean any.
type Skip struct {
	sample.Case
	Reason string
}

// A Series holds the statistics of one case and name.
type Series struct {
	sample.Case
	Name            string // empty for the whole
	Unit            string // singular; "unit" where no fact names it
	Rounds, Samples int
	Verified        bool // a fact says that its output was right
	Software        bool

	// Params, in three parts.
	OwnParams string // the workload's own
	Way       Way
	FPS       float64 // the frame rate at which it was paced; 0 for back to back
	Placement string  // of a pipeline, its param on; empty for any other workload

	Host Timing // by the host's clock
	GPU  Timing // by the device's clock

	Rate           stats.Estimate // by the host's clock; unknown for a section
	BytesPerSecond stats.Estimate // read plus written
	CPUTimeNs      float64        // CPU time that the host spent on one execution
	LateNs         float64        // the host's time in the last quarter of the samples, or of a typical round if that is longer
	Warnings       []Warning

	points   []sample.Point // by round, then in time order
	position int            // among the input's series
}

// A Timing is a series' time by one clock. Its Estimate is the median of the
// rounds' medians; the other figures are over all samples.
type Timing struct {
	stats.Estimate
	Min, Mean, P99, Max float64
	Samples             int         // those that this clock timed
	Rounds              []RoundTime // ascending by round; empty where this clock recorded nothing
}

// A RoundTime is the median of one round's samples.
type RoundTime struct {
	Round   int32
	Samples int
	Ns      float64
}

// A Curve is one variant's time against size, back to back.
type Curve struct {
	sample.Case           // with no size
	Series      []*Series // the wholes that have a host time, ascending by size; never empty
}

// A Floor is the cost of a submit on one device, for one way of waiting.
type Floor struct {
	Target
	Wait   string
	Params string // any others, such as queue=out-of-order
	Lowest bool   // no other way of waiting on this device has a quicker no-op

	Empty, Noop         *Series // either may be nil
	Chain, BarrierChain *Curve  // either may be nil

	EmptyNs, NoopNs                     stats.Estimate
	DeltaNs                             float64 // no-op less empty
	PerDispatchNs, PerDispatchBarrierNs float64 // one more dispatch in the same submit
}

// Amortise gives the batches at which a fixed cost stops mattering. It involves no CPU.
type Amortise struct {
	FixedNs, UnitNs float64
	Half            float64 // the batch at which overhead equals work
	Tenth           float64 // the batch at which overhead is a tenth of the time
}

// A Bandwidth is a memory workload's speed on one device.
type Bandwidth struct {
	*Curve
	Path    string  // sample.PathDevice or sample.PathHost
	Largest *Series // the headline: its BytesPerSecond is memory's speed, not a cache's
	// OnDevice is Largest's bytes a second by the device's clock, which leaves out
	// the submit and the wait. It is NaN off PathDevice, and without a timer.
	OnDevice float64
	Peak     bool // the device's best on its path; kernels' shares are of the peak on PathDevice
}

// A Tree is the sections of one case.
type Tree struct {
	sample.Case
	Whole    *Series    // nil where only sections were recorded
	Sections []*Section // the top level, in the order in which they ran where that is known
	HostWork []*Series  // host:compile and the like; not the recording of sections
}

// A Section is a named part of a plan.
type Section struct {
	Name, Path       string  // "scatter" and "pass0/scatter"
	Series           *Series // nil for a level that only groups others
	HostNs, DeviceNs float64 // a level that only groups others has their sums
	RecordNs         float64 // host time to record it
	Share            float64 // of its parent's time, by the device's clock where both have it
	Children         []*Section
}
