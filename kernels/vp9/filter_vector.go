//go:build amd64 || arm64

package vp9

// filterBlocks filters the blocks of count records, at least one. It stops
// before a record with no such phase or an offset past the last, and returns
// how many are left.
//
//go:noescape
func filterBlocks(records *byte, count int, dst, src *byte, dstStride, srcStride, lastDst, lastSrc int) (left int)
