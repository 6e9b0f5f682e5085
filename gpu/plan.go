package gpu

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

// A Step is a Dispatch, Fill, Copy, Barrier, Section or Mark.
type Step interface{ step() }

// Dispatch runs a kernel on a grid of workgroups. Every axis is at least 1.
type Dispatch struct {
	Kernel  Kernel
	Buffers []Buffer
	Push    []uint32
	Groups  [3]uint32
}

// Fill sets every 32-bit word of a buffer, with the API's own command.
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
func (Section) step()  {}
func (Mark) step()     {}
