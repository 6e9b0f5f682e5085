package gpu

import "fmt"

// WindowAlign is what a window's offset must be a multiple of where a kernel
// binds it. Elsewhere a multiple of 4 is enough.
const WindowAlign = 4096

// An Allocation is a buffer that a device made. Back ends implement it, so that
// a window moves only its own bytes. A Visit's offset counts from the part's start.
type Allocation interface {
	Buffer
	WritePart(offset, size uint64, fill Visit) error
	ReadPart(offset, size uint64, look Visit) error
}

type window struct {
	whole        Allocation
	offset, size uint64
}

// Window returns size bytes of a buffer, from offset. It is a Buffer in every
// step, lives as long as the buffer does, and needs no Close. A window of a
// HostBuffer is a HostBuffer. Like slicing, it panics when out of range.
func Window(buffer Buffer, offset, size uint64) Buffer {
	if offset > buffer.Size() || size > buffer.Size()-offset {
		panic(fmt.Sprintf("a window of %d bytes at %d in a buffer of %d", size, offset, buffer.Size()))
	}
	if host, ok := buffer.(HostBuffer); ok {
		return host[offset : offset+size]
	}
	whole, start := Locate(buffer)
	return window{whole.(Allocation), start + offset, size}
}

// Locate returns the buffer that a window is part of, and the window's offset
// in it. Any other buffer is its own whole.
func Locate(buffer Buffer) (whole Buffer, offset uint64) {
	if w, ok := buffer.(window); ok {
		return w.whole, w.offset
	}
	return buffer, 0
}

func (w window) Size() uint64           { return w.size }
func (w window) Write(fill Visit) error { return w.whole.WritePart(w.offset, w.size, fill) }
func (w window) Read(look Visit) error  { return w.whole.ReadPart(w.offset, w.size, look) }
func (window) Close() error             { return nil }
