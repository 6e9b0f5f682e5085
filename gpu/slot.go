package gpu

import (
	"fmt"
	"unsafe"

	"vkperf/gpu/abi"
)

// A Slot is a place where a kernel takes something from a Dispatch: a descriptor
// on Vulkan, and elsewhere an argument, in the order of the call. CUDA's Shared
// and Symbol slots are no arguments: the first is the launch's dynamic shared
// memory, and the second a variable that its buffer is copied to before each launch.
//
// Vulkan has no Value slots. All of Dispatch.Push is its push constants.
type Slot struct {
	Name string // the source's own
	Kind abi.Kind

	Set, Binding uint32
	Count        int // elements of a descriptor array; 1 for anything else

	Offset, Size int       // a Value's bytes within Dispatch.Push
	Format       Format    // of a texel buffer
	Samplers     []Sampler // of a Sampler or a CombinedImage, one for each element
}

// Label names a slot that is the argument at index.
func (s Slot) Label(index int) string {
	if s.Name == "" {
		return fmt.Sprint("argument ", index+1)
	}
	return fmt.Sprintf("argument %d (%s)", index+1, s.Name)
}

// Takes checks that a slot is given the right sort of thing: image, or a buffer where that is nil.
func (s Slot) Takes(image *Image) error {
	switch {
	case image == nil && s.Kind.IsImage():
		return fmt.Errorf("it is a %s, and a buffer is bound", s.Kind)
	case image == nil:
	case !s.Kind.IsImage():
		return fmt.Errorf("it is a %s, and an image is bound", s.Kind)
	case s.Kind == abi.StorageImage && !image.Storage, s.Kind != abi.StorageImage && !image.Sampled:
		return fmt.Errorf("it is a %s, and the image was not made for that", s.Kind)
	}
	return nil
}

// Layout returns the source's slots. With none given, the buffers are storage
// buffers at bindings 0 and up of set 0, or the first arguments, and off Vulkan
// each push word is one more argument.
func (s Source) Layout(api API) []Slot {
	if s.Slots != nil {
		return s.Slots
	}
	var slots []Slot
	for i := range s.Buffers {
		slots = append(slots, Slot{Kind: abi.Storage, Binding: uint32(i), Count: 1})
	}
	if api != Vulkan {
		for i := range s.PushWords {
			slots = append(slots, Slot{Kind: abi.Value, Count: 1, Offset: 4 * i, Size: 4})
		}
	}
	return slots
}

// A Binding is a slot with its part of a Dispatch.
type Binding struct {
	Slot
	Buffers     []Buffer // Count of them, where the kind takes any
	Value       []byte   // within Dispatch.Push
	SharedBytes uint32
}

// Bindings deals a dispatch's buffers, values and shared memory out to the slots of its kernel.
func (d Dispatch) Bindings(slots []Slot) []Binding {
	push := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(d.Push))), 4*len(d.Push))
	buffers, shared := d.Buffers, d.SharedBytes
	bindings := make([]Binding, len(slots))
	for i, slot := range slots {
		bindings[i].Slot = slot
		switch {
		case slot.Kind.TakesBuffer():
			bindings[i].Buffers, buffers = buffers[:slot.Count], buffers[slot.Count:]
		case slot.Kind == abi.Value:
			bindings[i].Value = push[slot.Offset:][:slot.Size]
		case slot.Kind == abi.Shared:
			bindings[i].SharedBytes, shared = shared[0], shared[1:]
		}
	}
	return bindings
}

// An Addressed allocation can be reached by a kernel through a pointer in its values.
type Addressed interface {
	// Address returns an UnsupportedError where the device has no such pointers.
	Address() (uint64, error)
}

// Address returns the device address of a buffer or a window.
func Address(buffer Buffer) (uint64, error) {
	whole, offset := Locate(buffer)
	addressed, ok := whole.(Addressed)
	if !ok {
		return 0, Unsupported("the kernel takes a buffer's address, which this memory does not have")
	}
	address, err := addressed.Address()
	return address + offset, err
}
