package route

import (
	"errors"
	"math"

	"vkperf/gpu"
	"vkperf/gpu/clock"
)

// A HostCost is how much longer the host takes over a kind of memory than over
// ordinary memory, in ns a byte. Uncached mappings, as on a Raspberry Pi 5, are many times slower to read.
type HostCost struct{ Write, Read float64 }

// slowFrom is the least slowdown that counts. Memory that is cached like any other stays well under it.
const slowFrom = 1.5

// MeasureHostCost compares a device's Pinned or Mapped memory with ordinary memory.
func MeasureHostCost(device gpu.Device, memory gpu.Memory) (HostCost, error) {
	const bytes = 4 << 20
	buffer, err := device.NewBuffer(bytes, memory)
	if err != nil {
		return HostCost{}, err
	}
	var cost HostCost
	err = buffer.Write(func(_ uint64, special []byte) {
		ordinary, piece := gpu.NewHostBuffer(bytes), make([]byte, 16<<10)
		cost.Write = extraTime(special, ordinary, func(data []byte) int { return copy(data, piece) })
		cost.Read = extraTime(special, ordinary, func(data []byte) int { return copy(piece, data) })
	})
	return cost, errors.Join(err, buffer.Close())
}

// extraTime goes through both memories by turns, with a function that handles the start of what it is given.
func extraTime(special, ordinary []byte, access func([]byte) int) (nsPerByte float64) {
	best := [2]float64{math.Inf(1), math.Inf(1)}
	// The first pass pays for page faults. A memory counts as slow only if it never keeps up.
	for pass := 0; pass < 2 || pass < 6 && best[0] >= slowFrom*best[1]; pass++ {
		for i, memory := range [][]byte{special, ordinary} {
			begin := clock.Now()
			for at := 0; at < len(memory); {
				at += access(memory[at:])
			}
			best[i] = min(best[i], float64(clock.Now()-begin))
		}
	}
	if best[0] < slowFrom*best[1] {
		return 0
	}
	return (best[0] - best[1]) / float64(len(special))
}

// HostAccessNs is what the route adds to the program's own writing of the inputs and
// reading of the outputs, for one execution. costOf is asked about Pinned and Mapped memory.
func (d *Data) HostAccessNs(costOf func(gpu.Memory) (HostCost, error)) (float64, error) {
	var ns float64
	for _, b := range d.Batch.Buffers {
		if b.IsInput() && knownToDriver(d.route.In) {
			cost, err := costOf(d.route.In)
			if err != nil {
				return 0, err
			}
			ns += cost.Write * float64(b.Bytes)
		}
		if b.IsOutput() && knownToDriver(d.route.Out) {
			cost, err := costOf(d.route.Out)
			if err != nil {
				return 0, err
			}
			ns += cost.Read * float64(b.Bytes)
		}
	}
	return math.Round(ns), nil
}

func knownToDriver(memory gpu.Memory) bool { return memory == gpu.Pinned || memory == gpu.Mapped }
