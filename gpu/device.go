// Package gpu is the small interface that every API's back end implements:
// buffers, kernels, a recorded plan of steps, and its timers. It knows no
// workload. A device and all that it made belong to one goroutine.
package gpu

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// An API names a back end.
type API string

// The APIs that have a back end.
const (
	Vulkan API = "vulkan"
	OpenCL API = "opencl"
	CUDA   API = "cuda"
	HIP    API = "hip"
)

// APIs lists them in the order in which devices are listed.
var APIs = []API{Vulkan, OpenCL, CUDA, HIP}

// A Type says what kind of hardware, if any, is behind a device.
type Type string

// The types of device.
const (
	Discrete   Type = "discrete"
	Integrated Type = "integrated"
	Software   Type = "software"
)

// Info describes a device.
type Info struct {
	API          API
	Ordinal      int // the device's place in its back end's list
	Name         string
	Vendor       string
	Driver       string
	APIVersion   string
	Type         Type
	Architecture string // such as sm_90, where Driver.Compile can compile for it; otherwise empty
	PCIAddress   string // such as 0000:01:00.0; empty when unknown

	TimerResolutionNs float64 // 0 when the device has no timer
	TimerNote         string  // why some or all of the driver's times are left out; usually empty
	TimesOnlyWholes   bool    // sections have no device times
	TimersStall       bool    // the driver waits after every timed command, so a timed plan says nothing of the host's time

	Overlaps bool // steps with no Barrier between them can run at once, given Plan.OutOfOrder
	Graphs   bool // it takes Plan.Graph
	Limits
}

// Limits are what a kernel must fit in, and what it may rely on.
type Limits struct {
	MemoryBytes    uint64
	FreeBytes      uint64    // of MemoryBytes; all of it where the API does not say
	MaxBufferBytes uint64    // that one binding can address
	MaxGroupSize   uint32    // invocations in a workgroup
	MaxGroups      [3]uint32 // workgroups along each axis
	SharedBytes    uint32    // for one workgroup
	MaxBuffers     uint32    // bound to one kernel
	Cores          uint32    // of the CPU; 0 for a GPU
	CacheBytes     uint64    // of the last level; 0 when unknown

	Float16, Float64 bool // it has such arithmetic

	// SubgroupSize is the width that the driver reports, or 0. BallotWidth is a
	// width of at most 32 at which the preludes' ballot works, or 0.
	SubgroupSize uint32
	BallotWidth  uint32

	// GroupsMayWait says that a workgroup that has started keeps running while
	// another spins. No API promises that, but NVIDIA's GPUs are known to do it.
	GroupsMayWait bool
}

// A Driver is one API's way to its devices. Its functions load the API's
// libraries, which may crash or hang, so callers keep them in a child process.
type Driver struct {
	API  API
	List func() ([]Info, error) // the error says what to install
	Open func(ordinal int) (Device, error)
	// Compile makes a Source's Binary without opening the device, which must have an Architecture.
	Compile func(device Info, source Source) (*Binary, error)
}

// A Device runs plans. Close it after everything that it made.
type Device interface {
	Info() Info
	// NewBuffer allocates bytes, a multiple of 4, in any Memory but Pageable. It may hold anything.
	NewBuffer(bytes uint64, memory Memory) (Buffer, error)
	NewKernel(source Source) (Kernel, error)
	// Record prepares a plan that has Marks in place of Sections. Callers use
	// the function Record, which puts them there.
	Record(plan Plan) (Commands, error)
	Close() error
}

// Commands are a recorded plan, which can be executed any number of times.
// One execution is Submit, Wait and Finish, none of which allocates.
type Commands interface {
	Submit() error
	Wait() error
	// Finish does the housekeeping that no caller has to wait for. It stores
	// when each Mark was passed, in ns from any origin: by the device's clock
	// (NaN where that is unknown), and by the host's while it was recording or
	// enqueueing.
	Finish(deviceNs, hostNs []float64) error
	Close() error
}

// An UnsupportedError says that a device cannot run something, though nothing
// is broken. The case is skipped, with this as its reason.
type UnsupportedError string

func (e UnsupportedError) Error() string { return string(e) }

// Unsupported formats an UnsupportedError.
func Unsupported(format string, args ...any) error {
	return UnsupportedError(fmt.Sprintf(format, args...))
}

// A CompileError says that a kernel's source is wrong.
type CompileError struct {
	Name string // the Source's
	Log  string // the compiler's words
}

func (e CompileError) Error() string { return e.Name + " does not compile:\n" + e.Log }

// Brief is the compiler's first error, on one line.
func (e CompileError) Brief() string {
	const longest = 300
	line := strings.TrimSpace(cmp.Or(errorLine.FindString(e.Log), e.Log))
	line, _, _ = strings.Cut(line, "\n")
	return strings.ToValidUTF8(line[:min(len(line), longest)], "")
}

var errorLine = regexp.MustCompile(`(?im)^.*\berror\b.*$`)

// OutOfMemory is the UnsupportedError of an allocation that the driver refused.
func OutOfMemory(bytes uint64) error {
	return Unsupported("the driver has no memory for a buffer of %d bytes", bytes)
}

// PCIAddress writes an address as Linux does.
func PCIAddress(domain, bus, device, function uint32) string {
	return fmt.Sprintf("%04x:%02x:%02x.%x", domain, bus, device, function)
}

// amdAPUs are AMD's integrated GPUs, by the names that ROCm and Mesa give their chips.
var amdAPUs = regexp.MustCompile(`(?i)\b(gfx(70[03]|801|810|90[29c]|1013|103[3567]|1103|115\d)(_r\d)?|` +
	`kaveri|kabini|carrizo|stoney|raven2?|renoir|vangogh|rembrandt|raphael_mendocino|phoenix2?)\b`)

// IsAMDAPU knows an integrated GPU by a name that includes its chip's. HIP before 6.2, and Mesa's OpenCL, call them all discrete.
func IsAMDAPU(name string) bool { return amdAPUs.MatchString(name) }
