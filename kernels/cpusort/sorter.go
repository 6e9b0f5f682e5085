// Package cpusort is the CPU sort that a GPU's is compared with.
//
// One core sorts what fits its cache with an AVX-512 quicksort (quick.go), or
// without AVX-512 with a radix sort (radix.go). Longer inputs are first split by
// their top bits into buckets, which any number of cores share (split.go).
// Where that would cost more than it saves, each core picks one range of values
// out of the whole input (pick.go). Input that is in order, or in reverse, is
// only copied (ordered.go), and a few distinct keys are only counted (tally.go).
// Nothing learnt in one sort is kept for the next.
//
// Hot loops are marked noinline, because inlined they spill their registers.
package cpusort

import (
	"sync/atomic"
	"unsafe"
)

// A Key is a type that can be sorted.
type Key interface{ uint32 | uint64 }

func keyBytes[K Key]() int { return int(unsafe.Sizeof(K(0))) }

// Keys views bytes, which must be aligned for K, as keys.
func Keys[K Key](data []byte) []K {
	return unsafe.Slice((*K)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/keyBytes[K]())
}

// Algorithm names the sort that runs on this CPU.
func Algorithm() string {
	const shortcuts = " (ordered keys are copied, few values counted)"
	if hasVectors {
		return "AVX-512 quicksort and MSD radix" + shortcuts
	}
	return "MSD and LSD radix" + shortcuts
}

// ScratchBytes is the most memory that New allocates for count keys.
func ScratchBytes[K Key](count uint64, workers int) uint64 {
	const rounding = 64 << 10 // by the allocator, and the Sorter itself
	p := newPlan(int(count), keyBytes[K](), workers)
	return (count+uint64(p.active*p.ownKeys))*uint64(keyBytes[K]()) + uint64(p.active)*uint64(unsafe.Sizeof(workspace[K]{})) + rounding
}

// A Sorter sorts one slice into another, again and again.
type Sorter[K Key] struct {
	plan
	dst, src, spare []K
	workspaces      []workspace[K] // one for each active worker

	bucketSizes [maxBuckets]int
	nextBucket  atomic.Int64
}

// A workspace is what only one worker writes.
type workspace[K Key] struct {
	own     []K             // plan.ownKeys long
	ordered bool            // whether its part of the input is in order
	varying K               // the bits in which its part differs from the first key
	buckets [maxBuckets]int // of split: its count of each, and then its next place there
	runs    [maxBuckets]int // of quick
	digits  digitCounts     // of radix
	tally   tally[K]
}

// New readies a sort of src into dst, which are equally long and do not
// overlap, by one or more workers. src is only read, and may change between sorts.
func New[K Key](dst, src []K, workers int) *Sorter[K] {
	if len(dst) != len(src) || workers < 1 {
		panic("cpusort: New needs slices of one length, and a worker")
	}
	return newSorter(dst, src, newPlan(len(src), keyBytes[K](), workers))
}

func newSorter[K Key](dst, src []K, p plan) *Sorter[K] {
	s := &Sorter[K]{plan: p, dst: dst, src: src, spare: make([]K, len(src)), workspaces: make([]workspace[K], p.active)}
	own := make([]K, p.active*p.ownKeys)
	for i := range s.workspaces {
		s.workspaces[i].own = own[i*p.ownKeys:][:p.ownKeys]
	}
	return s
}

// Sort does one worker's part. All workers call it at once, and meet returns
// when every one of them has reached it. dst is sorted once all have returned.
// While src stays the same, a worker may begin the next sort without waiting
// for the others. Sort does not allocate.
func (s *Sorter[K]) Sort(worker int, meet func()) {
	if s.active == 1 {
		if worker != 0 {
			return
		}
		if len(s.src) < networkMinKeys {
			insertionSort(s.dst, s.src)
			return
		}
		meet = func() {}
	}
	if s.copyIfOrdered(worker, meet) || s.fillIfFew(worker, meet) {
		return
	}
	switch {
	case s.splitBits > 0:
		s.split(worker, meet)
	case s.active > 1:
		s.pick(worker)
	default:
		s.workspaces[0].sort(s.dst, s.src, s.spare)
	}
}

// part is the run of count things that a worker handles. An idle worker's is empty.
func (s *Sorter[K]) part(count, worker int) (from, to int) {
	return count * min(worker, s.active) / s.active, count * min(worker+1, s.active) / s.active
}

// sort is the one-core sort. src is either dst or apart from it, and spare is
// at least as long.
func (w *workspace[K]) sort(dst, src, spare []K) {
	if hasVectors {
		w.quick(dst, src, spare)
	} else {
		w.radix(dst, src, spare)
	}
}
