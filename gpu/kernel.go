package gpu

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"vkperf/gpu/abi"
	"vkperf/gpu/spirv"
)

// MaxPushWords is what every Vulkan device allows: 128 bytes.
const MaxPushWords = 32

// A Source is a kernel in the form that one API takes.
type Source struct {
	Name    string   // in messages
	Code    string   // SPIR-V for Vulkan; OpenCL C, CUDA C or HIP C for the others
	Entry   string   // on CUDA and HIP it may be a C++ name, such as ns::scale<float, 4>
	Options []string // for the driver's compiler

	Buffers   int    // the length of a Dispatch's Buffers
	PushWords int    // and of its Push
	Slots     []Slot // where those go; read them through Layout
	Symbols   []Symbol

	Group     [3]uint32 // invocations along each axis; SPIR-V must declare the same
	Constants []Constant
	Ballots   bool // it needs full subgroups of the device's BallotWidth

	Binary *Binary // when set, it is loaded, and Code is not compiled
}

// A Binary is machine code for one Architecture.
type Binary struct {
	Code []byte
	// Linked gives the names in Code of the entry point and the variables, by their names in C++.
	Linked map[string]string
}

// Variables lists those that the host looks up in a source's code.
func (s Source) Variables() (names []string) {
	for _, symbol := range s.Symbols {
		names = append(names, symbol.Name)
	}
	for _, slot := range s.Slots {
		if slot.Kind == abi.Symbol {
			names = append(names, slot.Name)
		}
	}
	return names
}

// A Constant is specialisation constant ID on Vulkan, and the macro Name elsewhere.
type Constant struct {
	ID    uint32
	Name  string
	Value uint64 // its bits; on Vulkan as many as the shader's constant has
}

// A Symbol is a __constant__ variable of CUDA or HIP that is set once, when the kernel is loaded.
type Symbol struct {
	Name string
	Data []byte // no longer than the variable
}

// A Kernel is a compiled Source.
type Kernel interface {
	Close() error
}

// Fits returns an UnsupportedError where the source asks for more than limits allow.
func (s Source) Fits(limits Limits) error {
	if size := uint64(s.Group[0]) * uint64(s.Group[1]) * uint64(s.Group[2]); size > uint64(limits.MaxGroupSize) {
		return Unsupported("%s has workgroups of %d invocations; the device's limit is %d", s.Name, size, limits.MaxGroupSize)
	}
	buffers := 0
	for _, slot := range s.Layout(Vulkan) {
		if slot.Kind == abi.Storage {
			buffers += slot.Count
		}
	}
	if buffers > int(limits.MaxBuffers) {
		return Unsupported("%s binds %d buffers; the device's limit is %d", s.Name, buffers, limits.MaxBuffers)
	}
	return nil
}

// A Shader is a SPIR-V module, and what its entry point takes once it is specialised.
type Shader struct {
	*spirv.Module
	*abi.Interface
}

// FitsShared returns an UnsupportedError where a workgroup needs more shared memory than limits allow.
func (s Source) FitsShared(bytes uint64, limits Limits) error {
	if bytes > uint64(limits.SharedBytes) {
		return Unsupported("%s needs %d bytes of shared memory; the device's limit is %d", s.Name, bytes, limits.SharedBytes)
	}
	return nil
}

// tooMuchShared is how NVIDIA's and AMD's compilers refuse a kernel that is right but for its shared memory.
var tooMuchShared = regexp.MustCompile(`uses too much shared data|local memory (\(\d+\) exceeds limit|limit exceeded)`)

// BlameSharedMemory turns a CompileError that is about the size of shared memory
// into an UnsupportedError, and returns any other error as it is.
func (s Source) BlameSharedMemory(err error, limits Limits) error {
	if failure, ok := errors.AsType[CompileError](err); ok && tooMuchShared.MatchString(failure.Log) {
		return Unsupported("%s needs too much shared memory; the device's limit is %d bytes", s.Name, limits.SharedBytes)
	}
	return err
}

// SPIRV parses Code, and checks that the source gives it all that it uses.
func (s Source) SPIRV() (Shader, error) {
	module, err := spirv.Parse([]byte(s.Code))
	if err != nil {
		return Shader{}, CompileError{Name: s.Name, Log: err.Error()}
	}
	shader, err := s.shader(module)
	if err != nil {
		return Shader{}, fmt.Errorf("%s: %w", s.Name, err)
	}
	return shader, nil
}

func (s Source) shader(module *spirv.Module) (Shader, error) {
	takes, err := module.Reflect(s.Entry, s.ConstantsByID())
	if err != nil {
		return Shader{}, err
	}
	if takes.Group != s.Group {
		return Shader{}, fmt.Errorf("the shader's workgroup is %v, and %v is needed", takes.Group, s.Group)
	}
	for _, argument := range takes.Arguments {
		if err := s.gives(argument); err != nil {
			return Shader{}, err
		}
	}
	return Shader{module, takes}, nil
}

func (s Source) gives(a abi.Argument) error {
	slots := s.Layout(Vulkan)
	index := slices.IndexFunc(slots, func(slot Slot) bool { return slot.Set == a.Set && slot.Binding == a.Binding })
	switch {
	case a.Kind == abi.Constant:
	case a.Kind == abi.Value && a.Type.Bytes > 4*uint64(s.PushWords):
		return fmt.Errorf("the shader declares %d bytes of push constants, but %d are given", a.Type.Bytes, 4*s.PushWords)
	case a.Kind == abi.Value:
	case index < 0 && a.Set != 0:
		return fmt.Errorf("the shader uses binding %d of descriptor set %d, where nothing is bound", a.Binding, a.Set)
	case index < 0:
		return fmt.Errorf("the shader uses binding %d, but %d buffers are bound", a.Binding, s.Buffers)
	case slots[index].Kind != a.Kind:
		return fmt.Errorf("the shader's binding %d, %s, is a %s, and a %s is bound", a.Binding, a.Name(), a.Declared, slots[index].Kind)
	case slots[index].Count < a.Count:
		return fmt.Errorf("the shader's binding %d, %s, is an array of %d, and %d are bound", a.Binding, a.Name(), a.Count, slots[index].Count)
	}
	return nil
}

// ConstantsByID gives the constants as specialisation takes them.
func (s Source) ConstantsByID() map[uint32]uint64 {
	values := map[uint32]uint64{}
	for _, c := range s.Constants {
		values[c.ID] = c.Value
	}
	return values
}

// Defines gives the constants as options of a C compiler.
func (s Source) Defines() []string {
	var options []string
	for _, c := range s.Constants {
		options = append(options, fmt.Sprintf("-D%s=%d", c.Name, c.Value))
	}
	return options
}

// Takes checks the number of arguments that the compiled kernel has against the slots that are passed to it.
func (s Source) Takes(arguments int, given []Slot) error {
	if arguments == len(given) {
		return nil
	}
	buffers := 0
	for _, slot := range given {
		if slot.Kind.TakesBuffer() {
			buffers++
		}
	}
	return fmt.Errorf("%s: kernel %s takes %d arguments, but %d buffers and %d values are given", s.Name, s.Entry, arguments, buffers, len(given)-buffers)
}
