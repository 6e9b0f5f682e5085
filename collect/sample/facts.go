package sample

// Facts of a run.
const (
	FactFormat   = "format"
	FactVersion  = "version"
	FactCommand  = "command"
	FactLabel    = "label"
	FactSeed     = "seed"
	FactOS       = "os"
	FactStarted  = "started"  // RFC 3339
	FactFinished = "finished" // RFC 3339; absent when the run was cut short
	FactStopped  = "stopped"  // why the run was cut short, where it could still say
	FactFrame    = "frame"    // WxH, as collect was asked for
	FactFPS      = "fps"      // likewise
	FactImported = "imported" // the formats that import made it from
)

// Facts of the two runs that compare makes.
const (
	FactComparedAs = "compared_as" // ComparedAsOld or ComparedAsNew
	FactPairedWith = "paired_with" // the other run. In each round of a case, the two took turns sample by sample.

	ComparedAsOld = "old"
	ComparedAsNew = "new"
)

// Facts of a device.
const (
	FactDriver          = "driver"
	FactType            = "type" // discrete, integrated, software or cpu
	FactVendor          = "vendor"
	FactAPIVersion      = "api_version"
	FactTimerResolution = "timer_resolution_ns" // of the device's clock; 0 means that it has none
	FactTimerNote       = "timer_note"          // why some or all device times are left out
	FactHostResolution  = "host_resolution_ns"  // of the host's clock; a fact of the run
	FactCores           = "cores"
	FactMaxBufferBytes  = "max_buffer_bytes"
	FactMaxGroupSize    = "max_group_size"
	FactSharedBytes     = "shared_bytes"
	FactSubgroupSize    = "subgroup_size"
	FactMemoryBytes     = "memory_bytes"
)

// Facts of a device in one round, where the system gives them.
const (
	FactTemperature = "temperature_c"
	FactClock       = "clock_mhz"
	FactMemoryClock = "memory_clock_mhz"
	FactThrottled   = "throttled" // the cause; absent when the device was not throttled
)

// Facts of a workload.
const (
	FactUnit          = "unit"
	FactBytesPerUnit  = "bytes_per_unit"      // read plus written
	FactOperations    = "operations_per_unit" // a multiply-add is two
	FactOperationType = "operation_type"      // a value of the param type; fp32 where absent
	FactUnitsPerFrame = "units_per_frame"     // at 1920x1080
	FactGroup         = "group"               // the workloads of a group share one frame
	FactKind          = "kind"                // KindBandwidth, KindCompute, KindPipeline, or absent
	FactPath          = "path"                // of a bandwidth workload: PathDevice or PathHost
	FactKernelHash    = "kernel_hash"         // per back end
	FactBaseline      = "baseline"            // the CPU version's name
	FactBaselineKind  = "baseline_kind"       // BaselineOptimised or BaselineReference
	FactFrameSizes    = "frame_sizes"         // of a workload sized in pictures: each WxH, between spaces
	FactReference     = "reference"           // the GPU kernel that gave the right answer; absent for a C function or a file
	FactFixedParams   = "fixed_params"        // those that had one value in all its cases, and are not in the params column
	FactStages        = "stages"              // of a pipeline, in the order in which they run, between spaces
	FactFlows         = "flows"               // of a pipeline at one size: each NAME:BYTES:FROM>TO,TO, between spaces
	FactOwnParams     = "own_params"          // its params that are named like a way of running, between spaces
)

// Facts of a case.
const (
	FactVerified     = "verified"             // VerifiedOK or VerifiedFailed; absent when there is no right answer
	FactMismatch     = "mismatch"             // how a failed case's output differed
	FactSkipped      = "skipped"              // the reason
	FactError        = "error"                // the reason
	FactDeviceTime   = "device_time"          // DeviceTimeSeparate, per round; absent when both clocks timed the same executions
	FactCPUTime      = "host_cpu_ns"          // CPU time of the whole process for one execution, per round
	FactHostAccess   = "host_access_ns"       // the part of each execution that stands for the host's slower use of a route's memory, per round
	FactCopiedImages = "copied_images"        // of a mapped route, those that the device cannot map and that go through pinned memory, per round
	FactSustained    = "sustained_s"          // seconds that each round held the load; absent for a burst
	FactDiffering    = "differing_share"      // of a verified output's values, those not identical to the reference's, per round; absent for none
	FactOwnThreads   = "own_threads"          // the baseline starts threads itself, and was called once a batch with this many cores
	FactDropped      = "dropped_device_times" // how many were impossible, per round; absent for none
	FactSource       = "source"               // an imported series' name in the other tool
	FactTimedBy      = "timed_by"             // TimedByDevice where host_ns holds a time by the device's clock; absent otherwise
)

// Search stands in the column variant of a search's facts, so that they hold for no case that was measured.
const Search = "search"

// Facts of a search. Their params are those that it left fixed.
const (
	FactSearchCombinations = "search_combinations" // of the params' values
	FactSearchAllowed      = "search_allowed"      // of those, by the constraints
	FactSearchSeconds      = "search_s"
	FactSearchFirst        = "search_first"        // the params that it began with
	FactSearchParams       = "search_params"       // their names in the kernel file's order, between spaces
	FactSearchConstants    = "search_constant_ids" // NAME=ID of those that are specialisation constants, between spaces
)

// Facts of a combination that a search has tried. All but the first give the reason, and void its time.
const (
	FactTrialNs          = "trial_ns" // a brief time, resident
	FactTrialNotCompiled = "trial_not_compiled"
	FactTrialUnfit       = "trial_unfit"
	FactTrialCrashed     = "trial_crashed"
	FactTrialWrong       = "trial_wrong"
)

// Values of facts.
const (
	TypeDiscrete   = "discrete"
	TypeIntegrated = "integrated"
	TypeSoftware   = "software"
	TypeCPU        = "cpu"

	KindBandwidth = "bandwidth"
	KindPipeline  = "pipeline"
	KindCompute   = "compute" // its size counts operations, and its param type names their type

	PathDevice = "device" // the bytes stay in the device's memory; the default
	PathHost   = "host"   // the bytes cross between host and device

	BaselineOptimised = "optimised"
	BaselineReference = "reference" // plain code written to be right, not fast

	// DeviceTimeSeparate says that device_ns comes from executions of its own, just before the host's.
	DeviceTimeSeparate = "twin"

	// SkippedPastSweep begins the reason for a size that a default sweep had no time for. diff counts no such size as lost.
	SkippedPastSweep = "past the default sweep"

	TimedByDevice = "device"

	VerifiedOK     = "ok"
	VerifiedFailed = "failed"
)

// Transfers reports whether a case's time includes moving bytes between host and device. path is its FactPath.
func Transfers(variant, path string) bool {
	return variant == Roundtrip || variant == Pipeline || variant == Overlapped || path == PathHost
}
