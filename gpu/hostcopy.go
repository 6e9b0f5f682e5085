package gpu

import "unsafe"

// A HostCopy is a part of a transfer that the host does itself.
type HostCopy struct {
	Dst, Src []byte
	Of       uint64 // the bytes of the whole transfer, where this is only a piece
}

const (
	// cachedUpTo is the largest transfer whose two ends may still fit a core's own cache.
	cachedUpTo = 1 << 20

	streamBlock = 16 << 10
	cacheLine   = 64
)

// Do copies as much as both ends hold. A large transfer may be written past the cache.
func (c HostCopy) Do() {
	if streamingPays && max(uint64(len(c.Src)), c.Of) > cachedUpTo {
		c.stream()
	} else {
		copy(c.Dst, c.Src)
	}
}

// DoCached copies through the cache, as a program writes what it computes. On many
// processors Go's own copy goes past the cache from 2 MiB, so this takes smaller pieces.
func (c HostCopy) DoCached() {
	for at, n := 0, min(len(c.Dst), len(c.Src)); at < n; at += cachedUpTo {
		copy(c.Dst[at:], c.Src[at:min(at+cachedUpTo, n)])
	}
}

func (c HostCopy) stream() {
	n := min(len(c.Dst), len(c.Src))
	head := min(n, int(-uintptr(unsafe.Pointer(unsafe.SliceData(c.Dst)))%cacheLine))
	tail := head + (n-head)/streamBlock*streamBlock
	copy(c.Dst[:head], c.Src)
	if tail > head {
		streamBlocks(c.Dst[head:tail], c.Src[head:tail])
	}
	copy(c.Dst[tail:], c.Src[tail:])
}
