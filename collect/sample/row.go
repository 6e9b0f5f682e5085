// Package sample defines the sample file: its rows, its facts, its writer and
// its reader. docs/sample-format.md is the contract with users.
package sample

import "strconv"

// Format is the version of the file that this package writes.
const Format = 1

// BackendCPU is the back end of the CPU baseline's rows.
const BackendCPU = "cpu"

// Variants say what a sample timed.
const (
	Empty     = "empty"     // a submit with no work
	Noop      = "noop"      // one empty workgroup
	Chain     = "chain"     // size empty workgroups, each its own dispatch, in one submit
	Resident  = "resident"  // submit to finish, with the data already on the device
	Roundtrip = "roundtrip" // the host writes the input, the kernel runs, the host reads the output
	OneCore   = "1-core"    // one batch on one core
	AllCores  = "all-cores" // one batch split across all cores
	Mixed     = "mixed"     // the GPU and all cores but one, working at once

	Pipeline   = "pipeline"   // one frame through a placed pipeline, from end to end
	Steps      = "steps"      // the same, step by step, with a series for each
	Overlapped = "overlapped" // the time between frames, while the cores work on one and the GPU on another
)

// Series names with a meaning of their own. Any other name is a section's
// path, with "/" between its levels.
const (
	SideGPU      = "side:gpu"            // the GPU's batches in a mixed window
	SideCPU      = "side:cpu"            // the cores' batches in a mixed window
	HostPrefix   = "host:"               // work on the host alone
	HostCompile  = "host:compile"        // building the kernels; one sample a round
	HostRecord   = "host:record"         // recording the plan; followed by "/PATH" for a section
	FirstExecute = "host:first-dispatch" // a process's first execution of the kernels; one sample a round
)

// A Case is one thing measured. In a Fact, a zero field means any.
type Case struct {
	Run      string
	Backend  string
	Device   string
	Workload string
	Params   string // as Params.String writes them
	Variant  string
	Size     uint64
}

// A Point is one sample: Reps executions and the time that they took in all.
// A time that was not recorded is NaN.
type Point struct {
	Round    int32
	Reps     uint32
	AtUs     float64 // when the sample began, since the run did
	HostNs   float64
	DeviceNs float64
}

// A Series holds the samples of one case and name. Name is empty for the whole.
type Series struct {
	Case
	Name   string
	Points []Point
}

// A Fact is a name and a value that hold for every case that Case matches.
type Fact struct {
	Case
	Round int32 // 0 means every round
	Name  string
	Value string
}

// A Set is the content of one or more sample files, or a part of one.
type Set struct {
	Series   []Series
	Facts    []Fact
	Warnings []string // what the reader had to leave out or assume
}

// Number returns a fact whose value is a number, written in full.
func Number(name string, value float64) Fact {
	return Fact{Name: name, Value: strconv.FormatFloat(value, 'f', -1, 64)}
}
