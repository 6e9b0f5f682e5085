package kernels

import (
	"slices"

	"vkperf/gpu"
)

// CeilDiv divides, rounding up, without overflow.
func CeilDiv(n, by uint64) uint64 {
	return n/by + min(n%by, 1)
}

// Grid lays out at least count workgroups, folded onto the second axis when the
// first cannot hold them. A kernel finds its place with GROUP_INDEX, and must
// ignore the few spare groups.
func Grid(count uint64, limits gpu.Limits) ([3]uint32, error) {
	rows := CeilDiv(count, uint64(limits.MaxGroups[0]))
	if rows > uint64(limits.MaxGroups[1]) {
		return [3]uint32{}, gpu.Unsupported("%d workgroups are more than the device's limit of %d x %d",
			count, limits.MaxGroups[0], limits.MaxGroups[1])
	}
	return [3]uint32{uint32(CeilDiv(count, rows)), uint32(rows), 1}, nil
}

// Sweep steps by 4 from first to last, and adds the extra sizes in their places.
func Sweep(first, last uint64, extra ...uint64) []uint64 {
	sizes := slices.Clone(extra)
	for size := first; size <= last; size *= 4 {
		sizes = append(sizes, size)
	}
	slices.Sort(sizes)
	return slices.Compact(sizes)
}
