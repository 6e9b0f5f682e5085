// Package kernels says what a workload is: its inputs, its plan, its right
// answer and its CPU version. Workloads never time anything.
package kernels

import (
	"crypto/sha256"
	"errors"
	"fmt"

	"vkperf/gpu"
)

// A Workload is one job that can be run at many sizes.
type Workload struct {
	Name          string
	Summary       string
	Unit          string  // singular, such as "block"
	BytesPerUnit  float64 // read plus written; 0 when unknown
	UnitsPerFrame uint64  // at 1920x1080; 0 for a workload without frames
	Group         string  // the workloads of a group share one frame

	OperationsPerUnit float64 // a multiply-add is two; 0 when unknown
	OperationType     string  // fp32 when empty

	// Path is PathDevice or PathHost for a memory workload, and
	// otherwise empty. Hardware slower than StalledBelow units a second is broken.
	Path         string
	StalledBelow float64
	// Arithmetic says that it measures the peak rate of operations, and is no kernel to be judged.
	Arithmetic bool

	Params      []Param
	Constraints []Constraint // the params' first values meet them
	Variants    []Variant    // on a GPU; resident and roundtrip when empty

	Sizes     []uint64 // the default sweep, ascending
	Essential uint64   // the default sweep keeps sizes up to this one, however slow they are
	// QuickSizes, when set, replace Sizes in a quick run. Each case costs milliseconds to set up, and the rest tell little more.
	QuickSizes []uint64
	Granule    uint64 // every size is a multiple of this; 0 means 1
	// Frames, when set, are the only sizes that the workload has, as their pixels. They ascend.
	Frames       []Frame
	FrameGranule uint64 // both sides of each are a multiple of this

	// FromFile says that the code is a user's: it may not compile, and its baseline may start threads.
	FromFile bool
	// RobustImages says that the kernel may count on reading zeros outside an image.
	RobustImages bool
	// Libraries are the paths of the shared libraries that its C code is loaded from.
	Libraries []string

	Baseline *Baseline // nil for a workload with no CPU version
	// Reference names the GPU kernel that gives the right answer, where one does: "opencl blur.cl".
	Reference string

	// Pipeline is set for a workload that is made of stages. Its Batch then only declares a buffer for each flow.
	Pipeline *Pipeline

	// Hash identifies the kernel code that an API runs, and is empty where there is
	// no source for it. It is nil for a workload that runs on every API with no kernel.
	Hash func(api gpu.API) string

	// Batch describes one case. It is cheap: data is made only when the Batch's
	// functions are called. A gpu.UnsupportedError skips the case.
	Batch func(request Request) (*Batch, error)
}

// The values of Workload.Path.
const (
	PathDevice = "device" // the bytes stay in the device's memory
	PathHost   = "host"   // the bytes cross between host and device
)

// Resident is the variant that runs a batch whose data is already in place.
const Resident = "resident"

// HashCode identifies kernel code. The letter keeps spreadsheets from reading a number.
func HashCode(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		hash.Write([]byte(part))
	}
	return fmt.Sprintf("k%x", hash.Sum(nil)[:6])
}

// ErrMeaningless is Batch's answer for params that mean nothing on a device's
// API. The case is left out, rather than skipped with a reason.
var ErrMeaningless = errors.New("the case means nothing on this device")

// A Mistake is an error in a kernel file that shows only once a case is made of it.
type Mistake string

func (m Mistake) Error() string { return string(m) }

// A Variant is one of the things that a workload times on a GPU.
type Variant struct {
	Name    string
	Size    uint64 // its only size; 0 follows the sweep
	Without string // a param that means nothing to it
}

// A Baseline names a workload's CPU version.
type Baseline struct {
	Name      string
	Reference bool // it is the plain reference, so ratios against it flatter the GPU
	Serial    bool // a batch cannot be split across cores
}

// A Request picks one case of a workload.
type Request struct {
	Variant string
	Size    uint64
	Params  map[string]string // on the CPU, only those marked OnCPU
	Seed    uint64            // fixes the input
	Nonce   uint64            // differs from run to run
	Device  *gpu.Info         // nil on the CPU

	// Varied asks for a second input where the seed gives none. A kernel file then repeats the unit before the last in
	// place of the last, in what files and fill functions give. That keeps offsets in range, and sorted data in order.
	Varied bool

	// Input, when set, is asked during Prepare for each buffer, by its index. What it returns takes the place of the buffer's fill, unless it is nil.
	Input func(buffer int) ([]byte, error)

	// RunKernel executes another workload once, on a device of an API, and returns
	// its outputs, which held marker before. Only a process that executes batches sets it.
	RunKernel func(api gpu.API, w *Workload, request Request, marker byte) ([][]byte, error)
}
