package cpusort

import "slices"

// The tables of network_amd64.s count in 32-bit words, whatever the keys' width.
const (
	vectorWords  = vectorBytes / 4
	networkWords = networkBytes / 4
)

// wordMasks[networkWords+n] selects the first n words of a vector, for any n
// from -networkWords to networkWords.
var wordMasks = func() (masks [2*networkWords + 1]uint16) { //nolint:unused // the assembly reads it
	for n := range networkWords + 1 {
		masks[networkWords+n] = 1<<min(n, vectorWords) - 1
	}
	return masks
}()

// A shuffle rearranges a pair of registers. It holds VPERMT2D's indices for
// each, in which the register's own words come before the other's.
type shuffle [2][vectorWords]uint32

var shuffles32, shuffles64 = networkShuffles(vectorWords), networkShuffles(vectorWords / 2)

// networkShuffles lists the network's shuffles in the order of their use. It
// follows the keys of a pair of registers by their ranks, which at rest are even
// in the first register and odd in the second.
func networkShuffles(lanes int) (shuffles []shuffle) {
	words := vectorWords / lanes
	ranks := make([]int, 2*lanes)
	resting := make([]int, 2*lanes)
	for rank := range ranks {
		ranks[rank], resting[rank%2*lanes+rank/2] = rank, rank
	}
	layout := resting
	arrange := func(next []int) {
		var s shuffle
		for word := range 2 * vectorWords {
			register := word / vectorWords
			from := slices.Index(layout, next[word/words])*words + word%words
			s[register][word%vectorWords] = uint32(from ^ register*vectorWords)
		}
		shuffles, layout = append(shuffles, s), next
	}
	// face puts each key opposite the one whose rank differs by these bits.
	face := func(bits int) {
		var lower, upper []int
		for _, rank := range ranks {
			if rank < rank^bits {
				lower, upper = append(lower, rank), append(upper, rank^bits)
			}
		}
		arrange(append(lower, upper...))
	}
	for merged := 4; merged <= 2*lanes; merged *= 2 {
		face(merged - 1)
		for distance := merged / 4; distance > 1; distance /= 2 {
			face(distance)
		}
		arrange(resting)
	}
	arrange(ranks)
	return shuffles
}
