package vp9

import "golang.org/x/sys/cpu"

const vectorName = "AVX2"

var hasVectors = cpu.X86.HasAVX2

// negatedTaps holds each phase's pairs of taps as VPMADDUBSW wants them, twice
// over so that a 32-bit broadcast loads them. A signed byte cannot hold phase
// 0's tap of 128, but it can hold -128.
var negatedTaps = func() (table [Phases][4][4]int8) { //nolint:unused // the assembly reads it
	for phase, taps := range Taps {
		for i, tap := range taps {
			table[phase][i/2][i%2], table[phase][i/2][i%2+2] = int8(-tap), int8(-tap)
		}
	}
	return table
}()
