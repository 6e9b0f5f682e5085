package gpu

import (
	"iter"
	"slices"
)

// A Wait is a way of learning that a submit has finished.
type Wait string

// The ways of waiting. Every API has all three.
const (
	WaitIdle  Wait = "idle"  // the API's usual blocking wait for the whole queue
	WaitFence Wait = "fence" // a blocking wait for this submit alone
	WaitPoll  Wait = "poll"  // asking again and again
)

// A Plan is the work of one submit. Steps with no Barrier between them may
// overlap. Copies from a HostBuffer come before all other work, and copies to
// one after it.
type Plan struct {
	Steps      []Step
	Wait       Wait // WaitIdle when empty
	OutOfOrder bool // use an out-of-order queue, where the API's usual one is in order

	// Graph captures the plan once and replays it, where Info.Graphs is set. A
	// plan that cannot be captured, as with copies of a HostBuffer, is unsupported.
	Graph bool

	// Unclipped lets kernels reach the bytes that follow a bound window, so that
	// guard bytes there catch a stray access which a driver would otherwise drop.
	// A shader that asks for a buffer's length still gets the window's. It may
	// run other machine code, so timed plans never set it.
	Unclipped bool
	// Clamped, with Unclipped, sends an access that Vulkan would still drop, such as
	// one at an index below zero, to the last element of the window's whole buffer.
	// That takes a second compilation of each kernel.
	Clamped bool
	// GuardsTexels, with Unclipped, makes a Vulkan kernel read spirv.GuardTexel wherever it reads outside an image with
	// no sampler. Most drivers give zeros there, and none has to. That too takes another compilation.
	GuardsTexels bool
}

// Marks counts the plan's Marks.
func (p Plan) Marks() (count int) {
	for _, step := range p.Steps {
		if _, ok := step.(Mark); ok {
			count++
		}
	}
	return count
}

// FollowsOthers reports whether the plan begins with a Barrier, and so waits for the plans that were submitted before it.
func (p Plan) FollowsOthers() bool {
	for _, step := range p.Steps {
		if _, isMark := step.(Mark); !isMark {
			_, isBarrier := step.(Barrier)
			return isBarrier
		}
	}
	return false
}

// AllSteps yields the plan's steps, with the steps of an Overlap's parts after it.
func (p Plan) AllSteps() iter.Seq[Step] {
	return func(yield func(Step) bool) {
		for _, step := range p.Steps {
			steps := []Step{step}
			if overlap, ok := step.(Overlap); ok {
				for _, part := range overlap.Parts {
					steps = append(steps, slices.Concat(part.Upload, part.Work, part.Download)...)
				}
			}
			for _, step := range steps {
				if !yield(step) {
					return
				}
			}
		}
	}
}

// A Step is a Dispatch, Fill, Copy, Barrier, Overlap, Section or Mark.
type Step interface{ step() }

// Dispatch runs a kernel on a grid of workgroups. Every axis is at least 1.
type Dispatch struct {
	Kernel Kernel
	// Buffers follow the order of the kernel's slots. A HostBuffer among them is
	// constant data, such as a uniform block, which Record puts on the device once.
	Buffers     []Buffer
	Push        []uint32 // the bytes of all values
	SharedBytes []uint32 // of each Shared slot
	Groups      [3]uint32
}

// Fill sets every 32-bit word of a buffer that kernels can bind, with the API's own command.
type Fill struct {
	Dst   Buffer
	Value uint32
}

// Copy copies a buffer to one of the same size, with the API's own command.
// One of the two is OnDevice, or it is from Managed to a HostBuffer.
type Copy struct {
	Dst, Src Buffer
}

// Barrier makes the steps after it wait for those before it, and see their writes.
type Barrier struct{}

// InTurn puts a Barrier between each step and the next.
func InTurn(steps ...Step) (ordered []Step) {
	for i, step := range steps {
		if i > 0 {
			ordered = append(ordered, Barrier{})
		}
		ordered = append(ordered, step)
	}
	return ordered
}

// Overlap runs its parts on several queues, so that one part's kernels run while
// another's bytes travel. It begins when the steps before it have finished, and
// the steps after it wait for all of it. Sections inside it are not timed.
type Overlap struct {
	Parts []Part
}

// OverlapQueues is the most streams or queues that an Overlap's parts are dealt out to.
const OverlapQueues = 4

// A Part has three lists, which run one after another. Upload and Download hold only
// copies between Pinned and OnDevice memory. Parts must not write the same bytes.
type Part struct {
	Upload, Work, Download []Step
}

// Section names its steps, so that they can be timed. Sections of one name and
// parent are summed, unless Apart numbers them: "name#1", "name#2".
type Section struct {
	Name  string
	Apart bool
	Steps []Step
}

// Mark is where a timed span begins or ends. Only back ends meet it.
type Mark struct {
	Begins bool
	Label  string // the section's name, for debuggers; empty for the whole
}

func (Dispatch) step() {}
func (Fill) step()     {}
func (Copy) step()     {}
func (Barrier) step()  {}
func (Overlap) step()  {}
func (Section) step()  {}
func (Mark) step()     {}

// BuffersOf lists the buffers that a step names itself.
func BuffersOf(step Step) []Buffer {
	switch s := step.(type) {
	case Dispatch:
		return s.Buffers
	case Copy:
		return []Buffer{s.Dst, s.Src}
	case Fill:
		return []Buffer{s.Dst}
	}
	return nil
}
