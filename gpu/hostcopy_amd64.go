package gpu

import "github.com/klauspost/cpuid/v2"

// streamingPays is true where Go's own copy is the slower: by up to 40% on a Xeon. On an EPYC it is the faster.
var streamingPays = cpuid.CPU.VendorID == cpuid.Intel

// streamBlocks copies one or more whole streamBlocks to dst, which begins on a cache line.
//
//go:noescape
func streamBlocks(dst, src []byte)
