package kernels

// A Pipeline is workloads whose buffers are joined.
type Pipeline struct {
	Stages []Stage // in the order in which they run
	Flows  []Flow
}

// A Stage is one workload of a pipeline. It takes the pipeline's sizes, and has no params.
type Stage struct {
	Name         string
	OnCPU, OnGPU bool // where it may run
	Workload     *Workload
	// OnReference is Workload with the inputs that the references of the stages before it give.
	OnReference *Workload
}

// A Port is one buffer of one stage, by their indexes.
type Port struct{ Stage, Buffer int }

// A Place is where a program keeps an input or an output of a pipeline.
type Place string

// The places.
const (
	OnCPU  Place = "cpu"
	OnGPU  Place = "gpu"
	OnBoth Place = "both" // a constant, which never moves
)

// A Flow is the contents of a buffer, from the stage that writes them to those that read them.
type Flow struct {
	Name string // has no spaces
	// From writes it. For an input, that is the reader whose kernel file says how it is filled.
	From Port
	To   []Port
	// Start is set for an input of the pipeline, and End for an output.
	Start, End Place
	// Memory is the index of the first flow that lies in the same memory: its own, unless a stage works in place.
	Memory int
	// InPlace says that it shares its memory with another flow, and Image that a GPU may hold it as an image.
	InPlace, Image bool
}

// Checked returns the OnReference of the stage whose workload has a name, or nil. p may be nil.
func (p *Pipeline) Checked(name string) *Workload {
	for i := 0; p != nil && i < len(p.Stages); i++ {
		if p.Stages[i].Workload.Name == name {
			return p.Stages[i].OnReference
		}
	}
	return nil
}

// Feeding returns the index of the flow that a port reads, or -1.
func (p *Pipeline) Feeding(port Port) int {
	for i, f := range p.Flows {
		for _, to := range f.To {
			if to == port {
				return i
			}
		}
	}
	return -1
}
