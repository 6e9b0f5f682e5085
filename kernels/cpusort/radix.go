package cpusort

import (
	"math"
	"math/bits"
	"slices"
)

const (
	insertionKeys = 24
	maxDigitBits  = 11
	// With this many more bits than it takes to number the keys, few random keys tie.
	tieBits = 5
)

type digitCounts struct{ low, high [maxBuckets]uint32 }

// radix sorts by the two highest digits in which keys differ, the lower first,
// and then sorts the runs that those leave out of order. The time is linear for
// any keys, and for random ones does not depend on their width.
func (w *workspace[K]) radix(dst, src, spare []K) {
	if len(src) <= insertionKeys {
		insertionSort(dst, src)
		return
	}
	varying := varyingBits(src)
	if varying == 0 || uint64(len(src)) > math.MaxUint32 { // too many to count
		copyKeys(dst, src)
		if varying != 0 {
			slices.Sort(dst)
		}
		return
	}
	width := min((min(bits.Len64(uint64(varying)), bits.Len(uint(len(src)-1))+tieBits)+1)/2, maxDigitBits)
	low := digit{shift: topDigit(varying, 2*width).shift, mask: 1<<width - 1}
	high := digit{shift: low.shift + uint(width), mask: low.mask}
	findPlaces(&w.digits, src, low, high)
	spare = spare[:len(src)]
	scatter(spare, src, &w.digits.low, low)
	scatter(dst, spare, &w.digits.high, high)
	if low.shift > 0 {
		w.sortTies(dst, spare, low.shift)
	}
}

// findPlaces gives each value of both digits the place of its first key.
//
//go:noinline
func findPlaces[K Key](places *digitCounts, keys []K, low, high digit) {
	lows, highs := places.low[:low.mask+1], places.high[:low.mask+1]
	clear(lows)
	clear(highs)
	for _, key := range keys {
		places.low[low.of(uint64(key))]++
		places.high[high.of(uint64(key))]++
	}
	var lowSum, highSum uint32
	for i := range lows {
		lows[i], lowSum = lowSum, lowSum+lows[i]
		highs[i], highSum = highSum, highSum+highs[i]
	}
}

// sortTies finishes keys that are in order but for their bits below shift.
func (w *workspace[K]) sortTies(keys, spare []K, shift uint) {
	tied := K(1) << shift
	for end := ascendsUntil(keys, 1); end < len(keys); end = ascendsUntil(keys, end) {
		key, start := keys[end], end-1
		for start > 0 && keys[start-1]^key < tied {
			start--
		}
		for end < len(keys) && keys[end]^key < tied {
			end++
		}
		if end-start == 2 {
			keys[start], keys[start+1] = key, keys[start]
		} else {
			w.radix(keys[start:end], keys[start:end], spare)
		}
	}
}

// ascendsUntil finds the first key, from index from on, that is below the one before it.
func ascendsUntil[K Key](keys []K, from int) int {
	previous := keys[from-1]
	for i, key := range keys[from:] {
		if key < previous {
			return from + i
		}
		previous = key
	}
	return len(keys)
}

// varyingBits has a bit set wherever two keys differ.
func varyingBits[K Key](keys []K) (varying K) {
	first := keys[0]
	for ; len(keys) >= 4; keys = keys[4:] {
		varying |= (keys[0] ^ first) | (keys[1] ^ first) | (keys[2] ^ first) | (keys[3] ^ first)
	}
	for _, key := range keys {
		varying |= key ^ first
	}
	return varying
}

func insertionSort[K Key](dst, src []K) {
	for i, key := range src {
		for ; i > 0 && dst[i-1] > key; i-- {
			dst[i] = dst[i-1]
		}
		dst[i] = key
	}
}

// copyKeys copies keys that are not already in their place.
func copyKeys[K Key](dst, src []K) {
	if &dst[0] != &src[0] {
		copy(dst, src)
	}
}
