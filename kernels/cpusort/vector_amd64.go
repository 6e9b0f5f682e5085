package cpusort

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

var hasVectors = cpu.X86.HasAVX512F && cpu.X86.HasBMI2

func address[K Key](keys []K) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(keys)) }

// network sorts up to networkBytes of keys into dst, which may be keys itself.
func network[K Key](dst, keys []K) {
	if keyBytes[K]() == 4 {
		network32(address(dst), address(keys), len(keys), &shuffles32[0])
	} else {
		network64(address(dst), address(keys), 2*len(keys), &shuffles64[0])
	}
}

// partition copies keys to dst, those below cut first, and counts those.
func partition[K Key](dst, keys []K, cut K) (below int) {
	if keyBytes[K]() == 4 {
		return partition32(address(dst), address(keys), len(keys), uint64(cut))
	}
	return partition64(address(dst), address(keys), len(keys), uint64(cut))
}

func countBelow[K Key](keys []K, cut K) int {
	if keyBytes[K]() == 4 {
		return countBelow32(address(keys), len(keys), uint64(cut))
	}
	return countBelow64(address(keys), len(keys), uint64(cut))
}

// extract copies the keys from low to high to dst, writes nothing after them, and counts them.
func extract[K Key](dst, keys []K, low, high K) int {
	if keyBytes[K]() == 4 {
		return extract32(address(dst), address(keys), len(keys), uint64(low), uint64(high))
	}
	return extract64(address(dst), address(keys), len(keys), uint64(low), uint64(high))
}

//go:noescape
func network32(dst, keys unsafe.Pointer, words int, shuffles *shuffle)

//go:noescape
func network64(dst, keys unsafe.Pointer, words int, shuffles *shuffle)

//go:noescape
func partition32(dst, keys unsafe.Pointer, count int, cut uint64) int

//go:noescape
func partition64(dst, keys unsafe.Pointer, count int, cut uint64) int

//go:noescape
func countBelow32(keys unsafe.Pointer, count int, cut uint64) int

//go:noescape
func countBelow64(keys unsafe.Pointer, count int, cut uint64) int

//go:noescape
func extract32(dst, keys unsafe.Pointer, count int, low, high uint64) int

//go:noescape
func extract64(dst, keys unsafe.Pointer, count int, low, high uint64) int
