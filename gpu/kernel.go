package gpu

import (
	"fmt"

	"vkperf/gpu/spirv"
)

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
	Ballots   bool // it needs full subgroups of the device's BallotWidth
}

// Fits returns an UnsupportedError where the source asks for more than limits allow.
func (s Source) Fits(limits Limits) error {
	if size := uint64(s.Group[0]) * uint64(s.Group[1]) * uint64(s.Group[2]); size > uint64(limits.MaxGroupSize) {
		return Unsupported("%s has workgroups of %d invocations; the device's limit is %d", s.Name, size, limits.MaxGroupSize)
	}
	if s.Buffers > int(limits.MaxBuffers) {
		return Unsupported("%s binds %d buffers; the device's limit is %d", s.Name, s.Buffers, limits.MaxBuffers)
	}
	return nil
}

// SPIRV parses Code, and checks that it has the interface that the source declares.
func (s Source) SPIRV() (_ *spirv.Module, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s: %w", s.Name, err)
		}
	}()
	module, err := spirv.Parse([]byte(s.Code))
	if err != nil {
		return nil, err
	}
	entry, err := module.Entry(s.Entry)
	if err != nil {
		return nil, err
	}
	values := map[uint32]uint32{}
	for _, c := range s.Constants {
		values[c.ID] = c.Value
	}
	if group := entry.Group(values); group != s.Group {
		return nil, fmt.Errorf("the shader's workgroup is %v, and %v is needed", group, s.Group)
	}
	return module, module.Fits(s.Buffers, s.PushWords)
}

// Defines gives the constants as options of a C compiler.
func (s Source) Defines() []string {
	var options []string
	for _, c := range s.Constants {
		options = append(options, fmt.Sprintf("-D%s=%d", c.Name, c.Value))
	}
	return options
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

// Takes checks the number of arguments that the compiled kernel has.
func (s Source) Takes(arguments int) error {
	if arguments != s.Buffers+s.PushWords {
		return fmt.Errorf("%s: kernel %s takes %d arguments, but %d buffers and %d values are given",
			s.Name, s.Entry, arguments, s.Buffers, s.PushWords)
	}
	return nil
}
