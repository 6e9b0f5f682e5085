package gpu

// MaxPushWords is what every Vulkan device allows: 128 bytes.
const MaxPushWords = 32

// A Source is a kernel in the form that one API takes.
//
// On Vulkan the buffers are bindings 0 and up of set 0, and the push words are
// the push constants. Elsewhere the buffers are the first arguments, and each
// push word is one 32-bit argument after them.
type Source struct {
	Name      string // in messages
	Code      string // SPIR-V for Vulkan; OpenCL C, CUDA C or HIP C for the others
	Entry     string
	Buffers   int
	PushWords int
	Group     [3]uint32 // invocations along each axis; SPIR-V must declare the same
	Constants []Constant
}

// A Constant is specialisation constant ID on Vulkan, and the macro Name elsewhere.
type Constant struct {
	ID    uint32
	Name  string
	Value uint32
}

// A Kernel is a compiled Source.
type Kernel interface {
	Close() error
}
