// Package cpusort is the CPU sort that a GPU's is compared with.
package cpusort

import (
	"slices"
	"unsafe"
)

// A Key is a type that can be sorted.
type Key interface{ uint32 | uint64 }

// Algorithm names the sort that runs on this CPU.
func Algorithm() string { return "pdqsort" }

// ScratchBytes is the most memory that New allocates for count keys.
func ScratchBytes[K Key](count uint64, workers int) uint64 { return 0 }

// Keys views bytes, which must be aligned for K, as keys.
func Keys[K Key](data []byte) []K {
	return unsafe.Slice((*K)(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data))/unsafe.Sizeof(K(0)))
}

// A Sorter sorts one slice into another, again and again.
type Sorter[K Key] struct{ dst, src []K }

// New readies a sort of src into dst, which are equally long and do not
// overlap, by one or more workers. src is only read, and may change between sorts.
func New[K Key](dst, src []K, workers int) *Sorter[K] {
	return &Sorter[K]{dst: dst, src: src}
}

// Sort does one worker's part. All workers call it at once, and meet returns
// when every one of them has reached it. dst is sorted once all have returned.
// It does not allocate.
func (s *Sorter[K]) Sort(worker int, meet func()) {
	if worker == 0 {
		copy(s.dst, s.src)
		slices.Sort(s.dst)
	}
}
