// Package abi describes what a kernel takes from its host, in the same terms
// for every API: named arguments, their kinds, and the layout of their types.
package abi

import "slices"

// A Kind says how an argument reaches the kernel.
type Kind int

// The kinds of argument.
const (
	Storage       Kind = iota // a storage buffer, or a pointer to global or constant memory
	Uniform                   // a uniform buffer
	StorageImage              // image2D; OpenCL's write_only and read_write images
	SampledImage              // texture2D; OpenCL's read_only images
	CombinedImage             // sampler2D: an image with its sampler
	UniformTexels             // samplerBuffer; OpenCL's read_only image1d_buffer_t
	StorageTexels             // imageBuffer; OpenCL's other image1d_buffer_t
	Symbol                    // a __constant__ variable of CUDA or HIP
	Sampler
	Value    // an argument passed by value, or Vulkan's block of push constants
	Shared   // a __local pointer, or an extern __shared__ array
	Constant // a specialisation constant
	Unknown  // something that cannot be bound, such as an acceleration structure
)

// TakesBuffer reports whether a buffer or an image stands behind the argument.
func (k Kind) TakesBuffer() bool { return k <= Symbol }

// IsImage reports whether the argument needs an image, and not a buffer.
func (k Kind) IsImage() bool { return k == StorageImage || k == SampledImage || k == CombinedImage }

// IsTexels reports whether the argument reads a buffer in a format.
func (k Kind) IsTexels() bool { return k == UniformTexels || k == StorageTexels }

func (k Kind) String() string {
	return [...]string{
		"storage buffer", "uniform buffer", "storage image", "sampled image", "image with a sampler", "uniform texel buffer",
		"storage texel buffer", "__constant__ variable", "sampler", "value", "shared array", "specialisation constant", "unknown resource",
	}[k]
}

// A Shape is the kind of coordinates that an image has.
type Shape string

// The shapes of image.
const (
	Image1D      Shape = "1D"
	Image2D      Shape = "2D"
	Image3D      Shape = "3D"
	Image1DArray Shape = "1DArray"
	Image2DArray Shape = "2DArray"
	ImageCube    Shape = "Cube"
)

// Axes counts the numbers in the size of such an image. Layers and faces are the last.
func (s Shape) Axes() int {
	switch s {
	case Image2D, Image1DArray:
		return 2
	case Image3D, Image2DArray, ImageCube:
		return 3
	}
	return 1
}

// An Interface is all that one entry point takes.
type Interface struct {
	Entry       string
	Arguments   []Argument // those that it uses, in the order of the call or of their bindings
	Unused      []Argument // those that the source declares, and this entry point never touches
	Group       [3]uint32  // invocations along each axis; zeros where the source does not say
	GroupIDs    [3]int64   // the specialisation constant behind each axis, or -1
	SharedBytes uint64     // of SPIR-V, without padding
}

// An Argument is one thing that the host gives a kernel.
type Argument struct {
	// Names has the usual name first. A block also goes by its type's name and
	// its only member's, and one binding may be declared several times.
	Names    []string
	Declared string // its type as the source spells it, for messages
	Kind     Kind

	Set, Binding uint32 // on Vulkan. Binding is also a Constant's id.
	Count        int    // of an array of resources: 0 for no array, -1 where the host chooses

	// Type is that of a value, of what a buffer holds, or of a texel's channel.
	// It is nil where the source does not say.
	Type    *Type
	Default uint64 // a Constant's bits
	// UnusedMembers are those of a block that the entry point never touches.
	UnusedMembers []string

	Shape  Shape
	Format string // GLSL's name of an image's format; empty where the host chooses
	// FormatAssumed says that the host may choose another: HLSL has no formats, and its compilers take float4 for rgba32f.
	FormatAssumed bool

	Reads, Writes bool // what the declaration allows
}

// Name is the argument's usual name.
func (a Argument) Name() string { return a.Names[0] }

// Is reports whether the argument goes by a name.
func (a Argument) Is(name string) bool { return slices.Contains(a.Names, name) }
