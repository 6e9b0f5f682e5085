package kernels

import (
	"vkperf/gpu"
)

// A Batch is one case's data and work.
type Batch struct {
	Buffers []Buffer

	// Plan gives the GPU's steps. buffers parallels Buffers; compile caches its
	// kernels and owns them. A kernel file's takes nil buffers too, so as only to compile.
	Plan func(buffers []gpu.Buffer, compile Compiler) (gpu.Plan, error)
	// Untimed leaves the device's timers out, where they would add to the very
	// cost that is measured.
	Untimed bool

	// CPU readies the CPU version for a number of workers. buffers parallels Buffers.
	CPU func(buffers [][]byte, workers int) (Share, error)

	// CPURange, when set, readies one call of a user's CPU version, for count granules from first.
	// Granules is how many the cores share out: 0 without CPURange, and 1 where they cannot share.
	CPURange func(buffers [][]byte, first, count uint64) (func(), error)
	Granules uint64

	// LimitThreads, when set, follows CPU. It asks the libraries that the CPU
	// version uses for at most n threads, in calls from the calling thread.
	LimitThreads func(n int)

	// Prepare, when set, runs before any Fill or Expect, and reports what they cannot.
	Prepare func() error
	// Fault, when set, follows a check that called Expect. Its error says why
	// that answer proves nothing, and fails the case whether or not it matched.
	Fault func() error
	// HostBytes is the memory that Prepare, Fill, Expect and CPU hold at most.
	HostBytes uint64
	// Facts are recorded with the case.
	Facts map[string]string
}

// A Compiler turns a Source into a Kernel on the device that is measured.
type Compiler func(source gpu.Source) (gpu.Kernel, error)

// A Role says who writes a buffer.
type Role int

// The roles of a buffer.
const (
	In      Role = iota // filled once, and only read
	Out                 // filled with a marker, and checked
	InPlace             // filled before every execution, and checked
	Scratch             // the kernel's own; filled once if it has a Fill
)

// RangeBytes is the step in which buffers are filled and checked.
const RangeBytes = 1 << 20

// A Range function handles len(data) bytes of a buffer from offset, which is a
// multiple of RangeBytes. Calls for different ranges run concurrently.
type Range func(offset uint64, data []byte)

// A Buffer declares one of a batch's buffers.
type Buffer struct {
	Name   string
	Role   Role
	Bytes  uint64     // a multiple of 4, and not 0
	Memory gpu.Memory // on a GPU
	Fill   Range      // writes the input; nil leaves zeros

	// Padding is how many of the last Bytes only round the user's data up to whole words. They are never checked.
	Padding uint64

	// Image, when set, has a GPU hold the bytes as an image (gpu.NewImage), which
	// can be copied whole but not cut into windows. Bytes is then the
	// image's, and need not be a multiple of 4.
	Image *gpu.Image
	// Texels says that a kernel takes it as a texel buffer, which some drivers do only from the start of an allocation.
	Texels bool

	// Expect writes the right answer, and is nil when there is none. For an Out
	// buffer data arrives full of the marker, which stays where the kernel
	// should write nothing.
	Expect Range
	// ElementBytes is the size of the values that are compared and shown: 1, 2,
	// 4 or 8, and 1 when 0. Near, when set, judges two that are not identical.
	ElementBytes int
	Near         func(want, got []byte) bool
	// MostDiffering, when above 0, is the largest share of the values that may be near and not identical.
	MostDiffering float64
	// Sort, when set, puts all of an output that may come in any order into one
	// order. It is applied to copies of the right answer and of the output, without their padding.
	Sort func(data []byte)
	// Compare, when set, judges all of an output that is not identical, without its
	// padding and after Sort. Its error says why it is wrong.
	Compare func(want, got []byte) error
	// Show writes a value, and Locate the place of value number index, as in
	// "x 3, y 7, channel g". Without them values are hexadecimal, and placed by their unit.
	Show   func(value []byte) string
	Locate func(index uint64) string
	// Pixels is the layout of an output that is a picture, on the CPU too.
	Pixels *gpu.Image
	// UnitBytes is one unit's part of the buffer, or 0 when units have none.
	// Describe, when set, says more of a unit that is wrong: "phase 5".
	UnitBytes uint64
	Describe  func(unit uint64) string
	// Indexed says that the kernel finds a unit's bytes by an offset that it reads
	// from another buffer. A chunk of the batch then binds this one whole.
	Indexed bool
}

// IsInput reports whether the program gives the buffer its contents.
func (b Buffer) IsInput() bool { return b.Role == In || b.Role == InPlace }

// IsOutput reports whether the program reads the buffer afterwards.
func (b Buffer) IsOutput() bool { return b.Role == Out || b.Role == InPlace }
