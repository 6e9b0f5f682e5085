package gpu

import "unsafe"

// Memory says where a buffer lives.
type Memory int

// The places for a buffer. Kernels can bind OnDevice, Managed and Mapped ones.
//
// Write and Read hand over the very memory of a Pinned or Mapped buffer. It
// stays at that address, and the host may write it before a Submit and read it after the Wait.
const (
	OnDevice Memory = iota // the device's fastest memory
	Managed                // shared by host and device
	Pinned                 // host memory that the device copies to and from directly
	Pageable               // ordinary host memory: a HostBuffer
	Mapped                 // host memory that kernels read and write directly, with no copy
)

// A Buffer is a run of bytes. Write and Read pass all of it to a function, in
// order, in pieces that begin at multiples of 16 MiB. They block, and are
// for setting up and checking: what is timed goes in a Plan.
type Buffer interface {
	Size() uint64
	Write(fill Visit) error
	Read(look Visit) error
	Close() error
}

// A Visit handles the piece of a buffer that begins at offset. It must not keep data.
type Visit func(offset uint64, data []byte)

// A HostBuffer is ordinary host memory, as either end of a Copy.
type HostBuffer []byte

// NewHostBuffer returns zeroed memory that begins on a cache line.
func NewHostBuffer(bytes uint64) HostBuffer {
	raw := make([]byte, bytes+cacheLine)
	preferHugePages(raw)
	skip := uint64(-uintptr(unsafe.Pointer(&raw[0])) % cacheLine)
	return raw[skip : skip+bytes : skip+bytes]
}

// Size implements Buffer.
func (b HostBuffer) Size() uint64 { return uint64(len(b)) }

// Write implements Buffer.
func (b HostBuffer) Write(fill Visit) error {
	fill(0, b)
	return nil
}

// Read implements Buffer.
func (b HostBuffer) Read(look Visit) error { return b.Write(look) }

// Close implements Buffer. The garbage collector frees the memory.
func (HostBuffer) Close() error { return nil }
