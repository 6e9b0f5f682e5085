// Package route owns how a batch's bytes reach the kernel and come back: the
// allocations, the steps around the kernel, and the memory that they take.
package route

import (
	"vkperf/gpu"
	"vkperf/kernels"
)

// A Route says where the program keeps a batch's inputs and outputs. From
// anywhere but the device, each execution moves them.
type Route struct {
	In, Out gpu.Memory
	Chunks  int // parts whose uploads, kernels and downloads overlap; 0 for one piece
	// Rewritten keeps a spare copy of each input, from which Data.Producer writes it again.
	Rewritten bool
	// Margin is unused bytes on each side of a buffer that a kernel binds, where a stray access does no harm.
	// It is a multiple of gpu.WindowAlign.
	Margin uint64
}

// Resident moves nothing: the data is already where the kernel or the baseline works on it.
var Resident = Route{In: gpu.OnDevice, Out: gpu.OnDevice}

// Transfers reports whether an execution includes the bytes' way from and to the host.
func (r Route) Transfers() bool { return r.In != gpu.OnDevice }

// nowhere stands for a copy that a buffer does not have.
const nowhere gpu.Memory = -1

// A layout gives the memory of each copy that a route keeps of one buffer.
type layout struct {
	bound    gpu.Memory // what the kernel works on
	upload   gpu.Memory // copied into it in each execution
	download gpu.Memory // copied from it in each execution
	original gpu.Memory // restores it between executions, outside the timed span
	spare    gpu.Memory // holds the input for Data.Producer
	slack    uint64     // unused bytes after the bound copy
}

func (r Route) layoutOf(b kernels.Buffer) layout {
	l := layout{bound: b.Memory, upload: nowhere, download: nowhere, original: nowhere, spare: nowhere}
	switch {
	case r.maps(b):
		l.bound = gpu.Mapped
	case r.Transfers():
		if b.IsInput() {
			l.upload = r.In
		}
		if b.IsOutput() {
			l.download = r.Out
		}
	}
	switch {
	case b.Role != kernels.InPlace || l.upload != nowhere:
	case l.bound == gpu.Mapped:
		l.original = gpu.Pageable
	default:
		l.original = l.bound
	}
	if r.Rewritten && b.IsInput() {
		l.spare = gpu.Pageable
	}
	// A chunk's kernel may follow offsets that were meant for the whole batch. That
	// gives a wrong result, which rules chunks out, and must not harm other memory.
	if r.Chunks > 0 && b.UnitBytes > 0 && !b.Indexed {
		l.slack = b.Bytes
	}
	return l
}

// maps reports whether the kernel works on the program's own copy of a buffer.
func (r Route) maps(b kernels.Buffer) bool {
	return b.IsInput() && r.In == gpu.Mapped || b.IsOutput() && r.Out == gpu.Mapped
}

// copying is the route of an image that the device cannot map: it goes through pinned memory.
func (r Route) copying() Route {
	if r.In == gpu.Mapped {
		r.In = gpu.Pinned
	}
	if r.Out == gpu.Mapped {
		r.Out = gpu.Pinned
	}
	return r
}

// suits returns an UnsupportedError for a buffer that cannot take the route.
func (r Route) suits(b kernels.Buffer) error {
	if b.Role == kernels.InPlace && r.In != r.Out {
		return gpu.Unsupported("%s is both input and output, so it cannot be mapped one way only", b.Name)
	}
	return nil
}

// A Footprint is the bytes that something holds in the host's memory and in the device's.
type Footprint struct{ Host, Device uint64 }

// Plus adds two footprints.
func (f Footprint) Plus(g Footprint) Footprint {
	return Footprint{f.Host + g.Host, f.Device + g.Device}
}

// FootprintOf is that of one allocation. Only a discrete GPU has memory of its own.
func FootprintOf(bytes uint64, memory gpu.Memory, device gpu.Type) Footprint {
	switch {
	case memory == nowhere:
		return Footprint{}
	case memory != gpu.OnDevice:
		return Footprint{Host: bytes}
	case device == gpu.Discrete:
		return Footprint{Device: bytes}
	}
	return Footprint{Host: bytes, Device: bytes}
}

// Footprint is what a batch will hold once it is placed on a type of device.
func (r Route) Footprint(batch *kernels.Batch, device gpu.Type) Footprint {
	total := Footprint{Host: batch.HostBytes}
	for _, b := range batch.Buffers {
		l := r.layoutOf(b)
		if b.Image != nil { // it may not be mapped after all
			l = r.copying().layoutOf(b)
		}
		total = total.Plus(FootprintOf(l.slack, l.bound, device))
		for _, memory := range []gpu.Memory{l.bound, l.upload, l.download, l.original, l.spare} {
			total = total.Plus(FootprintOf(b.Bytes, memory, device))
		}
	}
	return total
}
