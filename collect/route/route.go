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
}

var (
	// Resident moves nothing: the data is already where the kernel or the baseline works on it.
	Resident = Route{In: gpu.OnDevice, Out: gpu.OnDevice}
	// Pageable is the plain round trip, from and to ordinary memory.
	Pageable = Route{In: gpu.Pageable, Out: gpu.Pageable}
)

// nowhere stands for a copy that a buffer does not have.
const nowhere gpu.Memory = -1

// A layout gives the memory of each copy that a route keeps of one buffer.
type layout struct {
	bound    gpu.Memory // what the kernel works on
	upload   gpu.Memory // copied into it in each execution
	download gpu.Memory // copied from it in each execution
	original gpu.Memory // restores it between executions, outside the timed span
}

func (r Route) layoutOf(b kernels.Buffer) layout {
	l := layout{bound: b.Memory, upload: nowhere, download: nowhere, original: nowhere}
	if b.IsInput() && r.In != gpu.OnDevice {
		l.upload = r.In
	}
	if b.IsOutput() && r.Out != gpu.OnDevice {
		l.download = r.Out
	}
	if b.Role == kernels.InPlace && l.upload == nowhere {
		l.original = l.bound
	}
	return l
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
		for _, memory := range []gpu.Memory{l.bound, l.upload, l.download, l.original} {
			total = total.Plus(FootprintOf(b.Bytes, memory, device))
		}
	}
	return total
}
